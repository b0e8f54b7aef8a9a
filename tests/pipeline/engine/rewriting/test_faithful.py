import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from annotation.scheme import BUILT_IN
from conjoin import analyze
from pipeline.engine.rewriting import MAX_SIMPLE, rewrite
from tests.pipeline.engine.notation import labelled
from vignettes.segment import segment

HERE = Path(__file__).parent


def lines(name):
    return [line for line in (HERE / name).read_text("utf-8").splitlines() if line and not line.startswith("#")]


EXAMPLES = [json.loads(line) for line in lines("rewrites.jsonl")]
CASES = list(zip(lines("cases.txt")[::2], map(str.strip, lines("cases.txt")[1::2]), strict=True))


def rewritten(notation, scheme=BUILT_IN):
    document = labelled(notation, scheme)
    rewrite(document, scheme)
    return document.sentences[0]


def texts(sentence):
    return [simple.text for simple in sentence.simple]


def reasons(step):
    return [why for _, why in step.kept] + [why for child in step.children for why in reasons(child)]


@pytest.mark.parametrize(("example", "notation"), list(zip(EXAMPLES, lines("labels.txt"), strict=True)))
def test_examples(example, notation):
    assert labelled(notation).text == example["text"]
    assert texts(rewritten(notation)) == example["expected"]


@pytest.mark.parametrize(("notation", "expected"), CASES)
def test_cases(notation, expected):
    sentence = rewritten(notation)
    if expected.startswith("whole: "):
        assert texts(sentence) == [labelled(notation).text]
        assert expected.removeprefix("whole: ") in " ".join(reasons(sentence.steps))
    else:
        assert texts(sentence) == expected.split(" | ")


def test_every_class_has_two_cases():
    counts = Counter(label for notation, _ in CASES for label in {sign.label for sign in labelled(notation).signs})
    assert [name for name in BUILT_IN if counts[name] < 2] == []


def test_a_team_class_rewrites_like_its_built_in_class():
    scheme = BUILT_IN | {"DRUGS": replace(BUILT_IN["CMN1"], name="DRUGS")}
    sentence = rewritten("He takes [aspirin] and{DRUGS} [digoxin].", scheme)
    assert texts(sentence) == ["He takes aspirin.", "He takes digoxin."]
    assert sentence.steps.label == "DRUGS"


def test_mended_and_restored_words_point_to_their_originals():
    notation = "[Her pulse is 64/min] and{CMV5} [respirations 12/min]."
    text, second = labelled(notation).text, rewritten(notation).simple[1]
    assert [(word.text, text[word.start : word.end]) for word in second.words[:3]] == [
        ("Her", "Her"),
        ("respirations", "respirations"),
        ("are", "is"),
    ]


def test_steps_form_a_tree_with_the_outermost_split_first():
    root = rewritten("[He has [gout] and{CMN1} [asthma]], and{CCV} [he takes [aspirin] or{CMN1} [naproxen]].").steps
    first, second = root.children
    assert (root.label, first.label, first.text) == ("CCV", "CMN1", "He has gout and asthma.")
    assert [child.text for child in first.children] == ["He has gout.", "He has asthma."]
    assert (second.children, len(second.kept)) == ([], 1)


def test_past_the_limit_inner_coordinations_stay_whole():
    items = ",{CMN1} ".join(f"[[red],{{CLA}} [raised] spot{n}]" for n in range(20))
    sentence = rewritten(f"He has {items}.")
    assert len(sentence.simple) == MAX_SIMPLE
    assert texts(sentence)[0] == "He has red spot0."
    assert texts(sentence)[-1] == "He has red, raised spot19."
    assert "more than 32" in reasons(sentence.steps)[0]


def test_unlabelled_sentences_stand_exactly_as_written():
    document = segment("He has a cough and\na fever that will not\u200b go. She is well.")
    rewrite(document, BUILT_IN)
    assert [texts(each) for each in document.sentences] == [
        [document.text[s.start : s.end]] for s in document.sentences
    ]
    assert reasons(document.sentences[0].steps) == ["It has no class yet."]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_examples_from_their_text_alone(example):
    [sentence] = analyze(example["text"]).sentences
    assert texts(sentence) == example["expected"]
