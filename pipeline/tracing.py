"""Keeping each vignette's stored errors those of the live model and the present gold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.documents import gold_documents
from annotation.models import SignClass, has_gold, has_gold_key
from pipeline import jobs
from pipeline.engine.analysis import SYSTEMS, System
from pipeline.engine.contextual import trained_on
from pipeline.engine.store import Store
from pipeline.engine.tracing import Fault, Traced, trace
from pipeline.models import Error, ErrorSet, Job, RightSigns, Trace
from pipeline.store import STORE
from pipeline.versions import live_model, live_version, with_current_classes
from vignettes.batches import chunks
from vignettes.bulk import insert
from vignettes.document import digest
from vignettes.models import Vignette

JOB_SIZE = 500  # vignettes, after which the job makes way for any other and queues its successor
WRITE_SIZE = 50
PRIORITY = -2  # after suggestions, which annotators are waiting for


def live_name() -> str:
    return str(live_version() or "base")


def untraced(vignettes: QuerySet[Vignette], system: System) -> QuerySet[Vignette]:
    """Those with gold that the live model has not been traced on, and those labelled since."""
    sets = list(ErrorSet.objects.filter(system=str(system), model=live_name()).values_list("pk", flat=True))
    traces = Trace.objects.filter(vignette=OuterRef("pk"), set__in=sets)
    return vignettes.filter(~Exists(traces.filter(revision=OuterRef("revision")))).filter(
        Exists(traces) | has_gold_key() | has_gold()
    )


def retrace(vignettes: QuerySet[Vignette], system: System, store: Store = STORE) -> None:
    """Trace now whichever of these need it. The results are dropped if the model or a vignette goes meanwhile."""
    if not (batch := list(untraced(vignettes, system))):
        return
    model, names = with_current_classes(live_model()), SignClass.objects.current_names()
    cases = trace(gold_documents(batch), model, system, store, names)
    with transaction.atomic():
        held = Vignette.objects.filter(pk__in=[vignette.pk for vignette in batch])
        held.lock()
        if held.count() == len(batch) and live_name() == model.name:
            _store(batch, cases, system, model.name)


def _store(vignettes: Sequence[Vignette], cases: Sequence[Traced], system: System, model: str) -> None:
    Trace.objects.filter(vignette__in=vignettes, set__system=str(system)).delete()
    scopes = [(v.corpus_id, v.split, system.uses_encoder and trained_on(v.digest)) for v in vignettes]
    sets = {
        (corpus, split, seen): ErrorSet.objects.get_or_create(
            system=str(system), model=model, corpus_id=corpus, split=split, seen_in_training=seen
        )[0]
        for corpus, split, seen in sorted(set(scopes))
    }
    traces = Trace.objects.bulk_create(
        Trace(vignette=v, set=sets[scope], revision=v.revision) for v, scope in zip(vignettes, scopes, strict=True)
    )
    pairs = list(zip(traces, cases, strict=True))
    insert(Error, (row for each, case in pairs for row in _errors(each, case)))
    insert(RightSigns, (row for each, case in pairs for row in _right_signs(each, case)))


def _errors(of: Trace, case: Traced) -> Iterator[dict[str, Any]]:
    types = {sign.start: sign.type for sign in case.key.signs}
    copied = ("kind", "stage", "cost", "remark", "expected", "given", "expected_spans", "given_spans")
    for fault in case.faults.values():
        place = {"set_id": of.set_id, "vignette_id": of.vignette_id, "trace_id": of.pk}
        place |= {"start": fault.span[0], "end": fault.span[1]}
        own_type = {} if fault.is_slot else {"sign_type": types[fault.span[0]]}
        yield place | {name: getattr(fault, name) for name in copied} | _confusion(fault) | own_type


def _confusion(fault: Fault) -> dict[str, Any]:
    if not fault.confusion:
        return {}
    gold, guess = fault.confusion
    columns = {"cause": gold.start, "sign_type": gold.type, "gold_class": gold.label, "given_class": guess.label or ""}
    if fault.kind != "class":
        return columns
    neighbours = [(n.digest, n.start, n.label, round(n.similarity, 3)) for n in guess.neighbours]
    return columns | {"confidence": guess.confidence, "neighbours": neighbours}


def _right_signs(of: Trace, case: Traced) -> Iterator[dict[str, Any]]:
    wrong = {fault.span[0] for fault in case.faults.values() if fault.kind == "class"}
    counts = Counter((sign.type, sign.label) for sign in case.key.signs if sign.label and sign.start not in wrong)
    for (kind, label), count in counts.items():
        yield {"set_id": of.set_id, "trace_id": of.pk, "sign_type": kind, "gold_class": label, "count": count}


def request_tracing(system: System, corpora: Sequence[int] | None = None, user: User | None = None) -> None:
    """Have a worker trace these corpora, or all, unless there is nothing to do or one is doing it."""
    keys = None if corpora is None else sorted(corpora)
    if untraced(_within(keys), system).exists():
        only = f"trace-{digest(str((system, keys)))}"
        jobs.start(
            tracing_job, _title(system), user=user, only=only, priority=PRIORITY, system=str(system), corpora=keys
        )


def last_job(system: System) -> Job | None:
    """One that is under way, or else the last that ran."""
    found = Job.objects.filter(title=_title(system)).defer("log")
    return found.active().first() or found.first()


def _title(system: System) -> str:
    return f"Trace the errors of {system}"


def _within(corpora: Sequence[int] | None) -> QuerySet[Vignette]:
    return Vignette.objects.all() if corpora is None else Vignette.objects.filter(corpus__in=corpora)


def tracing_job(run: jobs.Run, system: str, corpora: list[int] | None) -> jobs.Outcome:
    """The test split goes first, since it says most about a model."""
    waiting = untraced(_within(corpora), SYSTEMS[system]).order_by("split", "pk")
    keys = list(waiting.values_list("pk", flat=True)[:JOB_SIZE])
    for n, part in enumerate(chunks(keys, WRITE_SIZE)):
        run.progress("Tracing errors", n * WRITE_SIZE / len(keys))
        retrace(Vignette.objects.filter(pk__in=part), SYSTEMS[system])
    outcome = jobs.Outcome(f"Traced the errors of {len(keys):,} vignettes.")
    with transaction.atomic():
        run.finish(outcome)
        request_tracing(SYSTEMS[system], corpora, run.job.user)
    return outcome
