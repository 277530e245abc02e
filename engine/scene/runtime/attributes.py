"""Checksums of what a game keeps on itself and on its players, however it is nested.

They must be the same in every process and after a dump. So each is a sum, over values, of a hash of
the value and the path to it, and a library's objects are left out. The walk takes a whole level at
a time, so that where it stops does not depend on the order of a set.

A *holder* is a value whose parts may change, such as a list. Any other value is a *leaf*. A node is
a leaf, known by its id, and also a holder if it has more than the graph's digest covers.
A holder's leaves are hashed again only if its parts are no longer the very same objects.
"""

import struct
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from itertools import filterfalse
from operator import attrgetter, is_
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
_PLAYERS_OWN = {"score", "_simulation"}
_TEAMS_OWN = {"name", "id", "look", "color", "_chosen_color", "_members"}
_NODES_OWN = {*Node.__slots__, *Node._DEFAULTS, "marked_words", "_may_be_bent"}
_where = attrgetter("id", "scene_graph")

_Found = tuple[str, int, Any]  # an attribute's name, the hash of a path from it, and a holder there
_Opened = tuple[int, Collection[Any]]  # a holder's hash without its parts, and those


class _Summary(NamedTuple):
    contents: tuple[Any, ...]  # its parts, and their keys. They are kept alive, to be compared
    leaves: int  # the sum of their hashes
    holders: list[tuple[int, Any]]  # each with the hash of its key
    nodes: list[Node]  # among its leaves
    glance: list[Any]  # at those


class AttributeDigests:
    """One simulation's. All that it keeps is a cache, which a dump leaves out."""

    def __init__(self, games_module: str) -> None:
        self._module = games_module
        self._hashers = _ByKind(self._hasher)
        self._openers = _ByKind(self._opener)
        self._summaries: dict[int, _Summary] = {}  # by the id of a holder
        self._met: list[Node] = []  # those that the hashers came to

    def __reduce__(self) -> tuple[Any, ...]:
        return AttributeDigests, (self._module,)

    def of(
        self, game: SceneGame, players: Iterable[Player], teams: Iterable[Team]
    ) -> dict[str, int]:
        """By names such as `self.deck` and `player.hand`."""
        held = vars(game)
        found = [(f"self.{name}", 0, held[name]) for name in held.keys() - _GAMES_OWN]
        for each in players:
            held = vars(each)
            for name in filterfalse(_PLAYERS_OWN.__contains__, held):
                found.append((f"player.{name}", each.id, held[name]))
            for name, it in each._progress.in_use().items():
                found.append((f"player.{name}", each.id, it))
        for team in teams:
            held = vars(team)
            found += ((f"team.{name}", team.id, held[name]) for name in held.keys() - _TEAMS_OWN)
        sums, level = dict.fromkeys(sorted({name for name, _, _ in found}), 0), []
        for name, path, thing in found:
            if (leaf := self._hashers[type(thing)](thing)) is None:
                level.append((name, path, thing))
            else:
                sums[name] += hash((path, leaf))
            if self._met:
                level += [(name, key, node) for key, node in self._take_met(path, [])]
        self._walk(level, sums)
        return {name: total % _MAX_WHOLE for name, total in sums.items()}

    def _walk(self, level: list[_Found], sums: dict[str, int]) -> None:
        before, self._summaries, openers = self._summaries, {}, self._openers
        room, seen = MAX_VALUES, set[int]()
        for _ in range(_MAX_DEPTH):
            opened, sizes = [], []
            for name, path, thing in level:
                own, parts = openers[type(thing)](thing)
                sums[name] += own and hash((path, own))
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
        if (
            old
            and len(contents) == len(old.contents)
            and all(map(is_, contents, old.contents))
            and (not old.nodes or old.glance == _glance(old.nodes))
        ):
            return old
        hashers, met, leaves, holders, nodes = self._hashers, self._met, 0, [], list[Node]()
        keys: Iterable[int] = map(self._key, parts) if is_dict or is_set else range(len(parts))
        for key, part in zip(keys, values, strict=True):
            if (leaf := hashers[type(part)](part)) is None:
                holders.append((key, part))
            else:
                leaves += hash((key, leaf))
            if met:
                holders += self._take_met(key, nodes)
        return _Summary(contents, leaves, holders, nodes, _glance(nodes))

    def _take_met(self, key: int, nodes: list[Node]) -> list[tuple[int, Node]]:
        """Move them to `nodes`. Returns those that are holders, each with a key of its own."""
        met = self._met
        holders = [(hash((key, it.id)), it) for it in met if self._openers[type(it)](it)[1]]
        nodes += met
        met.clear()
        return holders

    def _key(self, key: Any) -> int:
        leaf: int | None = self._hashers[type(key)](key)
        if leaf is not None:
            return leaf
        return hash(tuple(map(self._key, key[:_SHORT]))) if isinstance(key, tuple) else 0

    def _hasher(self, kind: type) -> Callable[[Any], int | None]:
        """It gives a leaf's hash, or None for a holder."""
        if issubclass(kind, Node):
            return self._meet
        if issubclass(kind, Team):
            return hash
        if issubclass(kind, Player):
            return lambda thing: crc32(b"id %d" % thing.id)
        if issubclass(kind, Enum):
            return lambda thing: crc32(ascii(thing.name).encode())
        if issubclass(kind, str):  # a `Name` must not take this for the game's own slicing
            return lambda thing: crc32(str.__getitem__(thing, _START).encode("utf-8", "replace"))
        if issubclass(kind, int):
            return lambda thing: _MAX_WHOLE + thing if abs(thing) < _MAX_WHOLE else 0
        if issubclass(kind, float):
            return lambda thing: crc32(_FLOAT.pack(thing))
        if issubclass(kind, bytes):
            return lambda thing: crc32(thing[_START])
        if issubclass(kind, tuple):
            return self._short_tuple
        if issubclass(kind, (*_CONTAINERS, bytearray)) or self._has_state(kind):
            return lambda _: None
        return lambda _: int(kind is NoneType)

    def _meet(self, node: Node) -> int:
        self._met.append(node)
        return node.id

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
        return dumps_all and (is_own or kind is SimpleNamespace)

    def _opener(self, kind: type) -> Callable[[Any], _Opened]:
        if issubclass(kind, _CONTAINERS):
            return lambda thing: (len(thing), thing)
        if issubclass(kind, bytearray):
            return lambda thing: (crc32(thing[_START]), ())
        if issubclass(kind, Node):
            return partial(_open_node, _NODES_OWN.union(kind._DEFAULTS, kind._INTERNALS))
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
        return 0, ()
    return 0, {name: held[name] for name in filterfalse(left_out.__contains__, held)}


def _glance(nodes: list[Node]) -> list[Any]:
    """It differs once any of them has a new id, or has become a holder."""
    return [*map(_where, nodes), *map(len, map(vars, nodes))]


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
