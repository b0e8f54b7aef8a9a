"""The learner as a scikit-learn estimator."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from pipeline.engine.memory.instances import Answers, Instances, Queries
from pipeline.engine.memory.settings import Settings

CHUNK = 1024  # queries classified at once, which bounds the memory used


class Decision(NamedTuple):
    ranking: list[tuple[Any, float]]  # the classes that got votes and their shares, the winner first
    voters: list[tuple[int, float]]  # the training rows that voted and their distances, the nearest first


class MemoryClassifier(ClassifierMixin, BaseEstimator):
    """IB1, IGTREE, TRIBL or TRIBL2 over rows of symbols. The parameters are those of ``Settings``.

    Values are compared as strings, so ``3`` and ``3.0`` differ unless their column is ``numeric``.
    """

    def __init__(
        self,
        algorithm: str = "ib1",
        weighting: str = "gain_ratio",
        metric: str = "overlap",
        k: int = 1,
        voting: str = "majority",
        numeric: Sequence[int] = (),
        ignored: Sequence[int] = (),
        threshold: int = 1,
        tribl_depth: int = 1,
        decay: float = 1.0,
    ) -> None:
        self.algorithm = algorithm
        self.weighting = weighting
        self.metric = metric
        self.k = k
        self.voting = voting
        self.numeric = numeric
        self.ignored = ignored
        self.threshold = threshold
        self.tribl_depth = tribl_depth
        self.decay = decay

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = _symbols(X), column_or_1d(y, warn=True)
        check_consistent_length(rows, labels)
        if not len(rows):
            raise ValueError("there are no rows to store")
        columns = set(range(rows.shape[1]))
        if not columns >= {*self.numeric, *self.ignored} or not columns - set(self.ignored):
            raise ValueError(f"numeric and ignored must name columns below {len(columns)}, and leave one in use")
        self.settings_ = Settings(**self.get_params())
        self.n_features_in_ = len(columns)
        self.instances_ = Instances(rows, labels.tolist())
        self.classes_ = np.unique(labels)
        return self

    @property
    def feature_weights_(self) -> np.ndarray:
        weighting = self.settings_.weighting
        return np.array([self.instances_.weight(n, weighting, self.settings_) for n in range(self.n_features_in_)])

    def predict(self, X: ArrayLike) -> np.ndarray:
        winners = [winner for answers in self._answers(X) for winner in answers.winners.tolist()]
        return np.array(self.instances_.classes, self.classes_.dtype)[winners]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's share of the votes. These are not calibrated: one neighbour alone gives a share of 1."""
        scores = [answers.scores for answers in self._answers(X)]
        stacked = np.vstack([np.empty((0, len(self.classes_))), *scores])[:, np.argsort(self.instances_.classes)]
        return stacked / stacked.sum(axis=1, keepdims=True)

    def decide(self, X: ArrayLike, most_voters: int | None = None) -> Iterator[Decision]:
        """Each row's answer, with the votes and voters behind it."""
        for winners, scores, voters in self._answers(X):
            bounds = np.searchsorted(voters.query, np.arange(len(winners) + 1))
            shares = scores / scores.sum(axis=1, keepdims=True)
            for winner, share, (start, end) in zip(winners, shares, pairwise(bounds), strict=True):
                others = sorted(set(share.nonzero()[0]) - {winner}, key=lambda n: (-share[n], n))
                rows, distances = voters.row[start:end][:most_voters], voters.distance[start:end][:most_voters]
                yield Decision(
                    [(self.instances_.classes[n], float(share[n])) for n in (winner, *others)],
                    list(zip(rows.tolist(), distances.tolist(), strict=True)),
                )

    def _answers(self, X: ArrayLike) -> Iterator[Answers]:
        check_is_fitted(self)
        rows = _symbols(X)
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(f"X has {rows.shape[1]} features, but {self.n_features_in_} were stored")
        for at in range(0, len(rows), CHUNK):
            yield Queries(self.instances_, rows[at : at + CHUNK]).classify(self.settings_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def _symbols(X: ArrayLike) -> np.ndarray:
    rows = np.asarray(X, dtype=object)
    if rows.ndim != 2:
        raise ValueError("X must be a table, with the same number of features in every row")
    return rows if set(map(type, rows.ravel().tolist())) <= {str} else np.frompyfunc(str, 1, 1)(rows)
