"""Finding the parts of a phrase from its words and tags, without a parser."""

from pipeline.engine.english import CONJUNCTIONS, DETERMINERS, PREPOSITIONS, PRONOUNS, RELATIVES, SUBORDINATORS, VERBS
from pipeline.engine.rewriting.draft import Draft, Piece, unbracketed
from pipeline.engine.rewriting.forms import is_plural

_ENDS_NOMINAL = PREPOSITIONS | RELATIVES | SUBORDINATORS | VERBS | PRONOUNS | CONJUNCTIONS | {"due"}


def is_nominal(piece: Piece) -> bool:
    """Whether the word can stand between a determiner and the end of its head noun."""
    return piece.is_word and piece.word not in _ENDS_NOMINAL


def head_of(phrase: Draft, start: int = 0) -> int | None:
    """The number of the head of the noun phrase that starts there: its last noun before whatever modifies it."""
    head = None
    for n, piece in unbracketed(phrase, start):
        is_noun = piece.tag.startswith("NN") or not piece.tag
        after_noun = head is not None and phrase[head].tag.startswith("NN")
        if after_noun and not is_noun and piece.word != "'s" and not _leads_to_noun(phrase, n):
            break
        if piece.word in _ENDS_NOMINAL and (after_noun or piece.word not in CONJUNCTIONS):
            break
        if piece.is_word and piece.word not in DETERMINERS:
            head = n
    return head


def _leads_to_noun(phrase: Draft, n: int) -> bool:
    """Whether a word after a noun still modifies a later one, as ``stimulating`` in ``thyroid stimulating hormone``."""
    if n + 1 == len(phrase) or is_plural(phrase[n - 1]) or phrase[n].tag[:2] not in ("JJ", "VB", "CD"):
        return False
    return not phrase[n].is_finite and phrase[n + 1].tag.startswith("NN")


def is_plural_phrase(phrase: Draft) -> bool:
    head = head_of(phrase)
    if head is None:
        return False
    following = [piece.word for piece in phrase[head + 1 : head + 3]]
    if following[:1] == ["and"] or following == [",", "and"]:
        return True
    return is_plural(phrase[head]) or phrase[0].word in ("both", "several", "multiple", "many")


def nominal_start(before: Draft) -> int:
    """Where the determiner and modifiers start that stand at the end of these words."""
    n = len(before)
    while n and _modifies(before, n - 1):
        n -= 1
        if before[n].word in DETERMINERS:
            break
    return n


def _modifies(draft: Draft, n: int) -> bool:
    piece = draft[n]
    if piece.word == ",":  # between adjectives
        return 0 < n < len(draft) - 1 and draft[n - 1].tag == "JJ" and draft[n + 1].tag == "JJ"
    return is_nominal(piece) and not (piece.is_finite and not (n and draft[n - 1].word in DETERMINERS))


def finite_verb(clause: Draft) -> int | None:
    """The number of the clause's own verb. A known verb is trusted before a tag."""
    tagged = None
    for n, piece in unbracketed(clause):
        if piece.word in VERBS or (piece.word == "'s" and n and clause[n - 1].word in PRONOUNS):
            return n if tagged is None or clause[tagged].tag != "VBZ" or tagged == n - 1 else tagged
        if n and (piece.word in RELATIVES or piece.word in SUBORDINATORS) and tagged is not None:
            break
        if piece.is_finite and tagged is None:
            tagged = n
    return tagged
