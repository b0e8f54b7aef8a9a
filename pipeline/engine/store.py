"""Keeping what the neural stages computed, so that a text goes through each of them once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from vignettes.document import Document, digest

Key = tuple[str, str]  # the text's digest, and a name for what was computed from it
Progress = Callable[[str, float], None]  # a stage's name, and the share of that stage that is done

BATCH = 128


def quiet(stage: str, done: float) -> None:
    """The progress report of a caller that wants none."""


class Store(Protocol):
    def get_many(self, keys: Sequence[Key]) -> Mapping[Key, bytes]: ...

    def put_many(self, values: Mapping[Key, bytes]) -> None: ...


class MemoryStore:
    """A store that lasts as long as the object."""

    def __init__(self) -> None:
        self._values: dict[Key, bytes] = {}

    def get_many(self, keys: Sequence[Key]) -> Mapping[Key, bytes]:
        return {key: self._values[key] for key in keys if key in self._values}

    def put_many(self, values: Mapping[Key, bytes]) -> None:
        self._values.update(values)


def stored(
    store: Store | None,
    kind: str,
    documents: Sequence[Document],
    compute: Callable[[Sequence[Document]], Sequence[bytes]],
    on_batch: Callable[[float], None] = lambda done: None,
) -> list[bytes]:
    """One value for each document, computing in batches only those that the store lacks.

    ``kind`` must change with the weights that ``compute`` uses. Sentence breaks are part of the key.
    """
    keys = [(d.digest, f"{kind}:{digest(str([(s.start, s.end) for s in d.sentences]))[:12]}") for d in documents]
    values = dict(store.get_many(keys)) if store else {}
    missing = list({key: d for key, d in zip(keys, documents, strict=True) if key not in values}.items())
    for at in range(0, len(missing), BATCH):
        on_batch(at / len(missing))
        batch = dict(missing[at : at + BATCH])
        fresh = dict(zip(batch, compute(list(batch.values())), strict=True))
        if store:
            store.put_many(fresh)
        values.update(fresh)
    return [values[key] for key in keys]
