"""Seats people and bots in a simulation: how many bots play, and who is in which team.

The lobby's roster holds each member's team, so that it lasts from one match to the next, and a team
that is set there is kept. The simulation is told only the outcome, through its log.
"""

from collections import Counter
from collections.abc import Collection

from engine.game import GameContext
from engine.scene.game import SceneGame
from engine.scene.opt_ins import declared_bots, declared_teams, declares_bots
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.simulation import Simulation
from engine.settings import Settings
from engine.teams import even_out


def min_people(game_class: type[SceneGame], settings: Settings) -> int:
    needed = game_class.min_players
    enough = (
        n for n in range(1, needed + 1) if n + _wanted_bots(game_class, settings, n) >= needed
    )
    return next(enough)


def _wanted_bots(game_class: type[SceneGame], settings: Settings, people: int) -> int:
    chosen = getattr(settings, "bots", 0) if declares_bots(game_class) else 0
    wanted = declared_bots(game_class) + 1 - people if chosen is None else chosen
    return max(min(wanted, game_class.max_players - people), 0) if people else 0


class Lineup:
    """`people` are the ids of those who have a seat once the call returns."""

    def __init__(
        self, game_class: type[SceneGame], settings: Settings, context: GameContext
    ) -> None:
        self.bots: list[int] = []
        self._game_class, self._settings, self._context = game_class, settings, context
        self._teams = range(1, len(declared_teams(game_class)) + 1) or range(1)  # 0 is no team

    def seat_all(self, sim: Simulation, people: Collection[int]) -> None:
        """In a new simulation."""
        even_out(self._context, people, self._teams[-1])
        self._add_bots(self._drop_bots(sim, people))
        for player in *people, *self.bots:
            self._seat(sim, player)

    def is_outdated(self, sim: Simulation, people: Collection[int]) -> bool:
        """Whether the lobby has moved someone to another team."""
        return any(sim.players[each]._team_id != self._team_of(each) for each in people)

    def join(self, sim: Simulation, person: int, people: Collection[int]) -> None:
        """A bot gives way first, so that a game never has more than its `max_players`."""
        self._context.set_team(person, self._team_for(sim, person, people))
        vacancies = self._drop_bots(sim, people)
        self._seat(sim, person)
        self._fill(sim, vacancies)

    def leave(self, sim: Simulation, person: int, people: Collection[int]) -> None:
        """As a match ends, also for want of people, its bots stay for the results."""
        sim.do(InputKind.LEAVE, person)
        if not sim.game.started or (people and not sim.game.finished):
            self._fill(sim, self._drop_bots(sim, people))

    def _seat(self, sim: Simulation, player: int) -> None:
        who = self._context.player(player)
        saved = self._context.saved(player)
        sim.do(InputKind.JOIN, player, who.name, who.look, who.bot, who.team, saved)

    def _team_for(self, sim: Simulation, person: int, people: Collection[int]) -> int:
        """Someone who comes back keeps their side. Others join the one that needs them most."""
        is_back = sim.game.started and person in sim.players
        team = sim.players[person]._team_id if is_back else self._team_of(person)
        if team in self._teams:
            return team
        sizes = Counter(map(self._team_of, people))
        scores = {each.id: each.score for each in sim.teams}
        return min(self._teams, key=lambda it: (sizes[it], scores.get(it, 0)))

    def _drop_bots(self, sim: Simulation, people: Collection[int]) -> list[int]:
        """Those who scored least go. Returns the team of each bot that is still wanted."""
        sizes = Counter(map(self._team_of, people))
        bots = sorted(self.bots, key=lambda it: sim.players[it].score if it in sim.players else 0)
        spare = {team: [it for it in bots if self._team_of(it) == team] for team in self._teams}
        vacancies = []
        for _ in range(_wanted_bots(self._game_class, self._settings, len(people))):
            team = min(self._teams, key=lambda it: (sizes[it], not spare[it]))
            sizes[team] += 1
            if spare[team]:
                bots.remove(spare[team].pop())
            else:
                vacancies.append(team)
        for bot in bots:
            self.bots.remove(bot)
            if bot in sim.players:
                sim.do(InputKind.LEAVE, bot)
            self._context.remove_bot(bot)
        return vacancies

    def _fill(self, sim: Simulation, vacancies: list[int]) -> None:
        for bot in self._add_bots(vacancies):
            self._seat(sim, bot)

    def _add_bots(self, teams: list[int]) -> list[int]:
        added = [self._context.add_bot() for _ in teams]
        for bot, team in zip(added, teams, strict=True):
            self._context.set_team(bot, team)
        self.bots += added
        return added

    def _team_of(self, player: int) -> int:
        return self._context.player(player).team
