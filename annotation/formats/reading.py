"""Reading any file, folder or ZIP that Conjoin imports. A format is known by its extension and shape."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from annotation.archive import MANIFEST
from annotation.formats import brat, json_files, tables
from annotation.formats.records import MAX_FILE, Options, Record, attempt, check_size, decoded, opened_zip, unpacked
from vignettes.document import Document
from vignettes.marking import BadInputError, located, text_document

EXTENSIONS = {
    **dict.fromkeys((".jsonl", ".json", ".ndjson"), "jsonl"),
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
}
JSON_FORMATS = ("jsonl", "doccano", "label-studio", "inception", "medqa")
FORMATS = (*JSON_FORMATS, "text", "paragraphs", "lines", "csv", "tsv", "xlsx", "brat")

_PIECES = {
    "lines": re.compile(r"\S(?:[^\r\n]*\S)?"),
    "paragraphs": re.compile(r"\S.*?(?=[^\S\n]*\n[^\S\n]*\n|\s*\Z)", re.DOTALL),
}
_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')

Load = Callable[[str], bytes]


def read_argument(argument: str, options: Options) -> Iterator[Record]:
    """What a command line names: a file, a folder, a ZIP, or standard input as ``-``."""
    if argument == "-":
        return read_bytes("standard input", sys.stdin.buffer.read(MAX_FILE + 1), options)
    path = Path(argument)
    if path.is_dir():
        names = sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
        return _read_members(names, lambda name: file_bytes(path / name), options)
    if path.suffix.lower() in (".ann", ".txt") and path.with_suffix(".ann").is_file():
        pair = [path.with_suffix(".txt").name, path.with_suffix(".ann").name]
        return _read_members(pair, lambda name: file_bytes(path.parent / name), options)
    return read_bytes(path.name, file_bytes(path), options)


def file_bytes(path: Path) -> bytes:
    with located(path.name):
        check_size(path.stat().st_size)
    return path.read_bytes()


def read_bytes(name: str, data: bytes, options: Options) -> Iterator[Record]:
    """A fault of the whole file is a record too."""
    try:
        check_size(len(data))
        if name.lower().endswith(".zip"):
            archive = opened_zip(data)
            names = sorted(member.filename for member in archive.infolist() if not member.is_dir())
            if MANIFEST in names:
                raise BadInputError("this is a Conjoin archive, which can only be imported, and on its own")
            yield from _read_members(names, lambda member: unpacked(archive, member), options)
        else:
            yield from _read_file(name, data, options)
    except BadInputError as fault:
        yield Record(name, fault=str(fault))


def _read_members(names: Sequence[str], load: Load, options: Options) -> Iterator[Record]:
    """Hidden files, which systems leave in folders and ZIPs, are passed over."""
    shown = {name: None for name in names if not any(p.startswith((".", "__MACOSX", "~$")) for p in name.split("/"))}
    for name in shown:
        base, suffix = name.rpartition(".")[0], PurePosixPath(name).suffix.lower()
        try:
            if suffix == ".ann":
                if f"{base}.txt" not in shown:
                    raise BadInputError("there is no .txt file of the same name")
            elif suffix == ".txt" and f"{base}.ann" in shown:
                yield attempt(name, _brat_pair, _stem(name), decoded(load(name)), decoded(load(f"{base}.ann")))
            elif suffix in EXTENSIONS:
                yield from _read_file(name, load(name), options)
            else:
                yield Record(name, fault="not a kind of file that Conjoin reads", ignored=True)
        except BadInputError as fault:
            yield Record(name, fault=str(fault))


def _brat_pair(id: str, text: str, standoff: str) -> Document:
    return brat.add_labels(text_document(text, id), standoff)


def _stem(name: str) -> str:
    """A file's name as an id. Standard input and pasted text have none."""
    return unquote(name.rpartition(".")[0])


def _read_file(name: str, data: bytes, options: Options) -> Iterator[Record]:
    suffix = PurePosixPath(name).suffix.lower()
    kind = options.format or EXTENSIONS.get(suffix, "text" if not suffix else None)
    if kind is None:
        raise BadInputError(f"Conjoin does not read {suffix} files; it reads {', '.join(EXTENSIONS)} and .zip")
    if kind == "xlsx":
        yield from tables.read_xlsx(name, data, options)
        return
    text = decoded(data)
    if not text.strip():
        raise BadInputError("the file is empty")
    if kind in JSON_FORMATS or (not options.format and kind == "text" and _LOOKS_LIKE_JSON.match(text)):
        yield from json_files.read(name, _stem(name), text, options)
    elif kind in ("csv", "tsv"):
        yield from tables.read_csv(name, text, options)
    elif kind in _PIECES:
        line, counted = 1, 0
        for piece in _PIECES[kind].finditer(text):
            line, counted = line + text.count("\n", counted, piece.start()), piece.start()
            yield attempt(f"{name}: line {line}", text_document, piece[0])
    else:
        yield attempt(name, text_document, text, _stem(name))
