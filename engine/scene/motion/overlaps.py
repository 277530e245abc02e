"""`collisions`: which of some nodes overlap another."""

import math
from collections.abc import Iterable
from typing import Any, Protocol, TypeVar, overload

from engine.scene.drawing import Asset, Shape, Text
from engine.scene.geometry import Box
from engine.scene.motion.shapes import outline
from engine.scene.nodes import Drawn, Node
from engine.scene.sprites import Posed

_Edges = tuple[float, float, float, float]  # left, top, right and bottom
_MEASURED_ONCE = Shape, Text, Asset  # their boxes change only with a property


class Boxed(Protocol):
    @property
    def box(self) -> Box: ...


B = TypeVar("B", bound=Boxed)


@overload
def collisions(subject: Drawn, others: Node) -> list[Any]: ...
@overload
def collisions(subject: Boxed | Box, others: Iterable[B]) -> list[B]: ...
def collisions(subject: Any, others: Any) -> list[Any]:
    """Those of `others` that overlap the subject. Nothing collides with itself.

    Where neither is a sprite or a group, their boxes count. A node in place of the list stands
    for its children, which are found through the spatial index.
    """
    if isinstance(others, Node) and not isinstance(others, Iterable):
        graph = others.scene_graph
        return graph.start_motion().collisions(subject, others) if graph else []
    left, top, right, bottom = _measure(subject)
    found = []
    for other in others:
        x, y, far, low = getattr(other, "_cached_edges", None) or _measure(other)
        if x < right and left < far and y < bottom and top < low and other is not subject:
            found.append(other)
    return [other for other in found if _rounded_overlap(subject, other)]


def _measure(thing: Any) -> _Edges:
    if isinstance(thing, Posed) and thing.unit_stretch() == 1:
        across, down, radius = outline(thing) or (0, 0, 0)
        x, y, scale = thing.x, thing.y, thing.scale
        across, down = (across + radius) * scale, (down + radius) * scale
        return x - across, y - down, x + across, y + down
    x, y, width, height = thing if isinstance(thing, Box) else thing.box
    edges = x, y, x + width, y + height
    if type(thing) in _MEASURED_ONCE:
        thing._cached_edges = edges
    return edges


def _rounded_overlap(*pair: Any) -> bool:
    """For two whose boxes overlap: whether they still do, with a circle's corners taken off."""
    if not (isinstance(pair[0], Posed) or isinstance(pair[1], Posed)):
        return True
    (*one, radius), (*other, other_radius) = map(_core, pair)
    across = max(one[0] - other[2], other[0] - one[2], 0)
    down = max(one[1] - other[3], other[1] - one[3], 0)
    return not (across and down) or math.hypot(across, down) < radius + other_radius


def _core(thing: Any) -> tuple[float, ...]:
    """Its edges without its radius, and that radius."""
    left, top, right, bottom = _measure(thing)
    shape = outline(thing) if isinstance(thing, Drawn) and thing.unit_stretch() == 1 else None
    radius = (right - left) / 2 if shape and shape[2] else 0
    return left + radius, top + radius, right - radius, bottom - radius, radius
