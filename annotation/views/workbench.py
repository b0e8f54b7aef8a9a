"""The workbench's page, and the requests that its script makes."""

import json
from collections.abc import Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, View, annotator_of, role_in, vignette_for
from annotation.examples import gold_examples
from annotation.models import Role, SignClass
from annotation.work.outbox import MAX_CHANGES, apply_change, owner_of
from annotation.work.queues import QUEUES, Queue
from annotation.work.sheets import classes_for_script, sheet_of
from vignettes.breaks import mend_break
from vignettes.marking import BadInputError

EXAMPLES = 3
MAX_HELD = 200


def refusing(view: View) -> View:
    """Answer bad input with its message, which the script shows."""

    @wraps(view)
    def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except BadInputError as fault:
            return HttpResponse(str(fault), "text/plain; charset=utf-8", status=400)

    return guarded


def whole_numbers(values: Iterable[str]) -> list[int]:
    values = list(values)
    if len(values) > MAX_HELD or not all(value.isdecimal() and len(value) < 10 for value in values):
        raise BadInputError("an offset or key is not a whole number")
    return [int(value) for value in values]


def json_body(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise BadInputError("the request must be a JSON object")
    return body


def queue_for(user: User, corpus_id: int, name: str | None) -> Queue:
    return Queue(name or "order", annotator_of(user), corpus_id, role_in(user, corpus_id) >= Role.REVIEWER)


@require_safe
@refusing
def workbench(request: Request, pk: int) -> HttpResponse:
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    queue = queue_for(request.user, vignette.corpus_id, request.GET.get("queue"))
    sheet = sheet_of(vignette, queue)
    if not request.accepts("text/html"):
        return JsonResponse(sheet)
    context = {
        "vignette": vignette,
        "queue": queue,
        "queue_name": QUEUES[queue.name],
        "owner": owner_of(request.user),
        "data": {"sheet": sheet, "queue": queue.name, "classes": classes_for_script()},
    }
    return render(request, "annotation/workbench.html", context)


@require_POST
@refusing
def following(request: Request, pk: int) -> HttpResponse:
    """Claim the vignette that comes after this one, so that it is there before it is needed."""
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    queue = queue_for(request.user, vignette.corpus_id, request.POST.get("queue"))
    found = queue.next_vignette(after=pk, held=[pk, *whole_numbers(request.POST.getlist("held"))])
    return JsonResponse({"sheet": found and sheet_of(found, queue)})


@require_POST
@refusing
def save(request: Request) -> HttpResponse:
    body = json_body(request)
    changes = body.get("changes")
    if not (isinstance(changes, list) and len(changes) <= MAX_CHANGES and all(isinstance(c, dict) for c in changes)):
        raise BadInputError(f"“changes” must be a list of at most {MAX_CHANGES} objects")
    if body.get("owner") != owner_of(request.user):  # someone else has since logged in on this browser
        return HttpResponse(status=403)
    return JsonResponse({"results": [apply_change(request.user, change) for change in changes]})


@require_POST
@refusing
def mend(request: Request, pk: int) -> HttpResponse:
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    [at] = whole_numbers([request.POST.get("at", "")])
    mend_break(vignette, at, wanted=request.POST.get("wanted") == "true")
    return JsonResponse({"sentences": sorted(vignette.sentences.values_list("start", "end"))})


@require_safe
@refusing
def class_examples(request: Request, pk: int) -> HttpResponse:
    """Gold examples for the picker, none of them from the open vignette."""
    vignette = vignette_for(request.user, pk, Role.ANNOTATOR)
    if (name := request.GET.get("class")) not in SignClass.objects.current_names():
        raise BadInputError("there is no such class")
    examples = gold_examples(request.user).filter(gold=name)
    examples = examples.filter(sign__vignette__split="train").exclude(sign__vignette__digest=vignette.digest)
    varied = {example.sign.vignette_id: example for example in examples.order_by("pk")[: 5 * EXAMPLES]}
    return render(request, "annotation/parts/examples.html", {"examples": list(varied.values())[:EXAMPLES]})
