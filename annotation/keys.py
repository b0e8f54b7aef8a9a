"""Writing and reading finding keys: a sentence's section and template rows."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from annotation.models import Annotator, FindingKey, Origin
from vignettes.document import Document, Finding, Sentence
from vignettes.jsonl import finding_dict, finding_from_dict
from vignettes.models import Vignette
from vignettes.segment import trimmed

KEY_FIELDS = ("start", "end", "section", "complete", "rows")


def key_columns(sentence: Sentence, rows: Iterable[Finding]) -> dict[str, Any]:
    """A key with the sentence's section, which is complete if the sentence is ``keyed``."""
    stored = [finding_dict(row) | {"polarity": row.polarity} for row in rows]
    values = (sentence.start, sentence.end, sentence.section or "", sentence.keyed, stored)
    return dict(zip(KEY_FIELDS, values, strict=True))


@transaction.atomic
def record_key(
    vignette: Vignette, sentence: Sentence, rows: Iterable[Finding], annotator: Annotator, *, decisive: bool
) -> FindingKey:
    Vignette.objects.filter(pk=vignette.pk).revise()
    origin = Origin.ADJUDICATED if decisive else Origin.CHOSEN
    columns = key_columns(sentence, rows)
    return FindingKey.objects.create(
        vignette=vignette, annotator=annotator, origin=origin, decisive=decisive, **columns
    )


def apply_keys(document: Document, keys: Sequence[tuple]) -> None:
    """Put keys (the values of KEY_FIELDS, newest first) on the document's sentences.

    A mended sentence break may leave a sentence under several keys, or under part of one.
    It is ``keyed`` only if complete keys hold for all of its words.
    """
    over: dict[int, list[tuple]] = {sentence.start: [] for sentence in document.sentences}
    for key in keys:
        first, last = document.sentence_at(key[0]), document.sentence_at(key[1] - 1)
        between = [first] if first is last else [s for s in document.sentences if first.start <= s.start <= last.start]
        for sentence in between:
            over[sentence.start].append(key)
    for sentence in document.sentences:
        _apply_to_sentence(document, sentence, over[sentence.start])
    document.findings.sort(key=lambda row: row.finding)


def _apply_to_sentence(document: Document, sentence: Sentence, keys: list[tuple]) -> None:
    gaps, complete = [(sentence.start, sentence.end)], True
    for start, end, section, is_complete, rows in keys:
        if not any(a < end and start < b for a, b in gaps):
            continue
        if sentence.section != "examination":
            sentence.section = section if section == "examination" else sentence.section or section or None
        complete &= is_complete
        document.findings += [
            finding_from_dict(row, document.text, row["polarity"])
            for row in rows
            if any(a <= row["finding"][0] < b for a, b in gaps)
        ]
        remains = [part for a, b in gaps for part in ((a, min(b, start)), (max(a, end), b)) if part[0] < part[1]]
        gaps = [span for part in remains if (span := trimmed(document.text, *part))]
    sentence.keyed = complete and not gaps
