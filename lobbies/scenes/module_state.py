"""What a game's modules hold outside any match: classes, functions, constants and variables.

A dump refers to these things and does not copy them, so it is true only while they are as they
were loaded.
"""

import gc
import pickle
from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from enum import Enum, EnumType
from io import IOBase
from itertools import chain
from operator import is_
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any
from zlib import crc32

from engine.scene import Node, Player

Place = tuple[str | int, ...]  # a module's name, and then names and positions

_PLAIN = (str, int, float, bool, bytes, type(None))
_MUTABLE = (list, dict, set, deque, bytearray)
_CODE = (ModuleType, type, FunctionType)
_UNSEEN = {"state": None}  # the parts of something that changes in ways that cannot be seen


class ModuleState:
    def __init__(self, modules: Iterable[ModuleType]) -> None:
        """Make it before any match has run on the modules."""
        roots: dict[Place, Any] = {(each.__name__,): each for each in modules}
        self._names = {each.__name__ for each in roots.values()}
        self.things = dict(self._walk(roots))
        self.first_checksum = self._checksum(roots)
        # Containers are compared in one call, so that a long word list costs next to nothing.
        self._containers = {at: it for at, it in self.things.items() if isinstance(it, _MUTABLE)}
        self._copies = {at: copy(it) for at, it in self._containers.items()}
        self._watched = {
            at: parts
            for at, it in self.things.items()
            if not isinstance(it, (*_MUTABLE, tuple, frozenset))
            and (parts := self._parts(it)).keys() != {"__dict__"}  # which is a container
        }
        self.can_be_watched = not any(_equal(each, _UNSEEN) for each in self._watched.values())
        # Most of what is watched is code, which is looked into only if it refers to something new.
        self._objects = [at for at in self._watched if not isinstance(self.things[at], _CODE)]
        code = [it for it in self.things.values() if isinstance(it, _CODE) and self._is_own(it)]
        self._namespaces = list(map(vars, code))
        self._functions = [each for each in code if isinstance(each, FunctionType)]
        self._cells = [cell for each in self._functions for cell in each.__closure__ or ()]
        self._referred = self._referred_to()

    def changes(self) -> int:
        """A checksum of whatever differs from when it was loaded, or 0 if nothing does."""
        changed: dict[Place, Any] = {}
        if not _equal(self._containers, self._copies):
            containers = self._containers.items()
            changed = {at: it for at, it in containers if not _equal(it, self._copies[at])}
        referred = self._referred_to()
        is_same = len(referred) == len(self._referred) and all(map(is_, referred, self._referred))
        count = len(changed)
        for at in self._objects if is_same else self._watched:
            before, parts = self._watched[at], self._parts(self.things[at])
            for key in before | parts:
                old, new = before.get(key, ...), parts.get(key, ...)
                if not (old is new or (type(old) in _PLAIN and _equal(old, new))):
                    changed[*at, key] = new
        if len(changed) == count:  # then anything new is Python's own
            self._referred = referred
        return (self._checksum(changed) or 1) if changed else 0

    def _referred_to(self) -> list[object]:
        names = chain.from_iterable(self._namespaces)
        values = chain.from_iterable(each.values() for each in self._namespaces)
        return [*names, *values, *gc.get_referents(*self._functions, *self._cells)]

    def _is_own(self, code: Any) -> bool:
        return (code.__name__ if isinstance(code, ModuleType) else code.__module__) in self._names

    def _checksum(self, roots: dict[Place, Any]) -> int:
        found = self._walk(roots, every_value=True)
        values = [(at, it if type(it) in _PLAIN else type(it).__name__) for at, it in found]
        return crc32(ascii(values).encode())

    def _walk(
        self, roots: dict[Place, Any], *, every_value: bool = False
    ) -> Iterator[tuple[Place, Any]]:
        """Of plain values it wants only the strings that have a name, which `is` may compare."""
        waiting, seen = deque(roots.items()), {}
        while waiting:
            at, thing = waiting.popleft()
            if type(thing) in _PLAIN:
                if every_value or (isinstance(thing, str) and isinstance(at[-1], str)):
                    yield at, thing
            elif id(thing) not in seen:
                seen[id(thing)] = thing  # kept alive, so that nothing else gets its id
                yield at, thing
                waiting += (((*at, key), part) for key, part in self._parts(thing).items())

    def _parts(self, thing: Any) -> dict[Any, Any]:
        """What something holds, by name or position."""
        match thing:
            case str() | Enum() | EnumType():
                return {}
            case dict():
                return dict(enumerate(each for pair in thing.items() for each in pair))
            case list() | tuple() | deque() | bytearray():
                return dict(enumerate(thing))
            case set() | frozenset():
                return dict(enumerate(sorted(thing, key=repr)))
            case Node():
                return dict(enumerate([thing.id, *thing.property_values()]))
            case Player():
                return {"id": thing.id}
            case ModuleType() | type() if self._is_own(thing):
                return _named(thing)
            case FunctionType() if self._is_own(thing):
                cells = [
                    each.cell_contents for each in thing.__closure__ or () if each != CellType()
                ]
                held = [thing.__defaults__, thing.__kwdefaults__, *cells]
                return dict(enumerate(held)) | _named(thing)
        if type(thing).__module__ in self._names or isinstance(thing, SimpleNamespace):
            slots = (
                name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ())
            )
            parts = {name: getattr(thing, name, None) for name in slots}
            return parts | ({"__dict__": vars(thing)} if hasattr(thing, "__dict__") else {})
        return _foreign_parts(thing)


def _named(thing: object) -> dict[str, Any]:
    """Without what Python adds as it goes: its caches, and modules as they are imported."""
    named = vars(thing).items()
    return {name: it for name, it in named if not (name[:2] == "__" or isinstance(it, ModuleType))}


def _foreign_parts(thing: object) -> dict[str, Any]:
    """A library's object, such as a `Random` or an array, is seen through its pickle."""
    if callable(thing) or hasattr(type(thing), "__get__") or isinstance(thing, ModuleType):
        return {}
    try:
        return {"state": pickle.dumps(thing)}
    except Exception:
        is_closed = isinstance(thing, IOBase) and thing.closed
        return _UNSEEN if isinstance(thing, Iterator) and not is_closed else {}


def _equal(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except ValueError:  # arrays will not say
        return False
