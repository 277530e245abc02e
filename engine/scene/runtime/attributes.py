"""Checksums of what a game keeps on itself and on its players, however it is nested.

They must be the same in every process and after a dump. So each is a sum, over values, of a hash of
the value and the path to it, and a library's objects are left out. The walk takes a whole level at
a time, so that where it stops does not depend on the order of a set.
"""

import struct
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from types import NoneType, SimpleNamespace
from typing import Any
from zlib import crc32

from engine.scene.game import SceneGame
from engine.scene.nodes import Node
from engine.scene.players import Player
from engine.scene.teams import Team

MAX_VALUES = 4000  # for each checkpoint. What does not fit counts only by its length
_MAX_DEPTH = 12
_INDEXES = [b"%d/" % index for index in range(MAX_VALUES)]
_FLOAT = struct.Struct("<d")
_START = slice(1000)  # of a string
_MAX_WHOLE = 2**32  # a larger number may be an `id()` or a `hash()`
_CONTAINERS = (list, tuple, dict, set, frozenset, deque)
_GAMES_OWN = {"settings", "random", "root", "players", "_scene_graph", "_clock", "_listeners"}
_PLAYERS_OWN = {"id", "_names", "color", "camera", "score", "away", "direction", "pointer", "keys"}
_PLAYERS_OWN |= {"_intent", "_progress", "_scene_graph", "_simulation"}
_NODES_OWN = {
    *vars(Node()),
    "marked_words",
    "_cached_edges",
    "_may_be_bent",
    "pose_row",
    "kept_pose",
}

_Found = tuple[str, int, Any]  # an attribute's name, the hash of a path from it, and what is there
_Reading = tuple[Callable[[Any], bytes], bool]


def attribute_digests(game: SceneGame, players: Iterable[Player]) -> dict[str, int]:
    """By names such as `self.deck` and `player.hand`."""
    level: list[_Found] = [
        (f"self.{name}", 0, it) for name, it in vars(game).items() if name not in _GAMES_OWN
    ]
    for each in players:
        own = vars(each).keys() - _PLAYERS_OWN
        level += ((f"player.{name}", each.id, vars(each)[name]) for name in own)
        level += ((f"player.{name}", each.id, it) for name, it in each._progress.in_use().items())
    sums, room = dict.fromkeys((name for name, _, _ in level), 0), MAX_VALUES
    games_module = type(game).__module__
    seen: set[int] = set()
    for _ in range(_MAX_DEPTH):
        holders = []
        for name, path, thing in level:
            label, may_hold = _reading(type(thing))
            sums[name] += crc32(label(thing), path)
            if may_hold and id(thing) not in seen and (parts := _parts(thing, games_module)):
                holders.append((name, path, thing, parts))
        # Two equal tuples may be one object in one process and two in the next.
        seen.update(id(it) for _, _, it, _ in holders if not isinstance(it, tuple | frozenset))
        largest = _largest_that_fits([len(parts) for *_, parts in holders], room * 2 // 3)
        level = [
            (name, crc32(step, path), part)
            for name, path, _, parts in holders
            if len(parts) <= largest
            for step, part in _steps(parts)
        ]
        room -= len(level)
    return dict(sorted(sums.items()))


def _largest_that_fits(sizes: list[int], room: int) -> int:
    """The smallest come first, and those of one size are all taken or all left."""
    largest = 0
    for size, count in sorted(Counter(sizes).items()):
        if (room := room - size * count) < 0:
            break
        largest = size
    return largest


def _read(kind: type) -> _Reading:
    """How to say what a thing is without its parts, and whether it may have any."""
    if issubclass(kind, (Node, Player)):
        return lambda thing: b"id %d" % thing.id, issubclass(kind, Node)
    if issubclass(kind, Enum):
        return lambda thing: ascii(thing.name).encode(), False
    if issubclass(kind, str):  # a `Name` must not take this for the game's own slicing
        return lambda thing: str.__getitem__(thing, _START).encode("utf-8", "replace"), False
    if issubclass(kind, int):
        return lambda thing: b"%d" % thing if abs(thing) < _MAX_WHOLE else b"large", False
    if issubclass(kind, float):
        return _FLOAT.pack, False
    if issubclass(kind, _CONTAINERS):
        return lambda thing: b"%d parts" % len(thing), True
    if issubclass(kind, (bytes, bytearray)):
        return lambda thing: bytes(thing[_START]), False
    if kind is NoneType:
        return lambda _: b"none", False
    return lambda _: b"object", not issubclass(kind, (SceneGame, type))


_reading: Callable[[type], _Reading] = lru_cache(maxsize=256)(_read)


def _parts(thing: Any, games_module: str) -> Collection[Any]:
    if isinstance(thing, _CONTAINERS):
        return thing
    if isinstance(thing, Node):  # the graph's digest has the properties of those in the scene
        held = vars(thing)
        names = held.keys() - _NODES_OWN
        names.difference_update(thing._DEFAULTS if thing.scene_graph else ())
        return {name: held[name] for name in names}
    kind: Any = type(thing)
    if not (is_dataclass(kind) or kind in (SimpleNamespace, Team) or _is_own(kind, games_module)):
        return ()
    # Whatever a class leaves out of its dump, such as a cache, is no part of its state.
    if kind.__getstate__ is not object.__getstate__ and not is_dataclass(kind):
        return ()
    slots = (name for each in kind.__mro__ for name in getattr(each, "__slots__", ()))
    held = {name: getattr(thing, name, None) for name in slots if not name.startswith("__")}
    return held | getattr(thing, "__dict__", {})


def _is_own(kind: type, games_module: str) -> bool:
    if games_module.startswith("engine."):
        return kind.__module__ == games_module
    return kind.__module__.partition(".")[0] == games_module.partition(".")[0]


def _steps(parts: Collection[Any]) -> Iterable[tuple[bytes, Any]]:
    if isinstance(parts, dict):
        return zip(map(_key, parts), parts.values(), strict=True)
    if isinstance(parts, (set, frozenset)):
        return zip(map(_key, parts), parts, strict=True)
    return zip(_INDEXES, parts, strict=False)


def _key(key: object) -> bytes:
    if isinstance(key, tuple):
        return b",".join([_reading(type(each))[0](each) for each in key[:4]]) + b"/"
    return _reading(type(key))[0](key) + b"/"
