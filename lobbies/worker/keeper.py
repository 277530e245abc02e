"""Gets runners' saves into the database, however long that takes, and never holds up a tick."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from time import monotonic

import msgspec

from lobbies.database import OUTAGE, DatabaseThread
from lobbies.worker import store
from lobbies.worker.runner import Runner
from lobbies.worker.store import Save

ROUND_SECONDS = 1.0  # between checkpoints, which with the write is what a crash rolls back
REST_SECONDS = 0.1  # between writes, so that a burst of joins shares them
SLICE_SECONDS = 0.002  # of taking checkpoints, before ticks get their turn
HOPELESS_FAILURES = 60  # then results that the database keeps refusing go to the log instead

logger = logging.getLogger(__name__)


class Keeper:
    def __init__(self, worker: str, runners: dict[int, Runner], retire: Callable[[Runner], None]):
        self.unsaved: dict[int, Save] = {}
        self._worker = worker
        self._runners = runners
        self._retire = retire
        self._database = DatabaseThread("store")
        self._urgent = asyncio.Event()
        self._writing = asyncio.Lock()
        self._failures: Counter[int] = Counter()  # of a lobby's own save, outages apart

    def save_soon(self) -> None:
        self._urgent.set()

    def add(self, save: Save | None) -> None:
        if save is not None:
            earlier = self.unsaved.get(save.lobby)
            same_owner = earlier is not None and earlier.epoch == save.epoch
            self.unsaved[save.lobby] = earlier.then(save) if earlier and same_owner else save

    async def run(self) -> None:
        round_at = monotonic() + ROUND_SECONDS
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(round_at - monotonic()):
                    await self._urgent.wait()
            self._urgent.clear()
            if everyone := monotonic() >= round_at:
                round_at = monotonic() + ROUND_SECONDS
            await self._collect(each for each in self._runners.values() if everyone or each.urgent)
            await self.write()
            await asyncio.sleep(REST_SECONDS)

    async def write(self) -> None:
        """Try once. What fails stays in `unsaved`."""
        async with self._writing:
            if saves := list(self.unsaved.values()):
                with suppress(*OUTAGE):  # the lease reports an outage
                    if not await self._write(saves) and len(saves) > 1:
                        for save in saves:
                            await self._write([save])

    @property
    def is_settled(self) -> bool:
        """Whether everything is written that can be."""
        return self.unsaved.keys() <= self._failures.keys()

    def close(self) -> None:
        self._database.close()

    async def _collect(self, runners: Iterable[Runner]) -> None:
        pause_at = monotonic() + SLICE_SECONDS
        for runner in list(runners):
            if self._runners.get(runner.id) is runner:
                self.add(runner.save())
                if runner.closed:
                    self._retire(runner)
            if monotonic() > pause_at:
                await asyncio.sleep(0)
                pause_at = monotonic() + SLICE_SECONDS

    async def _write(self, saves: list[Save]) -> bool:
        try:
            await self._database.run(store.write, saves)
        except OUTAGE:
            raise
        except Exception:
            if len(saves) == 1:
                self._note_failure(saves[0].lobby)
            return False
        for save in saves:
            del self._failures[save.lobby]
            if self.unsaved.get(save.lobby) is save:
                del self.unsaved[save.lobby]
        return True

    def _note_failure(self, lobby: int) -> None:
        self._failures[lobby] += 1
        if self._failures[lobby] == 1:
            logger.exception("Lobby %s on worker %s cannot be saved", lobby, self._worker)
        elif self._failures[lobby] == HOPELESS_FAILURES:
            save = self.unsaved[lobby]
            results = msgspec.json.encode(save.reports).decode()
            logger.error(
                "Lobby %s goes on without these results in the database: %s", lobby, results
            )
            self.unsaved[lobby] = replace(save, reports=[], tapes=[])
