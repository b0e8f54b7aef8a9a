"""The tokens around a labelled sign, and how far its conjoins can reach given the other signs' classes."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.scheme import Scheme
from pipeline.engine.english import (
    AUXILIARIES,
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    NOT,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VERBS,
    is_finite,
    plain,
    words,
)
from vignettes.document import Sign, Span, Token

# Larger constituents have higher ranks. A conjoin runs past the signs of lower rank, and stops at the others.
_RANKS = {
    **dict.fromkeys(("CCV", "CMV5", "CMV6"), 6),
    **dict.fromkeys(("CMV1", "CMV2", "CMV3", "CMV4"), 5),
    **dict.fromkeys(("CMM2", "CMA1", "CMA2", "CMM1", "CMP", "CMAdv"), 4),
    **dict.fromkeys(("CMN1", "CMN3"), 3),
    **dict.fromkeys(("CIN", "CLN"), 2),
}
_OPENS_ASIDE = words("SMAdv2 SMN SMA SCM SMM1")
_NOT_NOMINAL = PREPOSITIONS | RELATIVES | SUBORDINATORS | VERBS | PRONOUNS | BE | CONJUNCTIONS | NOT
_TIME = words("hour hours day days week weeks month months year years ago yesterday morning night today")
_FARTHEST = 120  # tokens that a conjoin may reach, so that a runaway sentence stays quick


@dataclass(slots=True)
class Surroundings:
    tokens: list[Token]
    words: list[str]
    partners: dict[int, int]  # each bracket's fellow
    inner: dict[int, str]  # the class of the sign that each of its tokens belongs to
    sign: Sign
    kind: str
    first: int  # the sign's own tokens
    stop: int
    low: int = 0  # the farthest that its conjoins can reach
    high: int = 0
    follows_item: bool = False  # whether an earlier sign of the same list stands at ``low``
    precedes_item: bool = False
    previous_type: str = ""

    def word(self, n: int) -> str:
        return self.words[n] if 0 <= n < len(self.words) else ""

    def tag(self, n: int) -> str:
        return self.tokens[n].tag if 0 <= n < len(self.tokens) else ""

    def span(self, start: int, stop: int) -> Span | None:
        """The characters of these tokens, without the sentence's final punctuation or a leading bullet."""
        start, stop = max(start, 0), min(stop, len(self.tokens))
        while start < stop and self.words[stop - 1] in ".?!:;,":
            stop -= 1
        while start < stop and self.words[start] in "-•*:":
            start += 1
        return (self.tokens[start].start, self.tokens[stop - 1].end) if start < stop else None

    def leftwards(self, whole_clause: bool = False) -> Iterator[int]:
        """The tokens from the sign back to ``low``, skipping brackets."""
        n, low = self.first - 1, max(0, self.first - _FARTHEST) if whole_clause else self.low
        while n >= low and not (whole_clause and self.inner.get(n) in ("CCV", "SMAdv1")):
            yield n
            n = min(n, self.partners.get(n, n)) - 1

    def rightwards(self) -> Iterator[int]:
        n = self.stop
        while n < self.high:
            yield n
            n = max(n, self.partners.get(n, n)) + 1

    def is_finite(self, n: int) -> bool:
        return (
            0 <= n < len(self.tokens) and is_finite(self.tokens[n]) and self.word(n - 1) not in ("a", "an", "the", "of")
        )

    def is_verb(self, n: int) -> bool:
        return self.tag(n).startswith("VB") or self.is_finite(n)

    def past_adverbs(self, n: int) -> int:
        while n < self.high - 1 and self.tag(n).startswith("RB"):
            n += 1
        return n + (n == self.high - 1 and self.tag(n).startswith("RB"))

    def back_over_adverbs(self, n: int, negation: bool = False) -> int:
        while n > self.low and self.tag(n - 1).startswith("RB") and (negation or self.word(n - 1) not in NOT):
            if self.word(n - 1) in ("also", "ago"):
                break
            n -= 1
        return n

    def after_auxiliary(self, n: int) -> bool:
        while self.tag(n - 1).startswith("RB"):
            n -= 1
        return self.word(n - 1) in AUXILIARIES | BE

    def in_relative(self, verb: int) -> bool:
        return self.word(self.back_over_adverbs(verb) - 1) in RELATIVES

    def in_subclause(self, verb: int) -> bool:
        return any(
            self.word(n) in SUBORDINATORS | {"as", "since", "after", "before"}
            for n in range(max(self.low, verb - 3), verb)
        )

    def starts_subject(self, n: int) -> bool:
        return self.word(n) in DETERMINERS | PRONOUNS and self.word(n - 1) not in PREPOSITIONS

    def starts_time(self, n: int) -> bool:
        """``for 3 days``, ``over the past week``, ``that began ...``."""
        if self.word(n) in ("since", "while", "when", "despite"):
            return True
        return self.word(n) in ("for", "over", "during", "that") and any(self.word(n + m) in _TIME for m in range(1, 7))

    def nominal_start(self, stop: int) -> int:
        """The start of the determiner, modifiers and nouns that end there."""
        n = stop
        while n > self.low and (self._is_nominal(n - 1) or n == stop or self.partners.get(n - 1, n) < n - 1):
            n = min(n - 1, self.partners.get(n - 1, n))
            if self.word(n) in DETERMINERS:
                break
        return n

    def nominal_stop(self, start: int) -> int:
        n = start + 1
        while n < self.high and (self._is_nominal(n) or self.partners.get(n, n) > n):
            ends = self.tag(n - 1).startswith("NN") and self.tag(n)[:2] in ("RB", "VB", "JJ", "DT")
            if ends and not (self.tag(n + 1).startswith("NN") and self.tag(n) != "DT"):
                break
            n = max(n, self.partners.get(n, n)) + 1
        return min(n, self.high)

    def _is_nominal(self, n: int) -> bool:
        if n in self.inner:
            return _RANKS.get(self.inner[n], 1) < _RANKS.get(self.kind, 1) and self.inner[n][0] == "C"
        word = self.words[n]
        if word in _NOT_NOMINAL or not (word[0].isalnum() or word in ("'s", "%", "/", "°", "-")):
            return False
        return not self.is_finite(n)


