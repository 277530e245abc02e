"""Scene games in motion: Tanks beside Colyseus, and two older games beside release 0.1.0."""

import math
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.references.colyseus import ColyseusGunner, start_colyseus
from benchmarks.references.racers import enter_rooms
from benchmarks.table import NOTE
from engine.scene.games import tanks as rules
from engine.scene.intent import FIRE
from engine.scene.runtime.inputs import InputState
from orbgame.loadtest import Player
from tests.support.tools import ROOT

TANK_PLAYERS, TANK_SEATS, TANK_BOTS = 320, 16, 7
STEPS_BEHIND = 3  # as a browser draws others
FIRST_BATTLE_SECONDS = 8  # until the teams have met
RELEASE, OLDER_RATE = "11de737", 20


class Gunner(Player):
    """Drives, turns its turret and holds fire, as `ColyseusGunner` does."""

    angle = 0.0

    def steer(self, x, y):
        self.angle += random.uniform(-30, 30)
        held = InputState((x, y), keys=(FIRE,), aim=self.angle, seen=self.step - STEPS_BEHIND)
        self._send_steering(held.encode())


async def tanks(rig):
    crowd = rig.crowd(rig.serve("--server", "uvicorn"), Gunner)
    settings = {"bots": TANK_BOTS, "seconds": 3600}
    await crowd.create_lobbies(TANK_PLAYERS, TANK_SEATS, None, mode="tanks", settings=settings)
    await crowd.settle()
    yield "Tanks", await rig.measure(crowd, warm_up=FIRST_BATTLE_SECONDS)


async def tanks_on_colyseus(rig):
    options = {name: value for name, value in vars(rules).items() if name.isupper()}
    options |= {"players": TANK_SEATS, "bots": TANK_BOTS}
    crowd = rig.crowd(start_colyseus(rig))
    await enter_rooms(crowd, TANK_PLAYERS, TANK_SEATS, partial(ColyseusGunner, options=options))
    yield "Tanks, on Colyseus", await rig.measure(crowd, warm_up=FIRST_BATTLE_SECONDS)


async def older_game(rig, mode, players, seats, *, on_release=False):
    if on_release:
        _use_release(rig.site)
    server = rig.serve("--server", "uvicorn", ORBGAME_GAMES=Path(__file__).parent / "moving.py")
    crowd = rig.crowd(server)
    await crowd.create_lobbies(players, seats, None, mode=mode)
    await crowd.settle()
    title = f"{mode}, {math.ceil(players / seats)} lobbies of {seats}"
    figures = await rig.measure(crowd)
    # A player in whose view nothing has changed gets no update on that tick.
    micros = figures["serverCpuPercent"] * 1e4 / (players * OLDER_RATE)
    yield title + ", on 0.1.0" * on_release, figures | {f"{NOTE}µs a player and tick": micros}


def _use_release(site):
    """It gets an environment of its own, since it needs other libraries."""
    folder = ROOT / ".cache" / f"release-{RELEASE}"
    programs = folder / ".venv" / "bin"
    if not (programs / "orbgame").exists():
        folder.mkdir(parents=True, exist_ok=True)
        run = partial(subprocess.run, cwd=folder, check=True, stdout=sys.stderr)
        run(["tar", "-x"], input=subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT))
        run([sys.executable, "-m", "venv", ".venv"])
        run([programs / "pip", "install", "--quiet", ".[uvicorn]"])
    site.orbgame = [str(programs / "orbgame")]
    del site.env["PYTHONPATH"]
