"""doccano's JSONL for sequence labelling. It carries classes, but no conjoins."""

import json
from collections.abc import Iterable
from typing import IO, Any

from annotation.formats.utf16 import Utf16
from vignettes.document import Document
from vignettes.jsonl import source_columns
from vignettes.marking import BadInputError, label_sign, text_document

SPAN_KEYS = ("label", "labels", "entities")
_OWN_KEYS = {"id", "source_id", "text", "split", "relations", "Comments", *SPAN_KEYS}


def has_shape(record: dict[str, Any]) -> bool:
    """A list of strings under ``label`` is a text's category, and stays a source column."""
    spans = [record[key] for key in SPAN_KEYS if isinstance(record.get(key), list)]
    return bool(spans) and not any(isinstance(span, str) for found in spans for span in found)


def from_dict(record: dict[str, Any]) -> Document:
    document = text_document(record.get("text"), record.get("source_id", record.get("id")), record.get("split"))
    document.extra = source_columns(record, _OWN_KEYS)
    if record.get("Comments"):
        document.extra["Comments"] = record["Comments"]
    offsets = Utf16(document.text)
    for span in (span for key in SPAN_KEYS if isinstance(record.get(key), list) for span in record[key]):
        if isinstance(span, dict):
            span = [span.get("start_offset"), span.get("end_offset"), span.get("label")]
        if not isinstance(span, list) or len(span) != 3 or not span[2]:
            raise BadInputError("a label must be [start, end, class]")
        label_sign(document, [offsets.to_points(at) for at in span[:2]], span[2])
    return document


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    """The id goes under ``source_id``, since doccano writes its own under ``id``.

    Source columns go under one key, since it fails on a file whose lines do not all have the same keys.
    """
    for document in documents:
        units = Utf16(document.text).to_units
        labels = [[units(sign.start), units(sign.end), sign.label] for sign in document.signs if sign.label]
        ours = {"source_id": document.id, "split": document.split, "text": document.text, "label": labels}
        out.write(json.dumps(ours | {"extra": document.extra}).encode() + b"\n")
