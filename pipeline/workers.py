"""Knowing which workers are alive, and taking over the jobs of those that are not."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from django.db import Error, close_old_connections, connection, transaction
from django.db.models.functions import Now
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from pipeline import jobs
from pipeline.models import Job, Worker
from pipeline.models.jobs import BEAT

MAX_ATTEMPTS = 2  # a job that kills two workers would kill a third

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat() -> Iterator[None]:
    """Register this process as a worker for as long as the block runs."""
    worker = jobs.this_worker = Worker.objects.create(host=_this_host(), pid=os.getpid(), heard=Now())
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
            worker.heard = Now()
            worker.save()
            recover()
        except Error:
            logger.warning("The worker could not reach the database; it will try again.")
    connection.close()


def recover() -> None:
    """Forget dead workers, and run their jobs again or mark them failed."""
    workers, heard = list(Worker.objects.all()), set(Worker.objects.alive())
    if dead := [worker.pk for worker in workers if worker not in heard or _has_exited(worker)]:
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
    _mend_queue()


def _mend_queue() -> None:
    """A worker may die between taking a task and claiming its job. A second task for a job does no harm."""
    queued = list(Job.objects.filter(state=Job.State.QUEUED).only("priority"))
    waiting = {task["args"][0] for task in DBTaskResult.objects.ready().values_list("args_kwargs", flat=True)}
    for job in queued:
        if job.pk not in waiting:
            jobs.enqueue(job)
    if (finished := DBTaskResult.objects.finished()).exists():  # the job is the record
        finished.delete()


@cache
def _this_host() -> str:
    """Machines and containers may share a name, so on Linux it says too whose process ids these are."""
    with suppress(OSError):
        boot, space = Path("/proc/sys/kernel/random/boot_id").read_text(), Path("/proc/self/ns/pid").stat().st_ino
        return f"{socket.gethostname()} ({boot[:8]}-{space})"
    return socket.gethostname()


def _has_exited(worker: Worker) -> bool:
    """On this machine there is no need to wait for the silence."""
    if os.name != "posix" or worker.host != _this_host():
        return False
    try:
        os.kill(worker.pid, 0)
    except OSError as fault:
        return isinstance(fault, ProcessLookupError)
    return False
