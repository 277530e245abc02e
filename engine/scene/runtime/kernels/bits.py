"""Writes the numbers that `BitReader` reads, into words of zeros.

Each function that puts something returns the next place.
"""

from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from engine.jit import kernel
from engine.scene.runtime.kernels.buffers import Rows


@kernel
def bit_length(value: int) -> int:
    length: int = 64 - leading_zeros(value)  # type: ignore[call-arg]
    return length


@kernel
def lowest_bit(mask: int) -> int:
    place: int = trailing_zeros(mask)  # type: ignore[call-arg]
    return place


@kernel
def put_bits(bits: Rows, at: int, value: int, count: int) -> int:
    end = at + count
    word, spare = (end - 1) >> 6, -end & 63
    bits[word] |= value << spare
    carried = value >> 1 >> (63 - spare)
    if carried:
        bits[word - 1] |= carried
    return end


@kernel
def put_unsigned(bits: Rows, at: int, value: int, order: int) -> int:
    value += 1 << order
    return put_bits(bits, at, value, 2 * bit_length(value) - 1 - order)


@kernel
def put_signed(bits: Rows, at: int, value: int, order: int) -> int:
    return put_unsigned(bits, at, 2 * value - 1 if value > 0 else -2 * value, order)


@kernel
def move_section(bits: Rows, count: int, out: Rows, at: int) -> int:
    """Move so many bits to `out` as sized bytes, and leave zeros. `at` counts in bytes."""
    size = length = (count + 7) >> 3
    while size >= 128:
        out[at] = size & 127 | 128
        at, size = at + 1, size >> 7
    out[at] = size
    for word in range((length + 7) >> 3):
        value, bits[word] = bits[word], 0
        for byte in range(8):  # past the end too, which costs less than to ask
            out[at + 1 + 8 * word + byte] = value >> (56 - 8 * byte)
    return at + 1 + length
