"""What the encoder's sign head says of each sign: its vector, its class and the ends of its spans."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

import numpy as np

from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import Array, Words, words_of
from pipeline.engine.contextual.runtime import REACH, Query, shipped, softmax
from vignettes.document import SIGN_TYPES, Document, Sign, Token

_WEIGHTS = (0.8, 0.7, 0.7, 0.7, 1.0, 0.5, 0.6)  # of the parts of a sign's features
_FLOOR = -30  # of a log weight, so that no product is subnormal, which is slow
_GROUP = 64  # signs
_WORDS_TO_READ, _LEAST_REACH = 3200, 6  # in a sentence crowded with signs, each looks less far
_START = attrgetter("start")

_Place = tuple[Sign, int, list[Token], Query]


@dataclass
class Scored:
    """Class c with ends l and r, counted within ``window``, scores left[c, l] + right[c, r] + fit[l, r]."""

    sign: Sign
    sentence: int
    tokens: list[Token]
    vectors: Array
    at: Words
    window: range
    sections: Array
    state: Array
    left: Array
    right: Array
    fit: Array

    @cached_property
    def chances(self) -> Array:
        """The chance of each built-in class, whatever its ends."""
        sides = np.stack([self.left, self.right])
        peaks = sides.max(-1, keepdims=True)
        left, right = np.exp(np.maximum(sides - peaks, _FLOOR))
        return softmax(np.log((left @ np.exp(self.fit) * right).sum(-1)) + peaks.sum(0)[:, 0])

    def features(self) -> Array:
        """What signs are compared by: the head's state, the sign, its neighbours, its sentence and its section."""
        first, last = self.at
        near = self.vectors[[max(first - 1, 0), last, min(last + 1, len(self.vectors) - 1)]].astype(np.float32)
        kind = np.equal(SIGN_TYPES, self.sign.type)
        parts = (self.state, *near, self.vectors.mean(0), kind, np.sqrt(self.sections))
        scaled = (part * weight / (np.linalg.norm(part) or 1) for part, weight in zip(parts, _WEIGHTS, strict=True))
        return np.concatenate(list(scaled), dtype=np.float32)


def keys_of(signs: Sequence[Scored]) -> Array:
    """The signs as unit vectors, on axes that play down the class, so that constructions within one stand apart."""
    tables = shipped().tables
    keys = (np.array([sign.features() for sign in signs]) - tables["centre"]) @ tables["axes"]
    return keys / np.linalg.norm(keys, axis=1, keepdims=True)


def score_signs(document: Document, encoded: Encoded, signs: Iterable[Sign]) -> Iterator[list[Scored]]:
    """These signs of the document, scored in text order, a few whole sentences at a time: the scores are large."""
    places: list[_Place] = []
    ordered = sorted(signs, key=_START)
    for number, own in groupby(ordered, lambda sign: bisect_right(document.sentences, sign.start, key=_START) - 1):
        sentence, vectors = document.sentences[number], encoded.words(document, number)["vector"]
        reach = min(REACH, max(_LEAST_REACH, _WORDS_TO_READ // len(document.signs_in(sentence))))
        for sign in own:
            query = Query(vectors, words_of(sentence.tokens, (sign.start, sign.end)), reach)
            places.append((sign, number, sentence.tokens, query))
        if len(places) >= _GROUP:
            yield list(_scored(places, encoded))
            places = []
    if places:
        yield list(_scored(places, encoded))


def _scored(places: Sequence[_Place], encoded: Encoded) -> Iterator[Scored]:
    answers = encoded.encoder.ask("signs", [query for *_, query in places])
    for (sign, number, tokens, query), (window, (state, left, right, fit)) in zip(places, answers, strict=True):
        size = len(window)
        scores = left[:, :size], right[:, :size], fit[:size, :size]
        yield Scored(sign, number, tokens, query.vectors, query.at, window, encoded.sections[number], state, *scores)
