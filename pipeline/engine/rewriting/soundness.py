"""Signs that a coordination's class or conjoins are wrong. A model gave them, or a label is still missing."""

from pipeline.engine.coordination import Coordination, Structure
from pipeline.engine.english import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_BE,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VERBS,
    words,
)
from pipeline.engine.rewriting.classes import MODIFIERS, NOUNS, PREDICATES
from pipeline.engine.rewriting.draft import CLOSERS, OPENERS, Draft, LeaveWhole, cut, past_adverbs, unbracketed, word_at

_MISFIT = "Its conjoins do not fit its class, so a split could garble the sentence."
_EMBEDS = RELATIVES | SUBORDINATORS | PRONOUNS | words("as what how why since after before than to")
_SURELY_FINITE = (AUXILIARIES | {verb for verb in VERBS if verb.endswith("s")}) - words("may can will am ca")
_NEEDS_MORE = ARTICLES | CONJUNCTIONS | words("his their its my your our of , ;")
_SEQUENCE = words("then also later sometimes occasionally especially particularly eventually subsequently finally now")


def check_soundness(draft: Draft, coordination: Coordination, structure: Structure) -> None:
    """Raise ``LeaveWhole`` unless the conjoins look like what their class says they are."""
    if coordination.crossed:
        raise LeaveWhole("Its conjoins cross those of another coordination.")
    before, listed, after = cut(draft, coordination.span)
    conjoins = [cut(listed, span)[1] for span in coordination.conjoins]
    if conjoins[0] and conjoins[0][0].text == ",":
        raise LeaveWhole(_MISFIT)
    _check_edges(listed, conjoins, coordination)
    _check_neighbours(before, after, coordination, structure)
    for n, conjoin in enumerate(conjoins):
        kinds = set(coordination.kinds[max(0, n - 1) : n + 1])
        if not _fits(conjoin, kinds, before):
            raise LeaveWhole(_MISFIT)
        if n and conjoin[0].word in _SEQUENCE and _leans_on_first(conjoin, kinds, before):
            raise LeaveWhole(f"“{conjoin[0].text.capitalize()}” ties a conjoin to the one before it.")
    if not _fits_context(before, conjoins, after, coordination.kinds):
        raise LeaveWhole(_MISFIT)


def _check_edges(listed: Draft, conjoins: list[Draft], coordination: Coordination) -> None:
    """Every word must be in one conjoin or one sign, and no bracket or quotation may be cut in two."""
    signs = [cut(listed, (sign.start, sign.end))[1] for sign in coordination.signs]
    whole_signs = all(piece.word in CONJUNCTIONS or piece.word in ",;" for sign in signs for piece in sign)
    if not whole_signs or sum(map(len, conjoins + signs)) != len(listed):
        raise LeaveWhole("Its conjoins do not reach its signs, so a split would lose words.")
    for conjoin in conjoins:
        marks = [piece.text for piece in conjoin if not piece.is_word]
        if len(marks) == len(conjoin):
            raise LeaveWhole(_MISFIT)
        if sum((mark in OPENERS or mark == "“") - (mark in CLOSERS or mark == "”") for mark in marks):
            raise LeaveWhole("One of its conjoins ends inside brackets or quotation marks.")


def _check_neighbours(before: Draft, after: Draft, coordination: Coordination, structure: Structure) -> None:
    edges = {piece.place[0] for piece in after[:1]}
    if not coordination.conjunction or word_at(before, -1) == ",":
        edges.update(piece.place[0] for piece in before[-1:])
    if any(sign.start in edges and not (sign.label or "").startswith("S") for sign in structure.loose):
        raise LeaveWhole("The list may go on past a sign that has no class or conjoins yet.")
    start, end = coordination.span
    for aside in structure.asides:
        if start < aside.span[0] < end and any(
            aside.span[0] < sign.start < aside.span[1] for sign in coordination.signs
        ):
            raise LeaveWhole("Its conjoins cross an aside.")


def _fits(conjoin: Draft, kinds: set[str], before: Draft) -> bool:
    first, last = word_at(conjoin, past_adverbs(conjoin)), conjoin[-1]
    if conjoin[0].word in CONJUNCTIONS | {";", ":"} or (conjoin[0].word == "," and not kinds <= {"CCV", "CMV1"}):
        return False
    if last.word in _NEEDS_MORE and not (last.text == "A" or (last.word == "of" and not kinds & NOUNS)):
        return False
    if kinds <= NOUNS | MODIFIERS | {"CMA1"}:
        return not _has_own_verb(conjoin) and not (kinds <= NOUNS and first in PREPOSITIONS - {"about", "over", "up"})
    if kinds <= PREDICATES and kinds & {"CMV1", "CLV"}:
        return first not in DETERMINERS | PRONOUNS
    if kinds == {"CCV"}:
        return first not in VERBS or not any(piece.word in PRONOUNS for piece in before)
    return kinds != {"CMP"} or first not in DETERMINERS | VERBS


def _has_own_verb(phrase: Draft) -> bool:
    if phrase[0].word in PRONOUNS - {"i"} and len(phrase) > 1 and phrase[1].word not in CONJUNCTIONS:
        return True
    for _, piece in unbracketed(phrase):
        if piece.word in _EMBEDS or piece.text in '“"':
            return False
        if piece.word in _SURELY_FINITE:
            return True
    return False


def _leans_on_first(conjoin: Draft, kinds: set[str], before: Draft) -> bool:
    """``on [the face] and [then the trunk]`` cannot become ``on then the trunk``."""
    if conjoin[0].word == "also" and any(piece.word == "only" for piece in before[-3:]):
        return False
    if kinds & {"CCV", "CMV1", "CLV", "CLA"} or word_at(before, -1) in FINITE_BE:
        return False
    return bool(kinds & NOUNS) or conjoin[0].word in ("then", "later", "especially", "particularly") or "CMV3" in kinds


def _fits_context(before: Draft, conjoins: list[Draft], after: Draft, kinds: list[str]) -> bool:
    """Whether what the conjoins share can stand beside each of them."""
    previous, following = word_at(before, -1), after[0] if after else None
    goes_on = bool(following and following.is_word)
    if kinds[0] == "CCV":
        return not goes_on and previous not in ARTICLES | PRONOUNS | AUXILIARIES - FINITE_BE | {"of", "no"}
    if kinds[0] in ("CMV1", "CLV"):
        verbs = [word_at(conjoin, past_adverbs(conjoin)) for conjoin in conjoins]
        shares_auxiliary = previous in AUXILIARIES or previous == "to" or previous in ("not", "n't")
        finite = [verb for verb in verbs[1:] if verb in FINITE_BE or (verb in VERBS and verb.endswith("s"))]
        return previous not in ARTICLES | POSSESSIVES - {"her"} and not (shares_auxiliary and finite)
    if set(kinds) <= MODIFIERS:
        return bool(following) and (not goes_on or word_at(after, 0) not in AUXILIARIES | CONJUNCTIONS)
    return True
