"""Downloading a corpus."""

import tempfile

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import FileResponse, Http404
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify

from annotation.access import Request, corpus_for
from annotation.models import Role
from pipeline.exports.corpus import FORMATS
from pipeline.models import Job
from pipeline.store import WEB_STORE, NotStoredError
from pipeline.tagging import start_tagging
from vignettes.marking import BadInputError
from vignettes.models import Corpus


def export(request: Request, pk: int, name: str = "") -> HttpResponseBase:
    corpus = corpus_for(request.user, pk, Role.REVIEWER)
    if not name:
        return render(request, "pipeline/export.html", {"corpus": corpus, "formats": FORMATS})
    try:
        result = download(corpus, name, request.user)
    except BadInputError as fault:
        messages.error(request, f"Not exported: {fault}.")
        return redirect("export", pk)
    return redirect("job", result.pk) if isinstance(result, Job) else result


def download(corpus: Corpus, name: str, user: User) -> FileResponse | Job:
    """The file, or the job that must tag the corpus first."""
    if name not in FORMATS:
        raise Http404
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    try:
        FORMATS[name].write(corpus, file, WEB_STORE)
    except NotStoredError:
        keys = list(corpus.vignettes.order_by("pk").values_list("pk", flat=True))
        return start_tagging(keys, parse=False, user=user, then=reverse("export", args=[corpus.pk, name]))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=(slugify(corpus.name) or "corpus") + FORMATS[name].ending)
