"""Writes and reads a scene's frames, which wrap squish nodes. docs/scenes.md has the layout.

An entry is the same bytes for every viewer, wherever their camera is, so a node is encoded once
for each change. It carries what squish has no field for.
"""

import math
import struct
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec

from engine.scene.cropping import cropped, transformed
from engine.scene.custom import Custom
from engine.scene.drawing import Asset, Shape, Text
from engine.scene.geometry import PLANE, Box
from engine.scene.nodes import Drawn, Node
from engine.scene.pose import CHANNELS, REST
from engine.scene.squish import fragments
from engine.scene.squish.decoding import read_node
from engine.scene.squish.encoding import squish
from engine.scene.squish.wire import SquishError, SubType, Version, WireNode

HAS_CAMERA, HAS_REMOVALS, HAS_HEAD = 1, 2, 4  # a frame's flags
WORLD, CLICK, HOVER, SMOOTH, ANNOUNCE, LOOP, EFFECT = (1 << bit for bit in range(7))  # an entry's
SPAN = 255.0  # of squish's numbers
_SCREEN_MARGIN = 70  # beyond the screen: a cut edge never shows, and the rest fits in SPAN

_CAMERA = struct.Struct("<3f")
_COUNT = struct.Struct("<I")
_ENTRY = struct.Struct("<BBHH")  # flags, bytes of order, bytes of extras, squish nodes


class CustomNode(msgspec.Struct, omit_defaults=True):
    """A node that squish has no class for, as a client has it."""

    id: int
    kind: str
    fields: dict[str, Any] = {}
    words: dict[str, Any] = {}
    data: bytes = b""


class Entry(NamedTuple):
    node: WireNode | CustomNode
    order: bytes
    flags: int
    extras: dict[str, Any]


class Head(NamedTuple):
    tick: int = 0
    control: bytes = b""
    effects: bytes = b""
    following: tuple[int, tuple[float, float]] | None = None


class Changes(NamedTuple):
    camera: tuple[float, ...] | None  # x, y and width
    removed: Sequence[int]
    entries: list[Entry]
    head: Head


def write_frame(
    camera: Sequence[float] | None,
    removed: Sequence[int],
    entries: Iterable[bytes],
    more: Head | None = None,
) -> bytes:
    head = b"%c" % (HAS_HEAD | (HAS_CAMERA if camera else 0) | (HAS_REMOVALS if removed else 0))
    if camera:
        head += _CAMERA.pack(*camera[:3])
    if removed:
        head += struct.pack(f"<{1 + len(removed)}I", len(removed), *removed)
    json = msgspec.json.encode(more or Head())
    return head + _COUNT.pack(len(json)) + json + b"".join(entries)


def reworded(words: Any, change: Callable[[str], str]) -> Any:
    """JSON with each of its strings changed, but not its keys."""
    if isinstance(words, dict):
        return {key: reworded(each, change) for key, each in words.items()}
    if isinstance(words, list | tuple):
        return [reworded(each, change) for each in words]
    return change(words) if isinstance(words, str) else words


