"""Finding conjoins from a sign's class and the tags around it, as the paper's rules do."""

from collections.abc import Callable

from annotation.scheme import Scheme
from pipeline.engine.english import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    PREPOSITIONS,
    SUBORDINATORS,
    words,
)
from pipeline.engine.paper.surroundings import Surroundings, surroundings_in
from vignettes.document import Document
from vignettes.tokens import tokenize

# A rule gives the number of the left conjoin's first token, and of the token after the right conjoin's last.
Rule = Callable[[Surroundings], tuple[int, int]]

_CORRELATIVES = words("both either neither")
# Nouns whose preposition governs a whole list: "a history of [A] and [B]", "a man with [A] and [B]".
_TAKES_LIST = words(
    "history because episodes episode complains complaining complaints evidence signs symptoms onset areas presence"
    " evaluation treatment days weeks months years hours man woman boy girl male female patient department physician"
    " clinic office room hospital"
)
_TAKES_OBJECT = words("taking having using developing experiencing receiving")
_OF_TIME = words("for over during since while when after before despite because")
_BEFORE_ADJECTIVES = words("as : become feeling a an")
_SPEECH = words("says states reports denies claims notes adds admits endorses describes")
_DEGREE = words("more less most very too well")


def find_conjoins(document: Document, scheme: Scheme) -> None:
    """Fill in the spans that each labelled sign lacks. Sentences that have such a sign must be tagged."""
    for sentence in document.sentences:
        signs = [sign for sign in document.signs_in(sentence) if sign.label in scheme]
        if all(getattr(sign, side) for sign in signs for side in scheme[sign.label or ""].sides):
            continue
        tokens = tokenize(document, sentence)
        for at in surroundings_in(tokens, signs, scheme):
            sign, sides = at.sign, scheme[at.sign.label or ""].sides
            if all(getattr(sign, side) for side in sides):
                continue
            start, stop = _RULES[at.kind](at)
            if "left" in sides:
                sign.left = sign.left or at.span(min(start, at.first - 1), at.first)
            if "right" in sides:
                sign.right = sign.right or at.span(at.stop, max(stop, at.stop + 1))


def _clauses(at: Surroundings) -> tuple[int, int]:
    if at.follows_item:
        return at.low, at.high
    start = at.low
    verbs = [n for n in at.leftwards() if at.is_finite(n)]
    for n in at.leftwards():
        opens = (at.word(n) == "that" and at.is_verb(n - 1)) or at.word(n) in ("if", "because", "when", "until")
        embeds = opens and verbs and verbs[0] > n and at.sign.type != "semicolon"
        if embeds and (at.word(n) == "if" or at.word(at.stop) == "that" or at.sign.type == "and"):
            start = n + (at.word(at.stop) != at.word(n))
            break
        if at.word(n) == ":" and (not verbs or verbs[0] > n):
            start = n + 1
            break
    else:
        if at.word(start) in ("on", "upon") and verbs:
            start = next((n for n in range(start + 1, verbs[-1]) if at.starts_subject(n) and n > start + 1), start)
    return start, at.high


def _pairs(at: Surroundings) -> tuple[int, int]:
    if at.follows_item:
        return at.low, at.high
    for n in at.leftwards():
        introduces = at.is_finite(n) or at.word(n) in ("for", "with", "following", "follows", "including")
        if introduces or (at.word(n) == ":" and at.tag(n + 1) != "CD"):
            return n + 1 + (at.word(n + 1) == ":"), at.high
    return at.low, at.high


def _verb_phrases(at: Surroundings) -> tuple[int, int]:
    """The left conjoin starts at a verb of the same form as the right one's."""
    if at.follows_item and at.previous_type == "comma":
        return at.low, at.high
    own = at.past_adverbs(at.stop)
    form = at.tag(own)
    verbs = [n for n in at.leftwards() if at.is_verb(n)]
    finite = [n for n in verbs if at.is_finite(n) and at.word(n - 1) != "to"]
    alike = [n for n in verbs if at.tag(n) == form and at.after_auxiliary(n)]
    if form == "VBG":
        alike = alike or [n for n in verbs if at.tag(n) == form]
    elif form in ("VB", "VBP", "NN") and at.word(own) not in AUXILIARIES:
        alike = [n for n in at.leftwards() if at.tag(n) == "VB"]
    elif form == "VBD" and at.word(own + 1) in ("on", "to", "by", "with") and at.word(own) not in AUXILIARIES:
        alike = [n for n in verbs[:1] if at.tag(n) == "VBN" and at.word(at.back_over_adverbs(n) - 1) in BE]
    elif form != "VBN" or at.word(own) in AUXILIARIES:
        alike = []
    if alike:
        return at.back_over_adverbs(alike[0]), at.high
    present = at.word(own).endswith("s") and at.word(own) != "was"
    finite = [n for n in finite if not at.in_subclause(n)] or finite
    finite = [n for n in finite if not at.after_auxiliary(n)] or finite
    if at.word(own) in _SPEECH:
        finite = [n for n in finite if at.word(n) in _SPEECH] or finite
    if at.sign.type != "and":
        finite = [n for n in finite if not at.in_relative(n)] or finite
    if at.sign.type == "and" and present:
        finite = [n for n in finite if at.tag(n) != "VBD"] or finite
    start = finite[0] if finite else verbs[0] if verbs else at.low
    return at.back_over_adverbs(start, negation=True), at.high


