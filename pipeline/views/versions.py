"""The Models page: retraining, each version's record, promotion and rolling back."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import Request, corpora_for, reviewers_only, site_admin_only
from annotation.models import Role
from pipeline import retraining
from pipeline.charts import line_chart
from pipeline.engine.evaluation.corpus_tables import settings_tables
from pipeline.models import Job, ModelVersion, Promotion
from pipeline.table_formats import laid_out
from pipeline.trials import Trial
from pipeline.versions import live_version
from vignettes.models import Corpus, Sign

PAGE = 20
CHANGES_PAGE = 25


class RetrainForm(forms.Form):
    corpora = forms.ModelMultipleChoiceField(
        Corpus.objects.all(),
        widget=forms.CheckboxSelectMultiple,
        initial=Corpus.objects.all,
        label="Learn from the gold labels of",
        label_suffix="",
        error_messages={"required": "Choose at least one corpus to learn from."},
    )
    search = forms.BooleanField(
        required=False,
        label="Search for the paper's best features and settings",
        label_suffix="",
        help_text="Takes minutes instead of seconds, and changes only the mbl and hybrid classifiers.",
    )


@reviewers_only
def models(request: Request) -> HttpResponse:
    page = Paginator(ModelVersion.objects.select_related("user"), PAGE).get_page(request.GET.get("page"))
    rows = [(version, Trial(**version.scores)) for version in page]
    jobs = Job.objects.visible_to(request.user)
    context = {
        "page": page,
        "rows": rows,
        "chart": _accuracy_chart(rows),
        "live": live_version(),
        "can_roll_back": Promotion.objects.exists(),
        "previous": retraining.previous_version(),
        "form": RetrainForm(),
        "job": jobs.filter(only=retraining.ONLY).first(),
        "analysing": Job.objects.active().exclude(only=retraining.ONLY).count(),
    }
    return render(request, "pipeline/models.html", context)


def _accuracy_chart(rows: list[tuple[ModelVersion, Trial]]) -> str:
    scored = [(version, trial) for version, trial in reversed(rows) if trial.signs]
    series = {
        "The version": [(n, trial.accuracy or 0) for n, (_, trial) in enumerate(scored)],
        "The one that was live, on the same signs": [(n, t.rival_accuracy or 0) for n, (_, t) in enumerate(scored)],
    }
    names: dict[float, str] = {n: str(version) for n, (version, _) in enumerate(scored)}
    return line_chart("Accuracy across versions", series, x_labels=names, width=900)


@require_POST
@site_admin_only
def retrain(request: Request) -> HttpResponse:
    form = RetrainForm(request.POST)
    if "all" in request.POST:
        retraining.start_retrain(user=request.user)
    elif form.is_valid():
        retraining.start_retrain(form.cleaned_data["corpora"], search=form.cleaned_data["search"], user=request.user)
    else:
        messages.error(request, str(form.errors["corpora"][0]))
    return redirect("models")


@require_POST
@site_admin_only
def promote(request: Request, pk: int | None = None) -> HttpResponse:
    """The page names the version even to roll back, so that a second click changes nothing."""
    chosen = None if pk is None else get_object_or_404(ModelVersion, pk=pk)
    retraining.promote(chosen, request.user)
    messages.success(request, f"{chosen or 'The shipped model'} is live. Vignettes are being analysed again.")
    return redirect("models")


@reviewers_only
def version(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(ModelVersion, pk=pk)
    trial, shown = Trial(**found.scores), "broke" if request.GET.get("show") == "broke" else "fixed"
    page = Paginator(getattr(trial, shown), CHANGES_PAGE).get_page(request.GET.get("page"))
    readable = corpora_for(request.user, Role.REVIEWER)
    signs = Sign.objects.filter(vignette__corpus__in=readable).select_related("vignette").in_bulk([c[0] for c in page])
    context = {
        "version": found,
        "trial": trial,
        "is_live": found == live_version(),
        "corpora": found.corpora.filter(pk__in=readable),
        "tables": [(table["title"], laid_out(table)) for table in settings_tables(found.settings)],
        "shown": shown,
        "page": page,
        "changes": [(signs[sign], *classes) for sign, *classes in page if sign in signs],
    }
    return render(request, "pipeline/version.html", context)
