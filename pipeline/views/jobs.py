"""Watching and cancelling a job."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import Request
from pipeline import jobs
from pipeline.models import Job


def job(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Job.objects.visible_to(request.user), pk=pk)
    response = render(request, "pipeline/job.html" + "#progress" * bool(request.htmx), {"job": found})
    if request.htmx and not found.is_active:
        response["HX-Refresh"] = "true"  # the rest of the page shows what the job made
    return response


@require_POST
def cancel_job(request: Request, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(Job.objects.visible_to(request.user), pk=pk))
    return redirect("job", pk)
