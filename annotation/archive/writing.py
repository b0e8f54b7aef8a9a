import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, Any

from django.db.models import F, QuerySet

from annotation import archive
from annotation.models import Assignment, Batch, FindingKey, Flag, Label, Note, SignClass
from vignettes.batches import in_batches
from vignettes.models import Corpus, Sentence, Sign, Vignette

_AUTHOR = {"author": F("annotator__name")}


def write_archive(corpus: Corpus, out: IO[bytes]) -> None:
    """The manifest goes last, so that it names every class and batch of labels that were saved meanwhile."""
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as file:
        with file.open(archive.VIGNETTES, "w", force_zip64=True) as lines:
            for batch in in_batches(corpus.vignettes.all()):
                lines.writelines(_encoded(entry) + b"\n" for entry in _entries(batch))
        batches = Batch.objects.filter(pk__in=Label.objects.filter(sign__vignette__corpus=corpus).values("batch"))
        manifest = {
            "format": archive.FORMAT,
            "corpus": {name: getattr(corpus, name) for name in ("name", *archive.CORPUS)},
            "classes": list(SignClass.objects.values(*archive.CLASS, "merged_into")),
            "batches": list(batches.order_by("pk").values("id", *archive.BATCH, **_AUTHOR)),
        }
        file.writestr(archive.MANIFEST, _encoded(manifest))


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, default=lambda moment: moment.isoformat()).encode()


def _entries(vignettes: Sequence[Vignette]) -> Iterator[dict[str, Any]]:
    def grouped(rows: QuerySet, path: str, *fields: str, **named: F) -> dict[int, list[dict[str, Any]]]:
        groups = defaultdict(list)
        for row in rows.filter(**{f"{path}__in": vignettes}).order_by("pk").values(path, *fields, **named):
            groups[row.pop(path)].append(row)
        return groups

    on_sign = _AUTHOR | {"at": F("sign__start")}
    parts = {
        "sentences": grouped(Sentence.objects.all(), "vignette", "start", "end"),
        "signs": grouped(Sign.objects.all(), "vignette", "start", "end", "type"),
        "labels": grouped(Label.objects.all(), "sign__vignette", "sign_class", "batch", *archive.LABEL, **on_sign),
        "flags": grouped(Flag.objects.all(), "sign__vignette", *archive.FLAG, **on_sign),
        "keys": grouped(FindingKey.objects.all(), "vignette", *archive.KEY, **_AUTHOR),
        "notes": grouped(Note.objects.all(), "vignette", *archive.NOTE, **_AUTHOR),
        "assignments": grouped(Assignment.objects.all(), "vignette", *archive.ASSIGNMENT, **_AUTHOR),
    }
    for vignette in vignettes:
        own = {name: getattr(vignette, name) for name in archive.VIGNETTE}
        yield own | {name: groups[vignette.pk] for name, groups in parts.items()}
