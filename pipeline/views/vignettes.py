"""Reading vignettes: the list, and each one beside its simple sentences and templates."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render

from annotation.access import Request, reviewers_only, vignette_for
from annotation.documents import gold_documents
from annotation.models import Role
from annotation.models.notes import REWRITE
from pipeline.engine.contextual import trained_on
from pipeline.engine.gold_analysis import following_gold
from pipeline.engine.passages import passages_of
from pipeline.filters import VignetteFilter
from pipeline.store import STORE
from pipeline.versions import live_model, with_current_classes
from vignettes.models import Vignette

PAGE = 30


@reviewers_only
def vignettes(request: Request) -> HttpResponse:
    form = VignetteFilter(request.user, request.GET)
    page = Paginator(form.vignettes().values_list("pk", flat=True), PAGE).get_page(request.GET.get("page"))
    shown = Vignette.objects.filter(pk__in=list(page)).select_related("corpus").order_by("pk")
    counted = shown.annotate(
        sign_count=Count("signs"), gold_count=Count("signs", filter=Q(signs__standing__gold__isnull=False))
    )
    rows = [(each, trained_on(each.digest)) for each in counted]
    return render(request, "pipeline/vignettes.html", {"form": form, "page": page, "rows": rows})


def vignette(request: Request, pk: int) -> HttpResponse:
    found, model = vignette_for(request.user, pk, Role.REVIEWER), with_current_classes(live_model())
    [gold] = gold_documents([found])
    [document] = following_gold([gold], model, STORE)
    siblings = found.corpus.vignettes.order_by("pk").values_list("pk", flat=True)
    context = {
        "vignette": found,
        "model": model.name,
        "passages": passages_of(document),
        "gold_count": sum(sign.label is not None for sign in gold.signs),
        "sign_count": len(gold.signs),
        "rejected": set(found.notes.filter(subject=REWRITE).values_list("rewrite", flat=True)),
        "seen": trained_on(found.digest),
        "previous": siblings.filter(pk__lt=pk).last(),
        "next": siblings.filter(pk__gt=pk).first(),
    }
    return render(request, "pipeline/vignette.html", context)
