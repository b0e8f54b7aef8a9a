"""One sentence under review: a system beside the key, each error with its cause, and what can be done about it."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from annotation.access import Request, role_in, vignette_for
from annotation.curation import notes
from annotation.labels import StaleLabelError
from annotation.models import Label, Role, SignClass, Standing
from annotation.models.notes import REWRITE
from annotation.work.labelling import sign_to_label
from pipeline import remedies, tracing
from pipeline.comparing import Side, comparisons
from pipeline.engine.analysis import DEFAULT, SYSTEMS, System
from pipeline.engine.contextual import trained_on
from pipeline.engine.passages import Passage
from pipeline.error_queries import Shown, categories_in, with_notes, with_voters
from pipeline.gazetteers import current_gazetteers
from pipeline.store import WEB_STORE, NotStoredError
from pipeline.tagging import tagging_for
from pipeline.versions import live_version
from vignettes.document import Span
from vignettes.marking import BadInputError
from vignettes.models import Vignette

_KEY: dict[str, Any] = {"min_value": 0, "max_value": 2**62, "required": False}


class SpanField(forms.RegexField):
    def __init__(self) -> None:
        super().__init__(r"^[0-9]{1,9}-[0-9]{1,9}\Z", required=False)

    def clean(self, value: Any) -> Span | None:
        start, _, end = super().clean(value).partition("-")
        return (int(start), int(end)) if end else None


class ActionForm(forms.Form):
    """The fields of every small form on the page. The functions that they go to check what they mean."""

    action = forms.ChoiceField(choices=[(name, name) for name in ("gold", "term", "note", "remove")])
    target = forms.IntegerField(**_KEY)  # a sign, or a note
    seen = forms.IntegerField(**_KEY)
    span, left, right = SpanField(), SpanField(), SpanField()
    name = forms.CharField(required=False)  # of a class, a gazetteer or a note's subject
    category, text = forms.CharField(required=False), forms.CharField(required=False)
    rewrite = forms.CharField(required=False, max_length=20_000)


@require_http_methods(["GET", "HEAD", "POST"])
def sentence(request: Request, pk: int, offset: int) -> HttpResponse:
    vignette = vignette_for(request.user, pk, Role.REVIEWER)
    system = SYSTEMS.get(request.GET.get("system") or str(DEFAULT))
    if not system or offset >= len(vignette.text):
        raise Http404
    if request.method == "POST":
        _act(request, vignette)
        return redirect(request.get_full_path())
    context: dict[str, Any] = {"vignette": vignette, "system": system}
    try:
        context |= _review(request, vignette, offset, system)
    except NotStoredError:
        context["job"] = tagging_for([pk], [system], request.user, request.path + "?" + urlencode({"system": system}))
    except BadInputError as fault:
        context["fault"] = str(fault)
    return render(request, "pipeline/sentence.html", context)


def _review(request: Request, vignette: Vignette, offset: int, system: System) -> dict[str, Any]:
    side = Side(system, live_version())
    tracing.retrace(Vignette.objects.filter(pk=vignette.pk), system, WEB_STORE)
    [rows] = comparisons([vignette], [side])
    row = next((row for row in rows if offset < row.key.sentence.end), rows[-1])
    [passage] = row.sides
    within = {"start__gte": passage.sentence.start, "start__lt": passage.sentence.end}
    found = vignette.errors.filter(set__system=str(system), set__model=side.model_name, **within)
    shown = with_voters(with_notes(found.in_text_order()), request.user)
    own_notes = list(vignette.notes.filter(**within).select_related("annotator").order_by("pk"))
    return {
        "side": side,
        "row": row,
        "passage": passage,
        "seen": system.uses_encoder and trained_on(vignette.digest),
        "notes": own_notes,
        "rejected": {note.rewrite for note in own_notes if note.subject == REWRITE},
        "categories": sorted({*notes.CATEGORIES, *categories_in([vignette.corpus_id])}),
        "is_admin": role_in(request.user, vignette.corpus_id) >= Role.ADMIN,
        **_remedies(vignette, passage, shown),
    }


def _remedies(vignette: Vignette, passage: Passage, shown: Sequence[Shown]) -> dict[str, Any]:
    """Each error with what its forms need: the sign's gold and the system's own view of it, or the terms to offer."""
    gold = {each.sign.start: each for each in Standing.objects.filter(sign__vignette=vignette).select_related("sign")}
    signs = [*gold.values(), *(voter.example for each in shown for voter in each.voters if voter.example)]
    decisions = Label.objects.last_in_line().filter(sign__in=[each.pk for each in signs], decisive=True)
    last = dict(decisions.values_list("sign", "pk"))
    for each in signs:
        each.seen = last.get(each.pk, "")  # type: ignore[attr-defined]  # so that no form overwrites a later decision
    listed, output = current_gazetteers(), {sign.start: sign for sign in passage.signs}
    cases = []
    for one in shown:
        error, kind = one.error, one.error.kind.removesuffix("s")
        words = [(vignette.text[start:end], f"{start}-{end}") for start, end in error.expected_spans if kind in listed]
        terms = [(term, span, kind, " ".join(term.lower().split()) in listed[kind]) for term, span in words]
        cases.append({"shown": one, "gold": gold.get(error.start), "output": output.get(error.start), "terms": terms})
    return {
        "cases": cases,
        "classes": list(SignClass.objects.in_use().values_list("name", "meaning")),
        "lends_terms": remedies.may_lend_terms(vignette),
    }


def _act(request: Request, vignette: Vignette) -> None:
    form = ActionForm(request.POST)
    try:
        if not form.is_valid():
            raise BadInputError(f"the form has a bad {next(iter(form.errors))}")
        messages.success(request, _perform(request, vignette, **form.cleaned_data))
    except BadInputError as fault:
        messages.error(request, f"Nothing was changed: {fault}.")
    except StaleLabelError:
        messages.error(request, "Nothing was changed: someone decided that sign after you opened this page.")


def _perform(request: Request, vignette: Vignette, action: str, name: str, span: Span, **sent: Any) -> str:
    user = request.user
    if action == "gold":
        remedies.mend_gold(user, sign_to_label(user, sent["target"]), name, sent["left"], sent["right"], sent["seen"])
        return f"The gold is now {name}. The model learns from training labels at the next retrain."
    if action == "term":
        remedies.add_term_from(user, vignette, span, name)
        return f"The term is in the {name} gazetteer, and takes effect at the next retrain."
    if action == "note":
        notes.add_note(
            user, vignette, span, name, category=sent["category"], text=sent["text"], rewrite=sent["rewrite"]
        )
        return "The rewrite is marked as wrong." if name == REWRITE else "The note is saved."
    notes.remove_note(user, get_object_or_404(vignette.notes, pk=sent["target"]))
    return "The note is removed."
