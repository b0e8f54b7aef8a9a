"""Setting an output beside its key, case by case. Only what people annotated is a case.

Both documents have the same text. Suspected findings are neither claims nor key rows.
"""

from collections import defaultdict
from dataclasses import dataclass

from vignettes.document import SLOTS, Document, Finding, Sentence, Sign, Span

PAPER_SLOTS = (*SLOTS, "qualifier")


@dataclass(slots=True, frozen=True)
class SignOutcome:
    key: Sign
    output: Sign | None

    @property
    def label(self) -> str | None:
        """The class that the output gives."""
        return self.output.label if self.output else None

    @property
    def class_right(self) -> bool:
        return self.label == self.key.label

    @property
    def conjoins_right(self) -> bool | None:
        """None where the key gives no span."""
        if not (self.key.left or self.key.right):
            return None
        return self.output is not None and (self.output.left, self.output.right) == (self.key.left, self.key.right)


@dataclass(slots=True, frozen=True)
class RowOutcome:
    """A key row and the output row that answers it. A missed row has no output, and a false one no key."""

    key: Finding | None
    output: Finding | None
    wrong_slots: tuple[str, ...]  # of PAPER_SLOTS; a missing row reads as five empty slots
    whole: bool  # every slot, every qualifier and the polarity agree


def sign_outcomes(key: Document, output: Document) -> list[SignOutcome]:
    """One for each sign that has a gold label."""
    given = {(sign.start, sign.end): sign for sign in output.signs}
    return [SignOutcome(sign, given.get((sign.start, sign.end))) for sign in key.signs if sign.label]


def section_outcomes(key: Document, output: Document) -> list[tuple[Sentence, str | None]]:
    """Each sentence that has a gold section, with the section that the output gives to its middle."""
    outcomes = []
    for sentence in key.sentences:
        if sentence.section:
            middle = (sentence.start + sentence.end) // 2
            other = output.sentence_at(middle) if output.sentences else None
            outcomes.append((sentence, other.section if other and other.start <= middle < other.end else None))
    return outcomes


def row_outcomes(key: Document, output: Document) -> list[RowOutcome]:
    """The key's rows in order, then the false rows, over the sentences whose key is complete."""
    key_rows, output_rows = (_scored_rows(document, key) for document in (key, output))
    ours, theirs = ([_comparable(row, key.text) for row in rows] for rows in (key_rows, output_rows))
    pairs = _pair(ours, theirs)
    outcomes = []
    for i, row in enumerate(key_rows):
        j = pairs.get(i)
        other = None if j is None else theirs[j]
        outcomes.append(
            RowOutcome(row, None if j is None else output_rows[j], _wrong_slots(ours[i], other), ours[i] == other)
        )
    paired = set(pairs.values())
    false = [(row, theirs[j]) for j, row in enumerate(output_rows) if j not in paired]
    return outcomes + [RowOutcome(None, row, _wrong_slots(values, None), False) for row, values in false]


def slot_values(row: Finding, text: str) -> dict[str, str]:
    """The paper's five strings. Its one qualifier is ``none`` for a denied finding, and otherwise the first."""
    values = {slot: _words(getattr(row, slot), text) for slot in SLOTS}
    return values | {"qualifier": "none" if row.negated else _words(min(row.qualifiers, default=None), text)}


def _words(span: Span | None, text: str) -> str:
    return text[span[0] : span[1]].lower() if span else ""


def _scored_rows(document: Document, key: Document) -> list[Finding]:
    return [
        row
        for row in document.findings
        if row.polarity != "uncertain" and key.sentences and key.sentence_at(row.finding[0]).keyed
    ]


def _comparable(row: Finding, text: str) -> dict[str, object]:
    qualifiers = [_words(span, text) for span in sorted(row.qualifiers)]
    return {**slot_values(row, text), "negated": row.negated, "qualifiers": qualifiers, "at": row.finding}


def _wrong_slots(row: dict[str, object], other: dict[str, object] | None) -> tuple[str, ...]:
    return tuple(slot for slot in PAPER_SLOTS if row[slot] != (other[slot] if other else ""))


def _pair(ours: list[dict[str, object]], theirs: list[dict[str, object]]) -> dict[int, int]:
    """Rows pair up if their findings have the same offsets, the most alike first."""
    at = defaultdict(list)
    for j, row in enumerate(theirs):
        at[row["at"]].append(j)
    candidates = sorted(
        (sum(value != theirs[j][name] for name, value in row.items()), i, j)
        for i, row in enumerate(ours)
        for j in at[row["at"]]
    )
    pairs: dict[int, int] = {}
    taken = set()
    for _, i, j in candidates:
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs
