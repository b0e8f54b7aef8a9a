"""Having a worker tag and parse texts, so that pages can then run the paper's systems from the store."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from pipeline import jobs
from pipeline.engine.analysis import System
from pipeline.engine.paper import syntax
from pipeline.models import Job
from pipeline.store import STORE
from vignettes.batches import BATCH, chunks
from vignettes.document import digest
from vignettes.models import Vignette, bare_documents

RETRY_AFTER = timedelta(seconds=15)


def start_tagging(vignettes: Sequence[int], *, parse: bool, user: User, then: str) -> Job:
    """``then`` is the path of the page that was waiting for it."""
    only = f"tag-{digest(str((vignettes, parse, user.pk)))}"
    title = "Tag and parse vignettes" if parse else "Tag vignettes"
    return jobs.start(
        tagging_job, title, user=user, only=only, priority=2, keys=list(vignettes), parse=parse, then=then
    )


def tagging_for(vignettes: Sequence[int], systems: Sequence[System], user: User, then: str) -> Job:
    """For a page that reloads when its job ends: one that has just failed is shown, and not started for ever."""
    failed = Job.objects.filter(user=user, state=Job.State.FAILED, only__startswith="tag-")
    parse = any(system.classifier in ("parser", "hybrid") for system in systems)
    recent = failed.filter(finished__gte=timezone.now() - RETRY_AFTER).first()
    return recent or start_tagging(vignettes, parse=parse, user=user, then=then)


def tagging_job(run: jobs.Run, keys: list[int], parse: bool, then: str) -> jobs.Outcome:
    for n, part in enumerate(chunks(keys)):
        run.progress("Parsing" if parse else "Tagging", n * BATCH / len(keys))
        documents = bare_documents(list(Vignette.objects.filter(pk__in=part)))
        (syntax.parse if parse else syntax.tag)(documents, STORE)
    return jobs.Outcome("The texts are ready.", then)
