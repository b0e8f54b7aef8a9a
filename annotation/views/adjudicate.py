"""The reviewer's queue: one conflict at a time, with nobody's name on it."""

from bisect import bisect_left

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, corpora_for, corpus_for, require, reviewers_only
from annotation.curation import decisions
from annotation.curation.adjudication import KINDS, choices_for, read_choice, waiting
from annotation.models import Label, Role
from annotation.views.feedback import cleaned, faults_shown
from annotation.views.signs import SeenForm, under_review
from annotation.work.labelling import sign_to_label
from vignettes.models import Sign

UNDO_DEPTH = 50
_TRAIL = "decisions"  # in the session: the keys of the decisions that Undo would take back, latest last


class PlaceForm(forms.Form):
    """Where in the queue the reviewer is."""

    corpus = forms.IntegerField(min_value=1, max_value=10**18, required=False)
    kind = forms.ChoiceField(choices=KINDS.items(), required=False)
    at = forms.IntegerField(min_value=0, required=False)  # the first waiting sign from this key on is shown


@require_safe
@reviewers_only
def adjudicate(request: Request) -> HttpResponse:
    place, corpora = PlaceForm(request.GET), corpora_for(request.user, Role.REVIEWER)
    if not place.is_valid():
        raise BadRequest("There is no such place in the queue.")
    corpus_id, kind, at = (place.cleaned_data[name] for name in ("corpus", "kind", "at"))
    corpus = corpus_id and corpus_for(request.user, corpus_id, Role.REVIEWER)
    queues = waiting(corpora.filter(pk=corpus_id) if corpus else corpora)
    keys = queues[kind := kind or "all"]
    context = {
        "corpus": corpus,
        "kind": kind,
        "tabs": [(name, title, len(queues[name])) for name, title in KINDS.items()],
        "last": _undoable(request),
    }
    if keys:
        n = bisect_left(keys, at or 0) % len(keys)
        sign = Sign.objects.select_related("vignette__corpus").get(pk=keys[n])
        context |= under_review(sign) | {"choices": choices_for(sign), "number": n + 1, "total": len(keys)}
        context |= {"previous": keys[n - 1], "following": keys[(n + 1) % len(keys)]}
    return render(request, "annotation/adjudicate.html" + ("#queue" if request.htmx else ""), context)


def _undoable(request: Request) -> Label | None:
    mine = Label.objects.last_in_line().filter(pk__in=request.session.get(_TRAIL, []), annotator__user=request.user)
    return mine.order_by("pk").last()


@require_POST
def settle(request: Request, pk: int) -> HttpResponse:
    """Decide the sign, or only close its flags, and go on to the next."""
    sign, choice = sign_to_label(request.user, pk), request.POST.get("choice") or request.POST.get("other", "")
    require(request.user, sign.vignette.corpus_id, Role.REVIEWER)
    with faults_shown(request):
        seen = cleaned(SeenForm(request.POST))
        if "dismiss" in request.POST:
            decisions.resolve_flags(request.user, sign, seen["flags"])
        else:
            name, left, right = read_choice(choice, sign)
            label = decisions.decide(request.user, sign, name, left=left, right=right, **seen)
            request.session[_TRAIL] = [*request.session.get(_TRAIL, []), label.pk][-UNDO_DEPTH:]
        return _queue(request, pk + 1)
    return _queue(request, pk)


@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    decision = get_object_or_404(Label, pk=pk, decisive=True, annotator__user=request.user)
    with faults_shown(request):
        decisions.undo_decision(request.user, decision)
        messages.info(request, f"Took back {decision}.")
    return _queue(request, decision.sign_id)


def _queue(request: Request, at: int) -> HttpResponse:
    place = {name: value for name in ("corpus", "kind") if (value := request.GET.get(name))}
    return redirect(reverse("adjudicate", query=place | {"at": at}))
