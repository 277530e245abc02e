"""A worker's counters. Each renewal of its lease stores them, for the admin and /metrics."""

import msgspec

from lobbies.models import Worker


class Stats(msgspec.Struct):
    version: int = 1  # of its messages on the layer; the first had no such field
    ticks: int = 0
    tick_seconds: float = 0.0
    late_ticks: int = 0  # that came after one or more were missed
    failovers: int = 0  # lobbies taken over from a worker that died
    failed_lobbies: int = 0  # closed by an error, a game that is too slow, or a bad checkpoint
    unsaved_lobbies: int = 0  # waiting for the database
    extra_load: int = 0  # what its scene games cost, beyond the load of their members
    tasks: int = 0  # on its event loop


running_here: dict[str, Stats] = {}  # by worker; an embedded one renews its lease too seldom


def stats_of(worker: Worker) -> Stats:
    return running_here.get(worker.id) or msgspec.convert(worker.stats, Stats)
