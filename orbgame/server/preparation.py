"""What must be true before a process serves. Each failure names the setting to look at."""

import io
import time
from collections.abc import Iterator
from contextlib import contextmanager

import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, ProgrammingError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import BaseFileLock, FileLock, Timeout
from redis.connection import parse_url

from lobbies.database import describe_outage, site_id, unpooled_connection

MIGRATION_LOCK = 0x6F726267  # any number that no other program on the database uses
LOCK_RETRY_SECONDS = 0.1


def claim_data_folder() -> BaseFileLock:
    """Two embedded servers share no channel layer, so both would try to run the same lobbies."""
    lock = FileLock(settings.ORBGAME_DATA_DIR / "server.lock", thread_local=False)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise ImproperlyConfigured(
            f"Another Orbgame is running on {settings.ORBGAME_DATA_DIR}. Stop it, or give this "
            "one its own folder with --data-dir or ORBGAME_DATA_DIR."
        ) from None
    return lock


def check_redis() -> None:
    for url in settings.ORBGAME_REDIS_URLS:
        # The channel layer's protocol. Under version 3, a Redis with no password accepts any.
        options = {"socket_timeout": 2, "socket_connect_timeout": 2, "protocol": 2}
        try:
            with redis.Redis.from_pool(redis.ConnectionPool(**parse_url(url) | options)) as client:
                client.ping()
        except (redis.RedisError, TypeError, ValueError) as error:
            raise ImproperlyConfigured(f"REDIS_URL cannot be used: {error}") from None


@contextmanager
def explaining_database_errors() -> Iterator[None]:
    try:
        yield
    except (OperationalError, ProgrammingError) as error:
        setting = "DATABASE_URL" if connection.vendor == "postgresql" else "ORBGAME_DATA_DIR"
        cause = str(error)
        if "disk" in (
            outage := str(describe_outage(error))
        ):  # SQLite may say only "disk I/O error"
            cause = f"{cause.splitlines()[0]}. {outage}"
        raise ImproperlyConfigured(f"The database ({setting}) cannot be used: {cause}") from None


@explaining_database_errors()
def migrate() -> None:
    try:
        with _migration_lock():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, stdout=io.StringIO())
        if settings.ORBGAME_REDIS_URLS:
            site_id()  # remembered from here on, so the event loop never waits for it
    finally:
        connection.close()


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.ORBGAME_DATA_DIR / "migration.lock"):
            yield
        return
    # The lock belongs to a transaction, because PgBouncer would keep a session's after we left.
    # Waiting happens between transactions, or waiters could fill its pool and starve the holder.
    with unpooled_connection() as guard:
        try_lock = f"SELECT pg_try_advisory_xact_lock({MIGRATION_LOCK})"
        while guard.execute(try_lock).fetchone() != (True,):
            guard.rollback()
            time.sleep(LOCK_RETRY_SECONDS)
        guard.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