def write_entry(
    node: Node,
    order: bytes,
    world: bool,
    version: Version,
    reword: Callable[[str], str] = str,
    seatless: bool = False,
) -> bytes:
    extras: dict[str, Any] = {}
    if graph := node.scene_graph:
        pose, now = graph.poses.values[node.pose_row].tolist(), graph.poses.tick
        glides = enumerate(graph.poses.glides[node.pose_row].tolist())
        if going := [(n, it[0] - now, it[1] - now, *it[2:]) for n, it in glides if it[1] > now]:
            extras["glides"] = going
        if going or tuple(pose) != REST:
            extras["pose"] = pose[:CHANNELS]
    if not isinstance(node, Drawn):
        return pack_entry(Entry(CustomNode(node.id, "node"), order, world * WORLD, extras), version)
    flags = world * WORLD | bool(node.on_click) * CLICK | bool(node.on_hover) * HOVER
    flags |= node.smooth * SMOOTH
    if node.label:
        extras["label"] = node.label
    if node.on_input:
        extras["maxLength"] = node.max_length
    if seatless:
        extras["seatless"] = True
    if isinstance(node, Text):
        flags |= node.announce * ANNOUNCE
        if node.width:
            extras["wrap"] = round(node.width, 2), node.lines
    elif isinstance(node, Asset):
        flags |= node.loop * LOOP | node.effect * EFFECT
    elif isinstance(node, Shape) and node.kind == "polygon" and node.radius:
        extras["corner"] = round(node.radius, 2)
    elif isinstance(node, Custom):
        words = reworded(node.wire_words(), reword)
        custom = CustomNode(node.id, node.WIRE_KIND, node.wire_fields(), words, node.wire_data())
        return pack_entry(Entry(custom, order, flags, extras), version)
    wire = node.wire()
    if not fits(wire):
        if not world and wire.sub_type == SubType.POLYGON and max(node.box[2:]) > SPAN:
            # Cropping keeps its precision, which measuring it in larger units would lose.
            node = next(iter(cropped(node, PLANE.grown(_SCREEN_MARGIN), 1)), node)
        extras["origin"], wire = _rebased(node)
    return pack_entry(Entry(wire, order, flags, extras), version)


def pack_entry(entry: Entry, version: Version) -> bytes:
    wire, order, flags, extras = entry
    if isinstance(wire, CustomNode):
        json, body = msgspec.json.encode(extras), msgspec.json.encode(wire)
        head = _ENTRY.pack(flags, len(order), len(json), 0)
        return b"".join([head, order, json, _COUNT.pack(len(body)), body])
    parts = [squish(each, None, version) for each in fragments.split(wire)]
    json = msgspec.json.encode(extras) if extras else b""
    return b"".join([_ENTRY.pack(flags, len(order), len(json), len(parts)), order, json, *parts])


def fits(node: WireNode) -> bool:
    """Whether squish can hold all of a node's numbers."""
    if text := node.text:
        numbers: Sequence[float] = (text.x, text.y, text.size)
    elif asset := node.asset:
        numbers = (asset.x, asset.y, asset.width, asset.height, asset.start_time)
    else:
        numbers = node.coordinates or (0,)
    return min(numbers) >= 0.0 and max(numbers) <= SPAN


def _rebased(node: Drawn) -> tuple[tuple[int, int, int], WireNode]:
    """The node measured from a corner of its own, in units large enough for it to fit."""
    if isinstance(node, Shape):
        lengths: Sequence[float] = (*Box.around(node.points)[2:], node.radius)
    elif isinstance(node, Asset):
        lengths = (node.width, node.height, node.start_time)
    else:
        assert isinstance(node, Text)
        lengths = (node.size,)
    # Half a unit of slack, so that rounding cannot make a coordinate negative.
    x, y = math.floor(node.x - 0.5), math.floor(node.y - 0.5)
    unit = math.ceil((max(lengths) + 2) / SPAN)
    wire = transformed(node, 1 / unit, 1 / unit, -x / unit, -y / unit, 1 / unit).wire()
    if wire.asset:
        wire.asset.start_time /= unit
    return (x, y, unit), wire


def read_frame(data: bytes, version: Version) -> Changes:
    """Raises `SquishError` for anything that is not a frame."""
    try:
        at, camera, removed, entries = 1, None, (), []
        if data[0] & HAS_CAMERA:
            camera = _CAMERA.unpack_from(data, at)
            at += _CAMERA.size
        if data[0] & HAS_REMOVALS:
            (count,) = _COUNT.unpack_from(data, at)
            removed = struct.unpack_from(f"<{count}I", data, at + _COUNT.size)
            at += _COUNT.size * (1 + count)
        head = Head()
        if data[0] & HAS_HEAD:
            start, at = at + 4, at + 4 + _COUNT.unpack_from(data, at)[0]
            head = msgspec.json.decode(data[start:at], type=Head)
        while at < len(data):
            entry, at = _read_entry(data, at, version)
            entries.append(entry)
    except (IndexError, struct.error, msgspec.DecodeError, TypeError, ValueError) as error:
        raise SquishError(f"Not a scene's frame: {error}") from None
    return Changes(camera, removed, entries, head)


