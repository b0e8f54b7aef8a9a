import io
import json
import stat
import threading
import zipfile
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection

from annotation.documents import all_gold
from annotation.models import Label, SignClass
from pipeline.backups import MANIFEST, kept_columns, kept_tables, write_backup
from pipeline.models import Job, Worker
from pipeline.retraining import start_retrain
from pipeline.versions import live_version
from pipeline.workers import heartbeat
from tests.filled_site import TEXT, fill_site
from tests.helpers import PASSWORD, add_vignettes, label, run_jobs
from vignettes.models import Corpus, Vignette

FORMAT_1 = Path(__file__).with_name("format-1.backup")  # never made again: later releases must open it as it is

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    return {name: list(m._base_manager.order_by("pk").values(*kept_columns(m))) for name, m in kept_tables().items()}


def quietly(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


@pytest.fixture
def backup(corpus, owner, reviewer, ann, bob, tmp_path):
    fill_site(corpus, owner, reviewer, ann, bob)
    quietly("backup", path := tmp_path / "site.backup")
    return path


def test_data_and_live_model_survive_a_trip_through_an_empty_sqlite_site(backup, machine, ann):
    """On PostgreSQL, this crosses between the two kinds of database in both directions."""
    start_retrain(promote=True)
    run_jobs()
    before, live, elsewhere, returned = everything(), live_version(), machine(), backup.with_name("returned")
    quietly("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert elsewhere.run("restore", backup).returncode == 0
    assert json.loads(elsewhere.run("analyze", "-", input=TEXT).stdout)["model"].startswith(f"conjoin {live} ")
    assert elsewhere.run("backup", returned).returncode == 0
    call_command("flush", interactive=False)
    quietly("restore", returned)
    assert everything() == before
    [new] = add_vignettes(Corpus.objects.get(), "He has fever and chills.")  # keys go on from where they were
    assert label(ann, new.signs.get(), "CMN1").pk > max(row["id"] for row in before["annotation.label"])


def test_a_backup_is_one_moment_of_a_site_that_goes_on_working(backup, corpus, ann):
    before, added = everything(), []

    def work():
        [new] = add_vignettes(corpus, f"He has had {len(added)} fevers and chills.")
        added.append(label(ann, new.signs.get(), "CLN"))
        connection.close()

    def between_tables(stage, done):
        if done and round(done * len(kept_tables())) % 5 == 1:
            (thread := threading.Thread(target=work)).start()
            thread.join()

    with backup.open("wb") as out:
        write_backup(out, between_tables)
    quietly("restore", backup, "--replace")
    assert len(added) > 4 and everything() == before


def test_restore_overwrites_no_site_unasked_nor_one_that_is_running(backup):
    Corpus.objects.create(name="Newer")
    with pytest.raises(CommandError, match="not empty"):
        quietly("restore", backup)
    with heartbeat(), pytest.raises(CommandError, match="running"):
        quietly("restore", backup, "--replace")
    assert Corpus.objects.filter(name="Newer").exists()


def test_a_job_that_was_running_runs_again_in_the_restored_site(backup):
    job = start_retrain()
    Job.objects.filter(pk=job.pk).update(state="running", worker=Worker.objects.create(host="far", pid=1), attempts=1)
    quietly("backup", backup)
    call_command("flush", interactive=False)
    quietly("restore", backup)
    with heartbeat():
        assert Job.objects.get(pk=job.pk).state == "queued"


def changed(content, name, change):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return out.getvalue()


def test_a_damaged_or_newer_backup_changes_nothing(backup):
    before, good = everything(), backup.read_bytes()
    for content, cause in [
        (good[: len(good) // 2], "not a whole"),
        (good[:9000] + bytes(50) + good[9050:], "damaged"),
        (changed(good, "vignettes.sign.jsonl", lambda rows: b""), "damaged"),
        (changed(good, MANIFEST, lambda text: text.replace(b'"format": 1', b'"format": 99')), "this release"),
        (changed(good, MANIFEST, lambda text: text.replace(b'"decisive"', b'"unheard_of"')), "this release"),
    ]:
        backup.write_bytes(content)
        with pytest.raises(CommandError, match=cause):
            quietly("restore", backup, "--replace")
    assert everything() == before


def test_backup_replaces_nothing_but_a_backup_and_never_with_an_empty_site(backup, tmp_path):
    good, notes = backup.read_bytes(), tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(CommandError, match="not a backup"):
        quietly("backup", notes)
    call_command("flush", interactive=False)
    with pytest.raises(CommandError, match="nothing to back up"):
        quietly("backup", backup)
    assert (notes.read_text(), backup.read_bytes()) == ("mine", good)


def test_a_backup_in_the_first_format_still_opens():
    quietly("restore", FORMAT_1)
    [document] = all_gold(Vignette.objects.filter(text=TEXT))
    assert [sign.label for sign in document.signs] == ["CLN", "CCV"] and document.findings[0].negated
    assert [row.sign_class_id for row in Label.objects.filter(annotator__name="ann").order_by("pk")] == ["CIN", "CLN"]
    assert User.objects.get(username="ann").check_password(PASSWORD) and SignClass.objects.count() >= 32
