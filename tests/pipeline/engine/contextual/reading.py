"""Running the default systems on a test's own sentences."""

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual import ContextMemory, classify, encode, extract, find_conjoins
from pipeline.engine.store import MemoryStore
from vignettes.segment import segment

STORE = MemoryStore()


def analysed(text, memory=None, scheme=BUILT_IN, labels=()):
    """``labels`` are a person's, for the first signs."""
    document = segment(text)
    for sign, label in zip(document.signs, labels, strict=False):
        sign.label = label
    return finished([document], memory, scheme)[0]


def finished(documents, memory=None, scheme=BUILT_IN):
    memory, encoded = memory or ContextMemory.base(), encode(documents, STORE)
    classify(documents, encoded, memory, scheme)
    find_conjoins(documents, encoded, scheme)
    extract(documents, encoded, memory, scheme)
    return documents


def remembered(documents, scheme=BUILT_IN, **options):
    return ContextMemory.fit(documents, encode(documents, STORE), scheme, **options)


def words(document, span):
    return document.text[span[0] : span[1]] if span else None


def signs(document):
    return [(sign.label, words(document, sign.left), words(document, sign.right)) for sign in document.signs]


def polarities(document):
    return {words(document, row.finding).lower(): row.polarity for row in document.findings}
