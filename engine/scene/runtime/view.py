"""A scene as a client sees it: the twin of the decoder in static/games/scene/."""

import cmath
import math
import struct
from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.game import Event
from engine.scene.camera import within
from engine.scene.ink import Mark, marks
from engine.scene.names import in_english
from engine.scene.nodes import Node
from engine.scene.pose import CHANNELS
from engine.scene.runtime.frame_format import (
    CustomNode,
    Entry,
    Following,
    Patch,
    read_frame,
    reword_part,
    reworded,
)
from engine.scene.runtime.inputs import InputState
from engine.scene.runtime.packing import CAMERA_STEPS
from engine.scene.runtime.unpacking import Unpacker
from engine.scene.squish.wire import SquishError, WireNode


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
        self.effects = b""  # those of the newest frame
        self._forget()

    def _forget(self) -> None:
        self.entries.clear()
        self.control = b""
        self._unpacker = Unpacker(self.entries)
        self._camera: tuple[float, ...] = 0, 0, 100
        self._following: Following | None = None

    def apply(self, payload: bytes, keyframe: bool) -> None:
        """Raises `SquishError` for anything that is not the next frame."""
        frame = read_frame(payload, self._version)
        parts: list[Entry | Patch] = [*frame.entries, *frame.patches]
        for part in parts:
            reword_part(part, in_english)  # where a browser would translate
        if keyframe:
            self._forget()
        self._following, self.effects = frame.following or self._following, frame.effects
        self.control = self.control if frame.control is None else frame.control
        try:
            if frame.packed:
                self._unpacker.apply(frame)
                self._camera = tuple(each / CAMERA_STEPS for each in self._unpacker.camera)
                return
        except (ValueError, LookupError, TypeError, struct.error) as error:
            raise SquishError(f"Not a scene's frame: {error}") from None
        self._camera = frame.camera or self._camera
        for number in frame.removed:
            self.entries.pop(number, None)
        self.entries.update((entry.node.id, entry) for entry in frame.entries)

    @property
    def tick(self) -> int:
        """The game's, at the newest frame."""
        return self._unpacker.tick

    @property
    def camera(self) -> tuple[float, ...]:
        """Its left, top and width; or in a game that fills any screen, its centre and width."""
        following, width = self._following, self._camera[2]
        if not (following and following.target in self._unpacker.shown):
            return self._camera
        center = self._origin(following.target)
        if following.size:
            sides = zip(center, following.size, following.world, strict=True)
            center = tuple(within(at - side / 2, world - side) for at, side, world in sides)
        return *center, width

    def _origin(self, number: int) -> tuple[float, ...]:
        """In its layer, as far as sprites and groups place it."""
        order, at = self.entries[number].order, 0j
        lineage = (each for each in self.entries.values() if order.startswith(each.order))
        for entry in sorted(lineage, key=lambda each: each.order, reverse=True):
            x, y, angle, scale, _ = self.pose(entry.node)
            at = complex(x, y) + at * cmath.rect(scale, math.radians(angle))
        return at.real, at.imag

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

    @property
    def drawings(self) -> list[list[Mark]]:
        """What is on each canvas."""
        custom = (node for node in self.nodes if isinstance(node, CustomNode))
        return [marks(node.data) for node in custom if node.kind == "canvas"]

    def pose(self, node: Node | WireNode | CustomNode) -> Pose:
        shown = self._unpacker.shown[node.id]
        return Pose(*(shown.value(channel, self.tick) for channel in range(CHANNELS)))

    def sees(self, what: Node | WireNode | CustomNode | str) -> bool:
        """Whether a node, or a text that holds these words, is on the screen."""
        if isinstance(what, str):
            return any(what in text for text in self.texts)
        return what.id in self.entries
