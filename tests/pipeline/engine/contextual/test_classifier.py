from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual import encode, find_conjoins
from pipeline.engine.coordination import overlap, within
from tests.pipeline.engine.contextual.reading import analysed, finished, signs, words
from vignettes import jsonl
from vignettes.segment import segment


@pytest.fixture(scope="module")
def starter():
    """The key and our output for part of the starter corpus, which the encoder never saw."""
    paths = sorted((Path(__file__).parents[4] / "conjoin/starter").glob("*.jsonl"))
    documents = [each for path in paths for each in jsonl.read(path.read_text(encoding="utf-8").splitlines())]
    key = [document for document in documents if any(sign.label for sign in document.signs)][::3]
    return key, finished([document.unlabelled() for document in key])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There are no rubs or gallops.", [("CLN", "rubs", "gallops")]),
        ("Her gait is slow, and her voice is weak.", [("CCV", "Her gait is slow", "her voice is weak")]),
        ("He drives a bus but does not smoke.", [("CMV1", "drives a bus", "does not smoke")]),
        ("On waking, she had a red, itchy eye.", [("SMAdv1", "On waking", None), ("CLA", "red", "itchy")]),
        ("Spells last between 5 and 10 minutes.", [("COMB", "5", "10")]),
        ("Stool and blood cultures are pending.", [("CMN2", "Stool", "blood")]),
        ("HE HAS NO FEVER OR CHILLS", [("CLN", "FEVER", "CHILLS")]),
    ],
)
def test_classes_and_conjoins(text, expected):
    assert signs(analysed(text)) == expected


def test_sections():
    text = "A 30-year-old man comes in with a cough. His pulse is 90/min. The throat is red. A chest x-ray is clear."
    assert [s.section for s in analysed(text).sentences] == ["complaint", "vitals", "examination", "diagnostic"]


def test_conjoins_follow_the_class_that_a_person_picks():
    text = "A rash covers her left arm and upper back."
    assert signs(analysed(text, labels=["CIN"])) == [("CIN", "left arm", "upper back")]
    assert signs(analysed(text, labels=["CLN"])) == [("CLN", "arm", "upper")]
    assert signs(analysed(text, labels=["SMN"])) == [("SMN", None, "upper back")]
    assert signs(analysed(text, labels=["NONE"])) == [("NONE", None, None)]


def test_a_label_that_is_kept_gets_the_models_confidence_in_it():
    (sign,) = analysed("There are no rubs or gallops.", labels=["CMP"]).signs
    assert (sign.label, sign.ranking[0][0], len(sign.ranking)) == ("CMP", "CLN", 5)
    assert sign.confidence < 0.05


def test_a_given_span_stays_and_its_neighbour_shares_it():
    document = segment("She has fever, severe pain in the hip, and a limp.")
    first, second = document.signs
    first.label = second.label = "CMN1"
    first.right = (15, 37)
    find_conjoins([document], encode([document]), BUILT_IN)
    assert signs(document) == [
        ("CMN1", "fever", "severe pain in the hip"),
        ("CMN1", "severe pain in the hip", "a limp"),
    ]


def test_an_added_class_has_the_conjoins_of_the_class_that_it_is_like():
    scheme = BUILT_IN | {"DRUGS": replace(BUILT_IN["CMN1"], name="DRUGS")}
    document = analysed("He takes oral iron and folic acid.", scheme=scheme, labels=["DRUGS"])
    assert signs(document) == [("DRUGS", "oral iron", "folic acid")]


def test_a_class_that_the_scheme_lacks_is_never_suggested():
    scheme = {name: definition for name, definition in BUILT_IN.items() if name != "CLN"}
    (sign,) = analysed("There are no rubs or gallops.", scheme=scheme).signs
    assert "CLN" not in dict(sign.ranking)
    assert sign.label in scheme


def test_accuracy_and_calibration_on_unseen_vignettes(starter):
    pairs = [pair for key, ours in zip(*starter, strict=True) for pair in zip(key.signs, ours.signs, strict=True)]
    right = np.array([key.label == ours.label for key, ours in pairs])
    confidence = np.array([ours.confidence for _, ours in pairs])
    assert right.mean() > 0.85
    assert abs(confidence.mean() - right.mean()) < 0.04
    assert right[confidence > 0.95].mean() > 0.95
    assert right[confidence < 0.8].mean() < right[confidence >= 0.8].mean() - 0.1


def test_spans_nest_and_rankings_lead_with_the_label(starter):
    for document in starter[1]:
        spans = [span for sign in document.signs for span in (sign.left, sign.right) if span]
        assert all(within(a, b) or within(b, a) or not overlap(a, b) for a, b in combinations(spans, 2))
        assert all(sign.ranking[0] == (sign.label, sign.confidence) for sign in document.signs)


PIECES = [
    "and",
    "or",
    "but",
    ",",
    ";",
    "no",
    "rash",
    "pale",
    "is",
    "the",
    "(",
    '"',
    "2+",
    "😀",
    ".",
    "\n",
    "\x00",
    "\u200b",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.lists(st.sampled_from([None, *BUILT_IN]), max_size=6))
def test_any_words_with_any_labels_give_spans_on_the_right_sides(pieces, labels):
    document = analysed(" ".join(pieces), labels=labels)
    for sign, label in zip(document.signs, labels, strict=False):
        assert label in (None, sign.label)
    for sign in document.signs:
        sides, sentence = BUILT_IN[sign.label].sides, document.sentence_at(sign.start)
        assert not sign.left or ("left" in sides and sentence.start <= sign.left[0] < sign.left[1] <= sign.start)
        assert not sign.right or ("right" in sides and sign.end <= sign.right[0] < sign.right[1] <= sentence.end)
        assert 0 < sign.confidence <= 1


def test_a_list_longer_than_the_encoder_reads_at_once():
    document = analysed("She reports " + "fever, nausea, cough, " * 60 + "and a rash.")
    assert all(sign.label for sign in document.signs)
    assert words(document, document.signs[-1].right) == "a rash"
