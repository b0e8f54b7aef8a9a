"""The shipped encoder's files, and running its graphs."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pipeline.engine.contextual.inputs import Array, Speller, Words, padded

FOLDER = Path(__file__).parent.parent / "weights" / "encoder"
VECTOR_STEP = 1 / 24  # of a stored word vector's 8-bit values
REACH = 80  # how many words a head reads on each side of its sign or finding
_HEAD_BATCH = 32


class Query(NamedTuple):
    vectors: Array  # of a sentence's words, as stored
    at: Words  # the words to read it from
    reach: int = REACH


class Encoder:
    """Each part is loaded on first use, so work from stored vectors never loads the large ones."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name: str = json.loads((folder / "about.json").read_text(encoding="utf-8"))["name"]
        self._session = cache(self._load)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.folder / "vocabulary.txt")

    @cached_property
    def digests(self) -> frozenset[str]:
        return frozenset((self.folder / "trained-on.txt").read_text(encoding="utf-8").split())

    @cached_property
    def tables(self) -> dict[str, Array]:
        """How sections follow one another, and the centre and axes of the space in which signs are compared."""
        with np.load(self.folder / "tables.npz") as arrays:
            return dict(arrays)

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        return self._session(graph).run(None, inputs)

    def ask(self, head: str, queries: Sequence[Query]) -> Iterator[tuple[range, list[Array]]]:
        """For each query, the words that the head read, and its outputs over those words and then padding."""
        for at in range(0, len(queries), _HEAD_BATCH):
            batch = queries[at : at + _HEAD_BATCH]
            windows = [range(max(0, first - far), min(len(v), last + 1 + far)) for v, (first, last), far in batch]
            vectors = padded([query.vectors[w.start : w.stop] for query, w in zip(batch, windows, strict=True)])
            outputs = self.run(
                head,
                vectors=vectors * np.float32(VECTOR_STEP),
                present=padded([np.ones(len(window), np.float32) for window in windows]),
                focus=np.array([query.at for query in batch], np.int64) - [[window.start] for window in windows],
            )
            yield from ((window, [output[n] for output in outputs]) for n, window in enumerate(windows))

    def _load(self, graph: str) -> Any:
        import onnxruntime  # slow to import, and most pages need none of it

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the matrices are small: `encode` gives each core batches of its own
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape of input
        return onnxruntime.InferenceSession(self.folder / f"{graph}.onnx", options, ["CPUExecutionProvider"])


@cache
def shipped() -> Encoder:
    return Encoder(FOLDER)


def trained_on(digest: str) -> bool:
    """Whether the shipped encoder learned from this text, so that scores on it flatter the encoder."""
    return digest in shipped().digests


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
