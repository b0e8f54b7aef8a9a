"""What an annotator does to a sign, from the workbench or the API."""

from dataclasses import replace
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.access import annotator_of, require
from annotation.labels import UNCHECKED, Entry, append, reversal
from annotation.models import Annotator, Flag, Origin, Role
from annotation.work.claims import note_work
from vignettes.marking import BadInputError, checked_conjoins, is_storable
from vignettes.models import Sign, Vignette

MAX_COMMENT = 2000


def sign_to_label(user: User, pk: int) -> Sign:
    sign = get_object_or_404(Sign.objects.select_related("vignette__corpus"), pk=pk)
    require(user, sign.vignette.corpus_id, Role.ANNOTATOR)
    return sign


def save_label(
    user: User,
    sign: Sign,
    sign_class: str | None,
    *,
    left: object = None,
    right: object = None,
    suggested: str | None = None,
    request: UUID | None = None,
    seen: int | None = UNCHECKED,
) -> int:
    """Record the user's own label, and return its key. ``suggested`` is the class that they were offered."""
    before, after = checked_conjoins(sign.vignette.text, (sign.start, sign.end), left, right)
    if sign.vignette.is_blind:
        origin = Origin.BLIND
    else:
        origin = Origin.ACCEPTED if sign_class and sign_class == suggested else Origin.CHOSEN
    return _record(
        annotator_of(user), sign, Entry(sign.pk, sign_class, origin, before, after, request=request, seen=seen)
    )


def undo_label(user: User, sign: Sign, undone: UUID, *, request: UUID | None, seen: int | None) -> int:
    """Put back what stood before the user's label with the request id ``undone``."""
    annotator = annotator_of(user)
    label = sign.labels.filter(request=undone, annotator=annotator, decisive=False).first()
    if not label:
        raise BadInputError("the label to undo was never saved")
    return _record(annotator, sign, replace(reversal(label, request), seen=seen))


@transaction.atomic
def _record(annotator: Annotator, sign: Sign, entry: Entry) -> int:
    [label] = append([entry], annotator)
    note_work(annotator, sign.vignette_id)
    return label


@transaction.atomic
def flag_sign(user: User, sign: Sign, comment: str, request: UUID | None = None) -> Flag:
    """Ask a reviewer to look at the sign. A ``request`` that is already stored adds nothing."""
    if len(comment) > MAX_COMMENT:
        raise BadInputError(f"the comment has {len(comment):,} characters; the limit is {MAX_COMMENT:,}")
    if not is_storable(comment):
        raise BadInputError("the comment holds a NUL or half of a character")
    Vignette.objects.filter(pk=sign.vignette_id).lock()  # against a resend
    sender = {"annotator": annotator_of(user), "request": request}
    return (request and sign.flags.filter(**sender).first()) or sign.flags.create(comment=comment.strip(), **sender)


def unflag_sign(user: User, sign: Sign) -> None:
    sign.flags.filter(annotator=annotator_of(user), resolved=None).update(resolved=timezone.now())
