from uuid import uuid4

import pytest
from django.db import transaction
from django.db.models import ProtectedError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.access import annotator_of
from annotation.documents import gold_documents, own_documents
from annotation.keys import record_key
from annotation.labels import Entry, StaleLabelError, record, reversal, undo_batch
from annotation.models import Batch, Label, Origin, Standing
from tests.helpers import label
from vignettes.document import Finding, Sentence
from vignettes.marking import BadInputError


@pytest.fixture
def sign(vignette):
    vignette.wanted = 2
    vignette.save()
    return vignette.signs.get(type="or")


def standing(sign):
    return Standing.objects.filter(sign=sign).values_list("status", "gold").first()


def test_gold_needs_as_many_annotators_as_the_vignette_wants(sign, ann, bob):
    label(ann, sign, "CLN")
    assert standing(sign) == ("open", None)
    label(bob, sign, "CLN")
    assert standing(sign) == ("agreed", "CLN")


def test_a_conflict_has_no_gold_until_a_reviewer_decides(sign, ann, bob, reviewer):
    label(ann, sign, "CLN")
    label(bob, sign, "CIN")
    assert standing(sign) == ("conflict", None)
    label(reviewer, sign, "CMN1", decisive=True)
    assert standing(sign) == ("decided", "CMN1")


def test_class_and_conjoins_are_decided_apart(sign, ann, bob):
    label(ann, sign, "CLN", left=(64, 68), right=(72, 79))
    label(bob, sign, "CLN", left=(61, 68), right=(72, 79))
    gold = Standing.objects.get(sign=sign)
    assert (gold.gold_id, gold.conjoins, gold.conjoins_disputed) == ("CLN", (None, (72, 79)), True)


def test_undo_adds_a_row(sign, ann):
    label(ann, sign, "CLN")
    record([reversal(label(ann, sign, "CIN"))], annotator_of(ann))
    assert list(Label.objects.order_by("pk").values_list("sign_class", flat=True)) == ["CLN", "CIN", "CLN"]


def test_undoing_a_batch_leaves_later_changes_alone(vignette, reviewer):
    first, second = vignette.signs.order_by("start")
    author = annotator_of(reviewer)
    batch = Batch.objects.create(annotator=author, description="all NONE")
    record([Entry(s.pk, "NONE", Origin.ADJUDICATED) for s in (first, second)], author, decisive=True, batch=batch)
    label(reviewer, second, "CLN", decisive=True)
    assert undo_batch(batch, author) == 1
    assert (standing(first), standing(second)) == (None, ("decided", "CLN"))


def test_a_resent_label_is_stored_once(sign, ann):
    request = uuid4()
    assert label(ann, sign, "CLN", request=request, seen=None) == label(ann, sign, "CLN", request=request, seen=None)
    assert Label.objects.count() == 1


def test_a_label_that_the_sender_has_not_seen_is_not_overwritten(sign, ann):
    first = label(ann, sign, "CLN", seen=None)
    with pytest.raises(StaleLabelError) as caught:
        label(ann, sign, "CIN", seen=None)
    assert caught.value.current == first


def test_labels_outlast_their_authors_account_and_block_deletion(sign, ann):
    label(ann, sign, "CLN")
    ann.delete()
    assert Label.objects.get().annotator.name == "ann"
    with pytest.raises(ProtectedError):
        sign.vignette.delete()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["CLN", "CIN", None])), max_size=8))
def test_the_standing_always_follows_each_persons_last_word(sign, ann, bob, reviewer, moves):
    with transaction.atomic():
        for who, name in moves:
            label([ann, bob, reviewer][who], sign, name, decisive=who == 2)
        last = dict(moves)
        expected = last.get(2) or (last.get(0) if last.get(0) == last.get(1) else None)
        assert gold_documents([sign.vignette])[0].signs[1].label == expected
        assert Label.objects.count() == len(moves)
        transaction.set_rollback(True)


def test_only_a_reviewers_key_is_gold(vignette, ann, reviewer):
    sentence, rubs = Sentence(43, 80, "examination", keyed=True), Finding((64, 68), polarity="absent")
    record_key(vignette, sentence, [rubs], annotator_of(ann), decisive=False)
    assert own_documents([vignette], annotator_of(ann))[0].findings == [rubs]
    assert not any(s.keyed for s in gold_documents([vignette])[0].sentences)
    record_key(vignette, sentence, [rubs], annotator_of(reviewer), decisive=True)
    [gold] = gold_documents([vignette])
    assert (gold.findings, [s.keyed for s in gold.sentences]) == ([rubs], [False, True])


def test_a_sentence_that_outgrows_its_key_is_no_longer_scored(vignette, reviewer):
    rubs = Finding((64, 68), polarity="absent")
    record_key(vignette, Sentence(43, 80, "examination", keyed=True), [rubs], annotator_of(reviewer), decisive=True)
    vignette.sentences.filter(start=43).delete()
    vignette.sentences.update(end=80)
    [gold] = gold_documents([vignette])
    assert (gold.findings, gold.sentences[0].keyed) == ([rubs], False)


@pytest.mark.parametrize("seen", [{}, {"seen": None}])
def test_a_request_id_names_one_label(vignette, ann, seen):
    first, second = vignette.signs.all()
    label(ann, first, "CCV", request=(request := uuid4()))
    with pytest.raises(BadInputError, match="used for another label"):
        label(ann, second, "CLN", request=request, **seen)
    assert Label.objects.count() == 1
