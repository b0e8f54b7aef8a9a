"""Changing who works on a corpus, and how its work is shared out. Callers check that the user is its admin."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.access import role_in
from annotation.gold import resettle
from annotation.models import Assignment, Invitation, Membership, Role
from vignettes.batches import chunks
from vignettes.document import digest
from vignettes.marking import BadInputError
from vignettes.models import Corpus, Sign, Vignette

INVITATION_LIFE = timedelta(days=7)
MAX_OVERLAP = 10


def invite(sender: User, corpus: Corpus, role: Role, invitee: str = "") -> str:
    """The token of a new invitation. It cannot be recovered later."""
    token = secrets.token_urlsafe(24)
    expires = timezone.now() + INVITATION_LIFE
    corpus.invitations.create(role=role, invitee=invitee, digest=digest(token), sender=sender, expires=expires)
    return token


def open_invitation(token: str) -> Invitation | None:
    """An invitation is good only while its sender could still make it."""
    found = Invitation.objects.open().filter(digest=digest(token)).select_related("corpus", "sender").first()
    return found if found and found.sender.is_active and role_in(found.sender, found.corpus_id) == Role.ADMIN else None


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use up the invitation, and save the user if they are new. It never lowers a role."""
    if not revoke(invitation):
        raise BadInputError("the invitation has just been used or withdrawn")
    if user.pk is None:
        user.save()
    held = user.memberships.filter(corpus=invitation.corpus).values_list("role", flat=True).first() or 0
    set_role(invitation.corpus, user, Role(max(held, invitation.role)))


def revoke(invitation: Invitation) -> bool:
    """False if it was gone already."""
    return Invitation.objects.filter(pk=invitation.pk).delete()[0] > 0


def set_role(corpus: Corpus, user: User, role: Role) -> None:
    Membership.objects.update_or_create(corpus=corpus, user=user, defaults={"role": role})


@transaction.atomic
def remove_member(corpus: Corpus, user: User) -> None:
    """Their labels stay, and the vignettes that they hold go to others."""
    corpus.memberships.filter(user=user).delete()
    corpus.invitations.filter(sender=user).delete()
    Assignment.objects.filter(vignette__corpus=corpus, annotator__user=user, state=Assignment.State.OPEN).delete()


def set_plan(corpus: Corpus, *, overlap: int, overlap_share: int, blind_test: bool) -> int:
    """Returns how many vignettes now want another number of annotators; their gold is settled again."""
    if not 1 <= overlap <= MAX_OVERLAP or not 0 <= overlap_share <= 100:
        raise BadInputError(f"the overlap must be 1 to {MAX_OVERLAP}, and the share 0 to 100")
    corpus.overlap, corpus.overlap_share, corpus.blind_test = overlap, overlap_share, blind_test
    corpus.save(update_fields=["overlap", "overlap_share", "blind_test"])
    changed: dict[int, list[int]] = {}
    for pk, text_digest, before in corpus.vignettes.order_by("pk").values_list("pk", "digest", "wanted"):
        if (wanted := corpus.wanted_for(text_digest)) != before:
            changed.setdefault(wanted, []).append(pk)
    for wanted, keys in changed.items():
        for part in chunks(keys):
            with transaction.atomic():
                Vignette.objects.filter(pk__in=part).update(wanted=wanted)
                resettle(Sign.objects.filter(vignette__in=part, standing__isnull=False))
    return sum(map(len, changed.values()))
