"""Choosing one reading for each sign of a sentence, so that their spans nest."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import islice
from math import log
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from annotation.scheme import BUILT_IN, ClassDef, Scheme
from pipeline.engine.contextual.inputs import CLASSES, Array, words_of
from pipeline.engine.contextual.signs import Scored

_CLASH = 1000.0  # the cost of a reading that does not nest, which given spans or labels can force
_UNFIT = 100.0  # the cost of spans that belie their class
_BEAM = 16
_MOST_CLASSES = 5  # for one sign
_CROWDED = 40  # signs in a sentence; past this the search is not widened, and looks back no further
_SEARCHES = ((6.0, 16), (14.0, 48), (_CLASH / 2, 160))  # how far below a sign's best reading to look, and at how many


class Reading(NamedTuple):
    """A class for a sign, whose spans run from word ``start`` up to ``first``, and from after ``last`` to ``end``."""

    score: float
    label: str
    start: int
    first: int
    last: int
    end: int
    links: bool  # whether the class is a coordinator


Path = tuple[float, tuple[Reading, ...]]


def plain_readings(signs: Sequence[Scored], labels: Sequence[str], scheme: Scheme) -> Sequence[Reading] | None:
    """Each sign's best reading under its label, if those happen to nest, as they mostly do."""
    path: list[Reading] = []
    for sign, label in zip(signs, labels, strict=True):
        definition = BUILT_IN[scheme[label].like]
        starts, ends, table = _table(sign, definition)
        row, column = divmod(int(table.argmax()), len(ends))
        reading = Reading(0.0, label, starts[row], *sign.at, ends[column], definition.function == "coordinator")
        if not _fits(path, reading):
            return None
        path.append(reading)
    return path


def joint_readings(signs: Sequence[Scored], chances: Sequence[Mapping[str, float]], scheme: Scheme) -> list[Path]:
    """The likeliest ways to read one sentence's signs together, best first, given each sign's possible classes."""
    for depth, count in _SEARCHES[: 1 if len(signs) > _CROWDED else None]:
        paths: list[Path] = [(0.0, ())]
        for sign, own in zip(signs, chances, strict=True):
            paths = _extend(paths, nlargest(count, _readings(sign, own, scheme, depth, count)))
        if paths[0][0] > sum(reading.score for reading in paths[0][1]) - _CLASH / 2:
            break
    return paths


def nested(a: Reading, b: Reading) -> bool:
    """Whether the readings of an earlier and a later sign can both be right."""
    if a.end < b.start:
        return True
    if a.end >= b.first:  # the later sign is inside the earlier one's right span
        return b.start > a.last and b.end <= a.end
    if b.start <= a.last:  # or the other way about
        return b.start <= a.start
    return b.start == a.last + 1 and a.end == b.first - 1 and (b.links or not a.links)  # they share a span


def _fits(path: Sequence[Reading], reading: Reading) -> bool:
    return all(nested(earlier, reading) for earlier in path[: -_CROWDED - 1 : -1])


def _extend(paths: Sequence[Path], readings: Sequence[Reading]) -> list[Path]:
    pairs = [(score + reading.score, path, reading) for score, path in paths for reading in readings]
    pairs.sort(key=itemgetter(0), reverse=True)
    fitting = ((score, (*path, reading)) for score, path, reading in pairs if _fits(path, reading))
    return list(islice(fitting, _BEAM)) or [(score - _CLASH, (*path, last)) for score, path, last in pairs[:_BEAM]]


def _readings(
    scored: Scored, chances: Mapping[str, float], scheme: Scheme, depth: float, count: int
) -> Iterator[Reading]:
    floor = log(max(chances.values())) - depth
    for label in nlargest(_MOST_CLASSES, chances, key=chances.__getitem__):
        if log(chances[label]) < floor:
            break
        definition = BUILT_IN[scheme[label].like]
        starts, ends, table = _table(scored, definition)
        table = table.ravel() - table.max()
        table += log(chances[label]) - log(np.exp(table).sum())
        likely = np.flatnonzero(table >= min(floor, table.max()))
        for cell in likely[np.argsort(-table[likely], kind="stable")[:count]].tolist():
            start, end = starts[cell // len(ends)], ends[cell % len(ends)]
            yield Reading(float(table[cell]), label, start, *scored.at, end, definition.function == "coordinator")


def _table(scored: Scored, definition: ClassDef) -> tuple[range, range, Array]:
    """The words on which the class's left span may start and its right span end, and each pair's score."""
    (first, last), window = scored.at, scored.window
    starts = _ends(scored, definition, "left", range(window.start, first)) or range(first, first + 1)
    ends = _ends(scored, definition, "right", range(last + 1, window.stop)) or range(last, last + 1)
    rows, columns, number = _within(window, starts), _within(window, ends), CLASSES.index(definition.name)
    table = scored.left[number, rows, None] + scored.right[number, columns] + scored.fit[rows, columns]
    if definition.name == "CIN" and starts[-1] == first - 1 and ends[0] == last + 1:
        table[-1, 0] -= _UNFIT  # two single words are CLN
    return starts, ends, table


def _ends(scored: Scored, definition: ClassDef, side: str, free: range) -> range:
    if side not in definition.sides:
        return range(0)
    if given := getattr(scored.sign, side):
        word = words_of(scored.tokens, given)[side == "right"]
        return range(word, word + 1)
    return free


def _within(window: range, words: range) -> slice:
    """Where the words are in the window; a given end that lies outside it takes the edge's scores."""
    start = min(max(words.start, window.start), window.stop - 1) - window.start
    return slice(start, start + len(words))
