"""What a load balancer or monitor asks."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from pipeline.models import Worker


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """People can label without a worker, so only a database that does not answer makes it fail."""
    try:
        return JsonResponse({"database": True, "worker": Worker.objects.alive().exists()})
    except Error:
        return JsonResponse({"database": False, "worker": False}, status=503)
