"""Finding a text's sentences and signs.

The sentence rules are our own because general segmenters take units (``16/min.``) for abbreviations,
and know nothing of the rows, bullets and hard wraps of clinical notes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from vignettes.document import Document, Sentence, Sign, Span
from vignettes.tokens import BLANK

MAX_TEXT = 200_000  # characters
MAX_SENTENCE = 5_000  # characters

_SIGN = re.compile(
    rf"(?:(?P<mark>[,;])[{BLANK}]*)?(?<![\w‐‑-])(?P<word>(?i:and/or|and|but|or))(?![\w‐‑-])|(?<!\d),|,(?!\d)|;"
)
_LINE = re.compile(r"[^\r\n\x0b\x0c\x85\u2028\u2029]+")
_CONTENT = re.compile(rf"[^{BLANK}](?:.*[^{BLANK}])?", re.DOTALL)
_BULLET = re.compile(r"\s*(?:[-–*•·▪◦]\s|[•·▪◦]|\(?(?:\d{1,2}|[a-hA-H])[.)]\s)")
_HEADING = re.compile(r"\s*[A-Z][\w /&-]{0,30}:(?:\s|$)")
_CLOSED = re.compile(r"[.?!:][\"”’')]*\s*$")
_UNFINISHED = re.compile(
    r"(?:[,;]|\b(?:an?|the|and|or|but|nor|no|not|of|in|to|with|without|for|on|at|by|from|his|her|is|are|was|were"
    r"|has|have|shows?|reveals?|denies|that|which|AND|OR|BUT|NOR|NOT|THE|OF|WITH|WITHOUT|FOR|DENIES))\s*$"
)
_CONTINUES = re.compile(r"\s*(?:and|or|but|nor)\b")
_CELLS = re.compile(r"\S(?:\t| {3,}| \| )\s*\S")
_PROSE_END = re.compile(r"[a-zA-Z\d)%][.?!][\"”’')]*(?:\s|$)")
_NARROWEST_WRAP = 30
_WRAP_SLACK = 0.15
_STOP = re.compile(rf"[.?!][\"”’')]*[{BLANK}]+(?=[\"“(]?(?:[A-Z\d]|[a-z][A-Z]))|(?<=[a-z]{{2}})\.(?=[A-Z][a-z]+ )")
_NEVER_LAST = re.compile(r"\b(?:Dr|Mrs?|Ms|St|Prof|vs|e\.g|i\.e|cf|U\.S|approx|Figs?)$")
_BEFORE_A_NUMBER = re.compile(r"(?:\b(?:No|Nos|ca|wt|ht|temp|max|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|\.\w|\d ft)$", re.I)
_ENCLOSED = re.compile(r"“[^“”]{1,600}”|(?<![\w\"])\"(?=\w)[^\"]{1,600}(?<![\s\d])\"|\([^()]{1,300}\)")


class TooLongError(ValueError):
    pass


def segment(text: str, id: str = "") -> Document:
    """A document with its sentences and signs, and nothing else."""
    if len(text) > MAX_TEXT:
        raise TooLongError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
    spans = list(_sentences(text))
    if (longest := max((end - start for start, end in spans), default=0)) > MAX_SENTENCE:
        raise TooLongError(f"a sentence has {longest:,} characters; the limit is {MAX_SENTENCE:,}")
    return Document(text, id, sentences=[Sentence(*span) for span in spans], signs=list(_signs(text, spans)))


def trimmed(text: str, start: int, end: int) -> Span | None:
    """The span without the blanks at its ends, or None if nothing else is in it."""
    match = _CONTENT.search(text, start, end)
    return match.span() if match else None


def _signs(text: str, sentences: Sequence[Span]) -> Iterator[Sign]:
    for start, end in sentences:
        for match in _SIGN.finditer(text, start, end):
            mark, word = match["mark"], match["word"]
            if word == "OR" and not _mostly_upper(text[start:end]):  # the operating room, or an odds ratio
                if mark:
                    yield Sign(match.start(), match.start() + 1, "comma" if mark == "," else "semicolon")
            elif word:
                yield Sign(*match.span(), ("comma-" if mark else "") + word.lower().removeprefix("and/"))
            else:
                yield Sign(*match.span(), "comma" if match[0] == "," else "semicolon")


def _mostly_upper(sentence: str) -> bool:
    """Upper case but for a heading or a unit, as in ``Lungs: NO RALES OR RHONCHI``."""
    return sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence))


def _sentences(text: str) -> Iterator[Span]:
    for start, end in _blocks(text):
        for a, b in pairwise([start, *_breaks(text, start, end), end]):
            if span := trimmed(text, a, b):
                yield span


def _breaks(text: str, start: int, end: int) -> Iterator[int]:
    """Where sentences start within a block. A matched quotation or bracket is never cut."""
    bullet = _BULLET.match(text, start, end)
    enclosed = {at for m in _ENCLOSED.finditer(text, start, end) for at in range(m.start() + 1, m.end())}
    for stop in _STOP.finditer(text, bullet.end() if bullet else start, end):
        before = text[max(start, stop.start() - 8) : stop.start()]
        if stop.end() in enclosed or _NEVER_LAST.search(before):
            continue
        if not (text[stop.end()].isdigit() and _BEFORE_A_NUMBER.search(before)):
            yield stop.end()


def _blocks(text: str) -> Iterator[Span]:
    """Runs of lines that flow together: hard-wrapped prose is one, and each row of a list or table its own."""
    lines = [match for match in _LINE.finditer(text) if match[0].strip()]
    paragraph: list[re.Match[str]] = []
    for line in lines:
        if paragraph and text[paragraph[-1].end() : line.start()] not in ("\n", "\r\n", "\r"):
            yield from _flow(paragraph)
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield from _flow(paragraph)


def _flow(lines: Sequence[re.Match[str]]) -> Iterator[Span]:
    width = max(len(line[0]) for line in lines)
    # Prose reaches a full stop; a list of short rows does not. Work backwards to know which lies ahead.
    wraps, prose_ahead = [False] * len(lines), False
    for n in range(len(lines) - 1, 0, -1):
        before, after = lines[n - 1][0], lines[n][0]
        prose_ahead = bool(_PROSE_END.search(after)) or (prose_ahead and wraps[min(n + 1, len(lines) - 1)])
        wraps[n] = _is_wrap(before, after, width, prose_ahead)
    start = lines[0].start()
    for n in range(1, len(lines)):
        if not wraps[n]:
            yield start, lines[n - 1].end()
            start = lines[n].start()
    yield start, lines[-1].end()


def _is_wrap(before: str, after: str, width: int, prose_ahead: bool) -> bool:
    if _BULLET.match(after) or _CELLS.search(before.strip()) or _CELLS.search(after.strip()):
        return False
    if _UNFINISHED.search(before[-20:]) or _CONTINUES.match(after):
        return not _HEADING.match(after)
    if _HEADING.match(after) or not prose_ahead:
        return False
    first_word = after.split()[0]
    full = len(before) + 1 + len(first_word) > width * (1 - _WRAP_SLACK) and width >= _NARROWEST_WRAP
    if _CLOSED.search(before[-20:]):
        return full and first_word.islower()
    return full or (first_word.isalpha() and first_word.islower())
