"""A table as plain data, which can be stored as JSON and shown in any format."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

CURVES = "learning-curves"  # the name of the table that a page draws

Cell = str | int | float | None  # a float is a share or a p-value; None has no cases


class Table(TypedDict):
    name: str  # for a file or an anchor
    title: str
    note: str
    columns: list[str]
    rows: list[list[Cell]]
    bold: list[list[int]]  # [row, column] of the cells that the note calls marked


def table(
    name: str,
    title: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    note: str = "",
    bold: Iterable[Sequence[int]] = (),
) -> Table:
    cells, marked = [list(row) for row in rows], [list(place) for place in bold]
    return Table(name=name, title=title, note=note, columns=list(columns), rows=cells, bold=marked)


def highest(rows: Sequence[Sequence[Cell]], columns: range) -> Iterator[tuple[int, int]]:
    """The places of each row's highest share among these columns."""
    for r, row in enumerate(rows):
        shares = {c: cell for c in columns if isinstance(cell := row[c], float)}
        yield from ((r, c) for c, share in shares.items() if share == max(shares.values()))
