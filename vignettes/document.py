"""The one typed document that pages, API, commands and evaluation pass around.

Offsets count code points in ``Document.text``, and ends are exclusive. Each stage of the
pipeline fills in more fields; ``None`` always means "not known", never "none".
"""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
Polarity = Literal["present", "absent", "uncertain"]

SIGN_TYPES = ("and", "but", "or", "comma", "comma-and", "comma-but", "comma-or", "semicolon")
SECTIONS = ("basic", "complaint", "history", "vitals", "examination", "diagnostic", "laboratory", "other")
SLOTS = ("finding", "technique", "system", "location")


def digest(text: str) -> str:
    """The name by which a text is recognised across corpora, stores and training records."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@dataclass(slots=True)
class Token:
    start: int
    end: int
    text: str
    tag: str = ""  # Penn Treebank part of speech


@dataclass(slots=True, frozen=True)
class Concept:
    """A gazetteer match, or a group of adjacent ones."""

    start: int
    end: int
    kind: str  # one of SLOTS, or "qualifier"


@dataclass(slots=True, frozen=True)
class Neighbour:
    """A labelled sign in a model's memory, named without its text."""

    digest: str
    start: int
    label: str
    similarity: float


@dataclass(slots=True)
class Sign:
    start: int
    end: int
    type: str
    label: str | None = None
    left: Span | None = None
    right: Span | None = None
    confidence: float | None = None
    ranking: list[tuple[str, float]] = field(default_factory=list)  # likeliest classes, best first
    neighbours: list[Neighbour] = field(default_factory=list)


class Word(NamedTuple):
    """A word of a simple sentence, and the characters of the original that it comes from."""

    text: str
    start: int
    end: int
    gap: str = " "  # what stands between it and the word before


@dataclass(slots=True)
class Simple:
    words: list[Word]
    adverbials: list[Span] = field(default_factory=list)  # set aside by the paper's policy

    @property
    def text(self) -> str:
        return "".join(word.gap + word.text if n else word.text for n, word in enumerate(self.words))


@dataclass(slots=True)
class Step:
    """One node of a sentence's rewriting: a text, what was done to it, and what came of that."""

    text: str
    split: list[int] = field(default_factory=list)  # starts of the signs that it was split at
    label: str | None = None  # the class of that split
    kept: list[tuple[int, str]] = field(default_factory=list)  # (sign start, why it stays whole)
    children: list[Step] = field(default_factory=list)


@dataclass(slots=True)
class Sentence:
    start: int
    end: int
    section: str | None = None
    keyed: bool = False  # whether Document.findings is a complete key for this sentence
    tokens: list[Token] = field(default_factory=list)
    concepts: list[Concept] = field(default_factory=list)
    concepts_given: bool = False  # the concepts are a key's slot spans, which stand in for the tagger's
    tree: str | None = None  # bracketed constituents over the tokens
    simple: list[Simple] = field(default_factory=list)
    steps: Step | None = None


@dataclass(slots=True)
class Finding:
    """One row of the examination template."""

    finding: Span
    technique: Span | None = None
    system: Span | None = None
    location: Span | None = None
    qualifiers: list[Span] = field(default_factory=list)
    polarity: Polarity = "present"
    confidence: float | None = None
    # For a slot that shares its head with another conjoin: the span of that head, by slot name.
    heads: dict[str, Span] = field(default_factory=dict)

    @property
    def negated(self) -> bool:
        return self.polarity == "absent"

    def words(self, slot: str, text: str) -> str:
        """A slot's value as it reads, with a shared head restored (``upper extremities``)."""
        spans = [span for span in (getattr(self, slot), self.heads.get(slot)) if span]
        return " ".join(" ".join(text[start:end].split()) for start, end in sorted(spans))


@dataclass(slots=True)
class Document:
    text: str
    id: str = ""
    split: str | None = None
    sentences: list[Sentence] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    model: str | None = None  # what made the output; None for people's labels
    extra: dict[str, Any] = field(default_factory=dict)  # source columns, such as patient or site

    @property
    def digest(self) -> str:
        return digest(self.text)

    def signs_in(self, sentence: Sentence) -> list[Sign]:
        first, last = (bisect_left(self.signs, at, key=lambda s: s.start) for at in (sentence.start, sentence.end))
        return self.signs[first:last]

    def findings_in(self, sentence: Sentence) -> list[Finding]:
        return [row for row in self.findings if sentence.start <= row.finding[0] < sentence.end]

    def sentence_at(self, offset: int) -> Sentence:
        return self.sentences[max(0, bisect_left(self.sentences, offset + 1, key=lambda s: s.start) - 1)]

    def unlabelled(self) -> Document:
        """A copy with the same text, sentences and signs, and nothing said about them."""
        return Document(
            self.text,
            self.id,
            self.split,
            [Sentence(s.start, s.end) for s in self.sentences],
            [Sign(s.start, s.end, s.type) for s in self.signs],
            extra=self.extra,
        )
