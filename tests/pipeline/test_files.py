import csv
import io
import json
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from annotation.access import annotator_of
from annotation.importing import store_documents
from annotation.models import Membership, Note, Role
from pipeline.exports.corpus import FORMATS
from pipeline.models import Upload
from tests.helpers import labelled_documents, run_jobs
from vignettes import jsonl
from vignettes.models import Corpus, Vignette


def upload(client, *files, corpus="Ward", **fields):
    attached = [SimpleUploadedFile(name, content.encode()) for name, content in files]
    return client.post(reverse("import"), {"corpus": corpus, "files": attached, **fields}, follow=True)


def download(client, corpus, name):
    return b"".join(client.get(reverse("export", args=[corpus.pk, name])).streaming_content)


def test_an_upload_is_previewed_waits_for_a_worker_and_is_then_deleted(owner, as_user):
    client = as_user(owner)
    preview = upload(client, ("ward.csv", "id,text\na,Pale.\nb,Pale.\nc,Well.\n"))
    assert (len(preview.context["plan"].added), Vignette.objects.count()) == (2, 0)
    assert b"the same text as a" in preview.content
    assert b"No worker is running" in client.post(preview.request["PATH_INFO"], follow=True).content
    run_jobs()
    assert (Vignette.objects.count(), Upload.objects.count()) == (2, 0)


def test_a_file_with_a_refused_record_is_imported_only_on_request(owner, as_user):
    client = as_user(owner)
    for choice, count in (({}, 0), ({"skip_refused": ""}, 1)):
        preview = upload(client, ("a.txt", "Pale."), ("b.txt", " "))
        assert b"the file is empty" in preview.content
        client.post(preview.request["PATH_INFO"], choice)
        run_jobs()
        assert Vignette.objects.count() == count


def test_a_corpus_admin_pastes_into_their_own_corpus_only(corpus, ann, outsider, as_user):
    assert b"admin of" in upload(as_user(outsider), pasted="Pale.").content
    assert not Upload.objects.exists()
    Membership.objects.filter(user=ann).update(role=Role.ADMIN)
    preview = upload(as_user(ann), pasted="Pale.\r\n\r\nWell.", format="paragraphs")
    assert len(preview.context["plan"].added) == 2
    assert as_user(outsider).get(preview.request["PATH_INFO"]).status_code == 404


@pytest.fixture
def hostile(corpus):
    keyed = {"id": "=1+1", "text": "No rubs.", "findings": [{"finding": [3, 7], "negated": True}], "@site": "=cmd|x"}
    store_documents(
        corpus, [jsonl.from_dict(keyed), jsonl.from_dict({"text": "Examination shows no gallops.", "id": "b"})]
    )
    return corpus


def test_findings_say_whether_they_are_gold_and_no_csv_cell_is_a_formula(hostile, reviewer, as_user):
    gold, predicted = csv.DictReader(io.StringIO(download(as_user(reviewer), hostile, "csv").decode("utf-8-sig")))
    assert (gold["id"], gold["'@site"], gold["source"], gold["polarity"]) == ("'=1+1", "'=cmd|x", "gold", "absent")
    assert [predicted[name] for name in ("finding", "polarity", "source", "model", "finding_start")] == [
        *("gallops", "absent", "predicted", "base", "21")
    ]


def test_no_xlsx_cell_is_a_formula(hostile, reviewer, as_user):
    sheet = openpyxl.load_workbook(io.BytesIO(download(as_user(reviewer), hostile, "xlsx"))).active
    assert sheet["A2"].value == "=1+1"
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_timbl_files_wait_for_a_worker_to_tag(corpus, reviewer, as_user):
    store_documents(corpus, documents := labelled_documents(3))
    client = as_user(reviewer)
    assert client.get(reverse("export", args=[corpus.pk, "timbl"])).status_code == 302
    run_jobs()
    with zipfile.ZipFile(io.BytesIO(download(client, corpus, "timbl"))) as files:
        rows = [line.split() for name in files.namelist() for line in files.read(name).decode().splitlines()]
    assert sorted(row[-1] for row in rows) == sorted(sign.label for d in documents for sign in d.signs)
    assert len({len(row) for row in rows}) == 1


def test_sentence_pairs_follow_the_gold(corpus, reviewer, as_user):
    sign = {"start": 18, "end": 20, "label": "CLN", "left": [13, 17], "right": [21, 28]}
    store_documents(corpus, [jsonl.from_dict({"text": "There are no rubs or gallops. He is well.", "signs": [sign]})])
    pair = json.loads(download(as_user(reviewer), corpus, "pairs"))
    assert (pair["simple"], pair["source"]) == (["There are no rubs.", "There are no gallops."], "gold")
    mark = {"start": 0, "end": 29, "subject": "rewrite", "rewrite": "There are no rubs."}
    Note.objects.create(vignette=corpus.vignettes.get(), annotator=annotator_of(reviewer), **mark)
    assert download(as_user(reviewer), corpus, "pairs") == b""


@pytest.mark.parametrize("name", ["jsonl", "archive", "doccano", "label-studio", "brat", "inception"])
def test_an_export_imports_again_with_its_classes(corpus, tmp_path, name):
    store_documents(corpus, labelled_documents(3))
    path, quiet = tmp_path / f"ward{FORMATS[name].ending}", {"stdout": io.StringIO(), "stderr": io.StringIO()}
    call_command("export", "--corpus", "Ward", "--output", path, **quiet)
    call_command("import", path, "--corpus", "Copy", **quiet)
    ours, theirs = (
        set(each.vignettes.values_list("source_id", "text", "signs__start", "signs__standing__gold"))
        for each in (corpus, Corpus.objects.get(name="Copy"))
    )
    assert ours == theirs
