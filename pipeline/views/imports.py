"""Importing by upload or paste, with a preview."""

import io
import zipfile

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import Request, corpora_for, highest_role
from annotation.formats.records import MAX_FILE, check_size
from annotation.import_plan import Verdict
from annotation.importing import corpus_name
from annotation.models import Role
from pipeline.models import Upload
from pipeline.uploads import plan_for, save_upload, start_import
from vignettes.marking import BadInputError
from vignettes.models import MAX_NAME

SHOWN = 100  # rows of each list in the preview


class ImportForm(forms.Form):
    corpus = forms.CharField(max_length=MAX_NAME, widget=forms.TextInput({"list": "corpora", "autocomplete": "off"}))
    pasted = forms.CharField(required=False, widget=forms.Textarea({"rows": 7}), label="Or paste text")
    format = forms.ChoiceField(
        required=False,
        label="In plain text, a vignette is",
        choices=[("", "the whole file or paste"), ("paragraphs", "each paragraph"), ("lines", "each line")],
    )
    text_column = forms.CharField(
        required=False, max_length=100, help_text="If it is not named text, note, vignette or question."
    )
    split_by = forms.CharField(
        required=False,
        max_length=100,
        label="Column to split by",
        help_text="Rows that share its value, such as a patient, go to training or test together.",
    )
    annotator = forms.CharField(
        required=False, max_length=150, help_text="Store the file's labels as this person's. Otherwise they are gold."
    )


def import_page(request: Request) -> HttpResponse:
    if highest_role(request.user) < Role.ADMIN:
        raise PermissionDenied("Importing needs the admin role in a corpus.")
    corpora = corpora_for(request.user, Role.ADMIN)
    form = ImportForm(request.POST or None, label_suffix="", initial={"corpus": request.GET.get("corpus", "")})
    if form.is_valid():
        options = dict(form.cleaned_data)
        try:
            name = corpus_name(options.pop("corpus"))
            if not request.user.is_superuser and not corpora.filter(name=name).exists():
                raise BadInputError("choose a corpus that you are an admin of; only a site admin can start a new one")
            upload = save_upload(request.user, name, *_content(request, options.pop("pasted")), options)
            return redirect("import_preview", upload.pk)
        except BadInputError as fault:
            form.add_error(None, f"Not read: {fault}.")
    return render(request, "pipeline/import.html", {"form": form, "corpora": corpora, "limit": MAX_FILE >> 20})


def _content(request: Request, pasted: str) -> tuple[str, bytes]:
    """Several files are packed as one ZIP."""
    files = request.FILES.getlist("files")
    check_size(sum(file.size or 0 for file in files))
    if bool(files) == bool(pasted):
        raise BadInputError("choose files or paste text, one or the other")
    if pasted:
        return "pasted text", pasted.replace("\r\n", "\n").encode()
    if len(files) == 1:
        return str(files[0].name), files[0].read()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for file in files:
            if file.name in archive.namelist() or str(file.name).lower().endswith(".zip"):
                raise BadInputError("a ZIP must be uploaded on its own, and no two files may have the same name")
            archive.writestr(str(file.name), file.read())
    return f"{len(files)} files.zip", packed.getvalue()


def import_preview(request: Request, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk, user=request.user)
    if "discard" in request.POST:
        upload.delete()
        return redirect("import")
    if request.method == "POST":
        return redirect("job", start_import(upload, "skip_refused" in request.POST).pk)
    try:
        plan = plan_for(upload)
    except BadInputError as fault:
        upload.delete()
        messages.error(request, f"Not read: {fault}.")
        return redirect("import")
    added = [Verdict(place, f"{id} · {plan.openings.get(id, '')} …") for place, id in plan.added]
    groups = [("Refused", plan.refused), ("Skipped", plan.skipped), ("To be added", added)]
    lists = [(title, rows[:SHOWN], len(rows[SHOWN:])) for title, rows in groups if rows]
    return render(request, "pipeline/import_preview.html", {"upload": upload, "plan": plan, "lists": lists})
