import csv
import io

import pytest

from pipeline.engine.evaluation.tables import table
from pipeline.table_formats import NO_CASES, as_csv, as_latex, as_text

TABLE = table(
    "t", "Table 8. Fish & chips", ["Class", "N", "F"], [["A_1", 1200, 2 / 3], ["[B]", 0, None]], "5%", [(0, 2)]
)


def test_text_lines_up_and_stars_what_is_marked():
    assert as_text(TABLE).splitlines()[1:] == [
        "Class      N       F",
        "A_1    1,200  0.6667*",
        "[B]        0       –",
        "5%",
    ]
    assert NO_CASES in as_text(table("t", "Empty", ["Class"], []))


def test_csv_keeps_numbers_whole():
    assert list(csv.reader(io.StringIO(as_csv(TABLE))))[1:] == [["A_1", "1200", str(2 / 3)], ["[B]", "0", ""]]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"])
def test_no_csv_cell_runs_as_a_formula(name):
    assert list(csv.reader(io.StringIO(as_csv(table("t", "T", [name], [[name]]))))) == [[f"'{name}"]] * 2


def test_latex_keeps_text_as_text():
    latex = as_latex(TABLE)
    assert r"\caption{Fish \& chips. 5\%}" in latex
    assert r"\begin{tabular}{lrr}" in latex
    assert r"A\_1 & 1,200 & \textbf{0.6667} \\" + "\n" + r"{[}B] & 0 & -- \\" in latex
    assert r"\textbackslash{}input\{x\}" in as_latex(table("t", "T", ["Class"], [[r"\input{x}"]]))
