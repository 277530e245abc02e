"""What a game's class may declare under names that games also use for things of their own.

`bots = 7` or `teams = ["red", "blue"]` alone is the author's. Each counts only together with
something that has no other meaning: `on_bot_tick`, a `Team` or a `Leaderboard`.
"""

from typing import TypeVar

from engine.leaderboards import Leaderboard
from engine.scene.game import SceneGame
from engine.scene.teams import Team

T = TypeVar("T")


def declares_bots(game_class: type) -> bool:
    is_number = isinstance(getattr(game_class, "bots", None), int | float)
    return is_number and hasattr(game_class, "on_bot_tick")


def declared_bots(game_class: type) -> int:
    return getattr(game_class, "bots") if declares_bots(game_class) else 0  # noqa: B009


def bot_period(game_class: type[SceneGame]) -> int:
    """Ticks from one call of `on_bot_tick` to a bot's next."""
    rate = getattr(game_class, "bot_tick_rate", None) if declares_bots(game_class) else None
    return max(round(game_class.tick_rate / rate), 1) if rate else 1


def declared_teams(game_class: type) -> tuple[Team, ...]:
    return holding(Team, getattr(game_class, "teams", ()))


def declared_leaderboards(game_class: type) -> tuple[Leaderboard, ...]:
    return holding(Leaderboard, getattr(game_class, "leaderboards", ()))


def declared(game_class: type, name: str, kind: type[T]) -> T | None:
    """A fact that is only shown, such as `author`. One of another type is the game's own."""
    value = getattr(game_class, name, None)
    return value if isinstance(value, kind) else None


def holding(kind: type[T], value: object) -> tuple[T, ...]:
    """All that was declared, if any of it is of this kind. One alone needs no tuple."""
    listed = tuple(value) if isinstance(value, tuple | list) else (value,)
    return listed if any(isinstance(each, kind) for each in listed) else ()
