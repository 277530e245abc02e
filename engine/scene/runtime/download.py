"""Turns the rows that a game offers its host into cells that hold no name."""

from collections.abc import Iterable
from numbers import Real

import msgspec

from engine.content import Cell
from engine.scene.names import Name, reference
from engine.scene.players import Player
from engine.scene.runtime.simulation import Simulation

MAX_DOWNLOAD_BYTES = 8 << 20  # 250 players' answers to 100 questions take about 1 MiB


def offered_rows(simulation: Simulation, source: str) -> bytes | None:
    """As msgpack. `source` is the game's text, as for `Names.recorded`."""
    if not (make := vars(simulation.game).get("_offered_csv")):
        return None
    names = simulation.names

    def stored(cell: object) -> Cell:
        if isinstance(cell, Player):
            return names.current[cell.id] if cell.id in names.bots else reference(cell.id)
        if isinstance(cell, Real) and not isinstance(cell, bool):
            return int(float(cell)) if float(cell).is_integer() else float(cell)
        text = "" if cell is None else format(cell) if isinstance(cell, Name) else str(cell)
        return names.recorded(text, source)

    with names:
        rows = [[stored(cell) for cell in _cells(row)] for row in make()]
    if len(data := msgspec.msgpack.encode(rows)) > MAX_DOWNLOAD_BYTES:
        raise ValueError(f"The rows for offer_csv can take at most {MAX_DOWNLOAD_BYTES >> 20} MiB.")
    return data


def _cells(row: object) -> Iterable[object]:
    if not isinstance(row, list | tuple):
        raise TypeError(f"Each row for offer_csv is a list of cells, not {row!r}.")
    return row
