"""What only a new Python process can show: what it imports, loads and restores."""

import os
import subprocess
import sys

from engine.scene import Driver
from engine.scene.games.impostor import Impostor
from tests.support.tools import KERNEL_CACHE, ROOT


def python(code, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_listing_the_modes_and_decoding_import_neither_numba_nor_numpy():
    code = (
        "import sys, engine.catalog as c; c.Catalog().mode('arena').view({}); print(*sys.modules)"
    )
    assert not {"numba", "numpy"} & set(python(code).split())


def test_compiled_kernels_are_loaded_from_the_cache():
    python("import engine.arena.game")
    log = python("import engine.arena.game", NUMBA_DEBUG_CACHE="1")
    assert (log.count(f"data loaded from '{KERNEL_CACHE}"), log.count("data saved")) == (4, 0)


def test_a_scenes_checkpoint_is_restored_by_another_process():
    driver = Driver(Impostor)
    seats = [driver.join(name) for name in ("Ann", "Bob", "Cy")]
    driver.start()
    seats[0].type("a clue")
    driver.advance(120)
    code = f"""
from engine.scene.games.impostor import Impostor
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
mode = scene_mode(LoadedGame(Impostor))
match = mode.create(None, mode.settings(), {driver.match.checkpoint()!r})
print(match.simulation.game.word)"""
    assert python(code).strip() == driver.game.word
