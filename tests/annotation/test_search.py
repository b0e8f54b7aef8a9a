import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.access import annotator_of
from annotation.class_changes import merge
from annotation.curation.search import STATUSES
from annotation.models import Batch, Label, Role, Standing, Suggestion
from annotation.team import set_role
from annotation.work.labelling import flag_sign
from tests.annotation.campaign import cases, gold_of, label_all, signs_of, span_of
from tests.helpers import label


@pytest.fixture
def signs(corpus, ann, bob):
    """Agreed, in conflict, open, and unlabelled."""
    texts = ["No rubs or gallops.", "He has Fever and chills.", "Pale, 50% cool skin.", "She is alert but weak."]
    signs = signs_of(corpus, *texts)
    label_all(ann, signs[:3], "CLN CMN1 CLA")
    label_all(bob, signs[:2], "CLN CIN")
    return signs


def found(client, page="search", **query):
    return [hit.sign for hit, _ in client.get(reverse(page), query).context["hits"]]


def relabel(client, corpus, name, everything, **values):
    data = {"sign_class": name, "all": "", "everything": everything} | values
    return client.post(reverse("relabel", args=[corpus.pk]), data, follow=True)


def everything(client, **query):
    return client.get(reverse("search"), query).context["everything"]


def test_a_reviewer_searches_by_words_class_type_annotator_and_status(signs, ann, bob, reviewer, as_user):
    flag_sign(ann, signs[3], "")
    client, bobs = as_user(reviewer), annotator_of(bob).pk
    for query, places in [
        ({}, [0, 1, 2, 3]),
        ({"words": "chills fever"}, [1]),
        ({"words": '"rubs or"'}, [0]),
        ({"words": '"or rubs"'}, []),
        ({"words": "%"}, [2]),
        ({"words": "chill"}, []),
        ({"words": "CHILL* fever"}, [1]),
        ({"type": "but"}, [3]),
        ({"sign_class": "CIN"}, [1]),
        ({"annotator": bobs}, [0, 1]),
        ({"annotator": bobs, "sign_class": "CMN1"}, []),
        *(({"status": status}, [n]) for n, status in enumerate(["gold", "conflict", "open", "unlabelled"])),
        ({"status": "flagged"}, [3]),
    ]:
        assert found(client, **query) == [signs[n] for n in places], query


def test_words_must_stand_near_the_sign(corpus, reviewer, as_user):
    first, _ = signs_of(corpus, f"😀 Rubs or gallops. {'It is so. ' * 10}Fever and chills.")
    assert found(as_user(reviewer), words="gallops") == [first]


def test_a_class_does_not_find_labels_that_were_overruled(signs, reviewer, as_user):
    label(reviewer, signs[1], "CMN1", decisive=True)
    assert found(as_user(reviewer), sign_class="CIN") == []


@pytest.mark.parametrize("query", ["sign_class=X", "annotator=9" + "9" * 30, "words=%00", "confused=A,B", "page=-1"])
def test_bad_values_are_no_server_error(signs, reviewer, as_user, query):
    assert as_user(reviewer).get(f"/search/?{query}").status_code == 200


def test_nothing_that_others_do_changes_an_annotator_s_pages(corpus, signs, ann, bob, reviewer, as_user):
    client = as_user(ann)
    queries = [{}, {"sign_class": "CIN"}, {"annotator": annotator_of(bob).pk}, {"confused": "CMN1,CIN"}]
    queries += [{"status": status} for status in STATUSES]

    def pages():
        urls = [reverse("search", query=query) for query in queries] + [reverse("sign", args=[signs[1].pk])]
        return [re.sub(r"\w{64}", "", client.get(url).text) for url in [*urls, reverse("guidelines")]]

    before = pages()
    label_all(bob, signs, "CIN CMN1 CIN CIN")
    label_all(reviewer, signs[:2], "CCV CIN", decisive=True)
    flag_sign(bob, signs[1], "look")
    Suggestion.objects.create(sign=signs[1], label="CMP", confidence=1)
    assert pages() == before
    assert found(client) == signs[:3]
    assert [client.get(reverse(name)).status_code for name in ("unlike", "disputed")] == [403, 403]


def test_an_annotator_relabels_only_their_own_labels(corpus, signs, ann, as_user):
    client = as_user(ann)
    relabel(client, corpus, "cin", f"{everything(client)} {signs[3].pk}:")
    assert gold_of(*signs) == [None, "CIN", None, None]
    assert set(Batch.objects.get().labels.values_list("annotator__name", "decisive")) == {("ann", False)}
    assert not signs[3].labels.exists()


