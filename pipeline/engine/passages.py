"""An analysed document, a sentence at a time, as pages set it out."""

from dataclasses import dataclass, field

from pipeline.engine.evaluation.differences import Item
from vignettes.document import Document, Finding, Sentence, Sign


@dataclass(slots=True)
class Passage:
    document: Document
    sentence: Sentence
    signs: list[Sign]
    rows: list[Finding]
    marks: dict[Item, str] = field(default_factory=dict)
    missed: list[Finding] = field(default_factory=list)  # the key's rows that have no answer among ``rows``


def passages_of(document: Document) -> list[Passage]:
    rows: dict[int, list[Finding]] = {sentence.start: [] for sentence in document.sentences}
    for row in document.findings:
        rows[document.sentence_at(row.finding[0]).start].append(row)
    return [Passage(document, s, document.signs_in(s), rows[s.start]) for s in document.sentences]
