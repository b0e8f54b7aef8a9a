"""The starter corpus: model-written vignettes, most of them model-labelled. No shipped weights were trained on it."""

from pathlib import Path

from vignettes import jsonl
from vignettes.document import Document


def starter_documents() -> list[Document]:
    files = sorted(Path(__file__).parent.glob("*.jsonl"))
    return list(jsonl.read(line for path in files for line in path.read_text(encoding="utf-8").split("\n")))
