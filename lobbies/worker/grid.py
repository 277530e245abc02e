"""The shared tick grid: lobbies with one snapshot rate wake together, and share a layer message."""

import asyncio
from time import monotonic


class Grid:
    def __init__(self) -> None:
        self._waiting: dict[int, list[asyncio.Future[int]]] = {}
        self._last: dict[int, int] = {}

    def tick(self, rate: int) -> asyncio.Future[int]:
        """Resolves at the next multiple of 1/rate seconds, to the number of the one just passed."""
        loop = asyncio.get_running_loop()
        if rate not in self._waiting:
            self._waiting[rate] = []
            now = monotonic()
            # A timer may fire a little early, so the clock alone could name the same slot twice.
            slot = max(int(now * rate), self._last.get(rate, 0)) + 1
            loop.call_later(slot / rate - now, self._wake, rate, slot)
        future = loop.create_future()
        self._waiting[rate].append(future)
        return future

    def _wake(self, rate: int, slot: int) -> None:
        self._last[rate] = slot = max(slot, int(monotonic() * rate))
        for future in self._waiting.pop(rate):
            if not future.cancelled():
                future.set_result(slot)
