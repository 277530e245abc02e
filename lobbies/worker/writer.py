"""Gets runners' writes into the database, however long that takes, and never holds up a tick."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

import msgspec

from lobbies.database import OUTAGE, DatabaseThread
from lobbies.tasks import Clock, wait
from lobbies.worker import store
from lobbies.worker.runner import Runner
from lobbies.worker.store import PendingWrite

ROUND_SECONDS = 1.0  # between checkpoints; a crash rolls back this much, plus one write
REST_SECONDS = 0.1  # between writes, so that a burst of joins shares them
SLICE_SECONDS = 0.002  # of taking checkpoints, before ticks get their turn
PAUSE_SECONDS = 0.001  # a tick's frames need several turns of the loop, with no slice between
MAX_FAILURES = 60  # then results that the database keeps refusing go to the log instead

logger = logging.getLogger(__name__)


class CheckpointWriter:
    def __init__(
        self,
        worker: str,
        runners: dict[int, Runner],
        unsaved: set[int],
        retire: Callable[[Runner], None],
        database: DatabaseThread,
        clock: Clock,
    ) -> None:
        self.pending: dict[int, PendingWrite] = {}
        self.outage: Exception | None = None  # why the database took none of the last writes
        self._worker = worker
        self._runners = runners
        self._unsaved = unsaved  # so that lobbies in which nothing happens cost nothing
        self._retire = retire
        self._database = database
        self._clock = clock
        self._urgent = asyncio.Event()
        self._writing = asyncio.Lock()
        self._failures: Counter[int] = Counter()  # of one lobby's write, not counting outages

    @property
    def is_settled(self) -> bool:
        """Whether everything is written that can be."""
        return self.pending.keys() <= self._failures.keys()

    def save_soon(self) -> None:
        self._urgent.set()

    def add(self, write: PendingWrite | None) -> None:
        if write is not None:
            earlier = self.pending.get(write.lobby)
            same_owner = earlier is not None and earlier.epoch == write.epoch
            self.pending[write.lobby] = earlier.then(write) if earlier and same_owner else write

    async def run(self) -> None:
        round_at = self._clock() + ROUND_SECONDS
        while True:
            await wait(self._urgent, round_at - self._clock())
            if everyone := self._clock() >= round_at:
                round_at = self._clock() + ROUND_SECONDS
            self._unsaved -= {lobby for lobby in self._unsaved if lobby not in self._runners}
            runners = map(self._runners.__getitem__, sorted(self._unsaved))
            await self._collect(each for each in runners if everyone or each.urgent)
            await self.flush()
            await asyncio.sleep(REST_SECONDS)

    async def flush(self) -> None:
        """Try once. What fails stays in `pending`."""
        async with self._writing:
            if not (writes := list(self.pending.values())):
                return
            try:
                if not await self._write(writes) and len(writes) > 1:
                    for write in writes:
                        await self._write([write])
            except OUTAGE as error:
                if not self.outage:
                    logger.warning(
                        "Worker %s cannot save, and keeps trying: %s", self._worker, error
                    )
                self.outage = error
            else:
                if self.outage:
                    logger.info("Worker %s can save again", self._worker)
                self.outage = None

    async def _collect(self, runners: Iterable[Runner]) -> None:
        pause_at = self._clock() + SLICE_SECONDS
        for runner in list(runners):
            if self._runners.get(runner.id) is runner:
                self.add(runner.take_write())
                if runner.lobby.closed:
                    self._retire(runner)
            if self._clock() > pause_at:
                await asyncio.sleep(PAUSE_SECONDS)
                pause_at = self._clock() + SLICE_SECONDS

    async def _write(self, writes: list[PendingWrite]) -> bool:
        try:
            answers = await self._database.run(store.write, writes)
        except OUTAGE:
            raise
        except Exception:
            if len(writes) == 1:  # else the caller tries each alone, to find the one at fault
                self._note_failure(writes[0].lobby)
            return False
        for write in writes:
            del self._failures[write.lobby]
            if self.pending.get(write.lobby) is write:
                del self.pending[write.lobby]
        for lobby, answer in answers.items():
            if runner := self._runners.get(lobby):
                runner.apply(answer)
        return True

    def _note_failure(self, lobby: int) -> None:
        self._failures[lobby] += 1
        if self._failures[lobby] == 1:
            logger.exception("Lobby %s on worker %s cannot be saved", lobby, self._worker)
        elif self._failures[lobby] == MAX_FAILURES:
            write = self.pending[lobby]
            results = msgspec.json.encode(write.scorecards).decode()
            logger.error("Lobby %s goes on without storing these results: %s", lobby, results)
            self.pending[lobby] = replace(write, scorecards=[], replay_chunks=[], evidence=[])
