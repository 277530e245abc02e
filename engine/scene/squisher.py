"""Builds each viewer's frames from a stage.

A node is sent only to viewers whom it admits and on whose screen it falls. All spectators share
one screen, which gets only the nodes that are for everyone. A viewer who applies every frame has
just the nodes in their screen's `shown`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from engine.scene import pieces
from engine.scene.cropping import cropped, extent, transformed
from engine.scene.drawing import Asset, Text
from engine.scene.encoding import scaled, squish
from engine.scene.envelope import SPAN, fits, write_entry, write_frame
from engine.scene.geometry import PLANE, Box
from engine.scene.nodes import Drawn, Node, Reach, admits
from engine.scene.players import Camera
from engine.scene.stage import Stage
from engine.scene.wire import Version

CAMERA_MARGIN = 0.1  # of a camera's width: a client draws a little behind a camera that moves
_CELL = 32  # world units, of the grid that finds what a moving camera sees
_MAX_CELLS = 64  # a node or camera that covers more is not worth looking up by cell
_NOBODY = 0  # squish's id that hides a node


@dataclass(slots=True)
class _Picture:
    """What is kept of a node between its changes."""

    data: bytes
    extent: Box | None  # None for a sound, which is heard wherever it is
    world: bool
    on_plane: bool
    reach: Reach = (None, frozenset())
    public: bool = False
    everywhere: bool = False  # on every screen, whoever's it is and wherever its camera

    def limit_to(self, reach: Reach) -> None:
        self.reach, self.public = reach, admits(reach, None)
        self.everywhere = self.public and self.on_plane and not self.world


@dataclass(slots=True)
class Screen:
    player: int | None  # None for the spectators'
    camera: Camera
    muted: bool = False
    shown: set[int] = field(default_factory=set)
    shown_world: set[int] = field(default_factory=set)
    seen_through: Box | None = None  # the camera at the last flush
    window: Box = PLANE  # that, with its margin
    stale: bool = True  # every node must be looked at again


class Squisher:
    def __init__(self, stage: Stage, version: Version) -> None:
        self._stage, self._version = stage, version
        self._pictures: dict[int, _Picture] = {}
        self._cells: defaultdict[tuple[int, int] | None, set[int]] = defaultdict(set)

    def flush(self, screens: list[Screen]) -> list[bytes]:
        """One frame for each screen, with all that changed since the last; empty if nothing did."""
        touched, redrawn, common = set(), set(), {}
        for number, node in self._stage.take_unsent().items():
            if isinstance(node, Drawn):
                old, new = self._pictures.get(number), self._update(number, node)
                if new is not old:
                    redrawn.add(number)
                    # The usual change is to something that every screen has and keeps.
                    if old and new and old.everywhere and new.everywhere:
                        common[number] = new.data
                        continue
                touched.add(number)
        return [self._delta(screen, touched, redrawn, common) for screen in screens]

    def keyframe(self, screen: Screen) -> bytes:
        """All that a screen had at the last flush."""
        entries = (self._pictures[number].data for number in sorted(screen.shown))
        return write_frame(screen.seen_through, (), entries)

    def sees(self, screen: Screen, node: Node) -> bool:
        """Whether a node is on a screen now, whatever has been flushed."""
        if not isinstance(node, Drawn) or not admits(node.reach(), screen.player):
            return False
        if self._is_sound(node):
            return not screen.muted
        window = _window(screen.camera.box) if self._stage.layer_of(node).world else PLANE
        return extent(self._scaled(node), node.stretch()).overlaps(window)

    def whole_scene(self, screen: Screen, wire_ids: Mapping[int, int]) -> bytes:
        """A screen as plain squish: every node in drawing order, on the 0 to 100 plane."""
        nodes = (node for layer in self._stage.layers for node in layer.walk())
        out = []
        for node in nodes:
            if isinstance(node, Drawn) and self.sees(screen, node):
                named = _named(node, wire_ids)
                for part in self._on_screen(node, screen.camera.box):
                    wire = part.wire()
                    wire.player_ids = named
                    out += [squish(each, None, self._version) for each in pieces.split(wire)]
        return b"".join(out)

    def _on_screen(self, node: Drawn, camera: Box) -> Iterator[Drawn]:
        world, sound = self._stage.layer_of(node).world, self._is_sound(node)
        part = self._scaled(node).copy()
        if world:
            sx, sy = 100 / camera.width, 100 / camera.height
            part = transformed(part, sx, sy, -camera.x * sx, -camera.y * sy, sx)
        if isinstance(part, Text):
            part.size = min(part.size, SPAN)
        elif isinstance(part, Asset):
            part.start_time = min(part.start_time, SPAN)
            if sound and not fits(part.wire()):
                part.x = part.y = part.width = part.height = 0
        yield from [part] if fits(part.wire()) else cropped(part, PLANE, self._stage.aspect)

    def _update(self, number: int, node: Drawn) -> _Picture | None:
        """Bring a touched node's picture up to date: a new one if it had to be encoded."""
        old = self._pictures.get(number)
        present = node.stage is self._stage
        if old and present and node.encoded is old:
            old.limit_to(node.reach())
            return old
        if old:
            del self._pictures[number]
            if old.world:
                for cell in _cells_under(old.extent):
                    self._cells[cell].remove(number)
                    if not self._cells[cell]:
                        del self._cells[cell]
        if present:
            node.encoded = self._pictures[number] = picture = self._draw(node)
            picture.limit_to(node.reach())
            if picture.world:
                for cell in _cells_under(picture.extent):
                    self._cells[cell].add(number)
        return self._pictures.get(number)

    def _draw(self, node: Drawn) -> _Picture:
        world, drawn = self._stage.layer_of(node).world, self._scaled(node)
        data = write_entry(drawn, node.order, world, self._version)
        if self._is_sound(node):
            return _Picture(data, None, world, on_plane=False)
        x, y = drawn.anchor
        if not world and 0 < x < 100 and 0 < y < 100:  # then there is no need to measure it
            return _Picture(data, PLANE, world, on_plane=True)
        box = extent(drawn, node.stretch())
        return _Picture(data, box, world, box.overlaps(PLANE))

    def _scaled(self, node: Drawn) -> Drawn:
        sx, sy = self._stage.layer_of(node).scale
        if sx == sy == 1:
            return node
        return transformed(node, sx, sy, scaled(0, sx), scaled(0, sy), min(sx, sy))

    def _is_sound(self, node: Drawn) -> bool:
        return isinstance(node, Asset) and self._stage.kind_of(node) == "audio"

    def _delta(
        self, screen: Screen, touched: set[int], redrawn: set[int], common: dict[int, bytes]
    ) -> bytes:
        camera, moved = screen.camera.box, None
        doubtful, entries = touched, list(common.values())
        if camera != screen.seen_through:
            moved = screen.seen_through = camera
            screen.window = _window(camera)
            doubtful = screen.shown_world.union(touched, *self._near(screen.window))
        if screen.stale:
            screen.stale = False
            doubtful, entries = screen.shown.union(self._pictures), []
        pictures, shown, player = self._pictures, screen.shown, screen.player
        left, top, across, down = screen.window
        right, bottom = left + across, top + down
        removed = []
        for number in doubtful:
            picture = pictures.get(number)
            if not picture or not (picture.public or admits(picture.reach, player)):
                wanted = False
            elif picture.extent is None:
                wanted = not screen.muted
            elif picture.world:
                x, y, width, height = picture.extent  # `Box.overlaps`, without the call
                wanted = x < right and y < bottom and left < x + width and top < y + height
            else:
                wanted = picture.on_plane
            if wanted and picture:
                if number in redrawn or number not in shown:
                    entries.append(picture.data)
                    shown.add(number)
                    if picture.world:
                        screen.shown_world.add(number)
            elif number in shown:
                removed.append(number)
                shown.remove(number)
                screen.shown_world.discard(number)
        return write_frame(moved, removed, entries) if moved or removed or entries else b""

    def _near(self, window: Box) -> list[set[int]]:
        cells = _cells_under(window)
        if cells == [None]:
            return list(self._cells.values())
        return [self._cells[cell] for cell in (None, *cells) if cell in self._cells]


def _window(camera: Box) -> Box:
    return camera.grown(camera.width * CAMERA_MARGIN)


def _cells_under(box: Box | None) -> list[tuple[int, int] | None]:
    """None is the one cell for whatever is too large for the grid."""
    if box:
        columns = range(int(box.x // _CELL), int(box.right // _CELL) + 1)
        rows = range(int(box.y // _CELL), int(box.bottom // _CELL) + 1)
        if len(columns) * len(rows) <= _MAX_CELLS:
            return list(product(columns, rows))
    return [None]


def _named(node: Node, wire_ids: Mapping[int, int]) -> tuple[int, ...]:
    """A node's own audience, as squish lists it."""
    if node.audience is None and not node.hidden_from:
        return ()
    own = node.audience, node.hidden_from
    named = sorted(wire for player, wire in wire_ids.items() if admits(own, player))
    return tuple(named) or (_NOBODY,)
