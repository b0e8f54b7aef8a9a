"""Label Studio's JSON, and the labelling config that it needs. It carries classes, but no conjoins."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any
from xml.sax.saxutils import quoteattr

from annotation.formats.records import Record, attempt
from annotation.formats.utf16 import Utf16
from vignettes.document import Document
from vignettes.jsonl import objects_under
from vignettes.marking import BadInputError, checked_span, label_sign, text_document

_OWN_KEYS = {"text", "source_id", "split"}


def has_shape(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def read_task(place: str, task: dict[str, Any]) -> Iterator[Record]:
    """One record for each person's annotation of the task."""
    done = [annotation for annotation in objects_under(task, "annotations") if not annotation.get("was_cancelled")]
    for annotation in done or [{}]:
        author = annotation.get("completed_by")
        author = author.get("email") or author.get("id") if isinstance(author, dict) else author
        name = f"Label Studio user {author}" if isinstance(author, int) else author and str(author)
        yield attempt(place, _document, task["data"], annotation, author=name)


def _document(data: dict[str, Any], annotation: dict[str, Any]) -> Document:
    document = text_document(data.get("text"), data.get("source_id"), data.get("split"))
    document.extra = {key: value for key, value in data.items() if key not in _OWN_KEYS}
    for result in objects_under(annotation, "result"):
        value = result.get("value")
        if result.get("type") != "labels" or not isinstance(value, dict):
            raise BadInputError(
                f"it has a result of type “{str(result.get('type'))[:20]}”; only labels on signs are read"
            )
        if not isinstance(names := value.get("labels"), list) or len(names) != 1:
            raise BadInputError("a span must have exactly one label")
        label_sign(document, _span(document.text, value), names[0])
    return document


def _span(text: str, value: dict[str, Any]) -> object:
    """Old versions count UTF-16 units, and only the span's own text tells which."""
    given = [value.get("start"), value.get("end")]
    if not isinstance(quoted := value.get("text"), str):
        return given
    for start, end in (given, map(Utf16(text).to_points, given)):
        if type(start) is type(end) is int and text[start:end].split() == quoted.replace("\\n", "\n").split():
            return [start, end]
    start, end = checked_span(given, text, "span")
    raise BadInputError(f"the span {start}–{end} does not hold the words that the file gives for it")


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    out.write(b"[")
    for n, document in enumerate(documents):
        results = [
            {
                "id": f"sign{sign.start}",
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": {
                    "start": sign.start,
                    "end": sign.end,
                    "text": document.text[sign.start : sign.end],
                    "labels": [sign.label],
                },
            }
            for sign in document.signs
            if sign.label
        ]
        data = document.extra | {"text": document.text, "source_id": document.id, "split": document.split}
        task = {"data": data, "annotations": [{"result": results}] if results else []}
        out.write(b",\n" * bool(n) + json.dumps(task, ensure_ascii=False).encode())
    out.write(b"]\n")


def write_config(classes: Iterable[str], out: IO[bytes]) -> None:
    labels = "".join(f"    <Label value={quoteattr(name)}/>\n" for name in classes)
    labelling = f'  <Labels name="label" toName="text">\n{labels}  </Labels>\n'
    out.write(f'<View>\n{labelling}  <Text name="text" value="$text"/>\n</View>\n'.encode())
