import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from pipeline.engine.memory.learner import CHUNK, MemoryClassifier
from pipeline.engine.memory.settings import ALGORITHMS

TABLE = [
    line.split()
    for line in (
        "and NN NN 1 NP",
        "and NN NN 2 NP",
        "and NN JJ 2 NP",
        "and VB VB 6 VP",
        "or NN NN 1 NP",
        "or JJ JJ 3 AP",
        "comma NN VB 9 VP",
        "comma JJ JJ 2 AP",
        "comma VB NN 7 VP",
        "comma NN NN 4 NP",
    )
]
ROWS, LABELS = [row[:-1] for row in TABLE], [row[-1] for row in TABLE]
MVDM = {"metric": "mvdm", "k": 3, "voting": "inverse_distance", "numeric": [3]}


def fitted(**options):
    return MemoryClassifier(**options).fit(ROWS, LABELS)


# The expected figures in this file were printed by TiMBL 6.5.
@pytest.mark.parametrize(
    ("weighting", "weights"),
    [
        ("none", [1, 1, 1, 1]),
        ("gain_ratio", [0.237175, 0.799053, 0.571549, 0.457213]),
        ("information_gain", [0.360964, 1.095462, 0.849022, 1.209987]),
        ("chi_square", [3.916667, 15.555556, 11.066667, 15.333333]),
        ("shared_variance", [0.195833, 0.777778, 0.553333, 0.766667]),
    ],
)
def test_weights_are_timbls(weighting, weights):
    assert fitted(weighting=weighting, numeric=[3]).feature_weights_ == pytest.approx(weights, abs=1e-6)


@pytest.mark.parametrize(
    ("options", "query", "votes", "nearest"),
    [
        ({"numeric": [3]}, "but JJ NN 12", {"VP": 1}, 1.321986),
        (MVDM, "or NN VB 5", {"NP": 3.03788, "VP": 2.88023}, 0.347194),
        (MVDM, "comma VB JJ 3", {"VP": 1.64031, "NP": 1.18819, "AP": 1.16795}, 0.609639),
        (
            {"metric": "jeffrey", "numeric": [3], "k": 3, "weighting": "shared_variance"},
            "comma VB JJ 3",
            {"AP": 2, "VP": 1},
            0.786183,
        ),
        (MVDM | {"algorithm": "tribl2"}, "but JJ NN 12", {"AP": 1}, 1.132573),
        (MVDM | {"algorithm": "tribl2"}, "and NN NN 2", {"NP": 1}, 0),
        ({"algorithm": "tribl", "numeric": [3]}, "but JJ NN 12", {"AP": 1}, 1.323090),
    ],
)
def test_votes_and_distances_are_timbls(options, query, votes, nearest):
    ((ranking, voters),) = fitted(**options).decide([query.split()])
    assert [label for label, _ in ranking] == list(votes)
    assert dict(ranking) == pytest.approx({c: vote / sum(votes.values()) for c, vote in votes.items()}, abs=1e-5)
    assert voters[0][1] == pytest.approx(nearest, abs=1e-6)
    assert {LABELS[row] for row, _ in voters} == set(votes)


def test_k_counts_distances_and_not_rows():
    learner = MemoryClassifier(weighting="none").fit([["a", "x"], ["a", "y"], ["a", "z"], ["b", "z"]], list("ABBA"))
    ((ranking, voters),) = learner.decide([["a", "new"]])
    assert voters == [(0, 1.0), (1, 1.0), (2, 1.0)]
    assert ranking == [("B", 2 / 3), ("A", 1 / 3)]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_answer_does_not_depend_on_the_other_queries(algorithm):
    rng = np.random.default_rng(0)
    rows, queries = rng.integers(0, 6, (400, 5)), rng.integers(0, 7, (CHUNK + 50, 5))
    learner = MemoryClassifier(algorithm, metric="mvdm", k=3).fit(rows, rng.integers(0, 4, 400))
    together = list(learner.decide(queries))
    for n in range(0, len(queries), 67):
        assert list(learner.decide(queries[n : n + 1])) == [together[n]]


def test_shares_follow_the_order_of_classes():
    learner = fitted(**MVDM)
    queries = [["or", "NN", "VB", "5"], ["comma", "VB", "JJ", "3"]]
    assert learner.classes_[learner.predict_proba(queries).argmax(axis=1)].tolist() == ["NP", "VP"]


def test_values_are_compared_as_strings():
    learner = MemoryClassifier().fit([[3], [3.0], ["4"]], ["whole", "decimal", "four"])
    assert learner.predict([["3"], ["3.0"], [4]]).tolist() == ["whole", "decimal", "four"]


def test_scikit_learn_can_tune_it():
    rows = [[str(n % 2), str(n)] for n in range(30)]
    search = GridSearchCV(MemoryClassifier(), {"ignored": [(0,), (1,)]}, cv=3).fit(rows, [n % 2 for n in range(30)])
    assert (search.best_params_, search.best_score_) == ({"ignored": (1,)}, 1.0)
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_).predict(rows)


@pytest.mark.parametrize("options", [{"k": 0}, {"metric": "cosine"}, {"numeric": [4]}, {"ignored": [0, 1, 2, 3]}])
def test_bad_settings_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        fitted(**options)


def test_a_row_of_the_wrong_width_is_refused():
    with pytest.raises(ValueError, match="2 features, but 4"):
        fitted().predict([["and", "NN"]])
