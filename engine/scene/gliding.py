"""The kernels that start, end and move on glides. Importing this compiles them or loads them."""

import sys
from typing import Any, NamedTuple

import numpy as np

from engine.jit import Compiler, kernel
from engine.scene import pose
from engine.scene.pose import CHANNELS, EASE, END, FROM, START, TO, eased, glided

kernel(eased)
kernel(glided)


class Glides(NamedTuple):
    values: Any  # the poses
    ways: Any  # [row, channel, START to EASE]
    ends: Any  # by row: no glide of its ends after this tick


@kernel
def start_glide(
    glides: Glides, row: int, channel: int, to: float, tick: int, end: int, ease: int
) -> None:
    way = glides.ways[row, channel]
    way[START], way[END], way[EASE] = tick, end, ease
    way[FROM], way[TO] = glides.values[row, channel], to
    glides.ends[row] = max(glides.ends[row], end)


@kernel
def put(glides: Glides, row: int, channel: int, value: float) -> None:
    """In place of any glide."""
    glides.values[row, channel], glides.ways[row, channel, END] = value, 0


def _advance(glides: Glides, rows: int, tick: int) -> None:
    for row in range(rows):
        if glides.ends[row] >= tick:
            for channel in range(CHANNELS):
                it = glides.ways[row, channel]
                if it[END] >= tick:
                    value = glided(it[START], it[END], it[FROM], it[TO], it[EASE], tick)
                    glides.values[row, channel] = value


EXAMPLE = Glides(np.zeros((1, 1)), np.zeros((1, 1, 1)), np.zeros(1, np.int64))
_COMPILER = Compiler(pose, sys.modules[__name__])
advance = _COMPILER.compile(_advance, EXAMPLE, 0, 0)
start = _COMPILER.compile(start_glide, EXAMPLE, 0, 0, 0.0, 0, 0, 0)
