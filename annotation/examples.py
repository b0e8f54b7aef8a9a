"""Labelled signs that a user may be shown as examples."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.access import corpora_for
from annotation.models import Label, Origin, Role, Standing


def gold_examples(user: User) -> QuerySet[Standing]:
    """The gold of the corpora that they review, and the labels that the starter corpus shipped with.

    Nothing else may reach an annotator, since it could be a vignette that they have yet to label.
    """
    shipped = Label.objects.current().filter(sign=OuterRef("sign"), decisive=True, origin=Origin.IMPORTED)
    teaching = Q(Exists(shipped), sign__vignette__corpus__is_starter=True)
    reviewed = Q(sign__vignette__corpus__in=corpora_for(user, Role.REVIEWER))
    return Standing.objects.exclude(gold=None).filter(reviewed | teaching).select_related("sign__vignette")
