"""A vignette as the workbench's script gets it: the text, the user's own work, and suggestions unless it is blind."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from annotation.models import Label, SignClass, Suggestion
from annotation.models.labels import CONJOIN_FIELDS, spans_of
from annotation.work.claims import count_of
from annotation.work.queues import Queue
from vignettes.document import Span
from vignettes.models import Corpus, Sentence, Sign, Vignette
from vignettes.prepared import prepared
from vignettes.tokens import tokens_of

Sheet = dict[str, Any]

_SIGN = ("id", "start", "end", "type")


def classes_for_script() -> list[dict[str, Any]]:
    return [asdict(each) | {"sides": each.sides} for each in SignClass.objects.scheme().values()]


def passage(text: str, sentences: Iterable[Span]) -> Sheet:
    """These sentences, cut into words, with no sign marked. ``offset`` is where their ``text`` starts in the whole."""
    spans = sorted(sentences)
    words = [(word.start, word.end) for span in spans for word in tokens_of(text, *span)]
    return {
        "text": text[spans[0][0] : spans[-1][1]],
        "offset": spans[0][0],
        "sentences": spans,
        "words": words,
        "signs": [],
    }


def sheet_of(vignette: Vignette, queue: Queue) -> Sheet:
    signs = {row[0]: dict(zip(_SIGN, row, strict=True)) for row in _signs(vignette.pk)}
    names = SignClass.objects.current_names()
    for sign, pk, name, *spans in _own_labels(vignette.pk, queue.annotator.pk):
        left, right = spans_of(*spans)
        signs[sign] |= {"seen": pk, "label": names.get(name), "left": left, "right": right}
    [(number, later)] = _place(vignette.corpus_id, vignette.pk)
    return {
        "id": vignette.pk,
        "name": vignette.source_id,
        "total": number + later,
        "number": number,
        **passage(vignette.text, _sentences(vignette.pk)),
        "blind": vignette.is_blind,
        "signs": list(signs.values()),
        "due": queue.due_in(vignette),
        "flags": _flags(vignette, queue),
        "suggestions": suggestions_for(vignette, names),
    }


@prepared
def _signs(vignette: int) -> QuerySet:
    return Sign.objects.filter(vignette=vignette).order_by("start").values_list(*_SIGN)


@prepared
def _sentences(vignette: int) -> QuerySet:
    return Sentence.objects.filter(vignette=vignette).values_list("start", "end")


@prepared
def _own_labels(vignette: int, annotator: int) -> QuerySet:
    own = Label.objects.last_in_line().filter(sign__vignette=vignette, annotator=annotator, decisive=False)
    return own.values_list("sign", "pk", "sign_class", *CONJOIN_FIELDS)


@prepared
def _place(corpus: int, vignette: int) -> QuerySet:
    parts = (Vignette.objects.filter(corpus=corpus, **{side: vignette}) for side in ("pk__lte", "pk__gt"))
    return Corpus.objects.filter(pk=corpus).values_list(*map(count_of, parts))


def suggestions_for(vignette: Vignette, names: dict[str, str]) -> dict[int, dict[str, Any]]:
    """By sign: its conjoins, and its likeliest classes under their present names, the suggested one first."""
    if vignette.is_blind:
        return {}
    rows = Suggestion.objects.filter(sign__vignette=vignette, label__in=names)
    suggestions = {}
    for sign, label, ranking, *spans in rows.values_list("sign", "label", "ranking", *CONJOIN_FIELDS):
        chances = {names[label]: 0.0}
        for name, chance in ranking:
            if name in names:
                chances[names[name]] = chances.get(names[name], 0.0) + chance
        left, right = spans_of(*spans)
        suggestions[sign] = {"ranking": list(chances.items()), "left": left, "right": right}
    return suggestions


def _flags(vignette: Vignette, queue: Queue) -> dict[int, list[dict[str, Any]]]:
    flags = defaultdict(list)
    rows = queue.flags().filter(sign__vignette=vignette).order_by("pk")
    for sign, author, comment in rows.values_list("sign", "annotator", "comment"):
        flags[sign].append({"comment": comment, "own": author == queue.annotator.pk})
    return flags
