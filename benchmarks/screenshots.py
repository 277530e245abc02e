"""Plays each kind of game in a real browser, and saves docs/screenshots/*.png.

Run it with `python -m benchmarks.screenshots`.
"""

import asyncio
import math
import random
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from playwright.async_api import Browser, Page

from benchmarks.feel import server_and_browser
from engine.generated_names import generate_name
from orbgame.client import Client
from tests.e2e.browser.racing import button, chase_orbs, in_phase, seated
from tests.support import chromium
from tests.support.site import Process
from tests.support.tools import ROOT

FOLDER = ROOT / "docs" / "screenshots"
LAPTOP = {"viewport": {"width": 1120, "height": 680}}
PHONE = chromium.PHONE | {"viewport": {"width": 360, "height": 680}}
ARENA = {"maxPlayers": 20, "bots": 18, "worldSize": 3600, "orbCount": 900, "startMass": 80}
RACE_SECONDS = 2.5  # while there are still plenty of orbs
ARENA_SECONDS = 15  # for the bots to grow and split


async def save(page: Page, name: str) -> None:
    await page.screenshot(path=FOLDER / f"{name}.png")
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
    await save(page, "home")
    await button(page, "Create a private lobby").click()
    await seated(page)
    async with friends(server, page.url, 3):
        await page.locator("#roster li").nth(3).wait_for()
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


async def scene(server: Process, browser: Browser, mode: str, company: int) -> None:
    async with Client(server.url) as host:
        await host.create("", mode=mode, watch=True)
        page = await chromium.open_page(browser, f"{server.url}/play/{host.code}", **PHONE)
        await button(page, "Close the menu").wait_for()
        async with friends(server, host.code, company):
            host.send("start")
            await in_phase(page, "ACTIVE")
            await page.locator("#hint").wait_for(state="hidden")
            await save(page, mode)
        await page.context.close()


async def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    async with server_and_browser() as (server, browser):
        await home_lobby_and_race(server, browser)
        await arena(server, browser)
        await scene(server, browser, "maze", company=1)
        await scene(server, browser, "impostor", company=5)


if __name__ == "__main__":
    asyncio.run(main())
