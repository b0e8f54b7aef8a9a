"""What the encoder's sign head says of each sign: its vector, its class and the ends of its spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import Array, Words, words_of
from pipeline.engine.contextual.runtime import VECTOR_STEP, shipped, softmax
from vignettes.document import Document, Sign, Token

_TEMPERATURE = 1.3  # the head is surer than it is right; fitted on vignettes held out from training
_FLOOR = -30  # of a log weight, so that no product is subnormal, which is slow


@dataclass
class Scored:
    """Ends are counted within ``window``. The score of class c with ends l and r is left[c, l] + right[c, r] + fit[l, r]."""

    sign: Sign
    sentence: int
    tokens: list[Token]
    vectors: Array
    at: Words
    window: range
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

    @cached_property
    def key(self) -> Array:
        """The sign's place among others: the head's state, and the words on each side of it."""
        beside = self.vectors[[max(self.at[0] - 1, 0), min(self.at[1] + 1, len(self.vectors) - 1)]] * VECTOR_STEP
        key = np.concatenate([self.state, *beside], dtype=np.float32)
        return key / np.linalg.norm(key)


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
    for place, (window, outputs) in zip(places, shipped().ask("signs", [place[3:] for place in places]), strict=True):
        size = len(window)
        state, left, right, fit = outputs
        scores = (each / _TEMPERATURE for each in (left[:, :size], right[:, :size], fit[:size, :size]))
        scored.append(Scored(*place, window, state, *scores))
    return scored
