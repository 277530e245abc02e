"""`orbgame loadtest`: real clients that join, steer ten times a second and play again."""

import argparse
import asyncio
import json
import math
import random
import sys
from array import array
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import count
from time import monotonic, process_time
from typing import Any

from engine.refusals import Refusal
from lobbies import tasks
from orbgame.client import Client
from orbgame.server import process

STEERS_PER_SECOND = 10
STEER_SLOTS = 20  # clients take turns, so that their steering arrives evenly
JOINING_AT_ONCE = 100
SETTLE_SECONDS = 15  # for every lobby's countdown, before measuring starts anyway


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise ValueError
        return value

    return positive_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", default="http://localhost:8000")
    parser.add_argument("--mode", default="race")
    parser.add_argument("--preset", help="instead of the mode's default")
    parser.add_argument("--players", type=_positive(int), default=100)
    parser.add_argument(
        "--lobby-size", type=_positive(int), help="create private lobbies instead of quick play"
    )
    parser.add_argument(
        "--rate", type=_positive(int), metavar="HZ",
        help="snapshots a second, in a mode with that setting; it plays in private lobbies",
    )  # fmt: skip
    parser.add_argument("--seconds", type=_positive(float), default=10, help="how long to measure")
    parser.add_argument("--json", action="store_true")


