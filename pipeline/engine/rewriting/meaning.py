"""The coordinations that cannot be split without changing what the sentence says."""

import re

from pipeline.engine.coordination import Coordination, Structure, within
from pipeline.engine.cues import Cue
from pipeline.engine.english import DETERMINERS, PREPOSITIONS, VERBS, phrases, words
from pipeline.engine.negation import Scope
from pipeline.engine.rewriting.classes import CLAUSES, MODIFIERS, NOUNS, PREDICATES
from pipeline.engine.rewriting.draft import CLOSERS, OPENERS, LeaveWhole
from pipeline.engine.rewriting.forms import is_numeral
from pipeline.engine.rewriting.wholeness import check_wholeness
from vignettes.document import Span, Token

_CONDITION = phrases("if|unless|when|whenever|until|whether|as long as|provided that|in case|every time|each time")
_QUESTION = re.compile(r"\?[ \"”’')\]]*$|^which of ")
_DENIES_EACH = re.compile(r"no|without|w/o|den.*|.* (?:of|for|from)|neg.*|absent|lack.*|spar.*|rule.*")
_OF_ONE_OR_ALL = re.compile(
    r"[,;] (?:both|all|each|neither|(?:the \w+ of )?(?:which|who|whose)(?! (?:\w+ly )?(?:are|were|have)\b))\b"
)
_CARRIERS = words("evidence history sign signs symptoms episodes use complaints presence findings features")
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
        is_phrase = coordination.kinds[0] not in CLAUSES | PREDICATES
        if "respectively" in after or (is_phrase and "respectively" in self.scope.words):
            raise LeaveWhole("“Respectively” pairs its items with those of another list.")
        if coordination.kinds[-1] in NOUNS | PREDICATES and _OF_ONE_OR_ALL.match(" ".join(after[:7])):
            raise LeaveWhole("The aside after it may be about its last conjoin alone, or about them together.")
        self._check_denial(coordination)
        check_wholeness(coordination, self.scope.structure, before, after)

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
            return cue.text.startswith(("neg", "absent")) and coordination.conjunction == "and"
        first = self.scope.index(coordination.span[0])
        between = [self.scope.words[n] for n in self.scope.reading(coordination.span) if cue.stop <= n < first]
        return not any(
            word in VERBS or (word in PREPOSITIONS and not (n and between[n - 1] in _CARRIERS))
            for n, word in enumerate(between)
        )

    def _denial_may_run_on(self, coordination: Coordination) -> bool:
        """In ``[no masses], [bruits]`` the conjoins may be wrong, and a split would make the bruits present."""
        scope, denied = self.scope, False
        for n, (start, end) in enumerate(coordination.conjoins):
            first, stop = scope.index(start), scope.index(end)
            own = [cue for cue in scope.cues if first <= cue.first < stop and cue.polarity == "absent"]
            if denied and first < stop and not (own and own[0].first == first):
                kind, word = coordination.kinds[n - 1], scope.words[first]
                is_noun = kind in NOUNS | MODIFIERS or (stop - first == 1 and scope.tokens[first].tag.startswith("NN"))
                bare = word not in DETERMINERS and not is_numeral(word)
                if is_noun and bare and not coordination.signs[n - 1].type.endswith("but"):
                    return True
            denied = any(_DENIES_EACH.fullmatch(cue.text) and cue.text not in ("negative", "absent") for cue in own)
        return False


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
