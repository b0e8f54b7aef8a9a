"""The recursive rewriter of the paper's Fig. 1: one sentence in, its simple sentences out."""

from annotation.scheme import Scheme
from pipeline.engine.rewriting.faithful import FAITHFUL
from pipeline.engine.rewriting.paper import PAPER
from pipeline.engine.rewriting.rewriter import MAX_SIMPLE, Policy, rewrite_sentence
from vignettes.document import Document

__all__ = ["FAITHFUL", "MAX_SIMPLE", "PAPER", "Policy", "rewrite"]


def rewrite(document: Document, scheme: Scheme, policy: Policy = FAITHFUL) -> None:
    """Fill each sentence's ``simple`` and ``steps`` from its signs' classes and conjoins, and its tags."""
    for sentence in document.sentences:
        rewrite_sentence(document, sentence, scheme, policy)
