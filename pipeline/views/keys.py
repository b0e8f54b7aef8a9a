"""The editor of finding keys."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from annotation.access import Request, vignette_for
from annotation.models import Role
from annotation.views.workbench import json_body, refusing
from annotation.work.key_editing import makes_gold, save_key
from annotation.work.sheets import passage
from pipeline.key_drafts import key_drafts
from vignettes.document import SECTIONS


@require_http_methods(["GET", "HEAD", "POST"])
@refusing
def key_editor(request: Request, pk: int) -> HttpResponse:
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    if request.method == "POST":
        return JsonResponse({"seen": save_key(request.user, vignette, json_body(request)).pk})
    sheet = passage(vignette.text, vignette.sentences.values_list("start", "end"))
    context = {
        "vignette": vignette,
        "makes_gold": makes_gold(request.user, vignette),
        "sections": SECTIONS,
        "data": {"sheet": sheet, "drafts": key_drafts(request.user, vignette), "sections": SECTIONS},
        "next": vignette.corpus.vignettes.filter(pk__gt=pk).order_by("pk").values_list("pk", flat=True).first(),
    }
    return render(request, "pipeline/key_editor.html", context)
