"""A lone visitor's way from the home page through a match of Tanks to its replay."""

from playwright.async_api import expect

from tests.e2e.browser.test_scene_games import words
from tests.support.playing import stored


async def test_a_visitor_drives_and_fires_among_bots_and_gets_a_teams_result(
    server, connect, open_page
):
    page = await open_page(server.url, viewport={"width": 960, "height": 720})
    await page.click(".tile:has([data-mode=tanks])")
    await page.click("#create")
    await expect(page.locator("#roster").get_by_text("bot", exact=True)).to_have_count(7)
    await page.click("#start")
    await expect(page.locator("#game")).to_have_attribute("data-phase", "ACTIVE")
    await expect(page.locator(".l-anchor[data-at=top]")).to_contain_text("Red")

    await (spectator := await connect(server)).watch(page.url.rpartition("/")[2])
    (name,) = [each["name"] for each in spectator.players.values() if not each.get("bot")]

    def poses(kind, **fields):
        nodes = [each for each in spectator.nodes if getattr(each, "kind", "") == kind]
        return [spectator.world.pose(it) for it in nodes if fields.items() <= it.fields.items()]

    # No bot goes to the west wall, or shoots along it.
    await page.keyboard.down("KeyA")
    await spectator.until(lambda: any(each.x < 66 for each in poses("group")))
    await page.mouse.move(470, 600)
    await page.mouse.down()
    await spectator.until(
        lambda: any(it.x < 66 and 70 < it.angle < 110 for it in poses("sprite", key="shell"))
    )
    await page.mouse.up()

    # On an upright phone a name gives way to its badge.
    await page.set_viewport_size({"width": 320, "height": 640})
    await expect(page.locator(".l-anchor .l-score .badge").first).to_be_in_viewport(ratio=0.99)
    await page.set_viewport_size({"width": 960, "height": 720})

    await page.click("#menu")
    await page.click("#end")
    await expect(page.locator("#standings li")).to_have_count(8)
    await expect(page.locator("#results")).to_contain_text("Blue")
    await spectator.until(lambda: spectator.lobby["results"])
    await stored(server.site, key := spectator.lobby["results"]["key"])
    await page.goto(f"{server.url}/matches/{key}")
    await expect(words(page)).to_contain_text(name)
    assert page.problems == []
