import random

import numpy as np
import pytest

from pipeline.engine.memory.settings import Settings
from pipeline.engine.paper import search
from pipeline.engine.paper.features import FEATURES
from pipeline.engine.paper.search import Choice, Trial, choose

POOR = Settings("igtree", "none")  # matches the noisy columns first


def task(vignettes):
    """Sixty rows whose class is their tenth value; the other values are noise."""
    rows = np.random.default_rng(0).integers(0, 3, (60, len(FEATURES))).astype(str).astype(object)
    return rows, rows[:, 9], np.arange(60) % vignettes


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(search, "FOLDS", 2)
    monkeypatch.setattr(search, "GENERATIONS", 2)


@pytest.mark.parametrize("method", search.SEARCHES)
def test_a_search_finds_better_settings_and_the_same_ones_each_time(method):
    reports = []
    choice = choose(*task(20), POOR, [method], 1, reports.append)
    assert Trial(*task(20), random.Random(1)).score(POOR) < 0.6
    assert (choice.method, choice.accuracy) == (method, 1.0)
    assert choice == choose(*task(20), POOR, [method], 1, lambda done: None)
    assert reports == sorted(reports)
    assert 0 <= reports[0] < reports[-1] <= 1


def test_a_vignettes_rows_never_vote_for_each_other():
    rows, _, vignettes = task(20)
    own_class = vignettes.astype(str).astype(object)
    rows[:, 0] = own_class
    assert Trial(rows, own_class, vignettes, random.Random(0)).score(Settings()) == 0


def test_a_large_memory_is_searched_on_a_sample(monkeypatch):
    monkeypatch.setattr(search, "MOST_ROWS", 30)
    assert Trial(*task(20), random.Random(0)).size == 30


def test_one_vignette_is_too_little_to_search():
    assert choose(*task(1), POOR, ["hill"], 0, lambda done: None) == Choice(POOR)
