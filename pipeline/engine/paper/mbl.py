"""The paper's MBL and MAJORITY classifiers (sections 3.2.1 and 3.2.4): one memory for each type of sign."""

from __future__ import annotations

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pipeline.engine.memory.learner import CHUNK, MemoryClassifier
from pipeline.engine.memory.settings import Settings
from pipeline.engine.paper.features import FEATURES, rows_of
from pipeline.engine.paper.search import SEARCHES, Choice, choose
from pipeline.engine.store import Progress, quiet
from vignettes.document import SIGN_TYPES, Document, Neighbour, Sign
from vignettes.marking import BadInputError

Search = Literal["none", "hill", "joint", "both"]

MOST_ROWS = 20_000  # of one type of sign; past that a seeded sample is kept ...
KEPT_OF_A_CLASS = 100  # ... but always this many of each class, so that a rare one is not lost
NEIGHBOURS = 5  # of those that voted, how many are recorded on a sign

_COMMA = Settings("tribl2", "gain_ratio", "mvdm", 4, "inverse_distance")
TABLE_5 = {
    "and": Settings("tribl2", "gain_ratio", "mvdm", 5, "inverse_distance"),
    "but": _COMMA,
    "or": _COMMA,
    "comma": _COMMA,
    "comma-and": Settings("tribl2", "none", "mvdm", 3, "majority"),
    "comma-but": Settings("tribl2", "gain_ratio", "overlap", 3, "majority"),
    "comma-or": Settings("tribl2", "shared_variance", "jeffrey", 21, "inverse_distance"),
    "semicolon": _COMMA,
}
# Section 3.2.4. The paper has no semicolons; they take the comma's class, as they take its settings.
PAPER_MAJORITY = {
    "and": "CMN1",
    "but": "CMV1",
    "or": "CMV1",
    "comma": "SMAdv1",
    "comma-and": "CCV",
    "comma-but": "CCV",
    "comma-or": "CMN1",
    "semicolon": "SMAdv1",
}


@dataclass(frozen=True, eq=False)
class Examples:
    """The labelled signs of one type, as parallel arrays."""

    rows: np.ndarray
    labels: np.ndarray
    digests: np.ndarray  # of the text that each came from
    starts: np.ndarray

    def where(self, kept: np.ndarray) -> Examples:
        return Examples(self.rows[kept], self.labels[kept], self.digests[kept], self.starts[kept])


