"""How a scene game's tank feels in a real browser: `python -m benchmarks.action_feel`.

The links are those of `benchmarks.feel`. The page first drives in a square that runs into walls.
Then it shoots at a tank that crosses 35 units away, each time at a random place across the target's
whole width as it was last drawn. With compensation off, steering does not say what was drawn.
Last it fires a gun while it drives, and counts the shells that it drew before the server had them.
"""

import argparse
import asyncio
from contextlib import asynccontextmanager
from itertools import cycle

from benchmarks import shooting_range
from benchmarks.feel import (
    NETWORKS,
    STALL_EVERY,
    TURN_EVERY,
    print_table,
    server_and_browser,
    summarise,
)
from orbgame.client import Client
from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.racing import SMALL, in_phase
from tests.support import chromium

_NOTE_EVERY_FRAME = """async () => {
  const { Prediction } = await load("games/scene/motion/prediction");
  const { Placements } = await load("games/scene/placements");
  const { Viewport } = await load("games/scene/viewport");
  const { Timeline } = await load("net/timeline");
  const notes = (window.notes = { own: [], other: [], confirmed: [], delay: [] });
  let heading, placements;
  const find = (key) => placements.all.find(({ entry }) => entry.fields?.key === key).entry;
  const hooks = [
    [Placements, "advance", (self) => {
      placements = self;
      notes.other.push(self.origin(find("ship").id));
    }],
    [Prediction, "note", (_, __, moment, intent) => ({ heading } = intent)],
    [Prediction, "advance", (_, at, moment) => notes.own.push({ ...moment, heading, at })],
    [Prediction, "confirm", (_, __, { asOf }, { x, y }) =>
      notes.confirmed.push({ asOf, at: [x, y] })],
    [Timeline, "advance", ({ delay }) => notes.delay.push(delay)],
    [Viewport, "aim", (self) => (window.toStage = (at) => self.toStage(...at, find("ship")))],
  ];
  for (const [{ prototype }, method, note] of hooks) {
    prototype[method] = new Proxy(prototype[method], {
      apply(real, self, given) {
        const result = real.apply(self, given);
        note(self, result, ...given);
        return result;
      },
    });
  }
}"""

_NOTE_EVERY_SHELL = """async () => {
  const { OwnGun } = await load("games/scene/motion/own-gun");
  const shells = (window.shells = { predicted: 0, fired: 0, confirmed: 0 });
  const { fire, confirm } = OwnGun.prototype;
  OwnGun.prototype.fire = function (...given) {
    shells.predicted++;
    fire.apply(this, given);
  };
  OwnGun.prototype.confirm = function (frame, changes, fired, reload) {
    const confirmed = confirm.call(this, frame, changes, fired, reload);
    shells.fired += fired.length;
    shells.confirmed += confirmed.size;
    return confirmed;
  };
}"""

_STOP_COMPENSATING = """
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (bytes) {
    if (bytes instanceof Uint8Array) bytes[30] &= ~0x60; // the flags of the step and the stance
    send.call(this, bytes);
  };
"""

# The mouse follows the target in every frame, as a hand would, and clicks every 400 ms.
_SHOOT = """async ([shots, radius]) => {
  const canvas = document.querySelector("#stage canvas");
  const send = (type, [x, y], buttons = 0) => {
    const { left, top } = canvas.getBoundingClientRect();
    const mouse = { pointerType: "mouse", clientX: left + x, clientY: top + y, buttons };
    canvas.dispatchEvent(new PointerEvent(type, { ...mouse, bubbles: true }));
  };
  for (let shot = 0; shot < shots; shot++) {
    const aside = (((shot * 0.618034 + 0.3) % 1) * 2 - 1) * radius;
    let at;
    for (const until = performance.now() + 400; performance.now() < until; ) {
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      const [[x, y], [toX, toY]] = [notes.own.at(-1).at, notes.other.at(-1)];
      const distance = Math.hypot(toX - x, toY - y);
      const angle = Math.atan2(toY - y, toX - x) + Math.asin(aside / distance);
      at = toStage([x + distance * Math.cos(angle), y + distance * Math.sin(angle)]);
      send("pointermove", at);
    }
    send("pointerdown", at, 1);
    send("pointerup", at);
  }
}"""


@asynccontextmanager
async def playing(server, browser, round_trip, jitter, stall, compensated=True, mode="range"):
    async def stall_now_and_then():
        while True:
            await asyncio.sleep(STALL_EVERY)
            proxy.stall(stall)

    async with Client(server.url) as host, FaultyProxy(server.port, round_trip, jitter) as proxy:
        await host.create("", mode=mode, watch=True)
        page = await chromium.open_page(browser, **SMALL)
        if not compensated:
            await page.add_init_script(_STOP_COMPENSATING)
        await page.goto(f"{proxy.url}/play/{host.code}")
        await host.until(lambda: host.players)
        host.send("start")
        await in_phase(page, "ACTIVE")
        await asyncio.sleep(5)  # until the page's own loading no longer counts as jitter
        await page.evaluate(_NOTE_EVERY_FRAME)
        stalls = asyncio.create_task(stall_now_and_then())
        yield page, host
        stalls.cancel()
        await page.context.close()


async def drive(page, keys, turns):
    for _, key in zip(range(turns), cycle(keys)):
        await page.keyboard.press(key, delay=TURN_EVERY * 1000)


async def movement(server, browser, network, seconds):
    async with playing(server, browser, *network) as (page, _):
        await drive(page, "dsaw", round(seconds / TURN_EVERY))
        notes = await page.evaluate("notes")
    return summarise(notes, shooting_range.SPEED, "units", digits=2)


async def hits(server, browser, network, shots, *, moving, compensated):
    async with playing(server, browser, *network, compensated) as (page, host):
        strafing = asyncio.create_task(drive(page, "da", shots * moving))
        await page.evaluate(_SHOOT, [shots, shooting_range.SIZE / 2])
        strafing.cancel()
        await asyncio.sleep(1)
        return f"{host.texts[0].count('1')} of {shots}"


async def shells(server, browser, network, shots):
    async with playing(server, browser, *network, mode="gun-range") as (page, _):
        await page.evaluate(_NOTE_EVERY_SHELL)
        strafing = asyncio.create_task(drive(page, "da", shots))
        await page.evaluate(_SHOOT, [shots, shooting_range.SIZE / 2])
        strafing.cancel()
        await asyncio.sleep(2)
        counts = await page.evaluate("shells")
    return {
        "gun's shells drawn at the press": "{confirmed} of {fired}".format(**counts),
        "shells drawn and taken back": str(counts["predicted"] - counts["confirmed"]),
    }


async def main(seconds, shots, names):
    columns = {}
    async with server_and_browser("--game", shooting_range.__file__) as (server, browser):
        for name in names:
            given = server, browser, NETWORKS[name]
            columns[name] = await movement(*given, seconds) | {
                "hits, standing": await hits(*given, shots, moving=False, compensated=True),
                "hits, driving": await hits(*given, shots, moving=True, compensated=True),
                "hits, standing, with compensation off": await hits(
                    *given, shots, moving=False, compensated=False
                ),
                **await shells(*given, shots),
            }
    print_table(columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of driving on each network")
    parser.add_argument("--shots", type=int, default=100, help="for each row of hits")
    parser.add_argument("--network", choices=NETWORKS, action="append", help="by default, all")
    options = parser.parse_args()
    asyncio.run(main(options.seconds, options.shots, options.network or NETWORKS))
