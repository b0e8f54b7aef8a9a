"""The coordinations that cannot be split without changing what the sentence says."""

import re

from pipeline.engine.coordination import Coordination, Structure, within
from pipeline.engine.cues import Cue
from pipeline.engine.english import DETERMINERS, FINITE_BE, PREPOSITIONS, VERBS, words
from pipeline.engine.negation import Scope
from pipeline.engine.rewriting.classes import CLAUSES, MODIFIERS, NOUNS, PREDICATES
from pipeline.engine.rewriting.draft import CLOSERS, OPENERS, Draft, LeaveWhole, cut
from pipeline.engine.rewriting.forms import is_numeral, value_of
from vignettes.document import Span, Token


def _phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


_CONDITION = _phrases("if|unless|when|whenever|until|whether|as long as|provided that|in case|every time|each time")
_EXHAUSTIVE = _phrases(
    "(?<!not )only|solely|exclusively|except|other than|apart from|aside from|exception of|all but|nothing but"
    "|(?:limited|confined|restricted) to"
)
_WHOLE = _phrases(
    r"consist\w* (?:\w+ly )?of|(?:composed|comprised|made|made up|total|sum|combination|mixture|mix|triad|ratio"
    r"|junction|confluence|average) of|compris(?:es?|ing)|between|alternat\w+|divided into|combining"
)
_JOINT = _phrases(
    "each other|one another|together|combined|in combination|in total|altogether|simultaneously|in that order"
    "|(?:both|all|each|neither|none|either|one|some|most) of (?:which|whom|them)|the (?:former|latter)"
    "|(?:is|are|were) (?:equal|similar|identical|alike|different|the same|married|divorced|separated|related|fused)"
    r"(?! to| from| as| with| bilaterally| and reactive)|differ|coincide|(?:only|alone)(?= \W|$)"
)
_QUESTION = re.compile(r"\?[ \"”’')\]]*$|^which of ")
_DENIES_EACH = re.compile(r"no|without|w/o|den.*|.* (?:of|for|from)|neg.*|absent|lack.*|spar.*|rule.*")
_CARRIERS = words("evidence history sign signs symptoms episodes use complaints presence findings features")
_UNITS = words(
    "second seconds minute minutes hour hours day days week weeks month months year years times cm mm kg lb lbs mg g"
    " ml l % packs glasses"
)
_QUOTES = {"“": "”", "‘": "’", '"': '"', "'": "'", "«": "»"}


