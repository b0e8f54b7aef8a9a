"""The small words in front of a conjoin: which carry over to it, which go, and which change."""

from pipeline.engine.english import ARTICLES, DETERMINERS, POSSESSIVES, PREPOSITIONS, PRONOUNS, words
from pipeline.engine.rewriting.anatomy import OF_A_PERSON, PAIRED
from pipeline.engine.rewriting.classes import NOUNS, SHARING_NOUNS
from pipeline.engine.rewriting.draft import Draft, LeaveWhole, inserted, word_at
from pipeline.engine.rewriting.forms import article_for, is_ordinal, is_plural, singular
from pipeline.engine.rewriting.phrases import head_of, is_nominal, is_plural_phrase, nominal_start
from pipeline.engine.rewriting.site import Site

_PLACING = words("left right upper lower")
_UNCOUNTED = words(
    "nausea vomiting diarrhea fatigue malaise dyspnea edema erythema anorexia constipation shortness weakness"
    " tenderness numbness dizziness lightheadedness wheezing sweating bleeding jaundice pallor dysuria hemoptysis"
    " confusion lethargy congestion hypertension tachycardia difficulty"
)


def drop_correlatives(site: Site) -> None:
    """``both``, ``either`` and ``not only`` announce a second conjoin that is no longer there."""
    before, conjunction = site.before, site.coordination.conjunction
    if conjunction == "but":
        _drop_not_only(site)
        return
    for n in range(len(before) - 1, max(-1, len(before) - 5), -1):
        word = before[n].word
        if (word, conjunction) == ("either", "or") or (word == "both" and _announces(site, before[n + 1 :])):
            site.before = before[:n] + before[n + 1 :]
            return
        if not (is_nominal(before[n]) or word in PREPOSITIONS):
            return


def drop_repeated(site: Site) -> None:
    """In ``says that [A] and [that B]``, the conjoin repeats the shared word before it."""
    word = site.conjoin[0].word
    if site.n and len(site.conjoin) > 1 and word == word_at(site.before, -1) and word in PREPOSITIONS | {"that"}:
        site.conjoin = site.conjoin[1:]


def _announces(site: Site, between: Draft) -> bool:
    """Whether ``both`` goes with ``and``, and is not the determiner of ``both hands``."""
    if site.coordination.conjunction != "and" or any(is_plural(piece) for piece in between):
        return False
    if between and between[0].word in DETERMINERS | PREPOSITIONS:
        return True
    heads = [conjoin[head] for conjoin in site.conjoins if (head := head_of(conjoin)) is not None]
    pairs = [is_plural(head) and singular(head).word in PAIRED for head in heads]
    if site.kind in NOUNS and pairs and pairs[0] and site.conjoins[0][0].word not in DETERMINERS:
        return len(pairs) <= site.n or not pairs[site.n] or site.conjoin[0].word in DETERMINERS
    return True


def _drop_not_only(site: Site) -> None:
    def without(draft: Draft) -> Draft:
        at = next((n for n in range(len(draft) - 1) if (draft[n].word, draft[n + 1].word) == ("not", "only")), None)
        return draft if at is None else draft[:at] + draft[at + 2 :]

    first = site.conjoins[0]
    if without(site.before) is site.before and without(first) is first:
        return
    if site.kind == "CCV":
        raise LeaveWhole("“Not only” ties the two clauses together.")
    site.before = without(site.before)
    site.conjoin = (site.conjoin[site.conjoin[0].word == "also" :] if site.n else without(site.conjoin)) or site.conjoin


def share_determiner(site: Site) -> None:
    if not site.n:
        return
    if site.kind in ("CCV", "CMV5"):
        _share_possessive(site)
    elif site.kind in NOUNS | {"CMM1", "CMM2"}:
        _drop_unshared(site)
        if site.kind == "CMN1":
            _share_with_body_part(site)


