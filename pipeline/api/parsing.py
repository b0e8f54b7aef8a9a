"""Reading a request's body."""

import json
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import BaseParser

from vignettes.marking import is_storable


class TooLarge(APIException):
    status_code = 413


class CheckedJSONParser(BaseParser):
    """Refuses at once what is too large, and what one of the databases could not store."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise TooLarge(f"The request is over the limit of {limit // 2**20} MB.")
        try:
            if is_storable(data := json.loads(body)):
                return data
        except json.JSONDecodeError as fault:
            raise ParseError(f"This is not JSON: {fault}.") from None
        except (ValueError, RecursionError):
            pass
        raise ParseError("The JSON must be UTF-8, with no NUL, half of a character, endless number or deep nesting.")