def test_a_reviewer_s_bulk_change_is_decisions_that_can_be_undone(corpus, signs, reviewer, owner, ann, as_user):
    client = as_user(reviewer)
    assert "Relabelled 4 as COMB" in relabel(client, corpus, "COMB", everything(client)).text
    assert Label.objects.filter(decisive=True).count() == 4
    label(owner, signs[1], "CMP", decisive=True)
    undo = reverse("undo_batch", args=[Batch.objects.get().pk])
    assert as_user(ann).post(undo).status_code == 404
    assert "Put back 3. Left 1" in client.post(undo, follow=True).text
    assert gold_of(*signs) == ["CLN", "CMP", None, None]


def test_a_former_reviewer_cannot_undo_their_decisions(corpus, signs, reviewer, as_user):
    relabel(as_user(reviewer), corpus, "COMB", f"{signs[0].pk}:")
    set_role(corpus, reviewer, Role.ANNOTATOR)
    assert as_user(reviewer).post(reverse("undo_batch", args=[Batch.objects.get().pk])).status_code == 403


def test_a_bulk_change_spares_what_changed_since_and_other_corpora(corpus, signs, reviewer, owner, outsider, as_user):
    client = as_user(reviewer)
    [foreign] = signs_of(outsider.memberships.get().corpus, *cases(1))
    shown = everything(client, type="or")
    label(owner, signs[0], "CMP", decisive=True)
    assert "Left 2 alone" in relabel(client, corpus, "COMB", f"{shown} {foreign.pk}:").text
    assert gold_of(signs[0], foreign) == ["CMP", None]
    for name, chosen in (("XYZ", shown), ("CLN", ""), ("CLN", "1:x")):
        assert "Not saved" in relabel(client, corpus, name, chosen).text
    assert not Batch.objects.exists()


@pytest.mark.parametrize(
    ("name", "options", "kept"), [("CLN", {}, True), ("CIN", {}, False), ("CIN", {"keep": 1}, True)]
)
def test_conjoins_stay_with_their_class_or_when_asked(corpus, signs, reviewer, as_user, name, options, kept):
    client, spans = as_user(reviewer), (span_of(signs[0], "rubs"), span_of(signs[0], "gallops"))
    label(reviewer, signs[0], "CLN", decisive=True, left=spans[0], right=spans[1])
    relabel(client, corpus, name, everything(client, type="or"), **options)
    assert Standing.objects.get(sign=signs[0]).conjoins == (spans if kept else (None, None))


def test_gold_that_differs_from_its_near_twins_is_a_likely_slip(corpus, reviewer, as_user):
    texts = ["Take 2 or 3 daily. Stop.", "Then. TAKE 10 or 2.5 daily.", "Take 4 or 5 daily.", "Take tea or milk daily."]
    signs, client = signs_of(corpus, *texts), as_user(reviewer)
    assert found(client, "unlike") == []
    label_all(reviewer, signs, "COMB CLQ CLQ CMN1", decisive=True)
    [(hit, _)] = client.get(reverse("unlike")).context["hits"]
    assert (hit.sign, hit.twin.sign, hit.twins) == (signs[0], signs[1], 2)
    label(reviewer, signs[0], "CLQ", decisive=True)
    assert found(client, "unlike") == []


def test_gold_that_the_model_confidently_disputes_is_a_likely_slip(corpus, reviewer, as_user):
    signs = signs_of(corpus, *cases(7))
    label_all(reviewer, signs[:6], "CLN " * 6, decisive=True)
    merge("CIN", "CLN")
    views = [("CMN1", 0.92), ("CCV", 0.99), ("CMN1", 0.6), ("CLN", 1), ("CIN", 1), ("CMN1", 1), ("CMN1", 1)]
    for sign, (name, confidence) in zip(signs, views, strict=True):
        Suggestion.objects.create(sign=sign, label=name, confidence=confidence, seen_in_training=sign == signs[5])
    assert found(as_user(reviewer), "disputed") == [signs[1], signs[0]]


def test_no_page_s_query_count_grows_with_the_data(corpus, ann, bob, owner, as_user):
    client = as_user(owner)
    agreement = reverse("agreement", args=[corpus.pk])
    urls = [reverse(name) for name in ("corpora", "search", "unlike", "disputed", "adjudicate", "guidelines")]
    urls += [
        reverse("corpus", args=[corpus.pk]),
        agreement,
        f"{agreement}?show=classes",
        f"{agreement}?show=confusions",
    ]

    def counts_after(first, count):
        signs = signs_of(corpus, *cases(3 * count, first))
        label_all(ann, signs, "CLN CIN CIN " * count)
        label_all(bob, signs, "CLN CIN CLN " * count)
        Suggestion.objects.bulk_create(Suggestion(sign=sign, label="CMP", confidence=1) for sign in signs)
        counts = []
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            counts.append(len(queries))
        return counts

    assert counts_after(0, 1) == counts_after(3, 4)
