"""Throws seeded faults at 240 players in four kinds of game: `python -m benchmarks.chaos`.

It times each fault as the players felt it, then checks that no seat was lost, that each result is
stored exactly once, and that each race's scores add up. It exits with 1 if not.
"""

import argparse
import asyncio
import math
import random
import signal
import statistics
import sys
from collections import defaultdict
from contextlib import suppress
from time import monotonic

from benchmarks.cluster import Cluster
from orbgame.client import Client, Refusal
from orbgame.server import process
from tests.support.tools import eventually

ORBS = 200
# Mode, lobbies, players in each, settings.
GAMES = [
    ("race", 10, 10, {"orbCount": ORBS, "timeLimit": 40}),
    ("arena-split", 1, 60, {}),
    ("maze", 5, 8, {}),
    ("scribble", 5, 8, {}),  # one match for the whole run, in which nobody stops drawing
]


class Player(Client):
    """Wanders, resumes as a browser would, and notes what it was shown."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.lost = ""
        self.closes = 0
        self.shown: dict[str, tuple[dict[int, int], int | None]] = {}  # scores, and orbs left
        self.pause = self.rollback = self.framed_at = 0.0
        self._last_step = self._first_id = 0

    def on_text(self, data: bytes) -> None:
        super().on_text(data)
        event = self.events[-1]
        self._first_id = self._first_id or self.player_id
        if event.get("unseated") or self.player_id != self._first_id:
            self.lost = str(event)
        if event["type"] in ("lobby", "state") and self.lobby["mode"] != "race":
            self._note_results(None)

    def on_frame(self, payload: bytes, keyframe: bool) -> None:
        now, racing = monotonic(), self.lobby["mode"] == "race"
        if racing:
            self.world.apply(payload, keyframe)
        if self.framed_at and self.lobby["mode"] != "maze":  # a still scene sends no frames
            self.pause = max(self.pause, now - self.framed_at)
            back = (self._last_step - self.step + 0x8000) % 0x10000 - 0x8000
            self.rollback = max(self.rollback, back / self.rules["stepRate"])
        self.framed_at, self._last_step = now, self.step
        if racing and self.lobby["phase"] == "FINISHED":
            self._note_results(len(self.world.orbs))

    def _note_results(self, orbs_left: int | None) -> None:
        if results := self.lobby["results"]:
            scores = {row["id"]: row["score"] for row in results["standings"] if not row.get("bot")}
            self.shown[results["key"]] = scores, orbs_left

    async def play(self, urls: list[str], rng: random.Random, keep_going: asyncio.Event) -> None:
        heading = 0.0
        while not self.lost:
            drawing = self.lobby["mode"] == "scribble"
            await asyncio.sleep(0.05 if drawing else 0.25)
            if not self.connected:
                self.closes += 1
                await self._come_back(urls, rng)
            heading += rng.uniform(-0.8, 0.8)
            x, y = math.cos(heading), math.sin(heading)
            if drawing:
                self.point(50 + 40 * x, 50 + 40 * y)
            else:
                self.steer(x, y)
            idle = self.lobby["phase"] != "ACTIVE" and self.lobby["startsIn"] is None
            if idle and self.lobby["host"] == self.player_id and keep_going.is_set():
                self.send("start")

    async def _come_back(self, urls: list[str], rng: random.Random) -> None:
        while not (self.seated and self.connected) and not self.lost:
            self.url = rng.choice(urls)
            try:
                await self.resume(seconds=0)
            except ConnectionError:
                await asyncio.sleep(0.1)
            except Refusal as refusal:
                self.lost = "" if refusal.reason == "TRY_AGAIN" else refusal.reason


class Faults:
    """Each method does its harm, waits for play to go on, and then restores the cluster."""

    def __init__(self, cluster: Cluster, players: list[Player], rng: random.Random) -> None:
        self.cluster, self.players, self.rng = cluster, players, rng

    async def recovered(self) -> None:
        since = monotonic() + 0.3  # frames that were already on their way do not count
        steady = [each for each in self.players if each.lobby["mode"] != "maze" and not each.lost]
        await eventually(lambda: all(each.framed_at > since or each.lost for each in steady))

    async def busy_worker(self):
        owners = {row[0] for row in await self.cluster.sql("SELECT owner FROM lobbies_lobby")}
        return self.rng.choice([each for each in self.cluster.workers if each.id in owners])

    async def restart(self, victim, how: int) -> None:
        await asyncio.to_thread(victim.stop, how)
        await self.recovered()
        await asyncio.to_thread(victim.start)

    async def worker_killed(self) -> None:
        await self.restart(await self.busy_worker(), signal.SIGKILL)

    async def worker_terminated(self) -> None:
        await self.restart(await self.busy_worker(), signal.SIGTERM)

    async def web_process_killed(self) -> None:
        url = self.rng.choice(self.players).url
        await self.restart(next(web for web in self.cluster.webs if web.url == url), signal.SIGKILL)

    async def worker_drained(self) -> None:
        worker = (await self.busy_worker()).id
        await self.cluster.sql(f"UPDATE lobbies_worker SET draining = true WHERE id = '{worker}'")

        async def empty() -> bool:
            return not await self.cluster.sql(
                f"SELECT 1 FROM lobbies_lobby WHERE owner = '{worker}'"
            )

        await eventually(empty)
        await self.cluster.sql("UPDATE lobbies_worker SET draining = false")

    async def worker_frozen(self) -> None:
        worker = await self.busy_worker()
        worker.send(signal.SIGSTOP)
        await self.recovered()
        worker.send(signal.SIGCONT)

    async def outage(self, service, seconds: float) -> None:
        await asyncio.to_thread(service.stop)
        await asyncio.sleep(seconds)
        await asyncio.to_thread(service.start)

    async def redis_restarted(self) -> None:
        await self.outage(self.cluster.redis, 0)

    async def redis_away_for_10_s(self) -> None:
        await self.outage(self.cluster.redis, 10)

    async def database_away_for_30_s(self) -> None:
        await self.outage(self.cluster.postgres, 30)
        await asyncio.sleep(6)  # until the workers trust their leases again


WEIGHTS = {
    Faults.worker_killed: 6,
    Faults.worker_terminated: 4,
    Faults.worker_drained: 3,
    Faults.worker_frozen: 3,
    Faults.web_process_killed: 4,
    Faults.redis_restarted: 3,
    Faults.redis_away_for_10_s: 1,
    Faults.database_away_for_30_s: 1,
}


async def gather_players(cluster: Cluster, rng: random.Random, games=GAMES) -> list[Player]:
    players = []
    for mode, lobbies, size, settings in games:
        for _ in range(lobbies):
            lobby = [Player(rng.choice(cluster.webs).url) for _ in range(size)]
            await asyncio.gather(*(each.connect() for each in lobby))
            await lobby[0].create("Host", mode=mode, settings=settings)
            joins = (it.join(f"Guest {n}", code=lobby[0].code) for n, it in enumerate(lobby[1:]))
            await asyncio.gather(*joins)
            players += lobby
    return players


async def audit(cluster: Cluster, players: list[Player]) -> list[str]:
    """What is wrong, once every match has ended and been stored."""
    problems = [f"seat lost: {each.lost}" for each in players if each.lost]
    stored: dict[str, list[tuple[int, int]]] = defaultdict(list)
    query = (
        "SELECT key, seat, score FROM accounts_result r "
        "JOIN accounts_match m ON m.id = r.match_id WHERE bot_name = '' ORDER BY seat"
    )
    for key, seat, score in await cluster.sql(query):
        stored[key].append((seat, score))
    shown = {key: seen for player in players for key, seen in player.shown.items()}
    problems += [f"match {key} was stored but never shown" for key in stored.keys() - shown.keys()]
    for key, (scores, orbs_left) in shown.items():
        if stored[key] != sorted(scores.items()):
            problems.append(f"match {key} was shown as {scores} and stored as {stored[key]}")
        if orbs_left is not None and sum(scores.values()) + orbs_left != ORBS:
            problems.append(f"race {key} does not add up")
    races = sum(orbs_left is not None for _, orbs_left in shown.values())
    print(f"\nChecked {races} races, and {len(shown) - races} scenes and arenas.")
    return problems


async def chaos(cluster: Cluster, count: int, seed: int) -> list[str]:
    rng, keep_going = random.Random(seed), asyncio.Event()
    deck = [fault for fault, weight in WEIGHTS.items() for _ in range(weight)]
    schedule = [fault for _ in range(0, count, len(deck)) for fault in rng.sample(deck, len(deck))]
    players, urls = await gather_players(cluster, rng), [web.url for web in cluster.webs]
    keep_going.set()
    playing = [
        asyncio.create_task(each.play(urls, random.Random(rng.random()), keep_going))
        for each in players
    ]
    faults, felt = Faults(cluster, players, rng), defaultdict(list)
    for fault in schedule[:count]:
        await asyncio.sleep(rng.uniform(2, 6))
        for each in players:
            each.pause = each.rollback = each.closes = 0
        await fault(faults)
        await faults.recovered()
        scenes = [each for each in players if each.lobby["renderer"] == "scene"]
        others = [each for each in players if each.lobby["renderer"] != "scene"]
        pauses = [max(each.pause for each in group) for group in (others, scenes)]
        worst = *pauses, max(each.rollback for each in players)
        felt[fault].append((*worst, sum(each.closes for each in players)))
        print(fault.__name__, *(f"{it:.2f}" for it in felt[fault][-1]), file=sys.stderr, flush=True)

    print("| fault | times | pause | pause in a scene | rolled back, worst | sockets closed |")
    print("|---" * 6 + "|")
    for fault in (each for each in WEIGHTS if each in felt):
        pauses, scene_pauses, rollbacks, closes = zip(*felt[fault], strict=True)
        seconds = [
            f"{statistics.median(it):.2f} s, {max(it):.2f} s" for it in (pauses, scene_pauses)
        ]
        seconds.append(f"{max(rollbacks):.2f} s")
        cells = [fault.__name__.replace("_", " "), len(pauses), *seconds, sum(closes)]
        print("|", " | ".join(map(str, cells)), "|")

    keep_going.clear()
    await asyncio.sleep(5)  # countdowns that had begun

    async def all_ended() -> bool:
        playing = [each for each in players if each.lobby["phase"] == "ACTIVE" and not each.lost]
        for each in playing:
            if each.lobby["host"] == each.player_id:
                each.send("end")
        await asyncio.sleep(1)
        unsaved = await cluster.sql("SELECT 1 FROM lobbies_lobby WHERE phase = 'ACTIVE'")
        return not (playing or unsaved)

    await eventually(all_ended)
    problems = await audit(cluster, players)
    for task in playing:
        task.cancel()
    with suppress(ConnectionError):
        await asyncio.gather(*(each.close() for each in players))
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    process.prepare()
    cluster = Cluster(webs=2, workers=3)
    try:
        problems = asyncio.run(chaos(cluster, options.faults, options.seed))
        failures = [line for line in cluster.site.log.splitlines() if " ERROR lobbies" in line]
    finally:
        cluster.close()
    print(
        "\n".join([*problems, *failures]) or "No seat was lost, and every result was stored once."
    )
    sys.exit(bool(problems or failures))


if __name__ == "__main__":
    main()
