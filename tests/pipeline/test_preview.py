"""The model's side of the workbench, and the key editor."""

import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from annotation.documents import gold_documents
from annotation.models import FindingKey, Suggestion
from tests.helpers import add_vignettes, label
from vignettes.breaks import mend_break


def span(vignette, words):
    start = vignette.text.index(words)
    return start, start + len(words)


def preview(client, sign):
    html = client.get(reverse("preview", args=[sign.vignette_id]), {"sign": sign.start}).text
    return re.sub(r"\s+", " ", strip_tags(html))


def split_rubs(user, vignette, **options):
    sign = vignette.signs.get(type="or")
    label(user, sign, "CLN", left=span(vignette, "rubs"), right=span(vignette, "gallops"), **options)
    return sign


@pytest.fixture
def blind(corpus):
    return add_vignettes(corpus, "Examination shows no rubs or gallops.", split="test")[0]


def test_the_preview_follows_the_user_s_own_label_and_nobody_else_s(as_user, ann, bob, reviewer, vignette):
    sign = split_rubs(ann, vignette)
    split_rubs(reviewer, vignette, decisive=True)
    label(bob, sign, "COMB")
    assert "Examination shows no gallops." in preview(as_user(ann), sign)
    assert "Examination shows no gallops." not in preview(as_user(bob), sign)


def test_a_blind_vignette_gets_nothing_from_the_model(as_user, ann, blind):
    client, sign = as_user(ann), blind.signs.get()
    assert "no rubs or gallops" in preview(client, sign)
    assert client.post(reverse("suggestions", args=[blind.pk])).json() == {}
    assert client.get(reverse("conjoins", args=[blind.pk]), {"sign": sign.start, "class": "CLN"}).json() == {}
    [draft] = client.get(reverse("key_editor", args=[blind.pk])).context["data"]["drafts"]
    assert (draft["section"], draft["rows"]) == (None, [])
    split_rubs(ann, blind)
    shown = preview(client, sign)
    assert "Examination shows no gallops." in shown and "Findings" not in shown


def test_suggestions_are_made_when_no_worker_has_reached_the_vignette(as_user, ann, vignette):
    suggestions = as_user(ann).post(reverse("suggestions", args=[vignette.pk])).json()
    assert set(suggestions) == {str(sign.pk) for sign in vignette.signs.all()}


def test_conjoins_are_found_again_for_each_class(as_user, ann, vignette):
    sign = vignette.signs.get(type="or")
    label(ann, sign, "CCV", left=span(vignette, "Examination shows no rubs"))
    asked = {"sign": sign.start, "class": ["CLN", "SMN", "NONE"]}
    found = as_user(ann).get(reverse("conjoins", args=[vignette.pk]), asked).json()
    assert [tuple(found["CLN"][side]) for side in ("left", "right")] == [span(vignette, w) for w in ("rubs", "gallops")]
    assert found["SMN"]["right"] and not found["SMN"]["left"]
    assert found["NONE"] == {"left": None, "right": None}


def test_a_break_through_a_saved_conjoin_does_not_stop_the_preview(as_user, ann, vignette):
    sign = vignette.signs.get(type="comma-and")
    label(ann, sign, "CCV", left=span(vignette, "His pulse is 96/min"), right=span(vignette, "his skin is cool"))
    for word in ("is 96", "his skin", ", and"):
        mend_break(vignette, vignette.text.index(word), wanted=True)
        assert "and" in preview(as_user(ann), sign) or "cool" in preview(as_user(ann), sign)


def test_neighbours_are_shown_only_to_those_who_may_see_them(as_user, ann, bob, reviewer, corpus, vignette):
    [other] = add_vignettes(corpus, "No wheezes or crackles.")
    sign, near = vignette.signs.get(type="or"), other.signs.get()
    label(ann, near, "CLN")
    Suggestion.objects.create(sign=sign, label="CLN", confidence=1, neighbours=[[other.digest, near.start, "CLN", 1]])
    assert ["wheezes" in preview(as_user(user), sign) for user in (ann, reviewer, bob)] == [True, True, False]


def key(vignette, **changes):
    row = {"finding": span(vignette, "rubs"), "polarity": "absent"} | changes.pop("row", {})
    sentence = span(vignette, "Examination shows no rubs or gallops.")
    return {"sentence": sentence, "section": "examination", "complete": True, "rows": [row], "seen": None} | changes


def save(client, vignette, body):
    return client.post(reverse("key_editor", args=[vignette.pk]), body, "application/json")


def draft(client, vignette):
    return client.get(reverse("key_editor", args=[vignette.pk])).context["data"]["drafts"][-1]


def test_a_reviewer_s_key_is_the_gold_and_annotators_see_only_their_own(as_user, ann, bob, reviewer, vignette):
    save(as_user(ann), vignette, key(vignette, row={"polarity": "uncertain"}))
    assert not gold_documents([vignette])[0].findings
    assert draft(as_user(reviewer), vignette)["offers"]["ann"]["rows"][0]["polarity"] == "uncertain"
    save(as_user(reviewer), vignette, key(vignette))
    [gold] = gold_documents([vignette])
    assert gold.sentences[1].keyed and [row.polarity for row in gold.findings] == ["absent"]
    assert [row["polarity"] for row in draft(as_user(ann), vignette)["rows"]] == ["uncertain"]
    unseen = draft(as_user(bob), vignette)
    assert not unseen["saved"] and not unseen["offers"]


def test_a_key_does_not_overwrite_one_that_its_author_has_not_seen(as_user, reviewer, owner, vignette):
    seen = save(as_user(reviewer), vignette, key(vignette)).json()["seen"]
    assert "changed elsewhere" in save(as_user(owner), vignette, key(vignette, rows=[])).text
    assert save(as_user(owner), vignette, key(vignette, rows=[], seen=seen)).status_code == 200


@pytest.mark.parametrize(
    "fault",
    [
        {"sentence": [0, 5]},
        {"section": None},
        {"section": "history"},
        {"rows": "none"},
        {"row": {"polarity": None}},
        {"row": {"finding": None}},
        {"row": {"system": [0, 3]}},
    ],
)
def test_a_bad_key_is_refused(as_user, ann, vignette, fault):
    assert save(as_user(ann), vignette, key(vignette, **fault)).status_code == 400
    assert not FindingKey.objects.exists()
