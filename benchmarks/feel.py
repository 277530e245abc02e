"""How the race feels in a real browser: `python -m benchmarks.feel`.

A page steers in a square while a Python client runs to and fro, first on loopback and then through
a proxy that adds 150 ms of round trip, 40 ms of jitter each way and a 500 ms stall every 5 s. The
page's own modules are wrapped to note what it draws, and are otherwise as shipped.
"""

import argparse
import asyncio
import math
import shutil
import tempfile
from bisect import bisect
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle, pairwise
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from playwright.async_api import Browser, async_playwright

from orbgame.client import Client
from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.racing import SMALL, button, seated
from tests.support import chromium
from tests.support.site import Process, Site

NETWORKS = {  # round trip, jitter and stall, in seconds
    "loopback": (0, 0, 0),
    "150 ms, 40 ms jitter": (0.15, 0.04, 0),
    "and 500 ms stalls": (0.15, 0.04, 0.5),
}
STALL_EVERY = 5  # seconds
TURN_EVERY = 0.7  # seconds
VISITS = 7

_NOTE_EVERY_FRAME = """async () => {
  const after = ({ prototype }, method, note) => {
    const real = prototype[method];
    prototype[method] = function (...given) {
      const result = real.apply(this, given);
      note.call(this, result, ...given);
      return result;
    };
  };
  const { Predictor } = await load("render/predictor");
  const { Track } = await load("render/track");
  const { Timeline } = await load("net/timeline");
  window.notes = { own: [], other: [], confirmed: [], delay: [] };
  after(Predictor, "advance", (at, moment, heading) => notes.own.push({ ...moment, at, heading }));
  after(Predictor, "confirm", (_, { asOf }, at) => notes.confirmed.push({ asOf, at }));
  after(Track, "at", (at) => notes.other.push(at));
  after(Timeline, "advance", function () { notes.delay.push(this.delay); });
}"""

# Presses Play as soon as it can be pressed, holds a key, and notes the first frame that moves.
_PLAY_AT_ONCE = """
  window.moving = new Promise((resolve) => {
    const { arc, stroke } = CanvasRenderingContext2D.prototype;
    let from, last;
    CanvasRenderingContext2D.prototype.arc = function (...given) {
      last = given[0];
      arc.apply(this, given);
    };
    CanvasRenderingContext2D.prototype.stroke = function (...path) {
      stroke.apply(this, path);
      if (path.length) return; // only the ring round the player's own racer is a bare arc
      if (last !== (from ??= last)) resolve(performance.now());
      dispatchEvent(new KeyboardEvent("keydown", { code: "KeyD" }));
    };
    new MutationObserver((_, observer) => {
      if (document.getElementById("play")?.disabled !== false) return;
      observer.disconnect();
      document.getElementById("play").click();
    }).observe(document, { attributes: true, subtree: true });
  });
"""


@asynccontextmanager
async def new_browser() -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        path = shutil.which("chromium")
        yield await playwright.chromium.launch(executable_path=path, args=chromium.ARGUMENTS)


@asynccontextmanager
async def server_and_browser(*options: str, **env: str) -> AsyncIterator[tuple[Process, Browser]]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), **env)
        try:
            server = site.serve(*options)
            async with new_browser() as browser:
                yield server, browser
        finally:
            site.close()


async def race(
    server: Process, browser: Browser, network: tuple[float, float, float], seconds: float
) -> dict[str, str]:
    round_trip, jitter, stall = network

    async def run_to_and_fro() -> None:
        for way in cycle((1, -1)):
            other.steer(way, 0)
            await asyncio.sleep(2)

    async def stall_now_and_then() -> None:
        while True:
            await asyncio.sleep(STALL_EVERY)
            proxy.stall(stall)

    async with Client(server.url) as other, FaultyProxy(server.port, round_trip, jitter) as proxy:
        await other.create("Other")
        page = await chromium.open_page(browser, f"{proxy.url}/play/{other.code}", **SMALL)
        await seated(page)
        await button(page, "Close the menu").click()
        await page.evaluate(_NOTE_EVERY_FRAME)
        tasks = [asyncio.create_task(each()) for each in (run_to_and_fro, stall_now_and_then)]
        for turn in range(round(seconds / TURN_EVERY)):
            await page.keyboard.press("dsaw"[turn % 4], delay=TURN_EVERY * 1000)
        notes = await page.evaluate("notes")
        for task in tasks:
            task.cancel()
        await page.context.close()
        return summarise(notes, other.rules["speed"])


def summarise(
    notes: dict[str, Any], speed: float, unit: str = "px", digits: int = 0
) -> dict[str, str]:
    own, others = notes["own"], notes["other"]
    times = [frame["now"] for frame in own]
    errors = []  # between the server's position, and the one drawn for the same input
    for confirmed in notes["confirmed"]:
        if 0 < (index := bisect(times, confirmed["asOf"])) < len(own):
            before, after = own[index - 1], own[index]
            part = (confirmed["asOf"] - before["now"]) / (after["now"] - before["now"])
            shown = [a + (b - a) * part for a, b in zip(before["at"], after["at"], strict=True)]
            errors.append(math.dist(shown, confirmed["at"]))
    own_paces, other_paces, reversals = [], [], 0
    for (before, after), moves in zip(pairwise(own), pairwise(others), strict=True):
        moved = [b - a for a, b in zip(before["at"], after["at"], strict=True)]
        reversals += sum(m * h for m, h in zip(moved, after["heading"], strict=True)) < 0
        if stride := speed * after["dt"]:
            own_paces.append(math.hypot(*moved) / stride)
            other_paces.append(math.dist(*moves) / stride)

    def spread(values: list[float], digits: int) -> str:
        figures = median(values), quantiles(values, n=100, method="inclusive")[94], max(values)
        return " / ".join(f"{each:.{digits}f}" for each in figures)

    return {
        f"prediction error, {unit}": spread(errors, digits),
        "own move in a frame, × full speed": spread(own_paces, 2),
        "other's move in a frame, × full speed": spread(other_paces, 2),
        "interpolation delay, ms": spread(notes["delay"], 0),
        "time between drawn frames, ms": spread([b - a for a, b in pairwise(times)], 0),
        "frames that went against the key held": f"{reversals} of {len(own)}",
    }


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print("| median / 95th percentile / most |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} |", " | ".join(column[row] for column in columns.values()), "|")


async def first_visit(server: Process, browser: Browser) -> tuple[float, int]:
    """Milliseconds from asking for the home page to moving, and bytes, with an empty cache."""
    page = await chromium.open_page(browser)
    await page.add_init_script(_PLAY_AT_ONCE)
    await asyncio.sleep(1)  # for the new window's own processes to start
    await page.goto(server.url)
    moving = await page.evaluate("moving")
    sizes = await page.evaluate("performance.getEntries().map(each => each.transferSize ?? 0)")
    await page.evaluate("document.getElementById('leave').click()")
    await page.context.close()
    return moving, sum(sizes)


async def main(seconds: float) -> None:
    async with server_and_browser() as (server, browser):
        columns = {
            name: await race(server, browser, network, seconds)
            for name, network in NETWORKS.items()
        }
        times, sizes = zip(
            *[await first_visit(server, browser) for _ in range(VISITS)], strict=True
        )
    print_table(columns)
    print(
        f"\nHome page to moving: {median(times):.0f} ms ({min(times):.0f} to {max(times):.0f}) "
        f"and {median(sizes) / 1000:.0f} KB, the median of {VISITS} first visits."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of racing on each network")
    asyncio.run(main(parser.parse_args().seconds))
