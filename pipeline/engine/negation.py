"""Whether a sentence says that something is present, absent or uncertain.

A span is read as it would stand in its own simple sentence: without the other conjoins of its lists, and without
the asides that it is not in. So a cue before a list reaches every item, a cue inside one item reaches no other, and
a changed label changes the scope. No tags are needed.
"""

from bisect import bisect_left
from collections.abc import Iterator

from annotation.scheme import Scheme
from pipeline.engine.coordination import Coordination, Structure, overlap, structure_of
from pipeline.engine.cues import Cue, leading_cues, trailing_cue
from pipeline.engine.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    NOT,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VERBS,
    plain,
    words,
)
from vignettes.document import Document, Polarity, Sentence, Span, Token
from vignettes.tokens import tokenize

_ENDS_SCOPE = SUBORDINATORS - {"whether"} | words(
    "but however yet except excepting besides apart aside despite due secondary since so which who whose ; instead only"
)
_TAKES_WITH = words("associated consistent compatible present presented presenting diagnosed along together")
# In "no change in the mass" it is the change that is denied, and the mass is there.
_CHANGES = words("change changes increase decrease improvement reduction difference relief worsening progression")
_DENIES_SUBJECT = frozenset({"no", "neither", "nor", "none of"})
_OF_ONE_PHRASE = words("absent negative neg possible probable questionable equivocal presumed suspected doubtful")
_OF_A_VERB = NOT | words("cannot nor neither may might could whether")
_CONTINUES_LIST = ("including", "such", "like", "especially", "particularly", "specifically", "nor", "or", "e.g.")
_CLAUSES = words("CCV CMV5 CMV6 CMM2")
_LONGEST_CUE = 10  # words
# Bounds on the search, so that a runaway sentence stays quick.
_NEAREST_CUES = 8
_LONGEST_SUBJECT = 80  # words


class Scope:
    """The reach of one sentence's cues."""

    def __init__(self, tokens: list[Token], structure: Structure) -> None:
        self.tokens = tokens
        self.structure = structure
        self.words = [plain(token.text) for token in tokens]
        self.cues = leading_cues(self.words)
        self._starts = [token.start for token in tokens]
        self._cue_spans = [(tokens[cue.first].start, tokens[cue.stop - 1].end) for cue in self.cues]
        self._readings: dict[Span, list[int]] = {}

    def polarity(self, span: Span) -> Polarity:
        """A cue inside the span does not count: ``absent`` or ``unable to walk`` can itself be the finding."""
        first = self.index(span[0])
        cue = next((cue for cue in self.cues if cue.first < first < cue.stop), None) or self.cue_before(span)
        after = self._polarity_after(span)
        if cue and cue.polarity == "absent":
            return "absent"
        return after or (cue.polarity if cue else "present")

    def cue_before(self, span: Span, whole_clause: bool = False) -> Cue | None:
        """The cue on the left that covers the span; a denial before a doubt.

        With ``whole_clause``, a cue also covers the circumstances of what it denies (``no pain with flexion``),
        which matters to logic though it does not make them absent.
        """
        first = self.index(span[0])
        if not self.cues or self.cues[0].stop > first:
            return None
        reading = self.reading(span)
        visible = set(reading)
        earlier = [cue for cue in self.cues if cue.stop <= first and cue.stop - 1 in visible][-_NEAREST_CUES:]
        covering = [cue for cue in earlier if self._reaches(cue, first, reading, whole_clause)]
        return max(covering, key=lambda cue: (cue.polarity == "absent", cue.first), default=None)

    def index(self, offset: int) -> int:
        """The number of the first token that starts at or after the offset."""
        return bisect_left(self._starts, offset)

    def reading(self, span: Span) -> list[int]:
        """The numbers of the tokens that bear on the span."""
        if span not in self._readings:
            hidden: set[int] = set()
            for start, end in self._beside(span):
                hidden.update(range(self.index(start), self.index(end)))
            self._readings[span] = [n for n in range(len(self.tokens)) if n not in hidden]
        return self._readings[span]

    def _beside(self, span: Span) -> Iterator[Span]:
        """Other conjoins and other asides. A list that the span is not in is read as its last item."""
        for coordination in self.structure.coordinations:
            start, end = coordination.span
            touched = [n for n, conjoin in enumerate(coordination.conjoins) if overlap(span, conjoin)]
            if len(touched) == 1:
                yield from self._other_conjoins(coordination, touched[0])
            elif end <= span[0]:
                yield start, coordination.conjoins[-1][0]
                if coordination.kinds[-1] not in ("CLV", "CMV1"):  # the last verb's "not" covers a shared object
                    yield from self._cues_in(coordination.conjoins[-1])
        for aside in self.structure.asides:
            if not overlap(span, aside.span):
                yield min(aside.span[0], aside.sign.start), max(aside.span[1], aside.sign.end)

    def _cues_in(self, span: Span) -> list[Span]:
        first, stop = (bisect_left(self._cue_spans, (offset, 0)) for offset in span)
        return self._cue_spans[first:stop]

    def _other_conjoins(self, coordination: Coordination, n: int) -> Iterator[Span]:
        (start, end), conjoins = coordination.span, coordination.conjoins
        yield conjoins[n][1], end
        if (lender := self._lender(coordination, n)) is not None:
            yield start, conjoins[lender][0]
            yield conjoins[lender][1], conjoins[n][0]
            return
        yield start, conjoins[n][0]
        if n and self._breaks_away(coordination, n):
            yield from self._cues_in((0, start))

    def _lender(self, coordination: Coordination, n: int) -> int | None:
        """An earlier conjoin whose denial carries on to this one, as it must in ``[no rubs] or [gallops]``."""
        if not n or coordination.kinds[n - 1] in _CLAUSES:
            return None
        later = (sign.type.removeprefix("comma-") for sign in coordination.signs[n - 1 :])
        if next((kind for kind in later if kind != "comma"), "") != "or":
            return None
        for m in range(n - 1, -1, -1):
            if self._cues_in(coordination.conjoins[m]):
                return m
        return None

    @staticmethod
    def _breaks_away(coordination: Coordination, n: int) -> bool:
        """``not [red] but [swollen]``: what follows ``but`` is set against the denial."""
        return any(sign.type.endswith("but") for sign in coordination.signs[:n])

    def _reaches(self, cue: Cue, target: int, reading: list[int], whole_clause: bool) -> bool:
        at = bisect_left(reading, cue.stop - 1)
        if self._shut_out(cue, target, whole_clause):
            return False
        between = [self.words[n] for n in reading[at + 1 : bisect_left(reading, target)]]
        if cue.text in _OF_ONE_PHRASE and any(w in PREPOSITIONS or w in CONJUNCTIONS or w in ",:" for w in between):
            return False
        if cue.text == "no" and between[:1] == [","]:  # an answer: "Edema: no, pallor: yes"
            return False
        before = [self.words[n] for n in reading[max(0, at - _LONGEST_CUE) : at] if n < cue.first]
        in_subject = cue.text in _DENIES_SUBJECT and not any(w in VERBS or w in ("with", "of") for w in before[-3:])
        return _is_open(between, cue.text, in_subject, whole_clause) and not _closes_bracket(between)

    def _shut_out(self, cue: Cue, target: int, whole_clause: bool) -> bool:
        """An aside makes a statement of its own, unless it goes on with examples of what was denied."""
        token = self.tokens[min(target, len(self.tokens) - 1)]
        aside = self.structure.aside_at((token.start, token.end))
        if not aside or aside.span[0] <= self.tokens[cue.first].start:
            return False
        if RELATIVES.intersection(self.words[max(0, cue.first - 3) : cue.first]):
            return True
        return aside.kind != "SMN" and self.words[self.index(aside.span[0])] not in _CONTINUES_LIST

    def _polarity_after(self, span: Span) -> Polarity | None:
        """What the predicate says, where the span is its subject: ``edema of the legs is absent``."""
        first, stop = self.index(span[0]), self.index(span[1])
        reading = self.reading(span)
        after = [self.words[n] for n in reading[bisect_left(reading, stop) :][:_LONGEST_SUBJECT]]
        is_subject = _is_subject([self.words[n] for n in reading if n < first])
        depth = 0
        for n, word in enumerate(after):
            found = None if depth else trailing_cue(after[n : n + _LONGEST_CUE])
            if found and (not n or is_subject) and (word in AUXILIARIES or _ends_phrase(after, n + found[1])):
                return found[0]
            depth += (word == "(") - (word == ")")
            if not depth and (word in VERBS or word in _ENDS_SCOPE or word in RELATIVES or word in (":", "with", ",")):
                break
        return None


