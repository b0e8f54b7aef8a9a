"""Whether a row is present, absent or uncertain: the negation rules, with the encoder as a second opinion."""

from collections.abc import Sequence

from pipeline.engine.contextual.inputs import span_of, words_of
from pipeline.engine.contextual.mentions import NOMINAL, Mention, parting
from pipeline.engine.coordination import Coordination
from pipeline.engine.cues import trailing_cue
from pipeline.engine.english import PREPOSITIONS, words
from pipeline.engine.negation import Scope
from vignettes.document import Polarity, Span

_DENIED, _IN_DOUBT = 0.8, 0.35  # chances of a denial that no rule saw
_AFFIRMING = words(
    "a an some only mild moderate marked minimal slight severe diffuse trace faint scattered "
    "normal regular good intact full clear brisk strong active equal moist soft stable decreased reduced absent"
)
_VERDICTS: dict[str, Polarity] = dict.fromkeys(("negative", "absent", "none"), "absent")
_VERDICTS |= {"positive": "present", "present": "present"}
_SPARING = words("spares sparing spared")


def polarity_of(mention: Mention, own: Sequence[Span], location: Span | None, scope: Scope) -> Polarity:
    """A finding is present only if neither the rules nor the encoder see it denied.

    A cue after the finding can deny one row alone: ``on the face but not the trunk``, ``spares the palms``.
    """
    for value in [*own, location]:
        if value and (verdict := _verdict_on(value, mention.span, scope)):
            return verdict
    if (ruled := scope.polarity(mention.span)) != "present":
        return "uncertain" if _is_qualified(mention.span, scope) else ruled
    polarities = {_encoders_polarity(mention, scope)}
    if _may_share_a_denial(mention.span, scope):
        polarities.add("uncertain")
    for value in [*own, location]:
        cue = scope.cue_before(value) if value and value > mention.span else None
        if cue and scope.tokens[cue.first].start > mention.span[0] and (value in own or cue.text in _SPARING):
            polarities.add(cue.polarity)
    return "absent" if "absent" in polarities else "uncertain" if "uncertain" in polarities else "present"


def _verdict_on(value: Span, finding: Span, scope: Scope) -> Polarity | None:
    """What a place's own conjoin says: ``the test is [positive on the left] and [negative on the right]``."""
    for coordination, n in scope.structure.around(value):
        if finding[1] <= coordination.conjoins[n][0]:
            verdicts = [_VERDICTS.get(word) for word in _openings(coordination, scope)]
            if verdicts[n] == "absent" or (verdicts[n] and "absent" in verdicts and not scope.cue_before(finding)):
                return verdicts[n]
    return None


def _openings(coordination: Coordination, scope: Scope) -> list[str]:
    """The first word of each conjoin."""
    return [scope.words[words_of(scope.tokens, conjoin)[0]] for conjoin in coordination.conjoins]


def _is_qualified(finding: Span, scope: Scope) -> bool:
    """Whether a denial falls short of absence: ``not tested``, or ``no tenderness except over the knee``."""
    first, last = words_of(scope.tokens, finding)
    cue = scope.cue_before(finding)
    doubt = trailing_cue(scope.words[cue.first : last + 1]) if cue else None
    match scope.words[last + 1 : last + 3]:
        case ["except", word] if word in PREPOSITIONS and word != "for":
            return True
    return bool(cue and doubt and doubt[0] == "uncertain" and cue.first + doubt[1] > first)


def _may_share_a_denial(finding: Span, scope: Scope) -> bool:
    """In ``[no rash], [joint swelling]`` the denial may carry on; in ``[no rash], [mild swelling]`` it does not."""
    for coordination, own in scope.structure.around(finding):
        openings = _openings(coordination, scope)
        for n in range(own, 0, -1):
            affirmed = openings[n] in _AFFIRMING or openings[n][0].isdigit()
            if affirmed or coordination.kinds[n - 1] not in NOMINAL or coordination.signs[n - 1].type.endswith("but"):
                break
            if openings[n - 1] == "no":
                return True
    return False


def _encoders_polarity(mention: Mention, scope: Scope) -> Polarity:
    """The encoder catches denials that no rule knows. Where conjoins cut a known one off, it can only raise doubt."""
    if mention.denial < _IN_DOUBT:
        return "present"
    first = words_of(scope.tokens, mention.span)[0]
    for cue in reversed([cue for cue in scope.cues if cue.stop <= first]):
        if any(parting(span_of(scope.tokens, (cue.first, cue.stop - 1)), mention.span, scope.structure)):
            return "present" if "but" in scope.words[cue.stop : first] else "uncertain"
    only_later = bool(scope.cues) and scope.cues[0].first > first  # as in ``the nodes are not fixed``
    return "absent" if mention.denial > _DENIED and not only_later else "uncertain"
