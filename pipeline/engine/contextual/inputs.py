"""Words as the arrays that the encoder reads. Training and analysis both come through here."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer

from annotation.scheme import BUILT_IN
from vignettes.document import Span, Token

Array = NDArray[Any]
Words = tuple[int, int]  # the first and last word of a span, counted within its sentence
Pieces = tuple[tuple[int, ...], int]  # a word's pieces, and its shape

CLASSES = tuple(BUILT_IN)
ROLES = ("technique", "system", "location", "qualifier")
TAGS = (
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNS", "NNP", "NNPS", "PDT", "POS"),
    *("PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT"),
    *("WP", "WP$", "WRB", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "$", "HYPH", "AFX"),
)
WORD_WIDTH = 96  # of the word vectors that a site stores
SHAPES = 5
MOST_PIECES = 7
UNKNOWN, OPENING, CLOSING, MASKED = 100, 101, 102, 103  # in BERT's vocabulary

_PLAIN = str.maketrans("’‘“”‐‑", "''\"\"--")


class Speller:
    """Splits words into the pieces of the encoder's vocabulary."""

    def __init__(self, vocabulary: Path) -> None:
        self._tokenizer = BertWordPieceTokenizer(str(vocabulary))
        self.pieces = lru_cache(maxsize=100_000)(self._pieces)

    def _pieces(self, word: str) -> Pieces:
        ids = self._tokenizer.encode(word.translate(_PLAIN), add_special_tokens=False).ids or [UNKNOWN]
        if len(ids) > MOST_PIECES:
            ids = ids[: MOST_PIECES - 2] + ids[-2:]  # the ending says most about a word's grammar
        shape = 4 if word[0].isdigit() else 3 if word.isupper() and len(word) > 1 else 2 if word[0].isupper() else 1
        return tuple(ids), shape


def spelled(words: Iterable[Pieces]) -> Array:
    """A sentence's pieces as three rows: id, shape (on a word's first piece) and word number, from 1."""
    ids, shapes, owners = [OPENING], [0], [0]
    for number, (pieces, shape) in enumerate((*words, ((CLOSING,), 0)), 1):
        ids += pieces
        shapes += [shape] + [0] * (len(pieces) - 1)
        owners += [number] * len(pieces)
    return np.array([ids, shapes, owners])


def padded(arrays: Sequence[Array], fill: float = 0, length: int = 0) -> Array:
    """The arrays stacked, each filled out along its first axis."""
    length = max(length, *map(len, arrays))
    batch = np.full((len(arrays), length, *arrays[0].shape[1:]), fill, arrays[0].dtype)
    for row, array in zip(batch, arrays, strict=True):
        row[: len(array)] = array
    return batch


def piece_batch(sentences: Sequence[Array], pieces: int = 0, words: int = 0) -> dict[str, Array]:
    """Spelled sentences as the encoder's inputs. ``pooling`` averages each word's pieces."""
    ids, shapes, owners = padded([sentence.T for sentence in sentences], -1, pieces).transpose(2, 0, 1)
    owned = (owners[:, None, :] == np.arange(max(words, owners.max() + 1))[:, None]).astype(np.float32)
    pooling = owned / np.maximum(owned.sum(-1, keepdims=True), 1)
    return {"ids": np.maximum(ids, 0), "shapes": np.maximum(shapes, 0), "pooling": pooling}


def words_of(tokens: Sequence[Token], span: Span) -> Words:
    """The words that a span of characters touches, or the nearest one."""
    first = min(bisect_right(tokens, span[0], key=lambda token: token.end), len(tokens) - 1)
    return first, max(first, bisect_left(tokens, span[1], key=lambda token: token.start) - 1)


def span_of(tokens: Sequence[Token], words: Words) -> Span:
    return tokens[words[0]].start, tokens[words[1]].end
