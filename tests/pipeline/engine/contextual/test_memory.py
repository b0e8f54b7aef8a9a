import io
import json
from dataclasses import replace

import numpy as np
import pytest

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual import ContextMemory, sign_memory
from pipeline.engine.english import words
from tests.pipeline.engine.contextual.reading import analysed, polarities, remembered, signs
from vignettes.document import Finding
from vignettes.segment import segment

DRUGS = sorted(
    words("aspirin metformin lisinopril warfarin insulin digoxin sertraline prednisone ibuprofen omeprazole furosemide")
    | words("atenolol albuterol lithium phenytoin codeine amlodipine ramipril naproxen heparin gabapentin")
)
FRAMES = ["He takes {} and {}.", "Her medications are {} and {}.", "She was started on {} and {} last year."]
DRUG_LISTS = [FRAMES[n % 3].format(*DRUGS[n : n + 2]) for n in range(20)]
UNSEEN_DRUG_LISTS = [
    "The patient takes simvastatin and clopidogrel.",
    "His medications include levothyroxine and losartan.",
    "He was given morphine and ondansetron.",
    "She uses fluoxetine and zolpidem every day.",
]
OTHER_SIGNS = [
    "She reports fatigue and weight loss.",
    "He has had a fever and a sore throat for two days.",
    "There are no rubs or gallops.",
    "He lives alone and walks with a cane.",
    "The skin is warm, and the pulse is strong.",
    "On arrival, she has a firm, tender lump.",
]


def labelled(texts, label):
    documents = [segment(text) for text in texts]
    for document in documents:
        document.signs[0].label = label
    return documents


def keyed(text, *findings):
    document = segment(text)
    document.sentences[0].keyed, document.sentences[0].section = True, "examination"
    document.findings = [Finding((text.index(each), text.index(each) + len(each))) for each in findings]
    return document


@pytest.mark.parametrize("label", ["COMB", "DRUGS"])
def test_unseen_cases_follow_twenty_examples_and_the_rest_stay(label):
    scheme = BUILT_IN | {"DRUGS": replace(BUILT_IN["CMN1"], name="DRUGS")}
    memory = remembered(labelled(DRUG_LISTS, label), scheme)
    assert {analysed(text).signs[0].label for text in UNSEEN_DRUG_LISTS} == {"CMN1"}
    assert {analysed(text, memory, scheme).signs[0].label for text in UNSEEN_DRUG_LISTS} == {label}
    assert [signs(analysed(text, memory, scheme)) for text in OTHER_SIGNS] == [signs(analysed(t)) for t in OTHER_SIGNS]


def test_signs_of_the_same_class_stay_where_the_team_labels_them_as_before():
    complaints = ["nausea and vomiting", "back pain and stiffness", "a cough and a hoarse voice", "thirst and hunger"]
    agreeing = labelled([f"He {verb} {each}." for each in complaints for verb in ("reports", "has had")], "CMN1")
    memory = remembered(labelled(DRUG_LISTS, "COMB") + agreeing)
    assert {analysed(text, memory).signs[0].label for text in UNSEEN_DRUG_LISTS} == {"COMB"}
    assert {analysed(text, memory).signs[0].label for text in OTHER_SIGNS[:2]} == {"CMN1"}


@pytest.mark.parametrize("label", ["CMN1", "CCV"])
def test_one_label_right_or_wrong_moves_no_other_sign(label):
    memory = remembered(labelled(DRUG_LISTS[:1], label))
    for text in DRUG_LISTS[1:6] + OTHER_SIGNS:
        assert signs(analysed(text, memory)) == signs(analysed(text))


def test_neighbours_are_the_nearest_labelled_signs_of_other_texts():
    documents = labelled(DRUG_LISTS[:8], "CMN1") + labelled(OTHER_SIGNS[2:3], "CLN")
    memory = remembered(documents)
    nearest = analysed("There are no wheezes or crackles.", memory).signs[0].neighbours
    assert (nearest[0].digest, nearest[0].start, nearest[0].label) == (documents[-1].digest, 18, "CLN")
    assert [each.similarity for each in nearest] == sorted((each.similarity for each in nearest), reverse=True)
    assert documents[0].digest not in {each.digest for each in analysed(DRUG_LISTS[0], memory).signs[0].neighbours}


