"""Whether a node is on someone's screen now, which needs no frames.

The kernels decide the same for all nodes at once.
"""

from engine.scene.camera import Camera
from engine.scene.cropping import extent, transformed
from engine.scene.custom import Custom
from engine.scene.drawing import Asset
from engine.scene.geometry import PLANE, Box
from engine.scene.nodes import Drawn, Layer, Node
from engine.scene.roles import admits
from engine.scene.sprites import Group, Posed
from engine.scene.squish.encoding import scaled

CAMERA_MARGIN = 0.1  # of a camera's width: a client draws a little behind a camera that moves
_ORIGIN = Box(0, 0, 0, 0)


def sees(node: Node, viewer: int, camera: Camera, muted: bool = False) -> bool:
    """The viewer is a player's id or a role's."""
    if not (isinstance(node, Drawn) and node.scene_graph and admits(node.full_reach(), viewer)):
        return False
    if is_sound(node):
        return not muted
    if isinstance(node, Posed) and any(sees(it, viewer, camera, muted) for it in node.children):
        return True
    own = own_extent(node)
    window = window_of(camera.box) if layer_of(node).world else PLANE
    return own is None or node.box_in_layer(own).overlaps(window)


def window_of(camera: Box) -> Box:
    return camera.grown(camera.width * CAMERA_MARGIN)


def own_extent(node: Drawn) -> Box | None:
    """Where it may draw, before any pose is applied. None is anywhere."""
    if isinstance(node, Group):  # it is sent with any of its children that is
        return _ORIGIN
    if isinstance(node, Custom):
        return node.wire_extent()
    return extent(scaled_by_layer(node), node.unit_stretch())


def clickable_box(node: Drawn) -> Box:
    """In the coordinates of its layer."""
    own = node.wire_extent() if isinstance(node, Custom) else node.box
    return node.box_in_layer(own) if own else PLANE


def scaled_by_layer(node: Drawn) -> Drawn:
    sx, sy = layer_of(node).scale
    if sx == sy == 1 or isinstance(node, Custom):
        return node
    return transformed(node, sx, sy, scaled(0, sx), scaled(0, sy), min(sx, sy))


def is_sound(node: Node) -> bool:
    graph = node.scene_graph
    return isinstance(node, Asset) and graph is not None and graph.asset_kind(node.key) == "audio"


def layer_of(node: Node) -> Layer:
    assert node.scene_graph
    return node.scene_graph.layer_of(node)
