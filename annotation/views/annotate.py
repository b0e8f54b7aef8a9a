"""The annotator's home page, and the practice round."""

from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, corpora_for, corpus_for
from annotation.models import Assignment, Flag, Label, Role, Standing
from annotation.outbox import owner_of
from annotation.practice import practice_round
from annotation.queues import QUEUES
from annotation.sheets import classes_for_script
from annotation.views.workbench import queue_for, refusing
from vignettes.document import SIGN_TYPES
from vignettes.models import Corpus, Sign


@require_safe
def annotate(request: Request) -> HttpResponse:
    user = request.user
    corpora = list(corpora_for(user))
    last = Assignment.objects.filter(annotator__user=user).order_by("-pk").values_list("vignette__corpus").first()
    corpora.sort(key=lambda corpus: (corpus.pk,) != last)
    flags = Flag.objects.filter(resolved=None)
    flags = flags.filter(annotator__user=user) | flags.filter(
        sign__vignette__corpus__in=corpora_for(user, Role.REVIEWER)
    )
    skips = Assignment.objects.filter(annotator__user=user, state=Assignment.State.SKIPPED)
    skips = skips.filter(Exists(Sign.objects.filter(vignette=OuterRef("vignette"), standing__gold=None)))
    counts = {
        "signs": _by_corpus(Sign.objects.all(), "vignette__corpus", corpora),
        "settled": _by_corpus(Standing.objects.exclude(gold=None), "sign__vignette__corpus", corpora),
        "own": _by_corpus(Label.objects.votes().filter(annotator__user=user), "sign__vignette__corpus", corpora),
        "flagged": _by_corpus(flags, "sign__vignette__corpus", corpora),
        "skipped": _by_corpus(skips, "vignette__corpus", corpora),
    }
    context = {
        "rows": [{"corpus": c} | {name: count.get(c.pk, 0) for name, count in counts.items()} for c in corpora],
        "sign_types": SIGN_TYPES,
        "can_practise": Corpus.objects.filter(is_starter=True).exists(),
        "is_new": not counts["own"],
        "owner": owner_of(user),
    }
    return render(request, "annotation/annotate.html", context)


def _by_corpus(rows: QuerySet, corpus: str, corpora: Sequence[Corpus]) -> dict[int, int]:
    return dict(rows.filter(**{f"{corpus}__in": corpora}).values_list(corpus).annotate(n=Count("*")).order_by())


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
