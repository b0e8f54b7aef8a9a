"""Corpus JSONL: the product's own format for import, export and ``analyze``."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import Any

from vignettes.document import SECTIONS, SLOTS, Document, Finding, Polarity, Sentence, Sign, Span
from vignettes.marking import BadInputError, checked_span, label_sign, located, text_document
from vignettes.segment import MAX_SENTENCE, trimmed

OWN_KEYS = {"id", "split", "text", "model", "sentences", "signs", "findings", "uncertain", "extra"}


def read(lines: Iterable[str]) -> Iterator[Document]:
    """The documents of a file. A fault is raised as a BadInputError that names its line."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            with located(f"line {number}"):
                yield from_dict(parse_line(line))


def parse_line(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as fault:
        raise BadInputError(f"this is not JSON ({getattr(fault, 'msg', 'nested too deeply')})") from None
    if not isinstance(record, dict):
        raise BadInputError('expected an object such as {"text": "..."}')
    return record


def to_line(document: Document) -> str:
    return json.dumps(to_dict(document), ensure_ascii=False) + "\n"


def from_dict(record: dict[str, Any]) -> Document:
    """A segmented document with the record's labels on it. Keys that the format lacks become ``extra``."""
    document = text_document(record.get("text"), record.get("id"), record.get("split"))
    document.model = None if record.get("model") is None else str(record["model"])
    document.extra = source_columns(record, OWN_KEYS)
    for given in objects_under(record, "signs"):
        span = [given.get("start"), given.get("end")]
        sign = label_sign(document, span, given.get("label"), given.get("left"), given.get("right"))
        if isinstance(confidence := given.get("confidence"), float | int) and 0 <= confidence <= 1:
            sign.confidence = float(confidence)
    _read_sentences(document, objects_under(record, "sentences"), keyed=record.get("findings") is not None)
    document.findings = [finding_from_dict(row, document.text) for row in objects_under(record, "findings")]
    document.findings += [
        finding_from_dict(row, document.text, "uncertain") for row in objects_under(record, "uncertain")
    ]
    return document


def source_columns(record: dict[str, Any], own_keys: Collection[str]) -> dict[str, Any]:
    """What stands under ``extra``, and every key that is not the format's own."""
    extra = record.get("extra") or {}
    others = {key: value for key, value in record.items() if key not in own_keys and key != "extra"}
    return others | (extra if isinstance(extra, dict) else {"extra": extra})


def finding_from_dict(row: dict[str, Any], text: str, polarity: Polarity | None = None) -> Finding:
    negated, qualifiers, heads = row.get("negated"), row.get("qualifiers") or [], row.get("heads") or {}
    if negated not in (True, False) and polarity is None:  # a guess could make an absent finding present
        raise BadInputError("a finding's “negated” must be true or false")
    if not isinstance(qualifiers, list) or not isinstance(heads, dict):
        raise BadInputError("a finding's “qualifiers” must be a list of spans, and its “heads” an object")
    technique, system, location = (None if row.get(s) is None else checked_span(row[s], text, s) for s in SLOTS[1:])
    return Finding(
        checked_span(row.get("finding"), text, "finding"),
        technique,
        system,
        location,
        [checked_span(span, text, "qualifier") for span in qualifiers],
        polarity or ("absent" if negated else "present"),
        heads={slot: checked_span(span, text, "head") for slot, span in heads.items() if slot in SLOTS},
    )


def objects_under(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    values = record.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise BadInputError(f"“{key}” must be a list of objects")
    return values


def _read_sentences(document: Document, given: list[dict[str, Any]], keyed: bool) -> None:
    """Take the file's own sentence breaks if they are sound, and its sections either way."""
    sentences = []
    for entry in given:
        start, end = checked_span([entry.get("start"), entry.get("end")], document.text, "sentence")
        section = str(entry["section"]).strip().lower() if entry.get("section") else None
        if section not in (None, *SECTIONS):
            raise BadInputError(f"“{section}” is not a section; use one of {', '.join(SECTIONS)}")
        sentences.append(Sentence(start, end, section, keyed and entry.get("keyed") is not False))
    if sentences and _cover(document, sentences):
        document.sentences = sentences
        return
    theirs = Document(document.text, sentences=sorted(sentences, key=lambda s: s.start))
    for ours in document.sentences:
        middle = (ours.start + ours.end) // 2
        match = theirs.sentence_at(middle) if sentences else None
        inside = match is not None and match.start <= middle < match.end
        ours.section, ours.keyed = (match.section, match.keyed) if match and inside else (None, keyed)


def _cover(document: Document, sentences: list[Sentence]) -> bool:
    """Whether the sentences hold all of the text, in order, and cut no sign."""
    edges = [0, *(at for s in sentences for at in (s.start, s.end)), len(document.text)]
    inside_signs = {at for sign in document.signs for at in range(sign.start + 1, sign.end)}
    return (
        all(a <= b for a, b in pairwise(edges))
        and not any(trimmed(document.text, a, b) for a, b in zip(edges[::2], edges[1::2], strict=True))
        and inside_signs.isdisjoint(edges)
        and all(s.end - s.start <= MAX_SENTENCE for s in sentences)
    )


def to_dict(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"id": document.id}
    record |= {key: value for key in ("split", "model", "extra") if (value := getattr(document, key))}
    record["text"] = document.text
    analysed = document.model is not None
    has_key = analysed or any(sentence.keyed for sentence in document.sentences)
    record["sentences"] = [_sentence_dict(s, partial=has_key and not analysed) for s in document.sentences]
    record["signs"] = [_sign_dict(sign) for sign in document.signs]
    if has_key:
        text = document.text if analysed else None
        # Kept apart so that a program which reads only "negated" never takes a suspicion for a finding.
        record["findings"] = [finding_dict(row, text) for row in document.findings if row.polarity != "uncertain"]
        if uncertain := [finding_dict(row, text) for row in document.findings if row.polarity == "uncertain"]:
            record["uncertain"] = uncertain
    return record


def _sentence_dict(sentence: Sentence, partial: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {"start": sentence.start, "end": sentence.end}
    if sentence.section:
        entry["section"] = sentence.section
    if partial and not sentence.keyed:
        entry["keyed"] = False
    if sentence.simple:
        entry["simple"] = [simple.text for simple in sentence.simple]
    return entry


def _sign_dict(sign: Sign) -> dict[str, Any]:
    entry: dict[str, Any] = {"start": sign.start, "end": sign.end, "type": sign.type}
    if sign.label:
        entry |= {"label": sign.label, "left": _listed(sign.left), "right": _listed(sign.right)}
    if sign.confidence is not None:
        entry["confidence"] = round(sign.confidence, 3)
    return entry


def finding_dict(row: Finding, text: str | None = None) -> dict[str, Any]:
    """One row; given the text, with each slot's words as well."""
    entry: dict[str, Any] = {slot: _listed(getattr(row, slot)) for slot in SLOTS}
    entry["qualifiers"] = [list(span) for span in row.qualifiers]
    if row.polarity != "uncertain":
        entry["negated"] = row.negated
    if row.heads:
        entry["heads"] = {slot: list(span) for slot, span in row.heads.items()}
    if row.confidence is not None:
        entry["confidence"] = round(row.confidence, 3)
    if text is not None:
        entry["words"] = {slot: row.words(slot, text) or None for slot in SLOTS}
        entry["words"]["qualifiers"] = [text[start:end] for start, end in row.qualifiers]
    return entry


def _listed(span: Span | None) -> list[int] | None:
    return list(span) if span else None
