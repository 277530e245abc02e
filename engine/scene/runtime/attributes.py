"""Checksums of what a game keeps on itself and on its players, however it is nested.

They must be the same in every process and after a dump. So each is a sum, over values, of a hash of
the value and the path to it, and a library's objects are left out. The walk takes a whole level at
a time, so that where it stops does not depend on the order of a set.

A *holder* is a value whose parts may change, such as a list or a node. Any other value is a *leaf*.
A holder's leaves are hashed again only if its parts are no longer the very same objects.
"""

import struct
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from itertools import filterfalse
from operator import is_
from types import NoneType, SimpleNamespace
from typing import Any, NamedTuple
from zlib import crc32

from engine.scene.game import SceneGame
from engine.scene.nodes import Node
from engine.scene.players import Player
from engine.scene.teams import Team

MAX_VALUES = 4000  # for each checkpoint. What does not fit counts only by its length
_MAX_DEPTH = 12
_SHORT = 4  # parts of a tuple. One of no more, that holds only leaves, is a leaf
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

_Found = tuple[str, int, Any]  # an attribute's name, the hash of a path from it, and a holder there
_Opened = tuple[int, Collection[Any]]  # a holder's hash without its parts, and those


class _Summary(NamedTuple):
    contents: tuple[Any, ...]  # its parts, and their keys. They are kept alive, to be compared
    leaves: int  # the sum of their hashes
    holders: list[tuple[int, Any]]  # each with the hash of its key


