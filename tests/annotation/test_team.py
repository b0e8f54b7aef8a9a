from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.access import annotator_of, role_in
from annotation.agreement.report import agreement_report
from annotation.models import Invitation, Label, Role
from annotation.team import invite, set_role
from annotation.work.queues import Queue
from tests.annotation.campaign import cases, gold_of, label_all, signs_of
from tests.helpers import PASSWORD, label

ACCOUNT = {"username": "cy", "password1": PASSWORD, "password2": PASSWORD}


def link(sender, corpus, role=Role.ANNOTATOR):
    return reverse("join", args=[invite(sender, corpus, role)])


def test_a_link_is_shown_once_and_makes_one_account(corpus, owner, as_user):
    admin, newcomer = as_user(owner), Client()
    url = admin.post(reverse("invite", args=[corpus.pk]), {"role": Role.REVIEWER}, follow=True).context["link"]
    assert url not in admin.get(reverse("corpus", args=[corpus.pk])).text
    assert "Join Ward" in newcomer.get(url).text
    assert newcomer.post(url, ACCOUNT | {"password2": "other"}).status_code == 200
    assert newcomer.post(url, ACCOUNT).status_code == 302
    assert newcomer.get(reverse("corpora")).status_code == 200
    user = User.objects.get(username="cy")
    assert (role_in(user, corpus.pk), user.is_staff, user.is_superuser) == (Role.REVIEWER, False, False)
    assert Client().post(url, ACCOUNT | {"username": "di"}).status_code == 404
    assert not User.objects.filter(username="di").exists()


def test_a_link_adds_the_role_to_a_logged_in_account_and_never_lowers_it(corpus, owner, outsider, reviewer, as_user):
    url = link(owner, corpus)
    as_user(outsider).get(url)
    assert not role_in(outsider, corpus.pk)
    as_user(outsider).post(url)
    as_user(reviewer).post(link(owner, corpus))
    assert [role_in(user, corpus.pk) for user in (outsider, reviewer)] == [Role.ANNOTATOR, Role.REVIEWER]


@pytest.mark.parametrize("end", ["expired", "withdrawn", "sender demoted", "sender removed"])
def test_a_link_stops_working(corpus, owner, ann, as_user, end):
    set_role(corpus, ann, Role.ADMIN)
    url, admin = link(ann, corpus), as_user(owner)
    assert Client().get(url).status_code == 200
    if end == "expired":
        Invitation.objects.update(expires=timezone.now())
    elif end == "withdrawn":
        admin.post(reverse("revoke_invitation", args=[corpus.pk, Invitation.objects.get().pk]))
    else:
        admin.post(reverse("member", args=[corpus.pk, ann.pk]), {"role": 2} if "demoted" in end else {"remove": ""})
    assert Client().post(url, ACCOUNT).status_code == 404


def test_only_an_admin_changes_the_team(corpus, reviewer, ann, outsider, as_user):
    for name, args in (("invite", []), ("plan", []), ("member", [ann.pk])):
        url = reverse(name, args=[corpus.pk, *args])
        assert [as_user(user).post(url, {"role": 3}).status_code for user in (reviewer, outsider)] == [403, 404]
    assert as_user(ann).get(reverse("corpus", args=[corpus.pk])).status_code == 403
    assert "Make a link" not in as_user(reviewer).get(reverse("corpus", args=[corpus.pk])).text
    assert "Elsewhere" not in as_user(reviewer).get(reverse("corpora")).text


def test_a_removed_member_s_labels_stay_and_their_work_goes_to_others(corpus, owner, ann, bob, as_user):
    first, second = signs_of(corpus, "No rubs or gallops, and no rash.", overlap=1)
    assert Queue("order", annotator_of(ann), corpus.pk).next_vignette()
    label(ann, first, "CLN")
    assert not Queue("order", annotator_of(bob), corpus.pk).next_vignette()
    page = as_user(owner).post(reverse("member", args=[corpus.pk, ann.pk]), {"remove": ""}, follow=True)
    assert [(work.name, work.labels) for work in page.context["people"]] == [("bob", 0), ("ann", 1)]
    assert gold_of(first, second) == ["CLN", None]
    assert Queue("order", annotator_of(bob), corpus.pk).next_vignette() == first.vignette
    assert as_user(ann).get(reverse("sign", args=[first.pk])).status_code == 404


def test_a_deleted_account_s_labels_stay_under_its_name(corpus, owner, ann, bob, as_user):
    signs = signs_of(corpus, *cases(2))
    for person in (ann, bob):
        label_all(person, signs, "CLN CIN")
    admin = as_user(owner)
    admin.post(reverse("admin:auth_user_delete", args=[ann.pk]), {"post": "yes"})
    assert not User.objects.filter(username="ann").exists()
    assert gold_of(*signs) == ["CLN", "CIN"]
    assert agreement_report(corpus)["pairs"][0]["name"] == "ann and bob"
    assert "<td>ann</td>" in admin.get(reverse("sign", args=[signs[0].pk])).text


def test_changing_the_overlap_settles_the_gold_again(corpus, owner, ann, as_user):
    signs = signs_of(corpus, *cases(30), overlap=1)
    label_all(ann, signs, "CLN " * 30)

    def plan(overlap, share):
        as_user(owner).post(reverse("plan", args=[corpus.pk]), {"overlap": overlap, "overlap_share": share})
        return list(corpus.vignettes.order_by("pk").values_list("wanted", flat=True))

    wanted = plan(2, 50)
    assert set(wanted) == {1, 2}
    assert gold_of(*signs) == ["CLN" if count == 1 else None for count in wanted]
    assert plan(0, 50) == plan(2, 101) == plan("x", "") == wanted
    assert plan(1, 100) == [1] * 30
    assert gold_of(*signs) == ["CLN"] * 30
    corpus.refresh_from_db()
    assert not corpus.blind_test


def test_progress_and_pace_leave_out_breaks_and_replaced_labels(corpus, reviewer, ann, bob, as_user):
    signs = signs_of(corpus, *cases(8))
    label_all(ann, signs[:7], "CLN " * 7)
    label_all(bob, [signs[0], signs[1], signs[1]], "CLN CLN CIN")
    start = timezone.now() - timedelta(days=1)
    for row, seconds in zip(Label.objects.filter(annotator__user=ann), [0, 5, 10, 4000, 4005, 4010, 4015], strict=True):
        Label.objects.filter(pk=row.pk).update(created=start + timedelta(seconds=seconds))
    context = as_user(reviewer).get(reverse("corpus", args=[corpus.pk])).context
    people = [(work.name, work.labels, work.vignettes, work.pace) for work in context["people"]]
    assert people == [("rita", 0, 0, None), ("ann", 7, 7, 720), ("bob", 2, 2, None)]
    progress = context["progress"]
    assert (progress.gold, progress.conflicts, progress.begun, progress.untouched) == (1, 1, 5, 1)


def test_a_key_too_large_for_the_database_is_no_server_error(corpus, reviewer, owner, as_user):
    huge = 10**30
    assert as_user(reviewer).get(reverse("corpus", args=[huge])).status_code == 404
    assert as_user(reviewer).get(reverse("adjudicate"), {"corpus": huge}).status_code == 400
    assert as_user(owner).post(reverse("member", args=[corpus.pk, huge])).status_code == 404
