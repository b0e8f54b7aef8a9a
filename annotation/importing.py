"""Storing checked documents in a corpus, with their labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction

from annotation.documents import gold_documents, own_documents
from annotation.keys import key_columns
from annotation.labels import Entry, append
from annotation.models import Annotator, FindingKey, Label, Origin
from annotation.suggestions import sign_ids, suggest
from vignettes.batches import chunks
from vignettes.bulk import insert
from vignettes.document import Document
from vignettes.marking import BadInputError
from vignettes.models import MAX_NAME, Corpus, Sentence, Sign, Vignette, by_vignette, vignettes_added

IMPORT_BATCH = 50  # vignettes in one transaction: an annotator's save waits for no more than this


def default_split(digest: str) -> str:
    return "test" if int(digest[:8], 16) % 5 == 0 else "train"


def corpus_name(given: str) -> str:
    if not 0 < len(name := " ".join(given.split())) <= MAX_NAME or not name.isprintable():
        raise BadInputError(f"a corpus needs a name of 1 to {MAX_NAME} printable characters")
    return name


def store_documents(
    corpus: Corpus,
    documents: Sequence[Document],
    annotator: Annotator | None = None,
    progress: Callable[[float], None] = lambda done: None,
) -> None:
    """Add the vignettes that are new, and the labels that differ. Safe to run again after an interruption.

    The documents must be checked already: ids that are unique and mean the same text, and known classes.
    Their labels become the annotator's, or gold if there is none, or suggestions if a model wrote them.
    """
    for n, batch in enumerate(chunks(documents, IMPORT_BATCH)):
        progress(n * IMPORT_BATCH / len(documents))
        with transaction.atomic():
            pairs = list(zip(_vignettes_for(corpus, batch), batch, strict=True))
            if predicted := [pair for pair in pairs if pair[1].model]:
                suggest([vignette for vignette, _ in predicted], [document for _, document in predicted])
            _store_labels([pair for pair in pairs if not pair[1].model], annotator)
    vignettes_added.send(Corpus, corpus=corpus)


def _vignettes_for(corpus: Corpus, documents: Sequence[Document]) -> list[Vignette]:
    ids = [document.id or document.digest[:12] for document in documents]
    known = {vignette.source_id: vignette for vignette in corpus.vignettes.filter(source_id__in=ids)}
    new = [
        (
            Vignette(
                corpus=corpus,
                source_id=source_id,
                text=document.text,
                digest=document.digest,
                split=document.split or default_split(document.digest),
                wanted=corpus.wanted_for(document.digest),
                extra=document.extra,
            ),
            document,
        )
        for source_id, document in zip(ids, documents, strict=True)
        if source_id not in known
    ]
    Vignette.objects.bulk_create(vignette for vignette, _ in new)
    insert(Sentence, ({"vignette_id": v.pk, "start": s.start, "end": s.end} for v, d in new for s in d.sentences))
    insert(
        Sign, ({"vignette_id": v.pk, "start": s.start, "end": s.end, "type": s.type} for v, d in new for s in d.signs)
    )
    known |= {vignette.source_id: vignette for vignette, _ in new}
    return [known[source_id] for source_id in ids]


def _store_labels(pairs: Sequence[tuple[Vignette, Document]], annotator: Annotator | None) -> None:
    """What a reviewer has decided is never replaced, and what is stored already is not stored again."""
    vignettes, decisive = [vignette for vignette, _ in pairs], annotator is None
    Vignette.objects.filter(pk__in=[vignette.pk for vignette in vignettes]).lock()
    stored = own_documents(vignettes, annotator) if annotator else gold_documents(vignettes)
    ids, (decided_signs, decided_keys) = sign_ids(vignettes), _decisions(vignettes if decisive else [])
    authorship = {"annotator_id": annotator and annotator.pk, "origin": Origin.IMPORTED.value, "decisive": decisive}
    entries, keys = [], []
    for (vignette, document), before in zip(pairs, stored, strict=True):
        for sign, old in zip(document.signs, before.signs, strict=True):
            same = sign.label == old.label and sign.left in (None, old.left) and sign.right in (None, old.right)
            if sign.label and not same and (pk := ids[vignette.pk, sign.start]) not in decided_signs:
                entries.append(Entry(pk, sign.label, Origin.IMPORTED, sign.left, sign.right))
        for key in _new_keys(document, before):
            if not any(start < key["end"] and key["start"] < end for start, end in decided_keys[vignette.pk]):
                keys.append(key | authorship | {"vignette_id": vignette.pk})
    append(entries, annotator, decisive=decisive)
    Vignette.objects.filter(pk__in={key["vignette_id"] for key in keys}).revise()
    insert(FindingKey, keys)


def _new_keys(document: Document, before: Document) -> Iterator[dict[str, Any]]:
    """A sentence keeps the section or the rows that it has, where the file gives none."""
    for sentence in document.sentences:
        if sentence.keyed or sentence.section:
            was = before.sentence_at(sentence.start)
            merged = replace(sentence, section=sentence.section or was.section, keyed=sentence.keyed or was.keyed)
            rows = sorted((document if sentence.keyed else before).findings_in(sentence), key=lambda row: row.finding)
            if (merged.section, merged.keyed, rows) != (was.section, was.keyed, before.findings_in(sentence)):
                yield key_columns(merged, rows)


def _decisions(vignettes: Sequence[Vignette]) -> tuple[set[int], dict[int, list[tuple]]]:
    """The signs, and each vignette's stretches of text, that a reviewer has decided."""
    labels = Label.objects.current().filter(sign__vignette__in=vignettes, decisive=True).exclude(origin=Origin.IMPORTED)
    keys = FindingKey.objects.filter(vignette__in=vignettes, decisive=True).exclude(origin=Origin.IMPORTED)
    return set(labels.values_list("sign", flat=True)), by_vignette(keys.values_list("vignette", "start", "end"))
