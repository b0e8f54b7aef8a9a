"""The agreement page."""

import re
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.access import Request, corpus_for
from annotation.agreement.figures import Agreement
from annotation.agreement.sway import sway
from annotation.models import Role

TABS = {"overview": "Overview", "classes": "Signs and classes", "conjoins": "Conjoins", "confusions": "Confusions"}
COMMONEST = 8


@require_safe
def agreement(request: Request, pk: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.REVIEWER)
    tab, between = request.GET.get("show", "overview"), request.GET.get("between", "")
    if tab not in TABS or not re.fullmatch(r"([0-9]{1,18},[0-9]{1,18})?", between):
        raise BadRequest("There is no such part of the agreement page.")
    found = Agreement(corpus, [int(key) for key in between.split(",") if key])
    context = {"corpus": corpus, "agreement": found, "tabs": TABS, "tab": tab, "between": between}
    if tab == "overview":
        context["sway"] = sway(found)
    elif tab == "confusions":
        context |= _confusions(found)
    return render(request, "annotation/agreement.html", context)


def _confusions(found: Agreement) -> dict[str, Any]:
    """The lower half of the matrix, since neither of two annotators comes first."""
    cells = found.confusions()
    names = [c.name for c in found.votes.classes if any(c.name in pair for pair in cells)]
    disputes = sorted((cell for cell in cells.items() if len(set(cell[0])) == 2), key=lambda cell: -cell[1])
    matrix = [
        (row, [(column, cells.get((row, column))) for column in names[: n + 1]], len(names) - n - 1)
        for n, row in enumerate(names)
    ]
    return {"names": names, "matrix": matrix, "commonest": disputes[:COMMONEST]}
