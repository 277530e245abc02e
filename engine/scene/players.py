"""A player, as a game's author sees them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from engine.scene.camera import Camera
from engine.scene.colors import rgba
from engine.scene.intent import Intent
from engine.scene.names import Names
from engine.scene.progress import Progress
from engine.scene.spelling import did_you_mean, explain_absence, refuse_slips
from engine.scene.squish.wire import Point

# The colours of the roster's looks, as in static/render/looks.js.
LOOK_COLORS = tuple(
    rgba(f"#{digits}")
    for digits in (  # noqa: SIM905
        "56b4e9 f0a12b 1fc497 e58fc0 f0e442 5b86ff f76a3c eef1fb b195ff a5e05a 8ff0ec c9a58a"
    ).split()
)


class ControlOptions(TypedDict, total=False):
    speed: float
    solid: Any
    face: Any
    gravity: float
    jump: float
    size: float | Point
    aim: Any
    gun: Any
    on_fire: Callable[["Player"], object]
    reload: float
    touches: Any
    on_touch: Callable[["Player", Any], object]


_CONTROL_OPTIONS = ControlOptions.__optional_keys__


class _Aim:
    """Has no `__set__`, so that a game may keep an `aim` of its own."""

    def __get__(self, player: "Player | None", owner: type) -> float:
        return player._intent.angle if player else 0.0


class _Score:
    """Has no `__get__` at run time, so that reading is a plain look-up in the player's dict."""

    def __set__(self, player: "Player", score: Any) -> None:
        vars(player)["score"] = score
        player._scene_graph.layout.scores_are_stale = True

    if TYPE_CHECKING:

        def __get__(self, player: "Player", owner: type) -> int: ...


class Player:
    """Set `score` and move `camera`; the rest is kept up to date for you."""

    __slots__ = (
        "__dict__", "__weakref__", "_intent", "_names", "_progress", "_scene_graph", "away",
        "camera", "color", "direction", "id", "keys", "pointer",
    )  # fmt: skip

    bot = False
    score = _Score()
    _team_id = 0
    _progress: Progress
    _scene_graph: Any  # the `SceneGraph`, which imports this module

    def __init__(self, number: int, names: Names, look: int, camera: Camera) -> None:
        self.id = number
        self._names = names
        self.color = LOOK_COLORS[look % len(LOOK_COLORS)]
        self.camera = camera
        vars(self)["score"] = 0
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

    @property
    def team(self) -> Any:
        """A `Team`. In a game that declares none, the name is free for an attribute of its own."""
        try:
            return vars(self)["team"]
        except KeyError:
            raise AttributeError("This game has no teams. Declare each as Team(name).") from None

    @team.setter
    def team(self, team: object) -> None:
        if self._team_id:
            raise AttributeError("Orbgame sets 'team', and a game that declares teams reads it.")
        vars(self)["team"] = team

    @team.deleter
    def team(self) -> None:
        del vars(self)["team"]

    @property
    def saved(self) -> Any:
        """A dict of JSON that lasts from match to match, unless the game has taken the name."""
        return vars(self)["saved"] if "saved" in vars(self) else self._progress.read_saved()

    @saved.setter
    def saved(self, data: object) -> None:
        if not self._progress.assign_saved(data):
            vars(self)["saved"] = data

    @saved.deleter
    def saved(self) -> None:
        del vars(self)["saved"]

    aim = _Aim()

    def control(self, node: Any, **options: Unpack[ControlOptions]) -> Any:
        """Let this player move a sprite or a group, and return its `Body`. None lets go."""
        if node is None:
            if self._intent.body:
                self._intent.body.release()
            return None
        if not (self._intent.has_left or getattr(node, "scene_graph", None)):
            raise ValueError(f"Only a sprite or group in the scene can be controlled, not {node}.")
        for name in sorted(options.keys() - _CONTROL_OPTIONS):
            hint = did_you_mean(name, _CONTROL_OPTIONS)
            raise TypeError(f"control has no option {name!r}.{hint}")
        return self._scene_graph.start_motion().control(self, node, **options)

    def record(self, leaderboard: str, value: float) -> None:
        """Put a value on one of the game's leaderboards."""
        self._progress.record(leaderboard, value)

    def show(self, *elements: object, at: str | None = None) -> Any:
        """As the game's `show`, for this player alone."""
        return self._scene_graph.layout.show_to_player(self, elements, at)

    def __repr__(self) -> str:
        return f"<Player {self.name}>"

    def _as_words(self) -> str:
        """What a text shows when it is given a player."""
        return self.name

    def __index__(self) -> int:
        return self.id

    def __hash__(self) -> int:
        return self.id  # so that a set of players has the same order in every process


refuse_slips(Player, "score", "color", "camera", "direction", "pointer")
explain_absence(Player, "steer", "Only a bot is steered by the game. Check player.bot first.")
