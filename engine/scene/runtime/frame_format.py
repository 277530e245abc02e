"""The sections, entries and patches of a scene's frames. docs/scene-protocol.md has the layout.

An entry describes a node whole, and a patch says how its description has changed. Both are the
same bytes for every viewer. The packed section, which is each viewer's own, says what they are for.
"""

import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple

from engine.scene.runtime.packing import (
    HAS_CAMERA,
    HAS_CONTROL,
    HAS_EFFECTS,
    HAS_FOLLOWING,
    HAS_PACKED,
    HAS_REMOVALS,
    RESET,
)
from engine.scene.runtime.wire_numbers import fits, rebased, restored
from engine.scene.squish import fragments
from engine.scene.squish.decoding import read_node
from engine.scene.squish.encoding import squish
from engine.scene.squish.wire import Color, Point, SquishError, Version, WireNode

WORLD, CLICK, HOVER, SMOOTH, ANNOUNCE, LOOP, EFFECT, PATCH = (1 << bit for bit in range(8))
_EDITS, _SPLICE, _FILL, _COLOR = 1, 2, 4, 8  # a patch's flags, beside PATCH

_CAMERA = struct.Struct("<3f")
_COUNT = struct.Struct("<I")
_ENTRY = struct.Struct("<BBHH")  # flags, bytes of order, bytes of extras, squish nodes
_SECTIONS = HAS_FOLLOWING, HAS_CONTROL, HAS_EFFECTS, HAS_PACKED


class CustomNode(msgspec.Struct, array_like=True):
    """A node that squish has no class for, as a client has it."""

    id: int
    kind: str
    fields: dict[str, Any] = {}
    words: dict[str, Any] = {}
    data: bytes = b""  # travels after the JSON


class Entry(NamedTuple):
    node: WireNode | CustomNode
    order: bytes
    flags: int
    extras: dict[str, Any]


class Edits(msgspec.Struct, array_like=True):
    words: dict[str, Any] = {}
    fields: dict[str, Any] = {}
    gone_words: list[str] = []
    gone_fields: list[str] = []


class Patch(NamedTuple):
    edits: Edits | None = None
    splice: tuple[int, bytes] | None = None  # bytes to drop from the data's end, and to put there
    fill: Color | None = None
    color: Color | None = None


class Following(NamedTuple):
    target: int  # the node that the camera stays centred on, or 0
    world: Point
    size: Point | None  # the camera's, unless it takes the shape of its screen


class Frame(NamedTuple):
    reset: bool
    camera: tuple[float, ...] | None  # this and `removed` are in the replays of Orbgame 0.1
    removed: Sequence[int]
    following: Following | None
    control: bytes | None
    effects: bytes
    packed: bytes
    entries: list[Entry]
    patches: list[Patch]


def sized(data: bytes) -> bytes:
    return varint(len(data)) + data


def varint(number: int) -> bytes:
    return b"%c" % number if number < 128 else b"%c" % (number % 128 + 128) + varint(number // 128)


def pack_entry(entry: Entry, version: Version) -> bytes:
    node, order, flags, extras = entry
    if isinstance(node, CustomNode):
        described = msgspec.json.encode((node.id, node.kind, node.fields, node.words))
        count, body = 0, sized(described) + sized(node.data)
    else:
        if not fits(node):
            origin, node = rebased(node)
            extras = extras | {"origin": origin}
        parts = [squish(each, None, version) for each in fragments.split(node)]
        count, body = len(parts), b"".join(parts)
    json = msgspec.json.encode(extras) if extras else b""
    return b"".join([_ENTRY.pack(flags, len(order), len(json), count), order, json, body])


def pack_patch(patch: Patch) -> bytes:
    edits, splice, fill, color = patch
    flags, body = PATCH, b""
    if edits:
        listed = [*astuple(edits)]
        while listed and not listed[-1]:
            listed.pop()
        flags, body = flags | _EDITS, sized(msgspec.json.encode(listed))
    if splice:
        flags, body = flags | _SPLICE, body + varint(splice[0]) + sized(splice[1])
    if fill:
        flags, body = flags | _FILL, body + bytes(fill)
    if color:
        flags, body = flags | _COLOR, body + bytes(color)
    return b"%c%b" % (flags, body)


def reworded(words: Any, change: Callable[[str], str]) -> Any:
    """JSON with each of its strings changed, but not its keys."""
    if isinstance(words, str):
        return change(words)
    if isinstance(words, dict):
        return {key: reworded(each, change) for key, each in words.items()}
    if isinstance(words, list | tuple):
        return [reworded(each, change) for each in words]
    return words


def reword_part(part: Entry | Patch, change: Callable[[str], str]) -> None:
    if isinstance(part, Patch):
        if part.edits:
            part.edits.words = reworded(part.edits.words, change)
        return
    if isinstance(part.node, CustomNode):
        part.node.words = reworded(part.node.words, change)
    elif text := part.node.text:
        text.text = change(text.text)
    if "label" in part.extras:
        part.extras["label"] = change(part.extras["label"])


def read_frame(data: bytes, version: Version) -> Frame:
    """Raises `SquishError` for anything that is not a frame."""
    try:
        reader = Reader(data)
        flags, camera, removed, (following, control, effects, packed) = reader.head()
        parts = []
        while reader.at < len(data):
            parts.append(reader.part(version))
        return Frame(
            bool(flags & RESET),
            camera,
            removed,
            None if following is None else msgspec.json.decode(following, type=Following),
            control,
            effects or b"",
            packed or b"",
            [each for each in parts if isinstance(each, Entry)],
            [each for each in parts if isinstance(each, Patch)],
        )
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError) as error:
        raise SquishError(f"Not a scene's frame: {error}") from None


