"""A team's labelled signs, and how they correct the encoder.

Each remembered sign holds how far the encoder was from its label. A new sign's chances move by a kernel
regression of those errors over its nearest neighbours. So labels that agree with the encoder change nothing, one
that stands alone changes little, and a run of like labels carries its whole neighbourhood with it.
"""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from annotation.scheme import Scheme
from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import CLASSES, Array
from pipeline.engine.contextual.signs import Scored, keys_of, score_signs
from vignettes.document import Document, Neighbour, Sign

MOST_SIGNS = 12_000  # past this, the commonest classes are sampled
SHOWN = 5
_NEIGHBOURS = 40
_SHARPNESS = 1.5  # how fast a neighbour's say falls with distance
_DOUBT = 0.25  # the regression's ridge
_COMPANY = 5  # neighbours that must correct the encoder in the same way for each to count in full
_LEAST = 1e-6
_QUERIES = 256

COLUMNS = ("digests", "starts", "labels", "keys", "chances")


class SignMemory:
    def __init__(self, columns: dict[str, Array] | None = None) -> None:
        self.columns = columns or {}
        self.size = len(self.columns.get("digests", ()))
        if self.size:
            self._keys = self.columns["keys"].astype(np.float32)
            self._labels, self._label_numbers = np.unique(self.columns["labels"], return_inverse=True)
            self._kinds = self._label_numbers * len(CLASSES) + self.columns["chances"].argmax(1)
            self._rows_of = defaultdict(list)
            for row, digest in enumerate(self.columns["digests"].tolist()):
                self._rows_of[digest].append(row)

    @classmethod
    def fit(cls, documents: Sequence[Document], encoded: Sequence[Encoded], scheme: Scheme, seed: int) -> SignMemory:
        rows = []
        for number, signs in _sample(documents, scheme, seed).items():
            digest = documents[number].digest
            for scored in score_signs(documents[number], encoded[number], signs):
                for each, key in zip(scored, keys_of(scored).astype(np.float16), strict=True):
                    rows.append((digest, each.sign.start, each.sign.label, key, each.chances.astype(np.float16)))
        return cls(dict(zip(COLUMNS, map(np.array, zip(*rows, strict=True)), strict=False)))

    def without(self, digests: Collection[str]) -> SignMemory:
        kept = np.isin(self.columns.get("digests", []), list(digests), invert=True)
        return SignMemory({name: column[kept] for name, column in self.columns.items()})

    def recall(self, signs: Sequence[Scored], digest: str, names: Sequence[str]) -> tuple[Array, list[list[Neighbour]]]:
        """Each sign's chance of each named class, and its nearest labelled signs in other texts."""
        built_in = np.equal.outer(CLASSES, names).astype(np.float32)
        chances = np.reshape([sign.chances for sign in signs], (-1, len(CLASSES))) @ built_in
        neighbours: list[list[Neighbour]] = [[] for _ in signs]
        if self.size and (count := min(_NEIGHBOURS, self.size - len(self._rows_of.get(digest, ())))):
            labels = np.equal.outer(self._labels, names)
            for at in range(0, len(signs), _QUERIES):
                rows, likeness = self._nearest(signs[at : at + _QUERIES], digest, count)
                errors = labels[self._label_numbers[rows]] - self.columns["chances"][rows].astype(np.float32) @ built_in
                own = chances[at : at + _QUERIES]
                own[:] = np.maximum(own + (self._weights(rows, likeness) * errors).sum(1), own / 20)
                neighbours[at : at + _QUERIES] = map(self._named, rows[:, :SHOWN], likeness[:, :SHOWN])
        chances = np.maximum(chances, _LEAST)
        return chances / chances.sum(-1, keepdims=True), neighbours

    def _nearest(self, signs: Sequence[Scored], digest: str, count: int) -> tuple[Array, Array]:
        likeness = keys_of(signs) @ self._keys.T
        likeness[:, self._rows_of.get(digest, [])] = -np.inf
        rows = np.argpartition(likeness, -count, axis=1)[:, -count:]
        rows = np.take_along_axis(rows, np.argsort(-np.take_along_axis(likeness, rows, 1), axis=1), 1)
        return rows, np.take_along_axis(likeness, rows, 1)

    def _weights(self, rows: Array, likeness: Array) -> Array:
        keys = self._keys[rows]
        among = _kernel(keys @ keys.transpose(0, 2, 1)) + _DOUBT * np.eye(rows.shape[1], dtype=np.float32)
        kinds = self._kinds[rows]
        company = (kinds[:, :, None] == kinds[:, None, :]).sum(2, keepdims=True)
        return np.linalg.solve(among, _kernel(likeness)[..., None]) * np.minimum(company / _COMPANY, 1)

    def _named(self, rows: Array, likeness: Array) -> list[Neighbour]:
        return list(map(Neighbour, *(self.columns[name][rows].tolist() for name in COLUMNS[:3]), likeness.tolist()))


def _kernel(likeness: Array) -> Array:
    return np.maximum(likeness, 0) ** _SHARPNESS


def _sample(documents: Sequence[Document], scheme: Scheme, seed: int) -> dict[int, list[Sign]]:
    """The labelled signs to keep, by document: each class's first, then each class's second, and so on."""
    by_digest = {document.digest: number for number, document in enumerate(documents)}
    signs = [(n, sign) for _, n in sorted(by_digest.items()) for sign in documents[n].signs if sign.label in scheme]
    random.Random(seed).shuffle(signs)
    seen: Counter[str | None] = Counter()
    turns = []
    for _, sign in signs:
        turns.append(seen[sign.label])
        seen[sign.label] += 1
    kept = defaultdict(list)
    for at in np.argsort(turns, kind="stable")[:MOST_SIGNS].tolist():
        kept[signs[at][0]].append(signs[at][1])
    return kept