def _is_open(between: list[str], cue: str, in_subject: bool, whole_clause: bool) -> bool:
    """Whether none of the words between a cue and its target ends the cue's reach."""
    verbs_allowed = in_subject or cue.split()[-1] in _OF_A_VERB or cue.endswith(" to")
    for n, word in enumerate(between):
        previous = between[n - 1] if n else cue
        if word in _ENDS_SCOPE and not (whole_clause and word in ("despite", "since", "due")):
            return False
        if (previous, word) == ("other", "than") or (word == ":" and n and previous not in ("following", "of")):
            return False
        if word == "with" and previous not in _TAKES_WITH and n and not whole_clause:
            return False
        if previous in _CHANGES and word in ("in", "of", "from") and not whole_clause:
            return False
        if (previous in (",", "and") and word in VERBS) or (previous in (",", "and", "as") and word in PRONOUNS):
            return False
        if word == "that":
            verbs_allowed = True
        elif word in VERBS and not verbs_allowed:
            return False
        elif word in (",", "and") and any(each in VERBS for each in between[:n]):
            verbs_allowed = False
    return True


def _closes_bracket(between: list[str]) -> bool:
    depth = 0
    for word in between:
        depth += (word == "(") - (word == ")")
        if depth < 0:
            return True
    return False


def _is_subject(before: list[str]) -> bool:
    """Whether no verb of the same clause comes first."""
    for word in reversed(before):
        if word in VERBS:
            return False
        if word in _ENDS_SCOPE or word in ("that", ",", ":"):
            break
    return True


def _ends_phrase(after: list[str], n: int) -> bool:
    """``Edema absent`` ends there, but in ``edema, absent pulses`` the cue belongs to the next noun."""
    if n >= len(after):
        return True
    word = after[n]
    return not word[0].isalnum() or word.endswith("ly") or word in PREPOSITIONS | CONJUNCTIONS | DETERMINERS


def scope_of(document: Document, sentence: Sentence, scheme: Scheme) -> Scope:
    """Build this once for a sentence, and ask it the ``polarity`` of any number of spans."""
    return Scope(tokenize(document, sentence), structure_of(document.signs_in(sentence), scheme))
