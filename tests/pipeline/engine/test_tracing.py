"""The paper's systems follow rules, so each stage can be made to fail on purpose."""

from dataclasses import replace

import pytest

from conjoin.starter import starter_documents
from pipeline.engine.analysis import DEFAULT, SYSTEMS, System, analyze
from pipeline.engine.evaluation.scores import CLASS, tally
from pipeline.engine.model import base_model
from pipeline.engine.store import MemoryStore
from pipeline.engine.tracing import trace
from vignettes.document import Finding
from vignettes.marking import text_document

STORE = MemoryStore()


def keyed(text, signs, rows):
    """`signs` holds (class, left words, right words); `rows` holds dicts of slots' words."""
    document = text_document(text)

    def span(words):
        return words and (text.index(words), text.index(words) + len(words))

    for sign, (label, left, right) in zip(document.signs, signs, strict=True):
        sign.label, sign.left, sign.right = label, span(left), span(right)
    document.sentences[0].section, document.sentences[0].keyed = "examination", True
    document.findings = [Finding(**{slot: span(words) for slot, words in row.items()}) for row in rows]
    return document


def faults(key, system, merged=None):
    [case] = trace([key], base_model(), system, STORE, merged or {})
    return list(case.faults.values())


def stages(key, system):
    return {(fault.kind, fault.expected): fault.stage for fault in faults(key, system)}


def test_a_word_missing_from_the_gazetteer_is_the_concept_taggers_fault():
    key = keyed("Examination shows blorp.", [], [{"finding": "blorp", "technique": "Examination"}])
    found = stages(key, System("key", "basic"))
    assert found == {("finding", "blorp"): "concepts", ("technique", "Examination"): "concepts"}


def test_the_learned_extractor_takes_the_keys_spans_too():
    key = keyed("Physical examination shows a rash.", [], [{"finding": "shows"}])
    found = faults(key, DEFAULT)
    assert {fault.stage for fault in found} == {"concepts"}
    assert ("finding", "shows") in {(fault.kind, fault.expected) for fault in found}


TWO_CLAUSES = "Examination shows that the liver is enlarged and the spleen is tender."
TWO_ROWS = [
    {"finding": "enlarged", "system": "liver", "technique": "Examination"},
    {"finding": "tender", "system": "spleen", "technique": "Examination"},
]


def test_a_slot_lost_to_a_wrong_class_is_charged_to_that_sign():
    key = keyed(TWO_CLAUSES, [("CCV", "the liver is enlarged", "the spleen is tender")], TWO_ROWS)
    by_kind = {fault.kind: fault for fault in faults(key, System("ignore", "basic"))}
    assert (by_kind["system"].expected, by_kind["system"].given) == ("spleen", "liver")
    assert by_kind["system"].stage == by_kind["class"].stage == "classification"
    assert by_kind["system"].confusion == by_kind["class"].confusion
    assert by_kind["class"].cost == 1


def test_of_two_wrong_classes_only_the_one_that_matters_is_charged():
    text = "On examination, the liver is enlarged and the spleen is tender."
    rows = [row | {"technique": "examination"} for row in TWO_ROWS]
    key = keyed(text, [("NONE", None, None), ("CCV", "the liver is enlarged", "the spleen is tender")], rows)
    costs = {fault.expected: fault.cost for fault in faults(key, System("ignore", "basic")) if fault.kind == "class"}
    assert costs == {"NONE": 0, "CCV": 1}


def test_a_slot_that_needs_the_gold_conjoins_is_simplifications_fault():
    """No rule would take the technique into the left conjoin, so the second row wrongly shares it."""
    text = "Examination shows a rash and edema."
    rows = [{"finding": "rash", "technique": "Examination"}, {"finding": "edema"}]
    found = stages(keyed(text, [("CMN1", "Examination shows a rash", "edema")], rows), System("majority", "basic"))
    assert found == {
        ("conjoins", "[Examination shows a rash] [edema]"): "simplification",
        ("technique", ""): "simplification",
    }


def test_what_no_substitution_mends_is_extractions_fault():
    key = keyed("Examination shows that he is without edema.", [], [{"finding": "edema", "technique": "Examination"}])
    key.findings[0].polarity = "absent"  # BASIC knows only "no"
    assert stages(key, System("key", "basic")) == {("polarity", "absent"): "extraction"}


def test_a_class_that_was_merged_into_the_gold_is_right():
    key = keyed("Examination shows a rash and edema.", [("CIN", None, None)], [])
    system = System("majority", "basic")
    assert ("class", "CIN") in stages(key, system)
    assert not [fault for fault in faults(key, system, {"CMN1": "CIN"}) if fault.kind == "class"]


def test_a_conjoin_that_the_key_leaves_open_is_not_wrong():
    key = keyed("Examination shows a rash and edema.", [("CMN1", None, "edema")], [])
    assert not [fault for fault in faults(key, System("majority", "basic")) if not fault.is_slot]


@pytest.mark.parametrize("name", ["contextual+learned", "majority+basic", "ignore+learned", "contextual+patterns"])
def test_errors_agree_with_the_scores_and_each_lost_slot_is_charged_once(name):
    keys = [document for document in starter_documents() if document.findings][:6]
    before = [replace(key, signs=[replace(sign) for sign in key.signs]) for key in keys]
    outputs = analyze(keys, base_model(), SYSTEMS[name], STORE)
    for case, output in zip(trace(keys, base_model(), SYSTEMS[name], STORE, {}), outputs, strict=True):
        found, counts = list(case.faults.values()), tally(case.key, output)
        assert sum(fault.kind == "class" for fault in found) == counts.total[CLASS] - counts.right[CLASS]
        missed = counts.total["slot: finding"] - counts.right["slot: finding"]
        assert sum(fault.kind == "finding" and bool(fault.expected) for fault in found) == missed
        assert sum(fault.cost for fault in found) == sum(f.is_slot and bool(f.confusion) for f in found)
        assert all(fault.stage != "extraction" for fault in found if not fault.is_slot)
    assert keys == before
