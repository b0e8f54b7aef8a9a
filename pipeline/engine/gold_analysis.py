"""Analysing documents as their gold would have it."""

from collections.abc import Sequence

from pipeline.engine.analysis import DEFAULT, System, analyze
from pipeline.engine.model import Model
from pipeline.engine.store import Store
from vignettes.document import Document


def following_gold(
    gold: Sequence[Document], model: Model, store: Store | None, system: System = DEFAULT
) -> list[Document]:
    """The system fills in only what people have not said. What they have said carries no confidence."""
    results = analyze(gold, model, system, store, keep_labels=True)
    for key, result in zip(gold, results, strict=True):
        for given, sign in zip(key.signs, result.signs, strict=True):
            if given.label:
                sign.confidence = None
        rows = []
        for keyed, sentence in zip(key.sentences, result.sentences, strict=True):
            sentence.section, sentence.keyed = keyed.section or sentence.section, keyed.keyed
            if keyed.keyed or sentence.section == "examination":
                rows += (key if keyed.keyed else result).findings_in(sentence)
        result.findings = rows
    return results
