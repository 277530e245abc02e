"""Whatever a tick reads keeps its attributes in slots.

Before Python 3.13, those in an object's own dict are slow to read for good once it has been dumped.
"""

from typing import Any

State = tuple[dict[str, Any] | None, dict[str, Any]]  # its dict and its slots, as pickle takes them


def state_without(thing: object, *caches: str) -> State:
    """For `__getstate__`. The slots that are named come back as None."""
    state: Any = object.__getstate__(thing)
    return state[0], state[1] | dict.fromkeys(caches)
