"""Running the paper's experiments. What is kept of each vignette is counts and class names, never words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

from pipeline.engine.analysis import System, analyze
from pipeline.engine.evaluation.outcomes import sign_outcomes
from pipeline.engine.evaluation.scores import Tally, tally
from pipeline.engine.model import Model
from pipeline.engine.paper import systems as paper
from pipeline.engine.paper.mbl import PaperMemory
from pipeline.engine.store import BATCH, Progress, Store
from vignettes.document import SIGN_TYPES, Document

CURVE_SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
# The columns of Tables 10 and 11. PATTERNS reads the original sentence, so it needs no classifier.
PAPER_SYSTEMS = {
    "IGNORE": System("ignore", "basic"),
    "MAJORITY": System("majority", "basic"),
    "PATTERNS": System("ignore", "patterns"),
    "PARSER": System("parser", "basic"),
    "MBL": System("mbl", "basic"),
    "HYBRID": System("hybrid", "basic"),
    "KEY": System("key", "basic"),
}


class SignCase(NamedTuple):
    type: str
    gold: str
    given: str | None
    beside_finding: bool  # whether the key has a finding in its sentence


@dataclass
class Results:
    """How one system did, with an entry in each list for each vignette."""

    signs: list[list[SignCase]] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    first_finding_tallies: list[Tally] = field(default_factory=list)

    def among(self, kept: Sequence[bool]) -> "Results":
        return Results(
            list(compress(self.signs, kept)),
            list(compress(self.tallies, kept)),
            list(compress(self.first_finding_tallies, kept)),
        )


class CurvePoint(NamedTuple):
    examples: dict[str, float]  # the mean number in a fold's memory, by type of sign
    mbl: Results
    majority: Results


def run_system(
    keys: Sequence[Document], model: Model, system: System, store: Store | None, progress: Callable[[float], None]
) -> Results:
    """The paper's extractors are also run with one finding a sentence, on the same classes and simple sentences."""
    results = Results()
    for at in range(0, len(keys), BATCH):
        progress(at / len(keys))
        batch = keys[at : at + BATCH]
        outputs = analyze(batch, model, system, store)
        results.signs += map(_sign_cases, batch, outputs)
        results.tallies += map(tally, batch, outputs)
        if system.extractor != "learned":
            paper.extract(outputs, model, system.extractor, first_finding=True)
            results.first_finding_tallies += map(tally, batch, outputs)
    return results


def run_parser(keys: Sequence[Document], model: Model, store: Store | None, progress: Progress) -> Results:
    """PARSER's classes alone."""
    outputs = [key.unlabelled() for key in keys]
    paper.classify(outputs, model, "parser", store, progress)
    return Results(list(map(_sign_cases, keys, outputs)))


def learning_curve(keys: Sequence[Document], memory: PaperMemory, progress: Progress) -> Iterator[CurvePoint]:
    """Cross-validation with ever more of each fold's training vignettes. The last point uses them all.

    ``keys`` are tagged, and ``memory`` was filled from them. Each sample holds the one before.
    """
    ordered = sorted(key.digest for key in keys)
    outputs = [replace(key, signs=key.unlabelled().signs) for key in keys]
    folds = defaultdict(list)
    for output in outputs:
        folds[paper.fold_of(output.digest)].append(output)
    for step, share in enumerate(CURVE_SHARES):
        memories = []
        for fold in folds:
            others = [digest for digest in ordered if paper.fold_of(digest) != fold]
            memories.append(memory.without(set(ordered) - set(others[: round(share * len(others))])))
        results = []
        for classify in (PaperMemory.classify, PaperMemory.majority):
            for n, members in enumerate(folds.values()):
                progress("Cross-validating", (step + n / len(folds)) / len(CURVE_SHARES))
                classify(memories[n], members)
            results.append(Results(list(map(_sign_cases, keys, outputs))))
        sizes = {t: sum(len(m.examples[t].rows) for m in memories if t in m.examples) / len(folds) for t in SIGN_TYPES}
        yield CurvePoint(sizes, *results)


def _sign_cases(key: Document, output: Document) -> list[SignCase]:
    found = {key.sentence_at(row.finding[0]).start for row in key.findings if row.polarity != "uncertain"}
    return [
        SignCase(case.key.type, str(case.key.label), case.label, key.sentence_at(case.key.start).start in found)
        for case in sign_outcomes(key, output)
    ]
