"""Signs that a coordination's conjoins are wrong or incomplete. A model gave them, or a label is still missing."""

from pipeline.engine.coordination import Coordination, Structure
from pipeline.engine.english import CONJUNCTIONS, FINITE_BE, words
from pipeline.engine.rewriting.classes import NOUNS
from pipeline.engine.rewriting.draft import CLOSERS, OPENERS, Draft, LeaveWhole, cut, word_at
from pipeline.engine.rewriting.fit import fits_class

_SEQUENCE = words("then also later sometimes occasionally especially particularly eventually subsequently finally now")


def check_soundness(draft: Draft, coordination: Coordination, structure: Structure) -> None:
    """Raise ``LeaveWhole`` unless the conjoins are whole phrases of the kind that their class says."""
    if coordination.crossed:
        raise LeaveWhole("Its conjoins cross those of another coordination.")
    before, listed, after = cut(draft, coordination.span)
    conjoins = [cut(listed, span)[1] for span in coordination.conjoins]
    _check_edges(listed, conjoins, coordination)
    _check_neighbours(before, after, coordination, structure)
    if not fits_class(before, conjoins, after, coordination.kinds):
        raise LeaveWhole("Its conjoins do not fit its class, so a split could garble the sentence.")
    for kind, conjoin in zip(coordination.kinds, conjoins[1:], strict=True):
        if _leans_on_earlier(conjoin, kind, before):
            raise LeaveWhole(f"“{conjoin[0].text.capitalize()}” ties a conjoin to the one before it.")


def _check_edges(listed: Draft, conjoins: list[Draft], coordination: Coordination) -> None:
    """Every word must be in one conjoin or one sign, and no bracket or quotation may be cut in two."""
    signs = [cut(listed, (sign.start, sign.end))[1] for sign in coordination.signs]
    whole_signs = all(piece.word in CONJUNCTIONS or piece.word in ",;" for sign in signs for piece in sign)
    if not whole_signs or sum(map(len, conjoins + signs)) != len(listed):
        raise LeaveWhole("Its conjoins do not reach its signs, so a split would lose words.")
    for conjoin in conjoins:
        marks = [piece.text for piece in conjoin if not piece.is_word]
        if len(marks) == len(conjoin):
            raise LeaveWhole("One of its conjoins has no words.")
        unbalanced = sum((mark in OPENERS or mark == "“") - (mark in CLOSERS or mark == "”") for mark in marks)
        if unbalanced or marks.count("‘") > marks.count("’"):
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


def _leans_on_earlier(conjoin: Draft, kind: str, before: Draft) -> bool:
    """``on [the face] and [then the trunk]`` cannot become ``on then the trunk``."""
    word = conjoin[0].word
    if word not in _SEQUENCE or (word == "also" and any(piece.word == "only" for piece in before[-3:])):
        return False
    if kind in ("CCV", "CMV1", "CLV", "CLA") or word_at(before, -1) in FINITE_BE:
        return False
    return kind in NOUNS | {"CMV3"} or word in ("then", "later", "especially", "particularly")