def _verb_left_out(at: Surroundings) -> tuple[int, int]:
    verbs = [n for n in at.leftwards() if at.is_finite(n)]
    return (at.low if at.follows_item or not verbs else verbs[-1]), at.high


def _noun_phrases(at: Surroundings) -> tuple[int, int]:
    """A middle item fills the room between its signs. An outer one takes as many modifiers as its fellow has."""
    core_start, core_stop = at.nominal_start(at.first), at.nominal_stop(at.stop)
    start = at.low if at.follows_item else _first_noun_phrase(at, core_start, core_stop)
    if at.precedes_item:
        return start, at.high
    is_subject = not any(at.is_finite(n) for n in at.leftwards(whole_clause=True))
    limit = next((n for n in at.rightwards() if at.is_finite(n) and is_subject), at.high)
    if core_stop >= limit:
        return start, limit
    plain_left = not any(at.word(n) in PREPOSITIONS for n in range(start, at.first))
    stop = core_stop
    while at.word(stop) == "of" and (not plain_left or at.sign.type != "and" or not _is_bare(at, start, core_stop)):
        stop = at.nominal_stop(stop + 1)
    for n in at.rightwards():
        if stop <= n < limit and at.starts_time(n) and not any(map(at.starts_time, range(start, at.first))):
            return start, n
    shares = plain_left and at.sign.type == "and" and (_is_bare(at, start, core_stop) or at.word(stop) in _OF_TIME)
    return start, min(limit, stop) if shares else limit


def _is_bare(at: Surroundings, start: int, core_stop: int) -> bool:
    """``[pain] and [swelling] of the knee``: a one-word noun shares what follows."""
    return core_stop - at.stop == 1 and at.first - start <= 2 and at.word(core_stop + 1) != "breath"


def _first_noun_phrase(at: Surroundings, start: int, core_stop: int) -> int:
    """Take in the nouns that this one modifies, back to the verb or preposition that governs the list."""
    own_modifier = core_stop < at.high and at.word(core_stop) in PREPOSITIONS
    bare = core_stop - at.stop == 1 and at.first - start == 1 and at.word(start - 2) not in ("shortness", "loss")
    definite = at.word(at.stop) in ("the", "his", "her") and at.word(start) in ("the", "his", "her")
    if (bare and at.word(start - 1) != "of") or (definite and not own_modifier):
        return start + (at.word(start) in _CORRELATIVES)
    for n in at.leftwards():
        if n < at.first - 1 and _governs(at, n):
            return n + 1 + (at.word(n + 1) in PREPOSITIONS | _CORRELATIVES and n + 2 < at.first)
    return at.low


def _governs(at: Surroundings, n: int) -> bool:
    word, previous = at.word(n), at.word(n - 1)
    if word in (":", "including", "without") or word in _TAKES_OBJECT or (word == "that" and at.is_verb(n - 1)):
        return True
    if word in ("of", "for", "with", "to", "by", "as"):
        return previous in _TAKES_LIST or not (at.tag(n - 1)[:2] in ("NN", "CD") or previous in (")", "up"))
    if at.in_relative(n) or (at.is_finite(n - 1) and previous not in AUXILIARIES):
        return False
    passive = at.tag(n) == "VBN" and at.word(at.back_over_adverbs(n) - 1) in BE and "there" not in at.words[:n][-3:]
    return at.is_finite(n) or word in BE or passive or (at.tag(n) == "VB" and at.after_auxiliary(n))


def _nominals(at: Surroundings) -> tuple[int, int]:
    """Both conjoins stand after one determiner or adjective."""
    start = at.nominal_start(at.first)
    stop = at.nominal_stop(at.stop)
    link = at.word(start - 1)
    parallel = link in ("of", "for") and at.word(stop) == link
    if parallel or (link == "of" and at.word(start - 2) in ("shortness", "loss", "range")):
        start = at.nominal_start(start - 1)
    if parallel or at.word(stop) == "of":
        stop = at.nominal_stop(stop + 1)
    shared = start
    while start < at.first - 1 and (
        at.word(start) in DETERMINERS or at.word(start + 1) == "'s" or at.word(start) == "'s"
    ):
        start += 1
    if start == shared and start < at.first - 1:
        start += 1
    return at.low if at.follows_item else start, at.high if at.precedes_item else stop


