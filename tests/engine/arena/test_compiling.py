"""The kernels are compiled once, before play, and stay inside their arrays."""

import re
from pathlib import Path

import pytest
from numba.core import event

from engine.catalog import Catalog
from tests.engine.arena.harness import ArenaHarness, act_at_random, crowded_arena
from tests.support.tools import ROOT


def test_nothing_is_compiled_after_warming():
    Catalog().mode("arena").warm()
    with event.install_recorder("numba:compiler_lock") as compilations:
        arena, rng = crowded_arena("arena-teams", 1)
        arena.watch()
        for _ in range(100):
            act_at_random(arena, rng)
            arena.step(5)
        arena.restore()
    assert not compilations.buffer


def test_the_cache_is_keyed_on_every_file_that_the_kernels_are_made_from():
    from engine.arena.kernels import compiled

    keyed = {Path(module.__file__) for module in compiled.COMPILER.sources}
    kernels = set(Path(compiled.__file__).parent.glob("[!_]*.py"))
    imported = {
        ROOT / f"{name.replace('.', '/')}.py"
        for file in (*kernels, ROOT / "engine/jit.py")
        for module, first in re.findall(r"^from (engine\S*) import (\w*)", file.read_text(), re.M)
        for name in (module, f"{module}.{first}")
    }
    assert kernels | {file for file in imported if file.exists()} == keyed


def test_the_tests_run_on_kernels_that_check_their_bounds():
    from engine.arena.kernels import compiled

    world = ArenaHarness().world
    world.state["slots"] = len(world.cells) + 1
    with pytest.raises(IndexError):
        compiled.rebuild(world, True)
