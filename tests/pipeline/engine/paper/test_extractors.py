import re

import pytest

from annotation.scheme import BUILT_IN
from pipeline.engine.evaluation.outcomes import slot_values
from pipeline.engine.paper import basic, patterns
from pipeline.engine.paper.concepts import tag_concepts
from pipeline.engine.paper.gazetteers import KINDS, built_in
from pipeline.engine.rewriting import PAPER, rewrite
from vignettes.document import Concept
from vignettes.segment import segment
from vignettes.tokens import tokens_of


def rows(extractor, text, *labels, first=False, section="examination"):
    """Each label is a class, its left span's words and its right span's, for the next sign."""
    document = segment(text)
    for sign, (label, left, right) in zip(document.signs, labels, strict=False):
        sign.label = label
        sign.left = list(re.compile(left).finditer(text, 0, sign.start))[-1].span() if left else None
        sign.right = re.compile(right).search(text, sign.end).span() if right else None
    for sentence in document.sentences:
        sentence.section = section
    tag_concepts(document, built_in())
    rewrite(document, BUILT_IN, PAPER)
    extractor.extract(document, first)
    return [{slot: words for slot, words in slot_values(row, text).items() if words} for row in document.findings]


def test_basic_gives_every_finding_the_first_of_each_concept_until_the_sentence_is_split():
    text = "There is mild edema of the ankle and a rash on the neck."
    edema = {"finding": "edema", "location": "ankle", "qualifier": "mild"}
    assert rows(basic, text) == [edema, edema | {"finding": "rash"}]
    assert rows(basic, text, first=True) == [edema]
    split = ("CMN1", "mild edema of the ankle", "a rash on the neck")
    assert rows(basic, text, split, first=True) == [edema, {"finding": "rash", "location": "neck"}]


def test_basic_takes_a_technique_and_nothing_else_from_an_adverbial():
    found = rows(basic, "On palpation of the neck, there is a lump.", ("SMAdv1", "On palpation of the neck", None))
    assert found == [{"finding": "lump", "technique": "palpation"}]


def test_basic_knows_only_no_and_lets_it_deny_the_whole_sentence():
    assert [row.get("qualifier") for row in rows(basic, "There is edema but no rash.")] == ["none", "none"]
    split = ("CMN1", "edema", "no rash")
    assert [row.get("qualifier") for row in rows(basic, "There is edema but no rash.", split)] == [None, "none"]
    assert rows(basic, "The spleen is not enlarged.") == [{"finding": "enlarged", "system": "spleen"}]


def test_splitting_multiplies_places_but_counts_no_finding_twice():
    places = rows(basic, "There is a rash on the neck and scalp.", ("CIN", "neck", "scalp"))
    assert [row["location"] for row in places] == ["neck", "scalp"]
    assert rows(basic, "A rash appeared and spread.", ("CMV1", "appeared", "spread")) == [{"finding": "rash"}]


def test_a_concept_that_a_split_cuts_keeps_only_the_words_that_are_left():
    found = rows(basic, "There is a rash on the upper and lower limbs.", ("CLA", "upper", "lower"))
    assert [row["location"] for row in found] == ["upper", "lower limbs"]
    found = rows(basic, "There is a rash on the left arm and leg.", ("CIN", "arm", "leg"))
    assert [row["location"] for row in found] == ["left arm", "leg"]


@pytest.mark.parametrize(
    "text",
    [
        "Percussion over the flank gives dullness.",
        "Percussion of the flank gives dullness.",
        "Flank skin is dullness.",
        "Dullness is plain at the flank.",
        "Flank percussion is dullness.",
        "Dullness in the whole flank.",
        "The flank is dullness.",
        "There is flank dullness.",
    ],
)
def test_each_of_the_papers_location_rules(text):
    kinds = dict(zip(["dullness", "percussion", "skin", "flank", "whole"], KINDS, strict=True))
    document = segment(text)
    sentence = document.sentences[0]
    sentence.section = "examination"
    sentence.concepts = [Concept(t.start, t.end, kinds[w]) for t in tokens_of(text) if (w := t.text.lower()) in kinds]
    patterns.extract(document)
    assert document.findings[0].words("location", text).lower() == "flank"


def test_patterns_relate_each_finding_but_miss_what_coordination_shares():
    found = rows(patterns, "Cardiac examination shows a harsh murmur at the apex and no rubs or gallops.")
    shared = {"technique": "examination", "system": "cardiac"}
    assert found == [
        shared | {"finding": "murmur", "location": "apex", "qualifier": "harsh"},
        shared | {"finding": "rubs", "qualifier": "none"},
        shared | {"finding": "gallops"},
    ]


@pytest.mark.parametrize("extractor", [basic, patterns])
def test_only_examination_sentences_give_rows(extractor):
    assert rows(extractor, "She has had a rash.", section="history") == []
    assert len(rows(extractor, "Rash, edema.", first=True)) == 1
