"""Every write of a label. Pages, the API and imports all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from annotation.gold import settle
from annotation.models import Annotator, Batch, Label, Origin, SignClass
from annotation.models.labels import columns_of
from vignettes.batches import chunks
from vignettes.document import Span
from vignettes.marking import BadInputError
from vignettes.models import Sign, Vignette

UNCHECKED = -1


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


class StaleLabelError(Exception):
    """The line has a row that the sender has not seen, from another tab or reviewer."""

    def __init__(self, current: Label | None) -> None:
        super().__init__("This label was changed elsewhere.")
        self.current = current


@transaction.atomic
def record(
    entries: Sequence[Entry], annotator: Annotator | None, *, decisive: bool = False, batch: Batch | None = None
) -> list[Label]:
    """Append one row for each entry, at most one a sign, and settle the gold. All are saved or none.

    An entry whose ``request`` is already stored adds nothing, and gets the stored row back.
    """
    sign_ids = [entry.sign_id for entry in entries]
    if len(set(sign_ids)) < len(sign_ids):
        raise BadInputError("a sign is labelled twice in one request")
    Vignette.objects.filter(pk__in=Sign.objects.filter(pk__in=sign_ids).values("vignette")).revise()
    names = SignClass.objects.current_names()
    requests = [entry.request for entry in entries if entry.request]
    sent = {row.request: row for row in Label.objects.filter(request__in=requests)}
    line = Label.objects.last_in_line().filter(sign__in=sign_ids, decisive=decisive)
    last = {row.sign_id: row for row in (line if decisive else line.filter(annotator=annotator))}

    def row_for(entry: Entry) -> Label:
        if stored := sent.get(entry.request):
            if (stored.sign_id, stored.annotator_id) != (entry.sign_id, annotator and annotator.pk):
                raise BadInputError("that request id was used for another label")
            return stored
        before = last.get(entry.sign_id)
        if entry.seen not in (UNCHECKED, before and before.pk):
            raise StaleLabelError(before)
        if entry.sign_class is not None and entry.sign_class not in names:
            raise BadInputError(f"there is no class “{entry.sign_class[:20]}”")
        return Label(
            sign_id=entry.sign_id,
            annotator=annotator,
            sign_class_id=entry.sign_class,
            origin=entry.origin,
            decisive=decisive,
            replaces=before,
            batch=batch,
            request=entry.request,
            note=entry.note,
            **columns_of(entry.left, entry.right),
        )

    rows = [row_for(entry) for entry in entries]
    Label.objects.bulk_create([row for row in rows if row.pk is None])
    settle(sign_ids, names)
    return rows


def reversal(label: Label, request: UUID | None = None) -> Entry:
    """The entry that puts back what stood before this row."""
    before = label.replaces or Label(origin=label.origin)
    left, right = before.conjoins
    return Entry(
        label.sign_id, before.sign_class_id, Origin(before.origin), left, right, request=request, seen=label.pk
    )


@transaction.atomic
def undo_batch(batch: Batch, by: Annotator) -> int:
    """Put back what the batch replaced, wherever nobody has changed it since. Returns how many labels."""
    rows = list(batch.labels.last_in_line().select_related("replaces", "annotator"))
    lines: dict[tuple[Annotator | None, bool], list[Label]] = {}
    for row in rows:
        lines.setdefault((by if row.decisive else row.annotator, row.decisive), []).append(row)
    for (annotator, decisive), line in lines.items():
        for part in chunks(line):
            record([reversal(row) for row in part], annotator, decisive=decisive)
    batch.undone = timezone.now()
    batch.save(update_fields=["undone"])
    return len(rows)
