"""Removing vignettes for good: their rows, what was computed from them, and their words in every model version."""

import sqlite3
import time
from collections.abc import Collection, Sequence
from contextlib import closing

from django.contrib.auth.models import User
from django.db import connection, models, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from pipeline import jobs
from pipeline.analysing import request_analysis
from pipeline.models import Computed, Job, ModelVersion, Upload
from pipeline.uploads import import_jobs
from pipeline.versions import live_version, model_of, put_model
from vignettes.batches import chunks
from vignettes.marking import BadInputError
from vignettes.models import Corpus, Vignette

PATIENCE = 600  # seconds to wait for an import to stop, or for a backup to end
PURGE_BATCH = 50


def copies_of(vignettes: QuerySet[Vignette]) -> QuerySet[Vignette]:
    """The other vignettes that have the same texts."""
    return Vignette.objects.filter(digest__in=vignettes.values("digest")).exclude(pk__in=vignettes.values("pk"))


def start_purge(target: Vignette | Corpus, user: User, *, copies: bool) -> Job:
    """The job is named by the target's key, since a source's id may be a patient's."""
    corpus, keys = (target.pk, []) if isinstance(target, Corpus) else (None, [target.pk])
    if copies:
        keys += copies_of(_targets(corpus, keys)).values_list("pk", flat=True)
    name = f"{target._meta.verbose_name} {target.pk}"
    return jobs.start(purge_job, f"Purge {name}", user=user, only=f"purge {name}", priority=5, corpus=corpus, keys=keys)


def _targets(corpus: int | None, keys: Sequence[int]) -> QuerySet[Vignette]:
    return Vignette.objects.filter(models.Q(corpus=corpus) | models.Q(pk__in=keys))


def purge_job(run: jobs.Run, corpus: int | None, keys: list[int]) -> jobs.Outcome:
    """Stopped at any point, it leaves each vignette either whole or gone from every table and model."""
    _stop_imports(run)
    targets, count = _targets(corpus, keys), 0
    try:
        while rows := dict(targets.order_by("pk").values_list("pk", "digest")):
            _purge(run, rows)
            count += len(rows)
        if corpus:
            with transaction.atomic():
                run.update(progress=1)
                _delete(Corpus.objects.filter(pk=corpus))
    finally:
        request_analysis()
        _wipe_free_space()
    return jobs.Outcome(f"Purged {count:,} vignette{'s' * (count != 1)}.", reverse("corpora"))


def _stop_imports(run: jobs.Run) -> None:
    """Any uploaded file may hold the text, and an import that has read its file could store the text again."""
    for job in import_jobs().active():
        jobs.cancel(job)
    Upload.objects.all().delete()
    deadline = time.monotonic() + PATIENCE
    while import_jobs().exclude(worker=None).exists():
        if time.monotonic() > deadline:
            raise BadInputError("An import would not stop, so nothing was purged. Restart its worker and purge again.")
        run.progress("Waiting for an import to stop")
        time.sleep(0.2)


def _purge(run: jobs.Run, digest_of: dict[int, str]) -> None:
    """Models go first, while the rows still say which texts they are."""
    digests, cleaned = set(digest_of.values()), list(ModelVersion.objects.all())
    for n, version in enumerate(cleaned):
        run.progress("Taking the words out of each model version", n / len(cleaned))
        _forget(version, digests)
    for n, part in enumerate(chunks(list(digest_of), PURGE_BATCH)):
        run.progress("Deleting", n * PURGE_BATCH / len(digest_of))
        with transaction.atomic():
            vignettes = Vignette.objects.filter(pk__in=part)
            vignettes.lock()  # a retrain either has ended by now, or will find its texts gone
            for version in ModelVersion.objects.exclude(pk__in=[version.pk for version in cleaned]):
                _forget(version, digests)
                cleaned.append(version)
            _delete(vignettes)
            held = Exists(Vignette.objects.filter(digest=OuterRef("digest")))
            Computed.objects.filter(~held, digest__in=[digest_of[pk] for pk in part]).delete()


def _forget(version: ModelVersion, digests: Collection[str]) -> None:
    """It is done again if another purge changed the version meanwhile."""
    while True:
        version.refresh_from_db(fields=["checksum"])
        unchanged = ModelVersion.objects.filter(pk=version.pk, checksum=(before := version.checksum))
        put_model(version, model_of(version).without(digests))
        content = vars(version).pop("content")  # or else every version's would be held at once
        if version.checksum == before:
            return
        if unchanged.update(content=content, checksum=version.checksum):
            if version == live_version():
                _outdate_analyses()
            return


@transaction.atomic
def _outdate_analyses() -> None:
    """The live model has changed under its own name."""
    Vignette.objects.all().revise()


def _delete(rows: QuerySet) -> None:
    """Delete the rows and all that hangs from them, protected or not, so that a new table needs no mention here."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        hangs = isinstance(link, models.ManyToOneRel) and link.on_delete is not models.SET_NULL
        if hangs and link.related_model is not rows.model:
            _delete(link.related_model._base_manager.filter(**{f"{link.field.name}__in": rows}))
    rows.delete()


def _wipe_free_space() -> None:
    with connection.cursor() as cursor:
        if connection.vendor != "sqlite":
            cursor.execute("VACUUM ANALYZE")  # the planner's statistics hold sample values
            return
        cursor.execute("VACUUM")  # secure_delete misses the copies that are left when a page is split
        deadline = time.monotonic() + PATIENCE
        while not _empty_log():
            if time.monotonic() > deadline:
                raise BadInputError("The rows are gone, but a long read has kept SQLite's log from being emptied.")
            time.sleep(1)


def _empty_log() -> bool:
    """Annotators cannot save while this waits for readers, so it waits only a moment."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0.5)) as database:
        return not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
