import re
from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request

KEY = "[0-9]{1,18}"


class KeyPagination(CursorPagination):
    """Oldest first. The last page is as quick as the first, and rows that arrive meanwhile shift nothing."""

    ordering = "pk"
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def decode_cursor(self, request: Request) -> Any:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not re.fullmatch(KEY, str(cursor.position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor
