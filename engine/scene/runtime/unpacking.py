"""Applies the records of a packed section: the twin of static/games/scene/unpacking.js."""

import struct
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from engine.scene.pose import CHANNELS, EASES, glided
from engine.scene.runtime.frame_format import CustomNode, Edits, Entry, Frame, Patch
from engine.scene.runtime.packing import (
    ANCHOR_X,
    AT_REST,
    CHANGE_OF,
    HIDE,
    ID_ORDER,
    PATCHED,
    REFERENCE_ORDER,
    REMEMBERED,
    RESTATED,
    SHIFTED,
    SHOW,
    STEPS,
    VALUE_ORDER,
    WIRE_CHANNELS,
    BitReader,
)
from engine.scene.runtime.wire_numbers import from_hundredths, moved, numbers_of, with_numbers
from engine.scene.squish.wire import WireNode


class _Described(NamedTuple):
    entry: Entry
    numbers: list[float]  # a squish node's, in hundredths and measured from its anchor


@dataclass(slots=True)
class Shown:
    """A node that the client has a handle for."""

    id: int
    order: bytes
    described: _Described
    values: list[int]  # by channel, in the wire's steps; for one that glides, where it will end
    glides: dict[int, tuple[int, int, int, int]]  # by channel: start, end, first value and ease
    moves: list[int] = field(default_factory=lambda: [0] * WIRE_CHANNELS)

    def entry(self) -> Entry:
        entry, numbers = self.described
        node = replace(entry.node, id=self.id)
        if isinstance(node, WireNode):
            numbers = moved(node, numbers, *self.values[ANCHOR_X:])
            node = with_numbers(node, from_hundredths(numbers))
        return Entry(node, self.order, entry.flags, entry.extras)

    def value(self, channel: int, tick: int) -> float:
        value: float = self.values[channel]
        if glide := self.glides.get(channel):
            start, end, first, ease = glide
            value = glided(start, end, first, value, ease, tick)
        return value / STEPS[channel]


class Unpacker:
    """Keeps `entries` up to date."""

    def __init__(self, entries: dict[int, Entry]) -> None:
        self._entries = entries
        self.shown: dict[int, Shown] = {}  # by id
        self.tick, self.camera = 0, [0, 0, 0]
        self._handles: dict[int, Shown] = {}
        self._remembered = deque[_Described](maxlen=REMEMBERED)
        self._last_id, self._last_order = 0, b""

    def apply(self, frame: Frame) -> None:
        if frame.reset:
            self.tick, self.camera, self._last_id, self._last_order = 0, [0, 0, 0], 0, b""
            for shown in self._handles.values():
                shown.moves = [0] * WIRE_CHANNELS
        bits, entries, patches = BitReader(frame.packed), iter(frame.entries), iter(frame.patches)
        self.tick += bits.unsigned(1)
        if bits.bits(1):
            self.camera = [each + bits.signed() for each in self.camera]
        handle = -1
        for _ in range(bits.unsigned()):
            handle += 1 + bits.unsigned()
            code = bits.unsigned()
            if code == HIDE:
                if bits.bits(1):
                    self._remembered.append(self._handles[handle].described)
                self._drop(self._handles.pop(handle))
            elif code == SHOW:
                if handle in self._handles:
                    self._drop(self._handles[handle])
                shown = self._handles[handle] = self._show(bits, entries)
                self.shown[shown.id], self._entries[shown.id] = shown, shown.entry()
            else:
                self._change(bits, self._handles[handle], code - SHOW, patches)

    def _drop(self, shown: Shown) -> None:
        if self.shown.get(shown.id) is shown:  # or it has come back under another handle
            del self.shown[shown.id], self._entries[shown.id]

    def _show(self, bits: BitReader, entries: Iterator[Entry]) -> Shown:
        if back := bits.unsigned(REFERENCE_ORDER):
            described = self._remembered[-back]
            self._last_id += bits.signed(ID_ORDER)
            kept = self._last_order[: len(self._last_order) - bits.unsigned()]
            self._last_order = kept + bytes(bits.bits(8) for _ in range(bits.unsigned()))
            values, glides = self._pose(bits)
        else:
            entry = _next(entries)
            self._last_id, self._last_order = entry.node.id, entry.order
            values, glides = self._pose(bits)
            numbers: list[float] = []
            if isinstance(node := entry.node, WireNode):
                numbers = [round(each * 100) for each in numbers_of(node)]
                numbers = moved(node, numbers, *(-each for each in values[ANCHOR_X:]))
            self._remembered.append(described := _Described(entry, numbers))
        return Shown(self._last_id, self._last_order, described, values, glides)

    def _change(
        self, bits: BitReader, shown: Shown, changed: int, patches: Iterator[Patch]
    ) -> None:
        if changed & RESTATED:
            (shown.values, shown.glides), shown.moves = self._pose(bits), [0] * WIRE_CHANNELS
        else:
            for channel, change in enumerate(CHANGE_OF):
                if changed & change:
                    shown.moves[channel] += bits.signed()
                    shown.values[channel] += shown.moves[channel]
        if changed & PATCHED:
            shown.described = _patched(shown.described, _next(patches))
        if changed & (PATCHED | SHIFTED | RESTATED):
            self._entries[shown.id] = shown.entry()

    def _pose(self, bits: BitReader) -> tuple[list[int], dict[int, tuple[int, int, int, int]]]:
        values = [rest + (bits.bits(1) and bits.signed(VALUE_ORDER)) for rest in AT_REST]
        gliding, glides, elapsed, left, ease = bits.unsigned(), {}, 0, 0, 0
        for channel in (each for each in range(CHANNELS) if gliding >> each & 1):
            if bits.bits(1):
                elapsed, left, ease = bits.unsigned(), bits.unsigned(), bits.unsigned()
            if not left or ease >= len(EASES):
                raise ValueError("a glide takes no time, or has no known ease")
            first = values[channel] - bits.signed(VALUE_ORDER)
            glides[channel] = self.tick - elapsed, self.tick + left, first, ease
        return values, glides


def _next(parts: Iterator[Any]) -> Any:
    for part in parts:
        return part
    raise ValueError("an entry or a patch is missing")


def _patched(described: _Described, patch: Patch) -> _Described:
    entry, numbers = described
    node, edits = entry.node, patch.edits or Edits()
    if isinstance(node, CustomNode):
        words = {key: it for key, it in node.words.items() if key not in edits.gone_words}
        fields = {key: it for key, it in node.fields.items() if key not in edits.gone_fields}
        data = _spliced(node.data, patch)
        node = CustomNode(node.id, node.kind, fields | edits.fields, words | edits.words, data)
        return _Described(entry._replace(node=node), numbers)
    if patch.splice:
        data = _spliced(struct.pack(f"<{len(numbers)}h", *numbers), patch)
        numbers = list(struct.unpack(f"<{len(data) // 2}h", data))
    if text := node.text:
        said = str(edits.words.get("text", text.text))
        node = replace(node, text=replace(text, text=said, color=patch.color or text.color))
    else:
        node = replace(node, fill=patch.fill or node.fill, color=patch.color or node.color)
    return _Described(entry._replace(node=node), numbers)


def _spliced(data: bytes, patch: Patch) -> bytes:
    dropped, added = patch.splice or (0, b"")
    return data[: len(data) - dropped] + added
