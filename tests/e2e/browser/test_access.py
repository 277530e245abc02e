"""Accessibility: page weight, the keyboard, screen readers, reduced motion and mute."""

import re

from playwright.async_api import expect

from tests.e2e.browser.racing import SMALL, button, chase_orbs, in_phase, invited, seated
from tests.support.chromium import PHONE
from tests.support.tools import ROOT, eventually, need_node

COUNT_NOTES = """
  window.notes = 0;
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
"""


async def check_with_axe(page):
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    found = (await page.evaluate("axe.run({iframes: false})"))["violations"]
    assert [(rule["id"], [node["html"] for node in rule["nodes"]]) for rule in found] == []
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def tab_to(page, target):
    await expect(target).to_be_visible()
    for _ in range(40):
        if await target.evaluate("target => target === document.activeElement"):
            return
        await page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


async def test_a_whole_evening_works_by_keyboard_and_axe_finds_nothing(server, open_page):
    need_node("axe-core")
    page = await open_page(f"{server.url}/nowhere", **PHONE, reduced_motion="reduce")

    async def press(target):
        await tab_to(page, target)
        await page.keyboard.press("Enter")

    await check_with_axe(page)
    await press(page.get_by_role("link", name="Back to the games"))
    await expect(button(page, "Play")).to_be_enabled()
    await check_with_axe(page)
    await press(button(page, "Create a private lobby"))
    await press(page.get_by_text("More settings"))
    await press(button(page, "Emotes"))
    await check_with_axe(page)
    await press(button(page, "Party"))
    await expect(page.locator("#toasts")).to_contain_text("🎉")

    await press(button(page, "Start"))
    await in_phase(page, "ACTIVE")
    await expect(page.locator("#stage")).to_be_focused()
    await check_with_axe(page)
    await page.keyboard.press("Escape")
    await press(button(page, "End match"))
    await expect(page.locator("#announcer")).to_contain_text("Match over. 1st:")
    await check_with_axe(page)
    assert await page.evaluate("document.getAnimations().length") == 0

    await press(button(page, "Back to the lobby"))
    await in_phase(page, "WAITING")
    await press(page.get_by_role("link", name="Last match"))
    modal = page.frame_locator("#modal iframe")
    await expect(modal.locator("#replay canvas")).to_be_visible()
    await check_with_axe(page)
    match = page.frames[1].url.split("?")[0]
    await modal.get_by_label("Position").press("Escape")
    await expect(page.locator("#modal")).to_be_hidden()
    await press(page.locator("#panel").get_by_role("link", name="Leaderboard"))
    await expect(modal.get_by_role("heading", level=1)).to_contain_text("leaderboard")
    await press(button(page, "Back to the game"))
    await expect(page.locator("#modal")).to_be_hidden()
    await expect(page.locator("#roster .you")).to_contain_text("host")

    await page.goto(match)
    await expect(page.locator("#replay canvas")).to_be_visible()
    await check_with_axe(page)


async def test_a_spectators_screen_passes_axe(server, connect, open_page):
    need_node("axe-core")
    host = await connect(server)
    await host.create("Hal")
    page = await open_page(
        f"{server.url}/play/{host.code}?watch=1", **SMALL, reduced_motion="reduce"
    )
    await expect(button(page, "Take a seat")).to_be_visible()
    await check_with_axe(page)


async def test_taking_an_orb_makes_a_sound_unless_muted_which_is_remembered(
    server, connect, open_page
):
    host = await connect(server)
    await host.create("", watch=True, settings={"orbCount": 150})
    page, racer = await invited(open_page, server, host)
    await page.add_init_script(COUNT_NOTES)
    await button(page, "Mute").click()
    await page.reload()
    await expect(button(page, "Mute")).to_have_attribute("aria-pressed", "true")
    await button(page, "Close the menu").click()
    host.send("start")
    await chase_orbs(page, until=lambda: host.world.players[racer].score)
    await expect(page.locator(".race-standings .you b")).not_to_have_text("0")
    assert await page.evaluate("notes") == 0

    await page.keyboard.press("m")

    async def sounds():
        score = host.world.players[racer].score
        await chase_orbs(page, until=lambda: host.world.players[racer].score > score)
        return await page.evaluate("notes")

    await eventually(sounds)


async def test_one_click_and_under_150_kb_get_a_newcomer_moving(server, open_page):
    page = await open_page(server.url, **SMALL, locale="ar")  # whose catalogue is the largest
    await button(page, "العب").click()
    await seated(page)
    sizes = "performance.getEntries().map(entry => entry.transferSize ?? 0)"
    assert 20_000 < sum(await page.evaluate(sizes)) < 150_000


async def test_the_home_page_preloads_exactly_the_modules_that_the_default_game_runs(
    server, open_page
):
    page, requested = await open_page(**SMALL), set()
    page.on("request", lambda request: requested.add(request.url))
    # Without the list, the browser finds each module by following imports.
    html = (await server.get("/"))[1].decode()
    listed = re.findall(
        r'<(?:link rel="modulepreload" href|script type="module" src)="(.+?)"', html
    )

    async def without_preloads(route):
        response = await route.fetch()
        await route.fulfill(response=response, body=(await response.text()).replace("preload", ""))

    await page.route(f"{server.url}/", without_preloads)
    await page.goto(server.url)
    await page.wait_for_selector("link[href*='race/race.']", state="attached")
    await page.evaluate("load('games/race/index')")
    assert {url for url in requested if url.endswith(".js")} == {server.url + p for p in listed}
