"""Real browsers play the two games that ship to their ends."""

import asyncio
import json

from playwright.async_api import expect

from engine.scene import SubType
from engine.scene.runtime.frame_format import WORLD
from engine.scene.runtime.view import SceneView
from tests.support.chromium import PHONE
from tests.support.playing import stored
from tests.support.screens import axe_violations
from tests.support.tools import eventually

ROOM = 20
ARROWS = {(1, 0): "ArrowRight", (-1, 0): "ArrowLeft", (0, 1): "ArrowDown", (0, -1): "ArrowUp"}


async def sit(open_page, server, host, **device):
    """A page in the host's lobby. `page.view` decodes what its socket gets."""
    page = await open_page(**device)

    def hear(data):
        if isinstance(data, bytes):
            if data[6:]:
                page.view.apply(data[6:], data[0] & 0x80)
        elif (event := json.loads(data))["type"] == "state":
            page.view = SceneView(event["rules"])

    page.on("websocket", lambda socket: socket.on("framereceived", hear))
    await page.goto(f"{server.url}/play/{host.code}")
    await expect(page.locator("#stage canvas")).to_be_visible()
    return page


def words(page):
    return page.locator("#stage")


def position(page):
    return page.view.pose(page.runner)[:2]


def room_of(page):
    return tuple(each // ROOM * ROOM + ROOM / 2 for each in position(page))


def ways_to_key(page):
    """The first step there from each room, by the walls on the page's own screen."""
    world = [entry.node for entry in page.view.entries.values() if entry.flags & WORLD]
    lines = [it.coordinates for it in world if getattr(it, "sub_type", 0) == SubType.LINE]
    walls = {((x1 + x2) / 2, (y1 + y2) / 2) for x1, y1, x2, y2 in lines}
    key = next(node for node in world if getattr(node, "fields", {}).get("key") == "key")
    rooms = [tuple(page.view.pose(key)[:2])]
    ways = {rooms[0]: None}
    for x, y in rooms:
        for dx, dy in ARROWS:
            room = x + dx * ROOM, y + dy * ROOM
            if (x + dx * ROOM / 2, y + dy * ROOM / 2) not in walls and room not in ways:
                ways[room] = -dx, -dy
                rooms.append(room)
    return ways


async def run_to_key(page, push, let_go):
    """In a maze two rooms wide every step ends at a wall, however late the push is let go."""
    page.runner = page.view.entries[page.view._following.target].node
    ways = ways_to_key(page)  # once, since routes are drawn as lines too when the maze is done
    while way := ways[start := room_of(page)]:
        await push(way)

        def is_through(start=start, way=way):
            along = sum((a - b) * c for a, b, c in zip(position(page), start, way, strict=True))
            return along >= ROOM

        await eventually(is_through)
        await let_go(way)


async def test_a_keyboard_and_a_thumb_race_through_the_maze(server, connect, open_page):
    host = await connect(server)
    await host.create(
        "", mode="maze", watch=True, settings={"size": 2, "rounds": 1, "seconds": 120}
    )
    desktop, phone = await sit(open_page, server, host), await sit(open_page, server, host, **PHONE)
    host.send("start")
    for page in desktop, phone:
        await expect(page.locator(".layout")).to_contain_text("Maze 1 of 1")
    await host.until(lambda: "Maze 1 of 1" in host.world.texts)
    assert not [entry for entry in host.world.entries.values() if entry.flags & WORLD]

    touch = await phone.context.new_cdp_session(phone)

    async def finger(kind, *points):
        points = [{"x": 200 + 50 * dx, "y": 500 + 50 * dy} for dx, dy in points]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    async def drag(way):
        await finger("touchStart", (0, 0))
        await finger("touchMove", way)

    keys = desktop.keyboard
    await asyncio.gather(  # together, since the first to arrive leaves the other little time
        run_to_key(phone, drag, lambda way: finger("touchEnd")),
        run_to_key(desktop, lambda way: keys.down(ARROWS[way]), lambda way: keys.up(ARROWS[way])),
        expect(phone.locator("#announcer")).to_contain_text("found the key"),
    )
    for page in desktop, phone:
        await expect(page.locator("#results")).to_be_visible()
    await host.until(lambda: host.lobby["results"])
    assert [each["score"] >= 50 for each in host.lobby["results"]["standings"]] == [True, True]

    await stored(server.site, key := host.lobby["results"]["key"])
    await desktop.goto(f"{server.url}/matches/{key}")
    await expect(desktop.locator(".layout")).to_contain_text("Maze 1 of 1")


async def test_three_players_catch_the_impostor(server, connect, open_page):
    host = await connect(server)
    await host.create("", mode="impostor", watch=True, settings={"rounds": 1, "seconds": 100})
    pages = [await sit(open_page, server, host, **device) for device in (PHONE, PHONE, {})]
    host.send("start")
    for page in pages:
        await expect(page.get_by_label("Your clue")).to_be_visible()
    (impostor,) = [page for page in pages if "You are the impostor" in page.view.texts]
    first, second = [page for page in pages if page is not impostor]
    word = first.view.texts[first.view.texts.index("The secret word is") + 1]
    assert "The secret word is" not in [*impostor.view.texts, *host.world.texts]

    await second.get_by_label("Your clue").fill("half typ")
    await first.get_by_label("Your clue").fill("<b>ünï 🎲</b>")
    await first.get_by_role("button", name="Send").click()
    await expect(words(impostor)).to_contain_text("<b>ünï 🎲</b>")
    names = {each["name"] for each in host.players.values()}
    await host.until(lambda: len(names & {*host.texts}) == 2)  # who are waited for
    await expect(words(second)).not_to_contain_text("ünï")
    await expect(second.get_by_label("Your clue")).to_have_value("half typ")
    assert await axe_violations(second) == []
    await impostor.reload()
    await expect(words(impostor)).to_contain_text("You are the impostor")
    await second.get_by_label("Your clue").press("Enter")
    await impostor.get_by_label("Your clue").fill("bluff")
    await impostor.get_by_label("Your clue").press("Enter")

    await first.get_by_role("button", name="bluff").click()
    await second.get_by_role("button", name="bluff").press("Enter")
    await impostor.get_by_role("button", name="half typ").click()
    await impostor.wait_for_timeout(500)  # a quicker click would be the second half of a double tap
    await impostor.get_by_role("button", name=word, exact=True).click()
    for page in pages:
        await expect(words(page)).to_contain_text("was caught, but guessed the word!")
    host.click("Next")
    for page in pages:
        await expect(page.locator("#results")).to_be_visible()
    await host.until(lambda: host.lobby["results"])
    assert [each["score"] for each in host.lobby["results"]["standings"]] == [3, 2, 2]
