"""Restoring what a later conjoin leaves out: a verb, a head noun, or half a word."""

import re
from dataclasses import replace

from pipeline.engine.english import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DO,
    FINITE_BE,
    HAVE,
    NOT,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    words,
)
from pipeline.engine.rewriting.classes import CLAUSES, VERB_LEFT_OUT
from pipeline.engine.rewriting.draft import Draft, LeaveWhole, inserted, past_adverbs, unbracketed, word_at
from pipeline.engine.rewriting.forms import agreeing, is_numeral, plural, singular, value_of, with_do
from pipeline.engine.rewriting.phrases import finite_verb, head_of, is_plural_phrase
from pipeline.engine.rewriting.site import Site

_NO_VERB = "A verb is left out, and it is not clear how to restore it."
_PREFIX = re.compile(
    r"(?:intra|extra|inter|supra|infra|sub|pre|post|peri|ante|retro|hyper|hypo|micro|macro|endo|exo|ecto|epi|uni|bi"
    r"|mono|poly|over|under|ipsi|contra|antero|postero|tachy|brady|hemi|para|homo|hetero)(?=\w{3})|\w+[-‐‑](?=\w)",
    re.IGNORECASE,
)
_STARTS_VALUE = words("< > ≤ ≥ ~ at within about approximately around over under above below less more of not")
_NUMBERED_NAMES = words("type factor lead vitamin ca cd interleukin")


def restore(site: Site) -> None:
    """Raises ``LeaveWhole`` where something is left out and cannot be found."""
    if site.kind == "CPA":
        _restore_stem(site)
    elif site.conjoin[0].word == "not" and site.kind not in CLAUSES:
        _restore_denied_verb(site)
    elif site.kind == "CMN3":
        _restore_head(site)
    elif not site.n:
        return
    elif site.kind in VERB_LEFT_OUT:
        _restore_verb_group(site)
    elif site.kind == "CMV6" or (site.kind == "CCV" and _ends_in_auxiliary(site.conjoin)):
        _restore_predicate(site)
    elif site.kind in ("CMV5", "CCV"):
        _restore_linking_verb(site)
    elif site.kind in ("CMV1", "CLV"):
        _restore_auxiliary(site)


def _restore_stem(site: Site) -> None:
    """``[intra-] and [extrahepatic]``: the first prefix takes the last word's stem."""
    whole, part = site.conjoins[-1][-1], site.conjoin[-1]
    if site.n == len(site.conjoins) - 1:
        return
    prefix = _PREFIX.match(whole.text)
    if not prefix or not part.is_word:
        raise LeaveWhole("It is not clear which part of the last word the prefixes share.")
    hyphenated = not prefix[0][-1].isalnum()
    start = prefix.end() - hyphenated
    text = whole.text[start:]
    stem = replace(part, text=text, word=text.lower(), source=(whole.source[0] + start, whole.source[1]), gap="")
    site.conjoin = [*site.conjoin[:-1], part.spelt(part.text.rstrip("-‐‑")), stem]


def _restore_head(site: Site) -> None:
    """``[two episodes of vertigo] and [one of syncope]``."""

    def is_headless(conjoin: Draft) -> bool:
        return is_numeral(conjoin[0].word) and word_at(conjoin, 1) in PREPOSITIONS

    full = next((each for each in site.conjoins if not is_headless(each)), [])
    head = head_of(full, 1) if full and (is_numeral(full[0].word) or full[0].word in ARTICLES) else None
    if head is None or not any(map(is_headless, site.conjoins)):
        raise LeaveWhole("A head noun is left out, and it is not clear which.")
    if is_headless(site.conjoin):
        stop = next((n for n in range(head + 1, len(full)) if full[n].word == site.conjoin[1].word), head + 1)
        count, noun = value_of(site.conjoin[0].word), full[head]
        if count == 1:
            noun = singular(noun)
        elif count and (value_of(full[0].word) == 1 or full[0].word in ARTICLES):
            noun = plural(noun)
        site.conjoin = inserted(site.conjoin, 1, [*full[1:head], noun, *full[head + 1 : stop]])