def run(options: argparse.Namespace, _environment: object) -> None:
    process.prepare()
    figures = asyncio.run(_load(options))
    rows = (f"{name:<20}{value}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(rows))
    sys.exit(bool(figures["errors"] or figures["disconnects"]))


async def _load(options: argparse.Namespace) -> dict[str, float]:
    crowd = Crowd(options.url)
    game = {"mode": options.mode, "preset": options.preset}
    try:
        if options.lobby_size or options.rate:
            size = options.lobby_size or options.players
            await crowd.create_lobbies(options.players, size, options.rate, **game)
        else:
            await crowd.quick_play(options.players, **game)
        await crowd.settle()
        return await crowd.measure(options.seconds)
    finally:
        await crowd.leave()


class Player(Client):
    """Counts frames instead of decoding them, so that the driver is not the limit."""

    def __init__(self, crowd: "Crowd") -> None:
        super().__init__(crowd.url)
        self.crowd = crowd
        self.heading = random.uniform(0, math.tau)
        self.framed_at = 0.0
        self.steered_at = [0.0] * 256  # by the steering's number
        self.last_heard = 0
        self.is_host = False

    @property
    def is_waiting(self) -> bool:
        lobby = self.lobby
        return self.connected and self.seated and (lobby["match"], lobby["phase"]) == (1, "WAITING")

    def on_text(self, data: bytes) -> None:
        self.crowd.bytes += len(data)
        if data.startswith(b'{"type":"roster"'):  # decoding it for everyone would stall the driver
            return
        super().on_text(data)
        event = self.events[-1]
        if event["type"] == "error":
            self.crowd.problems[f"{event['reason']}: {event['message']}"] += 1
        elif event["type"] != "joined":
            self.events.pop()
        if self.is_host and event["type"] == "lobby" and event["phase"] == "FINISHED":
            self.send("start")

    def on_binary(self, data: bytes) -> None:
        self.crowd.bytes += len(data)
        super().on_binary(data)

    def on_frame(self, payload: bytes, keyframe: bool) -> None:
        now, crowd = monotonic(), self.crowd
        if self.framed_at:
            crowd.gaps.append(now - self.framed_at)
        self.framed_at = now
        if (heard := self.heard_number) != self.last_heard:
            self.last_heard = heard
            if sent := self.steered_at[heard]:
                crowd.latencies.append(now - sent)

    def wander(self, now: float) -> None:
        if self.player_id not in self.players:  # a spectator
            return
        self.heading += random.uniform(-0.6, 0.6)
        before = self.steering_number
        self.steer(math.cos(self.heading), math.sin(self.heading))
        if self.steering_number != before:
            self.steered_at[self.steering_number] = now


class Crowd:
    """All the players of one load test, and what they have measured."""

    def __init__(self, url: str, kind: type[Player] = Player) -> None:
        self.url, self._kind = url, kind
        self.players: list[Player] = []
        self.problems: Counter[str] = Counter()
        self.bytes = 0
        self.gaps, self.latencies = array("f"), array("f")
        self._joining = asyncio.Semaphore(JOINING_AT_ONCE)
        self._names = f"Load {random.randrange(36**3):x}"
        self._numbers = count()
        self._steering = tasks.supervise("steer", self._steer_forever)

    async def quick_play(self, players: int, **game: Any) -> None:
        await asyncio.gather(*(self.add(Player.join, **game) for _ in range(players)))

    async def create_lobbies(self, players: int, size: int, rate: int | None, **game: Any) -> None:
        settings = {"maxPlayers": size} | ({"snapshotRate": rate} if rate else {})
        settings |= game.pop("settings", {})

        async def fill(seats: int) -> None:
            if host := await self.add(Player.create, settings=settings, **game):
                await asyncio.gather(
                    *(self.add(Player.join, code=host.code) for _ in range(seats - 1))
                )
                host.is_host = True
                host.send("start")

        await asyncio.gather(*(fill(min(size, left)) for left in range(players, 0, -size)))

    async def add(self, enter: Callable[..., Awaitable[None]], **fields: Any) -> Player | None:
        player = self._kind(self)
        async with self._joining:
            try:
                await player.connect()
                await enter(player, f"{self._names} {next(self._numbers)}", **fields)
            except (ConnectionError, Refusal) as error:
                if isinstance(error, ConnectionError) and not player.events:  # else it is counted
                    self.problems[str(error)] += 1
                await player.close()
                return None
        self.players.append(player)
        return player

    async def settle(self) -> None:
        """Wait for the first countdowns, so that the measurement is of play."""
        deadline = monotonic() + SETTLE_SECONDS
        while monotonic() < deadline and any(each.is_waiting for each in self.players):
            await asyncio.sleep(0.1)

    async def measure(self, seconds: float) -> dict[str, float]:
        players, self.bytes = self.players, 0
        del self.gaps[:], self.latencies[:]
        frames, cpu, began = sum(each.frames for each in players), process_time(), monotonic()
        await asyncio.sleep(seconds if players else 0)
        ended, cpu = monotonic(), process_time() - cpu
        each_second = (ended - began) * len(players) or math.inf
        silences = [ended - each.framed_at for each in players if each.seated and each.connected]
        return {
            "joined": len(players),
            "errors": self.problems.total(),
            "disconnects": sum(not (each.connected and each.seated) for each in players),
            "updatesPerSecond": round((sum(p.frames for p in players) - frames) / each_second, 2),
            "bytesPerSecond": round(self.bytes / each_second, 1),
            "gapP99Ms": _p99_ms(self.gaps),
            "gapMaxMs": round(max([*self.gaps, *silences], default=0) * 1000, 1),
            "inputLatencyP99Ms": _p99_ms(self.latencies),
            "driverCpuPercent": round(100 * cpu / (ended - began), 1) if players else 0,
        }

    async def leave(self) -> None:
        self._steering.cancel()
        await asyncio.gather(*(player.__aexit__() for player in self.players))
        for problem, times in self.problems.most_common():
            print(f"{times} × {problem}", file=sys.stderr)

    async def _steer_forever(self) -> None:
        """Slots that fall due while the loop is busy go together, so that the load stays whole."""
        rate = STEERS_PER_SECOND * STEER_SLOTS
        done = int(monotonic() * rate)
        while True:
            await asyncio.sleep((done + 1) / rate - monotonic())
            now = monotonic()
            due = max(int(now * rate), done + 1)
            for slot in range(max(done, due - STEER_SLOTS), due):
                for player in self.players[slot % STEER_SLOTS :: STEER_SLOTS]:
                    player.wander(now)
            done = due


def _p99_ms(seconds: "array[float]") -> float:
    return round(sorted(seconds)[int(len(seconds) * 0.99)] * 1000, 1) if seconds else 0
