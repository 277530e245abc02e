"""Copies the data folder's SQLite database into PostgreSQL: whole, or not at all.

Rows keep their ids, and sequences go on from the highest id that was ever used, since a token or a
result may still carry that of a closed lobby. The SQLite file is only read.
"""

import sqlite3
from contextlib import closing
from typing import Any

import psycopg
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection, models, transaction
from django.db.migrations.recorder import MigrationRecorder

from accounts.models import BlockedWord
from lobbies.models import Preset, Worker
from orbgame.server import preparation

# The driver holds whatever PostgreSQL has yet to read, so each COPY is kept to a few megabytes.
ROWS_PER_COPY = 20_000
BLOBS_PER_COPY = 20  # replays and checkpoints

# What a site has before anyone has used it.
_REPLACEABLE = (BlockedWord, ContentType, Permission, Preset, Session, Worker)


class Command(BaseCommand):
    help = "Copies the SQLite database in the data folder to the unused PostgreSQL at DATABASE_URL."

    def handle(self, *args: Any, **options: Any) -> None:
        file = settings.ORBGAME_DATA_DIR / "orbgame.sqlite3"
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database to move to.")
        if not file.exists():
            raise CommandError(f"There is no {file}. Give its folder with --data-dir.")
        try:
            lock = preparation.claim_data_folder()
        except ImproperlyConfigured:
            raise CommandError(f"Stop the Orbgame that is running on {file.parent}.") from None
        try:
            preparation.migrate()
            with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as source:
                self._move(source)
        except (DatabaseError, psycopg.Error, sqlite3.Error) as error:
            raise CommandError(f"Nothing was moved: {error}") from None
        finally:
            lock.release()
        self.stdout.write("Moved. Start Orbgame with this DATABASE_URL.")
        key = file.with_name("secret-key")
        if key.exists() and key.read_text().strip() != settings.SECRET_KEY:
            self.stderr.write(
                f"ORBGAME_SECRET_KEY differs from the key in {key}. Use the one that the old site "
                "had, or everyone will be signed out and lose their seat."
            )

    @transaction.atomic
    def _move(self, source: sqlite3.Connection) -> None:
        source.execute("BEGIN")  # one snapshot of every table
        migrations = set(source.execute("SELECT app, name FROM django_migrations"))
        if migrations != set(MigrationRecorder(connection).applied_migrations()):
            raise CommandError(
                "The two databases are of different versions. Run `orbgame migrate` without "
                "DATABASE_URL, then try again."
            )
        if Worker.objects.alive().exists():
            raise CommandError("Stop the Orbgame that is running on DATABASE_URL.")
        tables = apps.get_models(include_auto_created=True)
        for model in tables:
            if model not in _REPLACEABLE and model._base_manager.exists():
                name = model._meta.db_table
                raise CommandError(f"DATABASE_URL must be unused, but its {name} has rows.")
        highest = dict(source.execute("SELECT name, seq FROM sqlite_sequence"))
        with connection.cursor() as cursor:
            cursor.execute(f"TRUNCATE {', '.join(each._meta.db_table for each in tables)}")
            for model in tables:
                table = model._meta.db_table
                if count := _copy(source, cursor, model):
                    self.stdout.write(f"{count:>12,} {table}")
                if table in highest:
                    cursor.execute(
                        "SELECT setval(pg_get_serial_sequence(%s, %s), %s, false)",
                        [table, model._meta.pk.column, highest[table] + 1],
                    )
            cursor.execute("ANALYZE")  # or the first leaderboards are planned for empty tables


def _copy(source: sqlite3.Connection, cursor: Any, model: type[models.Model]) -> int:
    """PostgreSQL reads SQLite's times (in UTC), JSON and 0 or 1 just as they are stored."""
    table, fields = model._meta.db_table, model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    has_blobs = any(isinstance(field, models.BinaryField) for field in fields)
    rows, count = source.execute(f"SELECT {columns} FROM {table}"), 0
    while batch := rows.fetchmany(BLOBS_PER_COPY if has_blobs else ROWS_PER_COPY):
        with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
            for row in batch:
                copy.write_row(row)
        count += len(batch)
    return count
