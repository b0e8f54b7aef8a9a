"""What the network sees, and in what order: treebanks first, then more and more clinical text."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual.inputs import Speller
from pipeline.recipes.clinical_trees import clinical_trees
from pipeline.recipes.encoder.coordinations import example_of
from pipeline.recipes.encoder.examples import Example, examples_of
from pipeline.recipes.encoder.training import Batch, batches, needs_upper
from pipeline.recipes.encoder.variations import Variations
from pipeline.recipes.treebanks import craft, ewt, genia
from vignettes.document import Document

_LONGEST = 45  # words, in a treebank's sentence
_TAGS_ONLY = 2000  # sentences from each source that has no coordinations


def treebank_examples(folder: Path, chance: random.Random) -> list[Example]:
    """Sentences with a coordination from CRAFT, without its test articles, and GENIA; and others for their tags."""
    trees = (
        parsed for parsed in chain(craft(folder / "craft"), genia(folder / "genia")) if len(parsed.tokens) <= _LONGEST
    )
    linked = [example for example in map(example_of, trees) if _has_coordinator(example)]
    web = [parsed for parsed in ewt(folder / "ud-ewt", ["train"]) if 3 < len(parsed.tokens) < 25]
    tagged = chance.sample(web, min(len(web), _TAGS_ONLY)) + clinical_trees(_TAGS_ONLY, chance)
    return linked + [Example([t.text for t in each.tokens], [t.tag for t in each.tokens]) for each in tagged]


class Curriculum:
    def __init__(
        self, documents: Sequence[Document], treebank: Sequence[Example], speller: Speller, chance: random.Random
    ) -> None:
        self._examples = [example for document in documents for example in examples_of(document)]
        self._variations = Variations(self._examples, chance)
        self._treebank, self._speller, self._chance = treebank, speller, chance

    def plan(self, passes: int, treebank_share: float) -> list[Batch]:
        """Passes over the clinical sentences, with that share of the treebanks spread through the first two thirds."""
        chance = self._chance
        treebank = chance.sample(self._treebank, round(treebank_share * len(self._treebank)))
        timed = [(chance.random() * passes * 2 / 3, batch) for batch in batches(treebank, self._speller, chance)]
        timed += [(n + chance.random(), batch) for n in range(passes) for batch in self._one_pass()]
        return [batch for _, batch in sorted(timed, key=lambda pair: pair[0])]

    def _one_pass(self) -> Iterator[Batch]:
        """Sentences with findings are the scarcest, and come more often. Those with nothing but a section, less."""
        roll = self._chance.random
        full = [example for example in self._examples if needs_upper(example) or roll() < 0.06]
        full += [example for example in self._examples if example.findings and roll() < 0.4]
        brief = [example for example in self._examples if not needs_upper(example) and roll() < 0.4]
        yield from batches([self._variations.of(example) for example in full], self._speller, self._chance)
        yield from batches(brief, self._speller, self._chance)


def _has_coordinator(example: Example) -> bool:
    return any(BUILT_IN[sign.classes[0]].function == "coordinator" for sign in example.signs)
