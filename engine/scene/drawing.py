"""The three kinds of node that a player sees or hears: shapes, texts and assets."""

import math
import warnings
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, Unpack

from engine.scene import properties as check
from engine.scene.colors import WHITE, ColorLike, rgba
from engine.scene.geometry import Box, Points, rectangle
from engine.scene.nodes import Drawn, DrawnOptions
from engine.scene.properties import Property, optional
from engine.scene.spelling import explain_absence
from engine.scene.squish.wire import (
    NodeClass,
    Point,
    Shadow,
    SubType,
    WireAsset,
    WireNode,
    WireText,
)

LINE_HEIGHT = 1.25  # times the size
_TYPICAL_LETTER = 0.55  # times the size: the server has no fonts to measure with
_FAR_SQUARED = check.MAX_NUMBER**2
_SUB_TYPES = {"polygon": SubType.POLYGON, "circle": SubType.CIRCLE, "line": SubType.LINE}
_ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}

ShadowLike = Shadow | tuple[ColorLike, float] | None


class ShapeOptions(DrawnOptions, total=False):
    fill: ColorLike | None
    color: ColorLike | None
    border: float | None
    shadow: ShadowLike


class TextOptions(DrawnOptions, total=False):
    size: float
    color: ColorLike
    align: str
    font: str
    width: float | None
    lines: int
    announce: bool


class AssetOptions(DrawnOptions, total=False):
    crop: Iterable[float]
    shadow: ShadowLike
    start_time: float
    loop: bool


