"""The gold here is odd on purpose, so that any model errs on it."""

import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.access import annotator_of
from annotation.archive.reading import plan_archive
from annotation.archive.writing import write_archive
from annotation.keys import record_key
from annotation.models import Membership, Note, Role
from pipeline import retraining
from pipeline.engine.analysis import DEFAULT, SYSTEMS
from pipeline.gazetteers import current_gazetteers
from pipeline.models import Error, Job, ModelVersion
from pipeline.tracing import request_tracing
from tests.helpers import add_vignettes, label, run_jobs
from tests.reading import elements_of, texts_of
from vignettes.document import Finding, Sentence
from vignettes.models import Corpus

TEXT = "Physical examination shows 2+ rubs or gallops."
ERRORS = "#errors tbody th a"


def odd(corpus, user, text=TEXT, split="train"):
    """Its sign is a CLQ, and its finding is the word "shows"."""
    [vignette] = add_vignettes(corpus, text, split=split)
    label(user, vignette.signs.get(), "CLQ", decisive=True)
    row, sentence = Finding((21, 26)), Sentence(0, len(text), "examination", True)
    record_key(vignette, sentence, [row], annotator_of(user), decisive=True)
    return vignette


@pytest.fixture
def wrong(corpus, reviewer):
    return odd(corpus, reviewer)


@pytest.fixture
def rita(as_user, reviewer):
    return as_user(reviewer)


def act(client, vignette, **fields):
    return client.post(reverse("sentence", args=[vignette.pk, 0]), fields, follow=True)


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_errors_are_listed_filtered_and_counted_by_stage(rita, wrong):
    def listed(**query):
        return texts_of(rita.get(reverse("errors"), query), ERRORS)

    assert {"class", "finding"} <= set(listed())
    assert listed(kind="class") == listed(gold="CLQ") == listed(stage="classification") == ["class"]
    assert listed(q="SHOWS", stage="concepts") == ["finding"]
    assert listed(split="test") == listed(type="comma") == listed(kind="nonsense") == listed(corpus="9" * 30) == []
    assert texts_of(rita.get(reverse("errors")), "#stages tbody tr")[0] == "Wrong classes 0100"


@pytest.mark.parametrize("system", ["contextual+learned", "mbl+basic"])
def test_a_cell_of_the_matrix_opens_its_examples_with_their_neighbours(rita, corpus, reviewer, wrong, system):
    for vignette in add_vignettes(corpus, *(f"There is no rash or edema on day {n}." for n in range(6))):
        label(reviewer, vignette.signs.get(), "CLN", decisive=True)
    retraining.start_retrain(promote=True)
    run_jobs()
    request_tracing(SYSTEMS[system])
    run_jobs()
    page = rita.get(reverse("confusions"), {"system": system})
    assert sum(map(int, texts_of(page, "#matrix td.right, #matrix td.confused"))) == 7
    [cell] = elements_of(page, '#matrix a[href*="gold=CLQ"]')
    examples = rita.get(cell["href"])
    assert texts_of(examples, ERRORS) == ["class"]
    voters = texts_of(examples, ".voters[open] .excerpt")
    assert voters and all(voter.startswith("There is no rash or edema") for voter in voters)


def test_only_the_live_models_errors_are_shown(rita, corpus, reviewer, owner):
    for ending in ("gallops", "murmurs", "clicks"):
        odd(corpus, reviewer, TEXT.replace("gallops", ending))
    retraining.start_retrain(promote=True)
    run_jobs()
    assert texts_of(rita.get(reverse("errors")), ERRORS)
    retraining.promote(None, owner)
    page = rita.get(reverse("errors"))
    assert not texts_of(page, ERRORS)
    assert "3 vignettes to go" in texts_of(page, "#tracing")[0]
    run_jobs()
    assert {row["model"] for row in rows_of(rita.get(reverse("download_errors")))} == {"base"}
    assert ModelVersion.objects.exists()


def test_what_newer_labels_have_outdated_is_marked_until_it_is_traced_again(rita, corpus, reviewer):
    vignettes = [odd(corpus, reviewer, TEXT.replace("gallops", end)) for end in ("gallops", "murmurs", "clicks")]
    run_jobs()
    for vignette in vignettes:
        label(reviewer, vignette.signs.get(), None, decisive=True)
    page = rita.get(reverse("errors"), {"kind": "class"})
    assert texts_of(page, "#errors .badge.bad") == ["outdated by a newer label"] * 3
    rita.post(elements_of(page, "form#tracing")[0]["action"])
    run_jobs()
    assert not texts_of(rita.get(reverse("errors"), {"kind": "class"}), ERRORS)


def test_a_paper_system_is_traced_when_asked_for(rita, wrong):
    query = "?system=majority%2Bbasic&kind=class"
    assert not texts_of(rita.get(reverse("errors") + query), ERRORS)
    rita.post(reverse("start_tracing") + query)
    run_jobs()
    assert texts_of(rita.get(reverse("errors") + query), "#errors .values dd") == ["CLQ", "CMV1"]
    assert "Wrong class at “rubs or”" in texts_of(rita.get(reverse("sentence", args=[wrong.pk, 3]) + query), ".case h3")


def test_a_system_that_cannot_run_says_why(rita, wrong):
    query = "?system=mbl%2Bbasic"
    rita.post(reverse("start_tracing") + query)
    run_jobs()
    assert "needs a trained model" in texts_of(rita.get(reverse("errors") + query), "#tracing")[0]
    assert "needs a trained model" in texts_of(rita.get(reverse("sentence", args=[wrong.pk, 0]) + query), ".notice")[0]


