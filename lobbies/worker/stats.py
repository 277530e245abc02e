"""A worker's counters. They ride on its heartbeat to the admin and to /metrics."""

import msgspec


class Stats(msgspec.Struct):
    ticks: int = 0
    tick_seconds: float = 0.0
    late_ticks: int = 0  # that had missed a slot of the grid
    failovers: int = 0  # lobbies taken over from a worker that died
    failed_lobbies: int = 0  # closed by an exception or a bad checkpoint
    unsaved_lobbies: int = 0  # waiting for the database
    tasks: int = 0  # on its event loop
