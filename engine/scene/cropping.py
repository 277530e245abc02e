"""Copies of nodes as a window shows them: moved, scaled and cut at its edges."""

import math
from collections.abc import Iterable
from typing import TypeVar

from engine.scene.drawing import Asset, Shape, Text
from engine.scene.geometry import PLANE, Box, clip_line, clip_polygon
from engine.scene.nodes import Drawn, Node

_CIRCLE_CORNERS = 64  # of the polygon that stands in for a circle that is cut
_WIDEST_LETTER = 1.5  # times the size; an emoji is about 1.25

D = TypeVar("D", bound=Drawn)


def viewport(root: Node, window: Box, onto: Box = PLANE) -> list[Drawn]:
    """What a window on `root` shows, fitted to a box, as new nodes in drawing order.

    A copy keeps its handlers, and reaches only those whom its original reaches. Text cannot be
    cut, so it is kept if its `x` and `y` are in the window.
    """
    sx, sy = onto.width / window.width, onto.height / window.height
    shown = []
    for node in root.walk():
        if isinstance(node, Shape | Text | Asset):
            moved = transformed(node, sx, sy, onto.x - window.x * sx, onto.y - window.y * sy, sx)
            for part in cropped(moved, onto, node.unit_stretch() * sy / sx):
                part.audience, hidden_from = node.full_reach()
                part.hide_for(*hidden_from)
                shown.append(part)
    return shown


def transformed(node: D, sx: float, sy: float, dx: float, dy: float, zoom: float) -> D:
    """A copy, scaled and then moved. Radii and text, which cannot stretch, grow by `zoom`."""
    copy = node.copy()
    if isinstance(copy, Shape):
        copy.points = [(x * sx + dx, y * sy + dy) for x, y in copy.points]
        copy.radius *= zoom
    elif isinstance(copy, Text | Asset):
        copy.x, copy.y = copy.x * sx + dx, copy.y * sy + dy
    if isinstance(copy, Text):
        copy.size *= zoom
        copy.width = copy.width and copy.width * sx
    elif isinstance(copy, Asset):
        copy.width, copy.height = copy.width * sx, copy.height * sy
    return copy


def extent(node: Drawn, stretch: float) -> Box:
    """A box outside which the node surely draws nothing."""
    if isinstance(node, Text):
        return node.box_at(_WIDEST_LETTER, stretch)
    assert isinstance(node, Shape | Asset)
    tenths = node.shadow.blur if node.shadow else 0
    if isinstance(node, Asset):
        return node.box.grown(tenths / 10 * max(stretch, 1))
    return node.box_at(stretch).grown((tenths + (node.border or 5)) / 10 * max(stretch, 1))


def cropped(node: Drawn, bounds: Box, stretch: float) -> Iterable[Drawn]:
    """The parts of a node that are in bounds: none, the node itself, or cut copies."""
    if isinstance(node, Text):
        return [node] if bounds.contains(node.x, node.y) else []
    assert isinstance(node, Shape | Asset)
    box = node.box_at(stretch) if isinstance(node, Shape) else node.box
    if bounds.contains(box.x, box.y) and bounds.contains(box.right, box.bottom):
        return [node]
    if isinstance(node, Asset):
        return [_cropped_image(node, bounds)] if box.overlaps(bounds) else []
    if node.kind == "line":
        outlines = clip_line(node.points, bounds)
    else:
        corners = node.points if node.kind == "polygon" else _ellipse(box)
        outlines = [outline] if (outline := clip_polygon(corners, bounds)) else []
    parts = []
    for outline in outlines:
        part = node.copy()
        part.kind, part.points = "line" if node.kind == "line" else "polygon", outline
        part.radius = 0
        parts.append(part)
    return parts


def _ellipse(box: Box) -> tuple[tuple[float, float], ...]:
    x, y = box.center
    turns = (math.tau * corner / _CIRCLE_CORNERS for corner in range(_CIRCLE_CORNERS))
    return tuple((x + math.cos(t) * box.width / 2, y + math.sin(t) * box.height / 2) for t in turns)


def _cropped_image(image: Asset, bounds: Box) -> Asset:
    """Takes as much off the picture as off its box, so that what is left is not squeezed."""
    box, part = image.box, image.copy()
    kept = Box.around([bounds.clamp(box.x, box.y), bounds.clamp(box.right, box.bottom)])
    left, top, right, bottom = image.crop
    across = (100 - left - right) / box.width if box.width else 0
    down = (100 - top - bottom) / box.height if box.height else 0
    part.x, part.y, part.width, part.height = kept
    part.crop = (
        left + max(kept.x - box.x, 0) * across,
        top + max(kept.y - box.y, 0) * down,
        right + max(box.right - kept.right, 0) * across,
        bottom + max(box.bottom - kept.bottom, 0) * down,
    )
    return part
