"""Checking a text and the marks on it, whatever file or request they came in."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches

from vignettes.document import Document, Sign, Span
from vignettes.segment import TooLongError, segment, trimmed

MAX_ID = 200
SPLITS = ("train", "test")
_HELD_OUT = ("dev", "validation")  # other names for texts that must not be trained on

_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


class BadInputError(ValueError):
    """A fault in what a user gave us. Its message is fit to show, and quotes none of the text."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place, such as a file or line, before the message of any fault in the block."""
    try:
        yield
    except BadInputError as fault:
        raise BadInputError(f"{place}: {fault}") from None


def is_storable(value: object) -> bool:
    """Whether both databases take it: no NUL, half of a character or endless number, however deep."""
    try:
        return not _NUL.search(json.dumps(value, ensure_ascii=False, allow_nan=False).encode())
    except (ValueError, RecursionError):
        return False


def text_document(text: object, id: object = None, split: object = None) -> Document:
    """A segmented document from values that are not yet trusted."""
    if not isinstance(text, str) or not trimmed(text, 0, len(text)):
        raise BadInputError("there is no text")
    name = "" if id is None else str(id).strip()
    if not is_storable(text + name):
        raise BadInputError("the text holds a NUL or half of a character; save the file as UTF-8 text")
    if len(name) > MAX_ID:
        raise BadInputError(f"the id has {len(name)} characters; the limit is {MAX_ID}")
    try:
        document = segment(text, name)
    except TooLongError as fault:
        raise BadInputError(str(fault)) from None
    given = str(split or "").strip().lower()
    document.split = "test" if given in _HELD_OUT else given or None
    if document.split not in (None, *SPLITS):
        raise BadInputError(f"the split is “{given[:20]}”; use {', '.join(SPLITS)} or none")
    return document


def checked_span(value: object, text: str, name: str) -> Span:
    if not (isinstance(value, list | tuple) and len(value) == 2 and all(map(_is_whole, value))):
        raise BadInputError(f"the {name} must be two whole numbers, its start and end")
    start, end = map(int, value)
    if start >= end:
        raise BadInputError(f"the {name} {start}–{end} is {'empty' if start == end else 'reversed'}")
    if start < 0 or end > len(text):
        raise BadInputError(f"the {name} {start}–{end} lies outside the text, which has {len(text)} characters")
    return start, end


def _is_whole(number: object) -> bool:
    """Data frames write 12 as 12.0."""
    return type(number) is int or (type(number) is float and number.is_integer())


def checked_conjoins(text: str, sign: Span, left: object, right: object) -> tuple[Span | None, Span | None]:
    before = None if left is None else checked_span(left, text, "left conjoin")
    after = None if right is None else checked_span(right, text, "right conjoin")
    if (before and before[1] > sign[0]) or (after and after[0] < sign[1]):
        raise BadInputError(f"a conjoin of the sign at {sign[0]}–{sign[1]} is not on its own side of the sign")
    return before, after


def label_sign(document: Document, span: object, label: object, left: object = None, right: object = None) -> Sign:
    """Put a label on the sign that the span marks; a span on ``,`` or ``and`` alone lands on ``, and``."""
    start, end = checked_span(span, document.text, "span")
    start, end = trimmed(document.text, start, end) or (start, end)
    at = bisect_right(document.signs, start, key=lambda sign: sign.start) - 1
    if at < 0 or end > document.signs[at].end:
        raise BadInputError(f"the span {start}–{end} is on no sign (a comma, semicolon, “and”, “but” or “or”)")
    sign = document.signs[at]
    if name := "" if label is None else str(label).strip():
        if sign.label and sign.label.lower() != name.lower():
            raise BadInputError(f"the sign at {sign.start}–{sign.end} has two labels, {sign.label} and {name[:20]}")
        sign.label = name
        before, after = checked_conjoins(document.text, (sign.start, sign.end), left, right)
        sign.left, sign.right = before or sign.left, after or sign.right
    return sign


def check_classes(document: Document, known: Mapping[str, str]) -> None:
    """Give each label its class's own spelling. ``known`` has each class under its name in lower case."""
    for sign in document.signs:
        if sign.label is not None and sign.label.lower() not in known:
            hint = "".join(f"; did you mean {known[name]}?" for name in get_close_matches(sign.label.lower(), known, 1))
            raise BadInputError(f"“{sign.label[:20]}”, on the sign at {sign.start}–{sign.end}, is not a class{hint}")
        sign.label = sign.label and known[sign.label.lower()]
