"""Safari's engine and Firefox play each kind of game. A Python client hosts, and sees them move."""

from itertools import cycle

import pytest

from tests.accounts.factories import PASSWORD
from tests.e2e.browser.history import back_and_forward
from tests.e2e.browser.sketching import CANVAS, CHOICE, color_at, start_sketch
from tests.support import screens, webdriver
from tests.support.tools import eventually
from tests.support.webdriver import ARROWS

RACE = {"orbCount": 150, "speed": 50, "timeLimit": 600}
ARENA = {"maxPlayers": 4, "bots": 0, "viruses": 0}
COLOURS_DRAWN = """(canvas => canvas?.width && new Set(new Uint32Array(
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer
)).size > 10)(document.querySelector("#stage > canvas"))"""


@pytest.fixture(scope="module", params=["webkit", "firefox"])
def shared_window(request, tmp_path_factory):
    with getattr(webdriver, request.param)(tmp_path_factory.mktemp(request.param)) as window:
        yield window


@pytest.fixture
async def window(shared_window, server):
    yield shared_window
    await shared_window.goto(f"{server.url}/stats")  # an open lobby could store its seat again
    await shared_window.evaluate("sessionStorage.clear()")  # or the next test would resume its seat


async def choose(server, window, mode):
    """The page remembers the game, and so asks for its renderer twice after a reload."""
    await window.goto(server.url)
    await window.visible("#play")
    await window.click(f".tile:has([data-mode={mode}])")


async def start_match(server, host, window, mode, settings):
    """Returns the id of the window's player, whom the host follows."""
    await choose(server, window, mode)
    await host.create("", mode=mode, watch=True, settings=settings)
    await window.goto(host.link)
    (player,) = await host.until(lambda: list(host.players))
    host.send("follow", playerId=player)
    host.send("start")
    return player


async def is_playing(window):
    await window.visible("#game[data-phase=ACTIVE]")
    await window.until(COLOURS_DRAWN)


async def moves(window, host, position):
    """Hold each arrow in turn, since a wall may be in the way, until the server has moved them."""
    await is_playing(window)
    start, arrows = position(), cycle(ARROWS.values())

    async def moved():
        await window.key("keyDown", arrow := next(arrows))
        for _ in range(10):
            await host.frame()
        await window.key("keyUp", arrow)
        return position() != start

    await eventually(moved, "the player to move")


async def reload(window, host, position):
    """Returns once the player stands still, so that any further move is the new page's."""
    await window.send("/refresh")
    await is_playing(window)

    async def still():
        before = position()
        for _ in range(5):
            await host.frame()
        return position() == before

    await eventually(still)


async def plays_a_race_across_a_reload(server, host, window):
    player = await start_match(server, host, window, "race", RACE)
    await host.until(lambda: host.world.orbs)

    def position():
        return host.world.players[player].x, host.world.players[player].y

    await moves(window, host, position)
    await reload(window, host, position)
    await moves(window, host, position)
    assert list(host.players) == [player]


async def test_a_race_goes_on_after_a_reload(server, connect, window):
    await plays_a_race_across_a_reload(server, await connect(server), window)


async def test_an_arena_goes_on_after_a_reload(server, connect, window):
    host = await connect(server)
    player = await start_match(server, host, window, "arena", ARENA)
    await host.until(lambda: host.lobby["phase"] == "ACTIVE" and host.world.mass)

    def position():
        return host.world.x, host.world.y

    await moves(window, host, position)
    await reload(window, host, position)
    await moves(window, host, position)
    assert list(host.players) == [player]


async def test_a_tank_is_driven_and_fires_after_a_reload(server, connect, window):
    host = await connect(server)
    await start_match(server, host, window, "tanks", {"bots": 0})
    await host.until(lambda: host.lobby["phase"] == "ACTIVE")

    def keys():
        return [getattr(each, "fields", {}).get("key") for each in host.nodes]

    def position():
        return [host.world.pose(it)[:2] for it in host.nodes if getattr(it, "kind", 0) == "group"]

    await is_playing(window)
    await window.send("/refresh")
    await is_playing(window)
    start = position()

    async def has_moved_and_fired():
        """Again and again, since keys do nothing until the page has loaded its prediction."""
        for action in "keyDown", "keyUp":
            for key in ARROWS[0, 1], "x":
                await window.key(action, key)
        return position() != start and "shell" in keys()

    await eventually(has_moved_and_fired)