def _restore_verb_group(site: Site) -> None:
    """``[takes insulin at night] and [metformin with meals]``."""
    first = site.conjoins[0]
    n = past_adverbs(first)
    while n < len(first) and first[n].word in AUXILIARIES | BE:
        n = past_adverbs(first, n + 1) if word_at(first, past_adverbs(first, n + 1)) else n + 1
    group = [piece for piece in first[:n] if not piece.is_adverb]
    if n < len(first) and (not group or (first[n].tag.startswith("VB") and word_at(group, -1) != "had")):
        if not group and not (first[n].tag.startswith("VB") or first[n].is_finite or first[n].tag == "NNS"):
            raise LeaveWhole(_NO_VERB)
        n += 1
    if word_at(first, n) in PREPOSITIONS and site.conjoin[0].word not in PREPOSITIONS:
        n += 1
    if n >= len(first):
        raise LeaveWhole(_NO_VERB)
    if not site.conjoin[0].is_finite:
        site.conjoin = inserted(site.conjoin, 0, first[:n])


def _restore_auxiliary(site: Site) -> None:
    """``[is admitted] and [given fluids]``, where the auxiliary was taken for part of the first conjoin."""
    first, conjoin = site.conjoins[0], site.conjoin
    own, other = past_adverbs(conjoin), past_adverbs(first, 1)
    if (
        _ends_in_auxiliary(conjoin)
        and len(conjoin) <= 3
        and conjoin[-1].word in NOT | DO
        and not word_at(site.after, 0).isalpha()
    ):
        raise LeaveWhole(_NO_VERB)
    if first[0].word not in FINITE_BE | HAVE or own == len(conjoin) or other == len(first):
        return
    verb = conjoin[own]
    if verb.word in AUXILIARIES or (first[other].word == "been" and verb.word != "been"):
        return
    passive = first[0].word in FINITE_BE and word_at(conjoin, own + 1) in PREPOSITIONS | {""}
    if verb.tag == first[other].tag and (
        verb.tag == "VBG" or (verb.tag == "VBN" and (passive or verb.word.endswith("n")))
    ):
        if any(piece.word in NOT for piece in first[:other]):
            raise LeaveWhole("A denial in one conjoin may cover the next too.")
        site.conjoin = inserted(conjoin, 0, first[:1])


def _restore_linking_verb(site: Site) -> None:
    """``[Pulse is 88/min] and [respirations 18/min]``."""
    conjoin = site.conjoin
    own = finite_verb(conjoin)
    if own is not None and (site.kind == "CCV" or conjoin[own].word in AUXILIARIES):
        return
    lender = next(((each, verb) for each in site.earlier if (verb := finite_verb(each)) is not None), None)
    at = _value_start(conjoin)
    if site.kind == "CCV" and not (
        lender and at and lender[0][lender[1]].word in FINITE_BE and is_numeral(conjoin[at].word)
    ):
        return  # the tagger may have missed its verb
    if not lender or not at or word_at(lender[0], lender[1] + 1) in NOT:
        raise LeaveWhole(_NO_VERB)
    verb = agreeing(lender[0][lender[1]], is_plural_phrase(conjoin[:at]))
    subject = conjoin[: at - (conjoin[at - 1].word in ",:=")]
    site.conjoin = inserted(subject + conjoin[at + (conjoin[at].word == "of") :], len(subject), [verb])


def _value_start(conjoin: Draft) -> int | None:
    """Where a verbless clause's subject ends and its complement starts."""
    named = False
    for n, piece in unbracketed(conjoin):
        if named and piece.word == "of" and not is_numeral(word_at(conjoin, n + 1)):
            named = False
        elif named and (piece.word in _STARTS_VALUE or is_numeral(piece.word)):
            if conjoin[n - 1].word not in _NUMBERED_NAMES:
                return n
        elif (
            named
            and piece.tag[:2] in ("JJ", "RB", "VB")
            and not (n + 1 < len(conjoin) and conjoin[n + 1].tag.startswith("NN"))
        ):
            return n
        elif (
            piece.is_word
            and piece.tag[:2] not in ("DT", "PR", "IN")
            and (piece.tag[:2] != "JJ" or piece.word in ("left", "right", "other"))
        ):
            named = True
    return None


def _ends_in_auxiliary(clause: Draft) -> bool:
    return word_at(clause, -1 - (clause[-1].word in NOT)) in AUXILIARIES and finite_verb(clause) == len(clause) - 1 - (
        clause[-1].word in NOT
    )


