"""Who made each picture in a scene, for when one is reported."""

from zlib import crc32

from engine.game import Picture
from engine.scene.layout.canvas import Canvas
from engine.scene.layout.files import Photo
from engine.scene.nodes import Node


class Pictures:
    def __init__(self) -> None:
        # By canvas and sheet: who last added ink, and a checksum of the drawing then.
        self._inked: dict[tuple[int, int], tuple[int, int]] = {}

    def note_ink(self, canvas: Canvas, artist: int) -> None:
        self._inked[canvas.id, canvas.sheet] = artist, crc32(canvas.drawing)

    def shown_by(self, node: Node) -> Picture | None:
        if isinstance(node, Photo) and node.key:
            return Picture("photo", node.file._sender, node.file.data, node.key)
        if not (isinstance(node, Canvas) and node.drawing):
            return None
        # A game may show a drawing again on another canvas, as a gallery does.
        checksum = crc32(node.drawing)
        sheets = (sheet for sheet, (_, inked) in self._inked.items() if inked == checksum)
        own = node.id, node.sheet
        if (sheet := own if own in self._inked else next(sheets, None)) is None:
            return None
        return Picture("drawing", self._inked[sheet][0], node.drawing, str(sheet))
