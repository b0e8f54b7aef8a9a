"""The model's side of the workbench. On a blind vignette, none of its classes, conjoins or findings is sent."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, annotator_of, vignette_for
from annotation.models import Role, SignClass
from annotation.views.workbench import refusing, whole_numbers
from annotation.work.sheets import suggestions_for
from pipeline.analysing import refresh
from pipeline.previewing import conjoins_by_class, labelled_like, previewed
from vignettes.models import Vignette


@require_safe
@refusing
def preview(request: Request, pk: int) -> HttpResponse:
    """The sentence of the open ``sign``, and that of the ``last`` one labelled."""
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    offsets = whole_numbers([request.GET.get("sign", "0"), *request.GET.getlist("last")[:1]])
    document = previewed(vignette, annotator_of(request.user), offsets)
    sentences = {(sentence := document.sentence_at(offset)).start: sentence for offset in offsets}.values()
    context = {
        "document": document,
        "blind": vignette.is_blind,
        "sentences": [(s, [] if vignette.is_blind else document.findings_in(s)) for s in sentences],
        "examples": labelled_like(request.user, vignette, offsets[0]),
    }
    return render(request, "pipeline/preview.html", context)


@require_safe
@refusing
def conjoins(request: Request, pk: int) -> HttpResponse:
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    [start] = whole_numbers([request.GET.get("sign", "")])
    if vignette.is_blind:
        return JsonResponse({})
    return JsonResponse(conjoins_by_class(vignette, annotator_of(request.user), start, request.GET.getlist("class")))


@require_POST
def suggestions(request: Request, pk: int) -> HttpResponse:
    """Those of the live model, made now if no worker has reached the vignette."""
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    if not vignette.is_blind:
        refresh(Vignette.objects.filter(pk=pk))
    return JsonResponse(suggestions_for(vignette, SignClass.objects.current_names()))
