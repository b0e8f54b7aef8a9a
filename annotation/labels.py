"""Every write of a label. Pages, the API and imports all come through here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.gold import lock_signs, settle
from annotation.models import Annotator, Batch, Label, Origin, SignClass
from annotation.models.labels import columns_of
from vignettes.batches import chunks
from vignettes.bulk import insert
from vignettes.document import Span
from vignettes.marking import BadInputError
from vignettes.prepared import prepared

UNCHECKED = -1
_REUSED = "that request id was used for another label"


@dataclass(slots=True, frozen=True)
class Entry:
    """A label to record. Spans from outside must first pass vignettes.marking.checked_conjoins."""

    sign_id: int
    sign_class: str | None  # None withdraws the label
    origin: Origin
    left: Span | None = None
    right: Span | None = None
    note: str = ""
    request: UUID | None = None
    seen: int | None = UNCHECKED  # the row that the sender takes to be last in its line; None for no row

    def columns(self) -> dict[str, Any]:
        said = {"sign_id": self.sign_id, "sign_class_id": self.sign_class, "origin": str(self.origin)}
        return said | {"request": self.request, "note": self.note} | columns_of(self.left, self.right)


class StaleLabelError(Exception):
    """The line has a row that the sender has not seen, from another tab or reviewer."""

    def __init__(self, current: Label | None) -> None:
        super().__init__("This label was changed elsewhere.")
        self.current = current


def record(
    entries: Sequence[Entry], annotator: Annotator | None, *, decisive: bool = False, batch: Batch | None = None
) -> list[Label]:
    """Append the entries, and return each one's row."""
    with transaction.atomic():
        keys = append(entries, annotator, decisive=decisive, batch=batch)
    rows = Label.objects.in_bulk(keys)
    return [rows[key] for key in keys]


def append(
    entries: Sequence[Entry], annotator: Annotator | None, *, decisive: bool = False, batch: Batch | None = None
) -> list[int]:
    """Within a transaction, add one row for each entry, at most one a sign, and settle the gold. Returns their keys.

    An entry whose ``request`` is already stored adds nothing, and gets that row's key.
    """
    sign_ids, author = [entry.sign_id for entry in entries], annotator.pk if annotator else None
    if len(set(sign_ids)) < len(sign_ids):
        raise BadInputError("a sign is labelled twice in one request")
    lock_signs(sign_ids)
    names, last = SignClass.objects.current_names(), _last_keys(sign_ids, author, decisive)
    # An entry that follows the last row of its line cannot have been stored already.
    resent, rows = _resent([entry for entry in entries if entry.seen != last.get(entry.sign_id)], author), []
    for entry in (entry for entry in entries if entry.sign_id not in resent):
        before = last.get(entry.sign_id)
        if entry.seen not in (UNCHECKED, before):
            raise StaleLabelError(Label.objects.get(pk=before) if before else None)
        if entry.sign_class is not None and entry.sign_class not in names:
            raise BadInputError(f"there is no class “{entry.sign_class[:20]}”")
        line = {"annotator_id": author, "decisive": decisive, "replaces_id": before}
        rows.append(entry.columns() | line | {"batch_id": batch and batch.pk})
    try:
        insert(Label, rows)
    except IntegrityError:
        raise BadInputError(_REUSED) from None
    settle(sign_ids, names)
    keys = _last_keys(sign_ids, author, decisive) | resent
    return [keys[sign] for sign in sign_ids]


def _resent(entries: Sequence[Entry], author: int | None) -> dict[int, int]:
    """The rows that these very entries have made before, by sign."""
    signs: dict[UUID | None, int] = {entry.request: entry.sign_id for entry in entries if entry.request}
    rows = (
        list(Label.objects.filter(request__in=signs).values_list("request", "sign", "annotator", "pk")) if signs else []
    )
    if any((sign, annotator) != (signs[request], author) for request, sign, annotator, _ in rows):
        raise BadInputError(_REUSED)
    return {sign: pk for _, sign, _, pk in rows}


def _last_keys(sign_ids: Sequence[int], author: int | None, decisive: bool) -> dict[int, int]:
    rows = _last_in_lines(sign_ids)
    return {sign: pk for sign, who, decides, pk in rows if decides == decisive and (decisive or who == author)}


@prepared
def _last_in_lines(sign_ids: Sequence[int]) -> QuerySet:
    return Label.objects.last_in_line().filter(sign__in=sign_ids).values_list("sign", "annotator", "decisive", "pk")


def reversal(label: Label, request: UUID | None = None) -> Entry:
    """The entry that puts back what stood before this row."""
    before = label.replaces or Label(origin=label.origin)
    left, right = before.conjoins
    return Entry(
        label.sign_id, before.sign_class_id, Origin(before.origin), left, right, request=request, seen=label.pk
    )


def record_in_lines(changes: Iterable[tuple[Label, Entry]], by: Annotator, batch: Batch | None = None) -> int:
    """Append each entry in the line of the row that it comes with. ``by`` is the author of the decisions."""
    lines: dict[tuple[Annotator | None, bool], list[Entry]] = {}
    for row, entry in changes:
        lines.setdefault((by if row.decisive else row.annotator, row.decisive), []).append(entry)
    return sum(len(append(line, who, decisive=decisive, batch=batch)) for (who, decisive), line in lines.items())


def undo_batch(batch: Batch, by: Annotator) -> int:
    """Put back what the batch replaced, wherever nobody has changed it since. Returns how many labels.

    It commits a few signs at a time, so that nobody's save waits, and is safe to run again if it is cut short.
    """
    count = 0
    for part in chunks(sorted(set(batch.labels.values_list("sign", flat=True)))):
        with transaction.atomic():
            lock_signs(part)
            rows = Label.objects.last_in_line().filter(sign__in=part).select_related("replaces", "annotator")
            count += record_in_lines(((row, reversal(row)) for row in rows if row.batch_id == batch.pk), by)
    batch.undone = timezone.now()
    batch.save(update_fields=["undone"])
    return count
