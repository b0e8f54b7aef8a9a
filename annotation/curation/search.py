"""The concordance: finding signs by their words and labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Greatest, Substr
from django.utils.text import smart_split

from annotation.models import Annotator, Flag, Label, SignClass, Status
from annotation.models.labels import Conjoins
from vignettes.models import Corpus, Sign

NEAR = 60  # characters on each side of a sign in which words are looked for
STATUSES = {
    "unlabelled": "No label yet",
    **dict(Status.choices),
    "gold": "Agreed or decided",
    "conjoins": "Conjoins disputed",
    "flagged": "Flagged",
}
OWN_STATUSES = {"flagged": "Flagged by you"}


@dataclass(frozen=True)
class Query:
    words: str = ""  # each must stand near the sign; a phrase goes in double quotes
    sign_class: str = ""
    type: str = ""
    annotator: Annotator | None = None
    status: str = ""
    confused: Sequence[str] = ()  # two classes, given to the sign by two people
    between: Sequence[int] = ()  # the keys of the annotators who count for that


@dataclass
class Hit:
    """A sign with the labels that the user may see."""

    sign: Sign
    shown: Conjoins | None = None  # the gold for a reviewer, or else their own label
    name: str | None = None  # its class
    votes: list[tuple[str, str]] = field(default_factory=list)  # annotator and class; empty but for reviewers
    twin: "Hit | None" = None  # for a likely slip: a sign like it, with other gold
    twins: int = 0  # and how many there are


def matching(user: User, corpus: Corpus, query: Query, *, reviews: bool) -> QuerySet[Sign]:
    """In the order of the texts. For an annotator, nothing but their own labels and flags bears on the result."""
    # Unlike a join, this subquery lets SQLite walk the signs in order and stop when it has enough.
    signs = _near(Sign.objects.filter(vignette__in=corpus.vignettes.values("pk")), query.words)
    if query.type:
        signs = signs.filter(type=query.type)
    votes, flags = Label.objects.votes().filter(sign=OuterRef("pk")), Flag.objects.filter(resolved=None)
    of_class = Q(sign_class__in=SignClass.objects.known_as(query.sign_class)) if query.sign_class else Q()
    if not reviews:
        signs, flags = (
            signs.filter(Exists(votes.filter(of_class, annotator__user=user))),
            flags.filter(annotator__user=user),
        )
    else:
        signs = _confused(signs.filter(_STANDINGS.get(query.status, Q())), query)
        if query.annotator:
            signs = signs.filter(Exists(votes.filter(of_class, annotator=query.annotator)))
        elif query.sign_class:
            unsettled = Q(Exists(votes.filter(of_class)), standing__status__in=[Status.OPEN, Status.CONFLICT])
            signs = signs.filter(Q(standing__gold=query.sign_class) | unsettled)
    if query.status == "flagged":
        signs = signs.filter(pk__in=flags.values("sign"))
    return signs.order_by("vignette", "start")


_STANDINGS = {
    "unlabelled": Q(standing=None),
    **{status: Q(standing__status=status) for status in Status.values},
    "gold": Q(standing__gold__isnull=False),
    "conjoins": Q(standing__conjoins_disputed=True),
}


def _near(signs: QuerySet[Sign], words: str) -> QuerySet[Sign]:
    start = Greatest(F("start") - NEAR, 0)
    near = Substr("vignette__text", start + 1, F("end") + NEAR - start)
    for term in smart_split(words):
        term = term[1:-1] if len(term) > 2 and term[0] == term[-1] == '"' else term
        stem = term.removesuffix("*") or term
        signs = signs.alias(near=near).filter(vignette__text__icontains=stem)  # one test spares all of a text's signs
        signs = signs.filter(near__icontains=stem).filter(near__iregex=_whole(stem, open_ended=stem != term))
    return signs


def _whole(words: str, open_ended: bool) -> str:
    """A pattern that Python and PostgreSQL read alike."""
    before, after = words[0].isalnum(), words[-1].isalnum() and not open_ended
    return r"(?<!\w)" * before + re.escape(words) + r"(?!\w)" * after


def _confused(signs: QuerySet[Sign], query: Query) -> QuerySet[Sign]:
    if not query.confused:
        return signs
    votes = Label.objects.votes().filter(sign=OuterRef("pk"))
    votes = votes.filter(annotator__in=query.between) if query.between else votes
    one, other = (SignClass.objects.known_as(name) for name in query.confused)
    second = Label.objects.votes().filter(sign=OuterRef("sign"), sign_class__in=other).exclude(pk=OuterRef("pk"))
    second = second.filter(annotator__in=query.between) if query.between else second
    if one != other:  # such a sign cannot be open or agreed, and an index finds the rest
        signs = signs.filter(standing__status__in=[Status.CONFLICT, Status.DECIDED])
    return signs.filter(Exists(votes.filter(Exists(second), sign_class__in=one)))


def hits(user: User, keys: Sequence[int], *, reviews: bool) -> list[Hit]:
    """The signs with these keys, in that order."""
    related = ("vignette", "standing", "suggestion") if reviews else ("vignette",)
    signs, names = Sign.objects.select_related(*related).in_bulk(keys), SignClass.objects.current_names()
    labels = Label.objects.votes().filter(sign__in=keys).select_related("annotator").order_by("annotator__name")
    by_sign = defaultdict(list)
    for label in labels if reviews else labels.filter(annotator__user=user):
        by_sign[label.sign_id].append((label, names[label.sign_class_id or ""]))
    found = []
    for sign in (signs[key] for key in keys if key in signs):
        if reviews:
            standing, votes = getattr(sign, "standing", None), by_sign[sign.pk]
            found.append(Hit(sign, standing, standing and standing.gold_id, [(str(v.annotator), c) for v, c in votes]))
        else:
            found += [Hit(sign, label, name) for label, name in by_sign[sign.pk]]
    return found
