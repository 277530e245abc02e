"""How fast Chromium draws the games on a slow machine: in software, with its CPU throttled."""

import asyncio
import math
import os
from contextlib import asynccontextmanager
from itertools import count

import numpy as np

from benchmarks.arena import Crowd
from benchmarks.feel import TURN_EVERY, new_browser
from benchmarks.rig import DRIVER_CORE, SERVER_CORE
from benchmarks.table import NOTE
from engine.arena.kernels import compiled
from engine.arena.view import ArenaView
from engine.lobby.serializers import describe_state
from orbgame.client import Client
from tests.e2e.browser.racing import button, in_phase
from tests.support import chromium
from tests.support.tools import ROOT

SLOWDOWN = 4
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = chromium.PHONE | {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 3}
THUMBS, THUMB_REACH = ((100, 600), (290, 600)), 50  # CSS pixels
CELLS, ORBS = 200, 2000
SCENE_SECONDS = 5  # then it starts again, before the cells have left the screen
SHOWN = np.array([2500, 1400])  # pixels of the world, inside what fills the laptop's screen

_EMPTY_STAGE = """<!doctype html><html lang=en><link rel=stylesheet href=/static/css/site.css>
<link rel=stylesheet href=/static/games/arena/arena.css>
<link rel=stylesheet href=/static/css/stage.css><div class=stage style="height: 100vh"></div>"""
_PLAY_SNAPSHOTS = """async ({state, me, payloads}) => {
  const { create } = await import("/static/games/arena/index.js");
  const { everyFrame } = await import("/static/render/loop.js");
  const renderer = create({
    root: document.querySelector(".stage"), signal: new AbortController().signal,
    rules: state.rules, lobby: state.lobby, players: new Map(state.players.map((p) => [p.id, p])),
    me, following: null, replay: false, speed: 1, steer() {}, act() {}, hint() {},
  });
  const frames = payloads.map((bytes) => new DataView(Uint8Array.from(bytes).buffer));
  let [next, began] = [0, null];
  everyFrame((now, dt) => {
    const step = (now - (began ??= now)) * 0.06;
    for (; 2 * next <= step; next++) {
      const [payload, step] = [frames[next % frames.length], 2 * next];
      const keyframe = payload === frames[0];
      renderer.frame({ payload, keyframe, step, previous: step - 2, asOf: now });
    }
    renderer.draw({ now, dt, step: step - 3 });
  });
}"""
_TIME_FRAMES = """async (seconds) => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) < times[0] + 1000 * seconds)
    times.push(await new Promise(requestAnimationFrame));
  const canvas = document.querySelector(".stage > canvas");
  return [times, canvas.width / canvas.clientWidth];
}"""


async def crowded_arena(rig):
    """The engine's snapshots go through the real renderer at their real rate, with no server."""
    scene = _crowded_scene()
    async with _page(LAPTOP) as page:
        await page.route("**", _from_the_checkout)
        await page.goto("http://localhost/")
        await page.evaluate(_PLAY_SNAPSHOTS, scene)
        yield f"drawing {CELLS} cells and {ORBS:,} orbs on a laptop", await _measure(rig, page)


async def on_a_phone(rig, mode, thumbs=1, **settings):
    """A real match against bots. Each thumb goes round in a circle."""
    server = rig.serve()
    async with Client(server.url) as host, _page(PHONE) as page:
        await host.create("", mode=mode, watch=True, settings=settings)
        await page.goto(f"{server.url}/play/{host.code}")
        await button(page, "Close the menu").wait_for()
        host.send("start")
        await page.locator("#game[data-phase=ACTIVE]").wait_for()
        playing = asyncio.create_task(_play(page, THUMBS[:thumbs]))
        figures = await _measure(rig, page)
        playing.cancel()
        await in_phase(page, "ACTIVE")
        yield f"drawing {mode} on a phone", figures


@asynccontextmanager
async def _page(device):
    os.sched_setaffinity(0, {SERVER_CORE, DRIVER_CORE})  # a browser is several processes
    try:
        async with new_browser() as browser:
            yield await chromium.open_page(browser, **device)
    finally:
        os.sched_setaffinity(0, {DRIVER_CORE})


async def _play(page, thumbs):
    session = await page.context.new_cdp_session(page)

    async def touch(kind, across=0.0, down=0.0):
        points = [{"id": x, "x": x + across, "y": y + down} for x, y in thumbs]
        await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    await touch("touchStart")
    for angle in count():
        await touch("touchMove", THUMB_REACH * math.cos(angle), THUMB_REACH * math.sin(angle))
        await asyncio.sleep(TURN_EVERY)


async def _measure(rig, page):
    session = await page.context.new_cdp_session(page)
    await session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    await asyncio.sleep(rig.seconds / 2)
    times, density = await page.evaluate(_TIME_FRAMES, rig.seconds)
    gaps = np.diff(times)
    return {
        "gapP99Ms": np.percentile(gaps, 99),
        "gapMaxMs": gaps.max(),
        "errors": len(page.problems),
        f"{NOTE}frames a second": 1000 / gaps.mean(),
        f"{NOTE}canvas pixels to a CSS pixel": density,
    }


async def _from_the_checkout(route):
    if path := route.request.url.split("/", 3)[3]:
        await route.fulfill(path=ROOT / path)
    else:
        await route.fulfill(body=_EMPTY_STAGE, content_type="text/html")


def _crowded_scene():
    crowd = Crowd(
        "arena", CELLS, maxPlayers=CELLS, bots=0, orbCount=ORBS, protection=0, speed=50,
        viewWidth=3000, viewHeight=3000,
    )  # fmt: skip
    world, rng, me = crowd.game.world, np.random.default_rng(1), crowd.people[0].id
    cells, middle = world.cells[:CELLS], world.params["size"] / 2
    cells["x"], cells["y"] = (middle + SHOWN * rng.uniform(-0.4, 0.4, (CELLS, 2))).T
    cells["mass"] = rng.integers(10, 60, CELLS)
    cells["x"][cells["player"] == me] = cells["y"][cells["player"] == me] = middle
    places = middle + SHOWN * rng.uniform(-0.5, 0.5, (ORBS, 2))
    world.orbs["x"], world.orbs["y"] = places.T
    compiled.rebuild(world, False)
    cells["radius"] = 0.01  # so that nothing is eaten; a client works out sizes from masses
    crowd.game.steer(me, bytes(2))
    crowd.game.frames()
    payloads = [crowd.game.keyframe(me)]
    for _ in range(SCENE_SECONDS * 30):
        crowd.game.step()
        crowd.game.step()
        payloads += [data for data, to in crowd.game.frames() if me in to]
    view = ArenaView()
    view.apply(b"".join(payloads), keyframe=True)
    assert (len(view.cells), len(view.orbs)) == (CELLS, ORBS), "the scene has thinned out"
    return {"state": describe_state(crowd.core), "me": me, "payloads": [*map(list, payloads)]}
