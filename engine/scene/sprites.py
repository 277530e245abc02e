"""Nodes whose place is their pose. Their children are measured from their origin."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.colors import ColorLike, rgba
from engine.scene.custom import Custom
from engine.scene.geometry import Box
from engine.scene.nodes import Drawn, DrawnOptions, Node, NodeOptions, Nodes
from engine.scene.players import Player
from engine.scene.pose import ANGLE, COLUMNS, OPACITY, SCALE, VISIBLE, X, Y
from engine.scene.properties import Property, optional
from engine.scene.spelling import explain_absence, refuse_slips, refuse_synonyms
from engine.scene.squish.wire import Point

_SELDOM_SET = ("tint", "sheet", "frame", "fps", "upright", "collider")
_NUMBERS = int, float


class SpriteOptions(DrawnOptions, total=False):
    size: float
    tint: ColorLike | None
    sheet: tuple[int, int]
    frame: int
    fps: float
    upright: bool
    collider: str
    visible: bool


class GroupOptions(NodeOptions, total=False):
    smooth: bool
    visible: bool


def _column(column: int) -> Any:
    """A property that is kept in the pose table."""

    def read(node: Node) -> float:  # as `pose_value`, but games read these more than all else
        graph = node.scene_graph
        return (
            graph.poses.cells[node.pose_row * COLUMNS + column] if graph else node.kept_pose[column]
        )

    return property(read, lambda node, value: node.set_pose_value(column, value))


class Posed(Custom):
    _IS_POSED = True
    _PLACES = "x", "y", "angle", "scale", "opacity"
    _POSE_OPTIONS = Node._POSE_OPTIONS | {"x": X, "y": Y, "visible": VISIBLE}
    x: float = _column(X)
    y: float = _column(Y)
    angle: float = _column(ANGLE)
    scale: float = _column(SCALE)
    opacity: float = _column(OPACITY)
    smooth = Property[bool, bool](bool, True)

    @property
    def visible(self) -> bool:
        return bool(self.pose_value(VISIBLE))

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.set_pose_value(VISIBLE, visible)

    @property
    def box(self) -> Box:
        """In its parent's coordinates, as if it were not turned."""
        x, y, width, height = self.wire_extent() or (0, 0, 0, 0)
        scale = self.scale
        return Box(self.x + x * scale, self.y + y * scale, width * scale, height * scale)

    def move_by(self, dx: float, dy: float) -> None:
        self.x += dx
        self.y += dy

    def move_to(self, x: float, y: float) -> None:
        self.set_pose_value(X, x)
        self.set_pose_value(Y, y)

    def _start_at(self, x: float, y: float, options: Mapping[str, Any]) -> None:
        self._start_with(options)
        try:
            self.kept_pose = (check.number(x), check.number(y)) + self.kept_pose[ANGLE:]  # noqa: RUF005
        except (TypeError, ValueError):
            self.move_to(x, y)  # which says what is wrong with which

    def _pivot_in_layer(self) -> Point:
        if self._is_carried:
            return self.point_in_layer(0, 0)
        graph: Any = self.scene_graph
        cells, at = graph.poses.cells, self.pose_row * COLUMNS
        return cells[at + X], cells[at + Y]

    def launch(
        self,
        angle: float,
        speed: float = 80,
        *,
        solid: Nodes = None,
        hits: Nodes = None,
        on_hit: Callable[[Any, Any], object] | None = None,
        by: Player | None = None,
        reach: float | None = None,
    ) -> None:
        """Fly straight on, and leave the scene at a solid, a target, or the end of the reach."""
        if not self.scene_graph:
            raise ValueError(f"Add {self} to the scene before it is launched.")
        self.scene_graph.start_motion().launch(self, angle, speed, solid, hits, on_hit, by, reach)

    def angle_to(self, other: Drawn | Point) -> float:
        """In degrees, clockwise from the right, to a point or to another node's middle."""
        dx, dy = self._way_to(other)
        return math.degrees(math.atan2(dy, dx))

    def distance_to(self, other: Drawn | Point) -> float:
        return math.hypot(*self._way_to(other))

    def nearest(self, others: Node | Iterable[Node], within: float = math.inf) -> Any:
        """Of a node's children, or of a list, the nearest other that is shown, or None."""
        if isinstance(others, Node):
            others = others._present_children()
        elif not isinstance(others, Iterable):
            raise TypeError(f"nearest takes a node or a list of nodes, not {others!r}.")
        if not isinstance(within, _NUMBERS):
            raise TypeError(f"within must be a number, not {within!r}.")
        here, found = self._pivot_in_layer(), None
        for other in others:
            if not isinstance(other, Drawn):
                if not isinstance(other, Node):
                    raise TypeError(f"nearest takes nodes, such as sprites, not {other!r}.")
                if not (other := self.nearest(other, within)):  # it stands for what is in it
                    continue
            distance = math.dist(here, other._pivot_in_layer())
            if distance < within and other is not self and other.scene_graph and other._is_shown():
                found, within = other, distance
        return found

    def _way_to(self, other: Drawn | Point) -> Point:
        x, y = self._pivot_in_layer()
        there = other._pivot_in_layer() if isinstance(other, Node) else other
        try:
            return there[0] - x, there[1] - y
        except TypeError:
            raise TypeError(f"{other!r} must be a node, or a point such as (10, 20).") from None


