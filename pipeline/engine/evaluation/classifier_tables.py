"""Tables 8 and 9, the scores of each class, and the learning curves."""

from collections.abc import Callable, Mapping, Sequence

from pipeline.engine.evaluation.experiments import CurvePoint, Results, SignCase
from pipeline.engine.evaluation.scores import class_scores
from pipeline.engine.evaluation.significance import p_value
from pipeline.engine.evaluation.tables import CURVES, Cell, Table, highest, table
from vignettes.document import SIGN_TYPES

ALL = "ALL"


def accuracy_table(
    name: str, title: str, note: str, systems: Mapping[str, Results], counts: Callable[[SignCase], bool] = bool
) -> Table:
    """Accuracy by type of sign over the cases that ``counts``, and whether MBL and PARSER differ."""
    rows: list[list[Cell]] = []
    for kind in (*SIGN_TYPES, ALL):
        outcomes = {system: _outcomes(results, kind, counts) for system, results in systems.items()}
        right = {system: [sum(vignette) for vignette in vignettes] for system, vignettes in outcomes.items()}
        if size := sum(map(len, outcomes["MBL"])):
            rows.append([kind, size, *(sum(r) / size for r in right.values()), p_value(right["MBL"], right["PARSER"])])
    note += " The best in each row is marked; p is for MBL against PARSER."
    return table(
        name, title, ["Sign", "Instances", *systems, "p"], rows, note, highest(rows, range(2, 2 + len(systems)))
    )


def _outcomes(results: Results, kind: str, counts: Callable[[SignCase], bool] = bool) -> list[list[bool]]:
    """For each vignette, whether each of its signs of this type is right."""
    return [[c.given == c.gold for c in cases if kind in (c.type, ALL) and counts(c)] for cases in results.signs]


def per_class_table(name: str, title: str, note: str, systems: Mapping[str, Results]) -> Table:
    scores = [
        {row.label: row for row in class_scores((c.gold, c.given) for cases in results.signs for c in cases)}
        for results in systems.values()
    ]
    counts = {label: row.cases for by_class in scores for label, row in by_class.items()}
    rows: list[list[Cell]] = [
        [
            label,
            count,
            *(cell for by_class in scores for cell in (by_class[label][1:4] if label in by_class else [None] * 3)),
        ]
        for label, count in counts.items()
    ]
    columns = ["Class", "Count", *(f"{system} {measure}" for system in systems for measure in "PRF")]
    return table(name, title, columns, rows, f"{note} P is precision and R recall; a dash has no cases.")


def curve_table(points: Sequence[CurvePoint]) -> Table:
    rows: list[list[Cell]] = []
    for kind in (*SIGN_TYPES, ALL):
        by_size = {}
        for point in points:
            size = round(sum(point.examples.values()) if kind == ALL else point.examples[kind])
            outcomes = [[right for vignette in _outcomes(r, kind) for right in vignette] for r in point[1:]]
            if outcomes[0]:
                by_size[size] = [sum(cases) / len(cases) for cases in outcomes]
        rows += [[kind, size, *accuracies] for size, accuracies in by_size.items()]
    note = (
        "Table 8's folds, each classified from a growing sample of the other folds' vignettes."
        " Training signs are those of that type in a fold's memory, on average."
        " With none, both systems give the paper's majority class."
    )
    return table(CURVES, "Learning curves", ["Sign", "Training signs", "MBL", "MAJORITY"], rows, note)
