"""How much a feature says about the class, from its table of counts (a row for each value, a column for each class)."""

import numpy as np

from pipeline.engine.memory.settings import EPSILON

BINS = 20


def weight(counts: np.ndarray, weighting: str) -> float:
    if weighting == "none":
        return 1.0
    by_value, by_class = counts.sum(axis=1), counts.sum(axis=0)
    total = by_class.sum()
    if weighting in ("chi_square", "shared_variance"):
        expected = np.outer(by_value, by_class) / total
        chi_square = float(_sum(((expected - counts) ** 2 / expected).ravel()))
        freedom = min(counts.shape) - 1
        return chi_square if weighting == "chi_square" else chi_square / (total * freedom) if freedom else 0.0
    remaining = _sum(_entropy(counts / by_value[:, None]) * by_value / total)
    gain = max(0.0, float(_entropy(by_class / total) - remaining))
    if weighting == "information_gain":
        return gain
    split = float(_entropy(by_value / total))
    return gain / split if split >= EPSILON else 0.0


def binned(counts: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """A numeric feature's counts, in bins that hold equally many distinct values."""
    ordered = counts[np.argsort(numbers, kind="stable")]
    return np.array([part.sum(axis=0) for part in np.array_split(ordered, min(BINS, len(ordered)))])


def _entropy(shares: np.ndarray) -> np.ndarray:
    return -_sum(shares * np.log2(shares, out=np.zeros_like(shares), where=shares > 0))


def _sum(terms: np.ndarray) -> np.ndarray:
    """Added strictly from left to right: which distances tie depends on the last bit of each weight."""
    return terms.cumsum(axis=-1)[..., -1]
