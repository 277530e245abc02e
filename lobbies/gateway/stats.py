"""A web process's counters, for /metrics."""

import msgspec


class Stats(msgspec.Struct):
    sockets: int = 0
    sent_bytes: int = 0
    resyncs: int = 0  # sockets restarted from a keyframe after a gap or a slow spell
