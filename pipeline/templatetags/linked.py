"""An analysis as HTML in which each word knows its place in the original, so that site.js can light it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from pipeline.engine.evaluation.differences import ROW_PARTS, Item, spans_in
from vignettes.document import SLOTS, Document, Finding, Sentence, Sign, Simple, Span
from vignettes.tokens import tokens_of

register = template.Library()

Marks = Mapping[Item, str] | None  # "wrong" or "differs", which are CSS classes too


def _spans(places: Iterable[Span | None]) -> str:
    return " ".join(f"{span[0]}-{span[1]}" for span in places if span)


@register.filter
def spans(span: Span | None) -> str:
    return _spans([span])


@register.filter
def on_one_line(text: str) -> str:
    return " ".join(text.split())


@register.filter
def cut_to(text: str, span: Span) -> str:
    return text[span[0] : span[1]]


@register.simple_tag
def bracketed(text: str, sign: Sign) -> str:
    left, right = (f"[{cut_to(text, side)}]" if side else "" for side in (sign.left, sign.right))
    return f"{left} {text[sign.start : sign.end]} {right}".strip()


def _word(text: str, start: int, end: int) -> str:
    place = f"{start}-{end}"
    return f'<span data-at="{place}" data-spans="{place}">{escape(text)}</span>' if start < end else escape(text)


def _words(text: str, start: int, end: int) -> Iterator[str]:
    for token in tokens_of(text, start, end):
        yield escape(text[start : token.start]) + _word(token.text, token.start, token.end)
        start = token.end
    yield escape(text[start:end])


@register.simple_tag
def mark(marks: Marks, kind: str, key: int | str) -> str:
    return marks.get((kind, key), "") if marks else ""


@register.simple_tag
def linked_sentence(document: Document, sentence: Sentence, marks: Marks = None) -> SafeString:
    """The sentence as written, with each sign's class beside it. Pointing at a sign lights its conjoins."""
    parts, at = [], sentence.start
    for sign in document.signs_in(sentence):
        parts += [*_words(document.text, at, sign.start), _sign(document.text, sign, mark(marks, "class", sign.start))]
        at = sign.end
    return mark_safe("".join([*parts, *_words(document.text, at, sentence.end)]))


def _sign(text: str, sign: Sign, marked: str) -> str:
    lit = _spans([sign.left, sign.right]) or _spans([(sign.start, sign.end)])
    chance = "" if sign.confidence is None else f" <small>{sign.confidence:.0%}</small>"
    label = f'<span class="sign-class {marked}">{escape(sign.label or "–")}{chance}</span>'
    words = escape(text[sign.start : sign.end])
    return f'<span class="linked-sign" tabindex="0" data-spans="{lit}"><b>{words}</b>{label}</span>'


@register.simple_tag
def linked_simple(simple: Simple) -> SafeString:
    words = (escape(w.gap if n else "") + _word(w.text, w.start, w.end) for n, w in enumerate(simple.words))
    return mark_safe("".join(words))


@register.simple_tag
def template_rows(rows: Sequence[Finding], text: str, marks: Marks = None) -> list[dict[str, Any]]:
    """For each row, its finding, its polarity, and the other ``slots`` that are filled or marked."""
    lines = []
    for number, row in enumerate(rows):
        values = {slot: row.words(slot, text) for slot in SLOTS} | {"polarity": row.polarity}
        values["qualifiers"] = ", ".join(text[start:end] for start, end in row.qualifiers)
        finding, *slots, polarity = (
            {
                "name": part,
                "value": values[part],
                "spans": _spans(spans_in(row, part)),
                "mark": mark(marks, part, number),
            }
            for part in ROW_PARTS
        )
        shown = [slot for slot in slots if slot["value"] or slot["mark"]]
        lines.append({"finding": finding, "polarity": polarity, "slots": shown, "confidence": row.confidence})
    return lines


@register.filter
def sign_at(document: Document, start: int) -> str:
    """A sign in quotation marks, with the word before it to tell it from the sentence's other signs."""
    sentence = document.sentence_at(start)
    end = next(sign.end for sign in document.signs_in(sentence) if sign.start == start)
    before = tokens_of(document.text, max(sentence.start, start - 40), start)
    return f"“{document.text[before[-1].start if before else start : end]}”"
