"""Findings as a spreadsheet, one row each, in which no cell runs as a formula."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from annotation.formats.cells import safe_cell
from vignettes.document import SLOTS, Document, Finding, Span
from vignettes.marking import BadInputError

COLUMNS = (
    *("id", "sentence", *SLOTS, "qualifiers", "polarity", "confidence", "source", "model"),
    *("sentence_start", "sentence_end", *(f"{slot}_{edge}" for slot in SLOTS for edge in ("start", "end"))),
    "qualifier_offsets",
)
MAX_SHEET_ROWS = 1_048_576

Cell = str | int | float | None


def table_of(documents: Iterable[Document], source_columns: Sequence[str]) -> Iterator[list[Cell]]:
    """The heading and the rows. A finding in a sentence with a complete key is gold; any other is predicted."""
    yield [*COLUMNS, *(f"source {name}" if name.lower() in COLUMNS else name for name in source_columns)]
    for document in documents:
        values = [document.extra.get(name) for name in source_columns]
        extra = [value if isinstance(value, Cell) else json.dumps(value, ensure_ascii=False) for value in values]
        yield from ([*_row(document, finding), *extra] for finding in document.findings)


def _row(document: Document, finding: Finding) -> list[Cell]:
    text, sentence = document.text, document.sentence_at(finding.finding[0])
    spans: list[Span | None] = [(sentence.start, sentence.end), *(getattr(finding, slot) for slot in SLOTS)]
    return [
        document.id,
        " ".join(text[sentence.start : sentence.end].split()),
        *(finding.words(slot, text) for slot in SLOTS),
        "; ".join(text[start:end] for start, end in finding.qualifiers),
        finding.polarity,
        None if finding.confidence is None else round(finding.confidence, 3),
        *(("gold", None) if sentence.keyed else ("predicted", document.model)),
        *(at for span in spans for at in span or (None, None)),
        "; ".join(f"{start} to {end}" for start, end in finding.qualifiers),  # "3-12" would open as a date
    ]


def write_csv(table: Iterable[list[Cell]], out: IO[bytes], encoding: str = "utf-8-sig") -> None:
    """Excel needs the byte-order mark to read UTF-8."""
    text = io.TextIOWrapper(out, encoding, newline="")
    csv.writer(text).writerows([safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in table)
    text.detach()


def write_xlsx(table: Iterable[list[Cell]], out: IO[bytes]) -> None:
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Findings")
    sheet.freeze_panes = "A2"

    def as_text(value: str) -> object:
        value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
        if not value.startswith(("=", "#")):  # all that openpyxl would store as a formula or an error
            return value or None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        return cell

    for n, row in enumerate(table):
        if n == MAX_SHEET_ROWS:
            raise BadInputError("there are more findings than a worksheet holds; export them as CSV")
        sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    book.save(out)
