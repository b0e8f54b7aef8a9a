"""From distances to classes: shells of equal distance, their votes, and ties."""

from typing import NamedTuple

import numpy as np

from pipeline.engine.memory.settings import EPSILON, Settings


class Voters(NamedTuple):
    """Stored rows near some queries, as parallel arrays."""

    query: np.ndarray
    row: np.ndarray
    distance: np.ndarray
    shell: np.ndarray  # 0 for the query's nearest distance, 1 for the next, ...

    def where(self, kept: np.ndarray) -> "Voters":
        return Voters(*(part[kept] for part in self))


class Votes(NamedTuple):
    winners: np.ndarray
    scores: np.ndarray  # a row for each query, a column for each class
    shells: np.ndarray  # how many shells voted: k, or one more where that broke a tie


def nearest(distances: np.ndarray, shells: int) -> Voters:
    """For each row of distances, the columns in its nearest shells, nearest first. Infinity marks no candidate."""
    ordered = np.sort(distances, axis=1)
    width = 8 * shells
    while True:
        with np.errstate(invalid="ignore"):  # between two infinities
            steps = np.diff(ordered[:, :width], axis=1, prepend=ordered[:, :1]) >= EPSILON
        shell = steps.cumsum(axis=1)
        inside = (shell < shells) & np.isfinite(ordered[:, :width])
        if width >= ordered.shape[1] or not inside[:, -1].any():
            break
        width *= 8
    farthest = ordered[np.arange(len(ordered)), inside.sum(axis=1) - 1]
    query, row = np.divmod(np.flatnonzero(distances <= farthest[:, None]), distances.shape[1])
    row = row[np.lexsort((distances[query, row], query))]
    return Voters(query, row, distances[query, row], shell[inside])


def vote(voters: Voters, labels: np.ndarray, frequencies: np.ndarray, counted: np.ndarray, settings: Settings) -> Votes:
    """Each query's class. The voters of a ``counted`` query are all in one shell, and each has one vote."""
    shape = (len(counted), settings.k + 1, len(frequencies))
    cells = np.ravel_multi_index((voters.query, voters.shell, labels[voters.row]), shape)
    counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    distances = np.full(shape[:2], np.inf)
    np.minimum.at(distances, (voters.query, voters.shell), voters.distance)

    def ballot(queries: np.ndarray, shells: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        strengths = np.where(counted[queries, None], 1.0, _strengths(distances[queries, :shells], settings))
        kept = counts[queries, :shells]
        scores = (kept * strengths[:, :, None]).sum(axis=1)
        return (*_pick(scores, kept.sum(axis=1) > 0, frequencies), scores)

    winners, tied, scores = ballot(np.arange(len(counted)), settings.k)
    shells = np.full(len(counted), settings.k)
    if len(again := np.flatnonzero(tied & ~counted)):
        wider_winners, still_tied, wider_scores = ballot(again, settings.k + 1)
        settled = again[~still_tied]
        winners[settled], scores[settled] = wider_winners[~still_tied], wider_scores[~still_tied]
        shells[settled] += 1
    return Votes(winners, scores, shells)


def _strengths(distances: np.ndarray, settings: Settings) -> np.ndarray:
    """The vote of one row in each shell. A shell that does not exist is infinitely far."""
    if settings.voting == "inverse_distance":
        return 1 / (distances + EPSILON)
    if settings.voting == "exponential_decay":
        decayed = np.exp(-settings.decay * distances)
        return np.where(decayed > 0, decayed, EPSILON)
    strengths = np.ones_like(distances)
    if settings.voting == "inverse_linear":
        full = np.isfinite(distances[:, -1])
        first, last = distances[full, :1], distances[full, -1:]
        strengths[full, 1:] = (last - distances[full, 1:]) / (last - first)
    return strengths


def _pick(scores: np.ndarray, present: np.ndarray, frequencies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The winners, and where they tied. A tie goes to the commoner class, and then to the one stored first."""
    winners = present.argmax(axis=1)
    best = np.full(len(scores), -np.inf)
    tied = np.zeros(len(scores), bool)
    for label in np.flatnonzero(present.any(axis=0)):
        score = np.where(present[:, label], scores[:, label], np.nan)
        ahead = score > best
        level = ~ahead & (best - score < EPSILON)
        winners[ahead | (level & (frequencies[label] > frequencies[winners]))] = label
        best[ahead] = score[ahead]
        tied = (tied | level) & ~ahead
    return winners, tied
