"""Database work off the event loop: a thread that keeps its own connection."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection, transaction

P = ParamSpec("P")
T = TypeVar("T")

OUTAGE = (InterfaceError, OperationalError)  # the database is away or locked, and may come back


@contextmanager
def brief_transaction() -> Iterator[None]:
    """PostgreSQL ends it if we freeze in it, so that our successor is not blocked."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT set_config('lock_timeout', '3s', true),"
                    " set_config('idle_in_transaction_session_timeout', '2s', true)"
                )
        yield


class DatabaseThread:
    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`work` runs twice if the connection that was kept turns out to have died meanwhile."""

        def job() -> T:
            was_open = connection.connection is not None
            try:
                return work(*args, **kwargs)
            except Error:
                had_died = was_open and not (connection.connection and connection.is_usable())
                connection.close()
                if not had_died:
                    raise
            return job()

        return await asyncio.wrap_future(self._executor.submit(job))

    def close(self) -> None:
        self._executor.submit(lambda: connection.close())
        self._executor.shutdown(wait=False)
