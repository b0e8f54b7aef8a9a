"""Labelled sentences in the terms that the network learns: everything counted in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual.inputs import ROLES, Words, words_of
from vignettes.document import Document, Finding, Sign, Token
from vignettes.tokens import tokenize


@dataclass(slots=True)
class SignExample:
    at: Words
    classes: tuple[str, ...]  # any of these is right
    left: int | None  # the far end of each span, where it is known
    right: int | None


@dataclass(slots=True)
class FindingExample:
    at: Words
    values: list[tuple[str, Words]]  # the role and place of every value in the finding's rows
    denied: bool


@dataclass(slots=True)
class Example:
    """A sentence. What is None or empty is not known."""

    words: list[str]
    tags: list[str] = field(default_factory=list)
    section: str | None = None
    signs: list[SignExample] = field(default_factory=list)
    findings: list[FindingExample] | None = None
    treebank: bool = False


def examples_of(document: Document) -> Iterator[Example]:
    for sentence in document.sentences:
        if tokens := tokenize(document, sentence):
            yield Example(
                [token.text for token in tokens],
                [token.tag for token in tokens if token.tag],
                section=sentence.section,
                signs=[_sign(sign, tokens) for sign in document.signs_in(sentence) if sign.label in BUILT_IN],
                findings=_findings(document.findings_in(sentence), tokens) if sentence.keyed else None,
            )


def _sign(sign: Sign, tokens: Sequence[Token]) -> SignExample:
    at = words_of(tokens, (sign.start, sign.end))
    left = words_of(tokens, sign.left)[0] if sign.left else None
    right = words_of(tokens, sign.right)[1] if sign.right else None
    return SignExample(at, (str(sign.label),), left, right)


def _findings(rows: Sequence[Finding], tokens: Sequence[Token]) -> list[FindingExample]:
    by_place = defaultdict(list)
    for row in rows:
        by_place[words_of(tokens, row.finding)].append(row)
    return [
        FindingExample(at, sorted({value for row in same for value in _values(row, tokens)}), same[0].negated)
        for at, same in by_place.items()
    ]


def _values(row: Finding, tokens: Sequence[Token]) -> Iterator[tuple[str, Words]]:
    for role in ROLES:
        for span in row.qualifiers if role == "qualifier" else [getattr(row, role)]:
            if span:
                yield role, words_of(tokens, span)
