import io
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction

from annotation import archive
from annotation.access import annotator_named
from annotation.formats.records import MAX_FILE
from annotation.gold import resettle, settle
from annotation.import_plan import Plan, Verdict
from annotation.importing import IMPORT_BATCH
from annotation.models import Annotator, Assignment, Batch, FindingKey, Flag, Label, Note, SignClass
from annotation.suggestions import sign_ids
from vignettes.batches import chunks
from vignettes.document import digest
from vignettes.jsonl import finding_from_dict
from vignettes.marking import BadInputError, checked_conjoins, checked_span, text_document
from vignettes.models import Corpus, Sentence, Sign, Vignette, vignettes_added

MAX_UNPACKED = 8 * MAX_FILE  # a history takes many times the room of its text

M = TypeVar("M", bound=models.Model)
Entry = dict[str, Any]


def is_archive(data: bytes) -> bool:
    file = io.BytesIO(data)
    try:
        return zipfile.is_zipfile(file) and archive.MANIFEST in zipfile.ZipFile(file).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


@dataclass
class ArchivePlan(Plan):
    manifest: Entry = field(default_factory=dict)
    lines: list[bytes] = field(default_factory=list)  # of the vignettes to add; far smaller than parsed
    label_count: int = 0

    @property
    def labels(self) -> int:
        return self.label_count

    def store(self, corpus: Corpus, progress: Callable[[float], None]) -> None:
        author = cache(lambda name: name and annotator_named(name))
        with transaction.atomic():
            if not corpus.vignettes.exists():
                Corpus.objects.filter(pk=corpus.pk).update(**_pick(self.manifest["corpus"], archive.CORPUS))
            _store_classes(self.manifest["classes"])
            batches = {
                row["id"]: Batch.objects.get_or_create(annotator=author(row["author"]), **_pick(row, archive.BATCH))[0]
                for row in self.manifest["batches"]
            }
        for n, part in enumerate(chunks(self.lines, IMPORT_BATCH)):
            progress(n * IMPORT_BATCH / len(self.lines))
            _store_vignettes(corpus, [json.loads(line) for line in part], author, batches)
        vignettes_added.send(Corpus, corpus=corpus)


def plan_archive(name: str, data: bytes, corpus: Corpus | None) -> ArchivePlan:
    """A vignette that the corpus has already is skipped whole: two histories are never mixed."""
    plan = ArchivePlan()
    stored = dict(Vignette.objects.filter(corpus=corpus).values_list("source_id", "digest")) if corpus else {}
    with _refusing(plan, name), zipfile.ZipFile(io.BytesIO(data)) as file:
        if sum(member.file_size for member in file.infolist()) > MAX_UNPACKED:
            raise BadInputError(f"it unpacks to over the limit of {MAX_UNPACKED // 2**20} MB")
        plan.manifest = _checked_manifest(json.loads(file.read(archive.MANIFEST)))
        for number, line in enumerate(file.open(archive.VIGNETTES), 1):
            with _refusing(plan, place := f"{name}: vignette {number}"):
                entry = _checked(json.loads(line), plan.manifest)
                id, text_digest = entry["source_id"], digest(entry["text"])
                if id not in stored:
                    stored[id] = text_digest
                    plan.added.append(Verdict(place, id))
                    plan.lines.append(line)
                    plan.label_count += len(entry["labels"])
                elif stored[id] == text_digest:
                    plan.skipped.append(Verdict(place, f"{id} is here already, and keeps its own labels"))
                else:
                    raise BadInputError(f"the id “{id}” already belongs to another text; import into a new corpus")
    return plan


