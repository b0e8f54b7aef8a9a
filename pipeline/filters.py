"""The filters of the researcher's lists. Each offers only the corpora that its user reviews."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import QueryDict

from annotation.access import corpora_for
from annotation.models import Role, has_gold
from pipeline.engine.analysis import SYSTEMS
from vignettes.marking import SPLITS
from vignettes.models import Vignette


def any_of(values: Iterable[str], blank: str = "Any") -> list[tuple[str, str]]:
    return [("", blank), *((value, value) for value in values)]


def system_field(label: str) -> forms.ChoiceField:
    groups: dict[str, list[tuple[str, str]]] = {}
    for name, system in SYSTEMS.items():
        groups.setdefault(system.extractor + ", first finding only" * system.first_finding, []).append((name, name))
    return forms.ChoiceField(label=label, choices=list(groups.items()), required=False)


class CorpusFilter(forms.Form):
    corpus = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    split = forms.ChoiceField(choices=any_of(SPLITS, "Both"), required=False)

    def __init__(self, user: User, query: QueryDict) -> None:
        super().__init__(query, label_suffix="")
        self.readable = dict(corpora_for(user, Role.REVIEWER).values_list("pk", "name"))
        self.offer("corpus", [("", "All"), *self.readable.items()])

    def offer(self, name: str, choices: Any) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def chosen(self, name: str) -> Any:
        return self.cleaned_data[name] if self.is_valid() else None

    def corpora(self) -> list[int]:
        """None at all if a filter is bad, so that a list is never wider than what was asked for."""
        if not self.is_valid():
            return []
        return [self.chosen("corpus")] if self.chosen("corpus") else list(self.readable)

    def vignettes(self) -> QuerySet[Vignette]:
        found = Vignette.objects.filter(corpus__in=self.corpora()).order_by("pk")
        return found.filter(split=self.chosen("split")) if self.chosen("split") else found


class VignetteFilter(CorpusFilter):
    gold = forms.ChoiceField(choices=[("", "Any"), ("some", "Has gold"), ("none", "Has none")], required=False)
    q = forms.CharField(label="Words or id", max_length=200, required=False)

    def vignettes(self) -> QuerySet[Vignette]:
        found = super().vignettes()
        if words := self.chosen("q"):
            found = found.filter(Q(text__icontains=words) | Q(source_id__icontains=words))
        if gold := self.chosen("gold"):
            found = found.filter(has_gold() if gold == "some" else ~has_gold())
        return found
