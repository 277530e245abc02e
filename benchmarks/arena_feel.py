"""How the arena feels in a real browser: `python -m benchmarks.arena_feel`.

The links and figures are those of `benchmarks.feel`. A page and a Python client both steer in
squares, in a world small enough that each always sees the other.
"""

import asyncio

from benchmarks.feel import (
    NETWORKS,
    STALL_EVERY,
    TURN_EVERY,
    print_table,
    server_and_browser,
    summarise,
)
from orbgame.client import Client
from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.racing import SMALL
from tests.support import chromium

TURNS = 30
SETTINGS = {
    "maxPlayers": 2, "bots": 0, "orbCount": 1, "eatMargin": 100, "worldSize": 1400,
    "viewWidth": 3000, "viewHeight": 3000,
}  # fmt: skip
SQUARE = {"d": (1, 0), "s": (0, 1), "a": (-1, 0), "w": (0, -1)}

_NOTE_EVERY_FRAME = """async () => {
  const { Prediction } = await load("games/arena/prediction");
  const { Interpolation } = await load("games/arena/interpolation");
  const { Timeline } = await load("net/timeline");
  const notes = (window.notes = { own: [], other: [], confirmed: [], delay: [] });
  const hooks = [
    [Prediction, "advance", (_, moment, heading) => notes.own.push({ ...moment, heading })],
    [Prediction, "confirm", (_, { asOf }, { x, y }) => notes.confirmed.push({ asOf, at: [x, y] })],
    [Timeline, "advance", ({ delay }) => notes.delay.push(delay)],
    [Interpolation, "seek", ({ drawnCells, view }) => drawnCells.forEach(({ cell, x, y }) =>
      view.owns(cell) ? (notes.own.at(-1).at = [x, y]) : notes.other.push([x, y]))],
  ];
  for (const [{ prototype }, method, note] of hooks) {
    prototype[method] = new Proxy(prototype[method], {
      apply: (real, self, given) => [real.apply(self, given), note(self, ...given)][0],
    });
  }
}"""


async def play(server, browser, round_trip: float, jitter: float, stall: float) -> dict[str, str]:
    async with Client(server.url) as other, FaultyProxy(server.port, round_trip, jitter) as proxy:
        await other.create("Other", mode="arena", settings=SETTINGS)
        page = await chromium.open_page(browser, f"{proxy.url}/play/{other.code}", **SMALL)
        await other.until(lambda: len(other.players) == 2)
        other.send("start")
        await page.locator(".arena-top li").nth(1).wait_for()
        await page.evaluate(_NOTE_EVERY_FRAME)
        for turn in range(TURNS):
            key = list(SQUARE)[turn % len(SQUARE)]
            other.steer(*SQUARE[key])
            if not turn % round(STALL_EVERY / TURN_EVERY):
                asyncio.get_running_loop().call_later(TURN_EVERY / 2, proxy.stall, stall)
            await page.keyboard.press(key, delay=TURN_EVERY * 1000)
        notes = await page.evaluate("notes")
        await page.context.close()
        return summarise(notes, other.rules["speed"])


async def main() -> None:
    async with server_and_browser() as (server, browser):
        print_table({name: await play(server, browser, *it) for name, it in NETWORKS.items()})


if __name__ == "__main__":
    asyncio.run(main())
