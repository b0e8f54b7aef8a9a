"""Labelled signs that a user may be shown as examples."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from annotation.access import corpora_for
from annotation.models import Label, Origin, Role, SignClass, Standing


def gold_examples(user: User) -> QuerySet[Standing]:
    """The gold of the corpora that they review, and the labels that the starter corpus shipped with.

    Nothing else may reach an annotator, since it could be a vignette that they have yet to label.
    """
    shipped = Label.objects.current().filter(sign=OuterRef("sign"), decisive=True, origin=Origin.IMPORTED)
    teaching = Q(Exists(shipped), sign__vignette__corpus__is_starter=True)
    reviewed = Q(sign__vignette__corpus__in=corpora_for(user, Role.REVIEWER))
    return Standing.objects.exclude(gold=None).filter(reviewed | teaching).select_related("sign__vignette")


def examples_by_class(user: User, count: int) -> dict[str, list[Standing]]:
    """A few of each class from the training split, each from a vignette of its own, in two queries."""
    keys = gold_examples(user).filter(gold=OuterRef("pk"), sign__vignette__split="train").order_by("pk").values("pk")
    first = SignClass.objects.values_list(*(Subquery(keys[n : n + 1]) for n in range(2 * count)))
    rows = Standing.objects.filter(pk__in=[key for row in first for key in row if key]).select_related("sign__vignette")
    by_class: dict[str, dict[int, Standing]] = {}
    for row in rows.order_by("pk"):
        by_class.setdefault(row.gold_id or "", {}).setdefault(row.sign.vignette_id, row)
    return {name: list(examples.values())[:count] for name, examples in by_class.items()}
