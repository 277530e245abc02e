"""A viewer's screen as plain squish: every node in drawing order, on the 0 to 100 plane."""

from collections.abc import Iterable, Mapping

from engine.scene.cropping import cropped, transformed
from engine.scene.drawing import Asset, Shape, Text
from engine.scene.geometry import PLANE, Box
from engine.scene.graph import SceneGraph
from engine.scene.nodes import Drawn, Node
from engine.scene.roles import admits
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.runtime.visibility import is_sound, scaled_by_layer, sees
from engine.scene.runtime.wire_numbers import SPAN, fits
from engine.scene.squish import fragments
from engine.scene.squish.encoding import squish
from engine.scene.squish.wire import Version

_NOBODY = 0  # squish's id that hides a node


def whole_scene(
    graph: SceneGraph, viewer: ViewerState, squish_ids: Mapping[int, int], version: Version
) -> bytes:
    """Squish has only shapes, texts and assets, and of a pose it can show only the place."""
    out = []
    for node in graph.walk():
        if isinstance(node, Shape | Text | Asset) and sees(
            node, viewer.player, viewer.camera, viewer.muted
        ):
            named = _listed_ids(node, squish_ids) if viewer.player in squish_ids else ()
            for part in _on_screen(graph, node, viewer.camera.box):
                wire = part.wire()
                wire.player_ids = named
                out += [squish(each, None, version) for each in fragments.split(wire)]
    return b"".join(out)


def _on_screen(graph: SceneGraph, node: Drawn, camera: Box) -> Iterable[Drawn]:
    part, pivot = scaled_by_layer(node).copy(), node.pose_pivot()
    if (posed := node.point_in_layer(*pivot)) != pivot:
        part.move_by(posed[0] - pivot[0], posed[1] - pivot[1])
    if graph.layer_of(node).world:
        sx, sy = 100 / camera.width, 100 / camera.height
        part = transformed(part, sx, sy, -camera.x * sx, -camera.y * sy, sx)
    if isinstance(part, Text):
        part.size = min(part.size, SPAN)
    elif isinstance(part, Asset):
        part.start_time = min(part.start_time, SPAN)
        if is_sound(node) and not fits(part.wire()):
            part.x = part.y = part.width = part.height = 0
    return [part] if fits(part.wire()) else cropped(part, PLANE, graph.aspect)


def _listed_ids(node: Node, squish_ids: Mapping[int, int]) -> tuple[int, ...]:
    """A node's own audience, as squish lists it."""
    if node.audience is None and not node.hidden_from:
        return ()
    own = node.own_reach()
    named = sorted(each for player, each in squish_ids.items() if admits(own, player))
    return tuple(named) or (_NOBODY,)
