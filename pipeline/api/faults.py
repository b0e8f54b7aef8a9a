"""The app's own refusals, as HTTP answers."""

from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.labels import StaleLabelError
from vignettes.marking import BadInputError


def answer_fault(fault: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(fault, BadInputError):
        return Response({"detail": str(fault)}, 400)
    if isinstance(fault, StaleLabelError):
        return Response({"detail": str(fault), "current": fault.current and fault.current.pk}, 409)
    return exception_handler(fault, context)
