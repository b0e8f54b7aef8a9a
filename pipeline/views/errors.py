"""The Errors pages: the list, confusions, notes, and how far tracing has got."""

import tempfile
from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import Request, reviewers_only
from annotation.models import Note, SignClass
from pipeline import tracing
from pipeline.engine.analysis import DEFAULT
from pipeline.error_queries import NO_CLASS, Confusion, ErrorFilter, ScopeFilter, with_notes, with_voters
from pipeline.exports.errors import error_table, note_table
from pipeline.exports.findings import Cell, write_csv
from pipeline.filters import CorpusFilter
from pipeline.models import Error, Trace
from vignettes.models import Vignette

PAGE = 20
RANKED = 12
AT_ONCE = 2  # so few outdated vignettes are traced while the page waits


@reviewers_only
def errors(request: Request) -> HttpResponse:
    form = ErrorFilter(request.user, request.GET)
    status, found = _status(form), form.errors_found()
    page = Paginator(found.values_list("pk", flat=True), PAGE).get_page(request.GET.get("page"))
    shown = with_notes(Error.objects.filter(pk__in=list(page)).in_text_order())
    context = {"page": page, "shown": with_voters(shown, request.user), "by_stage": form.by_stage()}
    return render(request, "pipeline/errors.html", status | context)


@reviewers_only
def confusions(request: Request) -> HttpResponse:
    form = ScopeFilter(request.user, request.GET)
    status, found, right = _status(form), form.confusions(), form.right_signs()
    page = Paginator(found, RANKED).get_page(request.GET.get("page"))
    context = {"page": page, "right": right.total(), "signs": right.total() + sum(each.signs for each in found)}
    return render(request, "pipeline/confusions.html", status | context | _matrix(found, right))


def _matrix(found: list[Confusion], right: dict[str, int]) -> dict[str, Any]:
    """Only the classes that occur, in the scheme's order."""
    cells = {(gold, given): signs for gold, given, signs, _ in found} | {(name, name): n for name, n in right.items()}
    names = [*SignClass.objects.values_list("name", flat=True), NO_CLASS]
    used, golds = {name for pair in cells for name in pair}, {gold for gold, _ in cells}
    columns = [name for name in names if name in used]
    rows = [(gold, [(given, cells.get((gold, given))) for given in columns]) for gold in columns if gold in golds]
    return {"columns": columns, "matrix": rows}


def _status(form: ScopeFilter) -> dict[str, Any]:
    """What every count on the page rests on: which vignettes are traced, and which are waiting."""
    system = form.chosen_system
    waiting = list(tracing.untraced(form.vignettes(), system).values_list("pk", flat=True))
    if system == DEFAULT and 0 < len(waiting) <= AT_ONCE:
        tracing.retrace(Vignette.objects.filter(pk__in=waiting), system)
        waiting = []
    seen = [each for each in form.sets if each.seen_in_training]
    return {
        "form": form,
        "system": system,
        "model": tracing.live_name(),
        "traced": Trace.objects.filter(set__in=form.sets).count(),
        "seen": Trace.objects.filter(set__in=seen).count(),
        "waiting": len(waiting),
        "job": tracing.last_job(system) if waiting else None,
    }


@reviewers_only
def tracing_status(request: Request) -> HttpResponse:
    """Polled while a job runs. The page is not reloaded under a reader, unless it had nothing on it."""
    context = _status(ScopeFilter(request.user, request.GET)) | {"polled": True}
    response = render(request, "pipeline/parts/tracing.html", context)
    if "empty" in request.GET and context["traced"]:
        response["HX-Refresh"] = "true"
    return response


@require_POST
@reviewers_only
def start_tracing(request: Request) -> HttpResponse:
    form = ScopeFilter(request.user, request.GET)
    tracing.request_tracing(form.chosen_system, form.corpora(), request.user)
    return redirect(reverse("errors", query=request.GET))


@reviewers_only
def notes(request: Request) -> HttpResponse:
    form = CorpusFilter(request.user, request.GET)
    found = _notes(form).select_related("vignette", "annotator").order_by("-pk")
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    return render(request, "pipeline/notes.html", {"form": form, "page": page})


def _notes(form: CorpusFilter) -> QuerySet[Note]:
    found = Note.objects.filter(vignette__corpus__in=form.corpora())
    return found.filter(vignette__split=form.chosen("split")) if form.chosen("split") else found


@reviewers_only
def download_errors(request: Request) -> HttpResponseBase:
    form = ErrorFilter(request.user, request.GET)
    return _download(form, "errors", error_table(form.errors_found(), form.readable))


@reviewers_only
def download_notes(request: Request) -> HttpResponseBase:
    form = CorpusFilter(request.user, request.GET)
    return _download(form, "notes", note_table(_notes(form)))


def _download(form: CorpusFilter, name: str, table: Iterator[list[Cell]]) -> HttpResponseBase:
    if not form.is_valid():
        return HttpResponse(form.errors.as_text(), "text/plain; charset=utf-8", 400)
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    write_csv(table, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.csv")