class _Side:
    """A shape's `width` or `height`. A game may keep its own, so assigning one only warns."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        self._advice = (
            f"Read box.{name}, and resize it with points = rectangle(x, y, width, height)."
        )

    def __get__(self, shape: "Shape | None", owner: type) -> Any:
        if shape is None or self._name not in vars(shape):
            raise AttributeError(f"{owner.__name__} has no {self._name!r}. {self._advice}")
        return vars(shape)[self._name]

    def __set__(self, shape: "Shape", value: object) -> None:
        vars(shape)[self._name] = value
        if not (isinstance(value, int | float) and vars(shape).get("points")):
            return
        if not math.isclose(value, getattr(shape.box, self._name), abs_tol=1e-6):
            warning = f"Assigning a Shape's {self._name} does not resize it. {self._advice}"
            warnings.warn(warning, stacklevel=2)

    def __delete__(self, shape: "Shape") -> None:
        self.__get__(shape, type(shape))
        del vars(shape)[self._name]


class Shape(Drawn):
    """A polygon. `Shape.rect`, `Shape.circle` and `Shape.line` make the others."""

    _PLACES = ("points",)
    _may_be_bent = True  # it has been more than moved, since frames last looked
    kind = Property(check.one_of(*_SUB_TYPES), "polygon")
    points = Property[Iterable[Point], Points](check.points, ())  # a circle has one: its centre
    radius = Property(check.length, 0.0)  # of a circle, or of a polygon's corners
    fill = Property(optional(rgba), None)
    color = Property(optional(rgba), None)
    border = Property(optional(check.whole(0, 255)), None)
    shadow = Property(optional(check.shadow), None)
    if not TYPE_CHECKING:
        width, height = _Side(), _Side()

    def __init__(
        self, points: Iterable[Point], *, radius: float = 0, **options: Unpack[ShapeOptions]
    ) -> None:
        given: dict[str, Any] = {"points": points, "radius": radius, **options}
        super().__init__(**given)

    @classmethod
    def rect(
        cls,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        radius: float = 0,
        **options: Unpack[ShapeOptions],
    ) -> Self:
        return cls(rectangle(x, y, width, height), radius=radius, **options)

    @classmethod
    def circle(cls, x: float, y: float, radius: float, **options: Unpack[ShapeOptions]) -> Self:
        shape = cls([(x, y)], radius=radius, **options)
        shape.kind = "circle"
        return shape

    @classmethod
    def line(cls, points: Iterable[Point], **options: Unpack[ShapeOptions]) -> Self:
        shape = cls(points, **options)
        shape.kind = "line"
        return shape

    @property
    def x(self) -> float:
        """A circle's centre, and any other shape's left edge."""
        points = self.points
        return points[0][0] if len(points) == 1 else min(points)[0] if points else 0.0

    @x.setter
    def x(self, x: float) -> None:
        self._shift(x - self.x, 0)

    @property
    def y(self) -> float:
        points = self.points
        if len(points) == 1:
            return points[0][1]
        top = points[0][1] if points else 0.0
        for _, y in points:  # `min` takes several times as long
            if y < top:
                top = y
        return top

    @y.setter
    def y(self, y: float) -> None:
        self._shift(0, y - self.y)

    @property
    def box(self) -> Box:
        return self.box_at(self.unit_stretch())

    @property
    def any_point(self) -> Point:
        return self.points[0] if self.points else (0, 0)

    def box_at(self, stretch: float) -> Box:
        box = Box.around(self.points)
        if self.kind != "circle":
            return box
        across, down = self.radius, self.radius * stretch
        return Box(box.x - across, box.y - down, 2 * across, 2 * down)

    def wire(self) -> WireNode:
        if self.kind == "circle":
            coordinates: tuple[float, ...] = (self.x, self.y, self.radius)
        else:
            coordinates = tuple(chain.from_iterable(self.points))
        return WireNode(
            NodeClass.SHAPE,
            _SUB_TYPES[self.kind],
            self.id,
            color=self.color,
            fill=self.fill,
            shadow=self.shadow,
            handle_click=True if self.on_click else None,
            border=self.border,
            input="text" if self.on_input else None,
            coordinates=coordinates,
        )

    def move_to(self, x: float, y: float) -> None:
        points = self.points
        left, top = points[0] if len(points) == 1 else (self.x, self.y)
        if self._children:
            self.move_by(x - left, y - top)
        else:
            self._shift(x - left, y - top)

    def _shift(self, dx: float, dy: float) -> None:
        """As an assignment to `points`, but quicker, and frames need not compare outlines."""
        before, moved = self.points, []
        for x, y in before:
            moved.append((x + dx, y + dy))
        x, y = moved[0] if moved else (0.0, 0.0)
        # No other point can be much further out than the first.
        if not (type(x) is type(y) is float and x * x + y * y < _FAR_SQUARED):
            self.points = moved
        elif (points := tuple(moved)) != before:
            self.__dict__["points"], self._cached_edges = points, None
            if graph := self.scene_graph:
                graph.touched[self.id] = self

    def property_changed(self, name: str) -> None:
        self._may_be_bent = True
        super().property_changed(name)


class _Placed(Drawn):
    _PLACES = "x", "y"
    x = Property(check.number, 0.0)
    y = Property(check.number, 0.0)

    def _shift(self, dx: float, dy: float) -> None:
        if dx:
            self.x += dx
        if dy:
            self.y += dy


class Text(_Placed):
    """Words whose middle is at `y`. Given a `width`, they wrap to `lines` and shrink to fit."""

    text = check.Words()
    size = Property(check.length, 4.0)
    color = Property(rgba, WHITE)
    align = Property(check.one_of(*_ANCHORS), "left")
    font = Property(check.font, "default")
    width = Property(optional(check.length), None)
    lines = Property(check.whole(1, 1000), 1)
    announce = Property[bool, bool](bool, False)

    def __init__(self, text: object, x: float, y: float, **options: Unpack[TextOptions]) -> None:
        given: dict[str, Any] = {"text": text, "x": x, "y": y, **options}
        super().__init__(**given)

    @property
    def box(self) -> Box:
        """Estimated, unless the text has a `width`."""
        return self.box_at(_TYPICAL_LETTER, self.unit_stretch())

    def box_at(self, letter: float, stretch: float) -> Box:
        """The box if each letter is this many sizes wide."""
        lines = self.text.split("\n")
        width = self.width or max(map(len, lines)) * letter * self.size
        rows = self.lines if self.width else len(lines)
        height = rows * LINE_HEIGHT * self.size * stretch
        return Box(self.x - width * _ANCHORS[self.align], self.y - height / 2, width, height)

    def wire(self) -> WireNode:
        size = max(self.size, 0.01)  # squish reads a size of 0 as 1
        text = WireText(self.text, self.x, self.y, self.color, size, self.align, self.font)
        typed = "text" if self.on_input else None
        return WireNode(NodeClass.TEXT, SubType.TEXT, self.id, text=text, input=typed)


class Asset(_Placed):
    """An image, or a sound that plays while it is in the scene, by its key in the game's assets."""

    key = Property[str, str](str, "")
    width = Property(check.length, 0.0)
    height = Property(check.length, 0.0)
    crop = Property(check.crop, (0.0, 0.0, 0.0, 0.0))
    shadow = Property(optional(check.shadow), None)
    start_time = Property(check.length, 0.0)
    loop = Property[bool, bool](bool, False)
    effect = Property[bool, bool](bool, False)  # a sound that plays out even if the node goes

    def __init__(
        self,
        key: str,
        x: float = 0,
        y: float = 0,
        width: float = 0,
        height: float = 0,
        **options: Unpack[AssetOptions],
    ) -> None:
        given: dict[str, Any] = {"key": key, "x": x, "y": y, "width": width, "height": height}
        given |= options
        super().__init__(**given)

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)

    def property_changed(self, name: str) -> None:
        if name == "key" and self.scene_graph:
            self.scene_graph.asset_kind(self.key)  # raises for an unknown key
        super().property_changed(name)

    def wire(self) -> WireNode:
        asset = WireAsset(self.key, *self.box, self.start_time, self.crop)
        clicks = True if self.on_click else None
        return WireNode(
            NodeClass.ASSET,
            SubType.ASSET,
            self.id,
            asset=asset,
            shadow=self.shadow,
            handle_click=clicks,
        )


for _kind in Shape, Text, Asset:
    explain_absence(_kind, "launch", "Use a Sprite, or put it in a Group and launch that.")
