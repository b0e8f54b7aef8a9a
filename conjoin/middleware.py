"""What holds for every view."""

from collections.abc import Mapping
from typing import Any

from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin


class NeverCached(MiddlewareMixin):
    """Nearly every answer holds clinical text, so no cache may keep one. Static files are served before this."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        add_never_cache_headers(response)
        return response


class KeysInRange(MiddlewareMixin):
    """A number in a path that SQLite could not hold names nothing."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Mapping[str, Any]) -> None:
        if any(isinstance(value, int) and value > BigIntegerField.MAX_BIGINT for value in kwargs.values()):
            raise Http404
