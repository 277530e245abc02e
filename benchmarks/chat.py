"""One private arena plays in silence, then at the pace of a busy chat, and then under a flood."""

import asyncio
import random
from itertools import cycle
from time import monotonic

from benchmarks.table import NOTE

PLAYERS = 100
LINES_A_SECOND = {"no chat": 0, "15 lines a second": 15, "a flood of 1,000 lines a second": 1000}
WORDS = ("quick", "left", "behind", "you", "split", "now", "nice", "one", "again", "careful")
SLOT_SECONDS = 0.005


async def _write(players, rate: int) -> None:
    """Each line is as long as one may be."""
    writers, began, sent = cycle(players), monotonic(), 0
    while True:
        while sent < (monotonic() - began) * rate:
            next(writers).say(" ".join(random.choices(WORDS, k=50))[:200])
            sent += 1
        await asyncio.sleep(SLOT_SECONDS)


async def chat(rig):
    crowd = rig.crowd(rig.serve())
    await crowd.create_lobbies(PLAYERS, PLAYERS, None, mode="arena")
    await crowd.settle()
    reader = crowd.players[0]
    for title, rate in LINES_A_SECOND.items():
        writing = asyncio.create_task(_write(crowd.players, rate))
        await asyncio.sleep(rig.seconds / 2)
        reader.chat.clear()
        figures = await rig.measure(crowd, warm_up=0)
        writing.cancel()
        for limited in [each for each in crowd.problems if each.startswith("RATE_LIMITED")]:
            del crowd.problems[limited]
        figures["errors"] = crowd.problems.total()
        read = {f"{NOTE}lines a second reach each": len(reader.chat) / rig.seconds}
        yield f"arena, {title}", figures | read
