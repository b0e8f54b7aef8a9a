"""What counts as gold: a reviewer's decision, or else the unanimous label of enough annotators."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Label, SignClass, Standing, Status
from annotation.models.labels import CONJOIN_FIELDS, columns_of, spans_of
from vignettes.batches import chunks
from vignettes.bulk import insert
from vignettes.document import Span
from vignettes.models import Sign, revise
from vignettes.prepared import prepared


class Vote(NamedTuple):
    decisive: bool
    sign_class: str
    conjoins: tuple[Span | None, ...]


def standing_of(sign_id: int, votes: Sequence[Vote], wanted: int) -> dict[str, Any]:
    """Class and conjoins are decided apart: a decision without conjoins keeps those that its voters agree on."""
    decision = next((vote for vote in votes if vote.decisive), None)
    if decision:
        gold, status = decision.sign_class, Status.DECIDED
    elif len({vote.sign_class for vote in votes}) > 1:
        return {"sign_id": sign_id, "status": Status.CONFLICT.value}
    elif len(votes) < wanted:
        return {"sign_id": sign_id, "status": Status.OPEN.value}
    else:
        gold, status = votes[0].sign_class, Status.AGREED
    backers = [decision] if decision and any(decision.conjoins) else [v for v in votes if v.sign_class == gold]
    sides = [{vote.conjoins[side] for vote in backers} - {None} for side in (0, 1)]
    left, right = (next(iter(spans)) if len(spans) == 1 else None for spans in sides)
    disputed = not decision and any(len(spans) > 1 for spans in sides)
    verdict = {"status": status.value, "gold_id": gold, "conjoins_disputed": disputed}
    return {"sign_id": sign_id} | verdict | columns_of(left, right)


def lock_signs(sign_ids: Sequence[int]) -> None:
    """Revise these signs' vignettes, so that nobody else labels them until the transaction ends."""
    revise([key for (key,) in _vignettes_of(sign_ids)])


@prepared
def _vignettes_of(sign_ids: Sequence[int]) -> QuerySet:
    return Sign.objects.filter(pk__in=sign_ids).values_list("vignette")


def settle(sign_ids: Sequence[int], names: dict[str, str]) -> None:
    """Bring these signs' standings into line with their labels. Call it with their vignettes locked."""
    votes, wanted = defaultdict(list), {}
    for sign, needs, decisive, name, *spans in _votes_on(sign_ids):
        votes[sign].append(Vote(decisive, names[name], spans_of(*spans)))
        wanted[sign] = needs
    if withdrawn := [sign for sign in sign_ids if sign not in votes]:
        Standing.objects.filter(sign__in=withdrawn).delete()
    insert(Standing, [standing_of(sign, votes[sign], wanted[sign]) for sign in votes], replace=True)


@prepared
def _votes_on(sign_ids: Sequence[int]) -> QuerySet:
    columns = ("sign", "sign__vignette__wanted", "decisive", "sign_class", *CONJOIN_FIELDS)
    return Label.objects.current().filter(sign__in=sign_ids).values_list(*columns)


def resettle(signs: QuerySet[Sign]) -> None:
    """Settle again after a change to what gold depends on besides labels: a merge, or the overlap."""
    names = SignClass.objects.current_names()
    for part in chunks(list(signs.order_by("pk").values_list("pk", flat=True).distinct()), 1000):
        with transaction.atomic():
            lock_signs(part)
            settle(part, names)
