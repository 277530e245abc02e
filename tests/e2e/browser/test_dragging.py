"""A mouse, a finger and a keyboard drag drawn nodes and elements, with no wait for the server."""

import pytest
from playwright.async_api import expect

from tests.e2e.browser.network import FaultyProxy
from tests.support.screens import axe_violations
from tests.support.tools import eventually

GAME = """
from engine.scene import *

class Cards(SceneGame):
    name = "cards"

    def on_join(self, player):
        add = self.root.add
        ace = add(Group(20, 50, Shape.rect(-6, -6, 12, 12, fill="#ff0000"), Text("Ace", -5, 9)))
        add(Shape.rect(40, 40, 20, 20, fill="#0000ff", label="Shut", on_drop=lambda *_: None))
        add(Shape.rect(70, 40, 20, 20, fill="#00ff00", label="Open", on_drop=self.take))
        self.log = self.show(Label("…"), at="top right")
        tile = Button("Tile", on_click=lambda *_: self.note("clicked"))
        self.shelf = Column("Shelf", card=True, on_drop=lambda _, card: self.shelf.add(card))
        player.show(Row(tile, self.shelf), at="bottom")
        for each in ace, tile:
            each.draggable = player

    def on_pointer_down(self, player, x, y):
        self.note("pressed")

    def take(self, player, card):
        self.note(type(card).__name__)
        if isinstance(card, Group):
            card.move_to(80, 20)

    def note(self, what):
        self.log.text += f" {what}"
"""
COLOR_AT = """([x, y]) => {
  const canvas = document.querySelector("#stage > canvas");
  const { left, top, width } = canvas.getBoundingClientRect();
  const [across, down] = [x - left, y - top].map((at) => (at * canvas.width) / width);
  return [...canvas.getContext("2d").getImageData(across, down, 1, 1).data].slice(0, 3);
}"""
RED, BLUE = [255, 0, 0], [0, 0, 255]


@pytest.fixture
def cards(site, tmp_path):
    (tmp_path / "cards.py").write_text(GAME)
    return site.serve(ORBGAME_GAMES=str(tmp_path / "cards.py"))


async def middle(target):
    box = await target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_a_node_follows_at_once_and_goes_where_the_game_says(cards, connect, open_page):
    async def shows(color, place):
        async def is_so():
            return await page.evaluate(COLOR_AT, place) == color

        await eventually(is_so)

    async def finger(kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    host = await connect(cards)
    await host.create("", mode="cards", watch=True)
    async with FaultyProxy(cards.port) as proxy:
        page = await open_page(f"{proxy.url}/play/{host.code}", has_touch=True)
        await page.get_by_role("button", name="Close the menu").click()
        ace, shut, open_, tile = (
            page.get_by_role("button", name=name) for name in ("Ace", "Shut", "Open", "Tile")
        )
        log, shelf = page.get_by_text("…").first, page.locator(".l-card")
        await ace.hover()
        home, pile = await middle(ace), await middle(shut)
        await page.mouse.move(*home)
        proxy.stall(60)
        await page.mouse.down()
        await page.mouse.move(*pile, steps=3)
        await shows(RED, pile)
        await page.mouse.up()
        await expect(page.locator(".scene-target")).to_have_count(0)
        await shows(RED, pile)
        proxy.cut()
        proxy.stall(0)
        await shows(BLUE, pile)
        await shows(RED, home)

        touch = await page.context.new_cdp_session(page)
        await finger("touchStart", await middle(tile))
        await finger("touchMove", await middle(open_))
        await finger("touchEnd")
        await host.until(lambda: host.sees("Button"))
        await expect(page.locator(".scene-carried")).to_have_count(0)
        await tile.tap()
        await ace.tap()
        await open_.tap()
        await host.until(lambda: host.sees("Group"))

        await tile.focus()
        for key in "Space", "Escape", "Space":
            await page.keyboard.press(key)
        await expect(shelf).to_be_focused()
        await page.keyboard.press("ArrowRight")
        await expect(shut).to_be_focused()
        assert await axe_violations(page) == []
        for key in "ArrowLeft", "Enter":
            await page.keyboard.press(key)
        await expect(shelf.get_by_role("button", name="Tile")).to_be_focused()
        await expect(log).to_have_text("… Button clicked Group")
