"""What a browser must know of a node, apart from who and where it is.

Nodes with equal descriptions are described to a viewer once. Two descriptions with the same style
differ by a patch.
"""

import struct
from collections.abc import Callable
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from engine.scene.cropping import cropped
from engine.scene.custom import Custom
from engine.scene.dragging import drag_extras
from engine.scene.drawing import Asset, Shape, Text
from engine.scene.geometry import PLANE
from engine.scene.guns import Shell
from engine.scene.names import Names
from engine.scene.nodes import Drawn, Node
from engine.scene.runtime import frame_format as wire
from engine.scene.runtime.frame_format import CustomNode, Edits, Entry, Patch, reworded
from engine.scene.runtime.wire_numbers import (
    SPAN,
    fits,
    from_hundredths,
    moved,
    with_numbers,
)
from engine.scene.sprites import Posed, Sprite
from engine.scene.squish.wire import Color, Point, SubType, Version

Reword = Callable[[str], str]

_SCREEN_MARGIN = 70  # beyond the screen: a cut edge never shows, and the rest fits in SPAN
_LARGEST = SPAN - 2  # of a node that fits in squish from an origin of its own, in plain units
_NO_ANCHOR = 0.0, 0.0
_NOTHING: dict[str, Any] = {}
_PACKER = msgspec.msgpack.Encoder()
_FEW_POINTS = 8
_sprite_properties, _shape_properties = (
    attrgetter(*sorted(kind._DEFAULTS.keys() - Drawn._DEFAULTS.keys()), "smooth")
    for kind in (Sprite, Shape)
)


class Description(NamedTuple):
    flags: int
    extras: dict[str, Any]  # its label has the marks of names
    style: tuple[Any, ...]  # all else that only a new entry can change
    fields: dict[str, Any] = _NOTHING
    words: dict[str, Any] = _NOTHING  # with the marks of names
    data: bytes = b""  # a squish node's numbers: i16 hundredths, measured from its anchor
    fill: Color | None = None
    color: Color | None = None
    shown: Any = None  # its words and label as players get them, if they hold names

    def key(self) -> bytes:
        return blake2b(_PACKER.encode(self), digest_size=16).digest()


def look_key(node: Node) -> tuple[Any, ...] | None:
    """Nodes in one layer for which this is equal have the same description and extent.

    It is None unless such nodes are usual: for all but a sprite, and a small shape that is part of
    a sprite or a group, such as a health bar. It is None for what players can use, too.
    """
    key: tuple[Any, ...]
    if isinstance(node, Sprite) and not isinstance(node, Shell):
        key = _sprite_properties(node)
    elif type(node) is Shape and isinstance(node.parent, Posed) and len(node.points) <= _FEW_POINTS:
        key = _shape_properties(node)
    else:
        return None
    return None if node.label or _is_usable(node) else key


def _is_usable(node: Drawn) -> object:
    held = node.__dict__
    may_drag = "draggable" in held or "on_drop" in held
    return node.on_click or node.on_hover or node.on_input or may_drag


def describe(node: Node, drawn: Node, world: bool, names: Names) -> tuple[Description, Point]:
    """A node's description and anchor. `drawn` is the node, or its copy in a scaled layer."""
    flags = wire.WORLD if world else 0
    if not isinstance(node, Drawn):
        return Description(flags, _NOTHING, ("node",)), _NO_ANCHOR
    flags |= wire.SMOOTH if node.smooth else 0
    extras = {}
    if _is_usable(node):
        extras = drag_extras(node)
        flags |= bool(node.on_click) * wire.CLICK | bool(node.on_hover) * wire.HOVER
        if node.on_input:
            extras["maxLength"] = node.max_length
        if (node.on_click or node.on_hover or node.on_input) and node.is_for_role():
            extras["seatless"] = True
    if node.label:
        extras["label"] = node.marked_words.get("label", node.label)
    anchor: Point = _NO_ANCHOR
    if isinstance(drawn, Custom):
        parts = drawn.wire_fields(), drawn.wire_words(), drawn.wire_data()
        described = Description(flags, extras, (drawn.WIRE_KIND,), *parts)
    elif isinstance(drawn, Shape):
        described, anchor = _shape(drawn, flags, extras)
    elif isinstance(drawn, Text):
        words = {"text": node.marked_words.get("text", drawn.text)}
        described, anchor = _text(drawn, flags, extras, words)
    else:
        assert isinstance(drawn, Asset)
        described, anchor = _asset(drawn, flags, extras)
    if described.words or node.marked_words:
        marked = [described.words, extras.get("label")]
        if _may_have_marks(marked) and (shown := reworded(marked, names.shown)) != marked:
            described = described._replace(shown=shown)
    return described, anchor


def _may_have_marks(words: object) -> bool:
    """They are all far outside ASCII."""
    return not msgspec.json.encode(words).isascii()


