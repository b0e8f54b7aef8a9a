"""Confirming a purge."""

from typing import Any

from django import forms
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import Request, site_admin_only
from annotation.models import Label
from pipeline.purging import copies_of, start_purge
from vignettes.models import Corpus, Vignette


class PurgeForm(forms.Form):
    copies = forms.BooleanField(required=False, label="Purge those copies too, with their labels", label_suffix="")
    name = forms.CharField(label_suffix="", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Any, expected: str, has_copies: bool) -> None:
        super().__init__(data)
        self.expected, self.fields["name"].label = expected, f"Type “{expected}” to confirm"
        if not has_copies:
            del self.fields["copies"]

    def clean_name(self) -> None:
        if self.cleaned_data["name"].split() != self.expected.split():
            raise forms.ValidationError("That is not its name, so nothing was purged.")


@site_admin_only
def purge_vignette(request: Request, pk: int) -> HttpResponse:
    return _confirm(request, get_object_or_404(Vignette, pk=pk), Vignette.objects.filter(pk=pk), "vignette")


@site_admin_only
def purge_corpus(request: Request, pk: int) -> HttpResponse:
    return _confirm(request, get_object_or_404(Corpus, pk=pk), Vignette.objects.filter(corpus=pk), "corpus")


def _confirm(request: Request, target: Vignette | Corpus, vignettes: QuerySet[Vignette], kind: str) -> HttpResponse:
    copies = copies_of(vignettes).values_list("corpus__name").annotate(Count("pk")).order_by("corpus__name")
    form = PurgeForm(request.POST or None, str(target), bool(copies))
    if form.is_valid():
        return redirect("job", start_purge(target, request.user, copies=form.cleaned_data.get("copies", False)).pk)
    counts = {"vignettes": vignettes.count(), "labels": Label.objects.filter(sign__vignette__in=vignettes).count()}
    context = {"target": target, "kind": kind, "form": form, "copies": copies}
    return render(request, "pipeline/purge.html", context | counts)
