"""An analysed document as plain text, for a person at a terminal."""

from vignettes.document import SLOTS, Document, Finding


def as_text(document: Document) -> str:
    lines = [f"# {document.id}"]
    for sentence in document.sentences:
        original = " ".join(document.text[sentence.start : sentence.end].split())
        lines.append(original)
        simple = [" ".join(simple.text.split()) for simple in sentence.simple]
        lines += [f"  → {text}" for text in simple if simple != [original]]
        lines += [f"  • {_described(row, document.text)}" for row in document.findings_in(sentence)]
    return "\n".join(lines) + "\n\n"


def _described(row: Finding, text: str) -> str:
    slots = [f"{slot}: {words}" for slot in SLOTS[1:] if (words := row.words(slot, text))]
    qualifiers = ", ".join(text[start:end] for start, end in row.qualifiers)
    return "; ".join(
        [f"{row.words('finding', text)} ({row.polarity})", *slots, *[f"qualifiers: {qualifiers}"] * bool(qualifiers)]
    )
