"""Every kind of node and of input, between a real server and a real browser."""

import re
import shutil
import subprocess

import pytest
from playwright.async_api import expect

from tests.e2e.browser.network import FaultyProxy
from tests.support.chromium import PHONE
from tests.support.tools import ROOT, eventually, need

GAME = """
from engine.scene import *

class Kinds(ViewableGame):
    name = "kinds"
    aspect_ratio = (2, 1)
    world_size = (2000, 2000)
    buttons = {"Space": "Jump"}
    assets = {"halves": "halves.svg", "tune": "tune.wav", "mono": "mono.ttf"}

    def setup(self):
        add = self.root.add
        add(Shape.rect(0, 0, 100, 100, fill="white"))
        add(Shape(triangle(0, 0, 20, 40), fill="red", label="Peak", on_click=self.click,
                  on_hover=lambda player, over: self.note("hover", over)))
        add(Shape.circle(-2, 70, 6, fill="lime", color="black", border=20))
        add(Shape.line([(25, 5), (45, 5)], color="blue", border=30))
        add(Asset("halves", 50, 0, 10, 20, crop=(50, 0, 0, 0)))
        add(Shape([(70 + x / 30, 0) for x in range(300)] + [(80, 20), (70, 20)], fill="purple"))
        add(Shape.rect(90, 5, 5, 10, fill="black", shadow=("red", 30)))
        add(Text("iiiiiiii", 30, 40, font="mono", color="black", label="Mono", on_click=print))
        add(Text("iiiiiiii", 30, 55, color="black", label="Plain", on_click=print))
        add(Text("é🎲\\U0010ffff" * 200, 30, 70, width=20, lines=2, color="gray"))
        add(Shape.rect(50, 80, 45, 15, label="Say", on_input=lambda player, text: self.note(text)))
        add(Asset("tune", loop=True, start_time=0.25))
        self.world.add(Shape.rect(1030, 1000, 10, 10, fill="teal", label="Far",
                                  on_click=self.click))
        self.log = self.hud.add(Text("", 0, 95, size=1, color="black"))

    def on_join(self, player):
        player.camera.look_at(1000, 1000)

    def note(self, *what):
        self.log.text += " ".join(map(str, what)) + "; "

    def click(self, player, x, y):
        self.note("click", round(x), round(y))

    def on_key_down(self, player, key):
        self.note("down", key)

    def on_key_up(self, player, key):
        self.note("up", key)

    def on_pointer_down(self, player, x, y):
        self.note("press", round(x), round(y))

class Drag(SceneGame):
    name = "drag"

    def setup(self):
        self.log = self.root.add(Text("", 0, 50, size=2))

    def on_pointer_down(self, player, x, y):
        self.log.text += f"down {x:.0f}; "

    def on_pointer_move(self, player, x, y):
        player.moved = True

    def on_pointer_up(self, player, x, y):
        self.log.text += f"up {x:.0f}; "

class Old(SceneGame):
    name = "old"
    squish_version = "1.3"
    assets = {"tune": "tune.wav", "halves": "halves.svg"}

    def setup(self):
        self.root.add(Asset("halves", 0, 0, 100, 100))
"""
HALVES = """<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20">
<path d="M0 0h10v20H0z" fill="#ff0"/><path d="M10 0h10v20H10z" fill="#0ff"/></svg>"""
PIXEL = """([x, y]) => {
  const canvas = document.querySelector("#stage canvas");
  const { left, top } = canvas.getBoundingClientRect();
  return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data.slice(0, 3)];
}"""
VOICES = """window.voices = [];
for (const method of ["start", "stop"]) {
  const real = AudioBufferSourceNode.prototype[method];
  AudioBufferSourceNode.prototype[method] = function (...given) {
    voices.push([method, ...given]);
    real.apply(this, given);
  };
}"""


@pytest.fixture(scope="module")
def server(new_site):
    site = new_site()
    folder = site.folder
    (folder / "kinds.py").write_text(GAME)
    (folder / "halves.svg").write_text(HALVES)
    shutil.copy(ROOT / "engine/scene/games/assets/gong.wav", folder / "tune.wav")
    ask = [need("fc-match", "fontconfig"), "--format=%{file}", "monospace"]
    shutil.copy(subprocess.check_output(ask, text=True), folder / "mono.ttf")
    yield site.serve("--game", folder / "kinds.py")
    site.close()


@pytest.fixture
def play(server, connect, open_page):
    async def play(mode="kinds", **device):
        host = await connect(server)
        await host.create("", mode=mode, watch=True)
        page = await open_page(**device)
        page.fetched = []
        page.on("request", lambda request: page.fetched.append(request.url))
        await page.add_init_script(VOICES)
        await page.goto(f"{server.url}/play/{host.code}")
        await expect(page.locator("#stage canvas")).to_be_visible()
        host.send("start")
        await expect(page.locator("#game")).to_have_attribute("data-phase", "ACTIVE")
        await expect(page.locator("#panel")).to_be_hidden()
        await page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        return page

    return play


async def spot(page, x, y):
    """Where a point of the plane is on the page."""
    plane = await page.locator(".scene-overlay").bounding_box()
    return plane["x"] + plane["width"] * x / 100, plane["y"] + plane["height"] * y / 100


