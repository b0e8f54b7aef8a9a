"""Inserting many rows at once. ``bulk_create`` spends ten times as long in Python as the database does."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

_NEED_ADAPTING = (models.JSONField, models.DateTimeField, models.UUIDField, models.BinaryField)


def insert(
    model: type[models.Model], rows: Iterable[Mapping[str, Any]], *, replace: bool = False, keys: bool = False
) -> None:
    """Each row maps attribute names (``sign_id``) to values; a missing one takes the field's default.

    With ``replace``, a row whose primary key is taken overwrites the one that is there.
    With ``keys``, the rows bring their own automatic keys.
    """
    connection, meta = connections[DEFAULT_DB_ALIAS], model._meta
    fields = [field for field in meta.concrete_fields if keys or field is not meta.auto_field]
    defaults = {field.attname: field.get_db_prep_save(field.get_default(), connection) for field in fields}
    adapted = [field for field in fields if isinstance(field, _NEED_ADAPTING)]

    def values_of(row: Mapping[str, Any]) -> tuple:
        values = {**defaults, **row}
        for field in adapted:
            if row.get(field.attname) is not None:
                values[field.attname] = field.get_db_prep_save(row[field.attname], connection)
        return tuple(values.values())

    quote = connection.ops.quote_name
    columns = [quote(field.column) for field in fields]
    sql = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    if replace:
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
        sql += f" ON CONFLICT ({quote(meta.pk.column)}) DO UPDATE SET {updates}"
    if parameters := list(map(values_of, rows)):
        with connection.cursor() as cursor:
            cursor.executemany(sql, parameters)
