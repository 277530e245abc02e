"""Nodes in straight flight. The pose table moves them, and the kernel finds what they meet."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.scene.motion.kernels import compiled
from engine.scene.motion.kernels.tables import SHELL
from engine.scene.pose_table import PoseTable, doubled
from engine.scene.sprites import Posed

OnHit = Callable[[Any, Any], object] | None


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

    def land(self, index: int) -> bool:
        """End a flight. False if the game has removed or moved the node already."""
        node, _ = self.flights.pop(index)
        self._free.append(self.rows.pop(node.id))
        return compiled.land(self._poses.gliding, self.table, index, node.pose_row)

    def sets_in_use(self) -> set[int]:
        flying = self.table[self.table["node"] != 0]
        return {*flying["solids"].tolist(), *flying["targets"].tolist()}
