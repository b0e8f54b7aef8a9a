import pytest
from django.urls import reverse

from annotation.access import annotator_of
from annotation.class_changes import merge, unmerge
from annotation.documents import gold_documents
from annotation.models import Batch, Label, SignClass
from annotation.scheme import BUILT_IN
from annotation.work.queues import Queue
from tests.annotation.campaign import cases, gold_of, label_all, signs_of, span_of
from tests.helpers import label
from tests.reading import texts_of
from vignettes.document import SECTIONS
from vignettes.marking import BadInputError

NEW = {"name": "CDrug", "like": "CMN1", "meaning": "drug names", "definition": "Two <b>drugs</b>."}


def test_everyone_reads_the_scheme_but_only_reviewers_see_the_corpus_s_gold(corpus, ann, reviewer, as_user):
    [sign] = signs_of(corpus, "There are no thrills or heaves.")
    label(reviewer, sign, "CLN", decisive=True, left=span_of(sign, "thrills"))
    page = as_user(ann).get(reverse("guidelines")).text
    assert all(f'id="{name}"' in page for name in BUILT_IN)
    assert all(f">{section}<" in page for section in SECTIONS)
    assert "thrills" not in page
    assert "[thrills]" in as_user(reviewer).get(reverse("guidelines")).text


def test_only_site_admins_change_the_scheme(outsider, as_user):
    urls = [reverse(name, args=["CLN"]) for name in ("class", "merge_class", "send_class_back")] + [
        reverse("add_class")
    ]
    assert {as_user(outsider).post(url, NEW | {"into": "CIN"}).status_code for url in urls} == {403}


def test_an_edited_definition_is_shown_as_text(owner, as_user):
    client = as_user(owner)
    client.post(reverse("class", args=["CLN"]), NEW)
    assert "Two &lt;b&gt;drugs" in client.get(reverse("guidelines")).text
    assert SignClass.objects.get(name="CLN").like == "CLN"


def test_a_new_class_can_be_given_and_rewrites_like_its_model(corpus, owner, as_user):
    client, [sign] = as_user(owner), signs_of(corpus, "He takes aspirin and warfarin.")
    client.post(reverse("add_class"), NEW)
    assert SignClass.objects.scheme()["CDrug"].sides == ("left", "right")
    label(owner, sign, "CDrug", decisive=True)
    assert gold_of(sign) == ["CDrug"]
    outcome = client.get(reverse("choice", args=[sign.pk]), {"choice": "CDrug:9-16:21-29"})
    assert texts_of(outcome, "li") == ["He takes aspirin.", "He takes warfarin."]


@pytest.mark.parametrize("change", [{"name": "cln"}, {"name": "a b"}, {"name": "-1"}, {"like": "X"}, {"meaning": ""}])
def test_a_bad_class_is_not_added(owner, as_user, change):
    assert as_user(owner).post(reverse("add_class"), NEW | change).status_code == 200
    assert SignClass.objects.count() == len(BUILT_IN)


def test_labels_follow_a_merge_mid_campaign_and_it_can_be_undone(corpus, owner, ann, bob, as_user):
    signs, client = signs_of(corpus, *cases(3)), as_user(owner)
    label_all(ann, signs, "CIN CIN CLN")
    label_all(bob, signs[:2], "CIN CLN")
    client.post(reverse("merge_class", args=["CIN"]), {"into": "CLN"})
    label(bob, signs[2], "CIN")  # from a page that was loaded before the merge
    assert gold_of(*signs) == ["CLN"] * 3
    assert gold_documents([signs[0].vignette])[0].signs[0].label == "CLN"
    assert len(client.get(reverse("search"), {"sign_class": "CLN"}).context["hits"]) == 3
    assert "now counts as" in client.get(reverse("guidelines")).text
    client.post(reverse("merge_class", args=["CIN"]), {"undo": ""})
    assert gold_of(*signs) == ["CIN", None, None]


def test_merges_chain_but_never_loop(corpus, ann):
    signs = signs_of(corpus, *cases(2), overlap=1)
    label_all(ann, signs, "CIN CLN")
    merge("CIN", "CLN")
    merge("CLN", "CMN1")
    assert gold_of(*signs) == ["CMN1", "CMN1"]
    for name, into in [("CMN1", "CIN"), ("CMN1", "CMN1"), ("CIN", "CCV"), ("CMN1", "X"), ("SMAdv1", "SMAdv2")]:
        with pytest.raises(BadInputError):
            merge(name, into)
    unmerge("CLN")
    assert gold_of(*signs) == ["CLN", "CLN"]


def test_a_class_s_labels_go_back_to_the_queues_until_that_is_undone(corpus, owner, ann, bob, reviewer, as_user):
    signs = signs_of(corpus, *cases(5))  # agreed, in conflict, decided as it, decided as another, and not it at all
    label_all(ann, signs, "CLN CLN CIN CLN CIN")
    label_all(bob, signs, "CLN CIN CIN CLN CIN")
    label_all(reviewer, signs[2:4], "CLN CIN", decisive=True)
    before, client = gold_of(*signs), as_user(owner)

    def queued(user):
        queue, held = Queue("order", annotator_of(user), corpus.pk), []
        while vignette := queue.next_vignette(held=held):
            held.append(vignette.pk)
        return [n for n, sign in enumerate(signs) if sign.vignette_id in held]

    client.post(reverse("send_class_back", args=["CLN"]), {"corpus": corpus.pk})
    assert gold_of(*signs) == [None, None, None, "CIN", "CIN"]
    assert (queued(ann), queued(bob)) == ([0, 1, 2], [0, 2])
    assert "Sent CLN" not in as_user(ann).get(reverse("sign", args=[signs[2].pk])).text
    client.post(reverse("undo_batch", args=[Batch.objects.get().pk]))
    assert gold_of(*signs) == before
    assert Label.objects.votes().count() == 10
    assert queued(ann) == []
