"""The arena as a lobby sees it: lives, their results, and the time limit.

Each life is counted once: by `record` if it ends in death or leaving, and by `scores` otherwise.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.arena import checkpoints, standings
from engine.arena.kernels import compiled
from engine.arena.kernels.world import Row, Rows, allocate
from engine.arena.seats import Seats
from engine.arena.settings import (
    ORB_RADIUS,
    RADIUS_PER_ROOT_MASS,
    SPLIT_MASS,
    STEP_RATE,
    ArenaSettings,
    WorldSpec,
)
from engine.arena.viewers import Viewers
from engine.arena.wire import PLAY_AGAIN
from engine.game import Event, Game, GameContext, OwnFrames, Score, Team
from engine.refusals import Refusal

SPECTATOR_DELAY = 3  # seconds, in public: too late for a spectator to help a friend
_RESPAWN_STEPS = 2 * STEP_RATE  # until a bot respawns, or anyone who dies before the match
_STILL = bytes(2)


class Arena(Game):
    step_rate = STEP_RATE

    def __init__(
        self, context: GameContext, settings: ArenaSettings, saved: bytes | None = None
    ) -> None:
        self._context, self._settings = context, settings
        self.snapshot_rate = settings.snapshot_rate
        self.spec = WorldSpec.of(settings)
        self.world = world = allocate(settings, self.spec, context.seed)
        self._progress = checkpoints.Progress() if saved is None else checkpoints.load(world, saved)
        compiled.rebuild(world, saved is None)
        self.over = self._progress.over
        self.seats = Seats(context, world, self.spec)
        self._time_limit = 0 if context.public else settings.time_limit
        self._delay = SPECTATOR_DELAY if context.public else 0
        self._kills: list[tuple[int, int, int]] = []  # since the last ranking
        self._viewers = Viewers(world, self.seats.of, self._delay * STEP_RATE)
        rows = world.seats
        for player in rows["player"][rows["taken"] & ~rows["bot"] & ~rows["away"]].tolist():
            self._viewers.show_own_view(player)
        self._update_board(standings.by_mass(rows))

    def rules(self) -> dict[str, Any]:
        settings = self._settings
        return {
            "worldSize": self.spec.size,
            "orbCount": self.spec.orbs,
            "orbRadius": ORB_RADIUS,
            "radiusPerRootMass": RADIUS_PER_ROOT_MASS,
            "speed": settings.speed,
            "slowdown": settings.slowdown,
            "startMass": settings.start_mass,
            "eatMargin": settings.eat_margin,
            "maxCells": settings.max_cells,
            "splitMass": SPLIT_MASS,
            "eject": settings.eject,
            "teams": self.spec.teams,
            "teamList": [{"name": team.name, "look": team.look} for team in self.teams()],
            "timeLimit": self._time_limit,
            "viewWidth": settings.view_width,
            "viewHeight": settings.view_height,
            "spectatorDelay": self._delay,
        }

    def start(self) -> None:
        self._follow_lobby()
        self._progress.began = int(self.world.state["step"])
        self.seats.start_over()

    def join(self, player: int) -> None:
        self.seats.add_person(player)
        self._viewers.show_own_view(player)

    def leave(self, player: int) -> None:
        seat = self._seat(player)
        if seat["cells"] and self._under_way:
            self._context.record(standings.score_of(self.world, seat))
        self._viewers.remove(player)
        self.seats.remove_person(player)

    def can_leave(self, player: int) -> bool:
        return not (self._under_way and self._seat(player)["cells"])

    def set_away(self, player: int, away: bool) -> None:
        self._seat(player)["away"] = away
        self.seats.set_stick(player, _STILL)
        if away:
            self._viewers.remove(player)
        elif not self._viewers.is_spectating(player):
            self._viewers.show_own_view(player)

    def steer(self, player: int, data: bytes) -> None:
        if len(data) != len(_STILL):
            if data[len(_STILL) :] == PLAY_AGAIN:
                self._play_again(player)
                data = data[: len(_STILL)]
            else:
                data = _STILL
        self.seats.set_stick(player, data)

    def act(self, player: int, action: Mapping[str, Any]) -> None:
        seat = self._seat(player)
        match action:
            case {"do": "split"}:
                seat["wants_split"] = True
            case {"do": "eject"}:
                seat["wants_eject"] = True
            case {"do": "play"}:
                self._play_again(player)
            case {"do": "spectate"} if isinstance(action.get("playerId"), int | None):
                if _is_out(seat):
                    self._viewers.follow(player, action.get("playerId"))
            case _:
                raise Refusal("BAD_MESSAGE", "In an arena you can split, eject, play or spectate.")

    def watch(self, viewer: int, target: int | None) -> None:
        self._viewers.follow(viewer, target)

    def unwatch(self, viewer: int) -> None:
        self._viewers.remove(viewer)

    def step(self) -> None:
        world = self.world
        if deaths := compiled.step(world):
            for seat in world.deaths[:deaths].tolist():
                self._handle_death(seat)
        step = int(world.state["step"])
        if self._time_limit and self._under_way and not self._steps_left():
            self.over = self._progress.over = True
        if step % standings.RANKED_EVERY == 0 or self.over:
            self._follow_lobby()
            self._update_board(standings.rank(world.seats))

    def frames(self) -> OwnFrames:
        return self._viewers.frames()

    def keyframe(self, viewer: int) -> bytes:
        return self._viewers.keyframe(viewer)

    def recap(self, viewer: int) -> Sequence[Event]:
        """A player is told whether they live: a delayed view of their own last seconds cannot."""
        if viewer not in self.seats.of:
            return ()
        if not _is_out(seat := self._seat(viewer)):
            return [{"type": "alive"}]
        died = _died_event(seat, standings.score_of(self.world, seat))
        return [died | {"spectating": True} if self._viewers.is_spectating(viewer) else died]

    def scores(self) -> list[Score]:
        """A private match goes by mass at its end. A public one has only the lives under way."""
        rows = self.world.seats
        if self._context.public:
            living = (rows[seat] for seat in standings.by_mass(rows))
            return [standings.score_of(self.world, seat) for seat in living if not seat["bot"]]
        return [standings.final_score(self.world, seat) for seat in rows[rows["taken"]]]

    def teams(self) -> Sequence[Team]:
        return standings.teams_of(self.world.seats, self.spec.teams)

    def checkpoint(self) -> bytes:
        return checkpoints.save(self.world, self._progress)

    @property
    def _under_way(self) -> bool:
        return self._progress.began is not None and not self.over

    def _follow_lobby(self) -> None:
        if self.spec.teams and self._progress.began is None:
            self.seats.follow_lobby()

    def _seat(self, player: int) -> Row:
        return self.world.seats[self.seats.of[player]]

    def _steps_left(self) -> int:
        began = self._progress.began
        played = 0 if began is None else int(self.world.state["step"]) - began
        return max(self._time_limit * STEP_RATE - played, 0)

    def _play_again(self, player: int) -> None:
        if _is_out(self._seat(player)):
            self.seats.revive(self.seats.of[player])
            self._context.emit({"type": "alive"}, [player])
            self._viewers.show_own_view(player)

    def _handle_death(self, index: int) -> None:
        seat = self.world.seats[index]
        self._kills.append((int(seat["peak"]), int(seat["killer"]), int(seat["player"])))
        score = standings.score_of(self.world, seat)
        self._context.record(score)
        if seat["bot"] or not self._under_way:
            self.seats.revive(index, _RESPAWN_STEPS)
        else:
            seat["best_rank"] = score.place
            self._context.emit(_died_event(seat, score), [score.player])

    def _update_board(self, order: Rows) -> None:
        seconds_left = -(-self._steps_left() // STEP_RATE)
        board = standings.board(self.world.seats, order, self.spec.teams, seconds_left)
        self._viewers.set_board(board, standings.feed(self._kills), order[0] if len(order) else 0)
        self._kills.clear()


def _is_out(seat: Row) -> bool:
    """Dead, with no spawn pending."""
    return not (seat["cells"] or seat["spawn_at"])


def _died_event(seat: Row, score: Score) -> Event:
    return {
        "type": "died",
        "score": score.score,
        "kills": score.kills,
        "orbs": score.orbs,
        "seconds": round(score.seconds, 1),
        "bestRank": score.place,
        "killer": int(seat["killer"]),
    }
