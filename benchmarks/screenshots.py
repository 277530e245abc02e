"""Plays each kind of game in a real browser, and saves docs/screenshots/*.png.

Run it with `python -m benchmarks.screenshots`, or name some of them: `... tanks quiz`.
"""

import asyncio
import io
import math
import random
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import cycle

from PIL import Image
from playwright.async_api import Browser, Page

from benchmarks.feel import server_and_browser
from engine.generated_names import generate_name
from orbgame.client import Client
from tests.e2e.browser.racing import button, chase_orbs, in_phase, seated
from tests.e2e.browser.sketching import CHOICE, mouse_stroke
from tests.support import chromium
from tests.support.site import Process
from tests.support.tools import ROOT

FOLDER = ROOT / "docs" / "screenshots"
LAPTOP = {"viewport": {"width": 1120, "height": 680}}
PHONE = chromium.PHONE | {"viewport": {"width": 360, "height": 680}}
ARENA = {"maxPlayers": 20, "bots": 18, "worldSize": 3600, "orbCount": 900, "startMass": 80}
RACE_SECONDS = 2.5  # while there are still plenty of orbs
ARENA_SECONDS = 15  # for the bots to grow and split
TANKS_IN_SIGHT = 7
BOAT = [
    [(22, 62), (50, 62), (80, 62), (74, 70), (68, 77), (50, 77), (33, 77), (27, 70), (22, 62)],
    [(50, y) for y in range(62, 10, -6)],
    [(50, 14), (58, 24), (66, 39), (72, 55), (61, 55), (50, 55)],
    [(46, 24), (39, 39), (30, 55), (38, 55), (46, 55)],
    [(x, 85 + 3 * math.sin(x / 3)) for x in range(8, 94, 2)],
    [(17 + 7 * math.cos(turn / 3), 19 + 9 * math.sin(turn / 3)) for turn in range(20)],
]


async def save(page: Page, name: str, *, has_gradients: bool = False) -> None:
    picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    if not has_gradients:
        picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
    picture.save(FOLDER / f"{name}.png", optimize=True)
    print(f"docs/screenshots/{name}.png")


@asynccontextmanager
async def friends(server: Process, code: str, count: int) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        for number in range(count):
            friend = await stack.enter_async_context(Client(server.url))
            await friend.join(generate_name(random.Random(number)), code=code)
        yield


async def home_lobby_and_race(server: Process, browser: Browser) -> None:
    page = await chromium.open_page(browser, server.url, **LAPTOP)
    await page.wait_for_load_state("networkidle")
    await save(page, "home", has_gradients=True)
    await button(page, "Create a private lobby").click()
    await seated(page)
    async with friends(server, page.url, 3):
        await page.locator("#roster li").nth(3).wait_for()
        await page.locator(".toast").first.wait_for(state="detached")
        await save(page, "lobby")

    await page.get_by_text("More settings").click()
    for setting, value in ("Bots", "6"), ("Orb count", "120"):
        await page.get_by_label(setting, exact=True).fill(value)
        await page.keyboard.press("Tab")
    await button(page, "Start").click()
    await in_phase(page, "ACTIVE")
    until = time.monotonic() + RACE_SECONDS
    await chase_orbs(page, until=lambda: time.monotonic() > until)
    await save(page, "race")
    await page.context.close()


async def arena(server: Process, browser: Browser) -> None:
    async with Client(server.url) as host:
        await host.create("", mode="arena-split", watch=True, settings=ARENA)
        page = await chromium.open_page(browser, f"{server.url}/play/{host.code}", **LAPTOP)
        await button(page, "Close the menu").wait_for()
        (player,) = await host.until(
            lambda: [number for number, each in host.players.items() if not each.get("bot")]
        )
        host.send("follow", playerId=player)
        host.send("start")
        await in_phase(page, "ACTIVE")
        until, middle = time.monotonic() + ARENA_SECONDS, ARENA["worldSize"] / 2
        while True:  # keep to the middle, where no wall is in the picture, and alive
            if await button(page, "Play again").is_visible():
                await page.keyboard.press("Enter")
                until = max(until, time.monotonic() + 4)
            way = math.atan2(middle - host.world.y, middle - host.world.x)
            await page.mouse.move(560 + 200 * math.cos(way), 340 + 200 * math.sin(way))
            await asyncio.sleep(0.5)
            if time.monotonic() > until and host.world.mass:
                await save(page, "arena")
                if host.world.mass:
                    break
        await page.context.close()


@asynccontextmanager
async def on_phones(
    server: Process, browser: Browser, mode: str, phones: int = 1, company: int = 0, **settings: int
) -> AsyncIterator[list[Page]]:
    """A match that has begun."""
    async with Client(server.url) as host:
        await host.create("", mode=mode, watch=True, settings=settings)
        link = f"{server.url}/play/{host.code}"
        pages = [await chromium.open_page(browser, link, **PHONE) for _ in range(phones)]
        for page in pages:
            await button(page, "Close the menu").wait_for()
        async with friends(server, host.code, company):
            host.send("start")
            for page in pages:
                await page.locator("#game[data-phase=ACTIVE]").wait_for()
                await page.locator("#hint").wait_for(state="hidden")
            yield pages
        for page in pages:
            await page.context.close()


async def tanks(server: Process, browser: Browser) -> None:
    async with on_phones(server, browser, "tanks", bots=21) as (page,):
        ways = cycle([("KeyD", "KeyS"), ("KeyD",), ("KeyS",), ("KeyD", "KeyW")])  # round walls
        while await page.locator(".scene-transcript p").count() < TANKS_IN_SIGHT:
            await asyncio.gather(*(page.keyboard.press(key, delay=600) for key in next(ways)))
        await save(page, "tanks")


async def quiz(server: Process, browser: Browser) -> None:
    async with on_phones(server, browser, "quiz", company=3) as (page,):
        await page.locator(CHOICE).first.wait_for()
        await save(page, "quiz")


async def sketch(server: Process, browser: Browser) -> None:
    async with on_phones(server, browser, "sketch", phones=2) as pages:
        choices = pages[0].locator(CHOICE)
        await choices.or_(pages[0].get_by_text("is choosing")).first.wait_for()
        artist, guesser = pages if await choices.count() else reversed(pages)
        await artist.locator(CHOICE).first.click()
        await button(artist, "Undo").wait_for()
        for stroke in BOAT:
            await mouse_stroke(artist, stroke)
        for guess in "a hat", "sea":
            await guesser.locator(".l-field input").fill(guess)
            await guesser.keyboard.press("Enter")
            await guesser.locator(".l-feed").get_by_text(guess).wait_for()
        await save(guesser, "sketch")


async def impostor(server: Process, browser: Browser) -> None:
    async with on_phones(server, browser, "impostor", company=5) as (page,):
        await save(page, "impostor")


async def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    async with server_and_browser() as (server, browser):
        for take in home_lobby_and_race, arena, tanks, quiz, sketch, impostor:
            if take.__name__ in sys.argv or len(sys.argv) == 1:
                await take(server, browser)


if __name__ == "__main__":
    asyncio.run(main())
