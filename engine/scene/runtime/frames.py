"""Builds each viewer's frames from a scene graph.

A node is sent only to viewers whom it admits and on whose screen it falls. All spectators share
one `ViewerState`, which gets the nodes for everyone or the screen. A viewer who applies every
frame has exactly the nodes in their `shown`.
"""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from engine.scene.camera import Camera
from engine.scene.cropping import extent
from engine.scene.custom import Custom
from engine.scene.geometry import PLANE, Box
from engine.scene.graph import SceneGraph
from engine.scene.names import Names
from engine.scene.nodes import Drawn, Node
from engine.scene.pose import END, REST
from engine.scene.roles import Reach, admits
from engine.scene.runtime.frame_format import Head, write_entry, write_frame
from engine.scene.runtime.visibility import is_sound, scaled_by_layer, window_of
from engine.scene.squish.wire import Version

_CELL = 32  # world units, of the grid that finds what a moving camera sees
_MAX_CELLS = 64  # a node or camera that covers more is not worth looking up by cell
_ANYWHERE = PLANE.grown(1e10)


@dataclass(slots=True)
class _Encoded:
    """A node's entry and what decides who gets it, cached until the node changes."""

    node: Node
    data: bytes
    extent: Box | None  # None for a sound, which is heard wherever it is
    world: bool
    on_plane: bool
    recorded: bytes = b""  # its entry for the replay, once that has been needed
    reach: Reach = (None, frozenset())
    public: bool = False
    everywhere: bool = False  # public, and on screen wherever a camera is

    def limit_to(self, reach: Reach) -> None:
        self.reach, self.public = reach, admits(reach, None)
        self.everywhere = self.public and self.on_plane and not self.world


@dataclass(slots=True)
class ViewerState:
    player: int  # or `SCREEN` or `HOST`
    camera: Camera
    muted: bool = False
    is_recorder: bool = False  # gets references in place of names
    control: bytes = b""  # the state that its player's browser predicts from
    sent_control: bytes = b""
    shown: set[int] = field(default_factory=set)
    shown_world: set[int] = field(default_factory=set)
    last_camera: Box | None = None  # the camera at the last flush
    window: Box = PLANE  # the same, with its margin
    stale: bool = True  # every node must be looked at again


