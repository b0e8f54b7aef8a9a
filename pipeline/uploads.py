"""Importing through the browser: a file waits in the database, is previewed, and is stored by a worker."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from annotation.access import role_in
from annotation.archive.reading import is_archive, plan_archive
from annotation.formats.reading import read_bytes
from annotation.formats.records import Options
from annotation.import_plan import Plan, plan_import
from annotation.models import Role
from pipeline import jobs
from pipeline.models import Job, Upload
from pipeline.models.jobs import JobQuerySet
from vignettes.marking import BadInputError
from vignettes.models import Corpus

LIFE = timedelta(days=1)


def import_jobs() -> JobQuerySet:
    return Job.objects.filter(only__startswith="import-")


def save_upload(user: User, corpus_name: str, name: str, content: bytes, options: dict[str, str]) -> Upload:
    queued = [job.arguments["upload"] for job in import_jobs().active()]
    Upload.objects.filter(created__lt=timezone.now() - LIFE).exclude(pk__in=queued).delete()
    return Upload.objects.create(user=user, corpus_name=corpus_name, name=name, content=content, options=options)


def plan_for(upload: Upload) -> Plan:
    corpus, content = Corpus.objects.filter(name=upload.corpus_name).first(), bytes(upload.content)
    if not (upload.user.is_superuser or (corpus and role_in(upload.user, corpus.pk) == Role.ADMIN)):
        raise PermissionDenied("Importing needs the admin role in the corpus.")
    if is_archive(content) and upload.user.is_superuser:
        return plan_archive(upload.name, content, corpus)
    if is_archive(content):
        raise BadInputError("an archive can change the site's classes, so only a site admin may import one")
    given = {name: upload.options.get(name) or None for name in ("format", "text_column", "annotator", "split_by")}
    records = read_bytes(upload.name, content, Options(given["format"], given["text_column"]))
    return plan_import(records, corpus, given["annotator"], given["split_by"])


def start_import(upload: Upload, skip_refused: bool) -> Job:
    title, only = f"Import into {upload.corpus_name}", f"import-{upload.pk}"
    return jobs.start(import_job, title, user=upload.user, only=only, priority=3, upload=upload.pk, partly=skip_refused)


def import_job(run: jobs.Run, upload: int, partly: bool) -> jobs.Outcome:
    """Cancelling keeps the vignettes that were stored, each whole; importing the file again adds the rest."""
    run.progress("Reading")
    if not (waiting := Upload.objects.filter(pk=upload).first()):
        raise BadInputError("The uploaded file is no longer there. Upload it again.")
    try:
        plan = plan_for(waiting)
        if plan.refused and not partly:
            raise BadInputError("{}: {}. Nothing was imported.".format(*plan.refused[0]))
        corpus, _ = Corpus.objects.get_or_create(name=waiting.corpus_name)
        plan.store(corpus, lambda done: run.progress("Storing", done))
    except (BadInputError, PermissionDenied):
        waiting.delete()
        raise
    waiting.delete()
    return jobs.Outcome(plan.summary, reverse("corpus", args=[corpus.pk]))
