"""Vignettes in a spreadsheet: a header row with a text column, then one vignette a row."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice

from annotation.formats.records import MAX_FILE, Options, Record, attempt, opened_zip
from vignettes.document import Document
from vignettes.marking import BadInputError, text_document

TEXT_NAMES = ("vignette", "question", "note", "notes", "note text", "vignette text", "report", "body", "content")
ID_NAMES = ("id", "source id", "vignette id", "note id")
HEADER_WITHIN = 50  # rows
MAX_COLUMNS = 1_000

Row = tuple[int, list[str]]  # its line or row number, and its cells
_NO_SEPARATOR = "\x1f"  # in a file of one column, commas and semicolons are text

csv.field_size_limit(MAX_FILE)


def read_csv(name: str, text: str, options: Options) -> Iterator[Record]:
    """The separator is the one that gives the widest header with a text column in it."""

    def header_width(separator: str) -> int:
        rows = islice(_csv_rows(text, separator, strict=False), HEADER_WITHIN)
        return next((len(cells) for _, cells in rows if _text_columns(cells, options)), 0)

    separator = max((_NO_SEPARATOR, ",", ";", "\t", "|"), key=header_width)
    if not header_width(separator):
        raise _no_header(options)
    yield from _records(f"{name}: line", _csv_rows(text, separator, strict=True), options, ragged=False)


def _csv_rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise BadInputError(
            f"line {line}: a quotation mark is not closed, or stands alone inside a quoted cell (write it twice there)"
        ) from None


def read_xlsx(name: str, data: bytes, options: Options) -> Iterator[Record]:
    """Every visible sheet that has a text column."""
    sheets = _sheets(data)
    usable = [
        title for title, rows in sheets.items() if any(_text_columns(c, options) for _, c in rows[:HEADER_WITHIN])
    ]
    if not usable:
        raise _no_header(options)
    for title, rows in sheets.items():
        if title in usable:
            yield from _records(f"{name}: sheet {title}, row", iter(rows), options, ragged=True)
        elif rows:
            yield Record(f"{name}: sheet {title}", fault="it has no text column", ignored=True)


def _sheets(data: bytes) -> dict[str, list[Row]]:
    from openpyxl import load_workbook  # slow to import

    opened_zip(data)
    sheets = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state them wrongly
                    rows = enumerate(sheet.iter_rows(values_only=True), 1)
                    sheets[sheet.title] = [(n, list(map(_shown, row[:MAX_COLUMNS]))) for n, row in rows if any(row)]
    except Exception:  # the library passes on whatever its XML parser raises
        raise BadInputError("this is not an XLSX workbook that we can read; save it again as .xlsx") from None
    return sheets


def _shown(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else value.isoformat() if isinstance(value, date) else unescape(str(value))


def _plain(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").replace("-", " ").split())


def _columns_named(header: Sequence[str], names: Iterable[str]) -> list[int]:
    wanted = set(map(_plain, names))
    return [n for n, cell in enumerate(header) if len(cell) < 200 and _plain(cell) in wanted]


def _text_columns(header: Sequence[str], options: Options) -> list[int]:
    if options.text_column:
        return _columns_named(header, [options.text_column])
    return _columns_named(header, ["text"]) or _columns_named(header, TEXT_NAMES)


def _no_header(options: Options) -> BadInputError:
    name = options.text_column or "text"
    return BadInputError(
        f"there is no header row with a column named “{name}”; add one, or say which column has the text"
    )


def _records(place: str, rows: Iterator[Row], options: Options, ragged: bool) -> Iterator[Record]:
    top = [(line, cells) for line, cells in islice(rows, HEADER_WITHIN)]
    candidates = [n for n, (_, cells) in enumerate(top) if _text_columns(cells, options)]
    # A title such as "Notes" may stand above the header, so the fullest candidate wins.
    at = max(candidates, key=lambda n: (sum(map(bool, top[n][1])), bool(_columns_named(top[n][1], ["text"]))))
    header = [cell.strip() for cell in top[at][1]]
    names = [_plain(cell) for cell in header if cell]
    if len(_text_columns(header, options)) > 1:
        raise BadInputError(f"{place.rpartition(': ')[2]} {top[at][0]}: several columns could hold the text; say which")
    if len(set(names)) < len(names):
        raise BadInputError(f"{place.rpartition(': ')[2]} {top[at][0]}: two columns have the same name")
    for part in (top[at + 1 :], rows):
        for line, cells in part:
            if any(map(str.strip, cells)) and [_plain(cell[:200]) for cell in cells if cell.strip()] != names:
                yield attempt(f"{place} {line}", _document, header, cells, options, ragged)


def _document(header: list[str], cells: list[str], options: Options, ragged: bool) -> Document:
    """A cell with no heading is refused in CSV, where it means that a text was cut at an unquoted separator."""
    if not ragged and any(map(str.strip, cells[len(header) :])):
        raise BadInputError("the row has more cells than the header; put quotation marks around its text")
    if not ragged and len(cells) < len(_trimmed(header)):
        raise BadInputError("the row has fewer cells than the header; a text with line ends needs quotation marks")
    values = dict(enumerate(cell.strip() for cell in cells))
    named = [_text_columns(header, options), *(_first(header, names) for names in (ID_NAMES, ["split"]))]
    document = text_document(*(values.pop(columns[0], "") or None if columns else None for columns in named))
    titles = dict(enumerate(header))
    document.extra = {titles.get(n) or f"column {n + 1}": value for n, value in values.items() if value}
    return document


def _first(header: Sequence[str], names: Iterable[str]) -> list[int]:
    return next(filter(None, (_columns_named(header, [name]) for name in names)), [])


def _trimmed(header: list[str]) -> list[str]:
    return header[: max(n for n, cell in enumerate(header) if cell) + 1]