def _share_possessive(site: Site) -> None:
    """``His pulse is 80 and respirations are 14``: the respirations are his too."""
    head = head_of(site.conjoin)
    if head is None or word_at(site.before, -1) in POSSESSIVES | {"'s"}:
        return
    subject = site.conjoin[: head + 1]
    if any(piece.word in DETERMINERS | PRONOUNS | {"'s"} or piece.tag in ("CD", "RB") for piece in subject):
        return
    if singular(subject[-1]).word not in OF_A_PERSON:
        return
    for earlier in site.earlier:
        if owner := _owner(earlier):
            if site.conjoin[0].text.istitle() and site.conjoin[0].tag != "NNP" and len(site.conjoin[0].text) > 3:
                return  # a capital starts a statement of its own
            site.conjoin = inserted(site.conjoin, 0, owner)
            return
        if earlier[0].word in DETERMINERS | PRONOUNS:
            return


def _share_with_body_part(site: Site) -> None:
    """In ``[his left arm] and [jaw]`` the determiner is shared, whatever the conjoins say."""
    lender = next((each for each in site.earlier if each[0].word in DETERMINERS), [])
    if not lender or lender[0].word not in POSSESSIVES | {"the"} or site.conjoin[0].word in DETERMINERS:
        return
    head, own = head_of(lender), head_of(site.conjoin)
    if (
        head is None
        or own is None
        or any(piece.word not in _PLACING for piece in site.conjoin[:own] if not is_ordinal(piece.word))
    ):
        return
    if all(singular(noun).word in OF_A_PERSON | {"percentile"} for noun in (lender[head], site.conjoin[own])):
        site.conjoin = inserted(site.conjoin, 0, lender[:1])


def _owner(clause: Draft) -> Draft:
    """The ``his`` or ``the patient's`` that opens a clause about a body part or measure."""
    stop = 3 if word_at(clause, 2) == "'s" else 1 if clause[0].word in POSSESSIVES else 0
    head = head_of(clause, stop) if stop else None
    return clause[:stop] if head is not None and singular(clause[head]).word in OF_A_PERSON else []


def _drop_unshared(site: Site) -> None:
    """In ``a [fever], [cough], and [the rash]``, the last conjoin has no use for what the others share."""
    kinds, own = site.coordination.kinds, site.conjoin[0].word
    start = nominal_start(site.before)
    shared = word_at(site.before, start)
    if shared in ("no", "any"):
        _share_denial(site, start)
    elif shared in DETERMINERS and (shared != "her" or kinds[0] in SHARING_NOUNS):  # "gave her [A] and [B]"
        left_off = shared in ("a", "an") and kinds[0] in SHARING_NOUNS and "CMN1" in kinds[: site.n]
        if own in DETERMINERS or left_off:
            site.before = site.before[:start]
    elif own in DETERMINERS and kinds[0] in SHARING_NOUNS:
        while site.before and site.before[-1].tag.startswith("JJ"):
            site.before = site.before[:-1]


def _share_denial(site: Site, start: int) -> None:
    """A shared ``no`` must reach every conjoin, so it is the conjoin's own determiner that gives way."""
    own, shared = site.conjoin[0].word, site.before[start].word
    if own not in DETERMINERS:
        return
    if own == "no" or shared == "any":
        site.before = site.before[:start]
    elif len(site.conjoin) > 1 and (own == "any" or (own in ARTICLES and site.coordination.conjunction == "or")):
        site.before, site.conjoin = site.before[: start + 1], site.conjoin[1:]
    else:
        raise LeaveWhole("It is not clear which conjoins the “no” before them covers.")


def mend_article(site: Site) -> None:
    """Choose between ``a`` and ``an``, and drop either before a plural or a noun that is not counted."""
    start = nominal_start(site.before)
    if not site.n or word_at(site.before, start) not in ARTICLES - {"the"}:
        return
    if start and site.before[start].text == "A" and site.before[start - 1].text[0].islower():
        return  # "hepatitis A"
    head = head_of(site.conjoin)
    uncounted = head is not None and site.conjoin[head].word in _UNCOUNTED
    continues = bool(site.after) and site.after[0].tag.startswith("NN")
    if site.kind in NOUNS and not continues and (uncounted or is_plural_phrase(site.conjoin)):
        if word_at(site.before, start + 1) != "few":
            site.before = site.before[:start] + site.before[start + 1 :]
    elif start == len(site.before) - 1:
        first = next((piece for piece in site.conjoin if piece.is_word), site.conjoin[0])
        site.before = [*site.before[:-1], site.before[-1].spelt(article_for(first.text))]
