"""Taking documents through the stages of a system.

text → sentences, signs → tags, concepts → classes, conjoins → simple sentences → templates
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.engine import contextual
from pipeline.engine.model import Model
from pipeline.engine.paper import systems as paper
from pipeline.engine.rewriting import FAITHFUL, PAPER, rewrite
from pipeline.engine.store import Progress, Store, quiet
from vignettes.document import Document

CLASSIFIERS = ("contextual", "ignore", "majority", "mbl", "parser", "hybrid", "key")
EXTRACTORS = ("learned", "basic", "patterns")


@dataclass(frozen=True)
class System:
    classifier: str = "contextual"
    extractor: str = "learned"
    first_finding: bool = False

    def __str__(self) -> str:
        return f"{self.classifier}+{self.extractor}" + ("+first-finding" if self.first_finding else "")

    @property
    def uses_encoder(self) -> bool:
        return self.classifier == "contextual" or self.extractor == "learned"

    @property
    def needs_stanza(self) -> bool:
        """Such systems are too slow to start inside a web request, unless their tags and trees are stored."""
        return self.classifier != "contextual" and (self.classifier, self.extractor) not in _ENCODER_ONLY


_ENCODER_ONLY = {("key", "learned"), ("ignore", "learned")}
DEFAULT = System()
KEY = System("key")
SYSTEMS = {
    str(system): system
    for system in (System(c, e, first) for first in (False, True) for e in EXTRACTORS for c in CLASSIFIERS)
}


def analyze(
    documents: Sequence[Document],
    model: Model,
    system: System = DEFAULT,
    store: Store | None = None,
    progress: Progress = quiet,
    *,
    keep_labels: bool = False,
) -> list[Document]:
    """Analysed copies of the documents, which are left as they were.

    Only ``key`` sees their labels, unless ``keep_labels`` has the classifier fill in the rest around them.
    That also keeps the concepts of any sentence that is marked ``concepts_given``.
    No classifier draws on what it learnt from the very text that it is given.
    """
    keep = keep_labels or system.classifier == "key"
    results = [_start_from(document, model, keep) for document in documents]
    encoded = contextual.encode(results, store, progress) if system.uses_encoder else []
    if system.needs_stanza:
        paper.classify(results, model, system.classifier, store, progress)
    else:
        if system.classifier == "contextual":
            contextual.classify(results, encoded, model.context, model.scheme)
        contextual.find_conjoins(results, encoded, model.scheme)
    for document in results:
        rewrite(document, model.scheme, FAITHFUL if system.extractor == "learned" else PAPER)
        document.model = f"conjoin {model.name} {system}"
    if system.extractor == "learned":
        contextual.extract(results, encoded, model.context, model.scheme)
        if system.first_finding:
            for document in results:
                document.findings = [row for s in document.sentences for row in document.findings_in(s)[:1]]
    else:
        paper.extract(results, model, system.extractor, system.first_finding)
    return results


def _start_from(document: Document, model: Model, keep_labels: bool) -> Document:
    copy = document.unlabelled()
    if keep_labels:
        for sentence, source in zip(copy.sentences, document.sentences, strict=True):
            if source.concepts_given:
                sentence.concepts, sentence.concepts_given = source.concepts, True
        for sign, given in zip(copy.signs, document.signs, strict=True):
            if given.label in model.scheme:
                sign.label, sign.left, sign.right = given.label, given.left, given.right
    return copy
