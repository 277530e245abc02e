"""Nodes in straight flight. The pose table moves them, and the kernel finds what they meet."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.scene.geometry import Hit
from engine.scene.guns import Gun, Shell
from engine.scene.motion.kernels import compiled
from engine.scene.motion.kernels.tables import SHELL, Record, reader
from engine.scene.motion.sets import NodeSet, number_of
from engine.scene.motion.shapes import outline
from engine.scene.nodes import Node
from engine.scene.pose_table import PoseTable, doubled
from engine.scene.sprites import Posed

OnHit = Callable[[Any, Any], object] | None

_SCORED = reader(SHELL, "x", "y", "start_x", "start_y", "player")


class Loading(NamedTuple):
    """A gun, as the kernels take it."""

    gun: Gun
    solids: NodeSet | None
    targets: NodeSet | None
    stride: float  # units a tick
    ticks: int


def radius_of(shell: Node) -> float:
    across, down, radius = outline(shell) or (0, 0, 0)
    return radius + (across if across < down else down)


class Shells:
    __slots__ = ("_free", "_poses", "flights", "rows", "table")

    def __init__(self, poses: PoseTable) -> None:
        self.table = np.zeros(16, SHELL)
        self.flights: dict[int, tuple[Posed, OnHit]] = {}  # by row of the table
        self.rows: dict[int, int] = {}  # by node
        self._poses = poses
        self._free = list(reversed(range(len(self.table))))

    def add(self, node: Posed, on_hit: OnHit) -> int:
        """Its row, which the kernel that launches it fills."""
        if (index := self.rows.get(node.id)) is None:
            if not self._free:
                self._free = list(reversed(range(len(self.table), 2 * len(self.table))))
                self.table = doubled(self.table)
            index = self.rows[node.id] = self._free.pop()
        self.flights[index] = node, on_hit
        return index

    def fire_new(self, loading: Loading, body: Record, intent: Record) -> None:
        """Give a gun one more shell, and fire that."""
        shell, poses = loading.gun.add(Shell(loading.gun, loading.ticks)), self._poses
        index = self.add(shell, None)
        record = self.table[index]
        record["node"], record["row"], record["gun"] = shell.id, shell.pose_row, loading.gun.id
        record["solids"], record["targets"] = map(number_of, (loading.solids, loading.targets))
        record["stride"], record["ticks"] = loading.stride, loading.ticks
        record["radius"], record["parked"], record["ready"] = radius_of(shell) * shell.scale, 1, 0
        compiled.fire(poses.gliding, self.table[index : index + 1], body, intent, poses.tick)

    def scored(self, index: int, target: Node) -> tuple[int, Hit]:
        """Who fired a gun's shell, and where it met its target."""
        at = index * SHELL.itemsize
        x, y, start_x, start_y, player = _SCORED.unpack_from(self.table.data, at)
        return player, Hit(target, x, y, math.hypot(x - start_x, y - start_y))

    def land(self, index: int) -> bool:
        """End a flight. False if the game has removed or moved the node already."""
        node, _ = self.flights.pop(index)
        self._free.append(self.rows.pop(node.id))
        return compiled.land(self._poses.gliding, self.table, index, node.pose_row)

    def sets_in_use(self) -> set[int]:
        flying = self.table[self.table["node"] != 0]
        return {*flying["solids"].tolist(), *flying["targets"].tolist()}