class Meaning:
    """What surrounds each coordination of one sentence, and whether that forbids a split."""

    def __init__(self, tokens: list[Token], structure: Structure) -> None:
        self.scope = Scope(tokens, structure)
        self.enclosures = _enclosures(tokens)
        self.is_question = bool(_QUESTION.search(" ".join(self.scope.words)))

    def check(self, coordination: Coordination) -> None:
        """Raise ``LeaveWhole`` if the coordination must stay."""
        if "COMB" in coordination.kinds:
            raise LeaveWhole("Its conjoins only make sense together.")
        if self.is_question:
            raise LeaveWhole("It is part of a question.")
        for name, span in self.enclosures:
            if any(within((sign.start, sign.end), span) for sign in coordination.signs):
                raise LeaveWhole(f"It is inside {name}.")
        before, after = self._context(coordination)
        if found := _CONDITION.search(" ".join(before)):
            raise LeaveWhole(f"It is inside a condition (“{found[0]}”).")
        if "respectively" in after or ("respectively" in self.scope.words and coordination.kinds[0] not in CLAUSES):
            raise LeaveWhole("“Respectively” pairs its items with those of another list.")
        self._check_denial(coordination)
        self._check_wholeness(coordination, before, after)

    def is_denied(self, coordination: Coordination) -> bool:
        return self._denial(coordination) is not None

    def _denial(self, coordination: Coordination) -> Cue | None:
        cue = self.scope.cue_before(coordination.span, whole_clause=True)
        return cue if cue and cue.polarity == "absent" else None

    def _context(self, coordination: Coordination) -> tuple[list[str], list[str]]:
        """The words that bear on the coordination from either side, as far as a semicolon, without brackets."""
        (start, end), tokens = coordination.span, self.scope.tokens
        reading = self.scope.reading(coordination.span)
        closed = [span for _, span in self.enclosures if span[1] <= start]
        before = [
            self.scope.words[n]
            for n in reading
            if tokens[n].end <= start and not any(a <= tokens[n].start < b for a, b in closed)
        ]
        if ";" in before:
            before = before[len(before) - before[::-1].index(";") :]
        limit = min((each.conjoins[n][1] for each, n in self.scope.structure.around((start, end))), default=None)
        after = [
            word
            for word, token in zip(self.scope.words, tokens, strict=True)
            if token.start >= end and (limit is None or token.start < limit)
        ]
        return before, after

    def _check_denial(self, coordination: Coordination) -> None:
        """A denial is shared out over ``or``. Over ``and`` it may deny only the pair."""
        cue = self._denial(coordination)
        if self._offers_choice(coordination):
            if not cue or "CLQ" in coordination.kinds:
                raise LeaveWhole("“Or” outside a negation offers alternatives, and neither is stated.")
        elif cue and not self._denies_each(cue, coordination):
            raise LeaveWhole(f"“{cue.text.capitalize()}” may deny the conjoins only together, or only one of them.")
        if not cue and self._denial_may_run_on(coordination):
            raise LeaveWhole("A denial in one conjoin may cover the next too.")

    def _offers_choice(self, coordination: Coordination) -> bool:
        if coordination.conjunction:
            return any(sign.type.endswith("or") for sign in coordination.signs)
        last = coordination.conjoins[-1]  # "A, [B or C]" is one list, however its signs were grouped
        return any(each.span == last and each.conjunction == "or" for each in self.scope.structure.coordinations)

    def _denies_each(self, cue: Cue, coordination: Coordination) -> bool:
        """``denies fever and chills`` and ``no masses, bruits`` list things that are each absent."""
        if coordination.conjunction == "but" or not _DENIES_EACH.fullmatch(cue.text):
            return False
        if not NOUNS.issuperset(coordination.kinds):
            return cue.text in ("negative", "absent") and coordination.conjunction == "and"
        first = self.scope.index(coordination.span[0])
        between = [self.scope.words[n] for n in self.scope.reading(coordination.span) if cue.stop <= n < first]
        return not any(
            word in VERBS or (word in PREPOSITIONS and not (n and between[n - 1] in _CARRIERS))
            for n, word in enumerate(between)
        )

    def _denial_may_run_on(self, coordination: Coordination) -> bool:
        """In ``[no masses], [bruits]`` the conjoins may be wrong, and a split would make the bruits present."""
        denied = False
        for n, (start, end) in enumerate(coordination.conjoins):
            first, stop = self.scope.index(start), self.scope.index(end)
            own = [cue for cue in self.scope.cues if first <= cue.first < stop and cue.polarity == "absent"]
            if denied and first < stop and not (own and own[0].first == first):
                bare = self.scope.words[first] not in DETERMINERS and not is_numeral(self.scope.words[first])
                link = coordination.signs[n - 1].type
                if bare and coordination.kinds[n - 1] in NOUNS and not link.endswith("but"):
                    return True
            denied = any(_DENIES_EACH.fullmatch(cue.text) and cue.text not in ("negative", "absent") for cue in own)
        return False

    def _check_wholeness(self, coordination: Coordination, before: list[str], after: list[str]) -> None:
        """A list that is given as complete, or as the parts of one thing, is not true item by item."""
        kind = coordination.kinds[0]
        if kind in CLAUSES and kind != "CMM2":
            return
        verb = max((n for n, word in enumerate(before) if word in VERBS), default=0)
        if kind in PREDICATES:
            before = before[verb:] if before[-1:] in (["to"], ["only"], ["except"]) else []
        if found := _EXHAUSTIVE.search(" ".join(before)):
            raise LeaveWhole(f"After “{found[0]}” the list is complete, and no item is true alone.")
        if found := _WHOLE.search(" ".join(before[verb:][-8:])):
            raise LeaveWhole(f"After “{found[0]}” the items make up one whole.")
        if kind not in PREDICATES and (found := _JOINT.search(" ".join(after))):
            raise LeaveWhole(f"“{found[0].capitalize()}” speaks of the items together.")
        aside = self.scope.structure.aside_at(coordination.span)
        if (
            aside
            and aside.kind in ("SMN", "SMM2")
            and aside.span == coordination.span
            and self._is_apposition(aside.span)
        ):
            raise LeaveWhole("The list as a whole describes the noun before it.")
        if kind in NOUNS and _names_subject(before):
            raise LeaveWhole("The list as a whole is what the subject is said to be.")
        if _follows_total(coordination, before):
            raise LeaveWhole("A number before the list counts all of its items.")

    def _is_apposition(self, span: Span) -> bool:
        return any(aside.kind == "SMN" and aside.span[0] == span[0] for aside in self.scope.structure.asides)


