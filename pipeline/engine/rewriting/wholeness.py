"""Lists that are true only as a whole: complete ones, the parts of one thing, and lists that pair up."""

from pipeline.engine.coordination import Coordination, Structure
from pipeline.engine.english import PREPOSITIONS, VERBS, phrases, words
from pipeline.engine.rewriting.classes import CLAUSES, MODIFIERS, NOUNS, PREDICATES, SHARING_NOUNS
from pipeline.engine.rewriting.draft import Draft, LeaveWhole, cut
from pipeline.engine.rewriting.forms import is_numeral, value_of

_EXHAUSTIVE = phrases(
    "(?<!not )only|solely|exclusively|except|other than|apart from|aside from|exception of|all but|nothing but"
    "|(?:limited|confined|restricted) to"
)
_WHOLE = phrases(
    r"consist\w* (?:\w+ly )?of|(?:composed|comprised|made|made up|total|sum|combination|mixture|mix|triad|ratio"
    r"|junction|confluence|average) of|compris(?:es?|ing)|between|alternat\w+|divided into|combining"
)
_JOINT = phrases(
    "each other|one another|together|combined|in combination|in total|altogether|simultaneously|in that order"
    "|(?:both|all|each|neither|none|either|one|some|most) of (?:which|whom|them)|the (?:former|latter)"
    "|(?:is|are|were) (?:equal|similar|identical|alike|different|the same|married|divorced|separated|related|fused)"
    r"(?! to| from| as| with| bilaterally| and reactive)|differ|coincide|(?:only|alone)(?= \W|$)"
)
_UNITS = words(
    "second seconds minute minutes hour hours day days week weeks month months year years times cm mm kg lb lbs mg g"
    " ml l % packs glasses"
)
_NOT_A_COUNT_AFTER = words("type grade stage age all past last")


def check_wholeness(coordination: Coordination, structure: Structure, before: list[str], after: list[str]) -> None:
    """Raise ``LeaveWhole`` if the words on either side show that no item is true alone."""
    kind = coordination.kinds[0]
    if kind in CLAUSES - {"CMM2"} or (kind in PREDICATES and before[-1:] not in (["to"], ["only"], ["except"])):
        return
    since_verb = before[max((n for n, word in enumerate(before) if word in VERBS), default=0) :]
    if found := _EXHAUSTIVE.search(" ".join(since_verb if kind in PREDICATES else before)):
        raise LeaveWhole(f"After “{found[0]}” the list is complete, and no item is true alone.")
    if kind in PREDICATES:
        return
    if found := _WHOLE.search(" ".join(since_verb[-8:])):
        raise LeaveWhole(f"After “{found[0]}” the items make up one whole.")
    if found := _JOINT.search(" ".join(after)):
        raise LeaveWhole(f"“{found[0].capitalize()}” speaks of the items together.")
    if any(aside.kind == "SMN" and aside.span == coordination.span for aside in structure.asides):
        raise LeaveWhole("The list as a whole describes the noun before it.")
    if kind in NOUNS and _names_subject(before, len(before) - len(since_verb), kind):
        raise LeaveWhole("The list as a whole is what the subject is said to be.")
    if _is_countable(coordination) and _has_total(since_verb[-12:]):
        raise LeaveWhole("A number before the list counts all of its items.")


def _names_subject(before: list[str], verb: int, kind: str) -> bool:
    """``Her medications are [A] and [B]``, but not ``there are`` or ``he is [a smoker] and [a drinker]``."""
    if not verb or before[verb] not in ("are", "were"):
        return False
    shared = before[verb + 1 :]
    if shared and (kind not in SHARING_NOUNS or PREPOSITIONS.intersection(shared)):
        return False
    return "there" not in before[max(0, verb - 2) : verb] and before[verb - 1] not in ("present", "noted", "seen")


def _is_countable(coordination: Coordination) -> bool:
    """Commas between adjectives pile them on one noun, so each is true of all that were counted."""
    kind = coordination.kinds[0]
    return kind in NOUNS | {"CLQ", "CMP", "CMM2"} or (kind in MODIFIERS and bool(coordination.conjunction))


def _has_total(before: list[str]) -> bool:
    """``two miscarriages at [22] and [24]``, or ``three ulcers on the [heel] and [toe]``."""
    for n, word in enumerate(before):
        if 2 <= value_of(word) <= 20 and not (n and before[n - 1] in _NOT_A_COUNT_AFTER):
            counted = before[n + 1 : n + 5]
            if not counted or (
                counted[0].isalpha()
                and counted[0] not in _UNITS | PREPOSITIONS
                and any(each.endswith("s") for each in counted)
            ):
                return True
    return False


def may_pair_up(draft: Draft, first: Coordination, second: Coordination) -> bool:
    """Whether two lists may go item with item (``A and B for X and Y``), and not each with each."""
    if not (_is_countable(first) and _is_countable(second)) or "CMP" in first.kinds + second.kinds:
        return False
    if all(is_numeral(piece.word) for span in second.conjoins for piece in cut(draft, span)[1][:1]):
        return True
    between = [piece.word for piece in cut(draft, (first.span[1], second.span[0]))[1]]
    links = [word for word in between if word in PREPOSITIONS or word in VERBS]
    if not links or second.kinds[0] == "CLA":
        return False
    if links[0] == "for" or "treat" in between or (links == ["to"] and "due" in between):
        return True
    same_length = len(first.conjoins) == len(second.conjoins)
    return first.kinds[0] in NOUNS and (links[-1] in VERBS or (same_length and links[0] in ("with", "by", "as")))
