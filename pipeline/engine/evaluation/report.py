"""The paper's experiments on any labelled corpus. The report is plain data, with no text of any vignette."""

from collections.abc import Mapping, Sequence
from functools import partial

from annotation.scheme import Scheme
from pipeline.engine import contextual
from pipeline.engine.analysis import DEFAULT, System
from pipeline.engine.evaluation.classifier_tables import accuracy_table, curve_table, per_class_table
from pipeline.engine.evaluation.corpus_tables import class_table, corpus_table, settings_tables
from pipeline.engine.evaluation.experiments import (
    PAPER_SYSTEMS,
    CurvePoint,
    Results,
    learning_curve,
    run_parser,
    run_system,
)
from pipeline.engine.evaluation.extraction_tables import default_table, extraction_table, significance_tables
from pipeline.engine.evaluation.tables import Table
from pipeline.engine.model import Model
from pipeline.engine.paper.gazetteers import Gazetteers
from pipeline.engine.store import MemoryStore, Progress, Store, quiet
from pipeline.engine.training import train
from vignettes.document import Document
from vignettes.marking import BadInputError


def evaluate(
    training: Sequence[Document],
    test: Sequence[Document],
    scheme: Scheme,
    gazetteers: Gazetteers,
    settings_of: Model,
    store: Store | None = None,
    progress: Progress = quiet,
) -> list[Table]:
    """Every table. The systems learn from ``training`` alone; ``settings_of`` lends only the learner's settings."""
    held_out = {document.digest for document in test}
    training = sorted((d for d in training if d.digest not in held_out), key=lambda document: document.digest)
    test = sorted(test, key=lambda document: document.digest)
    if not any(sign.label for document in training for sign in document.signs):
        raise BadInputError(
            "There are no gold labels in the training split. Label some, or add a corpus that has them."
        )
    store = store or MemoryStore()
    model = train(training, scheme, gazetteers, settings_of=settings_of, store=store, progress=progress)

    def run(stage: str, documents: Sequence[Document], system: System) -> Results:
        return run_system(documents, model, system, store, partial(progress, stage))

    curve = list(learning_curve(training, model.paper, progress))
    parsed = run_parser(training, model, store, progress)
    tested = {name: run(f"Testing {name}", test, system) for name, system in PAPER_SYSTEMS.items()}
    unseen = [not contextual.trained_on(document.digest) for document in test]
    default = run("Testing DEFAULT", [d for d, keep in zip(test, unseen, strict=True) if keep], DEFAULT)
    return [
        corpus_table(training, test),
        class_table(2, "coordinator", [*training, *test], scheme),
        class_table(3, "subordinator", [*training, *test], scheme),
        *_settings_tables(model, settings_of.name),
        *_classifier_tables(curve[-1], parsed, tested),
        extraction_table(10, "one finding a sentence", {n: r.first_finding_tallies for n, r in tested.items()}),
        extraction_table(11, "all findings", {name: results.tallies for name, results in tested.items()}),
        *significance_tables(tested),
        *_default_tables(default, tested, unseen),
        curve_table(curve),
    ]


def _settings_tables(model: Model, lender: str) -> list[Table]:
    chosen = model.paper.tables()
    if any(row["search"] != "none" for row in chosen["settings"]):
        note = f"Chosen by model {lender}'s search. Where that saw this training split, Table 8 flatters MBL."
    else:
        note = (
            "Every feature, with the paper's settings. Promote a model trained with a search to report on its choices."
        )
    return settings_tables(chosen, note)


def _classifier_tables(validated: CurvePoint, parsed: Results, tested: Mapping[str, Results]) -> list[Table]:
    on_test = {name: tested[name] for name in ("MAJORITY", "PARSER", "MBL", "HYBRID")}
    return [
        accuracy_table(
            "table-8",
            "Table 8. Classification accuracy by ten-fold cross-validation over the training split",
            "Folds are by vignette. PARSER learns nothing from the labels.",
            {"MAJORITY": validated.majority, "PARSER": parsed, "MBL": validated.mbl},
        ),
        accuracy_table(
            "table-9",
            "Table 9. Classification accuracy over the test sentences that have findings",
            "The key says which sentences have findings.",
            on_test,
            lambda case: case.beside_finding,
        ),
        accuracy_table(
            "test-accuracy", "Classification accuracy over the whole test split", "All gold signs.", on_test
        ),
        per_class_table(
            "classes-training",
            "Scores for each class, cross-validated",
            "Over Table 8's signs.",
            {"MBL": validated.mbl, "PARSER": parsed},
        ),
        per_class_table(
            "classes-test",
            "Scores for each class over the test split",
            "Over all gold signs.",
            {name: tested[name] for name in ("MBL", "PARSER", "HYBRID")},
        ),
    ]


def _default_tables(default: Results, tested: Mapping[str, Results], unseen: Sequence[bool]) -> list[Table]:
    rivals = {name: tested[name].among(unseen) for name in ("HYBRID", "MBL", "KEY")}
    note = (
        f"Test vignettes scored: {sum(unseen):,}. Left out, as the encoder learnt from them: {unseen.count(False):,}."
    )
    return [
        default_table(default, rivals, f"DEFAULT is contextual with learned. {note}"),
        per_class_table("classes-default", "Scores for each class, default classifier", note, {"DEFAULT": default}),
    ]
