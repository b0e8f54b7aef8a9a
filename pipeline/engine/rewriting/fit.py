"""Whether conjoins look like their class. Only plain misfits count, since the tags may be wrong too."""

from pipeline.engine.english import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_BE,
    NOT,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VERBS,
    words,
)
from pipeline.engine.rewriting.classes import MODIFIERS, NOUNS
from pipeline.engine.rewriting.draft import Draft, Piece, past_adverbs, unbracketed, word_at
from pipeline.engine.rewriting.forms import is_numeral
from pipeline.engine.rewriting.phrases import finite_verb

_EMBEDS = RELATIVES | SUBORDINATORS | PRONOUNS | words("as what how why since after before than to")
_SURELY_FINITE = (AUXILIARIES | {verb for verb in VERBS if verb.endswith("s")}) - words("may can will am ca")
_NEEDS_MORE = ARTICLES | CONJUNCTIONS | POSSESSIVES - {"her"} | {",", ";"}
_NEEDS_HEAD = words("upper lower left right anterior posterior medial lateral proximal distal superior inferior")
_ADJECTIVE_ENDINGS = ("al", "ar", "ary", "ic", "ous", "ive", "ed", "ent", "less")  # drug names are often tagged JJ
_BOUND_TO_OBJECT = words("shortness range")  # "shortness of [breath] and [cough]" is never meant
_OPENS_NO_NOUN = PREPOSITIONS - words("about over up around near down") | RELATIVES - {"that"}


def fits_class(before: Draft, conjoins: list[Draft], after: Draft, kinds: list[str]) -> bool:
    if conjoins[0][0].text == "," or not all(map(_is_complete, conjoins)):
        return False
    if set(kinds) <= {"CCV", "CMV5"}:
        return _are_clauses(before, conjoins, after)
    if set(kinds) <= {"CMV1", "CLV"}:
        return _are_verb_phrases(before, conjoins)
    if any(conjoin[0].text == "," for conjoin in conjoins):
        return False
    if set(kinds) <= NOUNS:
        return _are_noun_phrases(before, conjoins, after)
    if set(kinds) <= MODIFIERS | {"CMA1"}:
        return _are_modifiers(conjoins, after, before_noun="CMA1" not in kinds)
    return set(kinds) != {"CMP"} or not any(_first(conjoin).word in DETERMINERS | VERBS for conjoin in conjoins)


def _is_complete(conjoin: Draft) -> bool:
    last = conjoin[-1]
    return conjoin[0].word not in CONJUNCTIONS | {";", ":"} and (last.word not in _NEEDS_MORE or last.text == "A")


def _first(conjoin: Draft) -> Piece:
    """The first word that is no adverb."""
    return conjoin[min(past_adverbs(conjoin), len(conjoin) - 1)]


def _are_clauses(before: Draft, conjoins: list[Draft], after: Draft) -> bool:
    if (after and after[0].is_word) or word_at(before, -1) in ARTICLES | PRONOUNS | AUXILIARIES - FINITE_BE | {
        "of",
        "no",
    }:
        return False
    dependent = [each[0].word in SUBORDINATORS and not any(piece.text == "," for piece in each) for each in conjoins]
    if dependent[0] and not all(dependent):
        return False  # "[If the fever returns] and [the wound reddens]"
    has_subject = conjoins[0][0].word not in VERBS  # a terse note has none in any clause
    if has_subject and any(_first(conjoin).word in VERBS | RELATIVES - {"that"} for conjoin in conjoins[1:]):
        return False
    fragments = [each for each in conjoins if finite_verb(each) is None and len(each) < 6]
    return not has_subject or not any(each[0].word in PREPOSITIONS | {"not"} for each in fragments)


def _are_verb_phrases(before: Draft, conjoins: list[Draft]) -> bool:
    previous, (first, *later) = word_at(before, -1), map(_first, conjoins)
    if previous in _NEEDS_MORE - CONJUNCTIONS - {",", ";"} or previous in ("rarely", "seldom", "hardly"):
        return False
    if any(verb.word in DETERMINERS | PRONOUNS | RELATIVES for verb in (first, *later)):
        return False
    if previous in AUXILIARIES | NOT | {"to"}:
        finite = FINITE_BE | {"has", "does"}
        return not any(
            verb.word in finite or verb.tag == "VBZ" or (previous in FINITE_BE and verb.tag == "VBP") for verb in later
        )
    if previous in ("he", "she", "it") and any(verb.word in ("are", "were") for verb in later):
        return False
    return first.word in FINITE_BE or not first.is_finite or not any(verb.tag == "VBG" for verb in later)


def _are_noun_phrases(before: Draft, conjoins: list[Draft], after: Draft) -> bool:
    if word_at(before, -1) == "of" and word_at(before, -2) in _BOUND_TO_OBJECT:
        return False
    is_complement = word_at(before, -1) in FINITE_BE and word_at(before, -2) != "there"
    if is_complement and len({is_numeral(conjoin[0].word) for conjoin in conjoins}) > 1:
        return False  # "is [72/min] and [pressure 120/80]"
    shares_head = bool(after) and after[0].tag.startswith("NN")
    if not shares_head and not _lacks_head(conjoins[-1]) and any(map(_lacks_head, conjoins[:-1])):
        return False
    return not any(
        each[-1].word == "of" or _first(each).word in _OPENS_NO_NOUN or _has_own_verb(each) for each in conjoins
    )


def _lacks_head(phrase: Draft) -> bool:
    """``[tender upper] and [lower quadrants]``, but not ``pain on the left``."""
    if any(piece.word in PREPOSITIONS for piece in phrase):
        return False
    last = phrase[-1]
    return last.word in _NEEDS_HEAD or (last.tag == "JJ" and last.word.endswith(_ADJECTIVE_ENDINGS))


def _are_modifiers(conjoins: list[Draft], after: Draft, before_noun: bool) -> bool:
    if before_noun and (not after or after[0].word in AUXILIARIES | CONJUNCTIONS | {"."}):
        return False
    return not any(_has_own_verb(each) or _first(each).tag == "VBZ" for each in conjoins)


def _has_own_verb(phrase: Draft) -> bool:
    if phrase[0].word in PRONOUNS - {"i"} and len(phrase) > 1 and phrase[1].word not in CONJUNCTIONS:
        return True
    for _, piece in unbracketed(phrase):
        if piece.word in _EMBEDS or piece.text in '“"':
            return False
        if piece.word in _SURELY_FINITE:
            return True
    return False
