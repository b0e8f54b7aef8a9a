"""Editing the gazetteers."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotation.access import Request, site_admin_only
from pipeline.gazetteers import current_gazetteers, set_terms
from pipeline.models import Gazetteer
from vignettes.marking import BadInputError


@site_admin_only
def gazetteers(request: Request, kind: str = "finding") -> HttpResponse:
    lists = current_gazetteers()
    if kind not in lists:
        raise Http404
    terms = request.POST.get("terms", "\n".join(lists[kind]))
    if "terms" in request.POST:
        try:
            set_terms(kind, terms.splitlines())
        except BadInputError as fault:
            messages.error(request, f"Not saved: {fault}.")
        else:
            messages.success(request, "Saved. The change takes effect at the next retrain.")
            return redirect("gazetteer", kind)
    context = {"lists": lists, "kind": kind, "terms": terms, "edits": Gazetteer.objects.filter(kind=kind).first()}
    return render(request, "pipeline/gazetteers.html", context)
