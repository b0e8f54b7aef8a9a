"""The paper's policy: split all that Table 6 lists, in Table 7's order, and mend nothing.

It keeps the paper's faults (no agreement, ``or`` split like ``and``), since it is there to be compared.
"""

from pipeline.engine.coordination import Aside, Coordination, Structure
from pipeline.engine.rewriting.draft import Draft, capitalised, cut, spaced
from pipeline.engine.rewriting.rewriter import MAX_SIMPLE, TOO_MANY, Policy, Split
from vignettes.document import Sign, Token

# Table 7: the order of precedence, by class and type of sign. Its entries are those of Table 6.
PRECEDENCE = {
    "SMAdv1": {"comma": 1},
    "CCV": {"comma-and": 2, "comma-but": 2, "and": 3, "comma": 4},
    "SMM1": {"comma": 5},
    "SMM2": {"comma": 5},
    "CMV1": {"and": 6, "but": 6, "or": 6, "comma-and": 7},
    "CMN1": {"and": 8, "but": 9, "or": 10, "comma-and": 11, "comma-or": 11, "comma": 12},
    "CMA1": {"and": 14, "but": 14, "comma-but": 15, "comma": 16},
    "CIN": {"and": 17, "or": 18},
    "CLN": {"or": 19, "comma-and": 20},
    "CLA": {"and": 21, "comma": 22},
}
_INTRODUCERS = (["including"], ["such", "as"], ["as", "well", "as"])


class PaperPlan:
    def __init__(self, tokens: list[Token], structure: Structure) -> None:
        self.kept: dict[int, str] = {}
        self.rules: dict[int, tuple[int, Coordination | Aside]] = {}
        self.room = MAX_SIMPLE - 1
        self.steps = 2 * MAX_SIMPLE  # setting an adverbial aside takes no room, but must end too
        for aside in structure.asides:
            self._admit(aside.sign, aside.kind, aside)
        for coordination in structure.coordinations:
            for sign, kind in zip(coordination.signs, coordination.kinds, strict=True):
                self._admit(sign, kind, coordination)

    def _admit(self, sign: Sign, kind: str, group: Coordination | Aside) -> None:
        if order := PRECEDENCE.get(kind, {}).get("comma" if sign.type == "semicolon" else sign.type):
            self.rules[sign.start] = (order, group)
        else:
            self.kept[sign.start] = "The paper has no rule for this class at this type of sign."

    def split(self, draft: Draft, signs: list[Sign]) -> Split | None:
        for sign in sorted((s for s in signs if s.start in self.rules), key=lambda s: self.rules[s.start][0]):
            group = self.rules[sign.start][1]
            split = _at_link(draft, sign, group) if isinstance(group, Coordination) else _at_aside(draft, group)
            if not all(any(piece.is_word for piece in part) for part in split.drafts):
                self.kept[sign.start] = "Nothing would be left on one side of it."
            elif len(split.drafts) - 1 > self.room or not self.steps:
                self.kept[sign.start] = TOO_MANY
            else:
                self.room -= len(split.drafts) - 1
                self.steps -= 1
                if draft[0].text[0].isupper():
                    split.drafts = [capitalised(part) for part in split.drafts]
                return split
        return None


def _at_link(draft: Draft, sign: Sign, coordination: Coordination) -> Split:
    """A pair of sentences: one with what is left of the list before the sign, and one with what follows it."""
    before, listed, after = cut(draft, coordination.span)
    left, _, right = cut(listed, (sign.start, sign.end))
    if not left or not right:
        return Split([sign], [[]])
    return Split([sign], [before + left + after, before + spaced(right, left[0].gap) + after])


def _at_aside(draft: Draft, aside: Aside) -> Split:
    sign = aside.sign
    before, inside, after = cut(draft, (min(sign.start, aside.span[0]), max(sign.end, aside.span[1])))
    if aside.kind == "SMAdv1":
        return Split([sign], [before + after], [aside.span])
    inside = [piece for piece in inside if not sign.start <= piece.place[0] < sign.end]
    if aside.kind == "SMM2" and before and before[-1].text == ",":
        before = before[:-1]
    if aside.kind == "SMM1" and after and after[0].text == ",":
        after = after[1:]
    return Split([sign], [before + after, _aside_as_sentence(before, inside, after)])


def _aside_as_sentence(before: Draft, inside: Draft, after: Draft) -> Draft:
    """What ``including`` brings in takes the place of its host's object or subject. Other asides stand alone."""
    for introducer in _INTRODUCERS:
        if [piece.word for piece in inside[: len(introducer)]] == introducer:
            listed = inside[len(introducer) :]
            verb = next((n for n, piece in enumerate(before) if piece.is_finite), -1)
            return before[: verb + 1] + listed + after
    return inside + [piece for piece in after[-1:] if not piece.is_word]


PAPER: Policy = PaperPlan