def _restore_predicate(site: Site) -> None:
    """``[Her brother has a fever] but [she does not]``."""
    first, conjoin = site.earlier[0], site.conjoin
    verb = finite_verb(first)
    if verb is None or not _ends_in_auxiliary(conjoin):
        raise LeaveWhole(_NO_VERB)
    auxiliary, lent = word_at(conjoin, -1 - (conjoin[-1].word in NOT)), first[verb]
    rest = first[verb + 1 :]
    rest = rest[word_at(rest, 0) in NOT :]
    if auxiliary in DO and lent.word not in AUXILIARIES - HAVE:
        rest = [with_do(lent)[1], *rest]
    elif not any(auxiliary in group and lent.word in group for group in (DO, FINITE_BE, HAVE, {auxiliary})):
        raise LeaveWhole(_NO_VERB)
    if not rest or any(piece.word in ("no", "any", "and", "or", "but", "his", "her") for piece in rest):
        raise LeaveWhole(_NO_VERB)
    site.conjoin = inserted(conjoin, len(conjoin), rest)


def _restore_denied_verb(site: Site) -> None:
    """``involves [the arms] but [not the face]`` becomes ``does not involve the face``."""
    denial, rest = site.conjoin[0], site.conjoin[1:]
    if not rest:
        raise LeaveWhole(_NO_VERB)
    if site.n:
        rest = inserted(rest, 0, _shared_lead(site.conjoins[0], rest, site.kind))
    lead = site.before + [piece for piece in rest if piece.place[0] == piece.place[1]]
    rest = rest[len(lead) - len(site.before) :]
    if (lead and lead[-1].word in AUXILIARIES - HAVE) or (word_at(lead, -1) in HAVE and rest[0].tag == "VBN"):
        site.before, site.conjoin = lead, [denial, *rest]
        return
    n = _governing_verb(lead)
    verb = lead[n]
    if word_at(lead[:n], -1) == "there" and verb.word in FINITE_BE:
        denied = [verb, denial.spelt("no")]
        tail = lead[n + 1 :] + rest
        tail = tail[tail[0].word in ARTICLES | {"some"} :]
        lead, rest = lead[:n] + tail[: max(0, len(tail) - len(rest))], tail[max(0, len(tail) - len(rest)) :]
        lead.insert(n, verb)
    elif verb.word in AUXILIARIES - HAVE or (
        verb.word in HAVE and lead[past_adverbs(lead, n + 1) :][:1] and lead[past_adverbs(lead, n + 1)].tag == "VBN"
    ):
        denied = [verb, denial]
    else:
        do, base = with_do(verb)
        denied = [do, denial, base]
    at = verb.place[1]
    site.before = [
        *lead[:n],
        denied[0],
        *(replace(piece, place=(at, at), gap=" ") for piece in denied[1:]),
        *lead[n + 1 :],
    ]
    site.conjoin = rest


def _shared_lead(first: Draft, rest: Draft, kind: str) -> Draft:
    """What ``not to time`` or ``not place`` leaves out of ``oriented to person``."""
    if rest[0].word in PREPOSITIONS:
        if first[past_adverbs(first) :][:1] and first[past_adverbs(first)].word in PREPOSITIONS:
            return []
        return next((first[:n] for n, piece in enumerate(first) if piece.word == rest[0].word), [])
    if kind in ("CMP", "CMM1") and first[0].word in PREPOSITIONS and rest[0].tag[:2] in ("NN", "DT", "PR"):
        return first[:1]
    return []


def _governing_verb(lead: Draft) -> int:
    """The finite verb that a bare ``not`` denies: the last one, if no other verb or denial stands in the way."""
    verbs = [n for n, piece in enumerate(lead) if piece.is_finite and word_at(lead[:n], -1) not in BE | HAVE | {"to"}]
    if verbs:
        group_end = verbs[-1] + 1
        while group_end < len(lead) and (lead[group_end].tag[:2] == "VB" or lead[group_end].is_adverb):
            group_end += 1
        blocked = NOT | RELATIVES | SUBORDINATORS | {"no", "and", ",", "because"}
        if not any(piece.word in blocked for piece in lead[verbs[-1] :]) and not any(
            piece.tag in ("VBN", "VBG", "VB") for piece in lead[group_end:]
        ):
            return verbs[-1]
    raise LeaveWhole("A bare “not” has no verb here that it can safely be given.")