def split_frame(data: bytes) -> tuple[bytes, list[bytes]]:
    """A frame that this server wrote, as what comes before its entries and patches, and those."""
    reader = Reader(data)
    reader.head()
    head, parts = data[: reader.at], []
    while (start := reader.at) < len(data):
        reader.skip_part()
        parts.append(data[start : reader.at])
    return head, parts


class Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self.at = data, 0

    def head(self) -> tuple[int, tuple[float, ...] | None, Sequence[int], list[bytes | None]]:
        flags, camera, removed = self._take(1)[0], None, ()
        if flags & HAS_CAMERA:
            camera = _CAMERA.unpack(self._take(_CAMERA.size))
        if flags & HAS_REMOVALS:
            (count,) = _COUNT.unpack(self._take(_COUNT.size))
            removed = struct.unpack(f"<{count}I", self._take(count * _COUNT.size))
        return flags, camera, removed, [self._sized() if flags & it else None for it in _SECTIONS]

    def part(self, version: Version) -> Entry | Patch:
        if self._data[self.at] & PATCH:
            return self._patch()
        flags, order_bytes, extras_bytes, count = _ENTRY.unpack(self._take(_ENTRY.size))
        order, json = self._take(order_bytes), self._take(extras_bytes)
        extras = msgspec.json.decode(json, type=dict) if json else {}
        if not count:
            custom = msgspec.json.decode(self._sized(), type=CustomNode)
            custom.data = self._sized()
            return Entry(custom, order, flags, extras)
        parts = []
        for _ in range(count):
            part, self.at = read_node(self._data, self.at, version)
            parts.append(part)
        node = fragments.join(parts)
        if "origin" in extras:
            node = restored(node, *extras.pop("origin"))
        return Entry(node, order, flags, extras)

    def skip_part(self) -> None:
        if self._data[self.at] & PATCH:
            self._patch()
        elif count := self.skip_to_nodes():
            for _ in range(count):
                self.at += sum(self._data[self.at + 1 : self.at + 4])
        else:
            self._sized()
            self._sized()

    def skip_to_nodes(self) -> int:
        """Pass the start of an entry, and return how many squish nodes follow."""
        _, order_bytes, extras_bytes, count = _ENTRY.unpack(self._take(_ENTRY.size))
        self.at += order_bytes + extras_bytes
        return int(count)

    def _patch(self) -> Patch:
        flags = self._take(1)[0]
        return Patch(
            msgspec.json.decode(self._sized(), type=Edits) if flags & _EDITS else None,
            (self._varint(), self._sized()) if flags & _SPLICE else None,
            self._color() if flags & _FILL else None,
            self._color() if flags & _COLOR else None,
        )

    def _color(self) -> Color:
        red, green, blue, alpha = self._take(4)
        return red, green, blue, alpha

    def _sized(self) -> bytes:
        return self._take(self._varint())

    def _varint(self) -> int:
        number = 0
        for shift in range(0, 35, 7):
            byte = self._take(1)[0]
            number |= byte % 128 << shift
            if byte < 128:
                return number
        raise ValueError("a length is too long")

    def _take(self, count: int) -> bytes:
        start, self.at = self.at, self.at + count
        if self.at > len(self._data):
            raise ValueError("it is cut short")
        return bytes(self._data[start : self.at])