class FrameBuilder:
    def __init__(self, graph: SceneGraph, version: Version, names: Names, source: str) -> None:
        self._graph, self._version, self._names, self._source = graph, version, names, source
        self._encoded: dict[int, _Encoded] = {}
        self._cells: defaultdict[tuple[int, int] | None, set[int]] = defaultdict(set)
        self._poses: dict[int, bytes] = {}

    def flush(self, viewers: list[ViewerState]) -> list[bytes]:
        """One frame for each viewer, with all that changed since the last; empty if nothing did."""
        touched, changed, common = set(), set(), {}
        for number, node in (self._graph.take_unsent() | self._reposed()).items():
            if isinstance(node, Drawn) or number in self._poses or number in self._encoded:
                old, new = self._encoded.get(number), self._update(number, node)
                if new is not old:
                    changed.add(number)
                    # The usual change is to something that every viewer has and keeps.
                    if old and new and old.everywhere and new.everywhere:
                        common[number] = new.data
                        continue
                touched.add(number)
        frames = [self._delta(viewer, touched, changed, common) for viewer in viewers]
        self._graph.effects.unsent.clear()
        return frames

    def _reposed(self) -> dict[int, Node]:
        table, before = self._graph.poses, self._poses
        gliding = table.glides[:, :, END] > table.tick
        rows = (
            ((table.values != REST).any(axis=1) | gliding.any(axis=1)) & (table.ids != 0)
        ).nonzero()[0]
        self._poses = {
            int(table.ids[row]): table.values[row].tobytes() + table.glides[row].tobytes()
            for row in rows
        }
        changed = {number for number, _ in before.items() ^ self._poses.items()}
        nodes = self._graph.nodes
        found = {it.id: it for number in changed if number in nodes for it in nodes[number].walk()}
        for node in found.values():
            node.cached_entry = None
        return found

    def keyframe(self, viewer: ViewerState) -> bytes:
        """All that a viewer had at the last flush."""
        shown = (self._encoded[number] for number in sorted(viewer.shown))
        entries = (self._recorded(each) if viewer.is_recorder else each.data for each in shown)
        return write_frame(viewer.camera._described(), (), entries, self._head(viewer, b""))

    def _extent(self, node: Node) -> Box:
        if isinstance(node, Custom) or not isinstance(node, Drawn):
            own = node.wire_extent() if isinstance(node, Custom) and not node.children else None
            return node.box_in_layer(own) if own else _ANYWHERE
        return node.box_in_layer(extent(scaled_by_layer(node), node.unit_stretch()))

    def _update(self, number: int, node: Node) -> _Encoded | None:
        """Update a touched node's cache. Returns a new object only if it was encoded again."""
        old = self._encoded.get(number)
        present = node.scene_graph is self._graph
        if old and present and node.cached_entry is old:
            old.limit_to(node.full_reach())
            return old
        if old:
            del self._encoded[number]
            if old.world:
                for cell in _cells_under(old.extent):
                    self._cells[cell].remove(number)
                    if not self._cells[cell]:
                        del self._cells[cell]
        if present:
            node.cached_entry = self._encoded[number] = encoded = self._encode(node)
            encoded.limit_to(node.full_reach())
            if encoded.world:
                for cell in _cells_under(encoded.extent):
                    self._cells[cell].add(number)
        return self._encoded.get(number)

    def _encode(self, node: Node) -> _Encoded:
        world = self._graph.layer_of(node).world
        data = self._entry(node, world, self._names.shown)
        if is_sound(node):
            return _Encoded(node, data, None, world, on_plane=False)
        box = self._extent(node)
        return _Encoded(node, data, box, world, box.overlaps(PLANE))

    def _entry(self, node: Node, world: bool, reword: Callable[[str], str]) -> bytes:
        drawn, seatless = node, False
        if isinstance(node, Drawn):
            seatless = bool(node.on_click or node.on_hover or node.on_input) and node.is_for_role()
            drawn = copy(node if isinstance(node, Custom) else scaled_by_layer(node))
            # An assignment would drop the marks of a reference.
            vars(drawn).update({key: reword(it) for key, it in _words(node).items()})
            drawn.scene_graph, drawn.pose_row = node.scene_graph, node.pose_row
        return write_entry(drawn, node.draw_order, world, self._version, reword, seatless)

    def _recorded(self, encoded: _Encoded) -> bytes:
        if not encoded.recorded:
            reword = partial(self._names.recorded, source=self._source)
            encoded.recorded = self._entry(encoded.node, encoded.world, reword)
        return encoded.recorded

    def _delta(
        self, viewer: ViewerState, touched: set[int], changed: set[int], common: dict[int, bytes]
    ) -> bytes:
        camera, moved = viewer.camera.box, None
        to_check, entries = touched, list(common.values())
        if viewer.is_recorder:
            entries = [self._recorded(self._encoded[number]) for number in common]
        if camera != viewer.last_camera:
            moved, viewer.last_camera = viewer.camera._described(), camera
            viewer.window = window_of(camera)
            to_check = viewer.shown_world.union(touched, *self._near(viewer.window))
        if viewer.stale:
            viewer.stale = False
            to_check, entries = viewer.shown.union(self._encoded), []
        cache, shown, player = self._encoded, viewer.shown, viewer.player
        left, top, across, down = viewer.window
        right, bottom = left + across, top + down
        removed = []
        for number in to_check:
            encoded = cache.get(number)
            if not encoded or not (encoded.public or admits(encoded.reach, player)):
                wanted = False
            elif encoded.extent is None:
                wanted = not viewer.muted
            elif encoded.world:
                x, y, width, height = encoded.extent  # `Box.overlaps`, without the call
                wanted = x < right and y < bottom and left < x + width and top < y + height
            else:
                wanted = encoded.on_plane
            if wanted and encoded:
                if number in changed or number not in shown:
                    entries.append(self._recorded(encoded) if viewer.is_recorder else encoded.data)
                    shown.add(number)
                    if encoded.world:
                        viewer.shown_world.add(number)
            elif number in shown:
                removed.append(number)
                shown.remove(number)
                viewer.shown_world.discard(number)
        effects = b"".join(
            each.data
            for each in self._graph.effects.unsent
            if admits(each.reach, player)
            and each.camera in (None, viewer.camera)
            and (each.place is None or viewer.window.contains(*each.place))
        )
        if moved or removed or entries or effects or viewer.control != viewer.sent_control:
            viewer.sent_control = viewer.control
            return write_frame(moved, removed, entries, self._head(viewer, effects))
        return b""

    def _head(self, viewer: ViewerState, effects: bytes) -> Head:
        camera = viewer.camera
        following = (camera._target.id if camera._target else 0, camera._world())
        return Head(self._graph.poses.tick, viewer.control, effects, following)

    def _near(self, window: Box) -> list[set[int]]:
        cells = _cells_under(window)
        if cells == [None]:
            return list(self._cells.values())
        return [self._cells[cell] for cell in (None, *cells) if cell in self._cells]


def _words(node: Drawn) -> dict[str, str]:
    """By property, with the marks after names."""
    keys = ("label",) if isinstance(node, Custom) else node._WORDS
    found = {key: getattr(node, key) for key in keys}
    return {key: node.marked_words.get(key, words) for key, words in found.items() if words}


def _cells_under(box: Box | None) -> list[tuple[int, int] | None]:
    """None is the one cell for whatever is too large for the grid."""
    if box:
        columns = range(int(box.x // _CELL), int(box.right // _CELL) + 1)
        rows = range(int(box.y // _CELL), int(box.bottom // _CELL) + 1)
        if len(columns) * len(rows) <= _MAX_CELLS:
            return list(product(columns, rows))
    return [None]
