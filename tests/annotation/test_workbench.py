"""The workbench's requests: saving, blind work, and mending sentence breaks."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.importing import store_documents
from annotation.models import Flag, Label, SignClass, Suggestion
from annotation.work.labelling import flag_sign
from annotation.work.outbox import owner_of
from annotation.work.practice import practice_round
from tests.helpers import add_vignettes, label, labelled_documents
from vignettes.models import Corpus
from vignettes.segment import MAX_SENTENCE


@pytest.fixture
def sign(vignette):
    return vignette.signs.get(type="or")


@pytest.fixture
def send(as_user, ann):
    def results(*changes, user=ann):
        body = {"owner": owner_of(user), "changes": changes}
        return as_user(user).post(reverse("save_changes"), body, "application/json").json()["results"]

    return results


def change(sign, name="CLN", **fields):
    return {"kind": "label", "id": uuid4().hex, "sign": sign.pk, "label": name, "seen": None} | fields


def sheet(client, vignette):
    return client.get(reverse("workbench", args=[vignette.pk]), headers={"Accept": "application/json"}).json()


def test_changes_that_arrive_twice_are_saved_once(send, sign):
    first = change(sign)
    changes = [first, change(sign, "CIN", seen=first["id"]), change(sign, kind="flag", comment="hm")]
    assert send(*changes) + send(*changes) == [{}] * 6
    assert [row.sign_class_id for row in Label.objects.order_by("pk")] == ["CLN", "CIN"]
    assert Flag.objects.count() == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"label": "NOPE"},
        {"label": None},
        {"label": ["CLN"]},
        {"left": [0, 900]},
        {"right": [0, 3]},
        {"left": "0-3"},
        {"id": "x"},
        {"seen": -1},
        {"seen": [1]},
        {"sign": 10**30},
        {"kind": ["label"]},
        {"kind": "undo", "undoes": uuid4().hex},
        {"kind": "flag", "comment": "a\0b"},
        {"kind": "flag", "comment": "a" * 2001},
    ],
)
def test_a_refused_change_says_why_and_holds_up_no_other(send, vignette, sign, fault):
    refusal, saved = send(change(sign) | fault, change(vignette.signs.get(type="comma-and"), "CCV"))
    assert refusal["refused"] and not saved
    assert [row.sign_class_id for row in Label.objects.all()] == ["CCV"]


def test_a_label_that_the_sender_has_not_seen_is_not_overwritten(send, sign):
    send(change(sign))
    [result] = send(change(sign, "CIN"))
    assert result["current"]["label"] == Label.objects.get().sign_class_id == "CLN"
    assert send(change(sign, "CIN", seen=result["current"]["seen"])) == [{}]


def test_one_person_s_outbox_is_never_saved_as_another_s(as_user, ann, bob, sign):
    body = {"owner": owner_of(ann), "changes": [change(sign)]}
    assert as_user(bob).post(reverse("save_changes"), body, "application/json").status_code == 403
    assert not Label.objects.exists()


def test_an_outsider_can_change_nothing(send, outsider, vignette, sign):
    results = send(change(sign), {"kind": "skip", "vignette": vignette.pk}, user=outsider)
    assert all(result["refused"] for result in results)


def test_undo_puts_back_the_earlier_label_with_its_origin_and_conjoins(send, sign):
    first = change(sign, suggested="CLN", left=[sign.start - 5, sign.start - 1])
    second = change(sign, "CIN", suggested="CLN", seen=first["id"])
    third = change(sign, kind="undo", undoes=second["id"], seen=second["id"])
    send(first, second, third, change(sign, kind="undo", undoes=first["id"], seen=third["id"]))
    rows = Label.objects.order_by("pk").values_list("sign_class", "origin", "left_start")
    assert list(rows)[:3] == [("CLN", "accepted", sign.start - 5), ("CIN", "chosen", None), rows[0]]
    assert not Label.objects.current().exists()


def test_the_server_decides_what_was_blind(send, as_user, ann, corpus, sign):
    [blind] = add_vignettes(corpus, "No rubs or gallops.", split="test")
    Suggestion.objects.create(sign=blind.signs.get(), label="CMN2", confidence=0.9, ranking=[["CMN2", 0.9]])
    assert "CMN2" not in str(sheet(as_user(ann), blind))
    send(change(blind.signs.get(), suggested="CLN"), change(sign, origin="blind"))
    assert [row.origin for row in Label.objects.order_by("pk")] == ["blind", "chosen"]


def test_a_second_annotator_is_sent_nothing_of_the_first_s_work(as_user, ann, bob, reviewer, vignette, sign):
    label(ann, sign, "CMV4")
    label(reviewer, sign, "CMV6", decisive=True)
    flag_sign(ann, sign, "I put CMV4")
    assert "CMV" not in str(sheet(as_user(bob), vignette))
    assert "CMV4" in str(sheet(as_user(ann), vignette)["signs"])


def test_the_home_page_does_not_give_away_whether_two_people_agree(as_user, ann, bob, corpus, sign):
    def rows_after(name):
        label(bob, sign, name)
        return as_user(bob).get(reverse("annotate")).context["rows"]

    corpus.vignettes.update(wanted=2)
    label(ann, sign, "CLN")
    counts = {"signs": 2, "labelled": 1, "own": 1, "flagged": 0, "skipped": 0}
    assert rows_after("CIN") == rows_after("CLN") == [{"corpus": corpus} | counts]


def test_labels_and_suggestions_go_by_a_merged_class_s_new_name(as_user, ann, vignette, sign):
    label(ann, sign, "CIN")
    ranking = [["CIN", 0.5], ["CMN1", 0.25], ["CLN", 0.25]]
    Suggestion.objects.create(sign=sign, label="CIN", confidence=0.5, ranking=ranking)
    SignClass.objects.filter(pk="CIN").update(merged_into="CLN")
    shown = sheet(as_user(ann), vignette)
    assert shown["signs"][1]["label"] == "CLN"
    assert shown["suggestions"][str(sign.pk)]["ranking"] == [["CLN", 0.75], ["CMN1", 0.25]]


def test_the_picker_shows_an_annotator_no_gold_of_their_corpus(as_user, ann, reviewer, corpus, vignette, sign):
    [other] = add_vignettes(corpus, "No wheezes or crackles.")
    for each in (sign, other.signs.get()):
        label(reviewer, each, "CLN", decisive=True)
    url = reverse("class_examples", args=[vignette.pk], query={"class": "CLN"})
    assert "wheezes" not in as_user(ann).get(url).text
    examples = as_user(reviewer).get(url).text
    assert "wheezes" in examples and "gallops" not in examples


def test_practice_draws_only_on_the_starter_corpus(as_user, ann, reviewer, sign):
    label(reviewer, sign, "CLN", decisive=True)
    assert practice_round(reviewer) == []
    store_documents(Corpus.objects.create(name="Starter", is_starter=True), labelled_documents(8))
    answers = [question["answer"]["label"] for question in practice_round(ann)]
    assert len(answers) == len(set(answers)) > 5
    assert "Take the practice round" in as_user(ann).get(reverse("annotate")).text


def test_query_counts_do_not_grow_with_the_work(as_user, ann, corpus, vignette):
    def count(each):
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("annotate"))
            sheet(client, each)
        return len(queries)

    client = as_user(ann)
    label(ann, vignette.signs.first(), "CCV")
    few = count(vignette)
    [long] = add_vignettes(corpus, "Fever, cough and chills. " * 20)
    for each in long.signs.all():
        label(ann, each, "CMN1")
    assert count(long) == few


@pytest.mark.parametrize(
    ("name", "method", "values"),
    [
        ("workbench", "get", {"queue": "nope"}),
        ("following", "post", {"held": "²"}),
        ("mend_break", "post", {"at": "-1"}),
        ("class_examples", "get", {"class": "\0"}),
        ("preview", "get", {"sign": "9" * 30}),
        ("conjoins", "get", {"sign": "1", "class": "CLN"}),
        ("key_editor", "post", {"not": "json"}),
    ],
)
def test_bad_values_and_outsiders_are_refused(as_user, ann, outsider, vignette, name, method, values):
    url = reverse(name, args=[vignette.pk])
    assert [getattr(as_user(user), method)(url, values).status_code for user in (ann, outsider)] == [400, 404]


def mend(client, vignette, word, wanted):
    return client.post(reverse("mend_break", args=[vignette.pk]), {"at": vignette.text.index(word), "wanted": wanted})


def test_a_break_can_be_made_and_taken_away_without_moving_a_label(as_user, ann, vignette, sign):
    client = as_user(ann)
    label(ann, sign, "CLN")
    before = sheet(client, vignette)
    for _ in range(2):
        spans = mend(client, vignette, "his skin", "true").json()["sentences"]
        assert [vignette.text[a:b] for a, b in spans[:2]] == ["His pulse is 96/min, and", "his skin is cool."]
    mend(client, vignette, "his skin", "false")
    assert sheet(client, vignette) == before
    vignette.refresh_from_db()
    assert vignette.revision > 1


def test_a_break_cuts_no_sign_or_word_and_makes_no_sentence_too_long(as_user, ann, corpus, vignette):
    client, half = as_user(ann), "word " * (MAX_SENTENCE // 9)
    [long] = add_vignettes(corpus, f"First {half}ends. Second {half}ends.")
    assert "cut a sign" in mend(client, vignette, "and his", "true").text
    assert "at a word" in mend(client, vignette, "ulse", "true").text
    assert "before the first" in mend(client, vignette, "His", "false").text
    assert "the limit" in mend(client, long, "Second", "false").text
    assert vignette.sentences.count() == long.sentences.count() == 2
