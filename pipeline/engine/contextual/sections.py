"""Each sentence's section, from what the encoder made of it and of the sentences around it."""

import numpy as np

from pipeline.engine.contextual.encoding import Encoded
from vignettes.document import SECTIONS, Document


def fill_sections(document: Document, encoded: Encoded) -> None:
    """Give each sentence that has no section its likeliest, by the forward-backward algorithm."""
    if all(sentence.section for sentence in document.sentences):
        return
    follows, chances = encoded.encoder.tables["follows"], encoded.sections + 1e-6
    for own, sentence in zip(chances, document.sentences, strict=True):
        if sentence.section:
            own[:] = np.equal(SECTIONS, sentence.section)
    forward, backward = chances.copy(), np.ones_like(chances)
    for n in range(1, len(chances)):
        forward[n] *= forward[n - 1] / forward[n - 1].sum() @ follows
        ahead = backward[-n] * chances[-n]
        backward[-n - 1] = follows @ (ahead / ahead.sum())
    for sentence, number in zip(document.sentences, (forward * backward).argmax(1).tolist(), strict=True):
        sentence.section = SECTIONS[number]
