"""Each sentence's section."""

from pipeline.engine.contextual.encoding import Encoded
from vignettes.document import SECTIONS, Document


def sections_of(document: Document, encoded: Encoded) -> list[str]:
    """The section that each sentence has been given, or else its likeliest."""
    likeliest = encoded.sections.argmax(-1).tolist()
    return [sentence.section or SECTIONS[n] for sentence, n in zip(document.sentences, likeliest, strict=True)]
