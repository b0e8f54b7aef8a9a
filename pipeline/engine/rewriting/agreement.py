"""Number after a split: of a head that the conjoins shared, and of the verb."""

from pipeline.engine.english import (
    BE,
    CONJUNCTIONS,
    HAVE,
    POSSESSIVES,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VERBS,
    words,
)
from pipeline.engine.rewriting.anatomy import NAMED_SINGLY, PAIRED
from pipeline.engine.rewriting.classes import MODIFIERS, NOUNS
from pipeline.engine.rewriting.draft import Draft, LeaveWhole, past_adverbs, unbracketed, word_at
from pipeline.engine.rewriting.forms import agreeing, is_ordinal, is_plural, is_plural_verb, singular, value_of
from pipeline.engine.rewriting.phrases import head_of, is_nominal, is_plural_phrase, nominal_start
from pipeline.engine.rewriting.site import Site

_SIDES = words("left right")
_BOTH_SIDES = words("both bilateral bilaterally")
_STARTS_CLAUSE = SUBORDINATORS | CONJUNCTIONS | words("that , ; : since so")
_FLOATING = words("both all each")
_NUMBERED = words(
    "leads nerves days weeks chromosomes factors vitamins types levels segments ribs ages digits figures images"
)
_BEFORE_SUBJECT = words("on upon at in after during")
_THEY = words("they them their themselves")


def mend_agreement(site: Site) -> None:
    after = site.after
    has_head_after = bool(after) and is_nominal(after[0]) and not is_plural_verb(after[0])
    if site.kind in NOUNS | MODIFIERS | {"CLQ"} and _mend_numbered_head(site):
        _agree(site, many=False)
    elif site.kind in NOUNS and not (has_head_after and after[0].tag == "NNS"):
        _agree(site, is_plural_phrase(site.conjoin))
    elif has_head_after and (site.kind in NOUNS | MODIFIERS | {"CLQ"} or after[0].tag.startswith("NN")):
        _mend_shared_head(site)
        _agree(site, is_plural_phrase(site.after), shared_head=True)


def _mend_numbered_head(site: Site) -> bool:
    """``leads [II] and [III]`` are one lead each."""
    labels = all(len(each) == 1 and not each[0].text.islower() and len(each[0].text) <= 4 for each in site.conjoins)
    if not (labels and site.before and site.before[-1].word in _NUMBERED):
        return False
    site.before = [*site.before[:-1], singular(site.before[-1])]
    return True


def _mend_shared_head(site: Site) -> None:
    """Make the head singular where each conjoin picks out one thing, as in ``the left and right kidneys``."""
    n = head_of(site.after)
    if n is None or not is_plural(site.after[n]):
        return
    head, own = singular(site.after[n]), [piece.word for piece in site.conjoin]
    shared = [piece.word for piece in site.before[nominal_start(site.before) :] + site.after[:n]]
    if "and" in own or _BOTH_SIDES.intersection(shared + [piece.word for piece in site.after[n:]]):
        return
    listed = [piece.word for conjoin in site.conjoins for piece in conjoin]
    one_side = _SIDES.intersection(listed + shared) and head.word in PAIRED
    definite = (shared + own)[0] in POSSESSIVES | {"the"}
    one_of_a_kind = definite and (is_ordinal(own[-1]) or head.word in NAMED_SINGLY)
    if one_side or one_of_a_kind or (site.kind == "CLQ" and value_of(own[-1]) == 1):
        site.after = [*site.after[:n], head, *site.after[n + 1 :]]


def _agree(site: Site, many: bool, shared_head: bool = False) -> None:
    """Mend the verbs whose subject the conjoin is, or is a modifier of."""
    lead = site.before[: nominal_start(site.before)]
    if (verb := _existential(lead)) is not None:
        site.before = [*lead[:verb], agreeing(lead[verb], many), *site.before[verb + 1 :]]
    elif (verb := _predicate(lead, site.after)) is not None:
        if not shared_head:
            _check_predicate(site.after, verb)
        site.after = _without_floating(_agreeing_from(site.after, verb, many), verb)
        return
    if not many and (verb := _relative_verb(lead, site.after)) is not None:
        site.after = _without_floating(_agreeing_from(site.after, verb, many), verb)


