"""Ticks all lobbies with the same snapshot rate together, so that they share a layer message."""

import asyncio
from collections.abc import Callable

from lobbies.tasks import Clock

MAX_LATENESS = 0.5  # of a tick. One that is later is left out, so that sockets get their turn

# It gets the tick's number and how many were missed before it, and says whether it wants another.
OnTick = Callable[[int, int], bool]
_Waiter = tuple[OnTick, asyncio.Future[None], int]  # with the first tick that it could have


class Ticker:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: dict[int, list[_Waiter]] = {}  # by rate
        self._last: dict[int, int] = {}

    async def run(self, rate: int, on_tick: OnTick) -> None:
        """Call it at each multiple of 1/rate seconds. Resuming a task would cost more."""
        if rate not in self._waiting:
            self._waiting[rate] = []
            self._schedule(rate, self._next_tick(rate))
        done = asyncio.get_running_loop().create_future()
        self._waiting[rate].append((on_tick, done, self._next_tick(rate)))
        await done

    def _next_tick(self, rate: int) -> int:
        """A timer may fire a little early, so the clock alone could give the same tick twice."""
        return max(int(self._clock() * rate), self._last.get(rate, 0)) + 1

    def _schedule(self, rate: int, tick: int) -> None:
        asyncio.get_running_loop().call_later(tick / rate - self._clock(), self._tick, rate, tick)

    def _tick(self, rate: int, due: int) -> None:
        last = self._last.get(rate, 0)
        self._last[rate] = tick = max(due, int(self._clock() * rate))
        staying = []
        for waiter in self._waiting.pop(rate):
            on_tick, done, first = waiter
            if done.cancelled():
                continue
            try:
                if on_tick(tick, tick - last - 1 if first <= last else 0):
                    staying.append(waiter)
                else:
                    done.set_result(None)
            except Exception as error:
                done.set_exception(error)
        if staying:
            self._waiting[rate] = staying
            self._schedule(rate, max(tick, int(self._clock() * rate - MAX_LATENESS)) + 1)
