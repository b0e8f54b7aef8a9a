"""The measures that every page, report and target uses.

The paper's slot accuracy is lenient: it ignores false rows, and an empty slot matches an empty one even when the
finding was missed. The two F1 measures are not.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.engine.evaluation.outcomes import PAPER_SLOTS, RowOutcome, row_outcomes, section_outcomes, sign_outcomes
from vignettes.document import Document

CLASS = "class"
CONJOINS = "both conjoins exact"
SUBORDINATES = "subordinate span exact"
SECTION = "section"
PAPER_ACCURACY = "slots, as the paper"
POLARITY = "polarity"
NEVER_PRESENT = "absent never present"
FINDING_F1 = "finding F1"
ROW_F1 = "whole row F1"


class Score(NamedTuple):
    value: float
    cases: int


class ClassScore(NamedTuple):
    """A share is None where it has no cases: the precision of a class that was never given, say."""

    label: str
    precision: float | None
    recall: float | None
    f: float
    cases: int


@dataclass(slots=True)
class Tally:
    """For each measure, the top and the bottom of its fraction."""

    right: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)

    def add(self, measure: str, right: int, total: int = 1) -> None:
        self.right[measure] += right
        self.total[measure] += total


def score(key: Sequence[Document], output: Sequence[Document]) -> dict[str, Score]:
    """Every measure that has a case. The two lists hold the same texts in the same order."""
    return pooled(tally(gold, guess) for gold, guess in zip(key, output, strict=True))


def pooled(tallies: Iterable[Tally]) -> dict[str, Score]:
    whole = Tally()
    for one in tallies:
        whole.right.update(one.right)
        whole.total.update(one.total)
    key_rows = whole.total["slot: finding"]
    return {
        measure: Score(whole.right[measure] / total, key_rows if measure in (FINDING_F1, ROW_F1) else total)
        for measure, total in sorted(whole.total.items())
        if total
    }


def tally(key: Document, output: Document) -> Tally:
    """One vignette's counts. Its ``right[measure]`` is what ``p_value`` shuffles."""
    if key.text != output.text:
        raise ValueError("an output can be scored only against the key of its own text")
    counts = Tally()
    for sign in sign_outcomes(key, output):
        counts.add(CLASS, sign.class_right)
        counts.add(f"class: {sign.key.type}", sign.class_right)
        if sign.conjoins_right is not None:
            counts.add(CONJOINS if sign.key.left and sign.key.right else SUBORDINATES, sign.conjoins_right)
    for sentence, section in section_outcomes(key, output):
        counts.add(SECTION, section == sentence.section)
    _tally_rows(row_outcomes(key, output), counts)
    return counts


def _tally_rows(rows: Sequence[RowOutcome], counts: Tally) -> None:
    wrongly_affirmed = [
        row.output.finding for row in rows if row.output and not row.output.negated and (not row.key or row.key.negated)
    ]
    for row in rows:
        size = bool(row.key) + bool(row.output)
        counts.add(FINDING_F1, 2 * (size == 2), size)
        counts.add(ROW_F1, 2 * row.whole, size)
        if not row.key:
            continue
        for slot in PAPER_SLOTS:
            counts.add(PAPER_ACCURACY, slot not in row.wrong_slots)
            counts.add(f"slot: {slot}", slot not in row.wrong_slots)
        if row.output:
            counts.add(POLARITY, row.key.negated == row.output.negated)
        if row.key.negated:
            start, end = row.key.finding
            counts.add(NEVER_PRESENT, not any(a < end and start < b for a, b in wrongly_affirmed))


def class_scores(labels: Iterable[tuple[str, str | None]]) -> list[ClassScore]:
    """Precision, recall and F for each class, commonest first, from pairs of gold and given labels."""
    pairs = list(labels)
    gold = Counter(label for label, _ in pairs)
    given = Counter(label for _, label in pairs if label)
    right = Counter(label for label, other in pairs if label == other)
    return [
        ClassScore(
            label,
            right[label] / given[label] if given[label] else None,
            right[label] / gold[label] if gold[label] else None,
            2 * right[label] / (gold[label] + given[label]),
            gold[label],
        )
        for label in sorted(gold | given, key=lambda label: (-gold[label], label))
    ]
