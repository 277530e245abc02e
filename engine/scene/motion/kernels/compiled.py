"""The compiled functions that Python calls. Importing this compiles them or loads them."""

import numpy as np

from engine.jit import Compiler
from engine.scene import gliding, guns, intent, pose
from engine.scene.motion.kernels import (
    displacement,
    flights,
    index,
    movement,
    rays,
    routes,
    stepping,
    sweeps,
    tables,
)
from engine.unboxing import Unboxed

_OWN = tables, sweeps, movement, index, rays, displacement, flights, stepping, routes
COMPILER = Compiler(guns, intent, pose, gliding, *_OWN)

_SPACE = tables.Space(
    np.zeros((1, 1)),
    np.zeros(1, np.int64),
    np.zeros((1, 1, 1)),
    np.zeros((1, 1), np.int64),
    np.zeros(1, np.int64),
    np.zeros(1, tables.SET),
    np.zeros(1, tables.BOUNDS),
    np.zeros(1, tables.COLLIDER),
    np.zeros(1, tables.TILE_MAP),
    np.zeros(1, np.uint8),
    np.zeros(1, tables.NEAR),
    Unboxed(),
)
_MOVERS = tables.Movers(
    np.zeros(1, tables.BODY),
    np.zeros(1, tables.INTENT),
    np.zeros(1, tables.SHELL),
    np.zeros((1, 1, 1)),
    np.zeros(1, np.int64),
    np.zeros(1, tables.EVENT),
    Unboxed(),
)

step = COMPILER.compile(stepping.step, _SPACE, _MOVERS, 0, 0.0, 0.0, 0.0)
launch = COMPILER.compile(
    flights.launch, gliding.EXAMPLE, _MOVERS.shells, 0, (0,) * 5, (0.0,) * 4, 0.0, 0, 0.0, 0.0
)
fire = COMPILER.compile(
    flights.fire, gliding.EXAMPLE, _MOVERS.shells, _MOVERS.bodies[0], _MOVERS.intents[0], 0
)
land = COMPILER.compile(flights.land, gliding.EXAMPLE, _MOVERS.shells, 0, 0)
to_edge = COMPILER.compile(flights.to_edge, 0.0, 0.0, 0.0, 0.0, 0.0)
remember = COMPILER.compile(index.remember, *_SPACE[:5], 0, 0)
refit = COMPILER.compile(index.refit, _SPACE)
strike = COMPILER.compile(rays.strike, _SPACE, 0, 0, (0.0,) * 4, 0.0, (0, 0), 0.0)
overlapping = COMPILER.compile(rays.overlapping, _SPACE, 0, 0.0, 0.0, rays.POINT, 0)
way_to = COMPILER.compile(routes.way_to, _SPACE, tables.new_routes(1), 0.0, 0.0, 0.0, 0.0)
