"""Many rows in one INSERT.

`bulk_create` cannot add to a row on conflict, and on SQLite splits at 999 values. Each statement
gives up the GIL, and beside a busy event loop takes milliseconds to get it back.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection, models

MAX_VALUES = 32_766  # in one statement: SQLite's limit


def insert(model: type[models.Model], rows: Sequence[Mapping[str, Any]], on_conflict: str) -> None:
    """Rows map the same columns to database values. In `on_conflict`, the stored row is `old`."""
    if not rows:
        return
    columns = list(rows[0])
    names = ", ".join(map(connection.ops.quote_name, columns))
    slots = f"({', '.join(['%s'] * len(columns))})"
    size = MAX_VALUES // len(columns)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} AS old ({names}) "
                f"VALUES {', '.join([slots] * len(batch))} ON CONFLICT {on_conflict}",
                [row[column] for row in batch for column in columns],
            )
