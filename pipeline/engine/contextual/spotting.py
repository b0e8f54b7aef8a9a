"""Reading spans off the chances that each word opens or continues one."""

import numpy as np

from pipeline.engine.contextual.inputs import Array, Words


def spans_in(chances: Array) -> list[tuple[int, Words, float]]:
    """The likeliest spans, each with its kind and the chance of its least likely word.

    A word's columns are: in no span; then, for each kind, opening a span and continuing one.
    """
    marks = chances.argmax(1).tolist()
    if not all(_may_follow(*pair) for pair in zip([0, *marks], marks, strict=False)):
        marks = _viterbi(np.log(chances + 1e-9))
    found: list[tuple[int, Words, float]] = []
    for n, mark in enumerate(marks):
        if mark:
            kind = (mark - 1) // 2
            _, (first, _), least = (kind, (n, n), 1.0) if mark % 2 else found.pop()
            found.append((kind, (first, n), min(least, float(chances[n, 2 * kind + 1 : 2 * kind + 3].sum()))))
    return found


def spotted(words: Array) -> dict[Words, float]:
    """The findings that the encoder sees among a sentence's word records, each with its chance."""
    inside = words["finding"].astype(float)
    outside = np.maximum(1 - inside.sum(1), 0)
    return {at: chance for _, at, chance in spans_in(np.column_stack([outside, inside]))}


def _may_follow(before: int, mark: int) -> bool:
    return mark == 0 or mark % 2 == 1 or before in (mark - 1, mark)


def _viterbi(scores: Array) -> list[int]:
    """The best marks in which a span is continued only after it is opened."""
    marks = range(scores.shape[1])
    steps = np.where([[_may_follow(before, mark) for mark in marks] for before in marks], 0, -np.inf)
    totals, came_from = steps[0] + scores[0], []
    for row in scores[1:]:
        options = totals[:, None] + steps
        came_from.append(options.argmax(0))
        totals = options.max(0) + row
    path = [int(totals.argmax())]
    for sources in reversed(came_from):
        path.append(int(sources[path[-1]]))
    return path[::-1]
