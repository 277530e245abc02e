"""The base of every node that squish has no class for. It travels as a kind and JSON fields."""

from typing import Any, ClassVar

from engine.scene.geometry import PLANE, Box
from engine.scene.nodes import Drawn
from engine.scene.squish.wire import Point


class Custom(Drawn):
    """A subclass declares properties, and says what of them a browser needs.

    It is asked again after any property changes, and only what differs is sent. So it must not
    change a list or dict that it has returned.
    """

    WIRE_KIND: ClassVar[str]

    @property
    def box(self) -> Box:
        return self.wire_extent() or PLANE

    def pose_pivot(self) -> Point:
        return 0, 0

    def entered_scene(self) -> None:
        """Called once it and all that came with it are in a game."""

    def wire_fields(self) -> dict[str, Any]:
        """JSON, with no text that players read."""
        return {}

    def wire_words(self) -> dict[str, Any]:
        """What players read: strings, or lists and dicts that hold them, with the marks of names.

        Unless overridden, each `Words` property that is not empty. `label` travels anyway.
        """
        names = (name for name in self._WORDS if name != "label" and vars(self)[name])
        return {name: self.marked_words.get(name, vars(self)[name]) for name in names}

    def wire_data(self) -> bytes:
        """Bulk data. Whatever start it shares with the last that was sent is not sent again."""
        return b""

    def wire_extent(self) -> Box | None:
        """Where it draws, before its pose is applied. None is sent wherever a camera is."""
        return None
