"""The rules of the orb race.

Scores, leavers' included, plus the orbs that remain always equal the orbs that were dealt.
"""

import math
import random
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from engine.game import Event, Frame, Game, GameContext, Score
from engine.phrases import phrase
from engine.race.bots import choose_heading, is_thinking
from engine.race.frames import encode_delta, encode_keyframe, encode_move
from engine.race.movement import confine, read_steering, velocity
from engine.race.orb_grid import CELL, cells_touching, index_orbs, remove_orb
from engine.race.settings import (
    ORB_MARGIN,
    ORB_RADIUS,
    PLAYER_RADIUS,
    REACH,
    STEP_RATE,
    UNITS,
    Course,
    RaceSettings,
)
from engine.race.world import STILL, Heading, Orb, Racer
from engine.refusals import Refusal

PUBLIC_BOTS = 3
LISTED_LEAVERS = 500  # after so many, only those who scored stay in the result
_PLACING_TRIES = 20  # for an orb's place that no racer already touches


class _State(msgspec.Struct):
    version: Literal[1] = 1
    started: bool = False
    over: bool = False
    step: int = 0  # since the start
    racers: dict[int, Racer] = {}
    leavers: list[Racer] = []
    orbs: list[Orb] = []


class Race(Game):
    step_rate = snapshot_rate = STEP_RATE

    def __init__(
        self, context: GameContext, settings: RaceSettings, saved: bytes | None = None
    ) -> None:
        self._context, self._settings = context, settings
        self.course = Course.of(settings)
        self._state = msgspec.msgpack.decode(saved, type=_State) if saved else _State()
        self.over = self._state.over
        self.racers = self._state.racers
        self.orbs = self._state.orbs
        self._speed, self._last_step = settings.speed, settings.time_limit * STEP_RATE
        self._velocities = {it.id: velocity(it.heading, self._speed) for it in self.racers.values()}
        self._bots = [racer for racer in self.racers.values() if racer.bot]
        # Each step's moves since the last frame. None once racers have come, gone or been placed.
        self._unsent: list[list[bytes]] | None = None
        self._index_orbs()

    def rules(self) -> dict[str, Any]:
        return {
            "width": self.course.width,
            "height": self.course.height,
            "playerRadius": PLAYER_RADIUS,
            "orbRadius": ORB_RADIUS,
            "reach": REACH // UNITS,
            "speed": self.course.speed,
            "orbCount": self.course.orb_count,
            "timeLimit": self._settings.time_limit,
        }

    def join(self, player: int) -> None:
        self._add_racer(player)
        if earlier := next((each for each in self._state.leavers if each.id == player), None):
            self._state.leavers.remove(earlier)
            racer = self.racers[player]
            racer.score, racer.scored_at = earlier.score, earlier.scored_at
            racer.joined_at -= self._steps_raced(earlier)
        self._balance_bots()

    def leave(self, player: int) -> None:
        self._remove_racer(player)
        self._balance_bots()

    def set_away(self, player: int, away: bool) -> None:
        self._turn(self.racers[player], STILL)

    def steer(self, player: int, data: bytes) -> None:
        self.racers[player].heading, self._velocities[player] = read_steering(data, self._speed)

    def start(self) -> None:
        """Place racers evenly round a ring, in a random order, and orbs anywhere else."""
        rng = random.Random(self._context.seed)
        width, height = self.course.width * UNITS, self.course.height * UNITS
        racers = rng.sample(list(self.racers.values()), len(self.racers))
        turn = rng.random()
        for index, racer in enumerate(racers):
            angle = math.tau * (turn + index / len(racers))
            racer.x = round(width * (0.5 + 0.3 * math.cos(angle)))
            racer.y = round(height * (0.5 + 0.3 * math.sin(angle)))
        near = {cell for racer in racers for cell in cells_touching(racer.x, racer.y)}
        for number in range(self.course.orb_count):
            for _ in range(_PLACING_TRIES):
                orb = Orb(number, *self._random_place(rng))
                cell = orb.x // CELL, orb.y // CELL
                if cell not in near or all(_gap(racer, orb) > REACH for racer in racers):
                    break
            self.orbs.append(orb)
        self._state.started, self._unsent = True, None
        self._index_orbs()

    def step(self) -> None:
        state = self._state
        state.step += state.started
        for bot in self._bots:
            if is_thinking(bot, state.step):
                self._turn(bot, choose_heading(bot, self.remaining, self._bots))
        moves, touches, grid, velocities = [], [], self._grid, self._velocities
        edge, right, bottom = self.course.bounds
        for racer in self.racers.values():
            dx, dy, move = velocities[racer.id]
            x, y = racer.x + dx, racer.y + dy
            if x < edge or x > right or y < edge or y > bottom:
                x, y = confine(x, y, self.course)
                move = encode_move(x - racer.x, y - racer.y)
            racer.x, racer.y = x, y
            moves.append(move)
            if near := grid[x // CELL][y // CELL]:
                for orb in near:
                    if -REACH <= orb.x - x <= REACH and (gap := _gap(racer, orb)) <= REACH:
                        touches.append((gap, racer.id, orb.id))
        if self._unsent is not None:
            self._unsent.append(moves)
        if touches:
            self._award(touches)
        if state.step >= self._last_step:
            self._end()

    @property
    def at_rest(self) -> bool:
        places = ((it.x, it.y, *self._velocities[it.id]) for it in self.racers.values())
        return not self._state.started and all(
            confine(x + dx, y + dy, self.course) == (x, y) for x, y, dx, dy, _ in places
        )

    def collect(self, player: int, orb_id: int) -> None:
        """Give an orb to a racer who touches it. Nothing else changes a score."""
        if not self._state.started or self.over:
            raise Refusal("GAME_NOT_ACTIVE", "The race is not on.")
        if (racer := self.racers.get(player)) is None:
            raise Refusal("PLAYER_NOT_FOUND")
        if not 0 <= orb_id < len(self.orbs):
            raise Refusal("COLLECTIBLE_NOT_FOUND")
        orb = self.orbs[orb_id]
        if orb.taken_by is not None:
            winner = next(each for each in self._everyone() if each.id == orb.taken_by)
            raise Refusal(
                "ALREADY_COLLECTED", phrase("{name} got that orb first.", name=winner.name)
            )
        if _gap(racer, orb) > REACH:
            raise Refusal("TOO_FAR")
        orb.taken_by, orb.taken_at = player, self._state.step
        racer.score += 1
        racer.scored_at = self._state.step
        del self.remaining[orb_id]
        remove_orb(self._grid, orb)
        self._context.emit({"type": "orb", "id": orb_id, "by": player})
        if not self.remaining:
            self._end()

    def frames(self) -> Sequence[Frame]:
        steps, self._unsent = self._unsent, []
        return [(encode_delta(self.racers.values(), steps), None)]

    def keyframe(self, viewer: int) -> bytes:
        steps_left = self._last_step - self._state.step
        if self.over or not self._state.started:
            steps_left = 0
        return encode_keyframe(steps_left, self.racers.values(), self.remaining.values())

    def recap(self, viewer: int) -> Sequence[Event]:
        return [_leavers_event(self._state.leavers)] if self._state.leavers else ()

    def scores(self) -> list[Score]:
        return [
            Score(
                player=racer.id,
                score=racer.score,
                orbs=racer.score,
                seconds=self._steps_raced(racer) / STEP_RATE,
            )
            for racer in sorted(self._everyone(), key=lambda racer: (racer.scored_at, racer.id))
        ]

    def retract_name(self, player: int, name: str) -> bool:
        for racer in self._everyone():
            if racer.id == player:
                racer.name = name
        return False

    def checkpoint(self) -> bytes:
        return msgspec.msgpack.encode(self._state)

    def _everyone(self) -> list[Racer]:
        return [*self.racers.values(), *self._state.leavers]

    def _steps_raced(self, racer: Racer) -> int:
        return (self._state.step if racer.left_at is None else racer.left_at) - racer.joined_at

    def _turn(self, racer: Racer, heading: Heading) -> None:
        racer.heading, self._velocities[racer.id] = heading, velocity(heading, self._speed)

    def _award(self, touches: list[tuple[float, int, int]]) -> None:
        """Each touch is (gap, player, orb). The nearest has the orb."""
        touches.sort()
        if len({gap for gap, _, _ in touches}) < len(touches):
            touches.sort(key=lambda touch: (touch[0], self._tie_break(*touch[1:])))
        for _, player, orb_id in touches:
            if orb_id in self.remaining:
                self.collect(player, orb_id)

    def _end(self) -> None:
        self.over = self._state.over = True

    def _tie_break(self, player: int, orb_id: int) -> float:
        """Decides an exact tie without regard to seat order."""
        return random.Random(f"{self._context.seed} {player} {orb_id}").random()

    def _random_place(self, rng: random.Random) -> tuple[int, int]:
        margin = ORB_MARGIN * UNITS
        return (
            rng.randint(margin, self.course.width * UNITS - margin),
            rng.randint(margin, self.course.height * UNITS - margin),
        )

    def _add_racer(self, player: int) -> None:
        who = self._context.player(player)
        place = self._random_place(random.Random(f"{self._context.seed} {player}"))
        self.racers[player] = racer = Racer(player, who.name, who.bot, *place, self._state.step)
        self._turn(racer, STILL)
        self._unsent = None
        if racer.bot:
            self._bots.append(racer)

    def _remove_racer(self, player: int) -> None:
        racer = self.racers.pop(player)
        del self._velocities[player]
        self._unsent = None
        if racer.bot:
            self._bots.remove(racer)
        racer.left_at = self._state.step
        is_listed = not racer.bot and len(self._state.leavers) < LISTED_LEAVERS
        if self._state.started and not self.over and (racer.score or is_listed):
            self._state.leavers.append(racer)
            self._context.emit(_leavers_event([racer]))

    def _balance_bots(self) -> None:
        """Bots fill empty places, and give way to people. None joins a race that is under way."""
        bots = self._bots.copy()
        people = len(self.racers) - len(bots)
        most_bots = self._settings.bots
        if most_bots is None:
            most_bots = PUBLIC_BOTS if self._context.public else 0
        total = min(most_bots + 1, self._settings.max_players) if people else 0
        wanted = max(total - people, 0)
        for bot in sorted(bots, key=lambda bot: -bot.score)[wanted:]:
            self._remove_racer(bot.id)
            self._context.remove_bot(bot.id)
        if not self._state.started:
            for _ in range(wanted - len(bots)):
                self._add_racer(self._context.add_bot())

    def _index_orbs(self) -> None:
        self.remaining = {orb.id: orb for orb in self.orbs if orb.taken_by is None}
        self._grid = index_orbs(self.remaining.values(), self.course)


def _leavers_event(leavers: Sequence[Racer]) -> Event:
    rows = [{"id": it.id, "score": it.score, "scoredAt": it.scored_at} for it in leavers]
    return {"type": "leavers", "racers": rows}


def _gap(racer: Racer, orb: Orb) -> float:
    return math.hypot(racer.x - orb.x, racer.y - orb.y)