@contextmanager
def _refusing(plan: Plan, place: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as fault:
        plan.refused.append(Verdict(place, str(fault)))
    except (ValidationError, LookupError, TypeError, ValueError, AttributeError, zipfile.BadZipFile):
        plan.refused.append(Verdict(place, "the archive is damaged, or was changed after Conjoin wrote it"))


def _pick(row: Entry, names: Sequence[str]) -> Entry:
    return {name: row[name] for name in names}


def _check_fields(model: type[models.Model], row: Entry, names: Sequence[str]) -> None:
    fields: Any = model._meta
    for name in names:
        fields.get_field(name).clean(row[name], None)
        if row[name] is None and not fields.get_field(name).null:
            raise ValueError(name)


def _checked_manifest(manifest: Entry) -> Entry:
    if manifest["format"] > archive.FORMAT:
        raise BadInputError("the archive was written by a newer Conjoin; upgrade to read it")
    _check_fields(Corpus, manifest["corpus"], archive.CORPUS)
    merges = {row["name"]: row["merged_into"] for row in manifest["classes"]}
    for row in manifest["classes"]:
        _check_fields(SignClass, row, archive.CLASS)
        name = row["name"]
        for _ in merges:  # a chain of merges must end
            name = name and merges[name]
        if name:
            raise ValueError("merged_into")
    for row in manifest["batches"]:
        _check_fields(Batch, row, archive.BATCH)
    return manifest


def _checked(entry: Entry, manifest: Entry) -> Entry:
    text = text_document(entry["text"], entry["source_id"]).text
    _check_fields(Vignette, entry, archive.VIGNETTE)
    for row in (*entry["sentences"], *entry["signs"], *entry["keys"], *entry["notes"]):
        checked_span([row["start"], row["end"]], text, "span")
    signs = {row["start"]: (row["start"], row["end"]) for row in entry["signs"]}
    classes = {None, *(row["name"] for row in manifest["classes"])}
    for row in entry["labels"]:
        _check_fields(Label, row, ("origin", "decisive", "note", "created"))
        checked_conjoins(text, signs[row["at"]], *Label(**_pick(row, archive.LABEL)).conjoins)
        if row["sign_class"] not in classes:
            raise KeyError(row["sign_class"])
    for row in entry["keys"]:
        _check_fields(FindingKey, row, archive.KEY)
        for finding in row["rows"]:
            finding_from_dict(finding, text, finding["polarity"])
    for row in entry["flags"]:
        _check_fields(Flag, row | {"sign": signs[row["at"]]}, archive.FLAG)
    for row in entry["notes"]:
        _check_fields(Note, row, archive.NOTE)
    for row in entry["assignments"]:
        _check_fields(Assignment, row, archive.ASSIGNMENT)
    return entry


def _store_classes(rows: Sequence[Entry]) -> None:
    """A site with no labels of its own takes the archive's scheme whole. Any other gains only the classes it lacks."""
    in_use = Label.objects.exclude(sign__vignette__corpus__is_starter=True).exists()
    kept = set(SignClass.objects.values_list("name", flat=True)) if in_use else set()
    for row in rows:
        if row["name"] not in kept:
            SignClass(merged_into_id=row["merged_into"], **_pick(row, archive.CLASS)).save()
    if not in_use and any(row["merged_into"] for row in rows):
        resettle(Sign.objects.filter(labels__isnull=False))


@transaction.atomic
def _store_vignettes(
    corpus: Corpus, entries: Sequence[Entry], author: Callable[[str], Annotator], batches: dict[int, Batch]
) -> None:
    vignettes = Vignette.objects.bulk_create(
        Vignette(corpus=corpus, digest=digest(entry["text"]), **_pick(entry, archive.VIGNETTE)) for entry in entries
    )

    def rows(part: str) -> Iterator[tuple[Vignette, Entry]]:
        return ((vignette, row) for vignette, entry in zip(vignettes, entries, strict=True) for row in entry[part])

    def authored(model: type[M], row: Entry, names: Sequence[str], **more: Any) -> M:
        return model(annotator=author(row["author"]), **_pick(row, names), **more)

    Sentence.objects.bulk_create(Sentence(vignette=v, **_pick(row, ("start", "end"))) for v, row in rows("sentences"))
    Sign.objects.bulk_create(Sign(vignette=v, **_pick(row, ("start", "end", "type"))) for v, row in rows("signs"))
    ids = sign_ids(vignettes)
    FindingKey.objects.bulk_create(authored(FindingKey, r, archive.KEY, vignette=v) for v, r in rows("keys"))
    Note.objects.bulk_create(authored(Note, r, archive.NOTE, vignette=v) for v, r in rows("notes"))
    Assignment.objects.bulk_create(
        authored(Assignment, r, archive.ASSIGNMENT, vignette=v) for v, r in rows("assignments")
    )
    Flag.objects.bulk_create(authored(Flag, r, archive.FLAG, sign_id=ids[v.pk, r["at"]]) for v, r in rows("flags"))
    labels = Label.objects.bulk_create(
        authored(
            Label,
            r,
            archive.LABEL,
            sign_id=ids[v.pk, r["at"]],
            sign_class_id=r["sign_class"],
            batch=batches.get(r["batch"]),
        )
        for v, r in rows("labels")
    )
    _link(labels)
    settle(list(ids.values()), SignClass.objects.current_names())


def _link(labels: Sequence[Label]) -> None:
    """The archive lists labels oldest first, so each replaces the one before it in its line."""
    last: dict[tuple[int, int | None], Label] = {}
    for label in labels:
        line = (label.sign_id, None if label.decisive else label.annotator_id)
        label.replaces, last[line] = last.get(line), label
    Label.objects.bulk_update([label for label in labels if label.replaces], ["replaces"])
