"""Tracing errors by putting the key in the place of one stage after another.

Each substitution keeps those before it: the key's slot spans for concepts, then its classes, then its conjoins.
An error belongs to the first that mends it, and one that none mends belongs to extraction.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from pipeline.engine.analysis import System, analyze
from pipeline.engine.model import Model
from pipeline.engine.store import Store
from pipeline.engine.tracing.faults import CLASSIFICATION, CONCEPTS, SIMPLIFICATION, Fault, Name, faults_of, persists
from vignettes.document import SLOTS, Concept, Document, Sentence, Sign

_READ_CONCEPTS = ("mbl", "hybrid")  # the classifiers whose features include them


@dataclass(slots=True)
class Traced:
    key: Document
    faults: dict[Name, Fault]
    latest: dict[Name, Fault]  # the faults of the newest run, which may have some that the system itself has not
    open: set[Name] = field(default_factory=set)  # not yet mended

    def sentence_of(self, fault: Fault) -> Sentence:
        return self.key.sentence_at(fault.span[0])

    def near(self, name: Name, kinds: Container[str]) -> list[Fault]:
        """The newest run's faults of these kinds, in the same sentence as this one."""
        sentence = self.sentence_of(self.faults[name])
        return [f for f in self.latest.values() if f.kind in kinds and sentence.start <= f.span[0] < sentence.end]

    def settle(self, names: set[Name], stage: str) -> None:
        for name in names:
            self.faults[name].stage = stage
        self.open -= names

    def open_of(self, kind: str) -> set[Name]:
        return {name for name in self.open if self.faults[name].kind == kind}


Runner = Callable[[Sequence[Traced], Sequence[Document]], list[dict[Name, Fault]]]


def trace(
    keys: Sequence[Document], model: Model, system: System, store: Store, merged: Mapping[str, str]
) -> list[Traced]:
    """``merged`` has the present names of any classes that were merged after the model was trained."""

    def run(cases: Sequence[Traced], inputs: Sequence[Document]) -> list[dict[Name, Fault]]:
        outputs = analyze(inputs, model, system, store, keep_labels=True) if inputs else []
        for sign in (sign for output in outputs for sign in output.signs):
            sign.label = merged.get(sign.label or "", sign.label)
        return [faults_of(case.key, output, model.scheme) for case, output in zip(cases, outputs, strict=True)]

    def substitute(stage: str, may_mend: Callable[[Traced, Name], object]) -> None:
        """Only texts in which the substitution changes something beside an error are run again."""
        hopes = [(case, names) for case in cases if (names := {name for name in case.open if may_mend(case, name)})]
        again = [case for case, _ in hopes]
        for (case, names), faults in zip(hopes, run(again, [_input(c.key, system, stage) for c in again]), strict=True):
            case.settle({name for name in names if not persists(name, faults)}, stage)
            case.latest = faults

    cases = [Traced(key, {}, {}) for key in keys]
    for case, faults in zip(cases, run(cases, [_input(key, system, None) for key in keys]), strict=True):
        case.faults, case.latest, case.open = faults, faults, set(faults)

    reads_concepts = system.classifier in _READ_CONCEPTS
    substitute(CONCEPTS, lambda c, name: reads_concepts or c.faults[name].is_slot)
    suspects = [{name: case.near(name, ["class"]) for name in case.open} for case in cases]
    for case in cases:
        case.settle(case.open_of("class"), CLASSIFICATION)
    substitute(CLASSIFICATION, lambda case, name: case.near(name, ["class"]))
    for case in cases:
        case.settle(case.open_of("conjoins"), SIMPLIFICATION)
    substitute(SIMPLIFICATION, lambda case, name: case.near(name, ["class", "conjoins"]))
    _blame(cases, suspects, system, run)
    return cases


def _input(key: Document, system: System, stage: str | None) -> Document:
    """The text, with the key in the place of this stage and those before it."""
    document = key.unlabelled()
    if stage:
        for sentence, keyed in zip(document.sentences, key.sentences, strict=True):
            rows = key.findings_in(keyed) if keyed.keyed else []
            if rows or (keyed.keyed and keyed.section in (None, "examination")):
                spans = [(getattr(row, slot), slot) for row in rows for slot in SLOTS]
                spans += [(span, "qualifier") for row in rows for span in row.qualifiers]
                sentence.concepts = [Concept(a, b, kind) for (a, b), kind in sorted({p for p in spans if p[0]})]
                sentence.concepts_given = True
    if stage == SIMPLIFICATION or system.classifier == "key":
        document.signs = key.signs
    elif stage == CLASSIFICATION:
        document.signs = [Sign(sign.start, sign.end, sign.type, sign.label) for sign in key.signs]
    return document


def _blame(
    cases: Sequence[Traced], suspects: Sequence[Mapping[Name, list[Fault]]], system: System, run: Runner
) -> None:
    """Charge each error of classification to one sign, so that confusions can be ranked by the slots that they cost.

    Where a sentence has several wrong classes, they are put right one at a time until the error goes.
    """
    unblamed = [
        (case, {name: near[name] for name, f in case.faults.items() if f.stage == CLASSIFICATION and not f.confusion})
        for case, near in zip(cases, suspects, strict=True)
    ]
    for turn in count(1):
        for case, left in unblamed:
            for name in [name for name, wrong in left.items() if len(wrong) == turn]:
                _charge(case, name, left.pop(name)[-1])
        if not (unblamed := [(case, left) for case, left in unblamed if left]):
            return
        inputs = [
            _still_wrong(case.key, system, [fault for wrong in left.values() for fault in wrong[turn:]])
            for case, left in unblamed
        ]
        for (case, left), faults in zip(unblamed, run([case for case, _ in unblamed], inputs), strict=True):
            for name in [name for name in left if not persists(name, faults)]:
                _charge(case, name, left.pop(name)[turn - 1])


def _still_wrong(key: Document, system: System, wrong: Sequence[Fault]) -> Document:
    document, labels = _input(key, system, CLASSIFICATION), {fault.span[0]: fault.given or None for fault in wrong}
    document.signs = [replace(sign, label=labels.get(sign.start, sign.label)) for sign in document.signs]
    return document


def _charge(case: Traced, name: Name, wrong_class: Fault) -> None:
    """A class that only the substituted concepts made wrong is no error of the system's, and is charged nothing."""
    if cause := case.faults.get(("class", wrong_class.span)):
        case.faults[name].confusion = cause.confusion
        cause.cost += case.faults[name].is_slot
