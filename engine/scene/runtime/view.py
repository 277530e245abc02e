"""A scene as a client sees it: the twin of the decoder in static/games/scene/."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.game import Event
from engine.scene.nodes import Node
from engine.scene.pose import CHANNELS, REST
from engine.scene.runtime.frame_format import (
    CustomNode,
    Entry,
    read_frame,
    restore_origin,
    reworded,
)
from engine.scene.runtime.inputs import InputState
from engine.scene.squish.wire import WireNode


class Pose(NamedTuple):
    x: float
    y: float
    angle: float
    scale: float
    opacity: float


def words_of(node: WireNode | CustomNode) -> list[str]:
    if isinstance(node, WireNode):
        return [node.text.text] if node.text else []
    found: list[str] = []

    def note(words: str) -> str:
        found.append(words)
        return words

    reworded(node.words, note)
    return found


class SceneView:
    def __init__(self, rules: Mapping[str, Any]) -> None:
        self._version = rules["squish"]
        self.entries: dict[int, Entry] = {}  # by node id
        self.camera: tuple[float, ...] = (0, 0, 100)  # x, y and width
        self.tick, self.control, self.effects = 0, b"", b""

    def apply(self, payload: bytes, keyframe: bool) -> None:
        changes = read_frame(payload, self._version)
        self.tick, self.control, self.effects, _ = changes.head
        if keyframe:
            self.entries.clear()
        self.camera = changes.camera or self.camera
        for number in changes.removed:
            self.entries.pop(number, None)
        for entry in changes.entries:
            if isinstance(entry.node, WireNode) and "origin" in entry.extras:
                restore_origin(entry.node, *entry.extras.pop("origin"))
            self.entries[entry.node.id] = entry

    def hear(self, event: Event) -> None:
        """A scene has no events."""

    def steering(self, x: float, y: float) -> bytes:
        return InputState(direction=(x, y)).encode()

    @property
    def nodes(self) -> list[Any]:
        """Each a `WireNode` or a `CustomNode`, in drawing order."""
        return [entry.node for entry in sorted(self.entries.values(), key=lambda e: e.order)]

    @property
    def texts(self) -> list[str]:
        return [words for node in self.nodes for words in words_of(node)]

    @property
    def rows(self) -> list[tuple[str, float]]:
        """Of scoreboards and bars: each one's name or text, and its number."""
        custom = (node for node in self.nodes if isinstance(node, CustomNode))
        rows = (node for node in custom if node.kind in ("score", "bar"))
        return [
            (row.words.get("who") or row.words.get("text", ""), row.fields.get("amount", 0))
            for row in rows
        ]

    def pose(self, node: Node | WireNode | CustomNode) -> Pose:
        return Pose(*self.entries[node.id].extras.get("pose", REST[:CHANNELS]))

    def sees(self, what: Node | WireNode | CustomNode | str) -> bool:
        """Whether a node, or a text that holds these words, is on the screen."""
        if isinstance(what, str):
            return any(what in text for text in self.texts)
        return what.id in self.entries
