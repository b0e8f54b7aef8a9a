"""Labelled signs that a user may be shown as examples."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.access import corpora_for
from annotation.models import Label, Origin, Role, Standing
from vignettes.models import Corpus, Vignette

POOL = 1_000  # vignettes that are looked through for the guidelines' examples


def gold_examples(user: User) -> QuerySet[Standing]:
    """The gold of the corpora that they review, and the labels that the starter corpus shipped with.

    Nothing else may reach an annotator, since it could be a vignette that they have yet to label.
    """
    shipped = Label.objects.current().filter(sign=OuterRef("sign"), decisive=True, origin=Origin.IMPORTED)
    teaching = Q(Exists(shipped), sign__vignette__corpus__is_starter=True)
    reviewed = Q(sign__vignette__corpus__in=corpora_for(user, Role.REVIEWER))
    return Standing.objects.exclude(gold=None).filter(reviewed | teaching).select_related("sign__vignette")


def near(places: Collection[tuple[str, int]]) -> Q:
    """Matches labels or standings of the signs at these places (a text's digest, a sign's start), and a few more."""
    return Q(sign__vignette__digest__in={place[0] for place in places}, sign__start__in={place[1] for place in places})


def examples_at(user: User, places: Collection[tuple[str, int]]) -> dict[tuple[str, int], Standing]:
    """The gold that the user may see at these places, which is how a model names the signs in its memory."""
    return {(each.sign.vignette.digest, each.sign.start): each for each in gold_examples(user).filter(near(places))}


def examples_by_class(user: User, count: int) -> dict[str, list[Standing]]:
    """A few of each class, each from a vignette of its own among the first POOL of the training split."""
    sources = Corpus.objects.filter(Q(is_starter=True) | Q(pk__in=corpora_for(user, Role.REVIEWER)))
    pool = Vignette.objects.filter(corpus__in=sources, split="train").order_by("pk").values("pk")[:POOL]
    gold = gold_examples(user).filter(sign__vignette__in=pool)
    keys: dict[str, dict[int, int]] = {}
    for key, name, vignette in sorted(gold.values_list("pk", "gold", "sign__vignette")):
        keys.setdefault(name, {}).setdefault(vignette, key)
    chosen = {name: list(by_vignette.values())[:count] for name, by_vignette in keys.items()}
    rows = Standing.objects.select_related("sign__vignette").in_bulk([key for part in chosen.values() for key in part])
    return {name: [rows[key] for key in part if key in rows] for name, part in chosen.items()}
