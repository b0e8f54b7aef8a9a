import csv
import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.importing import store_documents
from annotation.scheme import BUILT_IN
from pipeline.engine.analysis import DEFAULT, System, analyze
from pipeline.engine.evaluation.experiments import learning_curve
from pipeline.engine.evaluation.report import evaluate
from pipeline.engine.evaluation.scores import score
from pipeline.engine.model import base_model
from pipeline.engine.paper.gazetteers import built_in
from pipeline.engine.paper.mbl import PaperMemory
from pipeline.engine.paper.systems import prepare
from pipeline.engine.store import MemoryStore, quiet
from pipeline.engine.training import train
from pipeline.models import Job, ModelVersion, Report
from pipeline.reports import sample_of
from tests.helpers import add_vignettes, labelled_documents, run_jobs
from vignettes.models import Corpus
from vignettes.segment import segment

STORE = MemoryStore()


def split(training, test):
    documents = labelled_documents(training + test)
    for n, document in enumerate(documents):
        document.split = "train" if n < training else "test"
    return documents[:training], documents[training:]


@pytest.fixture(scope="module")
def tables():
    training, test = split(12, 6)
    made = evaluate(training + test[:1], test, BUILT_IN, built_in(), base_model(), STORE)
    return {table["name"]: table for table in json.loads(json.dumps(made, allow_nan=False))}


@pytest.fixture
def report(tables, corpus):
    report = Report.objects.create(corpus_count=1, summary="Some vignettes", tables=list(tables.values()))
    report.corpora.add(corpus)
    return report


def cell(table, row, column):
    return next(cells for cells in table["rows"] if cells[0] == row)[table["columns"].index(column)]


def test_the_tables_agree_with_scoring_each_system_on_its_own(tables):
    training, test = split(12, 6)
    model = train(training, BUILT_IN, built_in(), store=STORE)
    for system, name, row, column, measure in [
        (System("mbl", "basic"), "test-accuracy", "ALL", "MBL", "class"),
        (System("hybrid", "basic", True), "table-10", "ALL", "HYBRID", "slots, as the paper"),
        (System("key", "basic"), "table-11", "location", "KEY", "slot: location"),
        (System("ignore", "patterns"), "table-11", "whole row F1", "PATTERNS", "whole row F1"),
        (DEFAULT, "default", "finding F1", "DEFAULT", "finding F1"),
    ]:
        assert cell(tables[name], row, column) == score(test, analyze(test, model, system, STORE))[measure].value


def test_each_table_counts_its_own_signs_and_no_test_text_is_trained_on(tables):
    training, test = split(12, 6)
    assert tables["table-1"]["rows"][0] == ["Vignettes", 12, 6]
    assert cell(tables["table-8"], "ALL", "Instances") == sum(len(d.signs) for d in training)
    beside_findings = sum(len(d.signs_in(s)) for d in test for s in d.sentences if d.findings_in(s))
    assert cell(tables["table-9"], "ALL", "Instances") == beside_findings
    assert tables["learning-curves"]["rows"][-1][2] == cell(tables["table-8"], "ALL", "MBL")
    assert len(tables["ranking"]["rows"]) == len(tables["significance"]["rows"]) == 14


def test_cross_validation_never_sees_a_vignettes_own_labels():
    documents = [segment(f"Case {n} has cough and fever and rash.") for n in range(12)]
    for n, document in enumerate(documents):
        for sign in document.signs:
            sign.label = f"OWN{n}"
    prepare(documents, built_in(), STORE, quiet)
    *_, last = learning_curve(documents, PaperMemory.fit(documents), quiet)
    assert not any(case.given == case.gold for cases in last.mbl.signs + last.majority.signs for case in cases)
    assert all(case.given.startswith("OWN") for cases in last.mbl.signs for case in cases)


def test_a_report_holds_no_text(tables):
    stored = json.dumps(tables, ensure_ascii=False)
    for document in labelled_documents(18):
        words = document.text.split()
        assert not any(" ".join(words[n : n + 4]) in stored for n in range(len(words) - 3))


