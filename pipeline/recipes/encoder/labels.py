"""Our training labels, published without the texts that they are about, which belong to others."""

import json
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path

from vignettes import jsonl
from vignettes.document import Document

PUBLISHED = Path(__file__).parent.parent / "data" / "labels.jsonl.xz"


def publish(documents: Iterable[Document], path: Path) -> None:
    """Corpus JSONL in which each text's digest stands for it. Nothing is kept but ids, offsets and classes."""
    with lzma.open(path, "wt", encoding="utf-8") as lines:
        for document in documents:
            record = jsonl.to_dict(document)
            kept = {key: record[key] for key in ("sentences", "signs", "findings") if key in record}
            print(json.dumps({"id": document.id, "digest": document.digest, **kept}, separators=(",", ":")), file=lines)


def rejoined(documents: Iterable[Document], path: Path = PUBLISHED) -> Iterator[Document]:
    """Each document with its own labels if it has any, or else with the published ones; the rest are left out."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        records = {record.pop("digest"): record for record in map(json.loads, lines)}
    for document in documents:
        if any(sign.label for sign in document.signs) or any(s.section or s.keyed for s in document.sentences):
            yield document
        elif record := records.get(document.digest):
            yield jsonl.from_dict(record | {"text": document.text})
