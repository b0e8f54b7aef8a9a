import json

import pytest

from tests.helpers import labelled_documents
from vignettes import jsonl
from vignettes.marking import BadInputError

TEXT = "No rubs, or gallops. He is pale."


def read(**record):
    return next(jsonl.read([json.dumps({"text": TEXT} | record)]))


def test_labelled_documents_survive_a_round_trip():
    documents = labelled_documents()
    assert list(jsonl.read(map(jsonl.to_line, documents))) == documents


def test_not_annotated_is_not_the_same_as_none():
    assert "findings" not in jsonl.to_dict(read())
    assert jsonl.to_dict(read(findings=[]))["findings"] == []


def test_a_key_for_only_some_sentences_stays_partial():
    document = read(findings=[])
    document.sentences[1].keyed = False
    assert [s.keyed for s in jsonl.from_dict(jsonl.to_dict(document)).sentences] == [True, False]


def test_a_suspected_finding_is_never_written_among_the_findings():
    document = read(uncertain=[{"finding": [27, 31]}], findings=[])
    written = jsonl.to_dict(document)
    assert written["findings"] == []
    assert written["uncertain"][0]["finding"] == [27, 31]


@pytest.mark.parametrize("span", [(7, 8), (9, 11), (7, 11), (8, 12)])
def test_a_label_on_part_of_a_sign_lands_on_the_sign(span):
    [sign] = read(signs=[{"start": span[0], "end": span[1], "label": "CLN"}]).signs
    assert (sign.start, sign.end, sign.label) == (7, 11, "CLN")


def test_sentence_breaks_that_lose_text_give_way_to_ours():
    document = read(sentences=[{"start": 0, "end": 19, "section": "Examination"}])
    assert [(s.end, s.section) for s in document.sentences] == [(20, "examination"), (32, None)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": " "}, "no text"),
        ({"text": "a\x00"}, "NUL"),
        ({"split": "maybe"}, "use train, test"),
        ({"signs": [{"start": 3, "end": 7, "label": "CLN"}]}, "on no sign"),
        ({"signs": [{"start": 8, "end": 7}]}, "reversed"),
        ({"signs": [{"start": 7, "end": 99}]}, "outside the text"),
        ({"signs": [{"start": 7, "end": 11, "label": "CLN", "left": [12, 19]}]}, "own side"),
        ({"findings": [{"finding": [3, 7], "negated": "true"}]}, "true or false"),
        ({"findings": [{"finding": [3, 7]}]}, "true or false"),
        ({"sentences": [{"start": 0, "end": 20, "section": "exam"}]}, "not a section"),
    ],
)
def test_a_fault_names_its_line_and_cause(record, cause):
    with pytest.raises(BadInputError, match=f"^line 3: .*{cause}"):
        list(jsonl.read(['{"text": "Fine."}', "", json.dumps({"text": TEXT} | record)]))
