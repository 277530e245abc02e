"""How a kernel is compiled."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from engine import unboxing

F = TypeVar("F", bound=Callable[..., Any])

# Nothing allocates, so arrays need no reference counts (_nrt), which cost more than the game does.
# Nothing divides by zero, so that needs no check either.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# Widens a narrow field, since a kernel is compiled again for each type that it is called with.
wide: Callable[[Any], Any] = np.int64


def kernel(function: F) -> F:
    """Let compiled code call a function. It is compiled into the entry points that reach it.

    It is always inlined, since a call would copy every field of every array that it is given.
    """
    register_jitable(**OPTIONS, forceinline=True)(function)
    return function


class Compiler:
    """Compiles the entry points of kernels that are made from these modules, or loads them."""

    def __init__(self, *sources: ModuleType) -> None:
        self.sources = (*sources, unboxing, sys.modules[__name__])
        text = "".join(map(inspect.getsource, self.sources))
        text += repr(vars(numba.config)["BOUNDSCHECK"])
        self.version = hashlib.blake2b(text.encode(), digest_size=8).hexdigest()

    def compile(self, function: F, *example: object) -> F:
        """Compile a function for arguments like these, whose types it then does not check."""
        # Numba names a cache file after its function, and notices neither a change in another file
        # nor bounds checking. With both in the name, a stale file is never found.
        function.__qualname__ += f"_{self.version}"
        dispatcher = numba.njit(cache=True, **OPTIONS)(function)
        # Working out the types on each call would cost more than stepping a small world.
        return cast(F, dispatcher.compile(tuple(map(unboxing.type_of, example))))
