"""The paper's classifiers and extractors, by the names that the command line gives them."""

from collections import defaultdict
from collections.abc import Sequence

from pipeline.engine.model import Model
from pipeline.engine.paper import basic, patterns, syntax, trees
from pipeline.engine.paper.concepts import tag_concepts
from pipeline.engine.paper.conjoins import find_conjoins
from pipeline.engine.paper.gazetteers import Gazetteers
from pipeline.engine.paper.sections import tag_sections
from pipeline.engine.store import Progress, Store
from vignettes.document import Document
from vignettes.marking import BadInputError

FOLDS = 10


def prepare(documents: Sequence[Document], gazetteers: Gazetteers, store: Store | None, progress: Progress) -> None:
    """Add the tags and concepts that the paper's features read."""
    syntax.tag(documents, store, progress)
    for document in documents:
        tag_concepts(document, gazetteers)


def classify(documents: Sequence[Document], model: Model, name: str, store: Store | None, progress: Progress) -> None:
    """Give classes and conjoins. ``ignore`` gives none, and ``key`` keeps those that are there."""
    if name in ("mbl", "hybrid") and model.paper_state is None:
        raise BadInputError(f"{name} needs a trained model; import labels and run `conjoin train --promote` first")
    if name == "ignore":
        return
    prepare(documents, model.gazetteers, store, progress)
    if name == "majority":
        model.paper.majority(documents)
    if name in ("mbl", "hybrid"):
        _classify_out_of_fold(documents, model)
    if name in ("parser", "hybrid"):
        syntax.parse(documents, store, progress)
        for document in documents:
            _classify_from_trees(document, only_pairs=name == "hybrid")
    for document in documents:
        find_conjoins(document, model.scheme)


def _classify_out_of_fold(documents: Sequence[Document], model: Model) -> None:
    """A text that is in the memory is classified by the other nine tenths of it."""
    known, folds = set(model.paper.digests), defaultdict(list)
    for document in documents:
        folds[fold_of(document.digest) if document.digest in known else None].append(document)
    for fold, members in folds.items():
        memory = model.paper if fold is None else model.paper.without({d for d in known if fold_of(d) == fold})
        memory.classify(members)


def fold_of(digest: str) -> int:
    return int(digest[16:24], 16) % FOLDS


def _classify_from_trees(document: Document, only_pairs: bool) -> None:
    """HYBRID leaves conjunctions and commas to the memory, and gives comma-conjunction pairs to the parser."""
    parsed = document.unlabelled()
    parsed.sentences = document.sentences
    trees.classify(parsed)
    document.signs = [
        theirs if ours.type.startswith("comma-") or not only_pairs else ours
        for ours, theirs in zip(document.signs, parsed.signs, strict=True)
    ]


def extract(documents: Sequence[Document], model: Model, name: str, first_finding: bool) -> None:
    for document in documents:
        if not any(sentence.concepts for sentence in document.sentences):
            tag_concepts(document, model.gazetteers)
        tag_sections(document)
        (basic if name == "basic" else patterns).extract(document, first_finding)
