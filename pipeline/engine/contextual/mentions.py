"""A finding's words with the values that go with them, and how a sentence's coordinations mend the encoder's view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pipeline.engine.contextual.inputs import ROLES, span_of, words_of
from pipeline.engine.coordination import Coordination, Structure, overlap, within
from pipeline.engine.english import words
from vignettes.document import Span, Token

NOMINAL = words("CMN1 CMN2 CLN CIN CMP")
_CLAUSAL = words("CCV CMV1")
SHARE_MODIFIERS = words("CLN CIN")
_NOT_OF_A_VALUE = words("DT PRP$ IN TO RB CC")


@dataclass(slots=True)
class Mention:
    """``values`` holds, for each role, every span that the encoder would put beside the finding, with its chance."""

    span: Span
    chance: float
    denial: float
    values: dict[str, dict[Span, float]] = field(default_factory=lambda: {role: {} for role in ROLES})
    sureness: float = 1.0  # of the word whose role is least clear


def mended(mentions: Sequence[Mention], structure: Structure, tokens: Sequence[Token]) -> list[Mention]:
    """The mentions as the signs' classes and conjoins would have them."""
    mentions = _combined(mentions, structure)
    for mention in mentions:
        for role, values in mention.values.items():
            _drop_strays(mention.span, role, values, structure)
            for coordination in structure.coordinations:
                if not overlap(mention.span, coordination.span):
                    _follow_list(mention, role, coordination, tokens)
    for coordination in structure.coordinations:
        _share([m for m in mentions if coordination.index_of(m.span) is not None], coordination)
    return mentions


def parting(one: Span, other: Span, structure: Structure) -> Iterator[str]:
    """The class of each coordination that has the two spans in different conjoins."""
    for coordination, n in structure.around(one):
        if (m := coordination.index_of(other)) is not None and m != n:
            yield coordination.kinds[max(m, n) - 1]


def _combined(mentions: Sequence[Mention], structure: Structure) -> list[Mention]:
    """Findings on the two sides of a sign that cannot be split are one finding."""
    joints = [
        (left[1], right[0])
        for coordination in structure.coordinations
        for kind, (left, right) in zip(coordination.kinds, pairwise(coordination.conjoins), strict=True)
        if kind == "COMB"
    ]
    kept: list[Mention] = []
    for mention in mentions:
        if kept and (kept[-1].span[1], mention.span[0]) in joints:
            kept[-1].span = (kept[-1].span[0], mention.span[1])
            kept[-1].denial = max(kept[-1].denial, mention.denial)
        else:
            kept.append(mention)
    return kept


def _drop_strays(finding: Span, role: str, values: dict[Span, float], structure: Structure) -> None:
    """What is inside one conjoin does not apply to another, though a clause may set the scene for the next."""
    for value in list(values):
        allowed = _CLAUSAL if value < finding and role != "qualifier" else ()
        if any(kind not in allowed for kind in parting(finding, value, structure)):
            del values[value]


def _follow_list(mention: Mention, role: str, coordination: Coordination, tokens: Sequence[Token]) -> None:
    """Where a role's value is one item of a list, so are the others; if the list cannot be split, it is one value."""
    values = mention.values[role]
    items = [_bare(conjoin, tokens) for conjoin in coordination.conjoins]
    inside = [value for value in values if overlap(value, coordination.span)]
    if "COMB" in coordination.kinds and len(inside) > 1:
        values[min(inside)[0], max(inside)[1]] = min(values.pop(value) for value in inside)
    elif NOMINAL.issuperset(coordination.kinds) and role != "qualifier":
        _cut_at_signs(values, items)
        taken = [span for spans in mention.values.values() for span in spans]
        if chance := max((values.get(item, 0.0) for item in items), default=0.0):
            values.update({item: chance / 2 for item in items if not any(overlap(item, span) for span in taken)})


def _cut_at_signs(values: dict[Span, float], items: Sequence[Span]) -> None:
    for value in [value for value in values if within((items[0][0], items[-1][1]), value)]:
        cut = [(value[0], items[0][1]), *items[1:-1], (items[-1][0], value[1])]
        values.update(dict.fromkeys(cut, values.pop(value)))


def _share(members: Sequence[Mention], coordination: Coordination) -> None:
    """What stands outside a list of findings, and applies to one of them, applies to all."""
    for role in ROLES:
        if role == "qualifier" and not SHARE_MODIFIERS.issuperset(coordination.kinds):
            continue
        shared = {
            value: chance
            for member in members
            for value, chance in member.values[role].items()
            if not overlap(value, coordination.span)
        }
        for member in members:
            if not member.values[role] and member.span in coordination.conjoins:
                member.values[role] = dict(shared)


def _bare(conjoin: Span, tokens: Sequence[Token]) -> Span:
    first, last = words_of(tokens, conjoin)
    while first < last and tokens[first].tag in _NOT_OF_A_VALUE:
        first += 1
    return span_of(tokens, (first, last))
