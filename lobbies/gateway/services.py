"""What all the sockets of one web process share."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from engine.phrases import phrase
from engine.refusals import Refusal
from lobbies import directory
from lobbies.database import OUTAGE, DatabaseThread, describe_outage
from lobbies.gateway.limits import Limits
from lobbies.gateway.quickplay import QuickPlay
from lobbies.gateway.relay import Relay
from lobbies.models import Lobby
from lobbies.tasks import spawn, supervise

T = TypeVar("T")

QUERY_SECONDS = 6.0  # including the wait behind other sockets' queries
WORKER_WAIT_SECONDS = 3.0  # for one to appear: it may be restarting
FORGET_SECONDS = 60


class Gateway:
    def __init__(self) -> None:
        self._database = DatabaseThread("gateway")
        self.relay = Relay(self._database, monotonic)
        self.limits = Limits()
        self.quick_play = QuickPlay(self.query, self.open_lobby)
        self._writes: set[asyncio.Task[None]] = set()
        self._forgetting = supervise("rate limits", self._forget_forever)

    async def close(self) -> None:
        self._forgetting.cancel()
        await self.relay.close()
        if self._writes:
            await asyncio.wait(self._writes)
        self._database.close()

    async def query(self, work: Callable[[], T]) -> T:
        try:
            async with asyncio.timeout(QUERY_SECONDS):
                return await self._database.run(work)
        except (TimeoutError, *OUTAGE) as error:
            message = phrase(
                "The server has a problem. {cause} Try again in a moment.",
                cause=describe_outage(error),
            )
            raise Refusal("TRY_AGAIN", message) from None

    def write_soon(self, work: Callable[[], None]) -> None:
        """For what no socket waits on, and what an outage may lose."""

        async def write() -> None:
            with suppress(Refusal):
                await self.query(work)

        self._writes.add(task := spawn("write", write()))
        task.add_done_callback(self._writes.discard)

    async def open_lobby(self, create: Callable[[], Lobby]) -> Lobby:
        deadline = monotonic() + WORKER_WAIT_SECONDS
        while True:
            try:
                lobby = await self.query(create)
            except directory.NoWorker:
                if monotonic() > deadline:
                    raise
                await asyncio.sleep(0.25)
            else:
                self.relay.wake(lobby.owner)
                return lobby

    async def _forget_forever(self) -> None:
        while True:
            await asyncio.sleep(FORGET_SECONDS)
            self.limits.forget_unused()
