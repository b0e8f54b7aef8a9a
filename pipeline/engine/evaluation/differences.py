"""What one analysis of a sentence says that another does not."""

from collections.abc import Iterator, Sequence

from pipeline.engine.evaluation.outcomes import slot_values
from vignettes.document import SLOTS, Document, Finding, Sentence, Sign, Span

ROW_PARTS = (*SLOTS, "qualifiers", "polarity")

# ("class" or "conjoins", the sign's start), ("simple", its text), or (one of ROW_PARTS, the row's number)
Item = tuple[str, int | str]


def row_values(row: Finding, text: str) -> dict[str, str]:
    """Each of ROW_PARTS as a string. Unlike the paper's five slots, these tell any two unlike rows apart."""
    values, qualifiers = slot_values(row, text), (text[start:end].lower() for start, end in sorted(row.qualifiers))
    return {slot: values[slot] for slot in SLOTS} | {"qualifiers": ", ".join(qualifiers), "polarity": row.polarity}


def spans_in(row: Finding, part: str) -> list[Span]:
    """The words that a part of a row was read from."""
    if part == "qualifiers":
        return sorted(row.qualifiers)
    slot = "finding" if part == "polarity" else part
    return [span for span in (getattr(row, slot), row.heads.get(slot)) if span]


def unlike_parts(row: Finding, other: Finding | None, text: str) -> list[str]:
    """With no other row, these are the slots that the row fills."""
    ours = row_values(row, text)
    theirs = row_values(other, text) if other else dict.fromkeys(ROW_PARTS, "") | {"polarity": row.polarity}
    return [part for part in ROW_PARTS if ours[part] != theirs[part]]


def sign_differences(sign: Sign, other: Sign) -> Iterator[Item]:
    if sign.label != other.label:
        yield "class", sign.start
    if (sign.left, sign.right) != (other.left, other.right):
        yield "conjoins", sign.start


def simple_differences(sentence: Sentence, other: Sentence) -> Iterator[Item]:
    theirs = {simple.text for simple in other.simple}
    return (("simple", simple.text) for simple in sentence.simple if simple.text not in theirs)


def row_differences(rows: Sequence[Finding], others: Sequence[Finding], document: Document) -> Iterator[Item]:
    """Each row is set against the likest row that has the same words for its finding."""
    for number, row in enumerate(rows):
        rivals: Sequence[Finding | None] = [other for other in others if other.finding == row.finding]
        for part in min((unlike_parts(row, other, document.text) for other in rivals or [None]), key=len):
            yield part, number
