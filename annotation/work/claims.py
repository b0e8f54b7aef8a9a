"""Who is still needed for which sign, and who holds which vignette.

A sign needs someone while it has no gold and fewer takers than its vignette wants. Its takers are those who
have labelled it, those whose label was lately withdrawn, and those with a live claim on the vignette.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation.models import Annotator, Assignment, Label, Standing
from vignettes.models import Sign, Vignette

UNSTARTED = timedelta(hours=12)  # how long a claim lasts with no label
ABANDONED = timedelta(days=7)  # and how long after the last one


def unlabelled_by(annotator: Annotator | int) -> QuerySet[Sign]:
    """Signs with neither gold nor a label of theirs."""
    theirs = Label.objects.votes().filter(sign=OuterRef("pk"), annotator=annotator)
    gold = Standing.objects.filter(sign=OuterRef("pk"), gold__isnull=False)
    return Sign.objects.filter(~Exists(gold), ~Exists(theirs))  # SQLite tests them in this order


def needing(annotator: Annotator, corpus_id: int) -> QuerySet[Sign]:
    """The signs that may be handed to them. The caller keeps to the corpus."""
    team = Annotator.objects.filter(Q(user__is_superuser=True) | Q(user__memberships__corpus=corpus_id))
    present = list(team.filter(user__is_active=True).values_list("pk", flat=True).distinct())
    now = timezone.now()

    skips = Assignment.objects.filter(state=Assignment.State.SKIPPED)
    skipped_since = skips.filter(vignette=OuterRef(OuterRef("vignette")), annotator=OuterRef("annotator"))
    returned = Q(~Exists(skipped_since), annotator__in=present, created__gt=now - ABANDONED)
    lines = Label.objects.last_in_line().filter(returned | Q(sign_class__isnull=False), decisive=False)

    fresh = Q(worked__gt=now - ABANDONED) | Q(created__gt=now - UNSTARTED)
    claims = Assignment.objects.filter(fresh, vignette=OuterRef("vignette"), state=Assignment.State.OPEN)
    in_line = Label.objects.filter(sign=OuterRef(OuterRef("pk")), annotator=OuterRef("annotator"), decisive=False)
    counted = in_line.last_in_line().filter(Q(sign_class__isnull=False) | Q(created__gt=now - ABANDONED))
    holders = claims.filter(~Exists(counted), annotator__in=present).exclude(annotator=annotator)

    return (
        unlabelled_by(annotator)
        .alias(takers=count_of(lines.filter(sign=OuterRef("pk")).exclude(annotator=annotator)) + count_of(holders))
        .filter(Q(takers__lt=F("vignette__wanted")) | Q(Exists(claims.filter(annotator=annotator))))
    )


def count_of(rows: QuerySet) -> Subquery:
    return Subquery(rows.values(n=Func("pk", function="COUNT", output_field=IntegerField())))


@transaction.atomic
def claim(annotator: Annotator, vignette: Vignette) -> bool:
    """Take the vignette, unless someone else got there first."""
    Vignette.objects.filter(pk=vignette.pk).lock()
    if not needing(annotator, vignette.corpus_id).filter(vignette=vignette).exists():
        return False
    _assign(annotator, vignette, Assignment.State.OPEN)
    return True


def note_work(annotator: Annotator, vignette_id: int) -> None:
    """After a label, with the vignette locked: renew their claim, or make one."""
    renewal = {"state": Assignment.State.OPEN, "worked": timezone.now()}
    if not Assignment.objects.filter(annotator=annotator, vignette=vignette_id).update(**renewal):
        Assignment.objects.create(annotator=annotator, vignette_id=vignette_id, **renewal)


def close_finished(annotator: Annotator) -> None:
    """End the claims that have nothing left for them. Saving a label is quicker for leaving this until later."""
    unfinished = unlabelled_by(annotator).filter(vignette=OuterRef("vignette"))
    claims = Assignment.objects.filter(annotator=annotator, state=Assignment.State.OPEN)
    claims.filter(~Exists(unfinished)).update(state=Assignment.State.DONE)


def skip(annotator: Annotator, vignette: Vignette) -> None:
    """Leave the rest of the vignette to others. Their labels stay."""
    if unlabelled_by(annotator).filter(vignette=vignette).exists():
        _assign(annotator, vignette, Assignment.State.SKIPPED)


def _assign(annotator: Annotator, vignette: Vignette, state: Assignment.State) -> None:
    Assignment.objects.bulk_create(
        [Assignment(annotator=annotator, vignette=vignette, state=state)],
        update_conflicts=True,
        unique_fields=["vignette", "annotator"],
        update_fields=["state", "created"],
    )
