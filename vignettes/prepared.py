"""Queries that are built once. For a few rows, building one takes ten times as long as running it."""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, ParamSpec

from django.db import connection
from django.db.models import QuerySet

_MARK = 2_000_000_000  # stand-ins for the arguments count up from here
_MOST_KEYS = 4  # in a list; a query with more is built each time

P = ParamSpec("P")


def prepared(build: Callable[P, QuerySet]) -> Callable[P, Sequence[tuple]]:
    """Turn a function that makes a ``values_list`` from keys, and lists of keys, into one that gives its rows.

    The function must pass its arguments to the query untouched, and depend on nothing else. Select only numbers,
    strings and booleans, which come as the database gives them (SQLite's booleans are 0 and 1).
    """

    @cache
    def compiled(shape: tuple[int | None, ...]) -> tuple[str, Sequence[Any]]:
        marks = iter(range(_MARK, _MARK + len(shape) * _MOST_KEYS))
        stand_ins = [next(marks) if size is None else [next(marks) for _ in range(size)] for size in shape]
        return build(*stand_ins).query.sql_with_params()  # type: ignore[arg-type, call-arg]

    @wraps(build)
    def rows(*arguments: P.args, **named: P.kwargs) -> Sequence[tuple]:
        shape = tuple(len(each) if isinstance(each, Sequence) else None for each in arguments)
        if named or any(size is not None and not 0 < size <= _MOST_KEYS for size in shape):
            return list(build(*arguments, **named))
        keys: list[Any] = [key for each in arguments for key in (each if isinstance(each, Sequence) else [each])]
        sql, parameters = compiled(shape)
        with connection.cursor() as cursor:
            cursor.execute(sql, [keys[p - _MARK] if isinstance(p, int) and p >= _MARK else p for p in parameters])
            return cursor.fetchall()

    return rows