def test_a_text_never_learns_from_its_own_labels():
    document = keyed("The skin is warm and has a zorblet sheen.", "zorblet sheen")
    document.signs[0].label = "COMB"
    ours, base = analysed(document.text, remembered([document])), analysed(document.text)
    assert (ours.signs, ours.findings) == (base.signs, base.findings)


UNSEEN = "Examination shows a rash in the clinic."  # the encoder never takes a clinic for a finding


def test_a_finding_that_a_reviewer_adds_is_recognised_with_its_negation():
    memory = remembered([keyed("Examination in the clinic shows pallor.", "clinic", "pallor")])
    assert polarities(analysed(UNSEEN)) == {"rash": "present"}
    assert polarities(analysed(UNSEEN, memory)) == {"rash": "present", "clinic": "present"}
    assert polarities(analysed("The patient is thin and is not in the clinic.", memory))["clinic"] == "absent"


def test_a_term_from_the_gazetteer_is_recognised():
    assert "the clinic" in polarities(analysed(UNSEEN, remembered([], terms=["The  Clinic", " "])))


def test_a_finding_that_reviewers_keep_striking_out_is_dropped_but_not_at_the_first_time():
    struck = [keyed(f"Examination shows a tattoo on the {part}.") for part in ("arm", "leg", "back", "neck")]
    text = "Examination shows a tattoo on the chest."
    assert "tattoo" in polarities(analysed(text, remembered(struck[:1])))
    assert "tattoo" not in polarities(analysed(text, remembered(struck)))


def test_a_sentence_without_a_complete_key_teaches_no_finding():
    document = keyed("Examination in the clinic shows pallor.", "clinic", "pallor")
    document.sentences[0].keyed = False
    assert remembered([document]).to_state()[0]["cases"] == []


@pytest.fixture
def documents():
    return [*labelled(DRUG_LISTS, "COMB"), keyed("Examination in the clinic shows pallor.", "clinic", "pallor")]


def test_the_state_is_json_and_plain_arrays(documents):
    memory = remembered(documents)
    state, arrays = memory.to_state()
    np.savez(file := io.BytesIO(), **arrays)
    file.seek(0)
    restored = ContextMemory.from_state(json.loads(json.dumps(state)), np.load(file, allow_pickle=False))
    for text in (UNSEEN, UNSEEN_DRUG_LISTS[0]):
        assert analysed(text, restored) == analysed(text, memory) != analysed(text)


def test_a_memory_made_with_another_encoder_keeps_its_terms_and_drops_its_vectors(documents):
    state, arrays = remembered(documents).to_state()
    restored = ContextMemory.from_state(state | {"encoder": "an earlier one"}, arrays)
    assert analysed(UNSEEN_DRUG_LISTS[0], restored) == analysed(UNSEEN_DRUG_LISTS[0])
    assert "clinic" in polarities(analysed(UNSEEN, restored))


def test_purged_texts_leave_no_row_and_no_word(documents):
    memory = remembered(documents)
    state, arrays = memory.without([documents[0].digest, documents[-1].digest]).to_state()
    assert "clinic" not in json.dumps(state)
    assert sorted(arrays["digests"]) == sorted(document.digest for document in documents[1:-1])
    assert analysed(UNSEEN, memory.without(document.digest for document in documents)) == analysed(UNSEEN)
    assert ContextMemory.base().without(["any"]).to_state() == ContextMemory.base().to_state()


def test_the_cap_samples_common_classes_and_keeps_rare_ones(monkeypatch):
    monkeypatch.setattr(sign_memory, "MOST_SIGNS", 6)
    documents = labelled(DRUG_LISTS, "CMN1") + labelled(OTHER_SIGNS[:2], "COMB")
    arrays, again = (remembered(each, seed=3).to_state()[1] for each in (documents, documents[::-1]))
    assert sorted(arrays["labels"]) == ["CMN1"] * 4 + ["COMB"] * 2
    assert all(np.array_equal(arrays[name], again[name]) for name in arrays)
