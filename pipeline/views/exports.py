"""Downloading a corpus."""

import tempfile

from django.contrib import messages
from django.http import FileResponse, Http404
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify

from annotation.access import Request, corpus_for
from annotation.models import Role
from pipeline.exports.corpus import FORMATS
from pipeline.store import WEB_STORE, NotStoredError
from pipeline.tagging import start_tagging
from vignettes.marking import BadInputError


def export(request: Request, pk: int, name: str = "") -> HttpResponseBase:
    corpus = corpus_for(request.user, pk, Role.REVIEWER)
    if not name:
        return render(request, "pipeline/export.html", {"corpus": corpus, "formats": FORMATS})
    if name not in FORMATS:
        raise Http404
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    try:
        FORMATS[name].write(corpus, file, WEB_STORE)
    except NotStoredError:
        keys = list(corpus.vignettes.order_by("pk").values_list("pk", flat=True))
        return redirect("job", start_tagging(keys, parse=False, user=request.user, then=request.path).pk)
    except BadInputError as fault:
        messages.error(request, f"Not exported: {fault}.")
        return redirect("export", pk)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=(slugify(corpus.name) or "corpus") + FORMATS[name].ending)
