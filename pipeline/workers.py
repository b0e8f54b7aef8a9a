"""Knowing which workers are alive, and taking over the jobs of those that are not."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, close_old_connections, connection, transaction
from django.utils import timezone

from pipeline import jobs
from pipeline.models import Job, Worker
from pipeline.models.jobs import BEAT, SILENCE

MAX_ATTEMPTS = 2  # a job that kills two workers would kill a third

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat() -> Iterator[None]:
    """Register this process as a worker for as long as the block runs."""
    worker = jobs.this_worker = Worker.objects.create(host=socket.gethostname(), pid=os.getpid())
    stopping = threading.Event()
    recover()
    thread = threading.Thread(target=_beat, args=(worker, stopping), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
        jobs.this_worker = None
        worker.delete()


def _beat(worker: Worker, stopping: threading.Event) -> None:
    while not stopping.wait(BEAT.total_seconds()):
        try:
            close_old_connections()
            worker.heard = timezone.now()
            worker.save()
            recover()
        except DatabaseError:
            logger.warning("The worker could not reach the database; it will try again.")
    connection.close()


def recover() -> None:
    """Forget dead workers, and run their jobs again or mark them failed."""
    silent_since = timezone.now() - SILENCE
    if dead := [worker.pk for worker in Worker.objects.all() if worker.heard < silent_since or _has_exited(worker)]:
        Worker.objects.filter(pk__in=dead).delete()
    for job in Job.objects.filter(state=Job.State.RUNNING, worker=None):
        orphan = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, worker=None)
        with transaction.atomic():
            if job.attempts >= MAX_ATTEMPTS:
                message = "Its worker stopped twice before the job was done, perhaps for want of memory."
                orphan.update(
                    state=Job.State.FAILED, outcome=message, log=jobs.logged(message), finished=timezone.now()
                )
            elif orphan.update(state=Job.State.QUEUED, log=jobs.logged("Its worker stopped; it will run again.")):
                jobs.enqueue(job)


def _has_exited(worker: Worker) -> bool:
    """On this machine there is no need to wait for the silence."""
    if os.name != "posix" or worker.host != socket.gethostname():
        return False
    try:
        os.kill(worker.pid, 0)
    except OSError as fault:
        return isinstance(fault, ProcessLookupError)
    return False
