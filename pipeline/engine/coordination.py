"""A sentence's labelled signs, grouped into nested coordinations and asides.

Labels and conjoins come from people and from models, so any of them may be missing or at odds with the rest.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.scheme import Scheme
from vignettes.document import Sign, Span


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


@dataclass(slots=True, eq=False)
class Coordination:
    """Signs that share conjoins. Sign ``n`` stands between conjoins ``n`` and ``n + 1``."""

    signs: list[Sign]
    kinds: list[str]  # the built-in class that each sign rewrites like
    conjoins: list[Span]
    crossed: bool = False  # it overlaps another coordination, and neither nests in the other

    @property
    def span(self) -> Span:
        return self.conjoins[0][0], self.conjoins[-1][1]

    @property
    def conjunction(self) -> str:
        """The last of ``and``, ``but`` and ``or`` in it, or ``""`` for a list of commas alone."""
        named = [sign.type.removeprefix("comma-") for sign in self.signs if sign.type not in ("comma", "semicolon")]
        return named[-1] if named else ""

    def index_of(self, span: Span) -> int | None:
        """Which conjoin holds the whole span, if one does."""
        return next((n for n, conjoin in enumerate(self.conjoins) if within(span, conjoin)), None)


@dataclass(slots=True, frozen=True)
class Aside:
    """The constituent that a subordinator bounds. A fronted adverbial (SMAdv1) is one too."""

    sign: Sign
    kind: str
    span: Span


@dataclass(slots=True)
class Structure:
    coordinations: list[Coordination] = field(default_factory=list)  # in text order, each before those inside it
    asides: list[Aside] = field(default_factory=list)  # one for each sign, so an aside with two commas is here twice
    loose: list[Sign] = field(default_factory=list)  # with no known class, or without the spans that the class needs

    def around(self, span: Span) -> list[tuple[Coordination, int]]:
        """The coordinations that hold the span in one conjoin, outermost first, each with that conjoin's number."""
        return [(each, n) for each in self.coordinations if (n := each.index_of(span)) is not None]

    def aside_at(self, span: Span) -> Aside | None:
        """The smallest aside that holds the span."""
        holding = [aside for aside in self.asides if within(span, aside.span)]
        return min(holding, key=lambda aside: aside.span[1] - aside.span[0], default=None)


def structure_of(signs: Iterable[Sign], scheme: Scheme) -> Structure:
    """Group one sentence's signs, given in text order. Signs of class NONE appear nowhere in the result."""
    structure = Structure()
    open_ends: dict[Span, Coordination] = {}
    for sign in signs:
        definition = scheme.get(sign.label or "")
        spans = [_side(sign, side) for side in definition.sides] if definition else []
        known = [span for span in spans if span]
        if not definition or len(known) < len(spans):
            structure.loose.append(sign)
        elif definition.function == "subordinator":
            structure.asides.append(Aside(sign, definition.like, known[0]))
        elif definition.function == "coordinator":
            left, right = known
            coordination = open_ends.pop(left, None)
            if not coordination:
                structure.coordinations.append(coordination := Coordination([], [], [left]))
            coordination.signs.append(sign)
            coordination.kinds.append(definition.like)
            coordination.conjoins.append(right)
            open_ends[right] = coordination
    _nest(structure.coordinations)
    return structure


def _side(sign: Sign, side: str) -> Span | None:
    """The sign's span on that side, if it is one and does lie on that side."""
    span = sign.left if side == "left" else sign.right
    if not span or span[0] >= span[1]:
        return None
    return (span[0], span[1]) if (span[1] <= sign.start if side == "left" else span[0] >= sign.end) else None


def _nest(coordinations: list[Coordination]) -> None:
    """Mend near misses, put outer before inner, and mark what still crosses. The list comes in its signs' order."""
    for n in range(len(coordinations) - 1, 0, -1):
        _widen(coordinations[n - 1], coordinations[n])
    coordinations.sort(key=lambda each: (each.span[0], -each.span[1]))
    reaching: list[Coordination] = []
    for inner in coordinations:
        span = inner.span
        reaching = [outer for outer in reaching if outer.conjoins[-1][1] > span[0]]
        for outer in reaching:
            if outer.index_of(span) is None:
                outer.crossed = inner.crossed = True
        reaching.append(inner)


def _widen(first: Coordination, second: Coordination) -> None:
    """Two signs judged by their neighbours alone may see the conjoin between them at two sizes.

    In ``fever, severe nausea and vomiting`` the comma sees ``severe nausea`` and ``and`` sees ``nausea``:
    the longer conjoin really holds the whole of the other coordination.
    """
    last, following = first.conjoins[-1], second.conjoins[0]
    if last[1] == following[1] and last[0] < following[0]:
        first.conjoins[-1] = (last[0], second.span[1])
    elif last[0] == following[0] and last[1] < following[1]:
        second.conjoins[0] = (first.span[0], following[1])
