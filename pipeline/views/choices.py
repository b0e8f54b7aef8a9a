"""The simple sentences that one choice of label would lead to, for a reviewer who is deciding."""

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.access import Request, require
from annotation.curation.adjudication import read_choice
from annotation.documents import gold_documents
from annotation.models import Role
from annotation.work.labelling import sign_to_label
from pipeline.engine.analysis import analyze
from pipeline.store import STORE
from pipeline.versions import live_model, with_current_classes
from vignettes.document import Step
from vignettes.marking import BadInputError


@require_safe
def choice(request: Request, pk: int) -> HttpResponse:
    """The other signs of the sentence have their gold, or else the model's labels."""
    sign = sign_to_label(request.user, pk)
    require(request.user, sign.vignette.corpus_id, Role.REVIEWER)
    try:
        chosen = read_choice(request.GET.get("choice") or request.GET.get("other", ""), sign)
    except BadInputError:
        raise BadRequest("That is not a class with its conjoins.") from None
    model, [document] = with_current_classes(live_model()), gold_documents([sign.vignette])
    if chosen.name not in model.scheme:
        raise BadRequest("There is no such class.")
    marked = next(other for other in document.signs if other.start == sign.start)
    marked.label, marked.left, marked.right = chosen
    [analysed] = analyze([document], model, store=STORE, keep_labels=True)
    sentence = analysed.sentence_at(sign.start)
    return render(
        request, "pipeline/parts/choice.html", {"sentence": sentence, "why": _why_whole(sentence.steps, sign.start)}
    )


def _why_whole(step: Step | None, start: int) -> str | None:
    """The reason that the sentence was not split at the sign, if it was not."""
    if step is None:
        return None
    return dict(step.kept).get(start) or next(filter(None, (_why_whole(child, start) for child in step.children)), None)
