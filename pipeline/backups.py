"""Backing a whole site up, and restoring it on either kind of database.

A backup is a ZIP: a manifest that names each table's columns, and a file of JSON rows for each table.
Rows are matched to tables and columns by name, so a later release fills its new columns with their defaults.
A release that renames or drops one must raise FORMAT, and translate older backups as they are read.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from typing import IO, Any

from django.apps import apps
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import IntegrityError, connection, models, transaction
from django.utils import timezone

from pipeline.engine.store import Progress, quiet
from vignettes.bulk import insert
from vignettes.marking import BadInputError

FORMAT = 1
MANIFEST = "conjoin-backup.json"
ROWS_AT_ONCE = 500

Table = type[models.Model]

_LEFT_OUT = ("axes.", "sessions.", "django_tasks_database.", "pipeline.computed", "pipeline.worker")
_IN_AN_EMPTY_SITE = ("contenttypes.contenttype", "auth.permission", "annotation.signclass")


def _all_tables() -> dict[str, Table]:
    return {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}


def kept_tables() -> dict[str, Table]:
    """All but logins, the processes' own state, and what can be computed again."""
    return {name: model for name, model in _all_tables().items() if not name.startswith(_LEFT_OUT)}


def kept_columns(model: Table) -> list[str]:
    """A link to a table that is left out comes back empty."""
    fields = model._meta.concrete_fields
    return [f.attname for f in fields if not (f.related_model and f.related_model not in kept_tables().values())]


def site_is_empty() -> bool:
    return not any(m._base_manager.exists() for name, m in kept_tables().items() if name not in _IN_AN_EMPTY_SITE)


def _rows_at_once(model: Table) -> int:
    """A model version or an upload may be many megabytes."""
    return 1 if any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields) else ROWS_AT_ONCE


def write_backup(out: IO[bytes], progress: Progress = quiet) -> None:
    tables, listed = kept_tables(), {}
    with _snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for n, (name, model) in enumerate(tables.items()):
            progress("Backing up", n / len(tables))
            if model._base_manager.exists():
                listed[name] = kept_columns(model)
                with archive.open(f"{name}.jsonl", "w", force_zip64=True) as file:
                    _write_rows(model, listed[name], file)
        about = {"format": FORMAT, "release": version("conjoin"), "made": timezone.now().isoformat()}
        archive.writestr(MANIFEST, json.dumps(about | {"tables": listed}, indent=1))


def _write_rows(model: Table, columns: list[str], file: IO[bytes]) -> None:
    size, encode = _rows_at_once(model), json.JSONEncoder(default=_as_json).encode
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(size)
    while part := list(islice(rows, size)):
        file.write("".join(encode(row) + "\n" for row in part).encode())


def _as_json(value: object) -> str:
    """As each field's ``to_python`` reads it. Django's own encoder would drop the microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _snapshot() -> Iterator[None]:
    """One moment of the site, which keeps no writer waiting."""
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def is_backup(file: IO[bytes]) -> bool:
    return zipfile.is_zipfile(file) and MANIFEST in zipfile.ZipFile(file).namelist()


def restore_backup(file: IO[bytes], progress: Progress = quiet) -> None:
    """Put the backup in place of all that the site holds. If it fails, the site is left as it was."""
    try:
        if not is_backup(file):
            raise BadInputError("this is not a whole Conjoin backup")
        with zipfile.ZipFile(file) as archive, transaction.atomic():
            _restore(archive, _checked_tables(json.loads(archive.read(MANIFEST))), progress)
    except BadInputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, IntegrityError) as fault:
        raise BadInputError(f"the backup is damaged ({type(fault).__name__}); nothing was changed") from None


def _checked_tables(manifest: dict[str, Any]) -> dict[str, list[str]]:
    tables = kept_tables()
    if manifest["format"] > FORMAT or not all(
        name in tables and set(columns) <= set(kept_columns(tables[name]))
        for name, columns in manifest["tables"].items()
    ):
        raise BadInputError(f"the backup is from Conjoin {manifest['release']}, and holds more than this release knows")
    return manifest["tables"]


def _restore(archive: zipfile.ZipFile, listed: dict[str, list[str]], progress: Progress) -> None:
    tables = _all_tables()
    _execute(connection.ops.sql_flush(no_style(), [model._meta.db_table for model in tables.values()]))
    for n, (name, columns) in enumerate(listed.items()):
        progress("Restoring", n / len(listed))
        with archive.open(f"{name}.jsonl") as file:
            rows = _read_rows(tables[name], columns, file)
            while part := list(islice(rows, _rows_at_once(tables[name]))):
                insert(tables[name], part, keys=True)
    _execute(connection.ops.sequence_reset_sql(no_style(), list(tables.values())))
    emit_post_migrate_signal(0, False, connection.alias)  # adds the classes and permissions that are new since


def _read_rows(model: Table, columns: list[str], file: IO[bytes]) -> Iterator[dict[str, Any]]:
    spelt = (models.BinaryField, models.DateField, models.UUIDField)
    fields = [field for field in model._meta.concrete_fields if isinstance(field, spelt) and field.attname in columns]
    for line in file:
        row = dict(zip(columns, json.loads(line), strict=True))
        yield row | {field.attname: field.to_python(row[field.attname]) for field in fields}


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
