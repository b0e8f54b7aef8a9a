"""The findings that a team's reviewers add or strike out, remembered by their words."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import Words, words_of
from pipeline.engine.contextual.spotting import spotted
from pipeline.engine.english import plain
from vignettes.document import Document, Token
from vignettes.tokens import tokens_of

MOST_CASES = 50_000
MOST_CASES_OF_A_TERM = 50
_LISTED = 0.6  # the chance that a term has for being in the gazetteer
# Cases' worth of trust in the encoder. One added finding is believed; one struck out may be a matter of its context.
_TRUST_IN_MISSES, _TRUST_IN_FINDS = 0.25, 1.5


class Case(NamedTuple):
    """A term's appearance in a keyed examination sentence."""

    term: str
    digest: str
    error: int  # 1 if only the key has it as a finding, -1 if only the encoder does, else 0


class TermMemory:
    def __init__(self, cases: Iterable[Case] = (), listed: Iterable[str] = ()) -> None:
        self.cases, self.listed = sorted(cases), frozenset(listed)
        self._cases_of = defaultdict(list)
        for case in self.cases:
            self._cases_of[case.term].append(case)
        self._index = _Index([*self._cases_of, *self.listed])

    @classmethod
    def fit(
        cls, documents: Sequence[Document], encoded: Sequence[Encoded], terms: Iterable[str], seed: int
    ) -> TermMemory:
        sentences = list(_keyed(documents, encoded))
        disputed = _Index(_term(tokens[a : b + 1]) for _, tokens, key, seen in sentences for a, b in key ^ seen)
        cases = sorted(
            Case(term, digest, (at in key) - (at in seen))
            for digest, tokens, key, seen in sentences
            for at, term in disputed.matches(tokens)
        )
        random.Random(seed).shuffle(cases)
        kept: dict[str, list[Case]] = defaultdict(list)
        for case in cases:
            kept[case.term].append(case)
        sample = [case for own in kept.values() for case in own[:MOST_CASES_OF_A_TERM]][:MOST_CASES]
        return cls(sample, filter(None, (_term(tokens_of(term)) for term in terms)))

    def without(self, digests: Collection[str]) -> TermMemory:
        return TermMemory((case for case in self.cases if case.digest not in digests), self.listed)

    def corrected(self, found: Mapping[Words, float], tokens: Sequence[Token], digest: str) -> dict[Words, float]:
        """The encoder's findings in a sentence, with what the keys of other texts and the gazetteer say of them."""
        chances = dict(found)
        for at, term in sorted(self._index.matches(tokens), key=lambda match: match[0][1] - match[0][0]):
            errors = [case.error for case in self._cases_of.get(term, ()) if case.digest != digest]
            shift = sum(errors) / (len(errors) + (_TRUST_IN_MISSES if sum(errors) > 0 else _TRUST_IN_FINDS))
            rivals = [other for other in chances if other != at and other[0] <= at[1] and at[0] <= other[1]]
            inside_another = any(other[0] <= at[0] and at[1] <= other[1] for other in rivals)
            before = max(chances.pop(at, 0.0), _LISTED * (term in self.listed))
            chance = before + shift
            if (chance > 0.5 or (before and shift >= 0)) and not inside_another:
                chances = {other: each for other, each in chances.items() if other not in rivals}
                chances[at] = min(chance, 1.0)
        return dict(sorted(chances.items()))


class _Index:
    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = set(terms)
        self._lengths = defaultdict(set)
        for words in (term.split(" ") for term in self._terms):
            self._lengths[words[0]].add(len(words))

    def matches(self, tokens: Sequence[Token]) -> Iterator[tuple[Words, str]]:
        for n, token in enumerate(tokens if self._terms else ()):
            for length in self._lengths.get(plain(token.text), ()):
                if n + length <= len(tokens) and (term := _term(tokens[n : n + length])) in self._terms:
                    yield (n, n + length - 1), term


def _term(tokens: Sequence[Token]) -> str:
    return " ".join(plain(token.text) for token in tokens)


def _keyed(
    documents: Sequence[Document], encoded: Sequence[Encoded]
) -> Iterator[tuple[str, list[Token], set[Words], set[Words]]]:
    """Each keyed examination sentence: its text's digest, its tokens, the key's findings and the encoder's."""
    for document, vectors in zip(documents, encoded, strict=True):
        digest = document.digest
        for number, sentence in enumerate(document.sentences):
            rows = document.findings_in(sentence)
            if sentence.keyed and (rows or sentence.section == "examination"):
                seen = set(spotted(vectors.words(document, number)))
                yield digest, sentence.tokens, {words_of(sentence.tokens, row.finding) for row in rows}, seen
