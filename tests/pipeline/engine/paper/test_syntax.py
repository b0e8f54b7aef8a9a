import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.engine.paper import syntax
from pipeline.engine.paper.constituents import read_trees
from pipeline.engine.paper.stanza_models import PARSER, SETTING, SHIPPED, TAGGER, VECTORS
from pipeline.engine.store import MemoryStore
from vignettes.marking import BadInputError
from vignettes.segment import segment

TEXT = "She denies fever (or chills), and her pulse is 96/min. The scan shows a 3-cm cyst."


def parsed(text, store=None):
    document = segment(text)
    syntax.parse([document], store)
    return document


def assert_trees_cover_tokens(document):
    for sentence in document.sentences:
        (tree,) = read_trees(sentence.tree)
        assert [(leaf.word, leaf.label) for leaf in tree.leaves()] == [(t.text, t.tag) for t in sentence.tokens]
        assert all(token.tag for token in sentence.tokens)


@pytest.mark.parametrize("text", [TEXT, "SHE DENIES FEVER, AND HER PULSE IS 96/min. THE SCAN SHOWS A 3-CM CYST."])
def test_clinical_words_get_their_tags(text):
    tags = {token.text.lower(): token.tag for sentence in parsed(text).sentences for token in sentence.tokens}
    expected = {"denies": "VBZ", "fever": "NN", "her": "PRP$", "96/min": "CD", "shows": "VBZ", "3-cm": "JJ"}
    assert {word: tags[word] for word in expected} == expected


@settings(max_examples=15)
@given(st.lists(st.text(max_size=6) | st.sampled_from([" and ", "(", ")", "\n", ". ", "_", "|", "\x1c"]), max_size=12))
def test_any_text_gets_a_tree_over_its_own_tokens(pieces):
    assert_trees_cover_tokens(parsed("".join(pieces)))


@pytest.mark.parametrize("text", ["He has " + "pain, " * 200 + "and fever.", "(" * 300, "x" * 4000, ""])
def test_very_long_sentences_and_words_are_parsed(text):
    assert_trees_cover_tokens(parsed(text))


def test_threads_get_the_same_trees():
    texts = [f"He has {n} ulcers and a rash." for n in range(6)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(parsed, texts)) == [parsed(text) for text in texts]


def test_stored_results_need_no_stanza():
    store = MemoryStore()
    first = parsed(TEXT, store)
    script = (
        "import sys; from pipeline.engine.paper import syntax; from pipeline.engine.store import MemoryStore;"
        "from vignettes.segment import segment;"
        f"store = MemoryStore(); store.put_many({store._values!a}); document = segment({TEXT!a});"
        "syntax.parse([document], store); print(document.sentences[0].tree, 'stanza' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == f"{first.sentences[0].tree} False\n"


def test_a_folder_of_models_is_used_and_its_results_are_stored_apart(tmp_path, monkeypatch):
    import torch

    store = MemoryStore()
    shipped = parsed(TEXT, store)
    for name in (VECTORS, PARSER):
        shutil.copy(SHIPPED / name, tmp_path)
    tagger = torch.load(SHIPPED / TAGGER, weights_only=True)
    tagger["model"]["tag_clf.xpos.bias"][tagger["vocab"]["xpos"]["_unit2id"]["FW"]] = 1e6
    torch.save(tagger, tmp_path / TAGGER)
    monkeypatch.setenv(SETTING, str(tmp_path))
    assert {token.tag for token in parsed(TEXT, store).sentences[0].tokens} == {"FW"}
    monkeypatch.delenv(SETTING)
    assert parsed(TEXT, store) == shipped


def test_a_folder_laid_out_as_stanza_downloads_it_is_used(tmp_path, monkeypatch):
    shipped = parsed(TEXT)
    for kind, name in {"pretrain": VECTORS, "pos": TAGGER, "constituency": PARSER}.items():
        (tmp_path / "en" / kind).mkdir(parents=True)
        shutil.copy(SHIPPED / name, tmp_path / "en" / kind / "small.pt")
    model = {"small": {"dependencies": [{"model": "pretrain", "package": "small"}]}}
    packages = {"default": dict.fromkeys(("tokenize", "pos", "constituency"), "small")}
    listing = {"tokenize": {"small": {}}, "pos": model, "constituency": model, "packages": packages}
    (tmp_path / "resources.json").write_text(json.dumps({"en": listing}))
    monkeypatch.setenv(SETTING, str(tmp_path))
    assert parsed(TEXT) == shipped


def test_a_folder_without_models_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(BadInputError, match=f"has no tagger.pt; {SETTING}"):
        parsed(TEXT)
