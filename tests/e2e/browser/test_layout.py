"""On the smallest phones, nothing that is laid over a game covers anything else.

Errors, notices and "Go!" are meant to, for a moment, and are left out.
"""

import pytest
from playwright.async_api import expect

from engine.catalog import Catalog
from engine.lobby import commands
from engine.scene.games.maze import Maze
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.e2e.browser.attached import attach
from tests.e2e.browser.racing import in_phase
from tests.engine.arena.harness import ArenaHarness
from tests.support.chromium import PHONE
from tests.support.lobby import LobbyHarness

SIZES = [{"width": 320, "height": 568}, {"width": 750, "height": 342}]
NAMES = [f"{'W' * 18}{number}" for number in range(12)]
FAULTS = """async () => {
  // A resize is measured in one frame, drawn in the next, and may change what the third shows.
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) animation.finish();
  const parts = `.bar > *, #banner, .toast, #countdown span, #hint, #panel, .bottom-bar,
    #view :is(.card, .hud), .touch-buttons button, .scene-overlay form`;
  const boxes = [...document.querySelectorAll(parts)]
    .filter((part) => part.checkVisibility({ visibilityProperty: true }))
    .map((part) => [part.id || part.className || part.textContent, part.getBoundingClientRect()])
    .filter(([, box]) => box.width && box.height);
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const outside = ({ left, top, right, bottom }) =>
    Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1;
  return boxes.flatMap(([name, box], index) => [
    ...(outside(box) ? [`${name} is off the screen`] : []),
    ...boxes.slice(0, index).flatMap(([other, its]) => meet(box, its) ? `${name} × ${other}` : []),
  ]);
}"""
# The hint and toasts stay, however slow the machine: only short timers run.
HOLD_TIMERS = """() => {
  const real = setTimeout;
  window.setTimeout = (run, wait) => (wait >= 3000 ? 1e9 : real(run, wait));
}"""


def open_lobby(mode):
    if mode.startswith("arena"):
        return ArenaHarness(mode, timeLimit=600)
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(Maze, "built in")))
    return LobbyHarness(mode, catalog=catalog)


# The team arena has every part that the other arenas have.
@pytest.mark.parametrize("mode", ["race", "arena-teams", "maze"])
async def test_nothing_overlaps_in_any_phase(server, open_page, mode):
    harness = open_lobby(mode)
    is_arena = isinstance(harness, ArenaHarness)
    seats = harness.core.match.settings.max_players
    player, *others = (harness.join(name) for name in NAMES[:seats])
    pages = {
        role: await attach(open_page, server, client, **PHONE)
        for role, client in (("player", player), ("spectator", harness.watch()))
    }
    faults = []

    async def check(moment, phase):
        harness.run(0.2)
        for role, page in pages.items():
            await in_phase(page, phase)
            for size in SIZES:
                await page.set_viewport_size(size)
                found = await page.evaluate(FAULTS)
                assert await page.locator(".chatter").last.is_visible()
                faults.extend(f"{moment}, {role}, {size['width']}: {each}" for each in found)

    async def check_with_menu(moment, phase):
        for page in pages.values():
            await page.keyboard.press("Escape")
        await check(f"{moment} with the menu", phase)
        for page in pages.values():
            await page.keyboard.press("Escape")

    for page in pages.values():
        await page.evaluate(HOLD_TIMERS)
        await expect(page.locator("#stage canvas").first).to_be_visible()
    for each in others:
        each.send(commands.Emote(0))
    await check("waiting", "WAITING")
    player.send(commands.Start())
    harness.show()
    await expect(pages["player"].locator("#countdown span")).to_be_visible()
    await check("countdown", "WAITING")
    harness.skip(3)
    await expect(pages["player"].locator("#hint")).not_to_be_empty()
    if is_arena:
        harness.skip(4)
        harness.run(0.2)
        rivals = [it for it in others if harness.seat(it)["team"] != harness.seat(player)["team"]]
        for victim in rivals[1:5]:
            harness.kill(victim, player)
        harness.run(0.2)
        await expect(pages["player"].locator(".arena-feed li")).to_have_count(4)
    await in_phase(pages["player"], "ACTIVE")
    for page in pages.values():
        await expect(page.locator("#countdown span")).to_have_count(0)
    await check("playing", "ACTIVE")
    await check_with_menu("playing", "ACTIVE")
    if is_arena:
        harness.put(player, 100, 100, 20)
        harness.kill(player, rivals[0])
        await expect(pages["player"].locator(".arena-card")).to_be_visible()
        await check("eaten", "ACTIVE")
        await pages["player"].get_by_role("button", name="Spectate").tap()
        player.act(do="spectate")
        await check("spectating", "ACTIVE")
    player.send(commands.End())
    await check("results", "FINISHED")
    await check_with_menu("results", "FINISHED")
    assert not faults, "\n".join(faults)


async def test_bots_push_no_person_off_the_results(server, open_page):
    harness = ArenaHarness("arena-teams", bots=38)
    ann, _ = harness.join("Ann"), harness.join("Bob")
    page = await attach(open_page, server, harness.watch(), viewport=SIZES[1])
    harness.start()
    harness.run(0.2)
    ann.send(commands.End())
    harness.run(0.2)
    await expect(page.locator("#standings li").last).to_contain_text("bots not listed")
    for name in "Ann", "Bob":
        await expect(page.locator("#standings").get_by_text(name)).to_be_in_viewport(ratio=0.9)


async def test_a_paused_warm_up_says_so_until_it_goes_on(server, open_page):
    harness = open_lobby("arena")
    page = await attach(open_page, server, harness.join("Ann"), **PHONE)
    await page.clock.install()
    harness.run(0.2)
    harness.doze()
    await expect(notice := page.get_by_text("The warm-up is paused")).to_be_visible()
    await page.clock.fast_forward("01:00")
    await expect(notice).to_be_visible()
    harness.run(0.2)
    await expect(notice).to_have_count(0)