async def test_a_scene_game_goes_on_after_a_reload(server, connect, window):
    host = await connect(server)
    await choose(server, window, "impostor")
    await host.create("Hal", mode="impostor", settings={"rounds": 1, "seconds": 100})
    await (await connect(server)).join("Ann", code=host.code)
    await window.goto(host.link)
    await host.until(lambda: len(host.players) == 3)
    name = host.players[max(host.players)]["name"]
    host.send("start")
    await host.until(lambda: host.sees(name))
    await window.visible(".layout input")

    await window.send("/refresh")
    await window.visible(".layout input")
    assert await window.evaluate(screens.FAULTS) == []
    await window.type(".layout input", "pebble")
    await window.click(".layout form button")
    await host.until(lambda: host.sees("pebble") or not host.sees(name))  # among the awaited
    assert len(host.players) == 3


async def test_a_ring_is_drawn_and_filled(server, connect, window):
    host = await connect(server)
    await host.create("", mode="sketch", watch=True)
    await window.goto(host.link)
    await start_sketch(host)
    await window.click(CHOICE)
    await window.visible(".canvas-tools")
    await window.drag(CANVAS, [(-40, -40), (40, -40), (40, 40), (-40, 40), (-40, -45)])
    for each in "[aria-label=Red]", "[aria-label=Fill]", CANVAS:
        await window.click(each)
    await window.until(f"{color_at(50, 50)} === '232,38,44' && {color_at(2, 2)} === '255,255,255'")
    await host.until(lambda: [each.kind for each in host.drawings[0]] == ["stroke", "fill"])


async def test_a_quiz_is_laid_out_and_answered(server, connect, window):
    host = await connect(server)
    await host.create("", mode="quiz", watch=True, settings={"length": 1, "seconds": 300})
    await window.goto(host.link)
    await host.until(lambda: host.players)
    host.send("start")
    await window.visible(".l-grid button")
    assert await window.evaluate(screens.FAULTS) == []
    await window.click(".l-grid button")
    await window.visible(".layout .l-card")
    assert await window.evaluate(screens.FAULTS) == []
    await host.until(lambda: host.sees("Next"))
    assert host.rows[0][1] == 1
    host.click("Next")
    await window.visible(".l-podium")
    assert await window.evaluate(screens.FAULTS) == []


async def test_back_asks_first_and_only_leave_gives_up_the_seat(server, connect, window):
    host = await connect(server)
    await host.create("", watch=True)
    await window.goto(f"{server.url}/leaderboard")
    await window.goto(host.link)
    await back_and_forward(host, window.evaluate, window.click, window.visible)


async def test_a_player_signs_up_out_and_in_and_plays_under_that_name(
    request, server, connect, window
):
    name = request.node.callspec.id.title()
    for page in "signup", "login":
        await window.goto(f"{server.url}/accounts/{page}/?next=/")
        await window.type("[name=username], [name=login]", name)
        await window.type("[type=password]", PASSWORD)
        await window.click("main form button.primary")
        await window.visible("#name[readonly]")
        if page == "signup":
            await window.click(".site-header form button")
            await window.visible("#name:not([readonly])")
    host = await connect(server)
    await host.create("", watch=True)
    await window.goto(host.link)
    (player,) = await host.until(lambda: list(host.players.values()))
    assert (player["name"], player["account"]) == (name, True)


async def test_with_cookies_and_storage_blocked_a_player_plays_and_keeps_their_seat(
    server, connect, tmp_path
):
    with webdriver.firefox(tmp_path, {"network.cookie.cookieBehavior": 2}) as window:
        await window.goto(server.url)
        with pytest.raises(AssertionError, match="insecure"):
            await window.evaluate("localStorage.length")
        await window.click("#play")
        await window.click("#mute")
        await window.send("/refresh")
        await window.visible("#mute[aria-pressed=true]")
        await window.visible("#game[data-phase=ACTIVE]")  # the start closes the panel
        await window.click("#menu")
        await window.click("#leave")
        await plays_a_race_across_a_reload(server, await connect(server), window)


async def test_chat(server, connect, window):
    await (host := await connect(server)).create("Ann")
    await window.goto(host.link)
    await window.click("#chat-button")
    await window.type("#chat-input", "<b>hi</b>\ue007")
    await host.until(lambda: [line["text"] for line in host.chat] == ["<b>hi</b>"])
    host.say("hello")
    await window.click("#chat-lines li:nth-child(2) > button")
    await window.click(".chat-choices > :last-child")  # Mute
    await window.until("document.querySelector('#chat-lines').textContent.endsWith('<b>hi</b>')")