def _existential(lead: Draft) -> int | None:
    """The verb of a ``there is`` or ``there have been`` that these words end with."""
    for n in range(len(lead) - 1, -1, -1):
        if lead[n].word == "there":
            verb = past_adverbs(lead, n + 1)
            return verb if verb < len(lead) else None
        if not (lead[n].word in BE | VERBS | {"to"} or lead[n].is_adverb):
            break
    return None


def _predicate(lead: Draft, after: Draft) -> int | None:
    """The verb in ``after`` of which the conjoin is the subject, given the words that lead up to it."""
    if any(piece.is_word for piece in lead) and lead[-1].word not in _STARTS_CLAUSE:
        n = past_adverbs(after, word_at(after, 0) in _FLOATING)
        return n if n < len(after) and is_plural_verb(after[n]) and _may_precede_subject(lead) else None
    embedded = False
    for n, piece in unbracketed(after):
        is_verb = piece.word in VERBS or piece.tag == "VBZ" or is_plural_verb(piece)
        if piece.word in (";", ":"):
            break
        if piece.word in RELATIVES or piece.word in PRONOUNS:
            embedded = True
        elif is_verb and not (n and after[n - 1].word == "to"):
            if not embedded:
                return n
            embedded = False
    return None


def _may_precede_subject(lead: Draft) -> bool:
    """``She says``, ``at which time``, or ``On examination`` with no comma after it."""
    if lead[-1].word in _BEFORE_SUBJECT:
        return len(lead) == 1 or lead[-2].word in CONJUNCTIONS
    reports = lead[-1].is_finite and not any(piece.word in RELATIVES for piece in lead[-4:])
    return reports or lead[-1].word in RELATIVES


def _relative_verb(lead: Draft, after: Draft) -> int | None:
    """The plural verb of a relative clause on the list, unless an earlier plural may be what it describes."""
    n = word_at(after, 0) == ","
    if word_at(after, n) not in ("that", "which", "who"):
        return None
    verb = past_adverbs(after, n + 1 + (word_at(after, n + 1) in _FLOATING))
    if verb == len(after) or not is_plural_verb(after[verb]):
        return None
    for piece in reversed(lead):
        if piece.is_finite:
            break
        if is_plural(piece) or piece.word == "and":
            return None
    return verb


def _check_predicate(after: Draft, verb: int) -> None:
    if any(piece.word in _THEY for piece in after):
        raise LeaveWhole("A later “they” or “their” speaks of the items together.")
    rest = after[verb + 1 :]
    rest = rest[past_adverbs(rest, word_at(rest, 0) in _FLOATING) :]
    if after[verb].word in ("are", "were") and rest and not rest[0].tag.startswith("VB"):
        head = head_of(rest)
        if head is not None and is_plural(rest[head]) and rest[head].tag == "NNS" and rest[0].tag != "CD":
            raise LeaveWhole("The plural after the verb describes the items together.")


def _agreeing_from(after: Draft, verb: int, many: bool) -> Draft:
    """Mend the verb, and those coordinated with it."""
    mended = [*after[:verb], agreeing(after[verb], many), *after[verb + 1 :]]
    for n in range(verb + 1, len(after) - 1):
        if after[n].word in RELATIVES or after[n].word in PRONOUNS or after[n].word == "to":
            break
        if after[n].word in CONJUNCTIONS or after[n].word == ",":
            other = past_adverbs(after, n + 1)
            if other < len(after) and after[other].is_finite:
                mended[other] = agreeing(after[other], many)
    return mended


def _without_floating(after: Draft, verb: int) -> Draft:
    """Drop the ``both`` of ``both are`` and ``are both``, unless it announces two complements."""

    def floats(n: int) -> bool:
        if after[n].word not in _FLOATING or word_at(after, n + 1) in ("of", "the", "his", "her"):
            return False
        if n < verb:
            return n == verb - 1
        determines = n + 1 < len(after) and after[n + 1].tag.startswith("NN")
        return after[n - 1].word in BE | HAVE and not determines

    return [piece for n, piece in enumerate(after) if n > verb + 2 or not floats(n)]
