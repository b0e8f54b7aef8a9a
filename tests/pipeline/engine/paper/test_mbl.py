import json
from copy import deepcopy

import numpy as np
import pytest

from pipeline.engine.paper import mbl, search, syntax
from pipeline.engine.paper.mbl import TABLE_5, PaperMemory
from vignettes.segment import segment


def labelled(text, *labels):
    document = segment(text)
    syntax.tag([document])
    for sign, label in zip(document.signs, labels, strict=True):
        sign.label = label
    return document


def answers(classify, documents):
    copies = deepcopy(documents)
    classify(copies)
    return [sign for document in copies for sign in document.signs]


def accuracy(classify, documents):
    key = [sign.label for document in documents for sign in document.signs]
    return np.mean([sign.label == label for sign, label in zip(answers(classify, documents), key, strict=True)])


@pytest.fixture(scope="module")
def memory(tagged_starter):
    return PaperMemory.fit(tagged_starter[:30])


def test_it_beats_the_majority_class_on_unseen_vignettes(memory, tagged_starter):
    assert accuracy(memory.classify, tagged_starter[30:]) > accuracy(memory.majority, tagged_starter[30:]) + 0.1


def test_neighbours_point_at_the_labelled_signs_that_voted(memory, tagged_starter):
    key = {(d.digest, sign.start): sign.label for d in tagged_starter[:30] for sign in d.signs}
    signs = [sign for sign in answers(memory.classify, tagged_starter[30:]) if sign.type in memory.examples]
    for sign in signs:
        assert sign.ranking[0][0] == sign.label
        assert sum(share for _, share in sign.ranking) == pytest.approx(1)
        assert sign.neighbours
        assert all(key[n.digest, n.start] == n.label for n in sign.neighbours)
        assert sign.neighbours == sorted(sign.neighbours, key=lambda n: -n.similarity)


def test_an_empty_memory_gives_the_papers_majority_classes():
    document = labelled("A and b but c or d, e, and f, but g, or h.", *[None] * 7)
    empty = PaperMemory.from_state(*PaperMemory.fit([], search="both").to_state())
    for classify in (empty.classify, empty.majority):
        found = [sign.label for sign in answers(classify, [document])]
        assert found == ["CMN1", "CMV1", "CMV1", "SMAdv1", "CCV", "CCV", "CMN1"]


def test_only_labelled_signs_are_learnt_under_any_class_name():
    memory = PaperMemory.fit([labelled("He has gout and acne, and he coughs and sneezes.", "our class", None, None)])
    found = answers(memory.classify, [labelled("She has mumps and a rash, and she is pale.", None, None)])
    assert [sign.label for sign in found] == ["our class", "CCV"]


def test_state_is_plain_and_gives_the_same_answers(memory, tagged_starter):
    data, arrays = memory.to_state()
    assert {array.dtype.kind for array in arrays.values()} == {"i"}
    again = PaperMemory.from_state(json.loads(json.dumps(data)), arrays)
    assert answers(again.classify, tagged_starter[30:]) == answers(memory.classify, tagged_starter[30:])
    assert again.tables() == memory.tables()


def test_a_text_that_is_left_out_leaves_no_trace(tagged_starter):
    secret = labelled("Zebulon has gout; Zebulon coughs and sneezes.", "CCV", "secret class")
    with_it = PaperMemory.fit([secret, *tagged_starter[:5]])
    assert "zebulon" in with_it.to_state()[0]["strings"]
    purged = with_it.without([secret.digest])
    assert secret.digest in with_it.digests - purged.digests
    np.testing.assert_equal(purged.to_state(), PaperMemory.fit(tagged_starter[:5]).to_state())


def test_a_large_memory_is_capped_and_keeps_its_rare_classes(monkeypatch):
    monkeypatch.setattr(mbl, "MOST_ROWS", 6)
    monkeypatch.setattr(mbl, "KEPT_OF_A_CLASS", 2)
    document = labelled("He has " + "gout, " * 40 + "acne.", *["CMN1"] * 39, "SMN")
    assert sorted(PaperMemory.fit([document]).examples["comma"].labels) == ["CMN1"] * 5 + ["SMN"]


def test_a_search_shows_and_keeps_what_it_chose(tagged_starter, monkeypatch):
    monkeypatch.setattr(search, "FOLDS", 2)
    documents = deepcopy(tagged_starter)
    for sign in (sign for document in documents for sign in document.signs if sign.type != "and"):
        sign.label = None
    searched = PaperMemory.fit(documents, search="hill")
    tables = json.loads(json.dumps(searched.tables()))
    assert {row["type"]: row["search"] for row in tables["settings"] if row["accuracy"]} == {"and": "hill"}
    assert searched.choices["and"].settings != TABLE_5["and"]
    assert searched.refit(tagged_starter).choices == searched.choices
    assert [row["type"] for row in tables["features"]] == list(TABLE_5)
