"""Starting, reading and downloading evaluation reports."""

from collections import defaultdict
from collections.abc import Sequence

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString

from annotation.access import Request, corpora_for, reviewers_only
from annotation.models import Role
from pipeline.charts import line_chart
from pipeline.engine.evaluation.tables import CURVES, Table
from pipeline.models import Report
from pipeline.reports import MOST_TEST, MOST_TRAINING, evaluations_under_way, start_evaluation
from pipeline.table_formats import DOWNLOADS, NO_CASES, laid_out
from vignettes.models import Corpus


class EvaluationForm(forms.Form):
    corpora = forms.ModelMultipleChoiceField(
        Corpus.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one corpus."},
    )

    def __init__(self, request: Request) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        field = self.fields["corpora"]
        assert isinstance(field, forms.ModelMultipleChoiceField)
        field.queryset = corpora = corpora_for(request.user, Role.REVIEWER)
        field.initial = [corpus for corpus in corpora if not corpus.is_starter] or corpora


@reviewers_only
def reports(request: Request) -> HttpResponse:
    form = EvaluationForm(request)
    if form.is_valid():
        return redirect("job", start_evaluation(form.cleaned_data["corpora"], request.user).pk)
    listed = Report.objects.visible_to(request.user).defer("tables").order_by("-pk")
    context = {
        "form": form,
        "jobs": evaluations_under_way(request.user),
        "page": Paginator(listed.prefetch_related("corpora", "user"), 20).get_page(request.GET.get("page")),
        "most": {"training": MOST_TRAINING, "test": MOST_TEST},
    }
    return render(request, "pipeline/reports.html", context)


@reviewers_only
def report(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Report.objects.visible_to(request.user), pk=pk)
    tables = [
        table | {"shown": laid_out(table), "charts": _charts(table) if table["name"] == CURVES else []}
        for table in found.tables
    ]
    return render(request, "pipeline/report.html", {"report": found, "tables": tables, "no_cases": NO_CASES})


@reviewers_only
def report_table(request: Request, pk: int, name: str, suffix: str) -> HttpResponse:
    tables = {t["name"]: t for t in get_object_or_404(Report.objects.visible_to(request.user), pk=pk).tables}
    if name not in tables or suffix not in DOWNLOADS:
        raise Http404
    write, media_type = DOWNLOADS[suffix]
    headers = {"Content-Disposition": content_disposition_header(True, f"report-{pk}-{name}.{suffix}")}
    return HttpResponse(write(tables[name]), content_type=f"{media_type}; charset=utf-8", headers=headers)


def _charts(curves: Table) -> Sequence[SafeString]:
    """One for each type of sign, all on the same scale."""
    series: dict = defaultdict(lambda: defaultdict(list))
    for kind, size, *accuracies in curves["rows"]:
        for system, accuracy in zip(curves["columns"][2:], accuracies, strict=True):
            series[kind][system].append((size, accuracy))
    return [line_chart(kind, lines, x_title="Training signs", y_range=(0, 1)) for kind, lines in series.items()]
