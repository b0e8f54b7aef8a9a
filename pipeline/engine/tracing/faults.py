"""Each wrong class, pair of conjoins and slot of an output, under a name that holds from one run to the next."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from annotation.scheme import Scheme
from pipeline.engine.evaluation.differences import ROW_PARTS, spans_in, unlike_parts
from pipeline.engine.evaluation.outcomes import RowOutcome, row_outcomes, sign_outcomes
from vignettes.document import Document, Finding, Sign, Span

KINDS = ("class", "conjoins", *ROW_PARTS)
STAGES = CONCEPTS, CLASSIFICATION, SIMPLIFICATION, EXTRACTION = (
    "concepts",
    "classification",
    "simplification",
    "extraction",
)

# What it is about, and which slot: ("class", span), ("conjoins", span), (("key", n), slot), (("false", span, n), slot)
Name = tuple[Any, Any]


@dataclass(slots=True)
class Fault:
    kind: str  # one of KINDS
    span: Span  # of the sign, or of the row's finding
    expected: str
    given: str
    expected_spans: list[Span]  # the conjoins, or the slot's words
    given_spans: list[Span]
    remark: str = ""
    stage: str = EXTRACTION
    # The misclassified sign, as (the key's, the output's): this one, or the one that this error was traced to.
    confusion: tuple[Sign, Sign] | None = None
    cost: int = 0  # the slots that a wrong class makes wrong

    @property
    def is_slot(self) -> bool:
        return self.kind in ROW_PARTS


def faults_of(key: Document, output: Document, scheme: Scheme) -> dict[Name, Fault]:
    return dict([*_sign_faults(key, output, scheme), *_slot_faults(key, output)])


def persists(name: Name, faults: Container[Name]) -> bool:
    """Whether another run has the fault too. Each slot of a false row is wrong for as long as the row is there."""
    return ((name[0], "finding") if name[0][0] == "false" else name) in faults


def _sign_faults(key: Document, output: Document, scheme: Scheme) -> Iterator[tuple[Name, Fault]]:
    for outcome in sign_outcomes(key, output):
        gold, guess = outcome.key, outcome.output
        assert guess and gold.label
        span = (gold.start, gold.end)
        ours, theirs = ([side for side in (sign.left, sign.right) if side] for sign in (gold, guess))
        if not outcome.class_right:
            fault = Fault("class", span, gold.label, guess.label or "", ours, theirs, confusion=(gold, guess))
            yield ("class", span), fault
        if outcome.conjoins_right is False and _known_side_differs(gold, guess, scheme):
            expected, given = (" ".join(f"[{key.text[a:b]}]" for a, b in sides) for sides in (ours, theirs))
            yield ("conjoins", span), Fault("conjoins", span, expected, given, ours, theirs)


def _known_side_differs(gold: Sign, guess: Sign, scheme: Scheme) -> bool:
    """A key may give one conjoin and leave the other open."""
    known = (side for side in ("left", "right") if getattr(gold, side) or side not in scheme[gold.label or ""].sides)
    return any(getattr(gold, side) != getattr(guess, side) for side in known)


def _slot_faults(key: Document, output: Document) -> Iterator[tuple[Name, Fault]]:
    false_rows: Counter[Span] = Counter()
    for number, outcome in enumerate(row_outcomes(key, output)):
        row = outcome.key or outcome.output
        assert row
        false_rows[row.finding] += not outcome.key
        name = ("key", number) if outcome.key else ("false", row.finding, false_rows[row.finding])
        for part in unlike_parts(row, outcome.key and outcome.output, key.text):
            (expected, ours), (given, theirs) = (_value(each, part, key.text) for each in (outcome.key, outcome.output))
            remark = _remark(
                outcome, output.sentence_at(row.finding[0]).section, key.sentence_at(row.finding[0]).section
            )
            yield (name, part), Fault(part, row.finding, expected, given, ours, theirs, remark)


def _value(row: Finding | None, part: str, text: str) -> tuple[str, list[Span]]:
    if not row:
        return "", []
    spans = spans_in(row, part)[: None if part == "qualifiers" else 1]
    return row.polarity if part == "polarity" else ", ".join(text[start:end] for start, end in spans), spans


def _remark(outcome: RowOutcome, section: str | None, gold_section: str | None) -> str:
    if not outcome.output:
        return "missed row" + (f", in a sentence taken for {section}" if section != "examination" else "")
    if not outcome.key:
        return "false row" + (f", in a {gold_section} sentence" if gold_section not in (None, "examination") else "")
    return ""
