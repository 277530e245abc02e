"""The nodes that one `solid`, `hits` or `touches` stands for, as records for the index."""

import math

import numpy as np

from engine.scene.motion.kernels.tables import BRANCH, COLLIDER, NO_SET
from engine.scene.motion.shapes import outline
from engine.scene.nodes import Drawn, Node
from engine.scene.tiles import TileMap

FEW = 4 * BRANCH  # nodes, which are as quick to search in any order
_UNFITTED = (0,) * 7


class NodeSet:
    __slots__ = ("_free", "_places", "maps", "number", "records", "resized", "rewinds", "roots")

    def __init__(self, roots: tuple[Node, ...], number: int) -> None:
        self.roots, self.number = roots, number
        self.records = np.zeros(0, COLLIDER)  # a whole number of branches
        self.maps: dict[int, TileMap] = {}
        self.rewinds = False  # it has been shot at, so the index covers where its nodes were
        self.resized = True  # since the index last took its records and maps
        self._places: dict[int, int] = {}  # in `records`, by node
        self._free: list[int] = []

    def put(self, node: Drawn, is_body: bool) -> None:
        """Add a node, or bring it up to date."""
        shown = node._is_shown()
        if shown and isinstance(node, TileMap):
            self.resized |= node.id not in self.maps
            self.maps[node.id] = node
        elif shown and (shape := outline(node)):
            if node.id not in self._places:
                if not self._free:
                    self._grow()
                self._places[node.id] = self._free.pop()
            ids = node.id, node.pose_row, is_body, False, -1
            self.records[self._places[node.id]] = *node.pose_pivot(), *shape, *_UNFITTED, *ids
        else:
            self.drop(node.id)

    def drop(self, node: int) -> None:
        if self.maps.pop(node, None):
            self.resized = True
        elif (place := self._places.pop(node, None)) is not None:
            self.records["node"][place] = 0
            self._free.append(place)

    def sort(self) -> None:
        """Put neighbours in one branch: strips across, each from top to bottom (STR packing)."""
        count = len(self._places)
        if count <= FEW:
            return
        records = self.records[self.records["node"] != 0]
        records = records[np.argsort(records["x"])]
        strips = np.arange(count) // (BRANCH * math.ceil(math.sqrt(count / BRANCH)))
        self.records[:count] = records[np.lexsort((records["y"], strips))]
        self.records["node"][count:] = 0
        self._places = dict(zip(self.records["node"][:count].tolist(), range(count), strict=True))
        self._free = list(range(len(self.records) - 1, count - 1, -1))

    def _grow(self) -> None:
        had = len(self.records)
        self.records = np.concatenate([self.records, np.zeros(max(had, BRANCH), COLLIDER)])
        self._free = list(range(len(self.records) - 1, had - 1, -1))
        self.resized = True


def number_of(group: NodeSet | None) -> int:
    return group.number if group else NO_SET
