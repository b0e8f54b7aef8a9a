"""Converting between our offsets, which count code points, and those of tools that count UTF-16 units."""

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Utf16:
    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in _WIDE.finditer(text)]
        self._units = [at + n for n, at in enumerate(self._points)]

    def to_units(self, at: int) -> int:
        return at + bisect_left(self._points, at)

    def to_points(self, at: object) -> object:
        """What is not a number is left for the span's own check to report."""
        return at - bisect_left(self._units, at) if isinstance(at, int | float) else at
