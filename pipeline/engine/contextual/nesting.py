"""Choosing one reading for each sign of a sentence, so that their spans nest."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from math import log
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from annotation.scheme import BUILT_IN, Scheme
from pipeline.engine.contextual.inputs import CLASSES, Array, words_of
from pipeline.engine.contextual.signs import Scored

_ONE_WORD = ("CLN", "CLA", "CLV")
_CLASH = 1000.0  # the cost of two readings that do not nest, which only spans that were given can force
_IMPOSSIBLE = 1e4
_BEAM = 16
_LOOK_BACK = 40  # signs
_SEARCHES = ((6.0, 16), (_IMPOSSIBLE / 2, 120))  # how far below a sign's best reading to look, and at how many

Path = tuple[float, tuple["Reading", ...]]


class Reading(NamedTuple):
    """A class for a sign, in words: its spans run from ``start`` up to ``first``, and from after ``last`` to ``end``."""

    score: float
    label: str
    start: int
    first: int
    last: int
    end: int
    links: bool  # whether the class is a coordinator


def joint_readings(signs: Sequence[Scored], chances: Sequence[Mapping[str, float]], scheme: Scheme) -> list[Path]:
    """The likeliest ways to read one sentence's signs together, best first, given each sign's possible classes."""
    for depth, count in _SEARCHES:
        paths: list[Path] = [(0.0, ())]
        for sign, own in zip(signs, chances, strict=True):
            paths = _extend(paths, nlargest(count, _readings(sign, own, scheme, depth, count)), depth)
        if paths[0][0] > sum(reading.score for reading in paths[0][1]) - _CLASH / 2:
            break
    return paths


def nested(a: Reading, b: Reading) -> bool:
    """Whether the readings of an earlier and a later sign can both be right."""
    if a.end < b.start:
        return True
    if a.end >= b.first:  # the later sign is inside the earlier one's right span
        return b.start > a.last and b.end <= a.end
    if b.start <= a.last and (a.end > a.last or b.start < a.first or a.start < a.first):  # or the other way about
        return b.start <= a.start
    return b.start == a.last + 1 and a.end == b.first - 1 and (a.links == b.links or b.links)


def _extend(paths: Sequence[Path], readings: Sequence[Reading], depth: float) -> list[Path]:
    longer = []
    for score, path in paths:
        recent = path[-_LOOK_BACK:]
        for reading in readings:
            fits = all(nested(earlier, reading) for earlier in recent)
            longer.append((score + reading.score - (0 if fits else _CLASH), path, reading))
    best = nlargest(_BEAM, longer, key=itemgetter(0))
    return [(score, (*path, reading)) for score, path, reading in best if score > best[0][0] - 2 * depth]


def _readings(
    scored: Scored, chances: Mapping[str, float], scheme: Scheme, depth: float, count: int
) -> Iterator[Reading]:
    floor = log(max(chances.values())) - depth
    for label, chance in chances.items():
        if log(chance) < floor:
            continue
        definition = BUILT_IN[scheme[label].like]
        starts, ends, table = _table(scored, definition.name)
        table = table.ravel() - table.max()
        table += log(chance) - log(np.exp(table).sum())
        likely = np.flatnonzero(table >= min(floor, table.max()))
        for cell in likely[np.argsort(-table[likely], kind="stable")[:count]].tolist():
            start, end = starts[cell // len(ends)], ends[cell % len(ends)]
            yield Reading(float(table[cell]), label, start, *scored.at, end, definition.function == "coordinator")


def _table(scored: Scored, name: str) -> tuple[range, range, Array]:
    """The words on which the class's left span may start and its right span end, and each pair's score."""
    (first, last), window, sides = scored.at, scored.window, BUILT_IN[name].sides
    starts = _ends(scored, "left", range(window.start, first)[-1 if name in _ONE_WORD else 0 :], sides) or range(
        first, first + 1
    )
    ends = _ends(scored, "right", range(last + 1, window.stop)[: 1 if name in _ONE_WORD else None], sides) or range(
        last, last + 1
    )
    if len(starts) == len(ends) == 1:
        return starts, ends, np.zeros((1, 1))
    rows, columns = (_within(window, each) for each in (starts, ends))
    number = CLASSES.index(name)
    table = scored.left[number, rows, None] + scored.right[number, columns] + scored.fit[rows, columns]
    if name == "CIN" and starts[-1] == first - 1 and ends[0] == last + 1:
        table[-1, 0] -= _IMPOSSIBLE / 4
    return starts, ends, table


def _ends(scored: Scored, side: str, free: range, sides: Sequence[str]) -> range:
    if side not in sides:
        return range(0)
    if given := getattr(scored.sign, side):
        word = words_of(scored.tokens, given)[side == "right"]
        return range(word, word + 1)
    return free


def _within(window: range, words: range) -> slice:
    start = min(max(words.start, window.start), window.stop - 1) - window.start
    return slice(start, start + len(words))
