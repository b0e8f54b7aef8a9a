from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from pipeline import retraining
from pipeline.views.try_it import MAX_PASTE
from tests.helpers import add_vignettes, label, run_jobs
from tests.reading import texts_of

TEXT = "Physical examination shows no rubs or gallops."


def test_pasted_text_is_analysed_and_reaches_no_table_or_log(as_user, ann, caplog):
    client = as_user(ann)
    with CaptureQueriesContext(connection) as queries, caplog.at_level("INFO"):
        page = client.post(reverse("try"), {"text": TEXT})
    assert texts_of(page, ".passage .badge") == ["examination"]
    assert texts_of(page, ".findings strong") == ["rubs", "gallops"]
    assert texts_of(page, "#signs td.number")[0].endswith("%")
    assert all(query["sql"].startswith("SELECT") and "gallops" not in query["sql"] for query in queries)
    assert "gallops" not in caplog.text
    assert "no-store" in page["Cache-Control"]


def test_examples_come_only_from_gold_that_the_user_may_see(as_user, ann, reviewer, corpus):
    [vignette] = add_vignettes(corpus, "There is no clubbing or cyanosis.")
    label(reviewer, vignette.signs.get(), "CLN", decisive=True)
    retraining.start_retrain(promote=True)
    run_jobs()
    seen = [texts_of(as_user(user).post(reverse("try"), {"text": TEXT}), ".examples li") for user in (reviewer, ann)]
    assert seen == [["There is no clubbing or cyanosis. CLN"], []]


def test_a_vignette_that_they_label_blind_is_refused(as_user, ann, reviewer, corpus):
    add_vignettes(corpus, f"Exam:\n{TEXT}", split="test")
    sent = {"text": f"Exam:\r\n{TEXT}"}
    assert [as_user(user).post(reverse("try"), sent).status_code for user in (ann, reviewer)] == [403, 200]


def test_the_limit_is_stated_and_bad_text_is_refused(as_user, ann):
    assert f"{MAX_PASTE:,}" in texts_of(as_user(ann).get(reverse("try")), ".helptext")[0]
    for text in ("", "\u200b", "a\0b", "It hurts. " * MAX_PASTE, "and " * 2000):
        assert texts_of(as_user(ann).post(reverse("try"), {"text": text}), ".errorlist")
