"""Keeping each vignette's suggestions and templates those of the live model."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.documents import gold_documents
from annotation.models import Assignment, has_gold
from annotation.suggestions import suggest
from pipeline import jobs
from pipeline.engine.analysis import DEFAULT, analyze
from pipeline.engine.contextual import trained_on
from pipeline.models import Analysis, Job, ModelVersion, Template
from pipeline.store import STORE
from pipeline.tracing import request_tracing
from pipeline.versions import live_version, model_of, with_current_classes
from vignettes.batches import chunks
from vignettes.bulk import insert
from vignettes.document import SLOTS, Document
from vignettes.jsonl import finding_dict
from vignettes.models import Vignette

JOB_SIZE = 500  # vignettes that one worker takes at a time
WRITE_SIZE = 50
TITLE = "Analyse vignettes"


def outdated(vignettes: QuerySet[Vignette], version: ModelVersion | None) -> QuerySet[Vignette]:
    """Those not yet analysed by this version, or labelled since."""
    fresh = Analysis.objects.filter(vignette=OuterRef("pk"), version=version, revision=OuterRef("revision"))
    return vignettes.filter(~Exists(fresh))


def refresh(vignettes: QuerySet[Vignette]) -> None:
    """Analyse now whichever of these are outdated. From stored vectors, each takes a few milliseconds."""
    while True:
        version = live_version()
        batch = list(outdated(vignettes, version).order_by("pk"))
        if all(_analyse(part, version) for part in chunks(batch, WRITE_SIZE)):
            return


def _analyse(vignettes: Sequence[Vignette], version: ModelVersion | None) -> bool:
    """Suggestions know nothing of a vignette's labels; templates follow its gold. False if the version is not live."""
    model, gold = with_current_classes(model_of(version)), gold_documents(vignettes)
    predicted = analyze(gold, model, store=STORE)
    labelled = [n for n, document in enumerate(gold) if any(sign.label for sign in document.signs)]
    guided = dict(
        zip(labelled, analyze([gold[n] for n in labelled], model, store=STORE, keep_labels=True), strict=True)
    )
    with transaction.atomic():
        held = Vignette.objects.filter(pk__in=[vignette.pk for vignette in vignettes])
        held.lock()
        if held.count() < len(vignettes) or live_version() != version:
            return False
        seen = {vignette.pk for vignette in vignettes if trained_on(vignette.digest)}
        suggest(vignettes, predicted, seen)
        Analysis.objects.filter(vignette__in=vignettes).delete()
        Analysis.objects.bulk_create(
            Analysis(vignette=v, version=version, revision=v.revision, seen_in_training=v.pk in seen) for v in vignettes
        )
        insert(Template, (row for n, v in enumerate(vignettes) for row in _templates(v, guided.get(n, predicted[n]))))
    return True


def _templates(vignette: Vignette, document: Document) -> list[dict[str, Any]]:
    return [
        {
            "analysis_id": vignette.pk,
            "qualifiers": [document.text[start:end] for start, end in row.qualifiers],
            "polarity": row.polarity,
            "confidence": row.confidence,
            "spans": finding_dict(row),
            **{slot: row.words(slot, document.text) for slot in SLOTS},
        }
        for row in document.findings
    ]


def request_analysis() -> None:
    """Have the workers bring every outdated vignette up to date."""
    Job.objects.filter(title=TITLE, state=Job.State.QUEUED).delete()
    jobs.start(share_out_job, TITLE, priority=1)
    request_tracing(DEFAULT)


def share_out_job(run: jobs.Run) -> jobs.Outcome:
    """First come those in someone's hands, then the unlabelled. This job does one share, and queues the others."""
    waiting = outdated(Vignette.objects.all(), live_version()).annotate(
        in_hand=Exists(Assignment.objects.filter(vignette=OuterRef("pk"), state=Assignment.State.OPEN)),
        labelled=has_gold(),
    )
    keys = list(waiting.order_by(F("in_hand").desc(), "labelled", "pk").values_list("pk", flat=True))
    for part in chunks(keys[JOB_SIZE:], JOB_SIZE):
        jobs.start(analyse_job, TITLE, priority=-1, vignettes=list(part))
    return analyse_job(run, keys[:JOB_SIZE])


def analyse_job(run: jobs.Run, vignettes: list[int]) -> jobs.Outcome:
    for n, part in enumerate(chunks(vignettes, WRITE_SIZE)):
        run.progress("Analysing", n * WRITE_SIZE / len(vignettes))
        refresh(Vignette.objects.filter(pk__in=part))
    return jobs.Outcome(f"Analysed {len(vignettes):,} vignettes.")
