"""Connections to the database: their threads, their time limits, and which database they reach."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.utils.crypto import salted_hmac

from engine.phrases import Phrase, phrase

P = ParamSpec("P")
T = TypeVar("T")

OUTAGE = (InterfaceError, OperationalError)  # the database is away or locked, and may come back


@cache
def site_id() -> str:
    """The same in every process of a site, however each reaches the database, and in no other.

    It comes from where the data is, because a backup would carry a stored id to another site.
    """
    if connection.vendor == "postgresql":
        query = "SELECT system_identifier, current_database(), current_schema()"
        with unpooled_connection() as postgres:
            place = postgres.execute(f"{query} FROM pg_control_system()").fetchone()
    else:
        file = Path(connection.settings_dict["NAME"]).stat()
        place = (file.st_dev, file.st_ino)  # unlike a path, the same in every container
    return salted_hmac("site id", repr(place), algorithm="sha256").hexdigest()[:16]


@contextmanager
def unpooled_connection() -> Iterator[Any]:
    """A psycopg connection, not in autocommit. Unlike the pool's, its errors name their cause."""
    with (
        connection.wrap_database_errors,
        connection.Database.connect(**connection.get_connection_params()) as postgres,  # type: ignore[attr-defined]
    ):
        yield postgres


def close_pool() -> None:
    """From Python 3.14, a pool that is left to the garbage collector at exit prints a traceback."""
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]


def describe_outage(error: Exception) -> Phrase:
    """For the public, so without the error's own text, which may name hosts and users."""
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):  # the last is PostgreSQL's
        return phrase("The database cannot be written: its disk is full or failing.")
    return phrase("The database is not answering.")


@contextmanager
def brief_transaction() -> Iterator[None]:
    """PostgreSQL ends it if this process freezes inside, so that its locks cannot block a failover.

    The limits are local to the transaction, because PgBouncer passes a session on to other clients.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT set_config('lock_timeout', '3s', true),"
                    " set_config('idle_in_transaction_session_timeout', '2s', true)"
                )
        yield


def _run_reconnecting(job: Callable[[], T]) -> T:
    was_open = connection.connection is not None
    try:
        return job()
    except Error:
        had_died = was_open and not (connection.connection and connection.is_usable())
        connection.close()
        if not had_died:
            raise
    return _run_reconnecting(job)


class DatabaseThread:
    """Runs queries off the event loop, on one thread that keeps its connection."""

    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`work` runs twice if the connection that was kept turns out to have died meanwhile."""
        job = partial(work, *args, **kwargs)
        return await asyncio.wrap_future(self._executor.submit(_run_reconnecting, job))

    def close(self) -> None:
        self._executor.submit(lambda: connection.close())
        self._executor.shutdown(wait=False)
