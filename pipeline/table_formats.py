"""A report's tables as text, CSV and LaTeX, and laid out for a page."""

import csv
import io
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.formats.cells import safe_cell
from pipeline.engine.evaluation.tables import Cell, Table

NO_CASES = "Nothing to score: the test split has no gold of the kind that this table needs."

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "≤": r"$\le$", "–": "--", "“": "``", "”": "''"}
    | {"[": "{[}", "*": "{*}", "\n": " "}  # at the start of a row, the first two would be read as options of \\
)


class Shown(NamedTuple):
    text: str
    numeric: bool  # of its whole column
    bold: bool = False


def laid_out(table: Table) -> list[list[Shown]]:
    """The heading and then each row, as people read them."""
    numeric = [any(not isinstance(row[c], str) for row in table["rows"]) for c in range(len(table["columns"]))]
    bold = {(r, c) for r, c in table["bold"]}
    return [
        [Shown(*heading) for heading in zip(table["columns"], numeric, strict=True)],
        *(
            [Shown(_shown(cell), numeric[c], (r, c) in bold) for c, cell in enumerate(row)]
            for r, row in enumerate(table["rows"])
        ),
    ]


def _shown(cell: Cell) -> str:
    if cell is None:
        return "–"
    return cell if isinstance(cell, str) else f"{cell:,}" if isinstance(cell, int) else f"{cell:.4f}"


def as_text(table: Table) -> str:
    """A star marks a cell."""
    rows = laid_out(table)
    widths = [max(len(cell.text) for cell in column) for column in zip(*rows, strict=True)]
    lines = [
        " ".join(
            (cell.text.rjust(width) if cell.numeric else cell.text.ljust(width)) + ("*" if cell.bold else " ")
            for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    body = [*lines, *textwrap.wrap(table["note"], 100)] if table["rows"] else [NO_CASES]
    return "\n".join([table["title"], *body, ""])


def as_csv(table: Table) -> str:
    """Numbers keep their full precision."""
    file = io.StringIO()
    rows: list[Sequence[Cell]] = [table["columns"], *table["rows"]]
    csv.writer(file).writerows([safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return file.getvalue()


def as_latex(table: Table) -> str:
    """A ``table`` float that needs no package. LaTeX numbers it, so the paper's number leaves the caption."""
    heading, *rows = laid_out(table)
    title = table["title"].split(". ", 1)[-1]

    def line(row: list[Shown]) -> str:
        cells = ((cell.text.translate(_LATEX), cell.bold) for cell in row)
        return " & ".join(rf"\textbf{{{text}}}" if bold else text for text, bold in cells) + r" \\"

    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            r"\caption{" + f"{title}. {table['note']}".strip().translate(_LATEX) + "}",
            rf"\label{{tab:{table['name']}}}",
            r"\begin{tabular}{" + "".join("r" if cell.numeric else "l" for cell in heading) + "}",
            r"\hline",
            line(heading),
            r"\hline",
            *map(line, rows),
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )


class Download(NamedTuple):
    write: Callable[[Table], str]
    media_type: str


DOWNLOADS = {"csv": Download(as_csv, "text/csv"), "tex": Download(as_latex, "application/x-tex")}
