"""The annotator's home page, and the practice round."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, corpus_for
from annotation.models import Role
from annotation.views.workbench import queue_for, refusing
from annotation.work.outbox import owner_of
from annotation.work.practice import practice_round
from annotation.work.queues import QUEUES
from annotation.work.sheets import classes_for_script
from annotation.work.workload import workload
from vignettes.document import SIGN_TYPES
from vignettes.models import Corpus


@require_safe
def annotate(request: Request) -> HttpResponse:
    rows = workload(request.user)
    context = {
        "rows": rows,
        "sign_types": SIGN_TYPES,
        "can_practise": Corpus.objects.filter(is_starter=True).exists(),
        "is_new": not any(row["own"] for row in rows),
        "owner": owner_of(request.user),
    }
    return render(request, "annotation/annotate.html", context)


@require_POST
@refusing
def start(request: Request, pk: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.ANNOTATOR)
    queue = queue_for(request.user, corpus.pk, request.POST.get("queue"))
    if vignette := queue.next_vignette():
        return redirect(reverse("workbench", args=[vignette.pk], query={"queue": queue.name}))
    messages.info(request, f"Nothing in {corpus} is waiting for you under “{QUEUES[queue.name]}”.")
    return redirect("annotate")


@require_safe
def practice(request: Request) -> HttpResponse:
    data = {"questions": practice_round(request.user), "classes": classes_for_script()}
    return render(request, "annotation/practice.html", {"data": data})
