"""The stored rows, and classifying queries against them.

Nothing stored depends on the settings, so a search can try many settings on one memory and one set of queries.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pipeline.engine.memory.column import Column, Measure
from pipeline.engine.memory.prefixes import SortedRows
from pipeline.engine.memory.settings import Settings
from pipeline.engine.memory.voting import Voters, nearest, vote

BLOCK = 128  # queries measured at once; their distances should fit the processor's cache


class Answers(NamedTuple):
    winners: np.ndarray  # indexes into Instances.classes
    scores: np.ndarray
    voters: Voters  # in order of query, then of distance


class Instances:
    def __init__(self, rows: np.ndarray, labels: Sequence[Any]) -> None:
        """``rows`` is a two-dimensional array of strings."""
        index = {label: n for n, label in enumerate(dict.fromkeys(labels))}
        self.classes = list(index)  # in order of first appearance, which settles the last ties
        self.labels = np.array([index[label] for label in labels])
        self.frequencies = np.bincount(self.labels)
        self.columns = [Column(values, self.labels, len(index)) for values in rows.T.tolist()]

    def is_numeric(self, feature: int, settings: Settings) -> bool:
        return feature in settings.numeric and self.columns[feature].numbers is not None

    def weight(self, feature: int, weighting: str, settings: Settings) -> float:
        return self.columns[feature].weight(weighting, self.is_numeric(feature, settings))

    def feature_order(self, settings: Settings) -> list[int]:
        """The features in use, as the tree algorithms match them and as distances are added up."""
        used = sorted(set(range(len(self.columns))) - set(settings.ignored))
        if settings.algorithm == "ib1":
            return sorted(used, key=lambda f: -self.weight(f, "gain_ratio", settings) / self.columns[f].size)
        return sorted(used, key=lambda f: -self.weight(f, settings.weighting, settings))


class Queries:
    """Rows to classify. Time grows as their number times the number stored, so pass a few thousand at most."""

    def __init__(self, instances: Instances, rows: np.ndarray) -> None:
        self._instances = instances
        self._values = rows.T.tolist()
        self._codes = np.array([c.encode(values) for c, values in zip(instances.columns, self._values, strict=True)])
        self._measures: dict[tuple[int, str, int], Measure] = {}

    def classify(self, settings: Settings) -> Answers:
        instances = self._instances
        features = instances.feature_order(settings)
        stored = np.array([instances.columns[feature].codes for feature in features]).T
        asked = self._codes[features].T
        rows = SortedRows(stored)
        matched = rows.depths(asked)
        depths, counted = _candidates(matched, len(features), settings)
        starts, ends = rows.ranges(asked, depths)

        found = []
        for block, places, distances in self._distances(stored[rows.order], features, starts, ends, settings):
            # Every candidate of a counted query votes, however far it is.
            level = distances if not counted[block].any() else _levelled(distances, counted[block])
            near = nearest(level, settings.k + 1)
            apart = distances[near.query, near.row]
            found.append(Voters(block[near.query], rows.order[places[near.row]], apart, near.shell))
        voters = Voters(*map(np.concatenate, zip(*found, strict=True)))
        if settings.algorithm == "ib1" and settings.k == 1:
            # Identical rows are the nearest shell by themselves, though other rows may be at distance 0 too.
            crowding = (matched == len(features))[voters.query] & (voters.shell == 0)
            crowding[crowding] = (stored[voters.row[crowding]] != asked[voters.query[crowding]]).any(axis=1)
            voters = voters.where(~crowding)

        votes = vote(voters, instances.labels, instances.frequencies, counted, settings)
        voters = voters.where(voters.shell < votes.shells[voters.query])
        return Answers(votes.winners, votes.scores, voters.where(np.lexsort((voters.distance, voters.query))))

    def _distances(
        self, stored: np.ndarray, features: Sequence[int], starts: np.ndarray, ends: np.ndarray, settings: Settings
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Blocks of queries, the places in ``stored`` of their candidates, and the distances between the two.

        A table holds each value's weighted distance from each query. A stored row picks one value of each feature,
        so the sum is a product with a sparse matrix, which adds the terms in the order of the features.
        """
        bounds = np.cumsum([0] + [self._instances.columns[feature].size for feature in features])
        picked = (stored + bounds[:-1]).ravel()
        picks = csr_array(
            (np.ones(len(picked)), picked, np.arange(0, len(picked) + 1, len(features))), (len(stored), bounds[-1])
        )
        terms = [
            (self._measure(f, settings), self._instances.weight(f, settings.weighting, settings)) for f in features
        ]
        order = np.lexsort((starts, (ends - starts) > BLOCK))  # so that a block's queries share their candidates
        for block in np.array_split(order, -(-len(order) // BLOCK)):
            table = np.empty((bounds[-1], len(block)))
            for n, (measure, weight) in enumerate(terms):
                np.multiply(measure(block), weight, out=table[bounds[n] : bounds[n + 1]])
            places = np.arange(len(stored))
            if (ends[block] - starts[block] == len(stored)).all():
                yield block, places, np.ascontiguousarray((picks @ table).T)
            else:
                allowed = (starts[block, None] <= places) & (places < ends[block, None])
                places = np.flatnonzero(allowed.any(axis=0))
                yield block, places, np.where(allowed[:, places], (picks[places] @ table).T, np.inf)

    def _measure(self, feature: int, settings: Settings) -> Measure:
        numeric = self._instances.is_numeric(feature, settings)
        key = (feature, "numeric", 0) if numeric else (feature, settings.metric, settings.threshold)
        if key not in self._measures:
            column = self._instances.columns[feature]
            if numeric:
                self._measures[key] = column.numeric_measure(self._values[feature])
            else:
                self._measures[key] = column.symbolic_measure(self._codes[feature], settings.metric, settings.threshold)
        return self._measures[key]


def _candidates(matched: np.ndarray, features: int, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """How many leading features a query's candidates share with it, and whether they are just counted by class."""
    identical = matched == features
    if settings.algorithm == "ib1":
        return np.zeros_like(matched), np.zeros_like(identical)
    if settings.algorithm == "igtree":
        return matched, np.ones_like(identical)
    if settings.algorithm == "tribl2":
        return matched, identical
    counted = (matched < settings.tribl_depth) | (identical & (settings.k == 1 or settings.tribl_depth >= features))
    return np.where(counted, matched, settings.tribl_depth), counted


def _levelled(distances: np.ndarray, counted: np.ndarray) -> np.ndarray:
    return np.where(counted[:, None] & np.isfinite(distances), 0.0, distances)
