import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from pipeline.engine.contextual import encode, trained_on
from pipeline.engine.store import MemoryStore
from tests.pipeline.engine.contextual.reading import analysed, finished, polarities
from vignettes import jsonl
from vignettes.document import digest
from vignettes.segment import segment

ROOT = Path(__file__).parents[4]
TEXT = "A 52-year-old baker has fever and a dry cough. She takes no drugs. The lungs are clear, and she has no rash."
OTHERS = ["He is pale and thin.", "A 70-year-old welder has gout and a sore knee.", "She takes two pills."]


def stored_bytes(texts):
    store = MemoryStore()
    encode([segment(text) for text in texts], store)
    return {key[0]: value for key, value in store._values.items()}


def test_a_text_is_encoded_the_same_whatever_it_is_batched_with():
    assert stored_bytes([*OTHERS, TEXT])[digest(TEXT)] == stored_bytes([TEXT])[digest(TEXT)]


def test_stored_vectors_give_the_same_result_and_the_same_tags():
    store, first, second = MemoryStore(), segment(TEXT), segment(TEXT)
    (fresh,), (again,) = encode([first], store), encode([second], store)
    assert np.array_equal(fresh.words(first, 2), again.words(second, 2))
    tags = [token.tag for token in second.sentences[2].tokens]
    assert tags == ["DT", "NNS", "VBP", "JJ", ",", "CC", "PRP", "VBZ", "DT", "NN", "."]


def test_about_a_hundred_bytes_are_stored_for_a_word():
    assert len(stored_bytes([TEXT])[digest(TEXT)]) < 120 * len(TEXT.split())


def test_a_sentence_that_was_passed_over_is_read_once_a_person_calls_it_an_examination():
    document = segment("His mother has jaundice.")
    assert analysed(document.text).findings == []
    document.sentences[0].section = "examination"
    assert polarities(finished([document])[0]) == {"jaundice": "present"}


def test_threads_agree():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: analysed(TEXT + " " * n), range(8)))
    assert all((each.signs, each.findings) == (results[0].signs, results[0].findings) for each in results)


def test_the_encoder_knows_its_training_texts_and_the_starter_corpus_is_not_among_them():
    def digests(path):
        return [document.digest for document in jsonl.read(path.read_text(encoding="utf-8").splitlines())]

    assert all(map(trained_on, digests(ROOT / "pipeline/recipes/data/written.jsonl")))
    starter = [each for path in (ROOT / "conjoin/starter").glob("*.jsonl") for each in digests(path)]
    assert starter
    assert not any(map(trained_on, starter))


def test_analysis_imports_no_heavy_library():
    script = (
        "import sys; from tests.pipeline.engine.contextual.reading import analysed;"
        "assert analysed('There are no rubs or gallops.').findings;"
        "print({'torch', 'stanza', 'transformers', 'sklearn', 'scipy', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"
