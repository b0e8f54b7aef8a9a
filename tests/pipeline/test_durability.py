"""Real servers and workers, crowded and killed."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from uuid import uuid4

import pytest
import requests
from django.contrib.auth.models import User
from django.db import connection, transaction
from django_tasks_db.models import DBTaskResult

from annotation.importing import store_documents
from annotation.models import Label, Membership, Role, Suggestion
from pipeline import analysing, jobs
from pipeline.models import Analysis, Job, ModelVersion, Worker
from pipeline.retraining import start_retrain
from pipeline.uploads import save_upload, start_import
from pipeline.versions import live_version
from pipeline.workers import recover
from tests.helpers import add_vignettes, labelled_documents
from tests.processes import http_client, shared_database, wait_for
from vignettes.models import Corpus, Sign, Vignette

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def new_machine(machine):
    """Machines that share the database and a key, and no disk."""
    return lambda: machine(DATABASE_URL=shared_database(), CONJOIN_SECRET_KEY="the same on every machine")


class Annotators:
    """They save one label after another on the same few signs, until told to stop or the server goes."""

    def __init__(self, corpus, url, count):
        add_vignettes(corpus, "He has fever, chills and a cough.", "She is tired, and she looks pale.", split="test")
        self.signs = list(Sign.objects.filter(vignette__corpus=corpus).values_list("pk", flat=True))
        self.url, self.stopping, self.saved, self.errors = url, threading.Event(), set(), []
        users = [User.objects.create_user(f"annotator{n}") for n in range(count)]
        Membership.objects.bulk_create(Membership(corpus=corpus, user=user, role=Role.ANNOTATOR) for user in users)
        self.clients, self.pool = [http_client(user) for user in users], ThreadPoolExecutor(count)

    def __enter__(self):
        self.working = [self.pool.submit(self._work, client) for client in self.clients]
        return self

    def __exit__(self, *fault):
        self.stopping.set()
        self.pool.shutdown()

    def _work(self, client):
        for n, sign in enumerate(cycle(self.signs)):
            body = {"sign": sign, "sign_class": "CMN1", "request": str(request := uuid4())}
            response = client.post(f"{self.url}/api/labels/", json=body)
            self.saved.add(request) if response.status_code == 201 else self.errors.append(response.status_code)
            beat = 1 if n < 10 else 4  # on a busy machine, leave the workers some time
            if self.stopping.wait(beat - time.monotonic() % beat):  # all at once
                return

    def stored(self):
        return set(Label.objects.exclude(request=None).values_list("request", flat=True))


def state_of(job):
    return Job.objects.get(pk=job.pk).state


def test_twenty_annotators_lose_nothing_during_an_import_and_a_retrain(corpus, owner, new_machine):
    store_documents(Corpus.objects.create(name="Labelled"), labelled_documents(5))
    Job.objects.all().delete()
    web, workers = new_machine(), [new_machine(), new_machine()]
    lines = "\n".join(f"On day {n} he has fever, chills, and a cough." for n in range(600))
    upload = save_upload(owner, corpus.name, "notes.txt", lines.encode(), {"format": "lines"})
    with Annotators(corpus, web.serve("--no-worker")[1], 20) as crowd:
        Job.objects.all().delete()
        work = [start_retrain(promote=True), start_import(upload, skip_refused=False)]
        for worker in workers:
            worker.start("worker")
        wait_for(lambda: not Job.objects.active().filter(pk__in=[job.pk for job in work]).exists())
    assert [each.result() for each in crowd.working] == [None] * 20 and not crowd.errors
    assert [state_of(job) for job in work] == ["done", "done"] and corpus.vignettes.count() == 602
    assert crowd.stored() == crowd.saved and len(crowd.saved) >= 40
    lines_of_labels = list(Label.objects.votes().values_list("sign", "annotator"))
    assert len(set(lines_of_labels)) == len(lines_of_labels)


def test_every_acknowledged_label_outlives_a_killed_server(corpus, new_machine):
    server, url = new_machine().serve("--no-worker")
    with Annotators(corpus, url, 8) as crowd:
        wait_for(lambda: len(crowd.saved) >= 20)
        server.kill()
        assert all(isinstance(each.exception(), requests.RequestException) for each in crowd.working)
    assert crowd.stored() >= crowd.saved and not crowd.errors


def test_a_killed_workers_job_runs_again_and_fails_if_it_kills_a_second(corpus, new_machine):
    store_documents(corpus, labelled_documents(5))
    job = start_retrain(promote=True)
    Job.objects.exclude(pk=job.pk).delete()
    for attempt in (1, 2):
        worker = new_machine().start("worker")
        wait_for(Job.objects.filter(pk=job.pk, state="running", attempts=attempt).exists)
        worker.kill()
        worker.wait()
    recover()
    job.refresh_from_db()
    assert job.state == "failed" and "stopped twice" in job.outcome and "will run again" in job.log
    assert live_version() is None and not ModelVersion.objects.exists()


def test_a_job_whose_worker_died_before_claiming_it_is_not_lost(vignette):
    DBTaskResult.objects.get().claim("a worker that then died")
    recover()
    recover()
    assert DBTaskResult.objects.ready().get().args_kwargs["args"] == [Job.objects.get().pk]


def test_a_worker_on_another_machine_is_dead_only_once_it_is_silent(vignette):
    far = Worker.objects.create(host="far", pid=2**22 + 1)
    Job.objects.update(state="running", worker=far, attempts=1)
    stale_run = jobs.Run(Job.objects.get())
    recover()
    assert Job.objects.get().state == "running"
    Worker.objects.update(heard=far.heard.replace(year=2000))
    recover()
    assert Job.objects.get().state == "queued"
    with pytest.raises(jobs.JobStoppedError):
        stale_run.progress("Back from the dead")


def test_two_workers_share_the_analysis_of_a_corpus(corpus, new_machine):
    count = 2 * analysing.JOB_SIZE
    workers, seen = [new_machine().start("worker") for _ in range(2)], set()
    wait_for(lambda: Worker.objects.count() == len(workers))
    add_vignettes(corpus, *(f"Case {n}, seen." for n in range(count)))

    def all_done():
        seen.update(Job.objects.exclude(worker=None).values_list("worker__pid", flat=True))
        return not Job.objects.active().exists()

    wait_for(all_done)
    assert seen == {worker.pid for worker in workers}
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 1)] * 2
    assert Vignette.objects.count() == Analysis.objects.count() == Suggestion.objects.count() == count


def test_a_save_is_not_starved_by_a_job_that_writes_without_pause(corpus):
    batches, stopping = [], threading.Event()

    def write_batches():
        while not stopping.is_set() and len(batches) < 200:
            with transaction.atomic():
                batches.append(time.sleep(0.05))
        connection.close()

    (job := threading.Thread(target=write_batches)).start()
    wait_for(lambda: batches)
    before = len(batches)
    for write in (corpus.save, transaction.atomic(corpus.save)) * 3:
        write()
    waited = len(batches) - before
    stopping.set()
    job.join()
    assert waited < 40
