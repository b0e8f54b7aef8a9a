"""Finding a text's sentences and signs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import sentencex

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
# What the general segmenter gets wrong in clinical text: it breaks after these abbreviations ...
_NOT_AN_END = re.compile(r"\b(?:[bt]\.i\.d|q\.[a-z.]*[a-z]|p\.o|p\.r\.n|i\.[vm]|y\.o|approx|spp?|subsp|resp)\.$", re.I)
_AS_SPACES = str.maketrans(dict.fromkeys("\r\n\x0b\x0c\x85\u2028\u2029\u200b\u200c\u200d\u2060\ufeff", " "))
_INCHES = re.compile(r"(?<=\d)['\"’”]")
# ... takes units and these words for abbreviations, and never breaks inside a quotation that does not close.
_CLINICAL_END = re.compile(
    r"(?:/\w+|\d ?(?:min|in|ft|sec|[a-zA-Z])|\b(?:ill|mass|miss|no|pH|(?i:vitamin|hepatitis|type|group|class) [A-Z]))"
    r"\. +(?=[A-Z])"
)
_PLAIN_END = re.compile(r"(?<=[a-z]{4}[.?!]) +(?=[A-Z][a-z]* )")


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
        shouted = text[start:end].isupper() or _mostly_upper(text[start:end])
        for match in _SIGN.finditer(text, start, end):
            mark, word = match["mark"], match["word"]
            if word == "OR" and not shouted:  # the operating room, or an odds ratio
                if mark:
                    yield Sign(match.start(), match.start() + 1, "comma" if mark == "," else "semicolon")
            elif word:
                yield Sign(*match.span(), ("comma-" if mark else "") + word.lower().removeprefix("and/"))
            else:
                yield Sign(*match.span(), "comma" if match[0] == "," else "semicolon")


def _mostly_upper(sentence: str) -> bool:
    """Upper case but for a heading or a unit, as in ``Lungs: NO RALES OR RHONCHI``."""
    return "OR" in sentence and sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence))


def _sentences(text: str) -> Iterator[Span]:
    flat = _INCHES.sub("′", text.translate(_AS_SPACES))
    for start, end in _blocks(text):
        block = flat[start:end]
        cuts = {found["start_index"] for found in sentencex.get_sentence_boundaries("en", block)[1:]}
        cuts.update(match.end() for match in _CLINICAL_END.finditer(block))
        cuts.update(match.end() for match in _PLAIN_END.finditer(block) if _unclosed_quote(block, match.start()))
        kept = sorted(cut for cut in cuts if _is_break(block, cut))
        for a, b in pairwise([0, *kept, len(block)]):
            if span := trimmed(text, start + a, start + b):
                yield span


def _unclosed_quote(block: str, at: int) -> bool:
    """Whether a stray quotation mark earlier in the block may have hidden this break."""
    window = block[max(0, at - MAX_SENTENCE) : at + MAX_SENTENCE]
    return window.count('"') % 2 == 1 or window.count("“") != window.count("”")


def _is_break(block: str, cut: int) -> bool:
    before, after = block[max(0, cut - 12) : cut].rstrip(), block[cut : cut + 12].lstrip()
    if not after or after[0] in ",;)" or (cut < 8 and _BULLET.fullmatch(block[:cut])):
        return False
    return not (_NOT_AN_END.search(before) and not after[0].isupper())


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
    if _HEADING.match(after) or (_CLOSED.search(before[-20:]) and not after.lstrip()[0].islower()):
        return False
    first_word = after.split()[0]
    full = len(before) + 1 + len(first_word) > width * (1 - _WRAP_SLACK) and width >= _NARROWEST_WRAP
    if _CLOSED.search(before[-20:]):
        return full and prose_ahead and not before.rstrip().endswith(":")
    return prose_ahead and (full or (first_word.isalpha() and first_word.islower()))