@dataclass(frozen=True, eq=False)
class PaperMemory:
    examples: Mapping[str, Examples]  # only the types that have any
    choices: Mapping[str, Choice]
    _learners: dict[str, MemoryClassifier] = field(default_factory=dict, repr=False)

    @classmethod
    def fit(
        cls, documents: Sequence[Document], *, search: Search = "none", seed: int = 0, progress: Progress = quiet
    ) -> PaperMemory:
        """Remember the labelled signs of tagged documents. ``both`` keeps the better search for each type of sign."""
        methods = {"none": [], "both": list(SEARCHES)}.get(search, [search])
        examples = _examples(documents, seed)
        choices = {kind: Choice(settings) for kind, settings in TABLE_5.items()}
        for kind, found in examples.items():
            report = _reporter(progress, f"Searching features and settings for {kind}")
            choices[kind] = choose(found.rows, found.labels, found.digests, TABLE_5[kind], methods, seed, report)
        return cls(examples, choices)

    def refit(self, documents: Sequence[Document], seed: int = 0) -> PaperMemory:
        """A memory of other documents, with the features and settings that were chosen for this one."""
        return PaperMemory(_examples(documents, seed), self.choices)

    def without(self, digests: Collection[str]) -> PaperMemory:
        """A memory with the same settings, and no row or word from these texts."""
        gone = set(digests)
        kept = {k: e.where(np.array([d not in gone for d in e.digests.tolist()])) for k, e in self.examples.items()}
        return PaperMemory({kind: found for kind, found in kept.items() if len(found.rows)}, self.choices)

    @cached_property
    def digests(self) -> frozenset[str]:
        """The texts that the memory holds rows from."""
        return frozenset(digest for found in self.examples.values() for digest in found.digests.tolist())

    def classify(self, documents: Sequence[Document]) -> None:
        """Give each sign of tagged documents its class, the shares of the vote, and the nearest rows that voted.

        A type of sign with no examples gets the paper's majority class.
        """
        for kind, signs, rows in _batches(documents):
            if kind not in self.examples:
                _give(signs, [(PAPER_MAJORITY[kind], 1.0)])
                continue
            found = self.examples[kind]
            for sign, (ranking, voters) in zip(signs, self._learner(kind).decide(rows, NEIGHBOURS), strict=True):
                _give([sign], ranking)
                sign.neighbours = [
                    Neighbour(str(found.digests[n]), int(found.starts[n]), str(found.labels[n]), 1 / (1 + distance))
                    for n, distance in voters
                ]

    def majority(self, documents: Sequence[Document]) -> None:
        """Give each sign the commonest class of its type. It needs no tags."""
        for kind in SIGN_TYPES:
            labels = self.examples[kind].labels.tolist() if kind in self.examples else [PAPER_MAJORITY[kind]]
            ranking = [(label, count / len(labels)) for label, count in Counter(labels).most_common()]
            _give([sign for document in documents for sign in document.signs if sign.type == kind], ranking)

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        """What is in use for each type of sign, as the paper's Tables 4 (``features``) and 5 (``settings``)."""
        features, settings = [], []
        for kind, (chosen, method, accuracy) in self.choices.items():
            used = [feature for n, feature in enumerate(FEATURES) if n not in chosen.ignored]
            groups, names = sorted({feature.group for feature in used}), [feature.name for feature in used]
            features.append({"type": kind, "groups": groups, "proportion": len(used) / len(FEATURES), "names": names})
            shown = ("algorithm", "weighting", "voting", "metric", "k", "threshold")
            settings.append(
                {"type": kind}
                | {name: getattr(chosen, name) for name in shown}
                | {"flags": " ".join(chosen.timbl_flags()), "search": method, "accuracy": accuracy}
                | {"examples": len(self.examples[kind].rows) if kind in self.examples else 0}
            )
        return {"features": features, "settings": settings}

    def to_state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """JSON and arrays of integers. Every string is in one list, and the arrays point into it."""
        index: dict[str, int] = defaultdict(lambda: len(index))
        arrays = {}
        for kind, found in self.examples.items():
            for name in ("rows", "labels", "digests"):
                strings = getattr(found, name)
                codes = np.fromiter(map(index.__getitem__, strings.ravel().tolist()), np.int32, strings.size)
                arrays[f"{kind}.{name}"] = codes.reshape(strings.shape)
            arrays[f"{kind}.starts"] = found.starts
        choices = {kind: [asdict(choice.settings), *choice[1:]] for kind, choice in self.choices.items()}
        return {"features": [f.name for f in FEATURES], "strings": list(index), "choices": choices}, arrays

    @classmethod
    def from_state(cls, data: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> PaperMemory:
        if data["features"] != [feature.name for feature in FEATURES]:
            raise BadInputError("this model was trained on another release's features; train a new one")
        strings = np.array(data["strings"], object)
        examples = {
            kind: Examples(
                strings[arrays[f"{kind}.rows"]],
                strings[arrays[f"{kind}.labels"]],
                strings[arrays[f"{kind}.digests"]],
                arrays[f"{kind}.starts"],
            )
            for kind in SIGN_TYPES
            if f"{kind}.rows" in arrays
        }
        return cls(examples, {k: Choice(Settings(**s), *rest) for k, (s, *rest) in data["choices"].items()})

    def _learner(self, kind: str) -> MemoryClassifier:
        if kind not in self._learners:
            found = self.examples[kind]
            self._learners[kind] = MemoryClassifier(**asdict(self.choices[kind].settings)).fit(found.rows, found.labels)
        return self._learners[kind]


def _examples(documents: Sequence[Document], seed: int) -> dict[str, Examples]:
    records = defaultdict(list)
    for document in documents:
        if any(sign.label for sign in document.signs):
            digest = document.digest
            for sign, row in rows_of(document):
                if sign.label:
                    records[sign.type].append((list(map(sys.intern, row)), sign.label, digest, sign.start))
    examples = {}
    for kind in filter(records.__contains__, SIGN_TYPES):
        rows, labels, digests, starts = (np.array(part, object) for part in zip(*records.pop(kind), strict=True))
        examples[kind] = _capped(Examples(rows, labels, digests, starts.astype(np.int32)), seed)
    return examples


def _capped(examples: Examples, seed: int) -> Examples:
    if len(examples.rows) <= MOST_ROWS:
        return examples
    seen: Counter[str] = Counter()
    assured: list[int] = []
    others: list[int] = []
    for n in random.Random(seed).sample(range(len(examples.rows)), len(examples.rows)):
        seen[examples.labels[n]] += 1
        (assured if seen[examples.labels[n]] <= KEPT_OF_A_CLASS else others).append(n)
    return examples.where(np.sort((assured + others)[:MOST_ROWS]))


def _batches(documents: Sequence[Document]) -> Iterator[tuple[str, list[Sign], list[list[str]]]]:
    """Signs of one type with their rows, a few at a time, so that a large corpus's rows are never all held."""
    waiting: dict[str, tuple[list[Sign], list[list[str]]]] = defaultdict(lambda: ([], []))
    for document in documents:
        for sign, row in rows_of(document):
            signs, rows = waiting[sign.type]
            signs.append(sign)
            rows.append(row)
            if len(signs) == CHUNK:
                yield sign.type, *waiting.pop(sign.type)
    for kind, batch in waiting.items():
        yield kind, *batch


def _give(signs: Sequence[Sign], ranking: Sequence[tuple[str, float]]) -> None:
    """Shares of a vote are not calibrated, so they give no confidence."""
    for sign in signs:
        sign.label, sign.ranking, sign.confidence, sign.neighbours = ranking[0][0], list(ranking), None, []


def _reporter(progress: Progress, stage: str) -> Callable[[float], None]:
    return lambda done: progress(stage, done)
