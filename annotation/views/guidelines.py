"""The scheme as a page, and the site admin's changes to it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation import class_changes
from annotation.access import Request, site_admin_only
from annotation.curation.relabelling import batches_by, send_back
from annotation.examples import examples_by_class
from annotation.models import SignClass
from annotation.scheme import BUILT_IN
from annotation.views.feedback import cleaned, faults_shown
from vignettes.models import Corpus

EXAMPLES = 3


class DefinitionForm(forms.Form):
    meaning = forms.CharField(max_length=80, help_text="A few words, shown in the picker.")
    definition = forms.CharField(max_length=4000, widget=forms.Textarea({"rows": 4}))
    example = forms.CharField(max_length=300, required=False, help_text="Put the conjoins in square brackets.")


class NewClassForm(DefinitionForm):
    name = forms.SlugField(max_length=20, help_text="Letters, digits and hyphens. It cannot be changed later.")
    like = forms.ChoiceField(
        label="Rewrites like",
        choices=[(name, f"{name} · {definition.meaning}") for name, definition in BUILT_IN.items()],
        help_text="Its sentences are simplified as this class's are.",
    )
    level = forms.ChoiceField(choices=[("", "The same"), *((n, n) for n in class_changes.LEVELS)], required=False)
    category = forms.ChoiceField(
        choices=[("", "The same"), *((n, n) for n in class_changes.CATEGORIES)], required=False
    )
    field_order = ["name", "like", "level", "category"]


class SendBackForm(forms.Form):
    corpus = forms.ModelChoiceField(Corpus.objects.all())


@require_safe
def guidelines(request: Request) -> HttpResponse:
    classes, examples = list(SignClass.objects.all()), examples_by_class(request.user, EXAMPLES)
    groups: dict[str, list] = {"coordinator": [], "subordinator": [], "none": []}
    for sign_class in classes:
        if not sign_class.merged_into_id:
            groups[sign_class.function].append((sign_class, examples.get(sign_class.name, [])))
    context = {"groups": groups, "merged": [sign_class for sign_class in classes if sign_class.merged_into_id]}
    return render(request, "annotation/guidelines.html", context)


@site_admin_only
def add_class(request: Request) -> HttpResponse:
    form = NewClassForm(request.POST or None, label_suffix="")
    if form.is_valid():
        with faults_shown(request):
            added = class_changes.add_class(**form.cleaned_data)
            messages.success(request, f"{added} is in the picker now. It is suggested after a retrain on its labels.")
            return redirect("class", added.name)
    return render(request, "annotation/add_class.html", {"form": form})


@site_admin_only
def edit_class(request: Request, name: str) -> HttpResponse:
    sign_class, scheme = get_object_or_404(SignClass, name=name), SignClass.objects.scheme()
    form = DefinitionForm(request.POST or None, initial=forms.model_to_dict(sign_class), label_suffix="")
    if form.is_valid():
        with faults_shown(request):
            class_changes.edit_class(sign_class, **form.cleaned_data)
            messages.success(request, "Saved. If the class now covers other cases, send its labels back.")
            return redirect("class", name)
    context = {
        "class": sign_class,
        "form": form,
        "targets": {n: c for n, c in scheme.items() if name in scheme and n != name and c.sides == scheme[name].sides},
        "corpora": Corpus.objects.all(),
        "batches": batches_by(request.user)[:5],
    }
    return render(request, "annotation/class.html", context)


@require_POST
@site_admin_only
def merge_class(request: Request, name: str) -> HttpResponse:
    get_object_or_404(SignClass, name=name)
    with faults_shown(request):
        if "undo" in request.POST:
            class_changes.unmerge(name)
            messages.success(request, f"{name} is a class of its own again, with the labels that were given as {name}.")
        else:
            class_changes.merge(name, into := request.POST.get("into", ""))
            messages.success(request, f"Labels of {name} now count as {into}. Retrain for suggestions to follow.")
    return redirect("class", name)


@require_POST
@site_admin_only
def send_class_back(request: Request, name: str) -> HttpResponse:
    sign_class = get_object_or_404(SignClass.objects.in_use(), name=name)
    with faults_shown(request):
        corpus = cleaned(SendBackForm(request.POST))["corpus"]
        _, count = send_back(request.user, corpus, sign_class)
        messages.success(request, f"Labels withdrawn in {corpus}, for the queues to hand out again: {count:,}.")
    return redirect("class", name)
