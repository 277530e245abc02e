"""What a lobby is opened with, and what each of its matches is played with."""

import hashlib

import msgspec

from engine.catalog import Catalog
from engine.settings import Settings, Value, fitting, resolve


class LobbyConfig(msgspec.Struct, frozen=True, kw_only=True):
    """What never changes about a lobby."""

    id: int
    secret: bytes  # every seed and match key derives from it
    public: bool
    pinned: bool = False  # an admin made it, so it stays open while empty

    def derive(self, purpose: str) -> bytes:
        return hashlib.blake2b(purpose.encode(), key=self.secret, digest_size=16).digest()

    def seed(self, purpose: str) -> int:
        return int.from_bytes(self.derive(f"seed {purpose}")[:8]) >> 1


class MatchConfig(msgspec.Struct, kw_only=True, frozen=True):
    mode: str
    preset: str = ""
    title: str = ""  # the preset's; if empty, the mode's is shown
    revision: int = 0  # of the preset
    ranked: bool = False
    values: dict[str, Value] = {}  # the preset's settings
    chosen: dict[str, Value] = {}  # the host's, which override them
    most_seats: int = 0  # that a host could choose

    def fitted(self, catalog: Catalog) -> "MatchConfig":
        """Without any value that today's version of its game would refuse."""
        kind = catalog.mode(self.mode).settings
        values, chosen = fitting(kind, self.values), fitting(kind, self.chosen)
        return msgspec.structs.replace(self, values=values, chosen=chosen)

    def min_people(self, catalog: Catalog) -> int:
        return catalog.mode(self.mode).min_people(self.settings(catalog))

    def settings(self, catalog: Catalog, seated: int = 0) -> Settings:
        """With seats for the `seated` people, as far as the game's bounds allow."""
        kind = catalog.mode(self.mode).settings
        settings = resolve(kind, self.values, self.chosen)
        if settings.max_players < seated:
            return resolve(kind, self.values, self.chosen, {"maxPlayers": seated})
        return settings
