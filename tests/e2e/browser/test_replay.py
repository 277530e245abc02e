"""A finished race plays again on its page."""

import math

from playwright.async_api import expect

from tests.e2e.browser.racing import SMALL, button, drawn
from tests.support.tools import eventually


async def test_a_replay_pauses_seeks_both_ways_and_plays_to_the_real_result(
    server, connect, open_page
):
    racer = await connect(server)
    await racer.create("Rae", settings={"orbCount": 4, "speed": 600})
    racer.send("start")
    await racer.until(lambda: racer.world.orbs)
    placed = sorted(map(list, racer.world.orbs.values()))
    while not racer.lobby["results"]:
        me = racer.world.players[racer.player_id]
        x, y = min(
            racer.world.orbs.values() or [(0, 0)], key=lambda at: math.dist(at, (me.x, me.y))
        )
        racer.steer((x - me.x) / 60, (y - me.y) / 60)
        await racer.frame()
    path = f"/matches/{racer.lobby['results']['key']}"

    async def stored():
        return (await server.get(f"{path}/replay"))[0] == (await server.get(path))[0] == 200

    await eventually(stored)
    page = await open_page(server.url + path, **SMALL, reduced_motion="reduce")
    pause, seek, score = button(page, "Pause"), page.get_by_label("Position"), ".race-standings b"
    await expect(pause).to_have_attribute("aria-pressed", "true")  # for reduced motion
    await expect(page.locator(score)).to_have_text("0")
    start = await drawn(page)
    assert sorted(start["orbs"]) == placed
    assert racer.code not in await page.content()

    await seek.press("End")
    await expect(page.locator(score)).to_have_text("4")
    end = await drawn(page)
    await seek.press("Home")
    await expect(page.locator(score)).to_have_text("0")
    assert (await drawn(page))["racers"] == start["racers"] != end["racers"]

    await page.get_by_label("Speed").select_option("4")
    await pause.click()
    await expect(page.locator(score)).to_have_text("4")
    await expect(pause).to_have_attribute("aria-pressed", "true")
    assert (await drawn(page))["racers"] == end["racers"]


async def test_a_replay_ends_on_the_results_whatever_its_game_drew_last(server, connect, open_page):
    runner = await connect(server)
    await runner.create("Rae", mode="maze")
    runner.send("start")
    await runner.until(lambda: runner.sees("Maze 1 of 3"))
    runner.steer(1, 0)
    for _ in range(10):
        await runner.frame()
    runner.send("end")
    results = await runner.until(lambda: runner.lobby["results"])
    path = f"/matches/{results['key']}"

    async def stored():
        return (await server.get(f"{path}/replay"))[0] == 200

    await eventually(stored)
    page = await open_page(server.url + path, **SMALL, reduced_motion="reduce")
    standings = page.get_by_label("Final standings")
    await page.get_by_label("Position").press("End")
    await expect(standings).to_be_visible()
    await expect(standings).to_have_text("1Rae0")
    await page.get_by_label("Position").press("Home")
    await expect(standings).to_be_hidden()
