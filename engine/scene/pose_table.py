"""The poses of all of a scene's nodes, in arrays that kernels read and write.

A node has a row for as long as it is in the scene. The arrays are replaced as they grow, so take
them from the table at each use. A kernel may write the pose of a sprite or a group, and need tell
nobody: frames compare those rows on each tick.
"""

from typing import Any
from zlib import crc32

import numpy as np

from engine.scene import gliding
from engine.scene.pose import CHANNELS, EASE, END, REST

_FIRST_ROWS = 64


def doubled(rows: Any) -> Any:
    return np.concatenate([rows, np.zeros_like(rows)])


class PoseTable:
    def __init__(self) -> None:
        self.tick = 0
        self.count = 0  # no row from here on has been used
        self.values = np.zeros((_FIRST_ROWS, len(REST)))
        self.glides = np.zeros((_FIRST_ROWS, CHANNELS, EASE + 1))  # under way while END > tick
        self.ids = np.zeros(_FIRST_ROWS, np.int64)  # each row's node, or 0
        self.posed = bytearray()  # by row: whether its node has ever been away from rest
        self.newly_posed: set[int] = set()  # rows, until frames take them
        self._free: list[int] = []
        self._gliding_until = 0
        self._view()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"cells": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._view()

    def add(self, node: int, pose: tuple[float, ...]) -> int:
        if self._free:
            row = self._free.pop()
        else:
            row, self.count = self.count, self.count + 1
            self.posed.append(False)
            if row == len(self.ids):
                self._grow()
        self.ids[row], self.values[row] = node, pose
        self.posed[row] = pose[:CHANNELS] != REST[:CHANNELS]
        return row

    def remove(self, row: int) -> tuple[float, ...]:
        """Free a row, and return the pose that it held."""
        pose = tuple(self.values[row].tolist())
        self.ids[row] = self.glides[row] = 0
        self._free.append(row)
        return pose

    def set(self, row: int, column: int, value: float) -> None:
        """Also ends that channel's glide."""
        self.cells[row, column] = value
        if column < CHANNELS:
            self._note_posed(row)
            if self._gliding_until > self.tick:
                self.glides[row, column, END] = 0

    def glide(self, row: int, channel: int, to: float, ticks: int, ease: int) -> None:
        """Take a channel from its value now to another. Viewers are told once, and work it out."""
        if ticks <= 0:
            self.set(row, channel, to)
            return
        self._note_posed(row)
        end = self.tick + ticks
        self.glides[row, channel] = self.tick, end, self.cells[row, channel], to, ease
        self._gliding_until = max(self._gliding_until, end)

    def advance(self) -> None:
        self.tick += 1
        if self.tick <= self._gliding_until:
            gliding.advance(self.values, self.glides, self.count, self.tick)

    def digest(self) -> int:
        """0 while every node is at rest, as in the checkpoints of Orbgame 0.1."""
        ids, values = self.ids[: self.count], self.values[: self.count]
        posed = (values != REST).any(axis=1) & (ids != 0)
        return crc32(ids[posed].tobytes() + values[posed].tobytes())

    def _note_posed(self, row: int) -> None:
        if not self.posed[row]:
            self.posed[row] = True
            self.newly_posed.add(row)

    def _grow(self) -> None:
        self.values, self.glides, self.ids = map(doubled, (self.values, self.glides, self.ids))
        self._view()

    def _view(self) -> None:
        self.cells: Any = self.values.data  # for one number, several times quicker than NumPy
