"""Teams as a game's author sees them. A class declares them, and each match gets its own copies."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any
from zlib import crc32

from engine.scene.colors import rgba
from engine.scene.phrases import literal_phrase
from engine.scene.players import LOOK_COLORS, Player
from engine.scene.roles import Reach
from engine.scene.spelling import refuse_assignment, refuse_slips
from engine.scene.squish.wire import Color

MAX_TEAMS = len(LOOK_COLORS)  # so that each has a look of its own
TEAM_AUDIENCES = -100  # in an audience, a team is this minus its id
_MAX_NAME_CHARACTERS = 40
# In the order in which teams get them, so that the first few are easy to tell apart.
_LOOKS = {
    "red": 6, "blue": 5, "green": 2, "yellow": 4, "purple": 8, "white": 7,
    "pink": 3, "orange": 1, "cyan": 10, "lime": 9, "brown": 11, "sky": 0,
}  # fmt: skip


class Team:
    """Add to `score`, which decides the match; the rest is kept up to date for you."""

    name: str
    id: int  # from 1, in the order of declaration
    look: int  # in the roster and the results
    color: Color
    score: int
    _members: tuple[Player, ...]

    def __init__(self, name: str, color: Any = None) -> None:
        if not (isinstance(name, str) and name.isprintable() and name.strip()):
            raise ValueError(f"A team's name must be one line of text, not {name!r}.")
        if len(name) > _MAX_NAME_CHARACTERS:
            raise ValueError(f"A team's name may have {_MAX_NAME_CHARACTERS} characters.")
        vars(self)["name"] = name
        self._chosen_color = None if color is None else rgba(color)

    @property
    def players(self) -> tuple[Player, ...]:
        """In the order they came."""
        return self._members

    def __repr__(self) -> str:
        return f"<Team {self.name}>"

    def __str__(self) -> str:
        return literal_phrase(self.name)

    def __index__(self) -> int:
        return TEAM_AUDIENCES - self.id

    def __eq__(self, other: object) -> bool:
        """So that a match's copy equals the one that was declared."""
        return isinstance(other, Team) and self.name == other.name

    def __hash__(self) -> int:
        return crc32(self.name.encode())  # so that a set has the same order in every process

    def __reduce__(self) -> tuple[Any, ...]:
        """A set or a dict needs the name before the rest is loaded."""
        return Team, (self.name,), vars(self)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name in ("id", "color", "score", "players") and "id" not in vars(self):
                raise AttributeError(
                    f"{self!r} only declares a team, so it has no {name!r}. The match's own are in "
                    "self.teams and player.team."
                )
            return object.__getattribute__(self, name)


def teams_for_match(declared: Sequence[Team]) -> tuple[Team, ...]:
    """Each takes the free look that is nearest its colour, or that its name says, or the next."""
    teams, free = tuple(map(copy, declared)), list(_LOOKS.values())
    for team in sorted(teams, key=lambda each: _wanted_color(each) is None):
        wanted = _wanted_color(team) or LOOK_COLORS[free[0]]
        team.look = min(free, key=lambda look: math.dist(LOOK_COLORS[look][:3], wanted[:3]))
        team.color = team._chosen_color or LOOK_COLORS[team.look]
        free.remove(team.look)
    for number, team in enumerate(teams, 1):
        team.id, team.score, team._members = number, 0, ()
    return teams


def gather(teams: Sequence[Team], players: Sequence[Player]) -> dict[int, frozenset[int]]:
    """Tell each team who is in it. Returns their ids, by the team's id in an audience."""
    for team in teams:
        team._members = tuple(each for each in players if each._team_id == team.id)
    return {team.__index__(): frozenset(each.id for each in team._members) for team in teams}


def with_members(reach: Reach, members: Mapping[int, frozenset[int]]) -> Reach:
    """With the players who are now in each team that it names."""
    only, never = reach
    for team, ids in members.items():
        if only and team in only:
            only |= ids
        if team in never:
            never |= ids
    return only, never


def _wanted_color(team: Team) -> Color | None:
    named = (LOOK_COLORS[_LOOKS[word]] for word in team.name.lower().split() if word in _LOOKS)
    return team._chosen_color or next(named, None)


refuse_assignment(Team, "name", "Give it where the team is declared.")
refuse_slips(Team, "score", "color")
