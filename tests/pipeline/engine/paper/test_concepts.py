from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine.paper.concepts import tag_concepts
from pipeline.engine.paper.gazetteers import KINDS, built_in
from pipeline.engine.paper.sections import tag_sections
from vignettes.segment import segment

TERMS = built_in()


def concepts(text, gazetteers=TERMS):
    document = segment(text)
    tag_concepts(document, gazetteers)
    return "; ".join(f"{text[c.start : c.end]}={c.kind}" for s in document.sentences for c in s.concepts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There is 2+ pitting edema.", "2+=qualifier; pitting=qualifier; edema=finding"),
        ("Patellar reflexes are 2+.", "Patellar reflexes=system; 2+=finding"),
        ("Grip strength is 4/5.", "Grip strength=system; 4/5=finding"),
        ("A 3-cm lump and a 2 x 4 mm ulcer.", "3-cm=qualifier; lump=finding; 2 x 4 mm=qualifier; ulcer=finding"),
        ("A grade 3/6 murmur.", "grade 3/6=qualifier; murmur=finding"),
        ("It was 120/80 mm Hg, then 90 mm Hg, on 3/5/2020.", ""),
        ("A wart on the dorsum of the left thumb.", "wart=finding; dorsum of the left thumb=location"),
        ("The left knee is swollen.", "left knee=system; swollen=finding"),
        ("A rash on both knees.", "rash=finding; both knees=location"),
        ("A rash on the neck, chin, and scalp.", "rash=finding; neck=location; chin=location; scalp=location"),
        ("PALPATION OF THE\nLIVER", "PALPATION=technique; LIVER=system"),
        ("Rebound\u200b tenderness", "Rebound\u200b tenderness=finding"),
        ("A tender mass.", "tender=finding; mass=finding"),  # the paper's fault
    ],
)
def test_terms_and_values_are_matched_and_grouped(text, expected):
    assert concepts(text) == expected


def test_an_edited_gazetteer_takes_effect_even_in_place():
    gazetteers = {"finding": ["", "  "]}
    assert concepts("Two Zed’s (odd) signs.", gazetteers) == ""
    gazetteers["finding"].append("zed's (odd) sign")
    assert concepts("Two Zed’s (odd) signs.", gazetteers) == "Zed’s (odd) signs=finding"


def test_the_shipped_lists_are_tidy():
    assert tuple(TERMS) == KINDS
    for terms in TERMS.values():
        assert terms == sorted({" ".join(term.lower().split()) for term in terms} - {""})


@given(
    st.lists(
        st.sampled_from(["left", "knee", "of", "the", "2+", "3", "cm", "x", "edema", "pulse", "both", ",", "exam"])
    )
)
def test_concepts_are_ordered_whole_words_that_never_overlap(words):
    document = segment(" ".join(words))
    tag_concepts(document, TERMS)
    for sentence in document.sentences:
        assert all(a.end <= b.start for a, b in pairwise(sentence.concepts))
        assert {c.start for c in sentence.concepts} <= {token.start for token in sentence.tokens}
        assert {c.end for c in sentence.concepts} <= {token.end for token in sentence.tokens}


def test_each_sentence_gets_its_section_and_a_given_one_stays():
    sentences = {
        "A 61-year-old baker comes to the clinic because of a sore heel.": "complaint",
        "She has had gout since her forties.": "history",
        "Her pulse is 64/min.": "vitals",
        "Examination shows a swollen heel.": "examination",
        "The toes are warm.": "examination",
        "Serum urate is 9.1 mg/dL.": "laboratory",
        "An x-ray of the heel shows erosions.": "diagnostic",
        "Microscopic examination of the fluid shows crystals.": "laboratory",
        "Which drug should she take?": "other",
    }
    document = segment(" ".join(sentences))
    tag_concepts(document, TERMS)
    tag_sections(document)
    assert [sentence.section for sentence in document.sentences] == list(sentences.values())
    document.sentences[3].section = "history"
    tag_sections(document)
    assert document.sentences[3].section == "history"
