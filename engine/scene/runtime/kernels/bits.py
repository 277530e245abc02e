"""Writes the numbers that `BitReader` reads, into zeros. Each function returns the next place."""

from engine.jit import kernel
from engine.scene.runtime.kernels.buffers import Rows


@kernel
def put_bits(bits: Rows, at: int, value: int, count: int) -> int:
    end = at + count
    value <<= -end & 7
    byte = (end - 1) >> 3
    while value:
        bits[byte] |= value & 255
        value, byte = value >> 8, byte - 1
    return end


@kernel
def put_unsigned(bits: Rows, at: int, value: int, order: int) -> int:
    value += 1 << order
    zeros = 0
    while value >> (order + zeros + 1):
        zeros += 1
    return put_bits(bits, at, value, 2 * zeros + 1 + order)


@kernel
def put_signed(bits: Rows, at: int, value: int, order: int) -> int:
    return put_unsigned(bits, at, 2 * value - 1 if value > 0 else -2 * value, order)


@kernel
def put_varint(out: Rows, at: int, value: int) -> int:
    """Unlike the others, it counts in bytes."""
    while value >= 128:
        out[at] = value & 127 | 128
        at, value = at + 1, value >> 7
    out[at] = value
    return at + 1