class AttributeDigests:
    """One simulation's. All that it keeps is a cache, which a dump leaves out."""

    def __init__(self, games_module: str) -> None:
        self._module = games_module
        self._hashers = _ByKind(self._hasher)
        self._openers = _ByKind(self._opener)
        self._summaries: dict[int, _Summary] = {}  # by the id of a holder

    def __reduce__(self) -> tuple[Any, ...]:
        return AttributeDigests, (self._module,)

    def of(self, game: SceneGame, players: Iterable[Player]) -> dict[str, int]:
        """By names such as `self.deck` and `player.hand`."""
        held = vars(game)
        found = [(f"self.{name}", 0, held[name]) for name in held.keys() - _GAMES_OWN]
        for each in players:
            held = vars(each)
            for name in filterfalse(_PLAYERS_OWN.__contains__, held):
                found.append((f"player.{name}", each.id, held[name]))
            for name, it in each._progress.in_use().items():
                found.append((f"player.{name}", each.id, it))
        sums, level = dict.fromkeys(sorted({name for name, _, _ in found}), 0), []
        for name, path, thing in found:
            if (leaf := self._hashers[type(thing)](thing)) is None:
                level.append((name, path, thing))
            else:
                sums[name] += hash((path, leaf))
        self._walk(level, sums)
        return {name: total % _MAX_WHOLE for name, total in sums.items()}

    def _walk(self, level: list[_Found], sums: dict[str, int]) -> None:
        before, self._summaries, openers = self._summaries, {}, self._openers
        room, seen = MAX_VALUES, set[int]()
        for _ in range(_MAX_DEPTH):
            opened, sizes = [], []
            for name, path, thing in level:
                own, parts = openers[type(thing)](thing)
                sums[name] += hash((path, own))
                if parts and id(thing) not in seen:
                    opened.append((name, path, thing, parts))
                    sizes.append(len(parts))
            if not opened:
                return
            largest, level = _largest_that_fits(sizes, room * 2 // 3), []
            for name, path, thing, parts in opened:
                # Two equal tuples may be one object in one process and two in the next.
                if not isinstance(thing, (tuple, frozenset)):
                    seen.add(id(thing))
                if len(parts) <= largest:
                    room -= len(parts)
                    summary = self._summary(parts, before.get(id(thing)))
                    self._summaries[id(thing)] = summary
                    sums[name] += hash((path, 0, summary.leaves))
                    for key, part in summary.holders:
                        level.append((name, hash((path, key)), part))

    def _summary(self, parts: Collection[Any], old: _Summary | None) -> _Summary:
        is_dict, is_set = isinstance(parts, dict), isinstance(parts, (set, frozenset))
        values = parts.values() if isinstance(parts, dict) else parts
        contents = (is_dict, is_set, *values, *(parts if is_dict else ()))
        if old and len(contents) == len(old.contents) and all(map(is_, contents, old.contents)):
            return old
        hashers, leaves, holders = self._hashers, 0, []
        keys: Iterable[Any] = range(len(parts))
        if is_dict or is_set:
            keys = [hashers[type(each)](each) for each in parts]
            if None in keys:  # it is never reused, since a node's id may change
                keys, contents = map(self._key, parts), ()
        for key, part in zip(keys, values, strict=True):
            if (leaf := hashers[type(part)](part)) is None:
                holders.append((key, part))
            else:
                leaves += hash((key, leaf))
        return _Summary(contents, leaves, holders)

    def _key(self, key: Any) -> int:
        leaf: int | None = self._hashers[type(key)](key)
        if leaf is not None:
            return leaf
        if isinstance(key, tuple):
            return hash(tuple(map(self._key, key[:_SHORT])))
        return key.id if isinstance(key, Node) else 0

    def _hasher(self, kind: type) -> Callable[[Any], int | None]:
        """It gives a leaf's hash, or None for a holder."""
        if issubclass(kind, Player):
            return lambda thing: crc32(b"id %d" % thing.id)
        if issubclass(kind, Enum):
            return lambda thing: crc32(ascii(thing.name).encode())
        if issubclass(kind, str):  # a `Name` must not take this for the game's own slicing
            return lambda thing: crc32(str.__getitem__(thing, _START).encode("utf-8", "replace"))
        if issubclass(kind, int):
            return lambda thing: crc32(b"%d" % thing if abs(thing) < _MAX_WHOLE else b"large")
        if issubclass(kind, float):
            return lambda thing: crc32(_FLOAT.pack(thing))
        if issubclass(kind, bytes):
            return lambda thing: crc32(thing[_START])
        if issubclass(kind, tuple):
            return self._short_tuple
        if issubclass(kind, (*_CONTAINERS, Node, bytearray)) or self._has_state(kind):
            return lambda _: None
        return lambda _: int(kind is NoneType)

    def _short_tuple(self, parts: tuple[Any, ...]) -> int | None:
        """One that holds a tuple is a holder, so the work on a leaf is bounded."""
        if len(parts) > _SHORT:
            return None
        hashes = []
        for each in parts:
            if isinstance(each, tuple) or (leaf := self._hashers[type(each)](each)) is None:
                return None
            hashes.append(leaf)
        return hash(tuple(hashes))

    def _has_state(self, kind: Any) -> bool:
        if issubclass(kind, (SceneGame, type)):
            return False
        if is_dataclass(kind):
            return True
        if self._module.startswith("engine."):
            is_own = kind.__module__ == self._module
        else:
            is_own = kind.__module__.partition(".")[0] == self._module.partition(".")[0]
        # Whatever a class leaves out of its dump, such as a cache, is no part of its state.
        dumps_all = kind.__getstate__ is object.__getstate__
        return dumps_all and (is_own or kind in (SimpleNamespace, Team))

    def _opener(self, kind: type) -> Callable[[Any], _Opened]:
        if issubclass(kind, _CONTAINERS):
            return lambda thing: (len(thing), thing)
        if issubclass(kind, bytearray):
            return lambda thing: (crc32(thing[_START]), ())
        if issubclass(kind, Node):
            return partial(_open_node, _NODES_OWN.union(kind._DEFAULTS))
        slots = (name for each in kind.__mro__ for name in getattr(each, "__slots__", ()))
        return partial(_open_object, [name for name in slots if not name.startswith("__")])


class _ByKind(dict[type, Any]):
    def __init__(self, make: Callable[[type], Any]) -> None:
        self._make = make

    def __missing__(self, kind: type) -> Any:
        made = self[kind] = self._make(kind)
        return made


def _open_node(own_and_properties: set[str], node: Node) -> _Opened:
    """The graph's digest has the properties of those in the scene."""
    held, left_out = node.__dict__, own_and_properties if node.scene_graph else _NODES_OWN
    if left_out.issuperset(held):
        return node.id, ()
    return node.id, {name: held[name] for name in filterfalse(left_out.__contains__, held)}


def _open_object(slots: list[str], thing: object) -> _Opened:
    held = getattr(thing, "__dict__", {})
    return 0, {name: getattr(thing, name, None) for name in slots} | held if slots else held


def _largest_that_fits(sizes: list[int], room: int) -> int:
    """The smallest come first, and those of one size are all taken or all left."""
    if sum(sizes) <= room:
        return room
    largest = 0
    for size, count in sorted(Counter(sizes).items()):
        if (room := room - size * count) < 0:
            break
        largest = size
    return largest
