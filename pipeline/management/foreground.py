"""Running a job in a command's own process, where pages can still watch and cancel it."""

from collections.abc import Callable

from django.core.management import CommandError
from django.db import transaction

from pipeline import jobs
from pipeline.engine.store import Progress
from pipeline.models import Job
from pipeline.workers import heartbeat


def run_in_foreground(start: Callable[[], Job], progress: Progress) -> Job:
    with heartbeat():
        with transaction.atomic():  # claimed before any worker can see it
            job = start()
            claimed = jobs.claim(job.pk)
        if not claimed:
            raise CommandError("the same job is already under way")
        jobs.perform(job.pk, progress)
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise CommandError(job.outcome)
    return job