def test_fixing_the_gold_clears_the_error_and_keeps_the_conjoins(rita, reviewer, wrong):
    sign = wrong.signs.get()
    decision = label(reviewer, sign, "CLQ", decisive=True, left=(30, 34), right=(38, 45))
    rita.get(reverse("errors"))
    given = Error.objects.get(kind="class").given
    assert "someone decided" in texts_of(act(rita, wrong, action="gold", target=sign.pk, name=given), ".notice")[0]
    act(rita, wrong, action="gold", target=sign.pk, name=given, seen=decision.pk)
    assert not Error.objects.filter(kind="class").exists()
    assert wrong.signs.get().standing.conjoins == ((30, 34), (38, 45))


def test_a_neighbour_in_a_corpus_that_they_only_label_cannot_be_relabelled(rita, reviewer, wrong, outsider):
    other = outsider.memberships.get().corpus
    sign = odd(other, outsider, TEXT.replace("rubs", "clicks")).signs.get()
    assert act(rita, wrong, action="gold", target=sign.pk, name="CLN").status_code == 404
    Membership.objects.create(corpus=other, user=reviewer, role=Role.ANNOTATOR)
    assert act(rita, wrong, action="gold", target=sign.pk, name="CLN").status_code == 403


def test_a_term_is_added_unless_the_text_is_in_any_test_split(rita, wrong):
    assert "Add “shows” to the finding gazetteer" in texts_of(
        rita.get(reverse("sentence", args=[wrong.pk, 0])), "button"
    )
    act(rita, wrong, action="term", span="21-26", name="finding")
    assert "shows" in current_gazetteers()["finding"]
    add_vignettes(Corpus.objects.create(name="Held out"), TEXT, split="test")
    page = act(rita, wrong, action="term", span="0-8", name="finding")
    assert "test split" in texts_of(page, ".notice.error")[0]
    assert "physical" not in current_gazetteers()["finding"]


def test_notes_outlast_retraining_and_travel_in_the_archive_and_the_csv(rita, corpus, wrong):
    note = {"action": "note", "span": "35-37", "name": "class", "category": " Odd  Gold", "text": "=1+1 <b>"}
    act(rita, wrong, **note)
    act(rita, wrong, **note)
    retraining.start_retrain(promote=True)
    run_jobs()
    page = rita.get(reverse("errors"), {"category": "odd gold"})
    assert texts_of(page, ERRORS) == ["class"]
    assert texts_of(page, ".note .verbatim") == ["=1+1 <b>"]
    [row] = rows_of(rita.get(reverse("download_errors"), {"kind": "class"}))
    assert (row["sentence"], row["expected"], row["categories"], row["notes"]) == (TEXT, "CLQ", "odd gold", "'=1+1 <b>")
    assert [row["words"] for row in rows_of(rita.get(reverse("download_notes")))] == ["or"]
    write_archive(corpus, file := io.BytesIO())
    plan_archive("a.zip", file.getvalue(), None).store(Corpus.objects.create(name="Copy"), lambda done: None)
    first, second = Note.objects.values_list("start", "end", "subject", "category", "text", "annotator", "created")
    assert first == second


def test_a_wrong_rewrite_is_marked_until_its_author_or_an_admin_removes_the_mark(rita, as_user, owner, corpus):
    [vignette] = add_vignettes(corpus, "He has had a long and weary\nday of it at the office.")
    [option, *_] = elements_of(rita.get(reverse("sentence", args=[vignette.pk, 0])), "[name=rewrite] option")
    sent = {"span": f"0-{len(vignette.text)}", "name": "rewrite", "rewrite": option["value"].replace("\n", "\r\n")}
    act(as_user(owner), vignette, action="note", **sent)
    assert texts_of(rita.get(reverse("vignette", args=[vignette.pk])), ".simple .badge") == ["marked wrong"]
    assert texts_of(rita.get(reverse("notes")), "#notes th a") == ["rewrite"]
    assert act(rita, vignette, action="remove", target=Note.objects.get().pk).status_code == 403
    act(as_user(owner), vignette, action="remove", target=Note.objects.get().pk)
    assert not Note.objects.exists()


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"action": "note", "name": "class", "span": "35-37"},
        {"action": "note", "name": "class", "span": "35-999", "text": "x"},
        {"action": "note", "name": "class", "text": "x"},
        {"action": "note", "name": "mood", "span": "35-37", "text": "x"},
        {"action": "note", "name": "class", "span": "35-37", "text": "x" * 2001},
        {"action": "note", "name": "class", "span": "35-37", "text": "\0"},
        {"action": "term", "name": "colour", "span": "21-26"},
        {"action": "gold", "name": "CLN", "target": "9" * 30},
    ],
)
def test_a_bad_form_changes_nothing_and_says_so(rita, wrong, fields):
    assert texts_of(act(rita, wrong, **fields), ".notice.error")[0].startswith("Nothing was changed")
    assert not Note.objects.exists()


def test_errors_are_for_the_corpus_reviewers(rita, as_user, ann, outsider, wrong):
    rita.get(reverse("errors"))
    url = reverse("sentence", args=[wrong.pk, 0])
    assert [as_user(ann).get(each).status_code for each in (reverse("errors"), url)] == [403, 403]
    assert as_user(outsider).get(url).status_code == 404
    assert not texts_of(as_user(outsider).get(reverse("errors")), ERRORS)
    assert not rows_of(as_user(outsider).get(reverse("download_errors")))


def test_more_errors_take_no_more_queries(rita, corpus, reviewer, wrong):
    def queries():
        request_tracing(DEFAULT)
        run_jobs()
        with CaptureQueriesContext(connection) as made:
            for name in ("errors", "confusions", "notes", "vignettes"):
                rita.get(reverse(name))
        return len(made)

    few = queries()
    for ending in ("murmurs", "clicks", "thrills"):
        odd(corpus, reviewer, TEXT.replace("gallops", ending))
    assert queries() == few
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