def _sheet(value: tuple[int, int]) -> tuple[int, ...]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise TypeError(f"{value!r} must be its columns and rows, such as (4, 1)")
    return tuple(map(check.whole(1, 100), value))


class Sprite(Posed):
    """An image or a built-in shape, `size` across, with its middle at `x` and `y`."""

    WIRE_KIND = "sprite"
    key = Property[str, str](str, "")
    size = Property(check.length, 8.0)
    tint = Property(optional(rgba), None)
    sheet = Property(_sheet, (1, 1))  # the image's columns and rows of frames
    collider = Property(check.one_of("circle", "box"), "circle")
    frame = Property(check.whole(0, 9999), 0)
    fps = Property(check.length, 0.0)  # at which the browser plays along the frame's row
    upright = Property[bool, bool](bool, False)  # mirrored, not turned, when it points left

    def __init__(
        self, key: str, x: float = 0, y: float = 0, **options: Unpack[SpriteOptions]
    ) -> None:
        self._start_at(x, y, options)
        vars(self)["key"] = str(key)

    def entered_scene(self) -> None:
        assert self.scene_graph
        self.scene_graph.check_picture(self.key)

    def property_changed(self, name: str) -> None:
        if name == "key" and self.scene_graph:
            self.scene_graph.check_picture(self.key)
        super().property_changed(name)

    def wire_fields(self) -> dict[str, Any]:
        values, defaults = vars(self), self._DEFAULTS
        chosen = {name: values[name] for name in _SELDOM_SET if values[name] != defaults[name]}
        return {"key": self.key, "size": self.size, **chosen}

    def wire_extent(self) -> Box:
        down = self.size * self.unit_stretch()
        return Box(-self.size / 2, -down / 2, self.size, down)


class Group(Posed):
    """Draws nothing. Its children move, turn, scale and fade with it."""

    WIRE_KIND = "group"

    def __init__(
        self, x: float = 0, y: float = 0, *children: Node, **options: Unpack[GroupOptions]
    ) -> None:
        self._start_at(x, y, options)
        for child in children:
            self.add(child)

    def wire_extent(self) -> Box:
        """Around its children, so that it can be hit and clicked."""
        boxes = [each.box for each in self._children if isinstance(each, Drawn)]
        return Box.around([at for it in boxes for at in ((it.x, it.y), (it.right, it.bottom))])


refuse_slips(Posed, *Posed._POSE_OPTIONS)
refuse_synonyms(Posed, "angle", "rotation")
refuse_synonyms(Sprite, "tint", "color", "colour", "fill")
refuse_synonyms(Sprite, "size", "width", "height")
explain_absence(Posed, "push", "Push the body that player.control returned.")
