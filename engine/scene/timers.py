"""Timers on a game's own clock, which is its count of ticks."""

import heapq
import math
from collections.abc import Callable

from engine.scene.callbacks import check_callback


class Timer:
    def __init__(self, call: Callable[[], object], every: float | None) -> None:
        self.call: Callable[[], object] | None = call
        self.every = every  # ticks

    def cancel(self) -> None:
        self.call = None


class Clock:
    __slots__ = ("_scheduled", "_waiting", "rate", "stopped", "tick")

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.tick = 0
        self.stopped = False
        self._waiting: list[tuple[float, int, Timer]] = []
        self._scheduled = 0  # timers that are due together run in the order they were set

    def schedule(self, seconds: float, call: Callable[[], object], repeat: bool) -> Timer:
        """Nothing runs sooner than the next tick, or more often than once a tick."""
        if not callable(call) or not math.isfinite(seconds):
            raise ValueError(f"A timer takes (seconds, function), not ({seconds!r}, {call!r}).")
        check_callback(call)
        ticks = max(seconds * self.rate, 1)
        timer = Timer(call, ticks if repeat else None)
        self._wait(self.tick + ticks, timer)
        return timer

    def advance(self) -> None:
        self.tick += 1
        # A due time keeps its fraction, so that a repeating timer does not drift.
        while self._waiting and self._waiting[0][0] <= self.tick + 1e-6 and not self.stopped:
            due, _, timer = heapq.heappop(self._waiting)
            if timer.call:
                if timer.every:
                    self._wait(due + timer.every, timer)
                timer.call()

    def due(self) -> list[float]:
        return [due for due, _, _ in self._waiting]

    def _wait(self, due: float, timer: Timer) -> None:
        self._scheduled += 1
        heapq.heappush(self._waiting, (due, self._scheduled, timer))
