"""The concordance and the lists of likely slips, with relabelling in place."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, corpora_for, corpus_for, reviewers_only, role_in
from annotation.curation import relabelling, slips
from annotation.curation.relabelling import MAX_SIGNS
from annotation.curation.search import OWN_STATUSES, STATUSES, Query, hits, matching
from annotation.models import Annotator, Batch, Label, Role, SignClass
from annotation.views.feedback import faults_shown, next_url
from vignettes.document import SIGN_TYPES
from vignettes.marking import BadInputError
from vignettes.models import Corpus

PAGE = 40


class SearchForm(forms.Form):
    """Its fields are those of Query. An annotator's has none that could tell of another's label."""

    words = forms.CharField(max_length=200, required=False, widget=forms.SearchInput({"placeholder": "near the sign"}))
    sign_class = forms.ChoiceField(label="Class", required=False)
    type = forms.ChoiceField(label="Sign", choices=[("", "Any"), *((n, n) for n in SIGN_TYPES)], required=False)
    annotator = forms.ModelChoiceField(Annotator.objects.none(), empty_label="Anyone", required=False)
    status = forms.ChoiceField(required=False)
    confused = forms.RegexField(r"^[\w-]+,[\w-]+$", required=False, widget=forms.HiddenInput)
    between = forms.RegexField(r"^[0-9]{1,18},[0-9]{1,18}$", required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, corpus: Corpus, reviews: bool) -> None:
        super().__init__(data, label_suffix="")
        fields: dict[str, Any] = self.fields
        fields["sign_class"].choices = [("", "Any"), *((name, name) for name in SignClass.objects.scheme())]
        fields["status"].choices = [("", "Any"), *(STATUSES if reviews else OWN_STATUSES).items()]
        if reviews:
            authors = Label.objects.filter(sign__vignette__corpus=corpus).values_list("annotator", flat=True)
            fields["annotator"].queryset = Annotator.objects.filter(pk__in=list(authors.distinct()))
        else:
            del fields["annotator"], fields["confused"], fields["between"]

    def clean_confused(self) -> list[str]:
        return [name for name in self.cleaned_data["confused"].split(",") if name]

    def clean_between(self) -> list[int]:
        return [int(key) for key in self.cleaned_data["between"].split(",") if key]


def _chosen(request: Request, role: Role) -> tuple[Corpus | None, list[Corpus]]:
    """The corpus that the request names, or else the first; and all that it could name."""
    corpora = list(corpora_for(request.user, role))
    if key := request.GET.get("corpus"):
        if not re.fullmatch(r"[0-9]{1,18}", key):
            raise Http404
        return corpus_for(request.user, int(key), role), corpora
    return next(iter(corpora), None), corpora


def _listing(request: Request, corpus: Corpus, keys: Sequence[int], reviews: bool) -> dict[str, Any]:
    page = Paginator(keys[:MAX_SIGNS], PAGE).get_page(request.GET.get("page"))
    last = dict(relabelling.line_of(request.user, reviews).filter(sign__in=keys[:MAX_SIGNS]).values_list("sign", "pk"))
    seen = {key: f"{key}:{last.get(key, '')}" for key in keys[:MAX_SIGNS]}
    return {
        "corpus": corpus,
        "reviews": reviews,
        "page": page,
        "hits": [(hit, seen[hit.sign.pk]) for hit in hits(request.user, list(page), reviews=reviews)],
        "everything": " ".join(seen.values()),
        "relabel_url": reverse("relabel", args=[corpus.pk], query={"next": request.get_full_path()}),
        "is_cut": len(keys) > MAX_SIGNS,
        "scheme": SignClass.objects.scheme(),
        "batches": relabelling.batches_by(request.user)[:5],
    }


def _page(request: Request, context: dict[str, Any]) -> HttpResponse:
    return render(request, "annotation/search.html" + ("#results" if request.htmx else ""), context)


@require_safe
def search(request: Request) -> HttpResponse:
    corpus, corpora = _chosen(request, Role.ANNOTATOR)
    context: dict[str, Any] = {"corpora": corpora, "tab": "search"}
    if corpus:
        reviews = role_in(request.user, corpus.pk) >= Role.REVIEWER
        form, keys = SearchForm(request.GET, corpus, reviews), []
        if form.is_valid():
            signs = matching(request.user, corpus, Query(**form.cleaned_data), reviews=reviews)
            keys = list(signs.values_list("pk", flat=True)[: MAX_SIGNS + 1])
        context |= _listing(request, corpus, keys, reviews) | {"form": form}
    return _page(request, context)


@require_safe
@reviewers_only
def likely_slips(request: Request, kind: str) -> HttpResponse:
    corpus, corpora = _chosen(request, Role.REVIEWER)
    context: dict[str, Any] = {"corpora": corpora, "tab": kind, "confident": slips.CONFIDENT}
    if corpus and kind == "disputed":
        context |= _listing(request, corpus, slips.disputed(corpus, MAX_SIGNS + 1), True)
    elif corpus:
        usual = slips.unlike(corpus, MAX_SIGNS + 1)
        context |= _listing(request, corpus, list(usual), True)
        shown = [hit for hit, _ in context["hits"]]
        twins = {twin.sign.pk: twin for twin in hits(request.user, [usual[h.sign.pk][0] for h in shown], reviews=True)}
        for hit in shown:
            hit.twin, hit.twins = twins.get(usual[hit.sign.pk][0]), usual[hit.sign.pk][1]
    return _page(request, context)


@require_POST
def relabel(request: Request, pk: int) -> HttpResponse:
    corpus, typed = corpus_for(request.user, pk, Role.ANNOTATOR), request.POST.get("sign_class", "").strip()
    name = next((name for name in SignClass.objects.scheme() if name.lower() == typed.lower()), typed)
    with faults_shown(request):
        seen = _seen(request.POST.getlist("everything" if "all" in request.POST else "sign"))
        _, count = relabelling.relabel(request.user, corpus, seen, name, keep_conjoins="keep" in request.POST)
        if count:
            messages.success(request, f"Relabelled {count:,} as {name}.")
        if count < len(seen):
            messages.warning(request, f"Left {len(seen) - count:,} alone that had changed since the page was loaded.")
    return redirect(next_url(request, reverse("search", query={"corpus": pk})))


def _seen(values: list[str]) -> dict[int, int | None]:
    """Signs' keys, each with the last row that the page showed for it: ``12:345 13:``."""
    found = [re.fullmatch(r"([0-9]{1,18}):([0-9]{0,18})", value) for value in " ".join(values).split()]
    if not all(found):
        raise BadInputError("reload the page and choose the signs again")
    return {int(match[1]): int(match[2]) if match[2] else None for match in found if match}


@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk, annotator__user=request.user, undone=None)
    count = relabelling.undo(request.user, batch)
    kept = batch.labels.count() - count
    messages.success(
        request, f"Put back {count:,}." + (f" Left {kept:,} that had changed again since." if kept else "")
    )
    return redirect(next_url(request, reverse("search")))
