from collections import Counter

from annotation.scheme import BUILT_IN
from conjoin.starter import starter_documents
from pipeline.engine.contextual import trained_on
from vignettes.document import SIGN_TYPES


def test_the_starter_corpus_covers_the_scheme_and_leaves_work_to_do():
    documents = starter_documents()
    labelled = [document for document in documents if any(sign.label for sign in document.signs)]
    classes = Counter(sign.label for document in labelled for sign in document.signs)
    assert len(labelled) >= 240
    assert len(documents) - len(labelled) >= 40
    assert set(classes) == set(BUILT_IN)
    assert min(classes.values()) >= 5
    assert {sign.type for document in labelled for sign in document.signs} == set(SIGN_TYPES)
    assert all(sentence.keyed and sentence.section for document in labelled for sentence in document.sentences)
    assert len({document.id for document in documents}) == len({d.digest for d in documents}) == len(documents)


def test_the_shipped_encoder_never_saw_it():
    assert not any(trained_on(document.digest) for document in starter_documents())
