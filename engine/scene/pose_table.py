"""The poses of all of a scene's nodes, in arrays that kernels read and write.

A node has a row for as long as it is in the scene. The arrays are replaced as they grow, so take
them from the table at each use. A kernel may write the pose of a sprite or a group, and need tell
nobody: frames compare those rows on each tick.
"""

import struct
from typing import Any
from zlib import crc32

import numpy as np

from engine.scene import gliding
from engine.scene.pose import CHANNELS, COLUMNS, EASE, END, REST
from engine.scene.slots import State, state_without

_FIRST_ROWS = 64
_ROW = struct.Struct(f"{COLUMNS}d")
_ROW_BYTES, _read_row, _write_row = _ROW.size, _ROW.unpack_from, _ROW.pack_into
_GLIDE = EASE + 1  # numbers for each channel
_NO_GLIDES = memoryview(bytes(8 * CHANNELS * _GLIDE)).cast("d")


def doubled(rows: Any) -> Any:
    return np.concatenate([rows, np.zeros_like(rows)])


def flat(table: Any) -> Any:
    """Its numbers end to end. For one of them, this is several times quicker than NumPy."""
    return table.reshape(-1).data


class PoseTable:
    __slots__ = (
        "_ends", "_free", "_ids", "_ways", "cells", "count", "glide_ends", "glides", "gliding",
        "gliding_until", "ids", "newly_posed", "posed", "tick", "values",
    )  # fmt: skip

    def __init__(self) -> None:
        self.tick = 0
        self.count = 0  # no row from here on has been used
        self.values = np.zeros((_FIRST_ROWS, COLUMNS))
        self.glides = np.zeros((_FIRST_ROWS, CHANNELS, _GLIDE))  # under way while END > tick
        self.glide_ends = np.zeros(_FIRST_ROWS, np.int64)  # by row: none of its glides ends later
        self.ids = np.zeros(_FIRST_ROWS, np.int64)  # each row's node, or 0
        self.posed = bytearray()  # by row: whether its node has ever been away from rest
        self.newly_posed: set[int] = set()  # rows, until frames take them
        self._free: list[int] = []
        self.gliding_until = 0  # as `glide_ends`, for all rows
        self._view()

    def __getstate__(self) -> State:
        return state_without(self, "cells", "gliding", "_ids", "_ways", "_ends")

    def __setstate__(self, state: State) -> None:
        for name, value in state[1].items():
            setattr(self, name, value)
        self._view()

    def add(self, node: int, pose: tuple[float, ...]) -> int:
        if self._free:
            row = self._free.pop()
        else:
            row, self.count = self.count, self.count + 1
            self.posed.append(False)
            if row == len(self.ids):
                self._grow()
        self._ids[row] = node
        _write_row(self.cells, row * _ROW_BYTES, *pose)
        self.posed[row] = pose[:CHANNELS] != REST[:CHANNELS]
        return row

    def remove(self, row: int) -> tuple[float, ...]:
        """Free a row, and return the pose that it held."""
        self._ids[row] = 0
        if self._ends[row]:
            self._ends[row], first = 0, row * CHANNELS * _GLIDE
            self._ways[first : first + CHANNELS * _GLIDE] = _NO_GLIDES
        self._free.append(row)
        return _read_row(self.cells, row * _ROW_BYTES)

    def set(self, row: int, column: int, value: float) -> bool:
        """Also ends that channel's glide. Returns whether the value is a new one."""
        cells, at = self.cells, row * COLUMNS + column
        before, cells[at] = cells[at], value
        if column < CHANNELS:
            if not self.posed[row]:
                self._note_posed(row)
            if self._ends[row]:
                self._ways[(row * CHANNELS + column) * _GLIDE + END] = 0
        is_new: bool = value != before
        return is_new

    def glide(self, row: int, channel: int, to: float, ticks: int, ease: int) -> None:
        """Take a channel from its value now to another. Viewers are told once, and work it out."""
        if ticks <= 0:
            self.set(row, channel, to)
        else:
            gliding.start(self.gliding, row, channel, to, self.tick, self.tick + ticks, ease)
            self.note_glide(row)

    def note_glide(self, row: int) -> None:
        """After a kernel has started one."""
        if not self.posed[row]:
            self._note_posed(row)
        if (end := self._ends[row]) > self.gliding_until:
            self.gliding_until = end

    def advance(self) -> None:
        self.tick += 1
        if self.tick <= self.gliding_until:
            gliding.advance(self.gliding, self.count, self.tick)

    def digest(self) -> int:
        """0 while every node is at rest, as in the checkpoints of Orbgame 0.1."""
        ids, values = self.ids[: self.count], self.values[: self.count]
        posed = (values != REST).any(axis=1) & (ids != 0)
        return crc32(ids[posed].tobytes() + values[posed].tobytes())

    def _note_posed(self, row: int) -> None:
        self.posed[row] = True
        self.newly_posed.add(row)

    def _grow(self) -> None:
        self.values, self.glides, self.glide_ends = map(doubled, self.gliding)
        self.ids = doubled(self.ids)
        self._view()

    def _view(self) -> None:
        self.gliding = gliding.Glides(self.values, self.glides, self.glide_ends)
        self.cells, self._ways, self._ends, self._ids = map(flat, (*self.gliding, self.ids))