def _read_entry(data: bytes, at: int, version: Version) -> tuple[Entry, int]:
    flags, order_bytes, extras_bytes, count = _ENTRY.unpack_from(data, at)
    extras_at = at + _ENTRY.size + order_bytes
    order, at = bytes(data[at + _ENTRY.size : extras_at]), extras_at + extras_bytes
    extras = msgspec.json.decode(data[extras_at:at], type=dict) if extras_bytes else {}
    if not count:
        end = at + _COUNT.size + _COUNT.unpack_from(data, at)[0]
        custom = msgspec.json.decode(data[at + _COUNT.size : end], type=CustomNode)
        return Entry(custom, order, flags, extras), end
    parts = []
    for _ in range(count):
        part, at = read_node(data, at, version)
        parts.append(part)
    return Entry(fragments.join(parts), order, flags, extras), at


def split_frame(data: bytes) -> tuple[bytes, list[bytes]]:
    """A frame that this server wrote, as what comes before its entries, and each of them."""
    at = 1 + (_CAMERA.size if data[0] & HAS_CAMERA else 0)
    if data[0] & HAS_REMOVALS:
        at += _COUNT.size * (1 + _COUNT.unpack_from(data, at)[0])
    if data[0] & HAS_HEAD:
        at += _COUNT.size + _COUNT.unpack_from(data, at)[0]
    head, entries = data[:at], []
    while at < len(data):
        start, at = at, _node_bounds(data, at)[-1]
        entries.append(data[start:at])
    return head, entries


def split_entry(entry: bytes) -> tuple[bytes, list[bytes]]:
    """As what comes before its squish nodes, and each of them."""
    bounds = _node_bounds(entry, 0)
    return entry[: bounds[0]], [entry[start:end] for start, end in pairwise(bounds)]


def _node_bounds(data: bytes, at: int) -> list[int]:
    _, order_bytes, extras_bytes, count = _ENTRY.unpack_from(data, at)
    bounds = [at := at + _ENTRY.size + order_bytes + extras_bytes]
    if not count:
        return [at + _COUNT.size + _COUNT.unpack_from(data, at)[0]]
    for _ in range(count):
        bounds.append(at := at + data[at + 1] + data[at + 2] + data[at + 3])
    return bounds


def reworded_entry(data: bytes, version: Version, change: Callable[[str], str]) -> bytes:
    """An entry with its text and its label changed."""
    entry, _ = _read_entry(data, 0, version)
    if isinstance(entry.node, CustomNode):
        entry.node.words = reworded(entry.node.words, change)
    elif text := entry.node.text:
        text.text = change(text.text)
    if "label" in entry.extras:
        entry.extras["label"] = change(entry.extras["label"])
    return pack_entry(entry, version)


def restore_origin(node: WireNode, x: float, y: float, unit: float) -> None:
    """Bring a node that has an `origin` back to the coordinates of its layer."""
    if place := node.text or node.asset:
        place.x, place.y = place.x * unit + x, place.y * unit + y
    if node.text:
        node.text.size *= unit
    if node.asset:
        node.asset.width *= unit
        node.asset.height *= unit
        node.asset.start_time *= unit
    if node.coordinates:
        offsets = (x, y, 0) if node.sub_type == SubType.CIRCLE else (x, y)
        numbers = enumerate(node.coordinates)
        node.coordinates = tuple(n * unit + offsets[at % len(offsets)] for at, n in numbers)
