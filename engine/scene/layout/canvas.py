"""An element that one player draws on."""

from collections.abc import Callable
from typing import Any, Unpack

from engine.scene import ink
from engine.scene import properties as check
from engine.scene.layout.element import Element, ElementOptions, optional_player
from engine.scene.players import Player
from engine.scene.properties import Property

OnSkip = Callable[[], object] | None


class CanvasOptions(ElementOptions, total=False):
    drawing: bytes
    label: str
    on_skip: OnSkip


def _drawing(value: bytes) -> bytes:
    if not (isinstance(value, bytes) and len(value) <= ink.MAX_BYTES and ink.is_ink(value)):
        raise ValueError("it must be the `drawing` of a Canvas")
    return value


class _Drawing(Property[bytes, bytes]):
    def __set__(self, node: Any, value: bytes) -> None:
        super().__set__(node, value)
        node.sheet += 1


class Canvas(Element):
    WIRE_KIND = "canvas"
    _UNSENT = Element._UNSENT | {"drawing", "on_skip"}
    artist = Property(optional_player, None)
    drawing = _Drawing(_drawing, b"")
    on_skip = Property[OnSkip, OnSkip](check.handler(), None)
    sheet = Property[int, int](int, 0)  # counts replacements, so that late ink misses the new one

    def __init__(self, artist: Player | None = None, **options: Unpack[CanvasOptions]) -> None:
        super().__init__(**{"artist": artist, "grow": 1, **options})

    @property
    def marks(self) -> list[ink.Mark]:
        return ink.marks(self.drawing)

    def clear(self) -> None:
        """Unlike the artist's own Clear, this cannot be undone."""
        self.drawing = b""

    def add_ink(self, operations: bytes) -> None:
        vars(self)["drawing"] += operations
        self.property_changed("drawing")

    def dispatch_skip(self) -> None:
        self.clear()
        self.artist = None
        if self.on_skip:
            self.on_skip()

    def wire_fields(self) -> dict[str, Any]:
        return super().wire_fields() | ({"artist": self.artist.id} if self.artist else {})

    def wire_data(self) -> bytes:
        return self.drawing
