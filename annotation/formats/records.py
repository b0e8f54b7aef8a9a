"""What every reader yields, and the plumbing that they share."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO
from urllib.parse import quote

from vignettes.document import Document
from vignettes.marking import BadInputError, is_storable

MAX_FILE = 100 * 2**20
MAX_UNPACKED = 200 * 2**20
MAX_MEMBERS = 50_000


@dataclass(slots=True)
class Record:
    """A document, or the reason why there is none, at a place such as ``notes.csv: line 7``."""

    place: str
    document: Document | None = None
    fault: str = ""
    author: str | None = None  # whose labels the file says these are
    ignored: bool = False  # not refused, but not a thing that we read


@dataclass(slots=True, frozen=True)
class Options:
    format: str | None = None  # None: by extension and shape
    text_column: str | None = None


def attempt(place: str, read: Callable[..., Document], *arguments: object, author: str | None = None) -> Record:
    """One bad record does not hide the faults of those after it."""
    try:
        document = read(*arguments)
        if not is_storable([document.extra, document.model, author]):
            raise BadInputError("a source column holds a NUL, half of a character or an endless number")
        return Record(place, document, author=author)
    except BadInputError as fault:
        return Record(place, fault=str(fault))


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise BadInputError(
            f"line {line}: the file's encoding is not UTF-8. Save it again as UTF-8 (in Excel, “CSV UTF-8”)"
        ) from None


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise BadInputError(f"the file is over the limit of {MAX_FILE // 2**20} MB; split it into smaller files")


def opened_zip(data: bytes) -> zipfile.ZipFile:
    """zipfile never unpacks more than a member's stated size, so checking those is enough."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadInputError("this is not a whole ZIP or XLSX file; it may be cut short, or locked") from None
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise BadInputError(f"it unpacks to over the limit of {MAX_UNPACKED // 2**20} MB or {MAX_MEMBERS:,} files")
    return archive


def unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        return archive.read(name)
    except Exception:  # each compression method has errors of its own
        raise BadInputError(f"{name} cannot be unpacked; the ZIP is damaged or has a password") from None


def write_zip(out: IO[bytes], files: Iterable[tuple[str, str]]) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in files:
            archive.writestr(name, content)


def with_file_names(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """A name for each that is safe on any system, even one that ignores case. Reading it gives the id back."""
    taken: set[str] = set()
    for document in documents:
        name = quote(document.id, safe=" ").replace(".", "%2E")
        if name.lower() in taken or name.startswith("_"):
            name = "".join(f"%{byte:02X}" for byte in document.id.encode())
        taken.add(name.lower())
        yield name, document