def _single_words(at: Surroundings) -> tuple[int, int]:
    return at.first - 1, at.stop + 1


def _modifying_nouns(at: Surroundings) -> tuple[int, int]:
    stop = at.high if at.precedes_item else at.nominal_stop(at.stop) - 1
    start = at.nominal_start(at.first)
    start += at.word(start) in DETERMINERS
    return at.low if at.follows_item else max(start, at.first - max(1, stop - at.stop)), stop


def _adjective_phrases(at: Surroundings) -> tuple[int, int]:
    start = at.low
    for n in at.leftwards():
        if at.is_finite(n) or at.word(n) in BE or at.word(n) in _BEFORE_ADJECTIVES:
            start = n + 1
            break
    start += at.word(start) in _CORRELATIVES or at.word(start) in ("also", "otherwise", "now")
    if at.follows_item:
        start = at.low
    head = at.stop
    while head + 1 < at.high and (at.tag(head).startswith("RB") or at.word(head) in _DEGREE):
        head += 1
    head += 2 * (at.tag(head) == "CD" and head + 2 < at.high)  # "10 cm dilated"
    if at.tag(head + 1).startswith("NN") and at.word(start - 1) not in BE:  # before a noun
        return start if at.follows_item else at.back_over_adverbs(
            at.first - 1
        ), at.high if at.precedes_item else head + 1
    plain_left = not any(at.word(n) in PREPOSITIONS for n in range(start, at.first))
    shares = plain_left and (at.tag(head + 1) == "JJ" or at.word(head + 1) in PREPOSITIONS - {"to", "for", "of"})
    return start, head + 1 if shares and not at.precedes_item else at.high


def _prepositional_phrases(at: Surroundings) -> tuple[int, int]:
    own = at.word(at.past_adverbs(at.stop))
    found = [n for n in at.leftwards() if at.word(n) in PREPOSITIONS - {"of"}]
    same = [n for n in found if at.word(n) == own]
    return at.low if at.follows_item or not found else (same or found)[0], at.high


def _adverbials(at: Surroundings) -> tuple[int, int]:
    if at.word(at.stop) in SUBORDINATORS:
        return next((n for n in at.leftwards() if at.word(n) in SUBORDINATORS), at.low), at.high
    return at.back_over_adverbs(at.first - 1), at.past_adverbs(at.stop)


def _unlike_phrases(at: Surroundings) -> tuple[int, int]:
    """Two modifiers of one noun (``personal or family history``), or two complements of one verb."""
    if (
        at.tag(at.first - 1)[:2] in ("JJ", "NN")
        and at.tag(at.stop + 1).startswith("NN")
        and not at.is_verb(at.stop)
        and at.word(at.stop) not in PREPOSITIONS
    ):
        return _modifying_nouns(at)
    return _adjective_phrases(at)[0], at.high


def _fixed_pair(at: Surroundings) -> tuple[int, int]:
    if at.tag(at.first - 1) == at.tag(at.stop) == "CD":
        return _single_words(at)
    start, stop = at.nominal_start(at.first), at.nominal_stop(at.stop)
    return start + (at.word(start) in DETERMINERS and at.word(at.stop) not in DETERMINERS), stop


def _fronted(at: Surroundings) -> tuple[int, int]:
    """It may open a reported clause: ``she says that [after meals], ...``."""
    reported = (n + 1 for n in at.leftwards() if at.word(n) == "that" and at.is_verb(n - 1))
    opens_sentence = at.word(at.low) in PREPOSITIONS | SUBORDINATORS
    return at.low if opens_sentence else next(reported, at.low), at.high


def _aside(at: Surroundings) -> tuple[int, int]:
    return at.low, at.high


_RULES: dict[str, Rule] = {
    **dict.fromkeys(("CCV", "CMV5", "CMV6"), _clauses),
    "CMM2": _pairs,
    "CMV1": _verb_phrases,
    **dict.fromkeys(("CMV2", "CMV3", "CMV4"), _verb_left_out),
    **dict.fromkeys(("CMN1", "CMN3"), _noun_phrases),
    "CIN": _nominals,
    **dict.fromkeys(("CLN", "CLA", "CLV", "CLP", "CLQ", "CPA"), _single_words),
    "CMN2": _modifying_nouns,
    **dict.fromkeys(("CMA1", "CMA2"), _adjective_phrases),
    "CMP": _prepositional_phrases,
    "CMAdv": _adverbials,
    "CMM1": _unlike_phrases,
    "COMB": _fixed_pair,
    "SMAdv1": _fronted,
    **dict.fromkeys(("SMAdv2", "SMN", "SMA", "SCM", "SMM1", "SMM2"), _aside),
}
