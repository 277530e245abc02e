"""Checksums of what a game keeps on itself and on its players, however it is nested.

They must be the same in every process and after a dump. So each is a sum, over values, of a hash of
the value and the path to it, and a library's objects are left out. The walk takes a whole level at
a time, so that where it stops does not depend on the order of a set.
"""

from collections import Counter, deque
from collections.abc import Collection, Iterable
from dataclasses import is_dataclass
from enum import Enum
from types import SimpleNamespace
from typing import Any
from zlib import crc32

from engine.scene.game import SceneGame
from engine.scene.nodes import Node
from engine.scene.players import Player
from engine.scene.teams import Team

MAX_VALUES = 4000  # for each checkpoint. What does not fit counts only by its length
_MAX_DEPTH = 12
_START = slice(1000)  # of a string
_MAX_WHOLE = 2**32  # a larger number may be an `id()` or a `hash()`
_CONTAINERS = (list, tuple, dict, set, frozenset, deque)
_GAMES_OWN = {"settings", "random", "root", "players", "_scene_graph", "_clock", "_listeners"}
_PLAYERS_OWN = {"id", "_names", "color", "camera", "score", "away", "direction", "pointer", "keys"}
_PLAYERS_OWN |= {"_intent", "_progress", "_scene_graph", "_simulation"}
_NODES_OWN = {*vars(Node()), "marked_words", "_cached_edges", "pose_row", "kept_pose"}

_Found = tuple[str, int, Any]  # an attribute's name, the hash of a path from it, and what is there


def attribute_digests(game: SceneGame, players: Iterable[Player]) -> dict[str, int]:
    """By names such as `self.deck` and `player.hand`."""
    level: list[_Found] = [
        (f"self.{name}", 0, it) for name, it in vars(game).items() if name not in _GAMES_OWN
    ]
    for each in players:
        own = vars(each).keys() - _PLAYERS_OWN
        level += ((f"player.{name}", each.id, vars(each)[name]) for name in own)
        level += ((f"player.{name}", each.id, it) for name, it in each._progress.in_use().items())
    sums, room = Counter[str](), MAX_VALUES
    seen: set[int] = set()
    for _ in range(_MAX_DEPTH):
        holders = []
        for name, path, thing in level:
            sums[name] += crc32(_label(thing), path)
            if id(thing) not in seen and (parts := _parts(thing, type(game).__module__)):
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


def _label(thing: object) -> bytes:
    """What a thing is, without its parts."""
    if isinstance(thing, (Node, Player)):
        return b"id %d" % thing.id
    if isinstance(thing, Enum):
        return ascii(thing.name).encode()
    if isinstance(thing, str):  # a `Name` must not take this for the game's own slicing
        return str.__getitem__(thing, _START).encode(errors="replace")
    if isinstance(thing, int):
        return b"%d" % thing if abs(thing) < _MAX_WHOLE else b"large"
    if isinstance(thing, float):
        return thing.hex().encode()
    if isinstance(thing, _CONTAINERS):
        return b"%d parts" % len(thing)
    if isinstance(thing, bytes | bytearray):
        return bytes(thing[_START])
    return b"none" if thing is None else b"object"


def _parts(thing: Any, games_module: str) -> Collection[Any]:
    if isinstance(thing, _CONTAINERS):
        return thing
    if isinstance(thing, Node):  # the graph's digest has the properties of those in the scene
        covered = thing._DEFAULTS if thing.scene_graph else ()
        held = vars(thing)
        return {name: held[name] for name in held if name not in covered and name not in _NODES_OWN}
    if thing is None or isinstance(thing, (str, int, float, Enum, Player, SceneGame, type)):
        return ()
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
        return ((_key(key), part) for key, part in parts.items())
    if isinstance(parts, set | frozenset):
        return ((_key(part), part) for part in parts)
    return ((b"%d/" % index, part) for index, part in enumerate(parts))


def _key(key: object) -> bytes:
    return b",".join(map(_label, key[:4] if isinstance(key, tuple) else [key])) + b"/"
