"""What the encoder's sign head says of each sign: its vector, its class and the ends of its spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import Array, Words, words_of
from pipeline.engine.contextual.runtime import shipped, softmax
from vignettes.document import SIGN_TYPES, Document, Sign, Token

_WEIGHTS = (0.8, 0.7, 0.7, 0.7, 1.0, 0.5, 0.6)  # of the parts of a sign's features
_FLOOR = -30  # of a log weight, so that no product is subnormal, which is slow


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


def score_signs(document: Document, encoded: Encoded, signs: Sequence[Sign]) -> list[Scored]:
    """The scores of these signs of the document, in the same order."""
    wanted = {sign.start for sign in signs}
    places = [
        (sign, number, sentence.tokens, words["vector"], words_of(sentence.tokens, (sign.start, sign.end)))
        for number, sentence in enumerate(document.sentences)
        if (own := [sign for sign in document.signs_in(sentence) if sign.start in wanted])
        if len(words := encoded.words(document, number))
        for sign in own
    ]
    scored = []
    for place, (window, outputs) in zip(
        places, encoded.encoder.ask("signs", [place[3:] for place in places]), strict=True
    ):
        size = len(window)
        state, left, right, fit = outputs
        scored.append(
            Scored(
                *place, window, encoded.sections[place[1]], state, left[:, :size], right[:, :size], fit[:size, :size]
            )
        )
    return scored
