"""Teaches pickle what a running scene holds: lambdas, closures and sets of players.

cloudpickle would give each closure its own copy of a variable that several share, and would replace
the `__builtins__` through which a game imports the modules beside it.
"""

import marshal
import pickle
import struct
import sys
from collections.abc import Iterable, Mapping
from importlib import import_module
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from engine.scene import Player

_FUNCTION_STATE = ("__defaults__", "__kwdefaults__", "__dict__", "__name__", "__qualname__")
_LOAD_SHARED = pickle.BININT + b"%b" + pickle.BINPERSID + pickle.MEMOIZE + pickle.POP
_TAUGHT = Player, MethodType, FunctionType, CellType, CodeType, ModuleType

Shared = Mapping[int, tuple[int, object]]  # by `id`: a thing's number, and the thing


class ScenePickler(pickle.Pickler):
    def __init__(self, file: Any, modules: Iterable[ModuleType], shared: Shared) -> None:
        """`modules` are the game's own, which `sys.modules` loses when the game is saved again.

        `shared` things are referred to and not copied. `persistent_load` gets their numbers.
        """
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._modules = {each.__name__: each for each in modules}
        # `persistent_id` would be a call for every object and number. So the pickle starts by
        # having each of those things loaded and memoized, and then refers to them as to any other.
        self.memo = {id(it): (index, it) for index, (_, it) in enumerate(shared.values())}
        file.write(b"".join(_LOAD_SHARED % struct.pack("<i", it) for it, _ in shared.values()))

    def reducer_override(self, thing: Any) -> Any:
        """Whatever may lead back to a thing is set only once that thing exists."""
        if not isinstance(thing, _TAUGHT):
            return NotImplemented
        match thing:
            case Player():  # a set needs its hash, which is its id, before the rest is loaded
                return _player, (type(thing), thing.id), thing.__getstate__()
            case MethodType():
                return _method, (thing.__func__, thing.__self__)
            case FunctionType() if "<" in thing.__qualname__ or thing.__module__ in self._modules:
                name = thing.__globals__["__name__"]
                parts = thing.__code__, self._modules.get(name) or sys.modules[name]
                state = {each: getattr(thing, each) for each in _FUNCTION_STATE}
                return _function, (*parts, thing.__closure__), state, None, None, _set
            case CellType():
                state = {} if thing == CellType() else {"cell_contents": thing.cell_contents}
                return _cell, (), state, None, None, _set
            case CodeType():
                return marshal.loads, (marshal.dumps(thing),)
            case ModuleType():
                return import_module, (thing.__name__,)
        return NotImplemented


def _player(kind: type[Player], number: int) -> Player:
    player = kind.__new__(kind)
    player.id = number
    return player


def _method(function: FunctionType, owner: object) -> MethodType:
    return MethodType(function, owner)


def _function(
    code: CodeType, module: ModuleType, cells: tuple[CellType, ...] | None
) -> FunctionType:
    return FunctionType(code, vars(module), closure=cells)


def _cell() -> CellType:
    return CellType()


def _set(thing: object, state: dict[str, Any]) -> None:
    for name, value in state.items():
        setattr(thing, name, value)
