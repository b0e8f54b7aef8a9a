"""Making SQLite's writers take turns.

A waiting writer looks for the lock only ten times a second, so a job that writes batch after batch could keep
an annotator out until their save failed. Here a writer holds a gate while it waits, and the job's next batch
queues behind it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock

_WRITES = ("BEGIN IMMEDIATE", "BEGIN EXCLUSIVE", "INSERT", "UPDATE", "DELETE")


def take_turns(connection: BaseDatabaseWrapper, **arguments: Any) -> None:
    if connection.vendor == "sqlite" and _through_the_gate not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _through_the_gate)


def _through_the_gate(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    connection = context["connection"]
    if connection.connection.in_transaction or not sql.startswith(_WRITES):
        return execute(sql, params, many, context)
    gate = FileLock(Path(connection.settings_dict["NAME"]).with_name("writers.lock"))
    with gate.acquire(poll_interval=0.002):
        return execute(sql, params, many, context)
