"""Small changes to a sentence that leave its labels true, so that no two passes over the data are alike."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.engine.contextual.inputs import Words
from pipeline.recipes.encoder.examples import Example

_SWAPPED = 0.12


class Variations:
    def __init__(self, examples: Sequence[Example], chance: random.Random) -> None:
        self._chance = chance
        self._terms: dict[tuple[str, int, str], list[list[str]]] = defaultdict(list)
        for example in examples:
            for kind, (first, last) in _terms(example):
                if (term := example.words[first : last + 1]) not in self._terms[kind]:
                    self._terms[kind].append(term)

    def of(self, example: Example) -> Example:
        """Other terms of like use, another case, or no full stop, as in a hurried note."""
        words, tags, roll = list(example.words), example.tags, self._chance.random()
        for kind, (first, last) in _terms(example):
            if self._chance.random() < _SWAPPED:
                words[first : last + 1] = self._chance.choice(self._terms[kind])
                tags = []
        if roll < 0.04:
            words = [word.upper() if roll < 0.02 else word.lower() for word in words]
        if len(words) > 1 and words[-1] == "." and self._chance.random() < 0.06:
            words, tags = words[:-1], tags[:-1]
        return replace(example, words=words, tags=tags) if _reach(example) < len(words) else example


def _terms(example: Example) -> Iterator[tuple[tuple[str, int, str], Words]]:
    """Each finding and value, with what a stand-in must share: role, length and the word before."""
    spans = {value for found in example.findings or [] for value in (("finding", found.at), *found.values)}
    for role, (first, last) in sorted(spans):
        if not any(first <= sign.at[0] <= last for sign in example.signs):
            yield (role, last - first, example.words[first - 1].lower() if first else ""), (first, last)


def _reach(example: Example) -> int:
    """The last word that a label points to."""
    ends = [sign.right or sign.at[1] for sign in example.signs]
    ends += [at[1] for found in example.findings or [] for _, at in (("", found.at), *found.values)]
    return max(ends, default=0)
