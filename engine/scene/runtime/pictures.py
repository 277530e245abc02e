"""The pictures that players made, for when one is reported."""

from engine.game import Picture
from engine.scene.layout.files import Photo
from engine.scene.nodes import Node
from engine.scene.runtime.simulation import Simulation


def picture_in(sim: Simulation, node: Node) -> Picture | None:
    if isinstance(node, Photo) and node.key:
        return Picture("photo", node.file._sender, node.file.data, node.key)
    return None
