"""Gives people and bots their rows in the world's seats, and their teams."""

import numpy as np

from engine.arena.kernels.world import NONE, SEAT, Row, Rows, World
from engine.arena.settings import WorldSpec
from engine.arena.wire import FREE, PELLET, PLAYER
from engine.game import GameContext


class Seats:
    def __init__(self, context: GameContext, world: World, spec: WorldSpec) -> None:
        self._context, self._world, self._spec = context, world, spec
        self.rows = rows = world.seats
        self.of: dict[int, int] = {  # player id → seat
            int(rows["player"][seat]): seat for seat in np.flatnonzero(rows["taken"]).tolist()
        }
        self._bots = int(np.count_nonzero(rows["bot"]))
        self._bytes = rows.view(np.uint8).data

    def set_stick(self, player: int, stick: bytes) -> None:
        at = self.of[player] * SEAT.itemsize
        self._bytes[at : at + 2] = stick

    def add_person(self, player: int) -> None:
        team = self._context.player(player).team
        if not 0 < team <= self._spec.teams:
            team = self._weakest_team(for_person=True)
        if self._bots:  # there are none before the first person joins
            sizes = self._team_sizes(self.rows["taken"])
            sizes[team] += 1
            self._remove_bot(sizes)
        self._take(player, team, bot=False)
        self._add_bots()

    def remove_person(self, player: int) -> None:
        self._vacate(player)
        if len(self.of) > self._bots:
            self._add_bots()
            return
        for bot in list(self.of):
            self._vacate(bot)
            self._context.remove_bot(bot)

    def revive(self, seat: int, wait: int = 1) -> None:
        """Have a dead player spawn after some steps, changing sides if that evens them."""
        row = self.rows[seat]
        row["spawn_at"] = self._world.state["step"] + wait
        if self._spec.teams and not self._context.player(int(row["player"])).keeps_team:
            sizes = self._team_sizes(self.rows["taken"])
            if sizes[row["team"]] > sizes[1:].min() + 1:
                self._set_team(row, 1 + int(sizes[1:].argmin()))

    def follow_lobby(self) -> None:
        """Before the match: people go to the teams that the lobby has, and bots even them out."""
        for player, seat in self.of.items():
            team = self._context.player(player).team
            if team and team != self.rows["team"][seat]:
                self._change_sides(seat, team)
        for seat in np.flatnonzero(self.rows["bot"]).tolist():
            sizes = self._team_sizes(self.rows["taken"])
            if sizes[self.rows["team"][seat]] > sizes[1:].min() + 1:
                self._change_sides(seat, 1 + int(sizes[1:].argmin()))

    def start_over(self) -> None:
        """Remove the players' cells and pellets, and spawn them all again."""
        kinds = self._world.cells["kind"][: self._world.state["slots"]]
        self._end_cells(np.flatnonzero((kinds == PLAYER) | (kinds == PELLET)))
        self.rows["cells"] = self.rows["mass"] = self.rows["life"] = 0
        self.rows["spawn_at"] = self.rows["taken"] * (self._world.state["step"] + 1)

    def _add_bots(self) -> None:
        while len(self.of) <= self._spec.bots:
            self._take(self._context.add_bot(), self._weakest_team(for_person=False), bot=True)

    def _remove_bot(self, team_sizes: Rows) -> None:
        """Remove the lightest bot of the largest team."""
        bots = np.flatnonzero(self.rows["bot"])
        order = np.lexsort((self.rows["mass"][bots], -team_sizes[self.rows["team"][bots]]))
        bot = int(self.rows["player"][bots[order[0]]])
        self._vacate(bot)
        self._context.remove_bot(bot)

    def _team_sizes(self, among: Rows) -> Rows:
        return np.bincount(self.rows["team"][among], minlength=self._spec.teams + 1)

    def _weakest_team(self, *, for_person: bool) -> int:
        if not self._spec.teams:
            return 0
        sizes = self._team_sizes(self.rows["taken"])
        people = self._team_sizes(self.rows["taken"] & ~self.rows["bot"]) * for_person
        return 1 + int(np.lexsort((sizes[1:], people[1:]))[0])

    def _take(self, player: int, team: int, *, bot: bool) -> None:
        self.of[player] = seat = int(self.rows["taken"].argmin())
        self._bots += bot
        row = self.rows[seat]
        row["taken"], row["player"], row["bot"] = True, player, bot
        row["spawn_at"] = self._world.state["step"] + 1
        self._set_team(row, team)

    def _set_team(self, row: Row, team: int) -> None:
        row["team"] = team
        self._context.set_team(int(row["player"]), team)

    def _change_sides(self, seat: int, team: int) -> None:
        """A cell keeps the team that it was spawned in."""
        self._end_cells_of(seat)
        row = self.rows[seat]
        row["cells"], row["mass"], row["spawn_at"] = 0, 0, self._world.state["step"] + 1
        self._set_team(row, team)

    def _vacate(self, player: int) -> None:
        seat = self.of.pop(player)
        self._end_cells_of(seat)
        self._bots -= bool(self.rows["bot"][seat])
        self.rows[seat] = 0

    def _end_cells_of(self, seat: int) -> None:
        cells = self._world.cells[: self._world.state["slots"]]
        self._end_cells(np.flatnonzero((cells["seat"] == seat) & (cells["kind"] == PLAYER)))

    def _end_cells(self, slots: Rows) -> None:
        cells, state = self._world.cells, self._world.state
        state["lost"] += cells["mass"][slots].sum()
        cells["kind"][slots], cells["until"][slots] = FREE, state["step"]
        cells["ended"][slots], cells["eater"][slots] = state["frame"], NONE
