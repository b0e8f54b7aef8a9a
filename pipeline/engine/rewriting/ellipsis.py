"""Restoring what a later conjoin leaves out: a verb, a head noun, or half a word."""

import re
from dataclasses import replace

from pipeline.engine.english import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    FINITE_BE,
    HAVE,
    NOT,
    PREPOSITIONS,
    VERBS,
    words,
)
from pipeline.engine.rewriting.bare_not import give_not_its_verb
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
        give_not_its_verb(site)
    elif site.kind == "CMN3":
        _restore_head(site)
    elif not site.n:
        return
    elif site.kind in VERB_LEFT_OUT:
        _restore_verb_group(site)
    elif site.kind == "CMV6" or (site.kind == "CCV" and _last_auxiliary(site.conjoin)):
        _restore_predicate(site)
    elif site.kind in CLAUSES:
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
    n = start = past_adverbs(first)
    while word_at(first, n) in AUXILIARIES | BE:
        n = past_adverbs(first, n + 1)
    if n == len(first) or (n == start and first[n].tag[:2] in ("DT", "JJ", "CD", "IN", "PR")):
        raise LeaveWhole(_NO_VERB)
    if n == start or (first[n].tag.startswith("VB") and first[n - 1].word != "had"):
        n += 1
    if word_at(first, n) in PREPOSITIONS and site.conjoin[0].word not in PREPOSITIONS:
        n += 1
    if n >= len(first):
        raise LeaveWhole(_NO_VERB)
    if site.conjoin[0].word not in VERBS:
        site.conjoin = inserted(site.conjoin, 0, first[:n])


def _restore_auxiliary(site: Site) -> None:
    """``[is admitted] and [given fluids]``, where the auxiliary was taken for part of the first conjoin."""
    first, conjoin = site.conjoins[0], site.conjoin
    if _last_auxiliary(conjoin) in DO and not word_at(site.after, 0).isalpha():
        raise LeaveWhole(_NO_VERB)
    own, other = past_adverbs(conjoin), past_adverbs(first, 1)
    if first[0].word not in FINITE_BE | HAVE or own == len(conjoin) or other == len(first):
        return
    verb = conjoin[own]
    if (
        verb.word in AUXILIARIES
        or verb.tag != first[other].tag
        or (first[other].word == "been") != (verb.word == "been")
    ):
        return
    passive = first[0].word in FINITE_BE and word_at(conjoin, own + 1) in PREPOSITIONS | {""}
    if verb.tag == "VBG" or (verb.tag == "VBN" and (passive or verb.word.endswith("n"))):
        if any(piece.word in NOT for piece in first[:other]):
            raise LeaveWhole("A denial in one conjoin may cover the next too.")
        site.conjoin = inserted(conjoin, 0, first[:1])


def _restore_linking_verb(site: Site) -> None:
    """``[Pulse is 88/min] and [respirations 18/min]``, even if it was taken for full clauses or for pairs."""
    conjoin = site.conjoin
    own = finite_verb(conjoin)
    if own is not None and (site.kind != "CMV5" or conjoin[own].word in AUXILIARIES):
        return
    verbs = [each[verb : verb + 2] for each in site.earlier if (verb := finite_verb(each))]
    lent = next((verb for verb in verbs if verb[0].word in VERBS), verbs[0] if verbs else [])
    at = _value_start(conjoin)
    if site.kind != "CMV5" and not (word_at(lent, 0) in FINITE_BE and at and is_numeral(conjoin[at].word)):
        return  # it needs none, or the tagger has missed its own
    if not lent or not at or word_at(lent, 1) in NOT or any(piece.text == "," for piece in conjoin[: at - 1]):
        raise LeaveWhole(_NO_VERB)
    if conjoin[at - 1].text == "," and not is_numeral(conjoin[at].word) and at < len(conjoin) - 2:
        raise LeaveWhole(_NO_VERB)
    subject = conjoin[: at - (conjoin[at - 1].word in ",:=")]
    restored = agreeing(lent[0], is_plural_phrase(subject))
    site.conjoin = inserted(subject + conjoin[at + (conjoin[at].word == "of") :], len(subject), [restored])


def _value_start(conjoin: Draft) -> int | None:
    """Where a verbless clause's subject ends and its complement starts."""
    for n, piece in unbracketed(conjoin, 1):
        previous = conjoin[n - 1]
        if previous.word in DETERMINERS | PREPOSITIONS | _NUMBERED_NAMES:
            continue
        if piece.word == "of" and not is_numeral(word_at(conjoin, n + 1)):
            continue
        modifies = n + 1 < len(conjoin) and conjoin[n + 1].tag.startswith("NN")
        describes = piece.tag[:2] in ("JJ", "RB", "VB") and not modifies
        if describes or piece.word in _STARTS_VALUE or is_numeral(piece.word):
            return n
    bare = [piece for piece in conjoin if piece.word not in DETERMINERS]
    return len(conjoin) - 1 if len(bare) == 2 and bare[-1] is conjoin[-1] else None


def _last_auxiliary(clause: Draft) -> str:
    """The auxiliary with which the clause breaks off (``she does not``), or ``""``."""
    n = len(clause) - 1 - (clause[-1].word in NOT)
    return clause[n].word if n >= 0 and clause[n].word in AUXILIARIES and finite_verb(clause) == n else ""


def _restore_predicate(site: Site) -> None:
    """``[Her brother has a fever] but [she does not]``."""
    first, conjoin = site.earlier[0], site.conjoin
    verb, auxiliary = finite_verb(first), _last_auxiliary(conjoin)
    if verb is None or not auxiliary:
        raise LeaveWhole(_NO_VERB)
    lent, rest = first[verb], first[verb + 1 :]
    rest = rest[word_at(rest, 0) in NOT :]
    if auxiliary in DO and lent.word not in AUXILIARIES - HAVE:
        rest = [with_do(lent)[1], *rest]
    elif not any(auxiliary in group and lent.word in group for group in (DO, FINITE_BE, HAVE, {auxiliary})):
        raise LeaveWhole(_NO_VERB)
    if not rest or any(piece.word in ("no", "any", "and", "or", "but", "his", "her") for piece in rest):
        raise LeaveWhole(_NO_VERB)
    site.conjoin = inserted(conjoin, len(conjoin), rest)
