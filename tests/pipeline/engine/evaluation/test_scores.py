from copy import deepcopy
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from pipeline.engine.evaluation.outcomes import row_outcomes
from pipeline.engine.evaluation.scores import class_scores, score
from pipeline.engine.evaluation.significance import p_value, p_values, ranking
from vignettes.document import Finding
from vignettes.segment import segment

TEXT = "There are no rubs or gallops. There is edema of the hands and feet."


def at(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


@pytest.fixture
def key():
    document = segment(TEXT)
    for sentence in document.sentences:
        sentence.keyed, sentence.section = True, "examination"
    for sign, (left, right) in zip(document.signs, [("rubs", "gallops"), ("hands", "feet")], strict=True):
        sign.label, sign.left, sign.right = "CLN", at(left), at(right)
    document.findings = [
        Finding(at("rubs"), polarity="absent"),
        Finding(at("gallops"), polarity="absent"),
        Finding(at("edema"), location=at("hands")),
        Finding(at("edema"), location=at("feet")),
    ]
    return document


def test_the_key_scores_one_in_any_order_of_rows(key):
    assert {s.value for s in score([key], [replace(key, findings=key.findings[::-1])]).values()} == {1.0}


def test_a_worked_example(key):
    output = deepcopy(key)
    output.signs[0].label, output.signs[1].left = "CMN1", at("the hands")
    output.findings = [key.findings[0], Finding(at("gallops")), key.findings[3], Finding(at("hands"))]
    scores = score([key], [output])
    assert scores["class"] == scores["both conjoins exact"] == scores["absent never present"] == (1 / 2, 2)
    assert scores["slots, as the paper"] == (17 / 20, 20)
    assert scores["polarity"] == (2 / 3, 3)
    assert scores["finding F1"] == (6 / 8, 4)
    assert scores["whole row F1"] == (4 / 8, 4)
    outcomes = row_outcomes(key, output)
    assert [row.wrong_slots for row in outcomes] == [(), ("qualifier",), ("finding", "location"), (), ("finding",)]
    assert (outcomes[2].output, outcomes[4].key) == (None, None)


def test_an_affirmed_row_that_only_overlaps_a_denied_one_counts_against_it(key):
    output = replace(key, findings=[Finding(at("no rubs")), Finding(at("gallops"), polarity="uncertain")])
    assert score([key], [output])["absent never present"] == (1 / 2, 2)


def test_what_was_not_annotated_is_not_scored(key):
    output = deepcopy(key)
    output.signs[1].label, output.signs[0].left = "CMP", None
    key.signs[1].label = key.signs[0].left = key.signs[0].right = None
    key.sentences[1].keyed, key.sentences[1].section, key.findings = False, None, key.findings[:2]
    scores = score([key], [output])
    assert (scores["class"], scores["section"], scores["finding F1"]) == ((1, 1), (1, 1), (1, 2))
    assert "both conjoins exact" not in scores


def test_an_output_of_another_text_is_refused(key):
    with pytest.raises(ValueError, match="own text"):
        score([key], [segment("Something else.")])


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from("ABD")), min_size=1))
def test_class_scores_are_scikit_learns(pairs):
    ours = class_scores(pairs)
    theirs = precision_recall_fscore_support(
        *zip(*pairs, strict=True), labels=[row.label for row in ours], zero_division=np.nan
    )
    np.testing.assert_allclose(np.array([row[1:] for row in ours], float), np.transpose(theirs))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=8))
def test_the_p_value_is_that_of_trying_every_swap(pairs):
    a, b = [x for x, _ in pairs], [y for _, y in pairs]
    gaps = np.subtract(a, b)
    exact = np.mean([abs(np.dot(signs, gaps)) >= abs(gaps.sum()) for signs in product((1, -1), repeat=len(pairs))])
    assert p_value(a, b) == p_value(b, a) == pytest.approx(exact, abs=0.02)


def test_systems_that_cannot_be_told_apart_share_a_rank():
    right = {"poor": [0] * 30, "good": [1] * 29 + [0], "best": [1] * 30}
    ranked = ranking({name: sum(cases) for name, cases in right.items()}, p_values(right))
    assert ranked == [(1, "best", 1, 0), (1, "good", 1, 0), (2, "poor", 0, 2)]
