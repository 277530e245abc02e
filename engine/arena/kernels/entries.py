"""The compiled functions that Python calls. Importing this compiles them or loads them."""

import hashlib
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from engine.arena import settings, wire
from engine.arena.kernels import (
    bots,
    cells,
    chance,
    eating,
    grid,
    jit,
    movement,
    orbs,
    snapshots,
    spawning,
    splitting,
    stepping,
    studio,
    world,
)

F = TypeVar("F", bound=Callable[..., Any])

SOURCES = (
    settings, wire, bots, cells, chance, eating, grid, jit, movement, orbs, snapshots,
    spawning, splitting, stepping, studio, world,
)  # fmt: skip
_TEXT = "".join(map(inspect.getsource, SOURCES)) + repr(vars(numba.config)["BOUNDSCHECK"])
_VERSION = hashlib.blake2b(_TEXT.encode(), digest_size=8).hexdigest()


def _entry(function: F, *example: object) -> F:
    """Compile a function for arguments like these, which it then takes on trust."""
    # Numba names a cache file after its function, and notices neither a change in another file nor
    # bounds checking. With both in the name, a stale file is never found.
    function.__qualname__ += f"_{_VERSION}"
    dispatcher = numba.njit(cache=True, **jit.OPTIONS)(function)
    # Working out the type of a world on each call would cost more than stepping a small one.
    return cast(F, dispatcher.compile(tuple(map(numba.typeof, example))))


_SETTINGS = settings.ArenaSettings(max_players=1, orb_count=1)
_WORLD = world.allocate(_SETTINGS, settings.Plan.of(_SETTINGS), 0)
_STUDIO = studio.allocate_studio(_WORLD, 1)

step = _entry(stepping.step, _WORLD)
settle = _entry(stepping.settle, _WORLD, True)
publish = _entry(snapshots.publish, _WORLD, _STUDIO)
film = _entry(snapshots.film, _WORLD, _STUDIO, np.zeros(1, np.int64), True)
