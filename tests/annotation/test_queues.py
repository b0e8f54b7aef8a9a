"""Handing out work."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from annotation.access import annotator_of
from annotation.models import Assignment, Membership, Suggestion
from annotation.work.claims import ABANDONED, UNSTARTED, skip
from annotation.work.labelling import flag_sign, save_label
from annotation.work.queues import Queue
from tests.helpers import add_vignettes, label


@pytest.fixture
def three(corpus):
    return add_vignettes(corpus, "Fever and cough, with chills.", "No rubs or gallops.", "Pale; cool and damp.")


def offered(user, corpus, name="order", **arguments):
    return Queue(name, annotator_of(user), corpus.pk).next_vignette(**arguments)


def finish(user, vignette, name="CMN1"):
    for sign in vignette.signs.all():
        save_label(user, sign, name)


def test_each_person_gets_a_vignette_of_their_own_and_keeps_it(corpus, three, ann, bob):
    assert [offered(user, corpus) for user in (ann, bob, ann, bob)] == [three[0], three[1], three[0], three[1]]


def test_a_vignette_goes_to_as_many_people_as_it_wants(corpus, three, ann, bob, reviewer):
    corpus.vignettes.update(wanted=2)
    assert offered(ann, corpus) == three[0]
    save_label(ann, three[0].signs.first(), "CMN1")
    assert [offered(bob, corpus), offered(reviewer, corpus)] == [three[0], three[1]]


def test_a_conflict_still_gets_its_third_annotator(corpus, vignette, ann, bob, reviewer):
    corpus.vignettes.update(wanted=3)
    finish(ann, vignette, "CCV")
    finish(bob, vignette, "CLN")
    assert offered(reviewer, corpus) == vignette


def test_labels_that_came_from_a_file_fill_a_place(corpus, vignette, ann, bob, reviewer):
    corpus.vignettes.update(wanted=2)
    for sign in vignette.signs.all():
        label(ann, sign, "CCV")
    assert [offered(user, corpus) for user in (ann, bob, reviewer)] == [None, vignette, None]


def test_gold_and_signless_vignettes_are_not_handed_out(corpus, ann, reviewer):
    _, decided, waiting = add_vignettes(corpus, "He is well.", "Fever and cough.", "Red and hot.")
    label(reviewer, decided.signs.get(), "CMN1", decisive=True)
    assert offered(ann, corpus) == waiting
    assert offered(ann, corpus, held=[waiting.pk]) is None


@pytest.mark.django_db(transaction=True)
def test_people_who_ask_at_once_get_different_vignettes(corpus, three, ann, bob, reviewer, owner):
    queues = [Queue("order", annotator_of(user), corpus.pk) for user in (ann, bob, reviewer, owner)]
    together = Barrier(len(queues))

    def ask(queue):
        together.wait()
        try:
            return queue.next_vignette()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(queues)) as pool:
        given = [vignette.pk for vignette in pool.map(ask, queues) if vignette]
    assert sorted(given) == [vignette.pk for vignette in three]


def test_an_abandoned_claim_is_handed_on_and_an_unstarted_one_sooner(corpus, vignette, ann, bob):
    def ago(age):
        return timezone.now() - age - timedelta(minutes=1)

    offered(ann, corpus)
    save_label(ann, vignette.signs.first(), "CCV")
    Assignment.objects.update(created=ago(UNSTARTED))
    assert offered(bob, corpus) is None
    Assignment.objects.update(worked=ago(ABANDONED))
    assert [offered(bob, corpus), offered(ann, corpus)] == [vignette, None]
    Assignment.objects.update(created=ago(UNSTARTED))
    assert offered(ann, corpus) == vignette


def test_the_claim_of_someone_who_left_is_handed_on(corpus, vignette, ann, bob):
    offered(ann, corpus)
    Membership.objects.filter(user=ann).delete()
    assert offered(bob, corpus) == vignette


def test_a_withdrawn_label_returns_to_its_annotator_first(corpus, three, ann, bob):
    finish(ann, three[2])
    sign = three[2].signs.first()
    label(ann, sign, None)
    assert offered(bob, corpus, held=[three[0].pk, three[1].pk]) is None
    assert offered(ann, corpus) == three[2]
    assert Queue("order", annotator_of(ann), corpus.pk).due_in(three[2]) == [sign.pk]


def test_a_skipped_vignette_goes_to_someone_else_or_can_be_taken_back(corpus, three, ann, bob):
    sign = three[0].signs.first()
    save_label(ann, sign, "CMN1")
    save_label(ann, sign, None)
    for vignette in three[:2]:
        skip(annotator_of(ann), vignette)
    assert [offered(ann, corpus), offered(bob, corpus)] == [three[2], three[0]]
    assert offered(ann, corpus, "skipped") == three[1]


def test_the_order_goes_on_from_the_open_vignette_and_comes_round(corpus, three, ann):
    assert offered(ann, corpus, after=three[1].pk, held=[three[1].pk]) == three[2]
    assert offered(ann, corpus, after=three[2].pk, held=[three[2].pk]) == three[0]


def test_least_certain_first_leaves_out_sure_signs_and_the_test_split(corpus, three, ann):
    [held_out] = add_vignettes(corpus, "Hot and dry.", split="test")
    signs = [sign for vignette in (*three, held_out) for sign in vignette.signs.order_by("start")]
    for sign, confidence in zip(signs, (0.99, 0.5, 0.9, 0.7, 0.3, 0.1), strict=True):
        Suggestion.objects.create(sign=sign, label="CMN1", confidence=confidence)
    queue = Queue("uncertain", annotator_of(ann), corpus.pk)
    assert queue.next_vignette() == three[2]
    assert queue.next_vignette(held=[three[2].pk]) == three[0]
    assert [queue.due_in(vignette) for vignette in three] == [[signs[1].pk], [signs[2].pk], [signs[4].pk, signs[3].pk]]


def test_a_queue_for_one_type_of_sign_stops_only_there(corpus, three, ann):
    queue = Queue("semicolon", annotator_of(ann), corpus.pk)
    assert queue.next_vignette() == three[2]
    assert queue.due_in(three[2]) == [three[2].signs.get(type="semicolon").pk]


def test_flags_are_queued_for_their_author_and_for_reviewers(corpus, three, ann, bob, reviewer):
    flag_sign(ann, three[1].signs.get(), "unsure")
    assert [offered(user, corpus, "flagged") for user in (ann, bob)] == [three[1], None]
    assert Queue("flagged", annotator_of(reviewer), corpus.pk, reviews=True).next_vignette() == three[1]
