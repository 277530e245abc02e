"""The arena in a real browser. A Python client hosts, and sees what came of each input."""

import json
import math

import pytest
from playwright.async_api import expect

from tests.engine.arena.harness import ArenaHarness
from tests.support.chromium import DESKTOP, PHONE
from tests.support.tools import eventually

SMALL = {"maxPlayers": 4, "bots": 0, "worldSize": 1500, "orbCount": 600, "viruses": 0, "decay": 0}


class Mouse:
    def __init__(self, page):
        self.page = page

    async def head(self, x, y):
        size = self.page.viewport_size
        await self.page.mouse.move(size["width"] / 2 + 150 * x, size["height"] / 2 + 150 * y)

    async def stop(self):
        await self.page.evaluate("dispatchEvent(new Event('blur'))")

    async def press(self, label, key):
        await self.page.keyboard.press(key)


class Fingers:
    """One stays on the stick while another presses buttons."""

    def __init__(self, page):
        self.page, self.session, self.held = page, None, []

    async def _touch(self, kind, points):
        self.session = self.session or await self.page.context.new_cdp_session(self.page)
        await self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    async def head(self, x, y):
        await self.stop()
        await self._touch("touchStart", [{"id": 0, "x": 170, "y": 450}])
        self.held = [{"id": 0, "x": 170 + 70 * x, "y": 450 + 70 * y}]
        await self._touch("touchMove", self.held)

    async def stop(self):
        if self.held:
            await self._touch("touchEnd", [])
        self.held = []

    async def press(self, label, key):
        button = self.page.locator("#stage").get_by_role("button", name=label)
        if not self.held:
            return await button.tap()
        box = await button.bounding_box()
        finger = {"id": 1, "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        await self._touch("touchStart", [*self.held, finger])
        return await self._touch("touchEnd", [finger])


EITHER = pytest.mark.parametrize(
    ("device", "pointer"), [(DESKTOP, Mouse), (PHONE, Fingers)], ids=["mouse", "touch"]
)


async def host_for_a_page(server, connect, open_page, device, mode, **settings):
    """Returns a seatless host who follows the page's player, and the page, once it is playing."""
    host = await connect(server)
    await host.create("", mode=mode, watch=True, settings=SMALL | settings)
    page = await open_page(f"{server.url}/play/{host.code}", **device)
    (player,) = await host.until(lambda: list(host.players))
    host.send("follow", playerId=player)
    host.send("start")
    await expect(page.locator("#game")).to_have_attribute("data-phase", "ACTIVE")
    await expect(page.locator(".arena-top .you")).to_be_visible()
    await host.until(lambda: host.lobby["phase"] == "ACTIVE" and host.world.mass)
    return host, page


def towards(view, x, y):
    gap = math.dist((view.x, view.y), (x, y)) or 1
    return (x - view.x) / gap, (y - view.y) / gap


async def hunt(hunter, prey):
    """Eat orbs until heavier than the player whose view `prey` is, then eat them."""
    while prey.mass:
        view = hunter.world
        here = view.x, view.y
        orb = min(view.orbs.values(), key=lambda at: math.dist(at, here), default=(750, 750))
        hunter.steer(*towards(view, *((prey.x, prey.y) if view.mass > prey.mass + 5 else orb)))
        await hunter.frame()
    hunter.steer(0, 0)


HOLDS_LONGER_WORDS = """list => {
  for (const term of list.querySelectorAll("dt")) term.textContent = "Bester Rang";
  return list.scrollWidth <= list.clientWidth;
}"""


@EITHER
async def test_a_player_eats_grows_dies_and_plays_again(
    server, connect, open_page, device, pointer
):
    settings = {"speed": 800, "protection": 0, "snapshotRate": 60 if pointer is Mouse else 30}
    host, page = await host_for_a_page(server, connect, open_page, device, "arena", **settings)
    pointer, seen = pointer(page), host.world

    start, mass = (seen.x, seen.y), seen.mass
    x, y = (1 if seen.x < 750 else -1), (1 if seen.y < 750 else -1)
    await pointer.head(x, y)
    await host.until(lambda: min((seen.x - start[0]) * x, (seen.y - start[1]) * y) > 200)
    await host.until(lambda: seen.mass > mass)
    await pointer.stop()

    async def shows_the_mass():
        return await page.locator(".arena-mass").text_content() == f"Mass {seen.mass}"

    await eventually(shows_the_mass)

    hunter = await connect(server)
    await hunter.join("<b>Shark", code=host.code)
    await hunter.frame()
    await hunt(hunter, seen)
    card = page.get_by_role("region", name="You were eaten")
    await expect(card.get_by_role("heading")).to_have_text("Eaten by <b>Shark")
    await expect(card.get_by_role("term")).to_have_text(
        ["Score", "Kills", "Orbs", "Alive", "Best rank"]
    )
    assert int(await card.get_by_role("definition").first.text_content()) > mass
    assert await card.locator("dl").evaluate(HOLDS_LONGER_WORDS)
    screenshot = "canvas => canvas.toDataURL()"
    replay, screenshots = card.locator("canvas"), set()

    async def replay_moves():
        screenshots.add(await replay.evaluate(screenshot))
        return len(screenshots) > 2

    await eventually(replay_moves)

    await pointer.press("Spectate", "v")
    await expect(page.locator(".arena-bar")).to_contain_text("Watching <b>Shark")
    await hunter.leave()
    await pointer.press("Play again", "Enter")
    await host.until(lambda: seen.mass)
    await expect(page.locator(".arena-bar")).to_be_hidden()
    await expect(page.locator(".arena-top .you")).to_be_visible()
    await expect(card).to_be_hidden()


SHOW = """async (received) => {
  const { LobbyView } = await load("games/view");
  if (!window.feed) {
    const root = Object.assign(document.createElement("div"), { className: "stage" });
    root.style = "position: fixed; inset: 0; z-index: 9";
    document.body.append(root);
    window.acts = [];
    const act = (action) => acts.push(action.do);
    const view = Object.assign(new LobbyView(root, { act, steer() {}, hint() {} }), { me: 1 });
    await view.loader.load("arena");
    let step = 0;
    window.feed = (it) => {
      if (it.type) return view.hear(it);
      const payload = new DataView(Uint8Array.from(it.payload).buffer);
      view.frame({ ...it, payload, previous: step, step: (step += 2), asOf: 0 });
    };
    (await load("render/loop")).everyFrame((now, dt) => view.draw({ now, dt, step }));
  }
  received.forEach(feed);
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
}"""


async def test_an_eaten_leader_who_spectates_at_once_can_still_play_again(server, open_page):
    """A lobby in this process feeds the page, so that the press is within the spectators' delay."""
    arena, page = ArenaHarness(public=True), await open_page(server.url)
    ann, bob = arena.open("Ann", "Bob")
    arena.put(ann, 1000, 1000, 50)
    arena.run(5)
    received = []
    ann.hear = lambda text: received.append(json.loads(text))
    ann.see = lambda data, keyframe: received.append({"payload": list(data), "keyframe": keyframe})

    async def show(seconds):
        arena.run(seconds)
        await page.evaluate(SHOW, received)
        received.clear()

    arena.core.match.refresh()
    await show(0.1)
    arena.kill(ann, bob)
    await show(0.1)
    await page.get_by_role("button", name="Spectate").click()
    ann.act(do="spectate")
    await show(0.5)
    bar = page.locator(".arena-bar")
    await expect(bar).to_contain_text("Watching Ann")
    await bar.get_by_role("button", name="Play again").click()
    assert await page.evaluate("acts") == ["spectate", "play"]
    ann.act(do="play")
    await show(0.1)
    await expect(bar).to_be_hidden()


@pytest.mark.parametrize(
    ("device", "pointer", "mode"),
    [(DESKTOP, Mouse, "arena-split"), (PHONE, Fingers, "arena-teams")],
)
async def test_a_player_splits_and_ejects_on_the_move(
    server, connect, open_page, device, pointer, mode
):
    settings = {"startMass": 200, "orbCount": 1, "worldSize": 6000, "mergeAfter": 120}
    host, page = await host_for_a_page(server, connect, open_page, device, mode, **settings)
    pointer, seen = pointer(page), host.world
    await expect(page.locator(".arena-teams li")).to_have_count(3 if mode == "arena-teams" else 0)
    start, x = seen.x, 1 if seen.x < 3000 else -1
    await pointer.head(x, 0)
    await host.until(lambda: (seen.x - start) * x > 20)
    await pointer.press("Split", "Space")
    await host.until(lambda: len(seen.own) == 2)
    await pointer.press("Eject", "e")
    await host.until(lambda: seen.mass < 200)

    host.send("end")
    verdict = "Your team wins!" if mode == "arena-teams" else "You win!"
    await expect(page.locator("#verdict")).to_have_text(verdict)
    await expect(page.locator("#team-standings bdi")).to_have_text(
        ["Sky"] if mode == "arena-teams" else []
    )


async def test_a_spectator_sees_a_public_arena_of_bots_through_a_players_eyes(
    server, connect, open_page
):
    player = await connect(server)
    await player.join("Watched", mode="arena-teams")
    page = await open_page(server.url)
    await (
        page.locator("#live li", has_text="Team arena").get_by_role("button", name="Watch").click()
    )
    await expect(page.locator(".arena-top .badge").first).to_have_text("bot")

    async def follows_the_player():
        player.steer(0, 0)  # which plays again if a bot has got there first
        return await page.locator(".arena-top .you", has_text="Watched").count()

    await page.select_option("#follow", label="Watched")
    await eventually(follows_the_player)
