"""The compiled functions that Python calls. Each has one signature, and is cached on disk."""

import hashlib
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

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


def _entry(function: F) -> F:
    # Numba names a cache file after its function, and notices neither a change in another file nor
    # bounds checking. With both in the name, a stale file is never found.
    function.__qualname__ += f"_{_VERSION}"
    return cast(F, numba.njit(cache=True, no_cfunc_wrapper=True, **jit.OPTIONS)(function))


step = _entry(stepping.step)
settle = _entry(stepping.settle)
publish = _entry(snapshots.publish)
film = _entry(snapshots.film)