def _names_subject(before: list[str]) -> bool:
    """``Her medications are [A] and [B]``, but not ``there are`` or ``he is [a smoker] and [a drinker]``."""
    if len(before) < 2 or before[-1] not in FINITE_BE:
        return False
    return (
        before[-1] in ("are", "were") and "there" not in before[-3:] and before[0] not in ("also", "present", "noted")
    )


def _follows_total(coordination: Coordination, before: list[str]) -> bool:
    """``two miscarriages at 22 and 24``, or ``three ulcers on the heel and toe``."""
    kind = coordination.kinds[0]
    if kind in MODIFIERS and not coordination.conjunction:
        return False
    if kind not in NOUNS | MODIFIERS | {"CLQ", "CMP", "CMM2"}:
        return False
    for n in range(len(before) - 1, max(-1, len(before) - 9), -1):
        word, rest = before[n], before[n + 1 :]
        if word in VERBS and not rest[:1] == [":"] and n < len(before) - 1:
            return False
        counted = not rest or (rest[0] not in _UNITS and rest[0][0].isalpha() and rest[0] not in PREPOSITIONS)
        if 2 <= value_of(word) <= 20 and counted and before[n - 1 : n] not in (["type"], ["grade"], ["stage"], ["age"]):
            return not rest or any(each.endswith("s") for each in rest[:4]) or kind in MODIFIERS
    return False


def paired(draft: Draft, first: Coordination, second: Coordination) -> bool:
    """Whether two lists may go item with item (``A and B for X and Y``), and not each with each."""
    if first.kinds[0] not in NOUNS | {"CMN2", "CLA", "CLQ"} or second.kinds[0] not in NOUNS | {"CLQ", "CMN2", "CMA2"}:
        return False
    if first.kinds[0] == "CLA" and not first.conjunction:
        return False
    between = [piece.word for piece in cut(draft, (first.span[1], second.span[0]))[1]]
    if all(is_numeral(word) for word in _first_words(draft, second)):
        return True
    if first.kinds[0] in MODIFIERS and not any(word in VERBS or word == "for" for word in between):
        return False
    links = [word for word in between if word in PREPOSITIONS or word in VERBS]
    if (links and links[0] in ("for", "with", "by", "as")) or "treat" in between or "due" in between:
        return "with" not in links[:1] or len(first.conjoins) == len(second.conjoins)
    return bool(links) and links[-1] in VERBS and len(first.conjoins) == len(second.conjoins)


def _first_words(draft: Draft, coordination: Coordination) -> list[str]:
    return [piece.word for span in coordination.conjoins for piece in cut(draft, span)[1][:1]]


def _enclosures(tokens: list[Token]) -> list[tuple[str, Span]]:
    """Matched brackets and quotation marks. The mark for feet or inches opens nothing, nor does a possessive's."""
    found: list[tuple[str, Span]] = []
    brackets: list[int] = []
    quote: Token | None = None
    for n, token in enumerate(tokens):
        attached = n > 0 and tokens[n - 1].end == token.start and tokens[n - 1].text not in "([:,"
        if token.text in OPENERS:
            brackets.append(token.start)
        elif token.text in CLOSERS and brackets:
            found.append(("brackets", (brackets.pop(), token.end)))
        elif quote and token.text == _QUOTES[quote.text]:
            found.append(("quotation marks", (quote.start, token.end)))
            quote = None
        elif token.text in _QUOTES and not attached and (not quote or quote.text in "'‘"):
            quote = token
    return found
