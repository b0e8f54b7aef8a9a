import subprocess
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from annotation.models import Label, Membership
from pipeline import jobs
from pipeline.analysing import outdated
from pipeline.models import Computed, Job, ModelVersion, Upload, Worker
from pipeline.purging import purge_job, start_purge
from pipeline.retraining import retrain_job, start_retrain
from pipeline.uploads import start_import
from pipeline.versions import live_model, live_version
from tests.filled_site import TEXT, WORD, fill_site
from tests.helpers import add_vignettes, label, run_jobs
from tests.reading import texts_of
from vignettes.marking import BadInputError
from vignettes.models import Corpus, Vignette

pytestmark = pytest.mark.django_db(transaction=True)


def tables_with(word):
    def holds(value):
        return word.encode() in (bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode())

    models = apps.get_models(include_auto_created=True)
    return {m.__name__ for m in models if any(holds(value) for row in m._base_manager.values_list() for value in row)}


def files_with(word):
    files = Path(connection.settings_dict["NAME"]).parent.glob("*.sqlite3*") if connection.vendor == "sqlite" else ()
    return [file.name for file in files if not file.name.endswith("-shm") and word in read_elsewhere(file)]


def read_elsewhere(file):
    """Closing a database's file in this process would drop SQLite's locks on it."""
    return subprocess.run(["cat", file], capture_output=True, check=True).stdout.decode("latin-1")


@pytest.fixture
def other(corpus, owner, reviewer, ann, bob):
    """A labelled vignette of another corpus, in a filled site."""
    fill_site(corpus, owner, reviewer, ann, bob)
    [kept] = add_vignettes(Corpus.objects.create(name="Clinic"), "Examination shows no wheezes or crackles.")
    label(owner, kept.signs.get(), "CLN", decisive=True)
    return kept


def test_a_purged_corpus_is_in_no_table_model_version_or_file(corpus, other, owner, as_user):
    for promote in (False, True):
        start_retrain(promote=promote)
        run_jobs()
    assert tables_with(WORD) >= {"Vignette", "Label", "Flag", "Note", "Upload", "ModelVersion"}
    assert files_with(WORD) or connection.vendor != "sqlite"
    versions, live = ModelVersion.objects.count(), live_version()
    response = as_user(owner).post(f"/corpora/{corpus.pk}/purge/", {"name": "Ward"})
    run_jobs()
    assert "Purged 2 vignettes." in as_user(owner).get(response.url).text
    assert not tables_with(WORD) and not files_with(WORD)
    assert (list(Corpus.objects.all()), Membership.objects.count()) == ([other.corpus], 0)
    assert {row.sign.vignette for row in Label.objects.all()} == {other}
    assert set(Computed.objects.values_list("digest", flat=True)) == live_model().paper.digests == {other.digest}
    assert (ModelVersion.objects.count(), live_version()) == (versions, live)
    assert not outdated(Vignette.objects.all(), live).exists()


def test_nothing_is_purged_until_its_name_is_typed(vignette, owner, as_user):
    path = f"/corpora/vignettes/{vignette.pk}/purge/"
    for given in ({}, {"name": "yes"}):
        assert as_user(owner).post(path, given).status_code == 200
    run_jobs()
    assert Vignette.objects.count() == 1
    as_user(owner).post(path, {"name": vignette.source_id})
    run_jobs()
    assert (Vignette.objects.count(), Corpus.objects.count()) == (0, 1)


@pytest.mark.parametrize("copies", [False, True])
def test_a_copy_in_another_corpus_is_named_and_goes_only_if_asked(corpus, other, owner, as_user, copies):
    [twin], target = add_vignettes(other.corpus, TEXT), corpus.vignettes.get(text=TEXT)
    path = f"/corpora/vignettes/{target.pk}/purge/"
    assert "1 in Clinic" in texts_of(as_user(owner).get(path), ".notice.warning")[0]
    as_user(owner).post(path, {"name": target.source_id, "copies": copies})
    run_jobs()
    assert list(Vignette.objects.filter(text=TEXT)) == [twin] * (not copies)
    assert Computed.objects.filter(digest=twin.digest).exists() is not copies


def run_of(job, at_stage, then):
    """A run of the job, during which something else happens once."""
    pending = [then]
    jobs.claim(job.pk)
    return jobs.Run(
        Job.objects.get(pk=job.pk), lambda stage, _: stage.startswith(at_stage) and pending and pending.pop()()
    )


def test_a_retrain_that_had_read_the_text_keeps_nothing(corpus, other, owner):
    job, purge = start_retrain(promote=True), start_purge(corpus, owner, copies=False)
    with pytest.raises(BadInputError, match="purged during the retrain"):
        retrain_job(run_of(job, "Filling the default", lambda: jobs.run_job.call(purge.pk)), **job.arguments)
    assert not tables_with(WORD) and set(Computed.objects.values_list("digest", flat=True)) == {other.digest}


def test_a_version_that_is_trained_during_a_purge_is_cleaned_too(corpus, other, owner):
    job, purge = start_retrain(promote=True), start_purge(corpus, owner, copies=False)
    purge_job(run_of(purge, "Deleting", lambda: jobs.run_job.call(job.pk)), **purge.arguments)
    assert ModelVersion.objects.count() == 2 and not tables_with(WORD)


def test_a_purge_waits_until_a_running_import_has_stopped(corpus, other, owner):
    running = start_import(Upload.objects.get(), skip_refused=False)
    Job.objects.filter(pk=running.pk).update(state="running", worker=Worker.objects.create(host="far", pid=1))
    purge, left = start_purge(corpus, owner, copies=False), []

    def import_stops():
        left.append(corpus.vignettes.count())
        Worker.objects.all().delete()

    purge_job(run_of(purge, "Waiting", import_stops), **purge.arguments)
    assert left == [2] and Job.objects.get(pk=running.pk).state == "cancelled" and not tables_with(WORD)
