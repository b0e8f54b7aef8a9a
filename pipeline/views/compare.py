"""The Compare page: two systems or model versions and the key, for a vignette or a list."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse

from annotation.access import Request, reviewers_only, vignette_for
from annotation.models import Role
from pipeline.comparing import Side, comparisons
from pipeline.engine.analysis import DEFAULT, SYSTEMS, System
from pipeline.engine.comparison import Comparison
from pipeline.engine.contextual import trained_on
from pipeline.filters import VignetteFilter, system_field
from pipeline.models import ModelVersion
from pipeline.store import NotStoredError
from pipeline.tagging import tagging_for
from pipeline.versions import live_version
from vignettes.marking import BadInputError
from vignettes.models import Vignette

PAGE = 3  # vignettes that one request analyses; the page asks for more as it is scrolled
RUN = 30  # pages that load by themselves, and are tagged together
_SHOW = [("marked", "With any difference"), ("between", "Where A and B differ"), ("all", "All")]
_SIDES = ("a", "a_model", "b", "b_model")


class CompareFilter(VignetteFilter):
    a, b = system_field("System A"), system_field("System B")
    a_model, b_model = forms.ChoiceField(label="of model"), forms.ChoiceField(label="of model")
    show = forms.ChoiceField(label="Sentences", choices=_SHOW)
    vignette = forms.IntegerField(min_value=1, max_value=2**62, required=False, widget=forms.HiddenInput)
    field_order = [*_SIDES, "show"]

    def __init__(self, user: User, query: QueryDict) -> None:
        """Unless told otherwise, it sets the default system against the paper's best that the live model can run."""
        live, filled = live_version(), query.copy()
        name, rival = str(live or "base"), System("mbl" if live else "majority", "basic")
        defaults = dict(zip(_SIDES, (str(DEFAULT), name, str(rival), name), strict=True))
        for field, value in (defaults | {"show": "all" if query.get("vignette") else "marked"}).items():
            filled[field] = query.get(field) or value
        super().__init__(user, filled)
        versions = ModelVersion.objects.only("pk", "checksum")
        self.versions: dict[str, ModelVersion | None] = {**{str(each): each for each in versions}, "base": None}
        for field in ("a_model", "b_model"):
            self.offer(field, [(each, f"{each} (live)" if each == name else each) for each in self.versions])
        if query.get("vignette"):
            for field in ("corpus", "split", "gold", "q"):
                self.fields[field].widget = forms.HiddenInput()

    def sides(self) -> list[Side]:
        return [Side(SYSTEMS[self.chosen(side)], self.versions[self.chosen(f"{side}_model")]) for side in "ab"]

    def vignettes(self) -> QuerySet[Vignette]:
        return super().vignettes().filter(**{"pk": self.chosen("vignette")} if self.chosen("vignette") else {})

    def shows(self, row: Comparison) -> bool:
        return {"marked": row.has_marks, "between": row.sides_differ, "all": True}[self.chosen("show")]


@reviewers_only
def compare(request: Request) -> HttpResponse:
    form = CompareFilter(request.user, request.GET)
    context: dict[str, Any] = {"form": form}
    if key := form.chosen("vignette"):
        context["vignette"] = vignette_for(request.user, key, Role.REVIEWER)
    if form.is_valid():
        context |= _page(request, form)
    return render(request, "pipeline/compare.html" + "#vignettes" * bool(request.htmx), context)


def _page(request: Request, form: CompareFilter) -> dict[str, Any]:
    keys, sides = form.vignettes().values_list("pk", flat=True), form.sides()
    page = Paginator(keys, PAGE).get_page(request.GET.get("page"))
    vignettes = list(Vignette.objects.filter(pk__in=list(page)).order_by("pk"))
    context = {"sides": sides, "page": page, "loads_more": page.number % RUN}
    try:
        found = comparisons(vignettes, sides)
    except NotStoredError:
        ahead = list(keys[page.start_index() - 1 :][: RUN * PAGE])
        then = reverse("compare", query={name: form.chosen(name) or "" for name in (*_SIDES, "vignette")})
        return context | {"job": tagging_for(ahead, [side.system for side in sides], request.user, then)}
    except BadInputError as fault:
        return context | {"fault": str(fault)}
    uses_encoder = any(side.system.uses_encoder for side in sides)
    shown = [
        (vignette, uses_encoder and trained_on(vignette.digest), list(filter(form.shows, rows)))
        for vignette, rows in zip(vignettes, found, strict=True)
    ]
    return context | {"shown": shown}
