"""A corpus's labels as NumPy rows in this process's memory, for figures that need all of them at once.

Each use compares every vignette's revision with the database's and reads again those that differ,
so a mirror is never stale, whichever process made the change.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from threading import Lock

import numpy as np
from django.db.models import Q

from vignettes.models import Corpus

MAX_PATCH = 5_000  # changed vignettes; past this the whole corpus is read again
_REVISION = np.dtype([("vignette", "i8"), ("revision", "i8")])

# Reads the rows, with a "vignette" field, whose signs pass a filter on ``sign__vignette``.
# It numbers classes by their place among the given names.
Reader = Callable[[Q, tuple[str, ...]], np.ndarray]


@dataclass
class _Mirror:
    rows: np.ndarray | None = None
    revisions: np.ndarray = field(default_factory=lambda: np.empty(0, _REVISION))
    lock: Lock = field(default_factory=Lock)


@lru_cache(maxsize=8)
def _mirror(read: Reader, corpus_id: int, created: datetime, classes: tuple[str, ...]) -> _Mirror:
    return _Mirror()


def mirrored(read: Reader, corpus: Corpus, classes: tuple[str, ...]) -> np.ndarray:
    """The corpus's rows, in the reader's order within each vignette. Callers must not change them."""
    mirror = _mirror(read, corpus.pk, corpus.created, classes)
    with mirror.lock:
        # Revisions come first: a label saved between the two reads is then read again next time.
        now = np.fromiter(corpus.vignettes.order_by("pk").values_list("pk", "revision"), _REVISION)
        _, old, new = np.intersect1d(mirror.revisions["vignette"], now["vignette"], True, return_indices=True)
        unchanged = now["vignette"][new[mirror.revisions["revision"][old] == now["revision"][new]]]
        changed = np.setdiff1d(now["vignette"], unchanged, assume_unique=True)
        if mirror.rows is None or len(changed) > MAX_PATCH:
            mirror.rows = read(Q(sign__vignette__corpus=corpus), classes)
        elif len(changed) or len(unchanged) < len(mirror.revisions):
            kept = mirror.rows.compress(np.isin(mirror.rows["vignette"], unchanged))
            mirror.rows = np.concatenate([kept, read(Q(sign__vignette__in=changed.tolist()), classes)])
        mirror.revisions = now
        return mirror.rows
