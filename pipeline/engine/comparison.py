"""Setting outputs beside each other and the key, a sentence at a time, with their differences marked.

What the key contradicts is wrong. Where the key is silent, what the outputs disagree on differs.
Simple sentences are never wrong, only different: the key's are the rewriter's work too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.engine.evaluation.differences import Item, row_differences, sign_differences, simple_differences
from pipeline.engine.passages import Passage, passages_of
from vignettes.document import Document

WRONG, DIFFERS = "wrong", "differs"


@dataclass(slots=True)
class Comparison:
    sides: list[Passage]
    key: Passage
    is_labelled: bool  # every sign has gold, so the key has simple sentences
    sides_differ: bool

    @property
    def columns(self) -> list[Passage]:
        return [*self.sides, self.key]

    @property
    def has_rows(self) -> bool:
        return any(passage.rows for passage in self.columns)

    @property
    def has_marks(self) -> bool:
        return self.sides_differ or any(passage.marks for passage in self.columns)


def compared(gold: Document, key: Document, outputs: Sequence[Document]) -> list[Comparison]:
    """``key`` is ``gold`` as analysed, with its simple sentences and any conjoins that it lacked."""
    columns = zip(passages_of(gold), passages_of(key), *map(passages_of, outputs), strict=True)
    return [_sentence(labels, own, sides) for labels, own, *sides in columns]


def _sentence(gold: Passage, key: Passage, sides: list[Passage]) -> Comparison:
    is_labelled, differ = all(sign.label for sign in gold.signs), False
    key.rows = gold.rows
    for side in sides:
        unlike = {item for other in sides if other is not side for item in _differences(side, other)}
        differ |= bool(unlike)
        side.marks = {item: DIFFERS for item in unlike if not _speaks_of(gold, item, is_labelled)}
        for item in _differences(side, key):
            if _speaks_of(gold, item, is_labelled):
                side.marks[item] = DIFFERS if item[0] == "simple" else WRONG
        key.marks |= {item: DIFFERS for item in _differences(key, side) if _speaks_of(gold, item, is_labelled)}
        if gold.sentence.keyed:
            side.missed = [row for row in gold.rows if all(row.finding != own.finding for own in side.rows)]
    return Comparison(sides, key, is_labelled, differ)


def _differences(one: Passage, other: Passage) -> list[Item]:
    signs = (item for pair in zip(one.signs, other.signs, strict=True) for item in sign_differences(*pair))
    simple = simple_differences(one.sentence, other.sentence)
    return [*signs, *simple, *row_differences(one.rows, other.rows, one.document)]


def _speaks_of(gold: Passage, item: Item, is_labelled: bool) -> bool:
    kind, which = item
    if kind == "class":
        return any(sign.start == which and sign.label for sign in gold.signs)
    if kind == "conjoins":
        return any(sign.start == which and (sign.left or sign.right) for sign in gold.signs)
    return is_labelled if kind == "simple" else gold.sentence.keyed
