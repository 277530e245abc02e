"""What a node collides as. static/games/scene/motion/solids.js is the twin."""

from collections.abc import Iterator

from engine.scene import properties as check
from engine.scene.drawing import Asset, Shape
from engine.scene.guns import Shell
from engine.scene.nodes import Drawn, Node
from engine.scene.sprites import Group, Posed, Sprite
from engine.scene.squish.wire import Point

Outline = tuple[float, float, float]  # half its core's width and height, and its radius


def outline(node: Node) -> Outline | None:
    """A circle or an upright box. A group has that of its first child, round its own origin."""
    if isinstance(node, Sprite):
        half = node.size / 2
        return (half, half, 0.0) if node.collider == "box" else (0.0, 0.0, half)
    if isinstance(node, Group):
        return outline(next(iter(node._children))) if node._children else None
    if isinstance(node, Shape) and node.kind == "circle":
        return 0.0, 0.0, node.radius
    if isinstance(node, Asset) or (isinstance(node, Shape) and node.points):
        _, _, width, height = node.box
        return width / 2, height / 2, 0.0
    return None


def members(root: Node) -> Iterator[Drawn]:
    """A node that is drawn stands for itself, and a plain `Node` for its children."""
    if isinstance(root, Drawn):
        if not isinstance(root, Shell):
            yield root
    else:
        for child in root._children:
            yield from members(child)


def middle(place: Drawn | Point) -> Point:
    """In its layer's coordinates."""
    if isinstance(place, Drawn):
        return place._pivot_in_layer()
    try:
        x, y = place
        x, y = float(x), float(y)
    except (TypeError, ValueError):
        raise TypeError(f"{place!r} must be a node, or a point such as (10, 20).") from None
    return check.number(x), check.number(y)


def check_placed(node: Node, use: str) -> None:
    """Kernels take a pose as a place in the world, in square units."""
    if any(isinstance(each, Posed) for each in node.lineage()[1:]):
        raise ValueError(f"{node} cannot be {use} while it is inside a group or a sprite.")
    if node.unit_stretch() != 1:
        raise ValueError(
            f"{node} cannot be {use} on a screen that is not square. Extend ViewableGame, and add "
            "it to self.world."
        )
