"""A sentence while it is being rewritten: a list of pieces that remember where they came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.engine.english import FINITE_TAGS, VERBS, plain
from vignettes.document import Span, Token, Word

OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")


class LeaveWhole(Exception):
    """A split cannot be made safely. The message says why, in words for the reader."""


@dataclass(slots=True)
class Piece:
    """Pieces are shared between drafts, so they are copied and never changed."""

    text: str
    word: str  # the text as the closed lists spell it
    tag: str
    source: Span  # the characters that it comes from
    place: Span  # where it now stands among the original's offsets; empty for a restored word
    gap: str

    def spelt(self, text: str) -> Piece:
        """The same piece as another form of the word, in the same case."""
        if self.text.isupper() and len(self.text) > 1:
            text = text.upper()
        elif self.text[0].isupper():
            text = text[0].upper() + text[1:]
        return replace(self, text=text, word=plain(text))

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum() or self.word == "'s"

    @property
    def is_finite(self) -> bool:
        return self.tag in FINITE_TAGS or self.word in VERBS

    @property
    def is_adverb(self) -> bool:
        return self.tag.startswith("RB") or self.word in ("not", "n't", "never", "also", "then", "now", "still")


Draft = list[Piece]


def draft_of(tokens: Sequence[Token]) -> Draft:
    pieces, end = [], -1
    for token in tokens:
        span = (token.start, token.end)
        pieces.append(Piece(token.text, plain(token.text), token.tag, span, span, "" if token.start == end else " "))
        end = token.end
    return pieces


def words_of(draft: Draft) -> list[Word]:
    return [Word(piece.text, *piece.source, piece.gap) for piece in draft]


def text_of(draft: Draft) -> str:
    return "".join(piece.gap + piece.text if n else piece.text for n, piece in enumerate(draft))


def cut(draft: Draft, span: Span) -> tuple[Draft, Draft, Draft]:
    """The pieces before, in and after the span. A word that the span cuts through is in it."""
    first = next((n for n, piece in enumerate(draft) if piece.place[1] > span[0]), len(draft))
    stop = next((n for n in range(first, len(draft)) if draft[n].place[0] >= span[1]), len(draft))
    return draft[:first], draft[first:stop], draft[stop:]


def placed(pieces: Iterable[Piece], at: int) -> Draft:
    """Copies that stand at that offset, outside any conjoin that starts or ends there."""
    copies = [replace(piece, place=(at, at)) for piece in pieces]
    return spaced(copies)


def inserted(draft: Draft, n: int, pieces: Iterable[Piece]) -> Draft:
    """The draft with copies of the pieces before its ``n``-th."""
    if n == len(draft):
        return [*draft, *placed(pieces, draft[-1].place[1])]
    copies = placed(pieces, draft[n].place[0])
    return [*draft[:n], *copies, *spaced(draft[n:])] if copies else draft


def spaced(draft: Draft, gap: str = " ") -> Draft:
    return [replace(draft[0], gap=gap), *draft[1:]] if draft and draft[0].gap != gap else draft


def capitalised(draft: Draft) -> Draft:
    """With a capital first letter, unless the word has a case of its own, as ``pH`` and ``β-hCG`` do."""
    if not draft or not draft[0].text.isascii() or not draft[0].text.split("-")[0].islower():
        return draft
    text = draft[0].text
    return [replace(draft[0], text=text[0].upper() + text[1:]), *draft[1:]]


def unbracketed(draft: Draft, start: int = 0) -> Iterator[tuple[int, Piece]]:
    """The numbered pieces from ``start`` on, without brackets and what is in them."""
    depth = 0
    for n in range(start, len(draft)):
        piece = draft[n]
        if piece.text in OPENERS:
            depth += 1
        elif piece.text in CLOSERS:
            depth = max(0, depth - 1)
        elif not depth:
            yield n, piece


def past_adverbs(draft: Draft, n: int = 0) -> int:
    """The number of the first piece from ``n`` on that is no adverb."""
    while n < len(draft) and draft[n].is_adverb:
        n += 1
    return n


def word_at(draft: Draft, n: int) -> str:
    """The ``n``-th word, counting from the end if negative, or ``""`` past either end."""
    return draft[n].word if -len(draft) <= n < len(draft) else ""
