"""Seeded randomness. A number depends on the seed and a key alone, so there is little to save."""

import numpy as np

from engine.arena.kernels.world import Row
from engine.jit import kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # these three are SplitMix64's
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@kernel
def uniform_at(seed: int, key: int) -> float:
    """A number from 0 up to 1."""
    bits = np.uint64(seed) + np.uint64(key) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return float(bits >> np.uint64(11)) / 2.0**53


@kernel
def next_uniform(params: Row, state: Row) -> float:
    """The next number of the match's sequence. Its keys are negative, since orbs use the others."""
    state.draws += 1
    return uniform_at(params.seed, -state.draws)
