"""What the loader gives the engine of an author's game."""

from dataclasses import dataclass
from typing import Protocol

from engine.scene.game import SceneGame
from engine.scene.runtime.simulation import Simulation
from engine.settings import Settings


class Pickler(Protocol):
    """Dumps one game's simulations, which takes more than the engine may import."""

    def dump(self, simulation: Simulation) -> bytes: ...

    def load(self, dump: bytes, settings: Settings) -> Simulation: ...

    def module_changes(self) -> int:
        """A checksum of what the game has changed in its modules and classes."""


@dataclass(frozen=True)
class LoadedGame:
    """A game's class, with the hash of its file and the address of its assets."""

    game_class: type[SceneGame]
    source_hash: str = ""
    bundle_url: str | None = None
    source: str = ""  # its file's text, which tells the game's own words from a player's name
    pickler: Pickler | None = None

    @property
    def source_hashes(self) -> tuple[str, ...]:
        """Orbgame 0.1 stored only the main file's, which is the part before a plus."""
        return self.source_hash, self.source_hash.partition("+")[0]

    def module_changes(self) -> int | None:
        return self.pickler.module_changes() if self.pickler else None
