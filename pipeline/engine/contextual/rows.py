"""Multiplying a finding and its values into template rows, each with its polarity."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from pipeline.engine.contextual.inputs import ROLES, span_of, words_of
from pipeline.engine.contextual.mentions import NOMINAL, SHARE_MODIFIERS, Mention, parting
from pipeline.engine.contextual.polarity import polarity_of
from pipeline.engine.coordination import Structure, overlap
from pipeline.engine.english import words
from pipeline.engine.negation import Scope
from vignettes.document import SLOTS, Finding, Span

MOST_ROWS = 64  # for one finding
_MODIFY_A_HEAD = words("CLA CMN2 CMA1 CMM1 CLQ")
_LINKS_WITHOUT_A_SIGN = words("well nor including plus than to &")


def rows_of(mention: Mention, scope: Scope) -> Iterator[Finding]:
    structure, qualifiers = scope.structure, sorted(mention.values["qualifier"])
    items = _listed(qualifiers, structure)
    choices = [*(_alternatives(mention.values[role], scope) for role in ROLES[:3]), items]
    varying = {span for choice in choices if len(choice) > 1 for span in choice}
    rows: list[tuple[Span | None, ...]] = list(islice(product(*(each or (None,) for each in choices)), MOST_ROWS))
    for values in [row for row in rows if _go_together([span for span in row if span], structure)] or rows:
        technique, system, location, item = values
        own = [span for span in values if span and span in varying]
        row = Finding(mention.span, technique, system, location, confidence=mention.chance * mention.sureness)
        row.qualifiers = [q for q in qualifiers if q == item or (q not in items and _go_together([q, *own], structure))]
        row.polarity = polarity_of(mention, own, location, scope)
        for slot in SLOTS[1:]:
            if (value := getattr(row, slot)) and (head := _head(value, list(mention.values[slot]), structure)):
                row.heads[slot] = span_of(scope.tokens, words_of(scope.tokens, head))
        yield row


def _alternatives(values: dict[Span, float], scope: Scope) -> list[Span]:
    """The values that each make a row: the likeliest, and those that the sentence lists with it."""
    if len(values) < 2:
        return list(values)
    best = max(values, key=values.__getitem__)
    return [each for each in sorted(values) if each == best or _are_listed(min(each, best), max(each, best), scope)]


def _are_listed(earlier: Span, later: Span, scope: Scope) -> bool:
    between = scope.words[words_of(scope.tokens, earlier)[1] + 1 : words_of(scope.tokens, later)[0]]
    signs = [sign for each in scope.structure.coordinations for sign in each.signs] + scope.structure.loose
    linked = any(earlier[1] <= sign.start < later[0] for sign in signs)
    return linked or not _LINKS_WITHOUT_A_SIGN.isdisjoint(between)


def _listed(qualifiers: Sequence[Span], structure: Structure) -> list[Span]:
    """Adjectives pile up on one row, but nouns make one each: ``oriented to person, place and time``."""
    pairs = [pair for pair in combinations(qualifiers, 2) if NOMINAL.intersection(parting(*pair, structure))]
    return sorted({span for pair in pairs for span in pair})


def _go_together(spans: Sequence[Span], structure: Structure) -> bool:
    return not any(any(parting(one, other, structure)) for one, other in combinations(spans, 2))


def _head(value: Span, values: Sequence[Span], structure: Structure) -> Span | None:
    """The words that a value shares with the other items of its list, and that only one of them was given."""
    for coordination, _ in reversed(structure.around(value)):
        (start, end), kinds = coordination.span, coordination.kinds
        for other in (other for other in values if overlap(other, coordination.span)):
            if other[1] > end and _MODIFY_A_HEAD.issuperset(kinds):
                return end, other[1]
            if other[0] < start and SHARE_MODIFIERS.issuperset(kinds):
                return other[0], start
    return None
