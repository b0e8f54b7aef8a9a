"""Starting, running and cancelling background jobs.

A job's function takes a Run and JSON arguments, and returns an Outcome. It must be safe to run again
from the start, since that is what happens when its worker dies.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from pipeline.engine.store import Progress, quiet
from pipeline.models import Job, Worker
from vignettes.marking import BadInputError

REPORT_EVERY = 0.5  # seconds

logger = logging.getLogger(__name__)
this_worker: Worker | None = None  # set while this process has a heartbeat


class Outcome(NamedTuple):
    message: str
    link: str = ""


class JobStoppedError(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    """One attempt at a job."""

    def __init__(self, job: Job, echo: Progress = quiet) -> None:
        self.job, self._echo, self._stage, self._reported = job, echo, "", 0.0

    def progress(self, stage: str, done: float = 0.0) -> None:
        """Show how far the job is. Raises JobStoppedError if it should go no further."""
        self._echo(stage, done)
        if stage != self._stage:
            self.update(stage=stage, progress=done, log=logged(stage))
        elif time.monotonic() - self._reported > REPORT_EVERY:
            self.update(progress=done)
        self._stage = stage

    def update(self, **changes: Any) -> None:
        """Called inside a transaction, this lets that transaction commit only if the job still stands."""
        self._reported = time.monotonic()
        if not Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts).update(
            **changes
        ):
            raise JobStoppedError

    def finish(self, outcome: Outcome, state: Job.State = Job.State.DONE) -> None:
        message, link = outcome
        self.update(state=state, outcome=message, link=link, log=logged(message), progress=1, finished=timezone.now())


def logged(line: str) -> Concat:
    return Concat(F("log"), Value(f"{timezone.localtime():%H:%M:%S} {line}\n"), output_field=TextField())


def start(
    function: Callable[..., Outcome],
    title: str,
    *,
    user: User | None = None,
    only: str = "",
    priority: int = 0,
    **arguments: Any,
) -> Job:
    """Queue a job. If an active job has the same ``only``, return that one instead."""
    path = f"{function.__module__}.{function.__name__}"
    try:
        with transaction.atomic():
            job = Job.objects.create(
                title=title[:200], function=path, arguments=arguments, only=only, priority=priority, user=user
            )
            enqueue(job)
            return job
    except IntegrityError:
        return Job.objects.filter(only=only).latest("pk")


def enqueue(job: Job) -> None:
    run_job.using(priority=job.priority).enqueue(job.pk)


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress, and keeps nothing that it had not finished."""
    Job.objects.active().filter(pk=job.pk).update(
        state=Job.State.CANCELLED, outcome="Cancelled.", log=logged("Cancelled."), finished=timezone.now()
    )


@task()
def run_job(job_id: int) -> None:
    if claim(job_id):
        perform(job_id)


def claim(job_id: int) -> bool:
    """Take the job for this process, unless it was cancelled or another has it."""
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    return bool(waiting.update(state=Job.State.RUNNING, worker=this_worker, attempts=F("attempts") + 1))


def perform(job_id: int, echo: Progress = quiet) -> None:
    """A job has a worker only while its function runs. One that could not record its end is then run again."""
    attempt = Run(Job.objects.get(pk=job_id), echo)
    try:
        with suppress(JobStoppedError):
            attempt.finish(*_outcome_of(attempt))
    except KeyboardInterrupt:
        cancel(attempt.job)
    finally:
        Job.objects.filter(pk=job_id, attempts=attempt.job.attempts).update(worker=None)


def _outcome_of(attempt: Run) -> tuple[Outcome, Job.State]:
    try:
        return import_string(attempt.job.function)(attempt, **attempt.job.arguments), Job.State.DONE
    except JobStoppedError:
        raise
    except BadInputError as fault:
        return Outcome(str(fault)), Job.State.FAILED
    except Exception as fault:
        logger.exception("Job %s failed", attempt.job.pk)
        return Outcome(f"Stopped by a fault ({type(fault).__name__}); see the worker's log."), Job.State.FAILED