def surroundings_in(tokens: list[Token], signs: list[Sign], scheme: Scheme) -> list[Surroundings]:
    """One for each of a sentence's labelled signs that links or bounds something."""
    plain_words, starts = [plain(token.text) for token in tokens], [token.start for token in tokens]
    partners, depths = _brackets(plain_words)
    inner: dict[int, str] = {}
    found = []
    for sign in signs:
        kind, first, stop = (
            scheme[sign.label or ""].like,
            bisect_left(starts, sign.start),
            bisect_left(starts, sign.end),
        )
        if kind != "NONE" and first < stop:
            found.append(Surroundings(tokens, plain_words, partners, inner, sign, kind, first, stop))
            inner.update(dict.fromkeys(range(first, stop), kind))
    for opening in dict.fromkeys(depths[at.first] for at in found):
        bounds = (opening + 1, partners.get(opening, len(tokens)))
        _set_reach([at for at in found if depths[at.first] == opening], bounds)
    return found


def _brackets(plain_words: list[str]) -> tuple[dict[int, int], list[int]]:
    """Each matched bracket's fellow, and for each token the bracket that it stands in (-1 for none)."""
    partners: dict[int, int] = {}
    depths, open_ = [], [-1]
    for n, word in enumerate(plain_words):
        depths.append(open_[-1])
        if word in ("(", "["):
            open_.append(n)
        elif word in (")", "]") and len(open_) > 1:
            partners[n] = open_.pop()
            partners[partners[n]] = n
    return partners, depths


def _set_reach(level: list[Surroundings], bounds: Span) -> None:
    """Set ``low`` and ``high`` for the signs that stand in the same brackets."""
    for n, at in enumerate(level):
        earlier, later = level[max(0, n - _FARTHEST) : n][::-1], level[n + 1 : n + _FARTHEST]
        previous, following = _left_bound(at, earlier), _right_bound(at, later)
        at.low = max(previous.stop if previous else bounds[0], at.first - _FARTHEST)
        at.high = min(following.first if following else bounds[1], at.stop + _FARTHEST)
        while at.high > at.stop and at.word(at.high - 1) in ".?!":
            at.high -= 1
        at.follows_item = bool(previous and _one_list(previous, at))
        at.precedes_item = bool(following and _one_list(at, following))
        at.previous_type = previous.sign.type if previous else ""


def _rank(at: Surroundings) -> float:
    return _RANKS.get(at.kind, 1) + (0.5 if at.sign.type == "semicolon" and at.kind == "CCV" else 0)


def _one_list(first: Surroundings, second: Surroundings) -> bool:
    if first.kind[0] != "C" or second.kind[0] != "C":
        return False
    if _rank(first) == _rank(second) >= 5:
        return second.sign.type != "or" or first.sign.type == "or" or first.word(first.stop) not in AUXILIARIES
    mixed = {first.kind, second.kind} <= {"CMN1", "CIN", "CLN"} or "CMM1" in (first.kind, second.kind)
    return first.sign.type in ("comma", "semicolon") and (
        _rank(first) == _rank(second) or (mixed and second.sign.type[0] == "c")
    )


def _left_bound(at: Surroundings, earlier: list[Surroundings]) -> Surroundings | None:
    """The nearest earlier sign that the left span cannot cross."""
    for n, other in enumerate(earlier):
        if at.kind == "SMM2":
            stops = other.kind in _OPENS_ASIDE
        elif at.kind == "SMAdv1":
            opens = other.word(other.stop) in PREPOSITIONS | SUBORDINATORS
            stops = _rank(other) >= 5 and (opens or other.sign.type not in ("and", "or"))
        elif other.kind == "SMAdv1":
            stops = _rank(at) < 6 or (_rank(at) == 6 and not any(_rank(each) == 6 for each in earlier[n:]))
        elif other.kind[0] == "S":
            stops = (
                _rank(at) < 4
                or (_rank(at) == 4 and at.sign.type != "semicolon")
                or (other.kind == "SCM" and at.kind == "CMV1")
            )
        else:
            stops = (
                _one_list(other, at)
                or _rank(other) > _rank(at)
                or (_rank(other) == _rank(at) and at.sign.type == other.sign.type)
            )
        if stops:
            return other
    return None


def _right_bound(at: Surroundings, later: list[Surroundings]) -> Surroundings | None:
    """The nearest later sign that the right span cannot cross."""
    for other in later:
        if at.kind in _OPENS_ASIDE:
            closes = (other.sign.type.startswith("comma-") and _rank(other) >= 5) or other.sign.type == "semicolon"
            stops = (
                closes
                or (other.kind[0] == "S" and (other.kind != "SMAdv1" or at.kind != "SCM"))
                or (other.kind == "CCV" and at.kind != "SCM")
            )
        elif other.kind[0] == "S":
            stops = (_rank(at) < 5 and not (at.kind == "CMM2" and other.kind == "SMN")) or (
                other.kind == "SMAdv1"
                and at.word(at.stop) not in PREPOSITIONS | SUBORDINATORS
                and at.sign.type in ("and", "or")
            )
        else:
            stops = (
                _one_list(at, other)
                or _rank(other) > _rank(at)
                or (_rank(other) == _rank(at) and other.sign.type not in ("and", "or"))
            )
        if stops:
            return other
    return None
