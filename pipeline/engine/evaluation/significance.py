"""Approximate randomisation (Chinchor 1992), and the paper's ranking of systems by it."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05
SHUFFLES = 9_999


def p_value(a: ArrayLike, b: ArrayLike, shuffles: int = SHUFFLES, seed: int = 0) -> float:
    """The two-sided chance of totals this far apart if each pair of scores could as well have been swapped.

    ``a`` and ``b`` are two systems' scores on the same units. Prefer vignettes to signs or slots as the unit,
    since the cases of one vignette are not independent.
    """
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if first.shape != second.shape:
        raise ValueError("the two systems must be scored on the same cases")
    gaps = first - second
    random = np.random.default_rng(seed)
    shuffled = np.zeros(shuffles)
    # A swap flips a gap's sign, so among gaps of one size only the number of swaps matters.
    for size, count in zip(*np.unique(np.abs(gaps[gaps != 0]), return_counts=True), strict=True):
        shuffled += size * (2 * random.binomial(count, 0.5, shuffles) - count)
    as_far = np.count_nonzero(np.abs(shuffled) >= abs(gaps.sum()) - 1e-9)
    return float((as_far + 1) / (shuffles + 1))


def p_values(scores: Mapping[str, Sequence[float]]) -> dict[tuple[str, str], float]:
    """The p-value of every pair of systems, under both orders of their names."""
    pairs = {(a, b): p_value(scores[a], scores[b]) for a, b in combinations(scores, 2)}
    return pairs | {(b, a): p for (a, b), p in pairs.items()}


def ranking(totals: Mapping[str, float], p: Mapping[tuple[str, str], float]) -> list[tuple[int, str, int, int]]:
    """(rank, system, wins, losses), best first. Systems with the same significant wins less losses share a rank."""
    beaten = [(a, b) for (a, b), chance in p.items() if chance <= ALPHA and totals[a] > totals[b]]
    wins = {name: sum(a == name for a, _ in beaten) for name in totals}
    losses = {name: sum(b == name for _, b in beaten) for name in totals}
    margins = sorted({wins[name] - losses[name] for name in totals}, reverse=True)
    ranked = [(margins.index(wins[name] - losses[name]) + 1, name, wins[name], losses[name]) for name in totals]
    return sorted(ranked, key=lambda row: (row[0], -totals[row[1]]))
