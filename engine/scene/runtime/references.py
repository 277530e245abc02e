"""Puts names in place of the references in a replay's frames, which makes them ordinary frames."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from engine.scene.names import OPENING, resolved
from engine.scene.runtime.frame_format import (
    PATCH,
    Patch,
    Reader,
    pack_entry,
    pack_patch,
    reword_part,
    split_frame,
)
from engine.scene.squish.decoding import read_wide
from engine.scene.squish.encoding import wide, with_words
from engine.scene.squish.wire import SquishError, Version

Rewrite = Callable[[bytes], bytes]


def name_filler(rules: Mapping[str, Any], name_of: Callable[[int], str]) -> Rewrite:
    return frame_rewriter(rules["squish"], lambda text: resolved(text, name_of), [OPENING])


def frame_rewriter(
    version: Version, change: Callable[[str], str], letters: Collection[str]
) -> Rewrite:
    """Applies `change` to words and labels, in entries and patches with any of the `letters`."""
    signs = [sign for letter in letters for sign in (wide(letter), letter.encode())]

    def is_wanted(data: bytes) -> bool:
        return any(map(data.__contains__, signs))

    @cache
    def rewrite_words(words: bytes) -> bytes:
        return wide(change(read_wide(words)))

    @cache
    def rewrite_part(part: bytes) -> bytes:
        reader = Reader(part)
        # In a replay of Orbgame 0.1 a name over a moving head is in every frame, and decoding each
        # would take seconds.
        if not part[0] & PATCH and reader.skip_to_nodes() == 1:
            head, node = part[: reader.at], part[reader.at :]
            if b'"label"' not in head:
                with suppress(SquishError):  # the text no longer fits one node
                    return head + with_words(node, rewrite_words)
        return _reworded_part(part, version, change)

    def rewrite(payload: bytes) -> bytes:
        if not is_wanted(payload):
            return payload
        head, parts = split_frame(payload)
        return head + b"".join([rewrite_part(it) if is_wanted(it) else it for it in parts])

    return rewrite


def _reworded_part(data: bytes, version: Version, change: Callable[[str], str]) -> bytes:
    part = Reader(data).part(version)
    reword_part(part, change)
    return pack_patch(part) if isinstance(part, Patch) else pack_entry(part, version)
