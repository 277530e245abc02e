"""Tells the kernels of the nodes that changed, and writes the entries and patches that they list.

An entry is written only when a viewer needs it, and is kept until its node changes.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from engine.scene.drawing import Shape
from engine.scene.graph import SceneGraph
from engine.scene.names import Names
from engine.scene.nodes import Drawn, Layer, Node
from engine.scene.pose import COLUMNS, VISIBLE
from engine.scene.runtime.descriptions import (
    Description,
    describe,
    differs_by_patch,
    look_key,
    write_entry,
    write_patch,
)
from engine.scene.runtime.kernels.buffers import (
    ANYWHERE,
    BY_ENTRY,
    BY_PATCH,
    NODE_FORMAT,
    NOWHERE,
    SAME,
    TOUCHED,
)
from engine.scene.runtime.kernels.workspace import Workspace
from engine.scene.runtime.viewer_rows import ViewerRows
from engine.scene.runtime.visibility import is_sound, own_extent, scaled_by_layer
from engine.scene.sprites import Posed
from engine.scene.squish.wire import Point, Version

_SLACK = 1e-6  # by which rounding may bend an outline that has only been moved
_MAX_NUMBERED = 4096  # descriptions. Beyond that, numbering starts again with those in use
_MAX_FORMS = 1024
_SPARE_AUDIENCES = 1024  # that no node has any more, before all are numbered again


class _Form(NamedTuple):
    """All that follows from a node's own properties and its layer."""

    description: Description
    anchor: Point
    outline: tuple[float, ...]  # its box and its pivot, measured from its anchor
    has_pose: bool
    is_sound: bool
    only_moves: bool  # whether `_follow_moves` can tell where it is


@dataclass(slots=True)
class _NodeRow:
    node: Node
    row: int
    order: bytes
    description: Description
    number: int  # of its description
    audience: int | None  # of a child that has none of its own, if that is known
    anchor: Point
    before: Description  # which its patch starts from
    points: tuple[Point, ...] | None  # a shape's, as it was described
    entry: bytes = b""
    patch: bytes = b""
    recorded_entry: bytes = b""


