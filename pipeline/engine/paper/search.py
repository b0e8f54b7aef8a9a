"""Choosing features and settings for one type of sign: the paper's hill-climbing, and section 6's joint search.

A candidate's score is its accuracy in cross-validation by vignette. Every limit is a count and not a time, so the
same rows and seed give the same choice on any machine.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pipeline.engine.memory.instances import Instances, Queries
from pipeline.engine.memory.settings import ALGORITHMS, METRICS, VOTINGS, WEIGHTINGS, Settings
from pipeline.engine.paper.features import FEATURES, NUMERIC

MOST_ROWS = 4000  # of one type of sign; a larger memory is searched on a sample of its vignettes
FOLDS = 5
FEWEST_ROWS = 30  # fewer cannot tell settings apart
PASSES = 2  # of hill-climbing over the features
POPULATION, GENERATIONS = 12, 12

OPTIONS: dict[str, Sequence[Any]] = {
    "algorithm": list(ALGORITHMS),
    "metric": list(METRICS),
    "voting": list(VOTINGS),
    "k": (1, 3, 5, 7, 11, 15, 21),
    "weighting": list(WEIGHTINGS),
    "threshold": (1, 2, 5),
    "numeric": ((), NUMERIC),
    "tribl_depth": (1, 2, 3),
}


class Choice(NamedTuple):
    settings: Settings
    method: str = "none"  # the search that found them
    accuracy: float | None = None  # on the folds that chose them, so it flatters


class Trial:
    """Folds of some rows, on which any settings can be scored. Rows of one vignette share a fold."""

    def __init__(self, rows: np.ndarray, labels: np.ndarray, vignettes: np.ndarray, rng: random.Random) -> None:
        names = sorted(set(vignettes.tolist()))
        rng.shuffle(names)
        rank_of = {name: n for n, name in enumerate(names)}
        ranks = np.array([rank_of[name] for name in vignettes.tolist()])
        sample = np.sort(np.argsort(ranks, kind="stable")[:MOST_ROWS])
        folds = ranks[sample] % FOLDS
        self._folds = []
        for fold in np.unique(folds):
            train, test = sample[folds != fold], sample[folds == fold]
            if len(train):
                instances = Instances(rows[train], labels[train].tolist())
                self._folds.append((Queries(instances, rows[test]), np.array(instances.classes), labels[test]))
        self.size = sum(len(key) for _, _, key in self._folds)
        self._scores: dict[Settings, float] = {}

    def score(self, settings: Settings) -> float:
        if len(settings.ignored) == len(FEATURES):
            return 0.0
        if settings not in self._scores:
            right = sum(
                np.count_nonzero(classes[queries.classify(settings).winners] == key)
                for queries, classes, key in self._folds
            )
            self._scores[settings] = right / self.size
        return self._scores[settings]


def hill_climb(trial: Trial, start: Settings, rng: random.Random, report: Callable[[float], None]) -> Settings:
    """Settings and features in turn, each with the other held still, keeping any one change that scores higher."""
    best = start
    for done in range(PASSES):
        before = best = _climb_options(trial, best)
        for feature in reversed(range(len(FEATURES))):
            report((done + 1 - feature / len(FEATURES)) / PASSES)
            best = max(best, _toggled(best, [feature]), key=trial.score)
        if best == before:
            break
    return best


def joint_search(trial: Trial, start: Settings, rng: random.Random, report: Callable[[float], None]) -> Settings:
    """A genetic algorithm over features and settings together, after Daelemans et al. (2003)."""
    population = [start, *_founders(start, rng)]
    for generation in range(GENERATIONS):
        report(generation / GENERATIONS)
        population = sorted(dict.fromkeys(population), key=trial.score, reverse=True)[: POPULATION // 2]
        population += [_child(rng.choice(population), rng.choice(population), rng) for _ in range(POPULATION)]
    return max(population, key=trial.score)


SEARCHES = {"hill": hill_climb, "joint": joint_search}


def choose(
    rows: np.ndarray,
    labels: np.ndarray,
    vignettes: np.ndarray,
    start: Settings,
    methods: Sequence[str],
    seed: int,
    report: Callable[[float], None],
) -> Choice:
    """The best that any of the methods finds, or ``start`` where there is too little to go by."""
    if not methods or len(rows) < FEWEST_ROWS:
        return Choice(start)
    trial = Trial(rows, labels, vignettes, random.Random(seed))
    if not trial.size:  # one vignette makes no folds
        return Choice(start)
    choices = []
    for n, method in enumerate(methods):
        found = SEARCHES[method](trial, start, random.Random(seed), _part(report, n, len(methods)))
        choices.append(Choice(found, method, trial.score(found)))
    return max(choices, key=lambda choice: trial.score(choice.settings))


def _part(report: Callable[[float], None], n: int, parts: int) -> Callable[[float], None]:
    return lambda done: report((n + done) / parts)


def _climb_options(trial: Trial, best: Settings) -> Settings:
    for name, values in OPTIONS.items():
        if name != "tribl_depth" or best.algorithm == "tribl":
            best = max([best, *(replace(best, **{name: value}) for value in values)], key=trial.score)
    return best


def _toggled(settings: Settings, features: Sequence[int]) -> Settings:
    return replace(settings, ignored=tuple(set(settings.ignored) ^ set(features)))


def _founders(start: Settings, rng: random.Random) -> Iterator[Settings]:
    for _ in range(2 * POPULATION):
        drawn = replace(start, **{name: rng.choice(values) for name, values in OPTIONS.items()})
        yield _toggled(drawn, rng.sample(range(len(FEATURES)), rng.randrange(len(FEATURES) // 3)))


def _child(mother: Settings, father: Settings, rng: random.Random) -> Settings:
    """Each option and feature from either parent, and then one option and a few features changed."""
    options = {name: getattr(rng.choice((mother, father)), name) for name in OPTIONS}
    changed = rng.choice(list(OPTIONS))
    options[changed] = rng.choice(OPTIONS[changed])
    ignored = tuple(n for n in range(len(FEATURES)) if n in rng.choice((mother, father)).ignored)
    return _toggled(replace(mother, ignored=ignored, **options), rng.sample(range(len(FEATURES)), 3))
