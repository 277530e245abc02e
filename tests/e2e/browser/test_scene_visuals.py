"""Poses, sprites, tile maps and effects, and a world that fills the screen, in a real browser."""

import pytest
from playwright.async_api import expect

from tests.e2e.browser.test_scene_renderer import HALVES, PIXEL, VOICES, noted
from tests.support.tools import eventually

GAME = """
from engine.scene import *

class Poses(ViewableGame):
    name = "poses"
    aspect_ratio = None
    world_size = (20000, 20000)
    assets = {"star": "halves.svg"}

    def setup(self):
        self.field = field = self.world.add(Group(17000, 17000))
        tiles = {"#": "navy", "x": Sprite("square", tint="orange")}
        self.tiles = field.add(TileMap(["#" * 20] * 20, -100, -100, tile_size=10, tiles=tiles))
        bar = Shape.rect(5, -1, 10, 2, fill="red", on_click=self.click)
        field.add(Group(0, 0, Group(0, 0, bar, scale=2), angle=90))
        field.add(Shape.circle(-20, -20, 5, fill="red", opacity=0.5))
        field.add(Sprite("star", 20, -20, sheet=(2, 1), frame=1, tint="#ff80ff"))
        field.add(Sprite("star", 20, 0, sheet=(2, 1), fps=4))
        field.add(Sprite("star", -20, 0, angle=170, upright=True))
        field.add(Sprite("circle", 0, -68, tint="lime"))
        self.coin = field.add(Sprite("circle", -20, 20, tint="white", scale=0.1))
        self.log = self.hud.add(Text("", 0, 95, size=1))

    def on_join(self, player):
        player.camera.follow(self.field)

    def on_key_down(self, player, key):
        player.camera.shake(20, seconds=25)
        self.after(0.5, lambda: self.tiles.add(Shape.rect(0, 50, 8, 8, fill="white")))

    def click(self, player, x, y):
        self.log.text = f"click {x - 17000:.0f} {y - 17000:.0f}"
        self.tiles[12, 12] = "x"
        self.coin.animate(scale=2, seconds=600, ease="in")
        self.coin.animate(x=-20, y=-10, seconds=0.3)
        self.play("boom", at=self.coin)
        self.every(0.2, lambda: self.burst(17000, 16980, "lime", radius=20))
"""
NAVY = (0, 0, 128)


@pytest.fixture(scope="module")
def server(new_site):
    site = new_site()
    folder = site.folder
    (folder / "poses.py").write_text(GAME)
    (folder / "halves.svg").write_text(HALVES)
    yield site.serve("--game", folder / "poses.py")
    site.close()


def spot(page, x, y):
    """Where a point is on the page, measured in the world's units from the camera's centre."""
    width, height = page.viewport_size.values()
    unit = (width * height) ** 0.5 / 100
    return width / 2 + x * unit, height / 2 + y * unit


async def shows(page, x, y, color=None, fits=None):
    async def painted():
        got = await page.evaluate(PIXEL, spot(page, x, y))
        return fits(*got) if fits else got == pytest.approx(color, abs=2)

    await eventually(painted, f"{color} at {x}, {y}")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
async def test_poses_are_drawn_and_clicked_and_effects_are_played(
    server, connect, open_page, motion
):
    host = await connect(server)
    await host.create("", mode="poses", watch=True)
    page = await open_page(reduced_motion=motion, viewport={"width": 900, "height": 600})
    await page.add_init_script(VOICES)
    await page.goto(f"{server.url}/play/{host.code}")
    await expect(page.locator("#stage canvas")).to_be_visible()
    host.send("start")
    await expect(page.locator("#game")).to_have_attribute("data-phase", "ACTIVE")
    await expect(page.locator("#panel")).to_be_hidden()
    for x, y, color in (
        (1.5, 29, (255, 0, 0)),  # the bar, doubled and then turned to point down
        (10, 0, NAVY),
        (60, 40, NAVY),  # the corner of the window
        (-20, -20, (128, 0, 64)),
        (20, -20, (0, 128, 255)),  # the cyan frame of the game's own star, tinted
        (20, 0, (255, 255, 0)),
        (-23, -3.5, (0, 255, 255)),  # mirrored, and not turned
    ):
        await shows(page, x, y, color)
    if motion != "reduce":
        await shows(page, 20, 0, (0, 255, 255))

    await page.mouse.click(*spot(page, 10, 0))  # where the bar would be with no pose
    await page.mouse.click(*spot(page, 1, 25))
    await noted(page, "click 1 25")
    await shows(page, 25, 25, (255, 165, 0))
    await shows(page, -20, -10, (255, 255, 255))
    await shows(page, -14, -10, (255, 255, 255) if motion == "reduce" else NAVY)
    await shows(page, 0, -20, fits=lambda red, green, blue: green > 20)
    assert await page.evaluate("voices") == [["start"]]

    await page.set_viewport_size({"width": 400, "height": 860})
    await shows(page, 0, -68, (0, 255, 0))

    await page.keyboard.press("KeyK")
    if motion == "reduce":
        await shows(page, 4, 54, (255, 255, 255))  # drawn once the shake has begun
        assert await page.evaluate(PIXEL, spot(page, 0, -68)) == [0, 255, 0]
    else:
        await shows(page, 0, -68, NAVY)
    assert page.problems == []
