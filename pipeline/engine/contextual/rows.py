"""Turning the findings that a sentence names into template rows, by way of its coordinations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from pipeline.engine.contextual.inputs import ROLES
from pipeline.engine.negation import Scope
from vignettes.document import Finding, Span


@dataclass(slots=True)
class Mention:
    """A finding's words, with every value that the encoder would put beside it and the chance of each."""

    span: Span
    chance: float
    denial: float
    values: dict[str, dict[Span, float]] = field(default_factory=lambda: {role: {} for role in ROLES})
    sureness: float = 1.0  # of the word whose role is least clear


def rows_of(mentions: Sequence[Mention], scope: Scope) -> Iterator[Finding]:
    for m in mentions:
        polarity = "absent" if m.denial > 0.5 else scope.polarity(m.span)
        for t, s, place in islice(product(*(list(m.values[role]) or [None] for role in ROLES[:3])), 32):
            yield Finding(m.span, t, s, place, sorted(m.values["qualifier"]), polarity, m.chance)