def test_one_click_makes_a_report_even_from_one_vignette_and_no_test_split(corpus, reviewer, as_user):
    store_documents(corpus, split(1, 0)[0])
    client = as_user(reviewer)
    first, second = (client.post(reverse("reports"), {"corpora": [corpus.pk]}) for _ in range(2))
    assert first.url == second.url
    assert "Waiting its turn" in client.get(reverse("reports")).text
    run_jobs()
    page = client.get(Job.objects.get(title="Evaluation").link).text
    assert "1 training vignette and 0 test vignettes" in page and "Nothing to score" in page
    assert not ModelVersion.objects.exists()


def test_the_command_prints_and_writes_every_table(corpus, tmp_path, capsys):
    store_documents(corpus, [document for part in split(2, 1) for document in part])
    call_command("evaluate", corpus=["Ward"], output=tmp_path / "tables")
    assert re.findall(r"^Table (\d+)\.", capsys.readouterr().out, re.M) == [
        "1",
        "2",
        "3",
        "4",
        "5",
        "8",
        "9",
        "10",
        "11",
    ]
    assert "Vignettes,2,1" in (tmp_path / "tables" / "table-1.csv").read_text()
    assert len(list((tmp_path / "tables").glob("*.tex"))) == len(Report.objects.get().tables)


def test_the_command_says_what_is_missing(corpus, vignette):
    with pytest.raises(CommandError, match="no gold labels in the training split"):
        call_command("evaluate")
    with pytest.raises(CommandError, match="no corpus “Nowhere”"):
        call_command("evaluate", corpus=["Nowhere"])
    assert not Report.objects.exists()


def test_a_sample_is_capped_and_holds_each_text_with_gold_once(corpus):
    for each in (corpus, Corpus.objects.create(name="Copy")):
        store_documents(each, split(4, 0)[0])
    add_vignettes(corpus, "Nobody has labelled this, yet.")
    sample = sample_of(corpus.vignettes.model.objects.all(), 3)
    assert sample.describe("training") == "3 training vignettes (a sample of the 4 with gold)"


def test_the_page_draws_curves_and_its_tables_download(report, reviewer, as_user, tables):
    client = as_user(reviewer)
    page = client.get(reverse("report", args=[report.pk])).text
    assert page.count('<figure class="chart">') == len(tables["table-8"]["rows"])
    download = client.get(reverse("report_table", args=[report.pk, "table-8", "csv"]))
    assert download["Content-Disposition"].startswith("attachment")
    assert float(list(csv.reader(io.StringIO(download.text)))[-1][4]) == cell(tables["table-8"], "ALL", "MBL")
    assert r"\begin{tabular}" in client.get(reverse("report_table", args=[report.pk, "ranking", "tex"])).text
    for name, suffix in (("table-7", "csv"), ("table-8", "exe")):
        assert client.get(reverse("report_table", args=[report.pk, name, suffix])).status_code == 404


def test_only_reviewers_of_all_its_corpora_may_read_a_report(report, owner, reviewer, ann, outsider, as_user):
    def answers():
        urls = reverse("report", args=[report.pk]), reverse("report_table", args=[report.pk, "table-1", "csv"])
        return [{as_user(user).get(url).status_code for url in urls} for user in (owner, reviewer, ann, outsider)]

    assert answers() == [{200}, {200}, {403}, {404}]
    other = Corpus.objects.create(name="Other")
    report.corpora.add(other)
    Report.objects.update(corpus_count=2)
    assert answers() == [{200}, {404}, {403}, {404}]
    other.delete()
    assert answers() == [{200}, {404}, {403}, {404}]
    assert "No reports yet" in as_user(reviewer).get(reverse("reports")).text


def test_nobody_evaluates_a_corpus_that_they_do_not_review(corpus, ann, outsider, as_user):
    assert as_user(ann).post(reverse("reports"), {"corpora": [corpus.pk]}).status_code == 403
    assert "Select a valid choice" in as_user(outsider).post(reverse("reports"), {"corpora": [corpus.pk]}).text
    assert "Choose at least one corpus" in as_user(outsider).post(reverse("reports")).text
    assert not Job.objects.filter(title="Evaluation").exists()
