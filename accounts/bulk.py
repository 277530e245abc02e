"""Any number of rows in one INSERT, passed as one JSON value.

`bulk_create` cannot add to a row on conflict, and on SQLite splits at 999 values. With a
placeholder for each value, psycopg holds the GIL for half a second to read a thousand results.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from django.db import connection, models


def insert(model: type[models.Model], rows: Sequence[Mapping[str, Any]], on_conflict: str) -> None:
    """Rows map the same columns to database values. In `on_conflict`, the stored row is `old`."""
    if not rows:
        return
    table, names = model._meta.db_table, ", ".join(map(connection.ops.quote_name, rows[0]))
    if connection.vendor == "postgresql":
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
    else:
        values = ", ".join(f"json_extract(value, '$.{column}')" for column in rows[0])
        source = f"SELECT {values} FROM json_each(%s) WHERE true"  # or ON would be read as a join's
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} AS old ({names}) {source} ON CONFLICT {on_conflict}",
            [msgspec.json.encode(rows).decode()],
        )