async def shows(page, x, y, color):
    async def painted():
        return await page.evaluate(PIXEL, await spot(page, x, y)) == list(color)

    await eventually(painted, f"{color} at {x}, {y}")


async def noted(page, text):
    await expect(page.locator(".scene-transcript")).to_contain_text(text)


async def test_every_kind_of_node_is_drawn_and_every_input_is_heard(play):
    page = await play()
    for x, y, color in (
        (55, 10, (0, 255, 255)),  # the image's right half
        (51, 10, (0, 255, 255)),
        (10, 30, (255, 0, 0)),
        (2, 5, (255, 255, 255)),  # in the triangle's box, but not in the triangle
        (1, 70, (0, 255, 0)),
        (4, 70, (0, 0, 0)),
        (35, 5, (0, 0, 255)),
        (79, 18, (128, 0, 128)),  # in the last piece of a large polygon
        (85, 60, (0, 128, 128)),  # in the world
    ):
        await shows(page, x, y, color)
    red, green, _ = await page.evaluate(PIXEL, await spot(page, 95.4, 10))
    assert red == 255 > green
    plane = await page.locator(".scene-overlay").bounding_box()
    assert plane["width"] == pytest.approx(2 * plane["height"], abs=1)
    await noted(page, "é🎲\U0010ffff" * 200)

    async def font_is_used():
        mono, plain = [await page.get_by_label(name).bounding_box() for name in ("Mono", "Plain")]
        return mono["width"] > 1.5 * plain["width"]

    await eventually(font_is_used)

    await page.mouse.click(*await spot(page, 2, 5))
    await noted(page, "press 2 5")
    await page.mouse.move(*await spot(page, 10, 30))
    await noted(page, "press 2 5; hover True")
    await page.mouse.click(*await spot(page, 10, 30))
    await noted(page, "click 10 30")
    await page.keyboard.press("KeyZ")
    await noted(page, "up KeyZ")
    await page.mouse.move(*await spot(page, 30, 20))
    await noted(page, "up KeyZ; hover False")
    await page.get_by_role("button", name="Far").press("Enter")
    await noted(page, "click 1035 1005")
    await page.get_by_label("Say").press_sequentially("w1m")
    await page.keyboard.press("Enter")
    await noted(page, "1005; w1m")
    await page.locator("#stage").focus()
    await page.keyboard.press("KeyQ")
    await noted(page, "w1m; down KeyQ; up KeyQ")

    await eventually(lambda: page.evaluate("voices.length"))
    assert (await page.evaluate("voices"))[-1] == ["start", 0, 0.25]
    await page.locator("#mute").click()
    assert (await page.evaluate("voices"))[-1] == ["stop"]
    assert len([url for url in page.fetched if url.endswith(".bundle")]) == 1


async def test_a_phone_taps_nodes_and_presses_the_games_buttons(play):
    page = await play(**PHONE)
    await page.get_by_role("button", name="Far").tap()
    await noted(page, "click 1035 1005")
    await page.get_by_role("button", name="Jump").tap()
    await noted(page, "down Space; up Space")


async def test_two_drags_within_one_steering_begin_and_end_at_their_own_places(play):
    page = await play("drag")
    steps = [("down", 10), ("move", 15), ("up", 20), ("down", 60), ("up", 70), ("move", 90)]
    await page.evaluate(
        """steps => steps.forEach(([kind, [clientX, clientY]]) =>
          document.querySelector("#stage canvas").dispatchEvent(new PointerEvent(
            `pointer${kind}`, { clientX, clientY, isPrimary: true, bubbles: true })))""",
        [(kind, await spot(page, x, 50)) for kind, x in steps],
    )
    await noted(page, "down 10; up 20; down 60; up 70;")


async def test_a_game_pinned_to_1_3_is_drawn_too(play):
    page = await play("old")
    await shows(page, 25, 50, (255, 255, 0))
    await shows(page, 75, 50, (0, 255, 255))


async def test_text_arrives_once_and_in_order_whenever_the_connection_breaks(
    server, connect, open_page
):
    host = await connect(server)
    await host.create("", mode="kinds", watch=True)
    async with FaultyProxy(server.port) as proxy:
        page = await open_page(f"{proxy.url}/play/{host.code}")
        await host.until(lambda: host.players)
        host.send("start")
        await expect(page.locator("#game")).to_have_attribute("data-phase", "ACTIVE")

        async def say(text):
            await page.get_by_label("Say").fill(text)
            await page.get_by_label("Say").press("Enter")

        def heard():
            return re.findall("word.", " ".join(host.world.texts))

        proxy.go_silent()
        await say("word1")
        proxy.cut()
        await say("word2")
        await noted(page, "word2")

        proxy.round_trip = 1.0  # so that the cut loses the answer, and not the text
        await say("word3")
        await host.until(lambda: "word3" in heard())
        proxy.cut()
        proxy.round_trip = 0.0
        await say("word4")
        await host.until(lambda: "word4" in heard())
        assert heard() == ["word1", "word2", "word3", "word4"]
