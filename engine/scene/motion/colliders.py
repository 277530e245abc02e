"""Keeps the kernels' `Space` in step with the scene.

Apart from the past, it is all a cache: no answer depends on which sets it holds, or in what order.
"""

import math
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import numpy as np

from engine.scene.graph import SceneGraph
from engine.scene.guns import Gun, Shell
from engine.scene.intent import MAX_REWIND_SECONDS
from engine.scene.motion.kernels import compiled, tables
from engine.scene.motion.kernels.tables import BRANCH, NO_SET, Space, Table
from engine.scene.motion.sets import FEW, NodeSet
from engine.scene.motion.shapes import check_placed, members
from engine.scene.nodes import Drawn, Node, Nodes
from engine.scene.slots import State, state_without
from engine.scene.sprites import Group
from engine.scene.tiles import TileMap
from engine.unboxing import Unboxed

_SPARE_SETS = 16  # kept for the next shot at the same list, though nothing uses them now
_SORT_TICKS = 64  # between two packings, as nodes that move drift away from their branch
_WORLD_EDGES = 4


class Colliders:
    __slots__ = (
        "_fitted_at", "_gliding_until", "_holding", "_in_use", "_latest", "_maps", "_most_sets",
        "_past", "_rooted", "_sets", "_sorted_at", "_space", "body_ids", "graph", "root_changes",
    )  # fmt: skip

    def __init__(self, graph: SceneGraph, rate: int, in_use: Callable[[], set[int]]) -> None:
        self.graph, self._in_use = graph, in_use
        self.body_ids: set[int] = set()
        self.root_changes = 0  # counts changes to the nodes that a game named
        self._sets: dict[tuple[Node, ...], NodeSet] = {}
        self._most_sets = _SPARE_SETS
        self._latest = NO_SET  # its caller may want a second set before it uses this one
        self._rooted: dict[Node, list[NodeSet]] = {}
        self._holding: dict[int, list[NodeSet]] = graph.indexed
        kept, rows = math.ceil(MAX_REWIND_SECONDS * rate) + 2, len(graph.poses.ids)
        self._past: tuple[Table, Table, Table] = (
            np.zeros((kept, rows, 2)),
            np.zeros((kept, rows), np.int64),
            np.zeros(1, np.int64),
        )
        self._maps: list[tuple[TileMap, int]] = []  # each with the revision that is in the space
        self._space: Space | None = None
        self._fitted_at = self._sorted_at = -1
        self._gliding_until = 0  # after this tick, only a step or the game moves a collider

    def __getstate__(self) -> State:
        return state_without(self, "_space")  # a dump would part it from the arrays that it shares

    def set_of(self, nodes: Nodes, use: str, rewinds: bool = False) -> NodeSet | None:
        if nodes is None:
            return None
        is_many = hasattr(nodes, "__iter__") and not isinstance(nodes, str)
        roots: tuple[Any, ...] = tuple(nodes) if is_many else (nodes,)  # type: ignore[arg-type]
        for root in roots:
            if not isinstance(root, Node):
                raise TypeError(f"What is {use} must be a node or a list of nodes, not {root!r}.")
            if isinstance(root, Gun | Shell):
                raise TypeError(f"A gun's shells cannot be {use}. A sprite that you launch can.")
            # For a set that is known too, so that the cache cannot change what a game does.
            if not root._pose_is_place and root.parent:
                check_placed(root, use)
        group = self._sets.get(roots) or self._new_set(roots)
        if rewinds and not group.rewinds:
            group.rewinds, self._space = True, None
        self._latest = group.number
        return group

    def notice(self, nodes: Iterable[Node]) -> None:
        """Take in nodes that have changed, come or gone."""
        rooted = self._rooted
        for node in nodes:
            if node in rooted or isinstance(node, Gun):
                self.root_changes += 1
            parent = node.parent
            if isinstance(parent, Group) and next(iter(parent._children)) is node:
                node = parent
            if isinstance(node, Drawn) and not isinstance(node, Shell):
                groups: list[NodeSet] = []
                above: Node | None = node if node.scene_graph is self.graph else None
                while above:
                    if above in rooted:
                        groups += rooted[above]
                    above = None if isinstance(above.parent, Drawn) else above.parent
                if groups or node.id in self._holding:
                    self._file(node, groups)

    def space(self) -> Space:
        space, tick = self._space, self.graph.poses.tick
        for tiles, revision in self._maps:
            if tiles.revision != revision:
                space = None
        if space is None or space.poses is not self.graph.poses.values:
            space = self._space = self._pack()
            self._fitted_at = -1
        if tick >= self._sorted_at + _SORT_TICKS or self._sorted_at < 0:
            self._sorted_at, self._fitted_at = tick, -1
            compiled.refit(space)
            for group in self._sets.values():
                group.sort()
        if self._fitted_at != tick:
            if self._fitted_at < self._gliding_until:
                compiled.refit(space)
            self._fitted_at = tick
        return space

    def remember(self) -> None:
        """Note where everything is, as a tick ends."""
        poses = self.graph.poses
        if self._past[1].shape[1] < poses.count:
            self._grow_past()
        places, ids, clock = self._past
        compiled.remember(poses.values, poses.ids, places, ids, clock, poses.count, poses.tick)

    def _file(self, node: Drawn, groups: list[NodeSet]) -> None:
        had = self._holding.pop(node.id, ())
        for group in had:
            if group not in groups:
                group.drop(node.id)
        for group in groups:
            self._put(node, group)
        self._fitted_at = -1
        if any(group.resized for group in (*had, *groups)):
            self._space = None

    def _put(self, node: Drawn, group: NodeSet) -> None:
        self._holding.setdefault(node.id, []).append(group)
        group.put(node, node.id in self.body_ids)
        end = int(self.graph.poses.glide_ends[node.pose_row])
        self._gliding_until = max(self._gliding_until, end)

    def _new_set(self, roots: tuple[Node, ...]) -> NodeSet:
        if len(self._sets) >= self._most_sets:
            self._drop_unused_sets()
        taken = {each.number for each in self._sets.values()}
        group = self._sets[roots] = NodeSet(roots, next(n for n in count() if n not in taken))
        for root in roots:
            self._rooted.setdefault(root, []).append(group)
            for node in members(root) if root.scene_graph is self.graph else ():
                self._put(node, group)
        self._space = None
        if len(group.records) > FEW:
            self._sorted_at = -1
        return group

    def _drop_unused_sets(self) -> None:
        used = self._in_use() | {self._latest}
        self._sets = {roots: it for roots, it in self._sets.items() if it.number in used}
        self._most_sets = 2 * len(self._sets) + _SPARE_SETS
        self._rooted, self._holding = _only(self._rooted, used), _only(self._holding, used)
        self.graph.indexed = self._holding

    def _grow_past(self) -> None:
        places, ids, clock = self._past
        while ids.shape[1] < len(self.graph.poses.ids):
            places, ids = (np.concatenate([it, np.zeros_like(it)], axis=1) for it in (places, ids))
            self._past, self._space = (places, ids, clock), None

    def _pack(self) -> Space:
        """Lay all sets end to end. Each keeps its records as a view, and writes straight in."""
        self._grow_past()
        groups = self._sets.values()
        sets = np.zeros(max((each.number + 1 for each in groups), default=0), tables.SET)
        colliders = np.zeros(sum(len(each.records) for each in groups), tables.COLLIDER)
        shown = {number: it for each in groups for number, it in each.maps.items()}
        self._maps = [(each, each.revision) for each in shown.values()]
        cells, described = [np.zeros(0, np.uint8)], {}
        for number, each in shown.items():
            rows, columns = each.solid_grid.shape
            sizes = columns, rows, sum(map(len, cells)), each.revision
            described[number] = each.x, each.y, each.tile_size, number, *sizes
            cells.append(each.solid_grid.ravel())
        maps: list[Any] = []
        at = 0
        for group in groups:
            end, first_map = at + len(group.records), len(maps)
            colliders[at:end] = group.records
            group.records, group.resized = colliders[at:end], False
            maps += map(described.get, group.maps)
            bounds = at // BRANCH, end // BRANCH, first_map, len(maps)
            sets[group.number] = 0, 0, *bounds, group.rewinds
            at = end
        branches, every_cell = np.zeros(at // BRANCH, tables.BOUNDS), np.concatenate(cells)
        near = np.empty(at + len(every_cell) + _WORLD_EDGES, tables.NEAR)
        poses, tile_maps = self.graph.poses, np.array(maps, tables.TILE_MAP)
        index = sets, branches, colliders, tile_maps, every_cell, near
        return Space(poses.values, poses.ids, *self._past, *index, Unboxed())


def _only(groups: dict[Any, list[NodeSet]], numbers: set[int]) -> dict[Any, list[NodeSet]]:
    kept = {key: [each for each in it if each.number in numbers] for key, it in groups.items()}
    return {key: it for key, it in kept.items() if it}
