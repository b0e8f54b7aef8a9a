"""Extracting with a key's slot spans in place of the encoder's, to trace errors.

The key then says which words are a concept, and of what kind. The encoder still says which finding each goes with.
"""

from collections.abc import Sequence

from pipeline.engine.contextual.inputs import ROLES, Words, words_of
from pipeline.engine.contextual.mentions import Mention
from pipeline.engine.coordination import overlap
from vignettes.document import Concept, Sentence


def given_findings(sentence: Sentence) -> dict[Words, float]:
    return {words_of(sentence.tokens, (c.start, c.end)): 1.0 for c in sentence.concepts if c.kind == "finding"}


def take_given_values(mention: Mention, concepts: Sequence[Concept]) -> None:
    """Replace each of the mention's values with the concepts that it touches: of its own kind, if there are any."""
    others = [c for c in concepts if c.kind != "finding" and not overlap((c.start, c.end), mention.span)]
    found, mention.values = mention.values, {role: {} for role in ROLES}
    for role, values in found.items():
        for span, chance in values.items():
            touched = [concept for concept in others if overlap((concept.start, concept.end), span)]
            for concept in touched:
                if concept.kind == role or Concept(concept.start, concept.end, role) not in touched:
                    mention.values[concept.kind][concept.start, concept.end] = chance
