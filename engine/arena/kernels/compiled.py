"""The compiled functions that Python calls. Importing this compiles them or loads them."""

import pkgutil
from importlib import import_module

import numpy as np

from engine.arena import kernels, settings, wire
from engine.arena.kernels import buffers, snapshots, stepping, world
from engine.jit import Compiler

_KERNELS = pkgutil.iter_modules(kernels.__path__, f"{kernels.__name__}.")
COMPILER = Compiler(settings, wire, *(import_module(each.name) for each in _KERNELS))

_SETTINGS = settings.ArenaSettings(max_players=1, orb_count=1)
_WORLD = world.allocate(_SETTINGS, settings.WorldSpec.of(_SETTINGS), 0)
_BUFFERS = buffers.allocate_buffers(_WORLD, 1)

step = COMPILER.compile(stepping.step, _WORLD)
rebuild = COMPILER.compile(stepping.rebuild, _WORLD, True)
close_frame = COMPILER.compile(snapshots.close_frame, _WORLD, _BUFFERS)
encode = COMPILER.compile(snapshots.encode, _WORLD, _BUFFERS, np.zeros(1, np.int64), True)
