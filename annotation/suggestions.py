"""Storing a model's labels where the workbench finds them."""

from collections.abc import Container, Sequence

from annotation.models import Suggestion
from annotation.models.labels import columns_of
from vignettes.bulk import insert
from vignettes.document import Document
from vignettes.models import Sign, Vignette


def sign_ids(vignettes: Sequence[Vignette]) -> dict[tuple[int, int], int]:
    """Each sign's key, by its vignette's key and its start."""
    rows = Sign.objects.filter(vignette__in=vignettes).values_list("vignette", "start", "pk")
    return {(vignette, start): pk for vignette, start, pk in rows}


def suggest(vignettes: Sequence[Vignette], analysed: Sequence[Document], seen: Container[int] = ()) -> None:
    """``seen`` has the keys of the vignettes that the encoder was trained on."""
    ids = sign_ids(vignettes)
    rows = [
        {
            "sign_id": ids[vignette.pk, sign.start],
            "model": (document.model or "")[:100],
            "label": sign.label,
            "seen_in_training": vignette.pk in seen,
            "confidence": float(sign.confidence or 0),
            "ranking": [(name, round(p, 4)) for name, p in sign.ranking or [(sign.label, sign.confidence or 0.0)]],
            "neighbours": [(n.digest, n.start, n.label, round(n.similarity, 3)) for n in sign.neighbours],
            **columns_of(sign.left, sign.right),
        }
        for vignette, document in zip(vignettes, analysed, strict=True)
        for sign in document.signs
        if sign.label
    ]
    insert(Suggestion, rows, replace=True)
