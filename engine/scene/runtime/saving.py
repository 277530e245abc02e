"""A scene game's checkpoint, and the way from one back to a simulation."""

from typing import Literal

import msgspec

from engine.game import GameContext, History
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.runtime.simulation import InputLog, NotRepeatable, Simulation
from engine.scene.squish.wire import Point
from engine.settings import Settings


class Carryover(msgspec.Struct, array_like=True):
    """Carried into a new simulation, because a client sends these only when they change."""

    away: bool
    direction: Point


class Saved(msgspec.Struct, array_like=True):
    version: Literal[1]
    source_hash: str
    log: InputLog | None  # None for a warm-up, which is not worth the time to play again
    squish_ids: dict[int, int]
    muted: list[int]
    carryover: dict[int, Carryover]
    module_changes: int | None = None
    bots: list[int] = []


def restored(
    loaded: LoadedGame, settings: Settings, saved: Saved, log: InputLog, context: GameContext
) -> Simulation:
    """From its latest dump, if it has one, and the inputs since."""
    name = loaded.game_class.name
    if saved.source_hash not in loaded.source_hashes:
        raise NotRepeatable(f"The source of {name} changed during the match.")
    dump, chunks = context.history if log.chunks else History()
    if dump is None or loaded.pickler is None:
        simulation = Simulation.repeat(loaded.game_class, settings, log, chunks)
    else:
        simulation = loaded.pickler.load(dump, settings)
        simulation.catch_up(log, chunks)
    if saved.module_changes not in (None, loaded.module_changes()):
        raise NotRepeatable(
            f"{name} keeps state in a module or a class, and it did not come back the same. "
            "Keep all state on self."
        )
    return simulation
