"""A vignette as the workbench's script gets it: the text, the user's own work, and suggestions unless it is blind."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db.models import Count, Q

from annotation.models import Label, SignClass, Suggestion
from annotation.models.labels import CONJOIN_FIELDS, spans_of
from annotation.queues import Queue
from vignettes.document import Span
from vignettes.models import Vignette
from vignettes.tokens import tokens_of

Sheet = dict[str, Any]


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
    signs = {sign["id"]: dict(sign) for sign in vignette.signs.order_by("start").values("id", "start", "end", "type")}
    names = SignClass.objects.current_names()
    own = Label.objects.last_in_line().filter(sign__vignette=vignette, annotator=queue.annotator, decisive=False)
    for sign, pk, name, *spans in own.values_list("sign", "pk", "sign_class", *CONJOIN_FIELDS):
        left, right = spans_of(*spans)
        signs[sign] |= {"seen": pk, "label": names.get(name), "left": left, "right": right}
    place = vignette.corpus.vignettes.aggregate(total=Count("pk"), number=Count("pk", filter=Q(pk__lte=vignette.pk)))
    return {
        "id": vignette.pk,
        "name": vignette.source_id,
        **place,
        **passage(vignette.text, vignette.sentences.values_list("start", "end")),
        "blind": vignette.is_blind,
        "signs": list(signs.values()),
        "due": queue.due_in(vignette),
        "flags": _flags(vignette, queue),
        "suggestions": suggestions_for(vignette, names),
    }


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
