"""A player, as a game's author sees them."""

from engine.scene.camera import Camera
from engine.scene.colors import rgba
from engine.scene.intent import Intent
from engine.scene.names import Names
from engine.scene.spelling import refuse_slips
from engine.scene.squish.wire import Point

# The colours of the roster's looks, as in static/render/looks.js.
LOOK_COLORS = tuple(
    rgba(f"#{digits}")
    for digits in (  # noqa: SIM905
        "56b4e9 f0a12b 1fc497 e58fc0 f0e442 5b86ff f76a3c eef1fb b195ff a5e05a 8ff0ec c9a58a"
    ).split()
)


class Player:
    """Set `score` and move `camera`; the rest is kept up to date for you."""

    def __init__(self, number: int, names: Names, look: int, camera: Camera) -> None:
        self.id = number
        self._names = names
        self.color = LOOK_COLORS[look % len(LOOK_COLORS)]
        self.camera = camera
        self.score = 0
        self.away = False
        self.direction: Point = (0.0, 0.0)
        self.pointer: Point = (0.0, 0.0)
        self.keys: list[str] = []  # held now, oldest first
        self._intent = Intent()

    @property
    def name(self) -> str:
        return self._names.read(self.id)

    @name.setter
    def name(self, name: str) -> None:
        self._names.give(self.id, name)

    def __repr__(self) -> str:
        return f"<Player {self.name}>"

    def __index__(self) -> int:
        return self.id

    def __hash__(self) -> int:
        return self.id  # so that a set of players has the same order in every process


refuse_slips(Player, "score", "color", "camera", "direction", "pointer")
