from django.urls import reverse

from annotation.access import annotator_of
from annotation.keys import record_key
from pipeline import jobs, retraining
from pipeline.models import Job
from tests.helpers import add_vignettes, label, run_jobs
from tests.reading import elements_of, texts_of
from vignettes.document import Finding, Sentence

TEXT = "Examination shows no rubs or gallops."
KEY_AND_IGNORE = {"a": "key+learned", "b": "ignore+basic"}


def labelled(corpus, user, text=TEXT):
    [vignette] = add_vignettes(corpus, text)
    label(user, vignette.signs.get(), "CLN", decisive=True, left=(21, 25), right=(29, 36))
    return vignette


def test_what_the_key_contradicts_is_marked_in_that_column_alone(as_user, reviewer, corpus):
    vignette = labelled(corpus, reviewer)
    rows = [Finding((21, 25), (0, 11), polarity="present"), Finding((12, 17))]
    record_key(vignette, Sentence(0, len(TEXT), "examination", True), rows, annotator_of(reviewer), decisive=True)
    page = as_user(reviewer).get(reverse("compare"), KEY_AND_IGNORE | {"vignette": vignette.pk})
    assert not texts_of(page, ".column:nth-child(1) .sign-class.wrong")
    assert texts_of(page, ".column:nth-child(2) .wrong") == ["–", "absent", "gallops", "Examination", "misses shows"]
    assert texts_of(page, ".column:nth-child(2) .simple .differs") == [TEXT]
    assert texts_of(page, ".column:nth-child(3) .simple li") == [
        "Examination shows no rubs.",
        "Examination shows no gallops.",
    ]
    assert texts_of(page, ".column:nth-child(3) .steps p") == ["Split at “rubs or” as CLN"]


def test_without_gold_the_two_systems_differ_and_neither_is_wrong(as_user, reviewer, vignette):
    page = as_user(reviewer).get(reverse("compare"), {"b": "ignore+basic"})
    assert len(texts_of(page, ".column .sign-class.differs")) == 4
    assert not texts_of(page, ".column .wrong")
    assert not texts_of(as_user(reviewer).get(reverse("compare"), {"b": "contextual+learned"}), ".column")


def test_the_papers_systems_wait_for_a_worker_to_tag(as_user, reviewer, corpus):
    labelled(corpus, reviewer)
    client = as_user(reviewer)
    for _ in range(2):
        assert elements_of(client.get(reverse("compare"), {"q": "gallops"}), "progress")
    assert "gallops" not in str(Job.objects.get(user=reviewer).arguments)
    run_jobs()
    assert texts_of(client.get(reverse("compare")), ".column:nth-child(2) .sign-class") == ["CMV1"]


def test_tagging_that_has_just_failed_is_shown_and_not_started_again(as_user, reviewer, vignette):
    as_user(reviewer).get(reverse("compare"))
    job = Job.objects.get(user=reviewer)
    jobs.claim(job.pk)
    jobs.Run(Job.objects.get(pk=job.pk)).finish(jobs.Outcome("No tagger."), Job.State.FAILED)
    assert "No tagger." in texts_of(as_user(reviewer).get(reverse("compare")), ".notice.error")[0]
    assert not Job.objects.active().filter(user=reviewer).exists()


def test_two_versions_are_compared(as_user, reviewer, corpus):
    [unseen, taught] = add_vignettes(corpus, TEXT, TEXT.replace("rubs", "clicks"))
    label(reviewer, taught.signs.get(), "CLQ", decisive=True)
    retraining.start_retrain(promote=True)
    run_jobs()
    query = {"a": "majority+basic", "a_model": "base", "b": "majority+basic", "vignette": unseen.pk}
    as_user(reviewer).get(reverse("compare"), query)
    run_jobs()
    assert texts_of(as_user(reviewer).get(reverse("compare"), query), ".sign-class.differs") == ["CMV1", "CLQ"]


def test_a_list_comes_a_few_vignettes_at_a_time(as_user, reviewer, corpus):
    add_vignettes(corpus, *(f"He has {n} cats and a dog." for n in range(4)))
    first = as_user(reviewer).get(reverse("compare"), KEY_AND_IGNORE | {"show": "all"})
    rest = as_user(reviewer).get(
        reverse("compare") + elements_of(first, ".more")[0]["hx-get"], headers={"HX-Request": "true"}
    )
    assert [len(texts_of(page, "article")) for page in (first, rest)] == [3, 1]
    assert not elements_of(rest, "h1")


def test_bad_choices_and_other_corpora_are_refused(as_user, reviewer, outsider, vignette):
    for query in ({"a": "oracle"}, {"a_model": "v99"}, {"vignette": "x"}):
        assert not texts_of(as_user(reviewer).get(reverse("compare"), query), ".column")
    assert (
        "needs a trained model" in texts_of(as_user(reviewer).get(reverse("compare"), {"a": "mbl+basic"}), ".notice")[0]
    )
    assert as_user(outsider).get(reverse("compare"), {"vignette": vignette.pk}).status_code == 404
