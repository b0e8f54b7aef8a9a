"""The words of a sentence. Every tagger, parser and rule sees these same tokens."""

import re

from vignettes.document import Document, Sentence, Token

# Zero-width characters separate words like spaces, though Python's \s does not cover them.
BLANK = r"\s\u200b-\u200d\u2060\ufeff"
_TOKEN = re.compile(
    rf"""
      (?i:e\.g\.|i\.e\.|vs\.|dr\.|mrs?\.|and/or(?![\w-]))
    | (?i:n['’]t|(?<=\w)['’]s)(?!\w)
    | (?i:\w+?(?=n['’]t(?!\w)))
    | \w+(?:(?:[-‐‑°]|/(?!(?i:and|but|or)(?![\w-]))(?<!\band/)(?<!\bor/)|(?<=\d)[.,:–](?=\d))\w+)*
      (?:\++(?!\w)|[-‐‑](?=,|\s+(?:and|or|to)\s))?
    | [^{BLANK}]
    """,
    re.VERBOSE,
)


def tokens_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """Hyphenated words (``3-cm``), measures (``96/min``, ``2+``) and prefixes (``intra-``) stay whole."""
    found = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Token(match.start(), match.end(), match[0]) for match in found]


def tokenize(document: Document, sentence: Sentence) -> list[Token]:
    """The sentence's tokens, found on first use."""
    if not sentence.tokens:
        sentence.tokens = tokens_of(document.text, sentence.start, sentence.end)
    return sentence.tokens
