"""A controlled node in a real browser: every device drives it, and it is drawn ahead."""

import pytest
from playwright.async_api import expect

from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.racing import SMALL, button
from tests.e2e.browser.test_scene_renderer import PIXEL
from tests.support.chromium import PHONE
from tests.support.tools import PATIENCE, eventually

GAMES = """
from engine.scene import *

class Yard(ViewableGame):
    name, aspect_ratio, world_size = "yard", None, (400, 400)
    options = {"aim": True}

    def setup(self):
        self.world.add(Shape.rect(0, 0, 400, 400, fill="navy"))
        self.walls = self.world.add(Node())
        self.walls.add(Shape.rect(220, 0, 30, 400, fill="red"))
        self.walls.add(TileMap(["#" * 40], 0, 205, tile_size=10))
        self.log, self.shots = self.hud.add(Text("", 0, 95, size=1)), 0

    def on_join(self, player):
        self.node = self.world.add(Sprite("circle", 200, 200, size=10, tint="lime"))
        player.control(self.node, speed=20, solid=self.walls, on_fire=self.fire, **self.options)

    def fire(self, player):
        self.shots += 1

    def on_tick(self):
        for player in self.players:
            way = [round(each) for each in player.direction]
            held = "+".join(sorted(player.keys)) or "none"
            self.log.text = f"way {way} aim {round(player.aim / 15) * 15} keys {held}."
            self.log.text += f" {'fired' if self.shots else ''} {'up' if self.node.y < 195 else ''}"

class Ledge(Yard):
    name, options = "ledge", {"gravity": 100, "jump": 20}

class Battery(Yard):
    name = "battery"

    def on_join(self, player):
        gun = Gun(Sprite("square", size=12, tint="yellow"), 0.01, reach=2, sound="pop")
        self.options = {"aim": True, "gun": self.world.add(gun), "reload": 100}
        super().on_join(player)
        self.world.add(gun)  # in front of its player
"""
PAD = """navigator.getGamepads = () => [{
  mapping: "standard", axes: [0, -1, -1, 0],
  buttons: Array.from({ length: 16 }, (_, at) => ({ pressed: at === 7 })),
}]"""


@pytest.fixture(scope="module")
def server(new_site):
    site = new_site()
    folder = site.folder
    (folder / "yard.py").write_text(GAMES)
    yield site.serve("--game", folder / "yard.py")
    site.close()


async def enter(host, open_page, url, mode, **device):
    await host.create("", mode=mode, watch=True)
    page = await open_page(f"{url}/play/{host.code}", **device)
    await expect(page.locator("#hint")).not_to_be_empty()
    await button(page, "Close the menu").click()
    await page.locator("#stage").focus()
    return page


async def test_keys_mouse_and_gamepad_drive_a_body_that_does_not_wait_for_the_server(
    server, connect, open_page
):
    host = await connect(server)
    async with FaultyProxy(server.port) as proxy:
        page = await enter(host, open_page, proxy.url, "yard", **SMALL)
        await expect(page.locator("#hint")).to_contain_text("Aim with the mouse. Click to fire.")
        await page.mouse.move(400, 380)
        await page.mouse.down()
        await host.until(lambda: host.sees("way [0, 0] aim 90 keys Fire. fired"))
        await page.mouse.up()
        await host.until(lambda: host.sees("keys none"))

        async def is_at_the_wall():
            unit = (800 * 420) ** 0.5 / 100
            beside, middle = [await page.evaluate(PIXEL, (400 + x * unit, 210)) for x in (6, 0)]
            return beside == [255, 0, 0] and middle[1] > 200

        proxy.stall(3)
        await page.keyboard.down("d")
        await eventually(is_at_the_wall, "the prediction to reach the wall")
        await host.until(lambda: host.sees("way [1, 0]"))
        await page.evaluate("dispatchEvent(new Event('blur'))")
        await host.until(lambda: host.sees("way [0, 0]"))

        await page.evaluate(f"void ({PAD})")
        await host.until(lambda: host.sees("way [0, -1] aim 180 keys Fire"))


async def test_a_guns_shell_leaves_before_the_server_has_heard_of_it(server, connect, open_page):
    host = await connect(server)
    async with FaultyProxy(server.port) as proxy:
        page = await enter(host, open_page, proxy.url, "battery", **SMALL)
        await page.mouse.move(100, 210)
        await host.until(lambda: host.sees("aim 180"))
        proxy.stall(2 * PATIENCE)
        await page.mouse.down()

        async def is_drawn():
            red, green, blue = await page.evaluate(PIXEL, (390, 210))
            return min(red, green) > 200 and blue < 100

        await eventually(is_drawn, "the predicted shell")
        assert not host.sees("fired")


async def test_two_thumbs_move_and_aim_or_jump_either_way_up(server, connect, open_page):
    async def touch(kind, *points):
        fingers = [{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(points)]
        await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    host = await connect(server)
    page = await enter(host, open_page, server.url, "yard", **PHONE)
    devtools = await page.context.new_cdp_session(page)
    for width, height in (390, 760), (760, 390):
        await page.set_viewport_size({"width": width, "height": height})
        await expect(page.locator(".stick-rest:visible")).to_have_count(2)
        right = width - 90
        await touch("touchStart", (90, 250), (right, 250))
        await touch("touchMove", (30, 250), (right, 232))
        await host.until(lambda: host.sees("way [-1, 0] aim 270 keys none"))
        await touch("touchMove", (30, 250), (right + 40, 250))
        await host.until(lambda: host.sees("way [-1, 0] aim 0 keys Fire"))
        await touch("touchEnd")
        await host.until(lambda: host.sees("way [0, 0] aim 0 keys none"))

    host = await connect(server)
    page = await enter(host, open_page, server.url, "ledge", **PHONE)
    devtools = await page.context.new_cdp_session(page)
    await button(page, "Fire").tap()
    await host.until(lambda: host.sees("fired"))
    jump = await button(page, "Jump").bounding_box()
    on_jump = jump["x"] + 30, jump["y"] + 30
    await touch("touchStart", (90, 500), on_jump)
    await touch("touchMove", (30, 500), on_jump)
    await host.until(lambda: host.sees("way [-1, 0] aim 180 keys Jump. fired up"))