def _shape(node: Shape, flags: int, extras: dict[str, Any]) -> tuple[Description, Point]:
    kind, points = node.kind, node.points
    if kind == "circle":
        anchor, numbers = (node.x, node.y), [0, 0, node.radius]
    else:
        left, top = anchor = points[0] if points else _NO_ANCHOR
        numbers = [each for x, y in points for each in (x - left, y - top)]
        if kind == "polygon" and node.radius:
            extras["corner"] = round(node.radius, 2)
    style = kind, node.border, node.shadow, not node.fill, not node.color
    style, data, anchor = _measured(style, numbers, anchor)
    return Description(flags, extras, style, data=data, fill=node.fill, color=node.color), anchor


def _text(
    node: Text, flags: int, extras: dict[str, Any], words: dict[str, Any]
) -> tuple[Description, Point]:
    if node.width:
        extras["wrap"] = round(node.width, 2), node.lines
    numbers = [0, 0, max(node.size, 0.01)]  # squish reads a size of 0 as 1
    style, data, anchor = _measured(("text", node.align, node.font), numbers, (node.x, node.y))
    flags |= node.announce * wire.ANNOUNCE
    return Description(flags, extras, style, _NOTHING, words, data, None, node.color), anchor


def _asset(node: Asset, flags: int, extras: dict[str, Any]) -> tuple[Description, Point]:
    numbers = [0, 0, node.width, node.height, node.start_time]
    style: tuple[Any, ...] = "asset", node.key, node.crop, node.shadow
    style, data, anchor = _measured(style, numbers, (node.x, node.y))
    flags |= node.loop * wire.LOOP | node.effect * wire.EFFECT
    return Description(flags, extras, style, data=data), anchor


def _measured(
    style: tuple[Any, ...], numbers: list[float], anchor: Point
) -> tuple[tuple[Any, ...], bytes, Point]:
    """A node too large for squish has no anchor and no data, so it is described after each move."""
    if numbers and max(numbers) - min(numbers) > _LARGEST:
        return (*style, anchor, numbers), b"", _NO_ANCHOR
    hundredths = [round(each * 100) for each in numbers]
    return style, struct.pack(f"<{len(numbers)}h", *hundredths), anchor


def write_entry(
    node: Node,
    description: Description,
    order: bytes,
    anchor: tuple[int, int],
    reword: Reword,
    version: Version,
) -> bytes:
    """`anchor` is in hundredths. `node` is as it is drawn, and as it was when it was described."""
    flags, extras, style, fields, words, data, *_ = description
    words, extras = reworded(words, reword), dict(extras)
    if "label" in extras:
        extras["label"] = reword(extras["label"])
    if not isinstance(node, Shape | Text | Asset):
        custom = CustomNode(node.id, style[0], fields, words, data)
        return wire.pack_entry(Entry(custom, order, flags, extras), version)
    squished = node.wire()
    if data:
        numbers = moved(squished, struct.unpack(f"<{len(data) // 2}h", data), *anchor)
        squished = with_numbers(squished, from_hundredths(numbers))
    elif squished.sub_type == SubType.POLYGON and not flags & wire.WORLD and not fits(squished):
        # Cropping keeps its precision, which measuring it in larger units would lose.
        squished = next(iter(cropped(node, PLANE.grown(_SCREEN_MARGIN), 1)), node).wire()
    if squished.text:
        squished.text.text = words["text"]
    return wire.pack_entry(Entry(squished, order, flags, extras), version)


def differs_by_patch(old: Description, new: Description) -> bool:
    """Not if a label holds a name, which may have been retracted."""
    return old[:3] == new[:3] and (old.shown and old.shown[1]) == (new.shown and new.shown[1])


def write_patch(old: Description, new: Description, reword: Reword) -> bytes:
    edits = splice = None
    if old.words != new.words or old.fields != new.fields or old.shown != new.shown:
        # A name that is retracted changes what is shown, and not the marked words.
        words = new.words if old.shown != new.shown else _changed(old.words, new.words)
        edits = Edits(
            reworded(words, reword),
            _changed(old.fields, new.fields),
            [key for key in old.words if key not in new.words],
            [key for key in old.fields if key not in new.fields],
        )
    if old.data != new.data:
        kept = _shared_start(old.data, new.data)
        splice = len(old.data) - kept, new.data[kept:]
    fill = new.fill if new.fill != old.fill else None
    color = new.color if new.color != old.color else None
    return wire.pack_patch(Patch(edits, splice, fill, color))


def _changed(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if key not in old or old[key] != value}


def _shared_start(old: bytes, new: bytes) -> int:
    length = min(len(old), len(new))
    if old[:length] == new[:length]:
        return length
    differences = int.from_bytes(old[:length]) ^ int.from_bytes(new[:length])
    return length - (differences.bit_length() + 7) // 8
