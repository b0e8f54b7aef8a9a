import pytest
from django.urls import reverse

from annotation.curation.adjudication import Choice
from annotation.models import Label, Standing
from annotation.work.labelling import flag_sign
from tests.annotation.campaign import cases, gold_of, label_all, signs_of, span_of
from tests.helpers import label
from tests.reading import texts_of

QUEUE = "/adjudicate/"


@pytest.fixture
def signs(corpus, ann, bob):
    """Two conflicts, and a sign that is agreed."""
    signs = signs_of(corpus, *cases(3))
    label_all(ann, signs, "CLN CLN CLN")
    label_all(bob, signs, "CIN COMB CLN")
    return signs


def settle(client, sign, **values):
    return client.post(reverse("settle", args=[sign.pk]), values, follow=True)


def test_the_queue_holds_conflicts_disputed_conjoins_and_flags_with_no_names(
    corpus, signs, ann, bob, reviewer, as_user
):
    [spans] = signs_of(corpus, *cases(1, first=3))
    label(ann, spans, "CLN", left=span_of(spans, "rubs"))
    label(bob, spans, "CLN", left=span_of(spans, "no rubs"))
    flag_sign(bob, signs[2], "<b>unsure</b>")
    client = as_user(reviewer)
    assert [count for _, _, count in client.get(QUEUE).context["tabs"]] == [4, 2, 1, 1]
    assert len(client.get(QUEUE, {"kind": "conjoins"}).context["choices"]) == 2
    page = client.get(QUEUE, {"kind": "flags"})
    assert page.context["choices"] == [(Choice("CLN"), 2)]
    assert "&lt;b&gt;unsure" in page.text
    assert "bob" not in " ".join(texts_of(page, "main"))


def test_a_decision_is_the_gold_and_brings_the_next_conflict(signs, reviewer, as_user):
    client, rubs = as_user(reviewer), span_of(signs[0], "rubs")
    page = settle(client, signs[0], choice=str(Choice("CLN", rubs)), other="CCV", note="one word each")
    assert page.context["sign"] == signs[1]
    assert Standing.objects.get(sign=signs[0]).conjoins == (rubs, None)
    assert "one word each" in client.get(reverse("sign", args=[signs[0].pk])).text
    assert "Nothing is waiting" in settle(client, signs[1], other="CMN1").text
    assert gold_of(*signs) == ["CLN", "CMN1", "CLN"]


def test_undo_goes_back_through_decisions_and_opens_their_flags(signs, ann, reviewer, as_user):
    client, flag = as_user(reviewer), flag_sign(ann, signs[0], "?")
    settle(client, signs[0], choice="CLN", flags=flag.pk)
    page = settle(client, signs[1], choice="COMB")
    assert "sign" not in page.context
    for sign in (signs[1], signs[0]):
        page = client.post(reverse("undo_decision", args=[page.context["last"].pk]), follow=True)
        assert page.context["sign"] == sign
    assert (page.context["last"], page.context["open_flags"]) == (None, [flag])
    assert gold_of(*signs) == [None, None, "CLN"]


def test_one_reviewer_never_overwrites_another_unseen(signs, reviewer, owner, as_user):
    theirs = label(owner, signs[0], "CIN", decisive=True)
    client = as_user(reviewer)
    assert "owner decided CIN" in settle(client, signs[0], choice="CLN").text
    assert (
        "owner decided CIN"
        in client.post(reverse("decide", args=[signs[0].pk]), {"sign_class": "CLN"}, follow=True).text
    )
    assert gold_of(signs[0]) == ["CIN"]
    settle(client, signs[0], choice="CLN", seen=theirs.pk)
    as_user(owner).post(reverse("undo_decision", args=[theirs.pk]))
    assert gold_of(signs[0]) == ["CLN"]


def test_a_flag_that_the_reviewer_has_not_seen_stays_open(signs, ann, bob, reviewer, as_user):
    seen, later = flag_sign(ann, signs[2], "first"), flag_sign(bob, signs[2], "second")
    settle(as_user(reviewer), signs[2], dismiss="", flags=seen.pk)
    assert list(signs[2].flags.filter(resolved=None)) == [later]
    assert not Label.objects.filter(decisive=True).exists()


