"""Errors and notes as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from annotation.models import Note
from pipeline.error_queries import Shown, with_notes
from pipeline.exports.findings import Cell
from pipeline.models import Error
from vignettes.batches import chunks, in_batches
from vignettes.models import Sentence, by_vignette

_CAUSE = ("cause", "sign_type", "gold_class", "given_class", "cost", "confidence")
_ERROR = ("start", "end", "kind", "expected", "given", "stage", "remark", *_CAUSE)
_SET = ("split", "system", "model", "seen_in_training")
_NOTE = ("start", "end", "subject", "category", "text", "rewrite")


def error_table(errors: QuerySet[Error], corpora: dict[int, str]) -> Iterator[list[Cell]]:
    yield ["corpus", "id", *_SET, "outdated", "sentence", *_ERROR, "categories", "notes"]
    for keys in chunks(list(errors.values_list("pk", flat=True)), 1000):
        shown = with_notes(Error.objects.filter(pk__in=keys).in_text_order())
        spans = Sentence.objects.filter(vignette__in={each.error.vignette_id for each in shown})
        sentences = by_vignette(spans.values_list("vignette", "start", "end"))
        yield from (_error_row(each, corpora, sentences[each.error.vignette_id]) for each in shown)


def _error_row(shown: Shown, corpora: dict[int, str], sentences: Sequence[tuple]) -> list[Cell]:
    error, vignette = shown.error, shown.error.vignette
    return [
        corpora[vignette.corpus_id],
        vignette.source_id,
        *(getattr(error.set, name) for name in _SET),
        shown.is_outdated,
        next((vignette.text[start:end] for start, end in sentences if start <= error.start < end), ""),
        *(getattr(error, name) for name in _ERROR),
        "; ".join(note.category for note in shown.notes if note.category),
        "\n".join(note.text for note in shown.notes if note.text),
    ]


def note_table(notes: QuerySet[Note]) -> Iterator[list[Cell]]:
    yield ["corpus", "id", "words", *_NOTE, "author", "created"]
    for batch in in_batches(notes.select_related("vignette__corpus", "annotator")):
        for note in batch:
            place = [note.vignette.corpus.name, note.vignette.source_id, note.vignette.text[note.start : note.end]]
            yield [*place, *(getattr(note, name) for name in _NOTE), note.annotator.name, note.created.isoformat()]
