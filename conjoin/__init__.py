"""Conjoin: ``analyze`` needs neither a database nor Django's set-up."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vignettes.document import Document


def analyze(text: str, classifier: str = "contextual", extractor: str = "learned") -> Document:
    """The text's signs, simple sentences and findings, by the shipped model. Bad input raises a ValueError."""
    from pipeline.engine import analysis, model
    from vignettes.marking import text_document

    if classifier not in analysis.CLASSIFIERS or extractor not in analysis.EXTRACTORS:
        raise ValueError(f"the classifier is one of {analysis.CLASSIFIERS}, and the extractor of {analysis.EXTRACTORS}")
    return analysis.analyze([text_document(text)], model.base_model(), analysis.System(classifier, extractor))[0]
