"""Bounds what a crowd of readers costs the process that also runs the games."""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache

FRESH_PER_SECOND = 4  # of one page: more than a person can ask for, and a twentieth of a core


@lru_cache(maxsize=1)
def _drawn_in(second: int) -> defaultdict[Hashable, list[str]]:
    return defaultdict(list)


def rationed(page: Hashable, draw: Callable[[], str]) -> str:
    """Fresh on a quiet server. On a busy one, the latest copy from this second."""
    copies = _drawn_in(int(time.monotonic()))[page]
    if len(copies) < FRESH_PER_SECOND:
        copies.append(draw())
    return copies[-1]
