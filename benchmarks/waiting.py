"""Lobbies in which one person waits for friends, and the same once their tabs have closed."""

import asyncio
from itertools import cycle
from time import monotonic

from benchmarks.signing_in import request
from engine.lobby import SECOND
from engine.lobby.sleeping import QUIET
from lobbies.transport.messages import SLEEP_SECONDS
from orbgame.loadtest import Player

PING_SECONDS, PING_SLOTS = 2, 100  # as a browser does
PAGES = "/", "/health", "/stats", "/leaderboard"
PAGE_LOADS = 60


class Waiter(Player):
    def wander(self, now: float) -> None:
        pass


async def waiting(rig, lobbies):
    server = rig.serve()
    crowd = rig.crowd(server, Waiter)
    pinging = asyncio.create_task(_ping(crowd))
    rig.callback(pinging.cancel)
    began = monotonic()
    await asyncio.gather(*(crowd.add(Player.create, mode="race") for _ in range(lobbies)))
    opened = {"note:s to open them": monotonic() - began, "joined": len(crowd.players)}
    figures = await _asleep(rig, server, crowd)
    lost = sum(not (each.connected and each.seated) for each in crowd.players)
    yield f"{lobbies:,} lobbies in which one person waits", figures | opened | {"disconnects": lost}
    pinging.cancel()
    await asyncio.gather(*(each.close() for each in crowd.players))
    await asyncio.sleep(SLEEP_SECONDS)  # until they count as away, which is news
    yield f"{lobbies:,} lobbies, after their tabs close", await _asleep(rig, server, crowd)


async def _asleep(rig, server, crowd):
    await asyncio.sleep(QUIET / SECOND + SLEEP_SECONDS)
    cpu, seconds = rig.cpu_seconds(), 2 * SLEEP_SECONDS
    await asyncio.sleep(seconds)
    share = (rig.cpu_seconds() - cpu) / seconds
    await asyncio.gather(*(request(server, path) for path in PAGES))
    loads = []
    for number in range(PAGE_LOADS):
        await asyncio.sleep(SLEEP_SECONDS / PAGE_LOADS)
        loads.append(await request(server, PAGES[number % len(PAGES)]))
    return {
        "serverCpuPercent": 100 * share,
        "note:ms for the slowest page": 1000 * max(took for _, took in loads),
        "note:MB": rig.memory_bytes() / 1e6,
        "errors": crowd.problems.total() + sum(status != 200 for status, _ in loads),
    }


async def _ping(crowd):
    for slot in cycle(range(PING_SLOTS)):
        await asyncio.sleep(PING_SECONDS / PING_SLOTS)
        for each in crowd.players[slot::PING_SLOTS]:
            each.send("ping")
