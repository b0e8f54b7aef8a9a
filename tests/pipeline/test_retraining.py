import io
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.importing import store_documents
from annotation.models import Suggestion
from pipeline import jobs, retraining
from pipeline.engine.model import Model, base_model
from pipeline.models import Analysis, Computed, Job, ModelVersion, Template
from pipeline.trials import Trial
from pipeline.versions import live_model, live_version
from tests.helpers import add_vignettes, label, labelled_documents, run_jobs
from vignettes.models import Corpus


def stock(corpus, train=12, test=10, relabel=None, start=0):
    documents = labelled_documents(start + train + test)[start:]
    for n, document in enumerate(documents):
        document.split = "train" if n < train else "test"
        if relabel and n < train:
            document.signs = [replace(sign, label=relabel, left=None, right=None) for sign in document.signs]
    store_documents(corpus, documents)
    Job.objects.all().delete()
    return documents


def retrain(**options):
    job = retraining.start_retrain(**options)
    jobs.run_job.call(job.pk)
    job.refresh_from_db()
    return job


def test_an_admin_retrains_and_suggestions_follow(corpus, owner, as_user):
    stock(corpus, test=0)
    client = as_user(owner)
    for _ in range(2):
        client.post(reverse("retrain"), {"corpora": [corpus.pk]})
    assert Job.objects.count() == 1
    assert b"No worker is running" in client.get(reverse("models")).content
    run_jobs()
    version = ModelVersion.objects.get()
    assert live_version() is None
    assert b"too few test labels" in client.get(reverse("models")).content
    client.post(reverse("promote", args=[version.pk]))
    run_jobs()
    assert {model.split()[1] for model in Suggestion.objects.values_list("model", flat=True)} == {str(version)}
    assert b"Roll back to the shipped model" in client.get(reverse("models")).content
    client.post(reverse("promote"))
    assert live_model().name == "base"


def test_a_version_that_is_worse_on_the_test_split_stays_out(corpus, owner, as_user):
    stock(corpus, train=40, relabel="COMB")
    job = retrain()
    trial = Trial(**ModelVersion.objects.get().scores)
    assert trial.can_judge
    assert trial.rival_right - trial.right == len(trial.broke) - len(trial.fixed) > 0
    assert (live_version(), "is not live" in job.outcome) == (None, True)
    assert b"COMB" in as_user(owner).get(job.link + "?show=broke").content


def test_the_same_inputs_give_the_same_model_which_is_no_worse_and_so_goes_live(corpus):
    stock(corpus)
    retrain(promote=True)
    retrain()
    second, first = ModelVersion.objects.all()
    assert (second.checksum, second.labels) == (first.checksum, first.labels)
    assert live_version() == second
    assert retraining.previous_version() == first


def test_test_texts_are_never_learnt_even_from_another_corpus(corpus):
    documents = stock(corpus, train=3, test=1)
    add_vignettes(Corpus.objects.create(name="Held"), documents[0].text, split="test")
    retrain(corpora=[corpus], promote=True)
    assert live_model().paper.digests == {documents[1].digest, documents[2].digest}


def test_the_starter_corpus_judges_only_until_the_team_has_test_labels(corpus):
    stock(Corpus.objects.create(name="Starter", is_starter=True), train=2, test=3)
    retrain()
    stock(corpus, train=0, test=1, start=10)
    retrain()
    assert [version.scores["vignettes"] for version in ModelVersion.objects.all()] == [1, 3]


def test_a_cancelled_retrain_leaves_nothing(corpus):
    stock(corpus, train=3, test=0)
    job = retraining.start_retrain(promote=True)
    jobs.claim(job.pk)
    jobs.perform(job.pk, lambda stage, done: "memory" in stage and jobs.cancel(job))
    assert (Job.objects.get().state, ModelVersion.objects.count(), live_version()) == ("cancelled", 0, None)


@pytest.mark.django_db(transaction=True)
def test_a_retrain_with_no_labels_says_what_to_do(vignette):
    with pytest.raises(CommandError, match="no gold labels"):
        call_command("train", stderr=io.StringIO())


@pytest.mark.django_db(transaction=True)
def test_a_search_prints_tables_4_and_5(corpus):
    stock(corpus, train=4, test=0)
    call_command("train", "--search", "--promote", stdout=(out := io.StringIO()), stderr=io.StringIO())
    assert all(part in out.getvalue() for part in ("is now live", "Table 4", "Table 5"))


def test_gazetteer_edits_reach_the_next_model_only(corpus, owner, as_user):
    stock(corpus, train=2, test=0)
    as_user(owner).post(reverse("gazetteer", args=["finding"]), {"terms": "Zorbic  Flush\r\n\r\nrash"})
    assert "zorbic flush" not in live_model().gazetteers["finding"]
    retrain(promote=True)
    assert live_model().gazetteers["finding"] == ["rash", "zorbic flush"]


def test_templates_follow_the_gold_but_suggestions_never_do(corpus, reviewer):
    [vignette] = add_vignettes(corpus, "Examination shows no rubs or gallops.")
    run_jobs()
    assert list(Template.objects.values_list("finding", "polarity")) == [("rubs", "absent"), ("gallops", "absent")]
    label(reviewer, vignette.signs.get(), "CMAdv", decisive=True)
    stored = set(Computed.objects.values_list("pk", flat=True))
    retrain(promote=True)
    run_jobs()
    assert Analysis.objects.get().version == live_version()
    assert Suggestion.objects.get().label != "CMAdv"
    assert stored < set(Computed.objects.values_list("pk", flat=True))


def test_a_model_file_holds_no_pickle_and_opens_as_it_was():
    content = base_model().to_bytes()
    assert Model.from_bytes("again", content).to_bytes() == content
