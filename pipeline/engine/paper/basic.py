"""BASIC: in each simple sentence, a finding takes the first technique, system, location and qualifier.

It keeps the paper's faults, since it is there to be compared. Above all, only the word ``no`` denies a finding,
and it denies every finding of its sentence.
"""

from collections.abc import Iterator, Sequence

from pipeline.engine.paper.gazetteers import KINDS
from pipeline.engine.paper.templates import examination_sentences, findings_among, merged, row_of
from vignettes.document import Concept, Document, Finding, Simple


def extract(document: Document, first_finding: bool = False) -> None:
    """Set the document's findings from its concepts, sections and simple sentences."""
    document.findings = merged(
        row
        for sentence in examination_sentences(document)
        for simple in sentence.simple
        for row in _rows(simple, sentence.concepts, first_finding)
    )


def _rows(simple: Simple, tagged: Sequence[Concept], first_finding: bool) -> Iterator[Finding]:
    concepts = _concepts_in(simple, tagged)
    whole = set(tagged)
    preferred = sorted(concepts, key=lambda c: c not in whole)  # "leg" before the "left" of "left arm and leg"
    related = {kind: next((c for c in preferred if c.kind == kind), None) for kind in KINDS[1:]}
    if not related["technique"]:
        aside = (c for c in tagged for start, end in simple.adverbials if start <= c.start and c.end <= end)
        related["technique"] = next((c for c in aside if c.kind == "technique"), None)
    denied = any(word.text.lower() == "no" for word in simple.words)
    for finding in findings_among(concepts, first_finding):
        yield row_of(finding, related, denied)


def _concepts_in(simple: Simple, tagged: Sequence[Concept]) -> list[Concept]:
    """The original's concepts that have words in the simple sentence, in its order.

    Where a split cuts through a concept, what is left is its first unbroken run of words.
    """
    owner = {at: concept for concept in tagged for at in range(concept.start, concept.end)}
    kept: dict[Concept, Concept] = {}
    before = None
    for word in simple.words:
        if word.start < word.end and (concept := owner.get(word.start)):
            if concept not in kept:
                kept[concept] = Concept(word.start, min(word.end, concept.end), concept.kind)
            elif before and kept[concept].end == before.end and 0 <= word.start - before.end <= len(word.gap):
                kept[concept] = Concept(kept[concept].start, min(word.end, concept.end), concept.kind)
        before = word
    return list(kept.values())