class NodeRows:
    def __init__(
        self,
        graph: SceneGraph,
        space: Workspace,
        viewers: ViewerRows,
        version: Version,
        names: Names,
        source: str,
    ) -> None:
        self._graph, self._space, self._viewers = graph, space, viewers
        self._version, self._names = version, names
        self._recorded = partial(names.recorded, source=source)
        self._by_id: dict[int, _NodeRow] = {}
        self._by_row: dict[int, _NodeRow] = {}
        self._numbers: dict[bytes, int] = {}
        self._numbered = 0
        self._forms: dict[object, tuple[_Form, int]] = {}  # by `look_key`, each with its number

    def update(self) -> list[Node]:
        """Returns the nodes that have done more than move."""
        graph, space = self._graph, self._space
        if space.buffers.ids is not graph.poses.ids:
            space.reserve()
        if len(self._viewers.audiences) > len(graph.nodes) + _SPARE_AUDIENCES:
            self._viewers.audiences.clear()
            graph.resend()
        while graph.poses.newly_posed:
            if node := graph.nodes.get(graph.poses.ids[graph.poses.newly_posed.pop()]):
                graph.resend(node.walk())
        changed = self._follow_moves(graph.take_unsent().values())
        by_id = self._by_id
        for node in changed:
            known = by_id.get(node.id)
            # The kernels see that it has left its row once that is marked.
            if known and (node.scene_graph is not graph or node.pose_row != known.row):
                space.marks[known.row] = TOUCHED
                del by_id[node.id], self._by_row[known.row]
        for node in changed:
            if node.scene_graph is graph:
                self._describe(node)
        return changed

    def part(self, listed: int, for_recorder: bool) -> bytes:
        """An entry or a patch, as `Buffers.parts` lists it."""
        reword = self._recorded if for_recorder else self._names.shown
        if listed < 0:
            known = self._by_row[-1 - listed]
            if for_recorder and known.description.words:
                return write_patch(known.before, known.description, reword)
            known.patch = known.patch or write_patch(known.before, known.description, reword)
            return known.patch
        known = self._by_row[listed]
        if for_recorder and (known.description.words or known.description.extras):
            known.recorded_entry = known.recorded_entry or self._entry(known, for_recorder)
            return known.recorded_entry
        known.entry = known.entry or self._entry(known, for_recorder)
        return known.entry

    def _entry(self, known: _NodeRow, for_recorder: bool) -> bytes:
        node, (x, y) = known.node, known.anchor
        return write_entry(
            scaled_by_layer(node) if isinstance(node, Drawn) else node,
            known.description,
            known.order,
            (math.floor(x * 100 + 0.5), math.floor(y * 100 + 0.5)),  # as `in_steps` rounds
            self._recorded if for_recorder else self._names.shown,
            self._version,
        )

    def _follow_moves(self, touched: Iterable[Node]) -> list[Node]:
        """Take the usual change, a move, with the least work. Returns the other nodes."""
        anchors, marks, graph = self._space.anchors, self._space.marks, self._graph
        others: list[Node] = []
        node: Any
        for node in touched:
            known = node.cached_entry
            if known is None or node.scene_graph is not graph:
                others.append(node)
                continue
            if known.points is not None:
                points = node.points
                if node._may_be_bent:
                    if not _is_translation(known.points, points):
                        others.append(node)
                        continue
                    node._may_be_bent = False
                known.anchor = x, y = points[0]
            elif known.description.style[0] in ("text", "asset"):
                known.anchor = x, y = node.x, node.y
            else:  # its pose, which the kernels watch
                continue
            row = known.row
            anchors[2 * row], anchors[2 * row + 1], marks[row] = x, y, TOUCHED
            known.entry = known.recorded_entry = b""
        return others

    def _describe(self, node: Node) -> None:
        space, row, order, parent = self._space, node.pose_row, node.draw_order, node.parent
        layer = self._graph.layer_of(node)
        world, (form, number) = layer.world, self._form_of(node, layer)
        description, anchor, outline, has_pose, sound, only_moves = form
        old = self._by_id.get(node.id)
        if old and old.order == order and old.description == description:
            change, number = SAME, old.number
        elif old and old.order == order and differs_by_patch(old.description, description):
            change, number = BY_PATCH, number or self._new_number()
        else:
            change, number = BY_ENTRY, number or self._number_of(description)
        audience = self._audience_of(node, sound)
        points = node.points if isinstance(node, Shape) else None
        before, passed_on = old.description if old else description, None if sound else audience
        known = _NodeRow(node, row, order, description, number, passed_on, anchor, before, points)
        self._by_id[node.id] = self._by_row[row] = known
        node.cached_entry = known if only_moves else None

        length, above = len(order), parent.pose_row if parent else -1
        if length > space.sizes.order_bytes:
            space.reserve(order_bytes=length)
        fields = node.id, *outline, number, above, audience, world, has_pose, change, length
        NODE_FORMAT.pack_into(space.nodes, row * NODE_FORMAT.size, *fields)
        start = row * space.sizes.order_bytes
        space.orders[start : start + length] = order
        space.anchors[2 * row], space.anchors[2 * row + 1] = anchor
        space.marks[row] = TOUCHED

    def _form_of(self, node: Node, layer: Layer) -> tuple[_Form, int]:
        """With the number of its description, or 0 if that is yet to be looked up."""
        has_pose = isinstance(node, Posed) or bool(self._graph.poses.posed[node.pose_row])
        key = (look := look_key(node)) and (look, layer.world, layer.scale, has_pose)
        if key and (found := self._forms.get(key)):
            return found
        drawn = scaled_by_layer(node) if isinstance(node, Drawn) else node
        description, anchor = describe(node, drawn, layer.world, self._names)
        (x, y), sound = anchor, is_sound(node)
        box, pivot = ANYWHERE if sound else _box(node, x, y), anchor
        if has_pose:
            pivot = drawn.pose_pivot()
        outline = *box, pivot[0] - x, pivot[1] - y
        only_moves = drawn is node and _has_anchor(node, description)
        form = _Form(description, anchor, outline, has_pose, sound, only_moves)
        if not key:
            return form, 0
        if len(self._forms) == _MAX_FORMS:
            self._forms.clear()
        found = self._forms[key] = form, self._number_of(description)
        return found

    def _audience_of(self, node: Node, sound: bool) -> int:
        """A change to a node's reach clears `cached_entry`, so a parent that has one is right."""
        above: Any = node.parent and node.parent.cached_entry
        if above and not (sound or node.audience is not None or node.hidden_from):
            inherited: int | None = above.audience
            if inherited is not None and self._graph.poses.cells[node.pose_row * COLUMNS + VISIBLE]:
                return inherited
        return self._viewers.number_of((node.full_reach(), sound, None))

    def _number_of(self, description: Description) -> int:
        key = description.key()
        if not (number := self._numbers.get(key)):
            if len(self._numbers) == _MAX_NUMBERED:
                self._numbers.clear()
            number = self._numbers[key] = self._new_number()
        return number

    def _new_number(self) -> int:
        self._numbered += 1
        return self._numbered


def _has_anchor(node: Node, description: Description) -> bool:
    if isinstance(node, Shape):
        return bool(description.data) and (node.kind != "circle" or len(node.points) == 1)
    return bool(description.data) or description.style[0] not in ("text", "asset")


def _box(node: Node, x: float, y: float) -> tuple[float, ...]:
    """Its left, top, right and bottom, measured from a point."""
    if not isinstance(node, Drawn):
        return NOWHERE
    if (extent := own_extent(node)) is None:
        return ANYWHERE
    left, top, width, height = extent
    return left - x, top - y, left + width - x, top + height - y


def _is_translation(before: tuple[Point, ...], after: tuple[Point, ...]) -> bool:
    if len(before) != len(after):
        return False
    dx, dy = after[0][0] - before[0][0], after[0][1] - before[0][1]
    for (old_x, old_y), (x, y) in zip(before, after, strict=True):
        if not (-_SLACK < x - old_x - dx < _SLACK and -_SLACK < y - old_y - dy < _SLACK):
            return False
    return True
