"""A big screen: what a room can read on it, and how its host gets through an evening."""

import pytest
from playwright.async_api import expect

from engine.lobby import Lobby, commands
from tests.e2e.browser.attached import attach
from tests.e2e.browser.racing import SMALL, button, in_phase
from tests.e2e.browser.test_access import check_with_axe
from tests.engine.arena.harness import ArenaHarness
from tests.engine.lobby.test_hosting import take_the_orb
from tests.engine.scene.test_lobby import playing
from tests.engine.scene.test_roles import Party
from tests.support.chromium import PHONE
from tests.support.lobby import LobbyHarness
from tests.support.playing import phase
from tests.support.tools import eventually

TELEVISION = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}
NAMES = ["W" * 20, "عبد الرحمن بن محمد", "佐々木さくらんぼ太郎左衛門ですよろしくね"]
NAMES += [f"Snappy Tapir {number}" for number in range(37)]
SMALLEST_READABLE = 20  # CSS pixels, at 1366 × 768
# The sizes of those that can be seen whole, in a list's box and on the screen.
READABLE = """list => [...list.querySelectorAll("bdi")]
  .filter((name) => name.checkVisibility({ visibilityProperty: true }))
  .filter((name) => name.getBoundingClientRect().bottom <= Math.min(
    innerHeight, list.getBoundingClientRect().bottom + 1))
  .map((name) => parseFloat(getComputedStyle(name).fontSize))"""
GAMEPAD = """
  const buttons = Array.from({ length: 16 }, () => ({ pressed: false }));
  navigator.getGamepads = () => [{ mapping: "standard", axes: [0, 0], buttons }];
  window.press = async (button) => {
    dispatchEvent(new Event("gamepadconnected"));
    for (const pressed of [false, true, false]) {
      buttons[button].pressed = pressed;
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    }
  };
"""
A, START, UP, DOWN, RIGHT = 0, 9, 12, 13, 15


async def check_names(page, selector, count):
    async def all_readable():
        sizes = await page.locator(selector).evaluate(READABLE)
        return len(sizes) >= count and min(sizes) >= SMALLEST_READABLE

    await eventually(all_readable, f"{count} readable names in {selector}")


@pytest.mark.parametrize("mode", ["race", "arena-teams"])
async def test_a_room_can_read_forty_names_and_the_code_covers_nothing(server, open_page, mode):
    harness = (LobbyHarness if mode == "race" else ArenaHarness)(mode, maxPlayers=40, timeLimit=600)
    screen = harness.watch(hosting=True)
    first, *_ = [harness.join(name) for name in NAMES]
    page = await attach(open_page, server, screen, **TELEVISION)
    await check_names(page, *(("#room-names", 40) if mode == "race" else ("#room-teams", 3 + 40)))
    await check_with_axe(page)

    harness.start()
    if mode == "race":
        take_the_orb(harness, first)
    harness.skip(4)
    harness.run(0.2)
    await check_names(page, ".race-standings, .arena-top", 10)
    await expect(page.locator("#corner")).to_contain_text("ABCDEF")
    await expect(page.locator("#spectator-bar")).to_be_hidden()
    corner, stage = [await page.locator(each).bounding_box() for each in ("#corner", "#stage")]
    assert corner["y"] + corner["height"] <= stage["y"]

    screen.send(commands.End())
    harness.skip(10)
    await check_names(page, "#standings", 40)
    await check_names(page, "#tonight ol", 3)
    await expect(page.locator("#podium")).to_be_visible()
    await expect(button(page, "Play again")).to_be_in_viewport(ratio=1)
    await check_with_axe(page)


async def test_a_teacher_runs_an_evening_with_a_gamepad(server, connect, open_page):
    host = await open_page(**SMALL)
    await host.add_init_script(GAMEPAD)
    await host.goto(server.url)

    async def press(*buttons):
        for each in buttons:
            await host.evaluate("press", each)

    await button(host, "Host on a big screen, without playing").click()
    await expect(host.locator("#room-count")).to_contain_text("0 of 40")
    pupil = await connect(server)
    await pupil.join("Ann", code=host.url)
    await host.reload()
    await expect(host.locator("#room-names")).to_have_text("Ann")

    await press(A)
    await in_phase(host, "ACTIVE")
    await press(START)
    await button(host, "Close the menu").focus()
    await press(UP, A)
    await expect(button(host, "Play again")).to_be_visible()
    await press(DOWN, DOWN)
    await expect(button(host, "Back to the lobby")).to_be_focused()
    await press(A)
    await phase(pupil, "WAITING")

    await expect(button(host, "Start")).to_be_visible()
    await press(DOWN, UP, A, RIGHT)
    await pupil.until(lambda: pupil.lobby["mode"] != "race")
    assert pupil.lobby["maxPlayers"] >= 40


async def test_a_host_with_a_seat_shows_the_lobby_on_a_television(server, connect, open_page):
    host = await connect(server)
    await host.create("Ann")
    page = await open_page(server.url, **SMALL)
    await page.get_by_label("Have a code?").fill(host.code)
    await button(page, "Show it on this big screen").click()
    await expect(page.locator("#room-names")).to_have_text("Ann")
    await page.reload()
    await expect(page.locator("#invitation")).to_contain_text(host.code)
    await expect(button(page, "Start")).to_be_hidden()
    await (await connect(server)).watch(host.code, screen=True)
    await host.until(lambda: len(host.lobby["screens"]) == 2)


async def test_a_big_screen_gets_controls_only_for_what_it_may_use(server, open_page):
    harness = playing(Party)
    screen, _ = harness.watch(hosting=True), harness.join("Ann")
    harness.start()
    page = await attach(open_page, server, screen, **SMALL)
    await expect(page.locator("#stage input")).to_have_count(2)
    await expect(page.get_by_placeholder("all")).to_have_count(0)


async def test_an_interrupted_match_can_be_opened_from_its_notice(server, open_page):
    harness = LobbyHarness()
    ann = harness.join("Ann")
    harness.start()
    old = harness.lobby
    harness.lobby = Lobby.salvage(old.checkpoint(), old.now, harness.catalog, old.fallback())
    page = await attach(open_page, server, ann, **PHONE)
    await page.locator("#toasts").get_by_role("link", name="Match page").tap()
    assert old.match_key in await page.locator("#modal iframe").get_attribute("src")
