"""A lone visitor's way from a game's cover to a match among bots."""

from playwright.async_api import expect

GAME = """
from engine.scene import SceneGame, Team

class Tug(SceneGame):
    name, cover, author = "tug", "tug.svg", "Ann Author"
    bots, teams = 3, (Team("Red"), Team("Blue"))

    def on_bot_tick(self, bot):
        pass
"""
COVER = """<svg xmlns="http://www.w3.org/2000/svg" width="160" height="100" id="harmless">
<script>document.documentElement.id = "ran"</script></svg>"""


async def test_a_cover_runs_no_script_and_the_roster_marks_bots_and_teams(site, open_page):
    (site.folder / "tug.py").write_text(GAME)
    (site.folder / "tug.svg").write_text(COVER)
    server = site.serve("--game", "tug.py")
    page = await open_page(server.url)
    tile = page.locator(".tile", has_text="Tug")
    await tile.click()
    await expect(page.locator("#author")).to_have_text("By Ann Author")
    await expect(tile.locator("img")).to_have_js_property("naturalWidth", 160)

    picture = await page.context.new_page()
    await picture.goto(server.url + await tile.locator("img").get_attribute("src"))
    assert await picture.locator("svg").get_attribute("id") == "harmless"
    await picture.close()

    await page.click("#create")
    for mark, count in ("bot", 3), ("Red", 2), ("Blue", 2):
        await expect(page.locator("#roster").get_by_text(mark, exact=True)).to_have_count(count)
