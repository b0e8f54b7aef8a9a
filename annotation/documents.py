"""Stored vignettes as documents, with the gold or with one person's labels on them."""

from collections.abc import Iterable, Iterator, Sequence

from django.db.models import QuerySet

from annotation.keys import KEY_FIELDS, apply_keys
from annotation.models import Annotator, FindingKey, Label, SignClass, Standing
from annotation.models.labels import CONJOIN_FIELDS, spans_of
from vignettes.batches import in_batches
from vignettes.document import Document
from vignettes.models import Vignette, bare_documents, by_vignette

_PLACE = ("sign__vignette", "sign__start")


def gold_documents(vignettes: Sequence[Vignette]) -> list[Document]:
    """In four queries, however many vignettes. Only reviewers may be shown these."""
    ids = [vignette.pk for vignette in vignettes]
    gold = Standing.objects.filter(sign__vignette__in=ids).exclude(gold=None)
    keys = FindingKey.objects.filter(vignette__in=ids, decisive=True)
    return _labelled(vignettes, gold.values_list(*_PLACE, "gold", *CONJOIN_FIELDS), keys)


def all_gold(vignettes: QuerySet[Vignette]) -> Iterator[Document]:
    for batch in in_batches(vignettes):
        yield from gold_documents(batch)


def own_documents(vignettes: Sequence[Vignette], annotator: Annotator) -> list[Document]:
    """With nothing on them but what this annotator has said."""
    ids, names = [vignette.pk for vignette in vignettes], SignClass.objects.current_names()
    votes = Label.objects.votes().filter(sign__vignette__in=ids, annotator=annotator)
    rows = [(v, at, names[c], *spans) for v, at, c, *spans in votes.values_list(*_PLACE, "sign_class", *CONJOIN_FIELDS)]
    return _labelled(vignettes, rows, FindingKey.objects.filter(vignette__in=ids, annotator=annotator))


def _labelled(vignettes: Sequence[Vignette], labels: Iterable[tuple], keys: QuerySet[FindingKey]) -> list[Document]:
    documents, labels_of = bare_documents(vignettes), by_vignette(labels)
    keys_of = by_vignette(keys.order_by("-pk").values_list("vignette", *KEY_FIELDS))
    for vignette, document in zip(vignettes, documents, strict=True):
        signs = {sign.start: sign for sign in document.signs}
        for start, name, *spans in labels_of[vignette.pk]:
            sign = signs[start]
            sign.label, (sign.left, sign.right) = name, spans_of(*spans)
        apply_keys(document, keys_of[vignette.pk])
    return documents
