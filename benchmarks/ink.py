"""How drawing feels, and what it costs.

A page scribbles without a pause in Sketch, behind 150 ms of round trip. It counts display frames
from each move of the pointer until that place is inked. A Python client counts all that it is sent
meanwhile, with the WebSocket's own headers.
"""

import asyncio
import math
from time import monotonic
from typing import NamedTuple

from playwright.async_api import Page

from benchmarks.feel import new_browser
from benchmarks.table import NOTE
from orbgame.client import Client
from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.sketching import CANVAS, on_page, take_the_pen
from tests.support import chromium

SECONDS = 20
ROUND_TRIP = 0.15  # seconds
MOVES = 125  # a second, as from an ordinary mouse

_COUNT_FRAMES = """(canvas) => {
  window.waits = [];
  let latest;
  canvas.addEventListener("pointermove", (event) => {
    const { offsetX, offsetY, buttons } = event;
    const [x, y] = [offsetX, offsetY].map((at) => (at * canvas.width) / canvas.clientWidth);
    const isInked = () => canvas.getContext("2d").getImageData(x, y, 1, 1).data[0] < 128;
    const look = (wait) => requestAnimationFrame(() => isInked() || (waits[wait]++, look(wait)));
    latest = event;
    if (!buttons || isInked()) return;
    requestAnimationFrame(() => {
      if (latest !== event) return; // the pointer moved on within the frame
      const isThere = isInked();
      waits.push(isThere ? 1 : 2);
      if (!isThere) look(waits.length - 1);
    });
  }, { capture: true });
}"""


class CountingClient(Client):
    received = 0

    def on_text(self, data: bytes) -> None:
        self._count(data)
        super().on_text(data)

    def on_binary(self, data: bytes) -> None:
        self._count(data)
        super().on_binary(data)

    def _count(self, data: bytes) -> None:
        self.received += len(data) + (2 if len(data) < 126 else 4)


class Scribble(NamedTuple):
    waits: list[int]  # display frames, for each move onto bare paper
    points: int
    cost: int  # bytes


async def scribble(page: Page, viewer: CountingClient, seconds: float) -> Scribble:
    """The page is the artist of a blank canvas."""
    (left, top), (right, bottom) = await on_page(page, [(5, 5), (95, 95)])

    def place(time: float) -> tuple[float, float]:
        across, down = math.sin(time * 5.3), math.sin(time * 3.7 + 1)
        return left + (right - left) * (across + 1) / 2, top + (bottom - top) * (down + 1) / 2

    await page.locator(CANVAS).evaluate(_COUNT_FRAMES)
    await page.mouse.move(*place(0))
    before, began, moves = viewer.received, monotonic(), []
    await page.mouse.down()
    while (time := monotonic() - began) < seconds:
        moves.append(asyncio.create_task(page.mouse.move(*place(time))))
        await asyncio.sleep(1 / MOVES)
    await asyncio.gather(*moves)
    await page.mouse.up()
    await page.mouse.click(left, top)  # a second mark, after which nothing is on its way
    await viewer.until(lambda: len(viewer.drawings[0]) == 2)
    points = len(viewer.drawings[0][0].points)
    return Scribble(await page.evaluate("waits"), points, viewer.received - before)


async def ink(rig):
    server = rig.serve()
    async with (
        new_browser() as browser,
        CountingClient(server.url) as viewer,
        FaultyProxy(server.port, ROUND_TRIP) as proxy,
    ):
        await viewer.create("", mode="sketch", watch=True)
        page = await chromium.open_page(browser, f"{proxy.url}/play/{viewer.code}")
        await take_the_pen(page, viewer)
        waits, points, cost = await scribble(page, viewer, SECONDS)
    figures = {
        f"{NOTE}display frames at most from pointer to ink": max(waits),
        f"{NOTE}points": points,
        f"{NOTE}bytes for a viewer": cost,
    }
    yield f"sketch, a {SECONDS} s scribble", figures
