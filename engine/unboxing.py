"""Lets kernels unbox a named tuple of arrays once, and not on every call.

Unboxing reads two or three objects for each array. For the thirty that a scene's frames use, once
those have left the processor's cache, that costs a fifth of the call.
"""

from typing import Any

import numba
from numba.core import cgutils
from numba.core.boxing import unbox_tuple
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox

_BYTES = 2048  # about 60 for each array
_BUFFER = numba.typeof(bytearray())


class Unboxed(bytearray):
    """The last field of such a tuple. Each tuple needs a new one, so never `_replace` a field."""

    def __init__(self) -> None:
        super().__init__(_BYTES)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """A copy belongs to other arrays."""
        return Unboxed, ()


class _OnceUnboxed(numba.types.NamedTuple):
    pass


register_model(_OnceUnboxed)(models.TupleModel)
typeof_impl.register(Unboxed)(lambda *_: numba.types.none)


def type_of(argument: Any) -> Any:
    kind = numba.typeof(argument)
    if isinstance(argument, tuple) and isinstance(argument[-1], Unboxed):
        return _OnceUnboxed(kind.types, kind.instance_class)  # type: ignore[no-untyped-call]
    return kind


@unbox(_OnceUnboxed)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, given: Any, c: Any) -> Any:
    """The `Unboxed` holds whether it has been filled, and then the tuple as kernels take it."""
    layout = c.context.get_value_type(numba.types.Tuple([numba.int64, kind]))
    assert c.context.get_abi_sizeof(layout) <= _BYTES
    buffer = c.unbox(_BUFFER, c.pyapi.tuple_getitem(given, len(kind) - 1))
    start = c.context.make_array(_BUFFER)(c.context, c.builder, buffer.value).data
    buffer.cleanup()
    kept = c.builder.bitcast(start, layout.as_pointer())
    filled, value = (cgutils.gep_inbounds(c.builder, kept, 0, field) for field in range(2))
    with cgutils.if_zero(c.builder, c.builder.load(filled)):
        native = unbox_tuple(kind, given, c)
        c.builder.store(native.value, value)
        c.builder.store(c.builder.zext(c.builder.not_(native.is_error), layout.elements[0]), filled)
        if native.cleanup:
            native.cleanup()
    return NativeValue(c.builder.load(value), cgutils.is_null(c.builder, c.builder.load(filled)))
