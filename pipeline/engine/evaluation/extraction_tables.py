"""Tables 10 and 11, the significance matrix and ranking, and the default pipeline beside the paper's."""

from collections.abc import Mapping, Sequence

from pipeline.engine.evaluation import scores
from pipeline.engine.evaluation.experiments import Results
from pipeline.engine.evaluation.scores import FINDING_F1, PAPER_ACCURACY, ROW_F1, Tally, pooled
from pipeline.engine.evaluation.significance import ALPHA, SHUFFLES, p_value, p_values, ranking
from pipeline.engine.evaluation.tables import Cell, Table, highest, table

_SLOT_ROWS = {slot: f"slot: {slot}" for slot in ("finding", "technique", "system", "qualifier", "location")}
_ROWS = _SLOT_ROWS | {"ALL": PAPER_ACCURACY, FINDING_F1: FINDING_F1, ROW_F1: ROW_F1}
_DEFAULT_MEASURES = (
    scores.CLASS,
    scores.CONJOINS,
    scores.SUBORDINATES,
    scores.SECTION,
    PAPER_ACCURACY,
    FINDING_F1,
    ROW_F1,
    scores.POLARITY,
    scores.NEVER_PRESENT,
)


def extraction_table(number: int, setting: str, systems: Mapping[str, Sequence[Tally]]) -> Table:
    totals = [pooled(tallies) for tallies in systems.values()]
    rows: list[list[Cell]] = []
    if PAPER_ACCURACY in totals[0]:
        rows = [[label, *(total[measure].value for total in totals)] for label, measure in _ROWS.items()]
    note = (
        "Every system but PATTERNS is BASIC after simplifying with that classifier. The paper's accuracy ignores false"
        " rows and lets an empty slot match a missed finding's; the two F1 rows do neither."
        " The best in each row is marked."
    )
    title = f"Table {number}. Accuracy of extraction, with {setting}"
    return table(f"table-{number}", title, ["Slot", *systems], rows, note, highest(rows, range(1, 1 + len(systems))))


def significance_tables(systems: Mapping[str, Results]) -> list[Table]:
    """The ranking of the systems of Tables 10 and 11 by their ALL row, and the p-values behind it."""
    tallies = {f"{name} (all)": results.tallies for name, results in systems.items()}
    tallies |= {f"{name} (first)": results.first_finding_tallies for name, results in systems.items()}
    slots = sum(one.total[PAPER_ACCURACY] for one in next(iter(tallies.values())))
    right = {name: _right(of_system, PAPER_ACCURACY) for name, of_system in tallies.items() if slots}
    accuracy, p = {name: sum(counts) / slots for name, counts in right.items()}, p_values(right)
    ranked = ranking(accuracy, p)
    names = [name for _, name, _, _ in ranked]
    return [
        table(
            "ranking",
            "Ranking of the extraction systems",
            ["System", "Rank", "Accuracy", "Beats", "Is beaten by"],
            [[name, rank, accuracy[name], wins, losses] for rank, name, wins, losses in ranked],
            f"As in the paper: by the number of systems that each beats at p ≤ {ALPHA}, less the number that beat it."
            " “first” is Table 10's setting and “all” is Table 11's.",
        ),
        table(
            "significance",
            "Significance matrix",
            ["System", *(str(n) for n in range(1, len(names) + 1))],
            [[f"{n} {a}", *(p.get((a, b)) for b in names)] for n, a in enumerate(names, 1)],
            f"Two-sided p-values by approximate randomisation: {SHUFFLES:,} shuffles of whole vignettes, with no"
            f" correction for the number of pairs. A value is marked where the row beats the column at p ≤ {ALPHA}.",
            [
                (r, c)
                for r, a in enumerate(names)
                for c, b in enumerate(names, 1)
                if accuracy[a] > accuracy[b] and p[a, b] <= ALPHA
            ],
        ),
    ]


def default_table(default: Results, rivals: Mapping[str, Results], note: str) -> Table:
    """The default pipeline, and the paper's systems on the same vignettes. The first rival is tested against it."""
    ours, theirs = pooled(default.tallies), [pooled(results.tallies) for results in rivals.values()]
    name, first = next(iter(rivals.items()))
    rows: list[list[Cell]] = []
    for measure in filter(ours.__contains__, _DEFAULT_MEASURES):
        paired = measure not in (FINDING_F1, ROW_F1, scores.POLARITY)  # whose cases depend on the output
        p = p_value(_right(default.tallies, measure), _right(first.tallies, measure)) if paired else None
        values = [total[measure].value if measure in total else None for total in (ours, *theirs)]
        rows.append([measure, ours[measure].cases, *values, p])
    note += (
        f" The others use BASIC with all findings, and KEY is given the gold classes and conjoins."
        f" p is for DEFAULT against {name}, where both have the same cases."
    )
    columns = ["Measure", "Cases", "DEFAULT", *rivals, "p"]
    return table("default", "The default pipeline beside the paper's", columns, rows, note)


def _right(tallies: Sequence[Tally], measure: str) -> list[int]:
    return [one.right[measure] for one in tallies]
