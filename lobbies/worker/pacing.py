"""Measures what a scene game costs, and slows or closes it before the other lobbies suffer.

    a game that                                       is
    -----------------------------------------------   ---------------------------------------
    takes more than its share of the core             slowed: it sits some ticks out
    holds the others up for over a tenth of the time  the same
    has only very long ticks, or is slow on input     closed, since sitting out cannot cure that

A cost is CPU time, which a loaded machine does not stretch, plus any waiting that is known to be
the game's own.
"""

import logging
from collections import deque
from collections.abc import Collection
from math import exp, inf
from time import thread_time

from lobbies.tasks import RELOG_SECONDS, Clock
from lobbies.watchdog import GameError, Guard

# Shares of the core. One lobby cannot fill a worker, and a worker is full before it slows any.
LOBBY_SHARE = 0.6
FULL_SHARE = 0.7
TOTAL_SHARE = 0.75
RUNAWAY_SHARE = 0.85
AVERAGE_SECONDS = 3  # how far back a lobby's share is measured
SHARE_SLACK_SECONDS = 1  # how far ahead of its share, or behind, a lobby can be
LUMP_SECONDS = 0.003  # brief calls are charged together, since the sums cost a part of each

SMOOTH_SECONDS = 0.05  # a longer call makes the other lobbies miss a tick
HITCH_SHARE = 0.1
HITCH_SLACK_SECONDS = 5  # so that one long call, such as `setup`, is free
MAX_CALL_SECONDS = 0.5  # more is a garbage collection, or the engine's keyframes
MAX_REST_SECONDS = 10

LONG_TICK_SECONDS = 0.15
MAX_LONG_TICKS = 5  # in a row

logger = logging.getLogger(__name__)


class Pacer:
    def __init__(self, lobby: int, clock: Clock, cpu_clock: Clock = thread_time) -> None:
        self.share = LOBBY_SHARE
        self._lobby, self._clock, self._cpu_clock = lobby, clock, cpu_clock
        self._usage = self._usage_at = self._began = self._began_cpu = self._tick_cost = 0.0
        self._within_share_at = self._smooth_at = self._logged_at = -inf
        self._waits = deque([0.0], maxlen=3)  # off the CPU, in the last ticks
        self._long_ticks = 0
        self._owed = 0.0

    @property
    def usage(self) -> float:
        """Its recent share of the core."""
        return self._usage * exp((self._usage_at - self._clock()) / AVERAGE_SECONDS)

    @property
    def _is_near_share(self) -> bool:
        return self._within_share_at > self._clock() - SHARE_SLACK_SECONDS / 2

    def can_catch_up(self, ticks: int) -> bool:
        return ticks * self._tick_cost <= SMOOTH_SECONDS and not self._is_near_share

    def must_rest(self, due: float) -> bool:
        """Whether to sit out the tick that was due then."""
        now = self._clock()
        if self._within_share_at <= now - SHARE_SLACK_SECONDS / 2 and self._smooth_at <= now:
            return False
        # Slowed lobbies would otherwise all take the same tick, and together make it a long one.
        crowded = self._is_near_share and now - due + self._tick_cost > SMOOTH_SECONDS
        resting = crowded or now < max(self._within_share_at, self._smooth_at)
        if resting and now > self._logged_at + RELOG_SECONDS:
            self._logged_at = now
            logger.warning(
                "Lobby %s is being slowed, because its game is too slow: its last tick took "
                "%.0f ms, and it may have %.0f%% of the worker's time",
                *(self._lobby, self._tick_cost * 1000, self.share * 100),
            )
        return resting

    def begin(self) -> None:
        self._began, self._began_cpu = self._clock(), self._cpu_clock()

    def charge(self, guard: Guard, *, tick: bool) -> None:
        """For the call since `begin`. Raises `GameError` if the lobby must close."""
        if guard.overtime and guard.overtime.debugged:
            return
        now, cpu = self._clock(), self._cpu_clock() - self._began_cpu
        if now - self._began + self._owed < LUMP_SECONDS and not guard.overtime:
            self._owed += cpu
            if tick:
                self._tick_cost, self._long_ticks = cpu, 0
                self._waits.append(0)
            return
        cost = certain = max(cpu, guard.overtime.seconds if guard.overtime else 0)
        if tick:
            self._waits.append(now - self._began - cpu)
            # A wait in every tick is a short sleep in the game, and not the machine's doing.
            cost = self._tick_cost = max(cost, cpu + min(self._waits))
            self._long_ticks = self._long_ticks + 1 if certain > LONG_TICK_SECONDS else 0
        cost, self._owed = min(cost, MAX_CALL_SECONDS) + self._owed, 0.0
        self._usage, self._usage_at = self.usage + cost / AVERAGE_SECONDS, now
        earned = max(self._within_share_at, self._began - SHARE_SLACK_SECONDS)
        self._within_share_at = min(earned + cost / self.share, now + SHARE_SLACK_SECONDS)
        hitch = max(0, cost - SMOOTH_SECONDS) / HITCH_SHARE
        self._smooth_at = max(self._smooth_at, self._began - HITCH_SLACK_SECONDS) + hitch
        if (
            self._long_ticks >= MAX_LONG_TICKS
            or self._smooth_at > now + MAX_REST_SECONDS
            or self._usage > RUNAWAY_SHARE
        ):
            raise GameError(
                f"The game is too slow to share a server: its {'ticks' if tick else 'inputs'} "
                f"keep taking about {cost * 1000:.0f} ms each."
            )


def share_out(pacers: Collection[Pacer]) -> None:
    """Cheap lobbies keep what they use, and the dearest share the rest equally."""
    left, among = TOTAL_SHARE, len(pacers)
    for usage in sorted(pacer.usage for pacer in pacers)[:-1]:
        if usage < left / among:
            left, among = left - usage, among - 1
    for pacer in pacers:
        pacer.share = min(LOBBY_SHARE, left / among)


def load(pacer: Pacer, capacity: int) -> int:
    """What a lobby costs, in the unit of a worker's capacity."""
    return int(min(pacer.usage, LOBBY_SHARE) / FULL_SHARE * capacity)
