"""Every annotator's current labels in a corpus, as columns."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from annotation.mirrors import mirrored
from annotation.models import Label, Origin, SignClass
from annotation.models.labels import CONJOIN_FIELDS
from vignettes.document import SIGN_TYPES
from vignettes.models import Corpus

_ORIGINS = {origin: n for n, origin in enumerate(Origin.values)}
_TYPES = {name: n for n, name in enumerate(SIGN_TYPES)}
_ROW = np.dtype(
    [(name, "i8") for name in ("id", "vignette", "sign", "annotator")]
    + [(name, "i2") for name in ("type", "label", "origin")]
    + [(name, "i4") for name in CONJOIN_FIELDS],
    align=True,
)


@dataclass(frozen=True)
class Votes:
    """Each sign's rows stand together, in the order of their annotators' keys. A missing conjoin is 0–0."""

    rows: np.ndarray
    classes: list[SignClass]  # those in use
    labels: np.ndarray  # each row's class after merges, by its place in ``classes``

    def annotators(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.rows["annotator"])).tolist()

    def made(self, *origins: Origin) -> np.ndarray:
        return np.isin(self.rows["origin"], [_ORIGINS[origin] for origin in origins])

    def only(self, wanted: np.ndarray) -> "Votes":
        return Votes(self.rows.compress(wanted), self.classes, self.labels[wanted])


def votes_in(corpus: Corpus) -> Votes:
    names = SignClass.objects.current_names()
    classes = list(SignClass.objects.filter(name__in=names.values()))
    rows = mirrored(_read, corpus, tuple(names))
    places = {sign_class.name: n for n, sign_class in enumerate(classes)}
    return Votes(rows, classes, np.array([places[current] for current in names.values()])[rows["label"]])


def _read(within: Q, classes: tuple[str, ...]) -> np.ndarray:
    codes = {name: n for n, name in enumerate(classes)}
    labels = Label.objects.votes().filter(within).exclude(annotator=None)
    fields = ("pk", "sign__vignette", "sign", "annotator", "sign__type", "sign_class", "origin", *CONJOIN_FIELDS)
    rows = np.fromiter(
        (
            (pk, vignette, sign, author, _TYPES[kind], codes[name], _ORIGINS[origin], a or 0, b or 0, c or 0, d or 0)
            for pk, vignette, sign, author, kind, name, origin, a, b, c, d in labels.values_list(*fields).iterator()
        ),
        _ROW,
    )
    return rows.take(np.lexsort((rows["annotator"], rows["sign"], rows["vignette"])))
