"""Storing checked documents in a corpus, with their labels."""

from collections.abc import Callable, Sequence

from django.db import transaction

from annotation.documents import gold_documents, own_documents
from annotation.keys import key_for
from annotation.labels import Entry, record
from annotation.models import Annotator, FindingKey, Label, Origin
from annotation.suggestions import sign_ids, suggest
from vignettes import document as document_types
from vignettes.batches import chunks
from vignettes.document import Document
from vignettes.marking import BadInputError
from vignettes.models import MAX_NAME, Corpus, Sentence, Sign, Vignette, vignettes_added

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
    Sentence.objects.bulk_create(Sentence(vignette=v, start=s.start, end=s.end) for v, d in new for s in d.sentences)
    Sign.objects.bulk_create(Sign(vignette=v, start=s.start, end=s.end, type=s.type) for v, d in new for s in d.signs)
    known |= {vignette.source_id: vignette for vignette, _ in new}
    return [known[source_id] for source_id in ids]


def _store_labels(pairs: Sequence[tuple[Vignette, Document]], annotator: Annotator | None) -> None:
    vignettes = [vignette for vignette, _ in pairs]
    ids, decisive = sign_ids(vignettes), annotator is None
    stored = own_documents(vignettes, annotator) if annotator else gold_documents(vignettes)
    decided_signs, decided_keys = _reviewers_work(vignettes) if decisive else (set(), [])
    entries, keys = [], []
    for (vignette, document), before in zip(pairs, stored, strict=True):
        for sign, old in zip(document.signs, before.signs, strict=True):
            same = sign.label == old.label and sign.left in (None, old.left) and sign.right in (None, old.right)
            if sign.label and not same and (pk := ids[vignette.pk, sign.start]) not in decided_signs:
                entries.append(Entry(pk, sign.label, Origin.IMPORTED, sign.left, sign.right))
        for sentence in document.sentences:
            was, rows = before.sentence_at(sentence.start), document.findings_in(sentence)
            decided = any(v == vignette.pk and a < sentence.end and sentence.start < b for v, a, b in decided_keys)
            new_rows = sentence.keyed and not (was.keyed and sorted(map(repr, rows)) == _reprs(before, was))
            if not decided and (new_rows or sentence.section not in (None, was.section)):
                if not sentence.keyed and was.keyed:
                    sentence.keyed, rows = True, before.findings_in(sentence)
                sentence.section = sentence.section or was.section
                keys.append(
                    key_for(vignette, sentence, rows, annotator=annotator, origin=Origin.IMPORTED, decisive=decisive)
                )
    record(entries, annotator, decisive=decisive)
    Vignette.objects.filter(pk__in={key.vignette_id for key in keys}).revise()
    FindingKey.objects.bulk_create(keys)


def _reprs(document: Document, sentence: document_types.Sentence) -> list[str]:
    return sorted(map(repr, document.findings_in(sentence)))


def _reviewers_work(vignettes: Sequence[Vignette]) -> tuple[set[int], list[tuple[int, int, int]]]:
    """The signs and stretches of text that a reviewer has decided, which no import replaces."""
    labels = Label.objects.current().filter(sign__vignette__in=vignettes, decisive=True).exclude(origin=Origin.IMPORTED)
    keys = FindingKey.objects.filter(vignette__in=vignettes, decisive=True).exclude(origin=Origin.IMPORTED)
    return set(labels.values_list("sign", flat=True)), list(keys.values_list("vignette", "start", "end"))
