"""A class and a hall go from Quiz to a game for eight: a vote, teams, turns and a champion."""

import asyncio
from collections.abc import Callable
from time import monotonic

from benchmarks.table import NOTE
from orbgame.client import Client

SEATS = 8
VOTING_SECONDS = 1


class Phone(Client):
    text_bytes = 0

    def on_text(self, data: bytes) -> None:
        self.text_bytes += len(data)
        super().on_text(data)


async def _evening(rig, url: str, size: int) -> dict[str, float]:
    screen, *phones = [await rig.enter_async_context(Phone(url)) for _ in range(size + 1)]
    await screen.create("", mode="quiz", watch=True)
    await asyncio.gather(*(it.join(f"Phone {n}", code=screen.code) for n, it in enumerate(phones)))
    figures = {"joined": size}

    async def until_all(condition: Callable[[Client], object]) -> None:
        await asyncio.gather(
            *(it.until(lambda it=it: it.in_sync and condition(it)) for it in phones)
        )

    async def timed(what: str, condition: Callable[[Client], object]) -> None:
        began, cpu = monotonic(), rig.cpu_seconds()
        await until_all(condition)
        figures[f"{NOTE}ms until all have {what}"] = (monotonic() - began) * 1000
        figures[f"{NOTE}ms of server CPU for {what}"] = (rig.cpu_seconds() - cpu) * 1000

    async def play() -> None:
        screen.send("start")
        await until_all(lambda it: it.lobby["phase"] == "ACTIVE")
        screen.send("end")
        await until_all(lambda it: it.lobby["phase"] == "FINISHED")

    await play()
    small = {"settings": {"maxPlayers": SEATS}}
    screen.send("queue", games=[{"mode": "tanks", **small}, {"mode": "race", **small}])
    screen.send("queue", games=[{"mode": "race", **small}])
    screen.send("continue")
    await until_all(lambda it: it.lobby["playlist"]["vote"])
    began, before = monotonic(), sum(each.text_bytes for each in phones)
    for number, phone in enumerate(phones):
        await asyncio.sleep(began + VOTING_SECONDS * number / size - monotonic())
        phone.send("vote", choice=0)
    await timed(
        "the last vote",
        lambda it: (it.lobby["playlist"]["vote"] or {}).get("counts", [size])[0] == size,
    )
    screen.send("closevote")
    await timed("the smaller game", lambda it: it.lobby["mode"] == "tanks")
    mover = next(each for each in phones if not each.watching)
    team = 3 - mover.players[mover.player_id]["team"]
    mover.send("pick", team=team)
    await timed("a pick", lambda it: it.players[mover.player_id]["team"] == team)
    await play()
    screen.send("continue")
    await timed("the next turn", lambda it: it.lobby["mode"] == "race")
    await play()
    await until_all(lambda it: it.lobby["playlist"]["champion"])
    sent = sum(each.text_bytes for each in phones) - before
    return figures | {f"{NOTE}KB of text to each from the vote to the champion": sent / size / 1000}


async def game_night(rig):
    url = rig.serve().url
    for size in 30, 250:
        yield f"game night, {size} people", await _evening(rig, url, size)
