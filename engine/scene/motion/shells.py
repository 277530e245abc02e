"""Nodes in straight flight. The pose table moves them, and the kernel finds what they meet."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.scene.motion.kernels.tables import NO_SET, SHELL
from engine.scene.motion.sets import NodeSet
from engine.scene.motion.shapes import outline
from engine.scene.pose import ANGLE, LINEAR, X, Y
from engine.scene.pose_table import PoseTable, doubled
from engine.scene.sprites import Posed

OnHit = Callable[[Any, Any], object] | None


class Flight(NamedTuple):
    node: Posed
    on_hit: OnHit


class Course(NamedTuple):
    angle: float
    stride: float  # units a tick
    ticks: int


class Shells:
    def __init__(self, poses: PoseTable) -> None:
        self.table = np.zeros(16, SHELL)
        self.flights: dict[int, Flight] = {}  # by row of the table
        self._poses = poses
        self._rows: dict[int, int] = {}  # by node
        self._free = list(reversed(range(len(self.table))))

    def launch(
        self,
        flight: Flight,
        course: Course,
        sets: tuple[NodeSet | None, NodeSet | None],
        owner: int,
        rewind: float,
    ) -> None:
        node, poses, (angle, stride, ticks) = flight.node, self._poses, course
        if node.id in self._rows:
            self.forget(self._rows[node.id])
        if not self._free:
            self._free = list(reversed(range(len(self.table), 2 * len(self.table))))
            self.table = doubled(self.table)
        index = self._rows[node.id] = self._free.pop()
        self.flights[index] = flight
        x, y, row, turn = node.x, node.y, node.pose_row, math.radians(angle)
        poses.set(row, ANGLE, angle % 360)
        poses.glide(row, X, x + math.cos(turn) * stride * ticks, ticks, LINEAR)
        poses.glide(row, Y, y + math.sin(turn) * stride * ticks, ticks, LINEAR)
        across, down, radius = outline(node) or (0, 0, 0)
        solids, targets = (each.number if each else NO_SET for each in sets)
        place = x, y, (min(across, down) + radius) * node.scale, rewind
        self.table[index] = *place, node.id, row, solids, targets, owner, poses.tick + ticks

    def forget(self, index: int) -> None:
        del self._rows[self.flights.pop(index).node.id]
        self.table["node"][index] = 0
        self._free.append(index)

    def is_flying(self, node: Posed) -> bool:
        return node.id in self._rows

    def sets_in_use(self) -> set[int]:
        flying = self.table[self.table["node"] != 0]
        return {*flying["solids"].tolist(), *flying["targets"].tolist()}
