import io
import json

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats import brat, conll, doccano, inception, label_studio
from annotation.formats.reading import read_bytes
from annotation.formats.records import Options
from annotation.scheme import BUILT_IN
from vignettes import jsonl
from vignettes.marking import text_document
from vignettes.tokens import tokens_of

PIECES = ["rash ", "😀", "38 °C", " and ", ",\r\nor ", "; ", ", ", ". No ", "\r\n", "\u2028", "<b>", '"', "\\n", "\t"]
WRITERS = {
    "corpus.jsonl": lambda documents, out: out.writelines(jsonl.to_line(d).encode() for d in documents),
    "doccano.jsonl": doccano.write,
    "label-studio.json": label_studio.write,
    "brat.zip": lambda documents, out: brat.write(documents, BUILT_IN, out),
    "inception.zip": inception.write,
}
WITH_CONJOINS = ("corpus.jsonl", "brat.zip")


@st.composite
def documents(draw):
    ids = draw(st.lists(st.text("aA1./_%😀", min_size=1, max_size=5), min_size=1, max_size=3, unique=True))
    found = [text_document("x" + "".join(draw(st.lists(st.sampled_from(PIECES), max_size=15))), id) for id in ids]
    for document in found:
        for sign in document.signs:
            sign.label = draw(st.sampled_from([None, "CLN", "CCV", "SMAdv1"]))
            if sign.label and (before := tokens_of(document.text, 0, sign.start)[-3:]):
                sign.left = (before[0].start, before[-1].end)
    return found


def essence(found, conjoins):
    return {d.id: (d.text, [(s.start, s.end, s.label, conjoins and s.left) for s in d.signs]) for d in found}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30)
@given(documents())
def test_ids_texts_and_labels_survive(name, original):
    WRITERS[name](original, out := io.BytesIO())
    records = [record for record in read_bytes(name, out.getvalue(), Options()) if not record.ignored]
    assert [record.fault for record in records if record.fault] == []
    conjoins = name in WITH_CONJOINS
    assert essence([record.document for record in records], conjoins) == essence(original, conjoins)


@settings(max_examples=30)
@given(documents())
def test_conllu_tokens_point_at_their_characters_and_carry_every_class(original):
    document = original[0]
    conll.write([document], out := io.BytesIO())
    tokens = [token for sentence in conllu.parse(out.getvalue().decode()) for token in sentence]
    assert all(document.text[slice(*map(int, t["misc"]["TokenRange"].split(":")))] == t["form"] for t in tokens)
    assert [t["misc"]["Class"] for t in tokens if "Class" in t["misc"]] == [s.label for s in document.signs if s.label]


def test_every_doccano_line_has_the_same_keys_and_source_columns_come_back():
    original = [jsonl.from_dict({"text": "Pale.", "site": "North"}), jsonl.from_dict({"text": "Well."})]
    doccano.write(original, out := io.BytesIO())
    assert len({tuple(json.loads(line)) for line in out.getvalue().splitlines()}) == 1
    assert [r.document.extra for r in read_bytes("d.jsonl", out.getvalue(), Options())] == [{"site": "North"}, {}]
