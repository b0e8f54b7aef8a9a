"""Changing many labels at once, as a Batch that can be undone."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.access import annotator_of, require, role_in
from annotation.gold import lock_signs
from annotation.labels import Entry, record, record_in_lines, undo_batch
from annotation.models import Batch, Label, Origin, Role, SignClass, Standing
from vignettes.batches import chunks
from vignettes.marking import BadInputError
from vignettes.models import Corpus, Sign

MAX_SIGNS = 2_000  # in one search, and so in one change


def line_of(user: User, reviews: bool) -> QuerySet[Label]:
    """The rows that the user's relabelling would replace: decisions for a reviewer, or else their own."""
    rows = Label.objects.last_in_line().filter(decisive=reviews)
    return rows if reviews else rows.filter(annotator__user=user)


def relabel(
    user: User, corpus: Corpus, seen: Mapping[int, int | None], sign_class: str, *, keep_conjoins: bool = False
) -> tuple[Batch | None, int]:
    """Give the class to these signs: as decisions if the user reviews the corpus, or else to their own labels.

    ``seen`` has each sign's key with the last row of ``line_of`` that the user was shown. A sign that has
    changed since is left alone. Conjoins stay where the class does, and otherwise only if asked for.
    Returns the batch, if anything changed, and the number of labels in it.
    """
    require(user, corpus.pk, Role.ANNOTATOR)
    if sign_class not in SignClass.objects.scheme():
        raise BadInputError(f"“{sign_class[:20]}” is not a class in use")
    if not 0 < len(seen) <= MAX_SIGNS:
        raise BadInputError(f"choose from 1 to {MAX_SIGNS:,} signs")
    reviews, annotator = role_in(user, corpus.pk) >= Role.REVIEWER, annotator_of(user)
    batch, count = Batch.objects.create(annotator=annotator, description=f"Relabelled as {sign_class}"), 0
    for part in chunks(sorted(seen)):
        with transaction.atomic():
            signs = list(Sign.objects.filter(pk__in=part, vignette__corpus=corpus).select_related("vignette__corpus"))
            lock_signs([sign.pk for sign in signs])
            last = {row.sign_id: row for row in line_of(user, reviews).filter(sign__in=signs)}
            signs = [sign for sign in signs if seen[sign.pk] == (last[sign.pk].pk if sign.pk in last else None)]
            before = Standing.objects.in_bulk([sign.pk for sign in signs]) if reviews else last
            entries = _entries(signs, before, sign_class, reviews, keep_conjoins)
            count += len(record(entries, annotator, decisive=reviews, batch=batch))
    return _unless_empty(batch, count)


def _entries(
    signs: Sequence[Sign], before: Mapping[int, Label | Standing], name: str, reviews: bool, keep_conjoins: bool
) -> list[Entry]:
    names, sides = SignClass.objects.current_names(), SignClass.objects.scheme()[name].sides
    entries = []
    for sign in signs:
        old = before.get(sign.pk) or Standing()
        was = old.gold_id if isinstance(old, Standing) else old.sign_class_id
        if reviews or was:
            left, right = old.conjoins if keep_conjoins or (was and names[was] == name) else (None, None)
            origin = Origin.ADJUDICATED if reviews else Origin.BLIND if sign.vignette.is_blind else Origin.CHOSEN
            entries.append(
                Entry(sign.pk, name, origin, left if "left" in sides else None, right if "right" in sides else None)
            )
    return entries


def send_back(user: User, corpus: Corpus, sign_class: SignClass) -> tuple[Batch | None, int]:
    """Withdraw the class's labels, so that the queues hand their signs out again.

    A sign whose gold it is starts afresh, or else overruled labels would become its gold.
    A sign that was decided as another class is left as it is.
    """
    require(user, corpus.pk, Role.ADMIN)
    sender = annotator_of(user)
    given = Q(sign_class__in=SignClass.objects.known_as(sign_class.name), sign__standing__gold=None)
    due = Label.objects.current().filter(given | Q(sign__standing__gold=sign_class))
    signs = due.filter(sign__vignette__corpus=corpus).order_by("sign").values_list("sign", flat=True).distinct()
    batch, count = Batch.objects.create(annotator=sender, description=f"Sent {sign_class} back to the queues"), 0
    for part in chunks(list(signs)):
        with transaction.atomic():
            lock_signs(part)
            rows = due.filter(sign__in=part).select_related("annotator")
            count += record_in_lines(
                ((row, Entry(row.sign_id, None, Origin(row.origin))) for row in rows), sender, batch
            )
    return _unless_empty(batch, count)


def _unless_empty(batch: Batch, count: int) -> tuple[Batch | None, int]:
    if not count:
        batch.delete()
    return batch if count else None, count


def batches_by(user: User) -> QuerySet[Batch]:
    """Their changes that still stand, latest first."""
    has_labels = Exists(Label.objects.filter(batch=OuterRef("pk")))
    return Batch.objects.filter(has_labels, annotator__user=user, undone=None).order_by("-pk")


def undo(user: User, batch: Batch) -> int:
    """Undo a batch, if the user holds the role that it takes to make it. Returns how many labels went back."""
    annotator = annotator_of(user)
    for corpus_id, author, decisive in batch.labels.values_list(
        "sign__vignette__corpus", "annotator", "decisive"
    ).distinct():
        require(
            user, corpus_id, Role.ADMIN if author != annotator.pk else Role.REVIEWER if decisive else Role.ANNOTATOR
        )
    return undo_batch(batch, annotator)
