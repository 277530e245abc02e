"""Which game a lobby plays, and with what settings."""

import msgspec

from engine import catalog
from engine.settings import Settings, Value, resolve


class Plan(msgspec.Struct, kw_only=True, frozen=True):
    mode: str
    preset: str = ""
    revision: int = 0  # of the preset
    ranked: bool = False
    values: dict[str, Value] = {}  # the preset's
    chosen: dict[str, Value] = {}  # the host's, which override them

    def settings(self, seated: int = 0) -> Settings:
        """Widened, as far as the game's bounds allow, to hold those who are already seated."""
        kind = catalog.mode(self.mode).settings
        settings = resolve(kind, self.values, self.chosen)
        if settings.max_players < seated:
            return resolve(kind, self.values, self.chosen, {"maxPlayers": seated})
        return settings
