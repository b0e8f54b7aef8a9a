"""Cohen's kappa and Krippendorff's alpha for nominal values, with intervals from resampling whole clusters.

Both follow from three sums over the pairs of values that one item was given. So each cluster's sums are
taken once, and every resample's come from one matrix product. A statistic is an array of *draws*: the first
is the sample's own value and the rest are the resamples', with NaN where it is undefined.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

RESAMPLES = 1_000
MAX_BLOCKS = 1_000  # past this many clusters, they are dealt into this many blocks, which are resampled whole

Array = np.ndarray


class Estimate(NamedTuple):
    """A value and its 95% interval. None is undefined."""

    value: float | None
    interval: tuple[float, float] | None = None


class Pairs(NamedTuple):
    """The places of every two values of one item. An item with m values gives each pair the weight 1 / (m - 1)."""

    first: Array
    second: Array
    weight: Array

    def only(self, wanted: Array) -> "Pairs":
        return Pairs(self.first[wanted], self.second[wanted], self.weight[wanted])


def runs(keys: Array) -> Array:
    """Number the runs of equal keys from 0."""
    return np.cumsum(np.diff(keys, prepend=keys[:1]) != 0)


def pairs_in(items: Array, among: Array | None = None) -> Pairs:
    """``items`` names each value's item, and an item's values stand together. ``among`` marks those that count."""
    places = np.arange(len(items)) if among is None else np.flatnonzero(among)
    item = runs(items[places])
    sizes = np.bincount(item, minlength=1)
    steps = range(1, max(sizes.max(), 2))
    firsts = [np.flatnonzero(item[step:] == item[:-step]) for step in steps]
    first, second = np.concatenate(firsts), np.concatenate([at + step for at, step in zip(firsts, steps, strict=True)])
    return Pairs(places[first], places[second], 1 / (sizes[item[first]] - 1))


@dataclass(frozen=True)
class Tally:
    """For each draw: the weight of each category on either side of the pairs, and of the pairs that agree."""

    first: Array
    second: Array
    agreed: Array

    @cached_property
    def total(self) -> Array:
        return self.first.sum(-1)

    def observed(self) -> Array:
        return ratio(self.agreed, self.total)

    def specific(self) -> Array:
        """Of one category against the rest: where one value is that category, how often the other is too."""
        given = self.first[:, 0] + self.second[:, 0]
        return 1 - ratio(self.total - self.agreed, given)

    def kappa(self) -> Array:
        """The pairs must be those of two coders, each always on the same side."""
        chance = (self.first * self.second).sum(-1)
        return ratio(self.agreed * self.total - chance, self.total**2 - chance)

    def alpha(self) -> Array:
        counts = self.first + self.second
        n = counts.sum(-1)
        return 1 - ratio(2 * (n - 1) * (self.total - self.agreed), n**2 - (counts**2).sum(-1))


class Bootstrap:
    """Resamples of values that come in clusters, each cluster's values standing together."""

    def __init__(self, clusters: Array) -> None:
        self._block = runs(clusters) % MAX_BLOCKS
        self._counts = _resamples(int(self._block.max(initial=0)) + 1)

    def sums(self, places: Array, categories: Array | int = 0, weight: Array | None = None, size: int = 1) -> Array:
        """For each draw and category, the weight of the values at these places."""
        blocks = self._counts.shape[1]
        by_block = np.bincount(self._block[places] * size + categories, weight, blocks * size).reshape(blocks, size)
        used = by_block.any(0)
        sums = np.zeros((len(self._counts), size))
        sums[:, used] = self._counts @ by_block[:, used].astype(float)
        return sums

    def spans_clusters(self, places: Array) -> bool:
        """What lies in a single cluster cannot be resampled, so it gets no interval."""
        blocks = self._block[places]
        return bool((blocks != blocks[:1]).any())

    def tally(self, pairs: Pairs, values: Array, same: Array | None = None) -> Tally:
        """``values`` are small whole numbers. ``same`` says which pairs agree, if that takes more than equality."""
        a, b, size = values[pairs.first], values[pairs.second], int(values.max(initial=0)) + 1
        agreed = self.sums(pairs.first, weight=pairs.weight * (a == b if same is None else same))[:, 0]
        if not self.spans_clusters(pairs.first):
            agreed[1:] = np.nan
        first, second = (self.sums(pairs.first, side, pairs.weight, size) for side in (a, b))
        return Tally(first, second, agreed)

    def each_against_the_rest(self, pairs: Pairs, values: Array) -> dict[int, Tally]:
        """For each category that the pairs use, the tally of it against all the others together."""
        whole, a = self.tally(pairs, values), values[pairs.first]
        both = self.sums(pairs.first, a, pairs.weight * (a == values[pairs.second]), whole.first.shape[1])
        tallies = {}
        for category in np.flatnonzero(whole.first[0] + whole.second[0]).tolist():
            ours = whole.first[:, category], whole.second[:, category]
            rest = [side.sum(-1) - own for side, own in zip((whole.first, whole.second), ours, strict=True)]
            agreed = np.where(np.isnan(whole.agreed), np.nan, whole.total - sum(ours) + 2 * both[:, category])
            tallies[category] = Tally(np.stack([ours[0], rest[0]], -1), np.stack([ours[1], rest[1]], -1), agreed)
        return tallies

    def share(self, places: Array, hits: Array) -> Array:
        """The draws of the share of these values that are hits."""
        sums = self.sums(places, hits.astype(int), size=2)
        if not self.spans_clusters(places):
            sums[1:] = np.nan
        return ratio(sums[:, 1], sums.sum(-1))


@lru_cache(maxsize=2)
def _resamples(blocks: int) -> Array:
    """How often each block is in each draw. Seeded, so that the same labels give the same interval."""
    picks = np.random.default_rng(0).integers(blocks, size=(RESAMPLES, blocks)) + blocks * np.arange(RESAMPLES)[:, None]
    counts = np.bincount(picks.ravel(), minlength=RESAMPLES * blocks).reshape(RESAMPLES, blocks)
    return np.vstack([np.ones(blocks), counts])


def ratio(above: Array, below: Array) -> Array:
    return np.divide(above, below, out=np.full(below.shape, np.nan), where=below > 0)


def weighted_mean(draws: list[Array], weights: list[int]) -> Array:
    """In each draw, the mean of those that are defined."""
    stacked = np.reshape(draws, (len(draws), RESAMPLES + 1))
    present = ~np.isnan(stacked) * np.reshape(weights, (-1, 1))
    return ratio((np.nan_to_num(stacked) * present).sum(0), present.sum(0))


def estimate(draws: Array) -> Estimate:
    """The interval is the middle 95% of the resamples in which the statistic is defined."""
    if np.isnan(draws[0]):
        return Estimate(None)
    defined = draws[1:][~np.isnan(draws[1:])]
    low, high = np.percentile(defined, [2.5, 97.5]).round(12).tolist() if len(defined) else (None, None)
    return Estimate(round(float(draws[0]), 12), None if low is None or high is None else (low, high))
