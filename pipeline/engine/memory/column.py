"""One feature of the stored rows: its values, its weight, and the distances between its values."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy.spatial.distance import cdist

from pipeline.engine.memory import weights

# From the indexes of some queries, to the distance of each stored value (rows) from each of them (columns).
Measure = Callable[[np.ndarray], np.ndarray]


class Column:
    def __init__(self, values: Sequence[str], labels: np.ndarray, classes: int) -> None:
        self.index = {value: n for n, value in enumerate(dict.fromkeys(values))}
        self.size = len(self.index)
        self.codes = self.encode(values)
        self.counts = np.bincount(self.codes * classes + labels, minlength=self.size * classes).reshape(-1, classes)
        self._weights: dict[tuple[str, bool], float] = {}

    def encode(self, values: Sequence[str]) -> np.ndarray:
        """Each value's number, in order of first appearance; ``size`` for one that was never stored."""
        return np.fromiter(map(self.index.get, values, repeat(self.size)), np.intp, len(values))

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The values as numbers, unless one is no number or they span no range."""
        numbers = _numbers(self.index)
        return numbers if np.isfinite(numbers).all() and np.ptp(numbers) > 0 else None

    def weight(self, weighting: str, numeric: bool) -> float:
        if (weighting, numeric) not in self._weights:
            counts = weights.binned(self.counts, self.numbers) if numeric and self.numbers is not None else self.counts
            self._weights[weighting, numeric] = weights.weight(counts, weighting)
        return self._weights[weighting, numeric]

    def numeric_measure(self, values: Sequence[str]) -> Measure:
        assert self.numbers is not None
        stored, asked, extent = self.numbers[:, None], _numbers(values), np.ptp(self.numbers)
        return lambda queries: np.where(np.isfinite(asked[queries]), np.abs(stored - asked[queries]) / extent, 1.0)

    def symbolic_measure(self, codes: np.ndarray, metric: str, threshold: int) -> Measure:
        """Values are as far apart as their shares of the classes; a rare or unseen one is at 1 from all others."""
        if metric == "overlap":
            return lambda queries: np.not_equal.outer(np.arange(self.size), codes[queries]).astype(float)
        profiles, profile_of = self._profiles(threshold)
        asked, place = np.unique(profile_of[codes], return_inverse=True)
        known = asked[asked < len(profiles)]
        table = np.ones((len(profiles) + 1, len(asked)))
        table[:-1, : len(known)] = _apart(profiles, profiles[known], metric)

        def measure(queries: np.ndarray) -> np.ndarray:
            distances = table.take(place[queries], axis=1).take(profile_of, axis=0)
            if threshold > 1:  # rare values share a profile, yet each is at 0 from itself
                distances[codes[queries], np.arange(len(queries))] = 0
            return distances[:-1]

        return measure

    def _profiles(self, threshold: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows of class shares, and each code's row; one past the last for a rare or unseen value.

        Most words occur with a single class. They share that class's row, which keeps the tables small.
        """
        totals = self.counts.sum(axis=1)
        classes = self.counts.shape[1]
        mixed = self.counts.max(axis=1) < totals
        profiles = np.vstack([np.eye(classes), self.counts[mixed] / totals[mixed, None]])
        profile_of = np.where(mixed, classes + mixed.cumsum() - 1, self.counts.argmax(axis=1))
        return profiles, np.append(np.where(totals < threshold, len(profiles), profile_of), len(profiles))


def _apart(first: np.ndarray, second: np.ndarray, metric: str) -> np.ndarray:
    if metric == "mvdm":
        return cdist(first, second, "cityblock") / 2
    total = np.zeros((len(first), len(second)))
    for ours, theirs in zip(first.T, second.T, strict=True):
        terms = np.add.outer(ours, theirs)
        rows, columns = ours.nonzero()[0][:, None], theirs.nonzero()[0]
        p, q = ours[rows], theirs[columns]
        if metric == "jeffrey":
            terms[rows, columns] = (p - q) * np.log2(p / q)
        else:
            mean = (p + q) / 2
            terms[rows, columns] = p * np.log2(p / mean) + q * np.log2(q / mean)
        total += terms
    return total / 2


def _numbers(values: Iterable[str]) -> np.ndarray:
    return np.array([_number(value) for value in values])


def _number(value: str) -> float:
    try:
        return float(value)
    except ValueError:
        return np.nan
