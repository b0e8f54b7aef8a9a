"""A conjoin that is a bare ``not``: ``involves [the arms] but [not the face]`` gives ``does not involve the face``."""

from pipeline.engine.english import (
    ARTICLES,
    AUXILIARIES,
    BE,
    FINITE_BE,
    HAVE,
    NOT,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
)
from pipeline.engine.rewriting.draft import Draft, LeaveWhole, Piece, inserted, past_adverbs, placed, word_at
from pipeline.engine.rewriting.forms import with_do
from pipeline.engine.rewriting.site import Site

_NO_VERB = "A bare “not” has no verb here that it can safely be given."
_IN_THE_WAY = NOT | RELATIVES | SUBORDINATORS | {"no", "without", "and", ","}


def give_not_its_verb(site: Site) -> None:
    denial, rest = site.conjoin[0], site.conjoin[1:]
    if not rest:
        raise LeaveWhole(_NO_VERB)
    lent = _left_out(site.conjoins[0], rest, site.kind) if site.n else []
    if not lent and _reads_well(site.before, rest[0]):
        return
    lead = site.before + placed(lent, denial.place[0])
    n = _denied_verb(lead)
    verb, between = lead[n], lead[n + 1 :]
    if verb.word in FINITE_BE and word_at(lead[:n], -1) == "there":
        denial = denial.spelt("no")
        between, rest = (_bare(between), rest) if between else ([], _bare(rest))
    elif not _is_auxiliary(lead, n):
        verb, base = with_do(verb)
        between = placed([base], verb.place[1]) + between
    site.before = inserted([*lead[:n], verb], n + 1, [denial]) + between
    site.conjoin = rest


def _reads_well(before: Draft, first: Piece) -> bool:
    """``is [not red]``, ``has [not eaten]`` and ``found him [not breathing]`` need no mending."""
    previous = word_at(before, -1)
    return previous in AUXILIARIES - HAVE or first.tag == "VBG" or (previous in HAVE and first.tag == "VBN")


def _left_out(first: Draft, rest: Draft, kind: str) -> Draft:
    """What ``not to time`` or ``not place`` leaves out of ``oriented to person``."""
    if word_at(first, past_adverbs(first)) in PREPOSITIONS:
        lacks_preposition = kind in ("CMP", "CMM1") and rest[0].tag[:2] in ("NN", "DT", "PR")
        return first[:1] if lacks_preposition and first[0].word in PREPOSITIONS else []
    if rest[0].word in PREPOSITIONS:
        return next((first[:n] for n, piece in enumerate(first) if piece.word == rest[0].word), [])
    return []


def _denied_verb(lead: Draft) -> int:
    """The last finite verb, if no other verb or denial stands between it and the conjoin."""
    verbs = [
        n for n, piece in enumerate(lead) if piece.is_finite and not (n and lead[n - 1].word in BE | HAVE | {"to"})
    ]
    if not verbs:
        raise LeaveWhole(_NO_VERB)
    stop = verbs[-1] + 1
    while stop < len(lead) and (lead[stop].tag.startswith("VB") or lead[stop].is_adverb):
        stop += 1
    another_verb = any(piece.tag in ("VBN", "VBG", "VB") for piece in lead[stop:])
    if another_verb or any(piece.word in _IN_THE_WAY for piece in lead[verbs[-1] :]):
        raise LeaveWhole(_NO_VERB)
    return verbs[-1]


def _is_auxiliary(lead: Draft, n: int) -> bool:
    if lead[n].word not in HAVE:
        return lead[n].word in AUXILIARIES
    following = past_adverbs(lead, n + 1)
    return following < len(lead) and (lead[following].tag == "VBN" or lead[following].word in ("had", "been"))


def _bare(phrase: Draft) -> Draft:
    return phrase[1:] if len(phrase) > 1 and phrase[0].word in ARTICLES | {"some"} else phrase
