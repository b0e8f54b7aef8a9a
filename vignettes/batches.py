"""Going through many rows a few at a time, so that memory stays flat and no write holds the database long."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db import models

BATCH = 200

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)


def chunks(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def in_batches(queryset: models.QuerySet[M], size: int = BATCH) -> Iterator[list[M]]:
    """The rows in order of their keys, with no cursor left open between batches."""
    for keys in chunks(list(queryset.order_by("pk").values_list("pk", flat=True)), size):
        yield list(queryset.filter(pk__in=keys).order_by("pk"))
