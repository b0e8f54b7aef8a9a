"""What an annotator does to a sign, from the workbench or the API."""

from dataclasses import replace
from uuid import UUID

from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import BigIntegerField, QuerySet
from django.http import Http404
from django.utils import timezone

from annotation.access import annotator_of, require
from annotation.labels import UNCHECKED, Entry, append, reversal
from annotation.models import Annotator, Flag, Origin, Role
from annotation.work.claims import note_work
from vignettes.marking import BadInputError, checked_conjoins, is_storable
from vignettes.models import Corpus, Sign, Vignette
from vignettes.prepared import prepared

MAX_COMMENT = 2000

# In the order of the models' fields, as from_db needs them.
_SIGN = ("id", "vignette_id", "start", "end", "type")
_VIGNETTE = ("id", "corpus_id", "source_id", "digest", "split", "wanted", "revision", "text")


def sign_to_label(user: User, pk: int) -> Sign:
    """With its vignette and corpus. Their other fields are fetched if they are used."""
    for row in _sign_in_place(pk) if 0 < pk <= BigIntegerField.MAX_BIGINT else ():
        sign = Sign.from_db(DEFAULT_DB_ALIAS, _SIGN, row[: len(_SIGN)])
        sign.vignette = Vignette.from_db(DEFAULT_DB_ALIAS, _VIGNETTE, row[len(_SIGN) : -1])
        corpus = (sign.vignette.corpus_id, bool(row[-1]))
        sign.vignette.corpus = Corpus.from_db(DEFAULT_DB_ALIAS, ["id", "blind_test"], corpus)
        require(user, sign.vignette.corpus_id, Role.ANNOTATOR)
        return sign
    raise Http404


@prepared
def _sign_in_place(pk: int) -> QuerySet:
    vignette = (f"vignette__{name}" for name in (*_VIGNETTE, "corpus__blind_test"))
    return Sign.objects.filter(pk=pk).values_list(*_SIGN, *vignette)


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
