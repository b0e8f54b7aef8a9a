"""One sign: the history of its labels, its flags, and a reviewer's decision."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import Request, require, role_in
from annotation.curation import decisions
from annotation.curation.adjudication import Choice, conjoin_named
from annotation.models import Role, SignClass, Standing
from annotation.views.feedback import cleaned, faults_shown, next_url
from annotation.work.labelling import MAX_COMMENT, sign_to_label
from vignettes.models import Sign


class SeenForm(forms.Form):
    """What the reviewer was shown, so that nothing newer is overwritten or closed unread."""

    seen = forms.IntegerField(min_value=1, required=False)
    flags = forms.RegexField(r"^[0-9]{1,18}( [0-9]{1,18}){0,999}$", required=False)
    note = forms.CharField(max_length=MAX_COMMENT, required=False)

    def clean_flags(self) -> list[int]:
        return [int(key) for key in self.cleaned_data["flags"].split()]


class WordsForm(forms.Form):
    sign_class = forms.CharField(label="Class")
    left = forms.CharField(max_length=5000, required=False)
    right = forms.CharField(max_length=5000, required=False)


def under_review(sign: Sign) -> dict[str, Any]:
    """What a page needs for a reviewer to decide the sign."""
    decision = decisions.last_decision(sign)  # read first, so that it is never newer than what is shown
    standing = Standing.objects.filter(sign=sign).first()
    return {
        "sign": sign,
        "decision": decision,
        "standing": standing,
        "gold": Choice(standing.gold_id, *standing.conjoins) if standing and standing.gold_id else None,
        "open_flags": list(sign.flags.filter(resolved=None).order_by("pk")),
        "scheme": SignClass.objects.scheme(),
    }


@require_safe
def sign(request: Request, pk: int) -> HttpResponse:
    """An annotator is shown their own labels and flags, and nothing else."""
    sign = sign_to_label(request.user, pk)
    labels = sign.labels.select_related("annotator", "batch__annotator", "replaced_by").order_by("-pk")
    flags = sign.flags.select_related("annotator").order_by("-pk")
    if role_in(request.user, sign.vignette.corpus_id) >= Role.REVIEWER:
        context = under_review(sign) | {"reviews": True}
    else:
        context = {"sign": sign}
        labels = labels.filter(annotator__user=request.user, decisive=False)
        flags = flags.filter(annotator__user=request.user)
    context |= {"labels": labels, "flags": flags, "next": next_url(request)}
    return render(request, "annotation/sign.html", context)


@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    sign = sign_to_label(request.user, pk)
    require(request.user, sign.vignette.corpus_id, Role.REVIEWER)
    with faults_shown(request):
        seen = cleaned(SeenForm(request.POST))
        if "withdraw" in request.POST:
            decisions.decide(request.user, sign, None, note=seen["note"], seen=seen["seen"])
            messages.success(request, "The decision is withdrawn.")
        else:
            words, was = (
                cleaned(WordsForm(request.POST)),
                (Standing.objects.filter(sign=sign).first() or Standing()).conjoins,
            )
            left, right = (conjoin_named(words[side], sign, side, was[n]) for n, side in enumerate(("left", "right")))
            decisions.decide(request.user, sign, words["sign_class"], left=left, right=right, **seen)
            messages.success(request, f"The gold is now {words['sign_class']}.")
        if back := next_url(request):
            return redirect(back)
    return _back_to(request, sign)


@require_POST
def flags(request: Request, pk: int) -> HttpResponse:
    sign = sign_to_label(request.user, pk)
    with faults_shown(request):
        keys = cleaned(SeenForm(request.POST))["flags"]
        decisions.resolve_flags(request.user, sign, keys, resolved="reopen" not in request.POST)
    return _back_to(request, sign)


def _back_to(request: Request, sign: Sign) -> HttpResponse:
    back = next_url(request)
    return redirect(reverse("sign", args=[sign.pk], query={"next": back} if back else None))