@pytest.mark.parametrize("choice", ["", "XYZ", "CLN:30-2:", "CLN:29-36:", "CLN::29-9999", "CLN:a"])
def test_a_bad_choice_decides_nothing(signs, reviewer, as_user, choice):
    assert "Not saved" in settle(as_user(reviewer), signs[0], choice=choice).text
    assert as_user(reviewer).get(reverse("choice", args=[signs[0].pk]), {"choice": choice}).status_code == 400
    assert gold_of(signs[0]) == [None]


def test_each_choice_shows_the_simple_sentences_that_it_leads_to(signs, reviewer, as_user):
    def outcome(name):
        choice = Choice(name, span_of(signs[0], "rubs"), span_of(signs[0], "gallops"))
        return as_user(reviewer).get(reverse("choice", args=[signs[0].pk]), {"choice": str(choice)})

    assert texts_of(outcome("CLN"), "li") == ["There are no rubs.", "There are no gallops."]
    assert texts_of(outcome("COMB"), "li") == ["There are no rubs or gallops."]
    assert "Not split here" in outcome("COMB").text


def test_a_reviewer_mends_conjoins_by_their_words_and_goes_back(signs, reviewer, as_user):
    client, url, sign = as_user(reviewer), reverse("decide", args=[signs[2].pk]), signs[2]
    assert "must be words" in client.post(url, {"sign_class": "CMN1", "left": "gallops"}, follow=True).text
    answer = client.post(
        url, {"sign_class": "CMN1", "left": " no  rubs", "right": "gallops", "next": "/search/?page=2"}
    )
    assert answer.url == "/search/?page=2"
    assert Standing.objects.get(sign=sign).conjoins == (span_of(sign, "no rubs"), span_of(sign, "gallops"))
    seen = Label.objects.get(decisive=True).pk
    answer = client.post(url, {"withdraw": "", "seen": seen, "next": "//localhost/"})
    assert (answer.url, gold_of(sign)) == (reverse("sign", args=[sign.pk]), ["CLN"])


def test_a_class_keeps_only_the_conjoins_that_it_has(signs, reviewer, as_user):
    as_user(reviewer).post(
        reverse("decide", args=[signs[0].pk]), {"sign_class": "SMN", "left": "rubs", "right": "gallops"}
    )
    assert Standing.objects.get(sign=signs[0]).conjoins == (None, span_of(signs[0], "gallops"))


def test_an_annotator_sees_only_their_own_history_and_decides_nothing(signs, ann, bob, reviewer, outsider, as_user):
    sign = signs[0]
    label(reviewer, sign, "CMN3", decisive=True, note="private")
    flag_sign(bob, sign, "private")
    page = as_user(ann).get(reverse("sign", args=[sign.pk])).text
    assert ">CLN<" in page
    assert not [word for word in (">CIN<", "CMN3", "private", "Decided") if word in page]
    assert as_user(ann).get(QUEUE).status_code == 403
    assert "sign" not in as_user(outsider).get(QUEUE).context
    for user, status in ((ann, 403), (outsider, 404)):
        assert as_user(user).get(reverse("choice", args=[sign.pk]), {"choice": "CLN"}).status_code == status
        for name in ("settle", "decide", "resolve_flags"):
            assert as_user(user).post(reverse(name, args=[sign.pk]), {"choice": "CLN"}).status_code == status


def test_a_sign_s_page_opens_whatever_its_standing(corpus, signs, ann, reviewer, as_user):
    begun, untouched = signs_of(corpus, *cases(2, first=3))
    label(ann, begun, "CLN")
    label(reviewer, signs[1], "NONE", decisive=True)
    pages = [as_user(reviewer).get(reverse("sign", args=[sign.pk])) for sign in (*signs, begun, untouched)]
    assert [" ".join(texts_of(page, "form h2")[0].split()) for page in pages] == [
        "No gold yet Conflict",
        "The gold is NONE Decided",
        "The gold is CLN Agreed",
        "No gold yet Needs more labels",
        "No gold yet",
    ]
