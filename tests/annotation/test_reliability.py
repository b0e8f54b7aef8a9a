import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotation.agreement.reliability import MAX_BLOCKS, Bootstrap, estimate, pairs_in


def laid_out(*coders, cluster_size=1):
    """One sequence of values for each coder, with None for a missing one."""
    rows = [(n, value) for n, values in enumerate(zip(*coders, strict=True)) for value in values if value is not None]
    items, values = np.array(rows, int).reshape(-1, 2).T
    return Bootstrap(items // cluster_size), pairs_in(items), values


def tally(*coders, **options):
    bootstrap, pairs, values = laid_out(*coders, **options)
    return bootstrap.tally(pairs, values)


def noisy(count, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(4, size=count)
    return [np.where(rng.random(count) < 0.2, rng.integers(4, size=count), truth) for _ in range(2)]


def test_alpha_matches_the_published_example_with_four_coders_and_missing_values():
    """Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: nominal alpha is 0.743."""
    matrix = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    coders = [[None if mark == "." else int(mark) for mark in row] for row in matrix]
    assert estimate(tally(*coders).alpha()).value == pytest.approx(0.743, abs=0.0005)


labelled_twice = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=40).filter(
    lambda pairs: len({value for pair in pairs for value in pair}) > 1
)


@given(labelled_twice)
def test_kappa_matches_scikit_learn(pairs):
    first, second = zip(*pairs, strict=True)
    assert estimate(tally(first, second).kappa()).value == pytest.approx(cohen_kappa_score(first, second))


@given(st.lists(st.tuples(*[st.none() | st.integers(0, 3)] * 3), min_size=1, max_size=20))
def test_one_class_against_the_rest_is_alpha_on_yes_and_no(items):
    coders = list(zip(*items, strict=True))
    bootstrap, pairs, values = laid_out(*coders)
    for category, found in bootstrap.each_against_the_rest(pairs, values).items():
        binary = [[None if value is None else int(value == category) for value in coder] for coder in coders]
        assert estimate(found.alpha()).value == pytest.approx(estimate(tally(*binary).alpha()).value)


@pytest.mark.parametrize("coders", [([], []), ([1, None], [None, 1]), ([2, 2, 2], [2, 2, 2])])
def test_without_shared_items_or_a_second_class_there_is_no_figure(coders):
    found = tally(*coders)
    assert estimate(found.kappa()) == estimate(found.alpha()) == (None, None)


def test_one_cluster_gives_a_value_but_no_interval():
    assert estimate(tally([0, 1, 1, 0], [0, 1, 0, 0], cluster_size=4).kappa()) == (0.5, None)


def test_repeating_items_within_their_clusters_does_not_narrow_the_interval():
    coders = noisy(100)
    repeated = [np.repeat(values, 5) for values in coders]
    assert estimate(tally(*repeated, cluster_size=5).kappa()) == estimate(tally(*coders).kappa())


@pytest.mark.parametrize("count", [300, 5 * MAX_BLOCKS])
def test_the_interval_is_as_wide_as_fresh_samples_are_spread(count):
    low, high = estimate(tally(*noisy(count)).kappa()).interval
    fresh = [cohen_kappa_score(*noisy(count, seed)) for seed in range(1, 120)]
    assert high - low == pytest.approx(2 * 1.96 * np.std(fresh), rel=0.2)
