"""The paper's classifiers and extractors, by the names that the command line gives them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from pipeline.engine.model import Model
from pipeline.engine.paper import basic, patterns, syntax, trees
from pipeline.engine.paper.concepts import tag_concepts
from pipeline.engine.paper.conjoins import find_conjoins
from pipeline.engine.paper.gazetteers import Gazetteers
from pipeline.engine.paper.sections import tag_sections
from pipeline.engine.store import Progress, Store
from vignettes.document import Document
from vignettes.marking import BadInputError

if TYPE_CHECKING:
    from pipeline.engine.paper.mbl import PaperMemory

FOLDS = 10


def prepare(documents: Sequence[Document], gazetteers: Gazetteers, store: Store | None, progress: Progress) -> None:
    """Add the tags and concepts that the paper's features read."""
    syntax.tag(documents, store, progress)
    for document in documents:
        tag_concepts(document, gazetteers)


def classify(documents: Sequence[Document], model: Model, name: str, store: Store | None, progress: Progress) -> None:
    """Give classes and conjoins to the signs that lack them. ``ignore`` and ``key`` give no classes."""
    if name in ("mbl", "hybrid") and model.paper_state is None:
        raise BadInputError(f"{name} needs a trained model; import labels and run `conjoin train --promote` first")
    given = [{sign.start: replace(sign) for sign in document.signs if sign.label} for document in documents]
    if name == "ignore" and not any(given):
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
    for document, kept in zip(documents, given, strict=True):
        document.signs = [kept.get(sign.start, sign) for sign in document.signs]
        find_conjoins(document, model.scheme)


def _classify_out_of_fold(documents: Sequence[Document], model: Model) -> None:
    """A text that is in the memory is classified by the other nine tenths of it."""
    known, folds = model.paper.digests, defaultdict(list)
    for document in documents:
        folds[fold_of(document.digest) if document.digest in known else None].append(document)
    for fold, members in folds.items():
        (model.paper if fold is None else _without_fold(model.paper, fold)).classify(members)


@lru_cache(maxsize=2 * FOLDS)
def _without_fold(memory: "PaperMemory", fold: int) -> "PaperMemory":
    """Kept for two models, since pages classify a few texts at a time and fitting costs far more than that."""
    return memory.without({digest for digest in memory.digests if fold_of(digest) == fold})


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
        if not any(sentence.concepts for sentence in document.sentences if not sentence.concepts_given):
            tag_concepts(document, model.gazetteers)
        tag_sections(document)
        (basic if name == "basic" else patterns).extract(document, first_finding)
