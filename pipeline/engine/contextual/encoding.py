"""Running texts through the encoder once, and the compact form in which the result is kept."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, pairwise

import numpy as np

from pipeline.engine.contextual.inputs import TAGS, WORD_WIDTH, Array, piece_batch, spelled
from pipeline.engine.contextual.runtime import VECTOR_STEP, Encoder, cores, shipped, softmax
from pipeline.engine.store import Progress, Store, quiet, stored
from vignettes.document import SECTIONS, Document, Token
from vignettes.tokens import tokenize

EXAMINATION = SECTIONS.index("examination")
_WORTH_READING = 0.02  # the chance of being an examination at which a sentence with no sign is read in full
_LONGEST = 160  # words that are read together; a longer sentence is read in parts
_BATCH_PIECES = 512
_MOST_THREADS = 8

_SENTENCE = np.dtype([("sections", "<f2", len(SECTIONS)), ("words", "<u4")])
_WORD = np.dtype([("tag", "u1"), ("finding", "<f2", 2), ("vector", "i1", WORD_WIDTH)])


@dataclass(slots=True)
class Encoded:
    """What the encoder made of one document."""

    encoder: Encoder
    sections: Array  # for each sentence, the chance of each section
    _words: list[Array]  # for each sentence, a record for each word; none if it was not read in full

    def words(self, document: Document, number: int) -> Array:
        """Each word's ``tag``, ``vector`` and chances of opening and of continuing a ``finding``.

        A sentence that the encoder passed over is read now: a person may have called it an examination.
        """
        tokens = tokenize(document, document.sentences[number])
        if len(self._words[number]) != len(tokens):
            self._words[number] = _read(self.encoder, [tokens], [True])[0][1]
        if tokens and not tokens[0].tag:
            for token, tag in zip(tokens, self._words[number]["tag"].tolist(), strict=True):
                token.tag = TAGS[tag]
        return self._words[number]


def encode(
    documents: Sequence[Document],
    store: Store | None = None,
    progress: Progress = quiet,
    encoder: Encoder | None = None,
) -> list[Encoded]:
    """Also tags the tokens of each sentence that has a sign or may have a finding, unless they have tags."""
    encoder = encoder or shipped()
    values = stored(store, encoder.name, documents, partial(_compute, encoder), lambda done: progress("Encoding", done))
    return [_unpack(encoder, value, document) for value, document in zip(values, documents, strict=True)]


def _unpack(encoder: Encoder, value: bytes, document: Document) -> Encoded:
    sentences = np.frombuffer(value, _SENTENCE, len(document.sentences))
    words = np.frombuffer(value, _WORD, offset=sentences.nbytes)
    edges = accumulate(sentences["words"].tolist(), initial=0)
    encoded = Encoded(encoder, sentences["sections"].astype(np.float32), [words[a:b] for a, b in pairwise(edges)])
    for number in np.flatnonzero(sentences["words"]).tolist():
        encoded.words(document, number)
    return encoded


def _compute(encoder: Encoder, documents: Sequence[Document]) -> list[bytes]:
    """A sentence that stands in several texts is read once."""
    distinct = {d.text[s.start : s.end]: (d, s) for d in documents for s in d.sentences}
    tokens, signed = [tokenize(d, s) for d, s in distinct.values()], [bool(d.signs_in(s)) for d, s in distinct.values()]
    results, values = dict(zip(distinct, _read(encoder, tokens, signed), strict=True)), []
    for document in documents:
        own = [results[document.text[s.start : s.end]] for s in document.sentences]
        records = np.array([(sections, len(words)) for sections, words in own], _SENTENCE)
        values.append(b"".join([records.tobytes(), *(words.tobytes() for _, words in own)]))
    return values


def _read(encoder: Encoder, sentences: Sequence[Sequence[Token]], wanted: Sequence[bool]) -> list[tuple[Array, Array]]:
    """Each sentence's section chances, and its word records if it is wanted or may be an examination."""
    pieces = encoder.speller.pieces
    parts, owners = [], []
    for number, tokens in enumerate(sentences):
        count = max(1, -(-len(tokens) // _LONGEST))
        for a, b in pairwise(len(tokens) * n // count for n in range(count + 1)):
            parts.append(spelled(pieces(token.text) for token in tokens[a:b]))
            owners.append(number)
    early = _in_batches(partial(_lower, encoder), parts, [part.shape[1] for part in parts])
    full = {
        n for n, (chances, _) in zip(owners, early, strict=True) if wanted[n] or chances[EXAMINATION] > _WORTH_READING
    }
    results = {n: (chances, np.empty(0, _WORD)) for n, (chances, _) in zip(owners, early, strict=True) if n not in full}
    states = [state for n, (_, state) in zip(owners, early, strict=True) if n in full]
    late = _in_batches(partial(_upper, encoder), states, [len(state) for state in states])
    for n, (chances, words) in zip((n for n in owners if n in full), late, strict=True):
        results[n] = (results[n][0], np.concatenate([results[n][1], words])) if n in results else (chances, words)
    return [results[n] for n in range(len(sentences))]


def _in_batches(
    run: Callable[[list[Array]], list[tuple[Array, Array]]], items: Sequence[Array], sizes: Sequence[int]
) -> list[tuple[Array, Array]]:
    """Only items of one size share a batch. With no padding, a result is the same whatever it is batched with."""
    by_size = defaultdict(list)
    for number, size in enumerate(sizes):
        by_size[size].append(number)
    batches = []
    for size, numbers in by_size.items():
        step = max(1, _BATCH_PIECES // size)
        batches += [numbers[at : at + step] for at in range(0, len(numbers), step)]
    outputs = _pool().map(run, ([items[n] for n in batch] for batch in batches))
    results = {n: each for batch, out in zip(batches, outputs, strict=True) for n, each in zip(batch, out, strict=True)}
    return [results[n] for n in range(len(items))]


@cache
def _pool() -> ThreadPoolExecutor:
    """One for the process, so that callers on several threads do not crowd the cores."""
    return ThreadPoolExecutor(min(cores(), _MOST_THREADS))


def _lower(encoder: Encoder, sentences: list[Array]) -> list[tuple[Array, Array]]:
    states, sections = encoder.run("lower", **piece_batch(sentences))
    chances = softmax(sections)
    return [(chances[n], states[n, : sentence[2, -1] + 1]) for n, sentence in enumerate(sentences)]


def _upper(encoder: Encoder, sentences: list[Array]) -> list[tuple[Array, Array]]:
    states = np.stack(sentences)
    present = np.ones(states.shape[:2], np.float32)
    vectors, tags, findings, sections = encoder.run("upper", states=states, present=present)
    words = np.empty(vectors.shape[:2], _WORD)
    words["tag"], words["finding"] = tags.argmax(-1), softmax(findings)[..., 1:]
    words["vector"] = np.rint(vectors / VECTOR_STEP).clip(-127, 127)
    return list(zip(softmax(sections), words, strict=True))
