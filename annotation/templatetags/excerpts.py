"""A sign among its neighbouring words, for lists of examples."""

import re

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from vignettes.document import Span

CONTEXT = 45  # characters on each side, beyond the conjoins
PASSAGE = 400

register = template.Library()
_BREAK = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\s*\n\s*(?=[A-Z•-])")


@register.simple_tag
def excerpt(text: str, start: int, end: int, left: Span | None = None, right: Span | None = None) -> SafeString:
    """The sign is marked, and its conjoins stand in square brackets. It keeps to the sign's own sentence."""
    first, last = left[0] if left else start, right[1] if right else end
    before, after = text[max(0, first - CONTEXT) : first], text[last : last + CONTEXT]
    if _BREAK.search(before + text[first]):
        before = _BREAK.split(before + text[first])[-1][:-1]
    elif first > CONTEXT:
        before = "… " + before.split(" ", 1)[-1]
    if _BREAK.search(after):
        after = _BREAK.split(after)[0]
    elif last + CONTEXT < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    parts = [
        before,
        *((_conjoin(text, left), text[left[1] : start]) if left else ()),
        format_html("<mark>{}</mark>", text[start:end]),
        *((text[end : right[0]], _conjoin(text, right)) if right else ()),
        after,
    ]
    return format_html_join("", "{}", ((part,) for part in parts))


def _conjoin(text: str, span: Span) -> SafeString:
    return format_html('<span class="conjoin">[{}]</span>', text[span[0] : span[1]])


@register.simple_tag
def passage(text: str, start: int, end: int) -> SafeString:
    """The sign marked in several sentences of its text."""
    before, after = text[max(0, start - PASSAGE) : start], text[end : end + PASSAGE]
    if start > PASSAGE:
        before = "… " + before.split(" ", 1)[-1]
    if end + PASSAGE < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return format_html("{}<mark>{}</mark>{}", before, text[start:end], after)


@register.filter
def words_at(text: str, span: Span | None) -> str:
    return " ".join(text[span[0] : span[1]].split()) if span else ""
