"""The kernel that moves a pose table's glides on. Importing this compiles it or loads it."""

import sys
from typing import Any

import numpy as np

from engine.jit import Compiler, kernel
from engine.scene import pose
from engine.scene.pose import CHANNELS, EASE, END, FROM, START, TO, eased, glided

kernel(eased)
kernel(glided)


def _advance(values: Any, glides: Any, rows: int, tick: int) -> None:
    for row in range(rows):
        for channel in range(CHANNELS):
            glide = glides[row, channel]
            if glide[END] >= tick:
                way = glide[START], glide[END], glide[FROM], glide[TO], glide[EASE]
                values[row, channel] = glided(*way, tick)


advance = Compiler(pose, sys.modules[__name__]).compile(
    _advance, np.zeros((1, 1)), np.zeros((1, 1, 1)), 0, 0
)
