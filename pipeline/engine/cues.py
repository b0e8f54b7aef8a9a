"""Words that deny a thing or cast doubt on it. ``negation`` works out how far each one reaches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.engine.english import phrases
from vignettes.document import Polarity

_SEEN = (
    "present|seen|heard|noted|felt|found|observed|detected|detectable|identified|appreciated|appreciable|elicited"
    "|palpated|palpable|visible|visualized|visualised|audible|auscultated|evident|apparent|demonstrated|reported|shown"
)
_ASSESS = "assess|evaluate|examine|test|determine|obtain|check|perform|exclude|rule out"
_ASSESSED = "assessed|evaluated|examined|tested|determined|obtained|checked|performed|done|attempted|excluded|ruled out"
_ADVERB = r"(?:\w+ly |also |now |still |all |both |again |yet )*"
_LINK = rf"(?:(?:is|are|was|were|has|have|had|been|be|remains?|remained|appears?|seems?|:|-|–|—|=|\() {_ADVERB})*"
_CANNOT = "(?:cannot|can not|ca n't|could not|could n't)"

# Cues that stand before what they cover. The first pattern to match at a word wins, so look-alikes come first.
_BEFORE: dict[str, str] = {
    "pseudo": (
        "not (?:only|just|merely|necessarily|without|uncommon|unlike)|with (?:and|or|and/or) without|whether or not"
        "|no (?:doubt|more than|less than|larger than|greater than)|without doubt|gram negative"
        "|as soon as possible|(?:most|least) likely|if not"
    ),
    "doubt": (
        rf"(?:{_CANNOT}|unable to|not able to|not possible to|impossible to|difficult to|did not|does not)"
        rf" {_ADVERB}(?:{_ASSESS})(?: for)?"
        rf"|not (?:{_ASSESSED}) for|rule out|rules? - out|rule-out|r/o|to exclude|whether|may|might|could(?! not| n't)"
        "|(?:concern|concerns|concerning|suspicious|suspicion|worrisome|risk) (?:for|of)|suggestive of|question of"
        "|(?:evaluat|assess|check|monitor|watch|look|screen)(?:e|ed|ing|ion|ment)? for|suspects?|suspected"
        "|possible|possibly|probable|probably|questionable|equivocal|presumed|doubtful|unclear if|uncertain if"
    ),
    "denial": (
        rf"{_CANNOT}|no|not|n't|never|neither|nor|none of|without|w/o|den(?:y|ies|ied|ying)|denial of|absent"
        "|(?:absence|lack|free|devoid|clear|resolution) of|free from|lacks?|lacked|lacking|spares|sparing"
        r"|negative(?: for)?|neg(?: for)?|[-−] ve(?: for)?|(?:nil|zero|sans|w/out|[ø∅])(?= [^\W\d])"
        r"|(?:unremarkable|nonsignificant) for|(?:unable|inability|fails?|failed|failure) to"
        r"|rules out|ruled out|\( [-−] \)"
    ),
}
# Cues that follow what they cover, as its predicate.
_AFTER: dict[str, str] = {
    "doubt": (
        rf"{_LINK}(?:(?:{_CANNOT}|not|unable to|not able to) {_ADVERB}(?:be |been )?{_ADVERB}(?:{_ASSESSED}|{_ASSESS})"
        rf"|(?:difficult|impossible|hard) to (?:{_ASSESS})|(?:may|might|could) be (?:{_SEEN})"
        "|suspected|possible|probable|questionable|equivocal|uncertain|unclear|doubtful|unlikely|deferred|untestable)"
    ),
    "denial": (
        rf"{_LINK}(?:(?:{_CANNOT}|not|n't|never|no longer|neither) {_ADVERB}(?:be |been )?{_ADVERB}(?:{_SEEN})"
        r"|(?:absent|negative|neg)(?! for)|denied|resolved|disappeared|ruled out|excluded|lacking(?= \W|\s*$))"
        r"|(?:[:=?–—-] )(?:none|nil|no(?= \W|\s*$)|not present)|none(?! of)|nil"
        r"|[-−] ve(?! for)|free(?= \W|\s*$)|\( [-−] \)(?= \W|\s*$)"
    ),
}
_POLARITIES: dict[str, Polarity] = {"doubt": "uncertain", "denial": "absent"}


def _compiled(patterns: dict[str, str]) -> re.Pattern[str]:
    return phrases("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items()))


_BEFORE_PATTERN, _AFTER_PATTERN = _compiled(_BEFORE), _compiled(_AFTER)


@dataclass(slots=True, frozen=True)
class Cue:
    first: int  # the numbers of its first token, and of the token after its last
    stop: int
    text: str
    polarity: Polarity


def leading_cues(words: Sequence[str]) -> list[Cue]:
    """The cues among a sentence's plain words that cover what follows them."""
    line = " ".join(words)
    cues = []
    for match in _BEFORE_PATTERN.finditer(line):
        if polarity := _POLARITIES.get(match.lastgroup or ""):
            first = line.count(" ", 0, match.start())
            cues.append(Cue(first, first + match[0].count(" ") + 1, match[0], polarity))
    return cues


def trailing_cue(words: Sequence[str]) -> tuple[Polarity, int] | None:
    """What these plain words say of their subject if they open with a cue (``is absent``), and the cue's length."""
    match = _AFTER_PATTERN.match(" ".join(words))
    return (_POLARITIES[match.lastgroup or ""], match[0].count(" ") + 1) if match else None
