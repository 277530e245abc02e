"""Turns each player's steering, which says what they hold, into a simulation's inputs.

A client says which of the lobby's steps it was drawing. What is logged is how far behind that was,
within the limit, so repeating the log needs no lobby.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from engine.game import GameContext
from engine.scene.game import SceneGame
from engine.scene.intent import FIRE, JUMP, MAX_REWIND_SECONDS
from engine.scene.players import Player
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import (
    AIM_UNITS,
    POINTER,
    SEEN_UNITS,
    InputState,
    hundredths,
    read_stance,
    split_steering,
)
from engine.scene.runtime.simulation import Simulation
from engine.scene.squish.wire import Point
from engine.steering import decode_direction

_STALE_SECONDS = 2  # a claim that is older is steering sent again, as after a restore
_DRIFT_SECONDS = 0.05  # a smaller change is jitter, and is logged only with a press

_Heading = tuple[bytes, int | None, int | None]  # the direction, the aim and the step on screen


@dataclass(slots=True)
class _Last:
    """What a player last sent."""

    rest: bytes | None = None  # all but the heading. None if the next must be read whole
    seen: int | None = None
    presses: int | None = None  # None after a restore, when old steering may come again
    is_new: bool = False  # a newcomer or a new socket, whose count of presses starts again


class SteeringReader:
    def __init__(self, context: GameContext, game_class: type[SceneGame]) -> None:
        def overrides(*names: str) -> bool:
            return any(getattr(game_class, it) is not getattr(SceneGame, it) for it in names)

        self._context, self._steered = context, game_class.steered
        self._hears_keys = bool(game_class.buttons) or overrides("on_key_down", "on_key_up")
        self._hears_moves = overrides("on_pointer_move")
        self._hears_pointer = self._hears_moves or overrides("on_pointer_down", "on_pointer_up")
        self._stale, self._drift, self._limit = (
            round(seconds * game_class.tick_rate * SEEN_UNITS)
            for seconds in (_STALE_SECONDS, _DRIFT_SECONDS, MAX_REWIND_SECONDS)
        )
        self._last = defaultdict[int, _Last](_Last)
        self.unread: dict[int, _Heading] = {}  # kept while the game has no use for one

    def rules(self) -> dict[str, Any]:
        return {
            "steered": self._steered,
            "hearsKeys": self._hears_keys,
            "hearsPointer": self._hears_pointer,
            "hearsMoves": self._hears_moves,
        }

    def read(self, sim: Simulation, player: int, data: bytes) -> int | None:
        """Returns the id of the node that they hover over, 0 for none, or None for no change."""
        way, rest, aim, seen = split_steering(data)
        if rest == (last := self._last[player]).rest:
            self._head(sim, player, way, aim, seen, 0)
            return None
        held, who = InputState.decode(data), sim.players[player]
        presses = _count_presses(last, held)
        if sim.clock.stopped:
            return None
        self._head(sim, player, way, aim, seen, presses)
        body = who._intent.body if presses else None
        if body and (stance := read_stance(data, body.node.any_point)):
            sim.do(InputKind.STANCE, player, *stance)
        # The game may show or hide a hovered node at any time, so that is checked each time.
        last.rest = None if held.hovered else rest
        self._press_keys(sim, who, held, presses, bool(data))
        return held.hovered

    def catch_up(self, sim: Simulation) -> None:
        """A client sends only changes, so what it held before the first `control` still counts."""
        if sim.graph.motion:
            for player, heading in list(self.unread.items()):
                self._head(sim, player, *heading, 0)

    def begin(self) -> None:
        """A new simulation has heard nothing yet."""
        for last in self._last.values():
            last.rest = None

    def count_again(self, player: int) -> None:
        last = self._last[player]
        last.is_new, last.rest = True, None

    def forget(self, player: int) -> None:
        self.unread.pop(player, None)
        self._last.pop(player, None)

    def _head(
        self, sim: Simulation, player: int, way: bytes, aim: int | None, seen: int | None, new: int
    ) -> None:
        """`new` is the number of new presses."""
        if sim.clock.stopped:
            return
        if not (sim.graph.motion or self._steered):
            self.unread[player] = way, aim, seen
            return
        if self.unread:
            self.unread.pop(player, None)
        intent = (who := sim.players[player])._intent
        if decode_direction(way) != (who.direction if self._steered else intent.direction) or (
            aim is not None and not intent.aims_at(aim / AIM_UNITS)
        ):
            sim.steer(player, way, aim)
        if seen is not None and seen != (last := self._last[player]).seen:
            last.seen = seen
            # This input takes effect in the step after the lobby's last.
            behind = ((self._context.steps() + 1) * SEEN_UNITS - seen) % 0x10000
            rewind = behind if behind < self._limit else self._limit
            change = abs(rewind - intent.rewind * SEEN_UNITS)
            if change > (0 if new else self._drift) and behind < self._stale:
                sim.do(InputKind.REWIND, player, rewind)

    def _press_keys(
        self, sim: Simulation, who: Player, held: InputState, presses: int, points: bool
    ) -> None:
        if who.keys or held.keys or presses:
            for key, down, place in held.events(who.keys, presses):
                if self._listens_for(key):
                    if place and points:
                        _point(sim, who, place)
                    sim.do(InputKind.PRESS if down else InputKind.RELEASE, who.id, key)
        if points and self._hears_moves:
            _point(sim, who, held.pointer)

    def _listens_for(self, key: str) -> bool:
        return self._hears_pointer if key == POINTER else self._hears_keys or key in (JUMP, FIRE)


def _count_presses(last: _Last, held: InputState) -> int:
    """Those that are new."""
    before = held.presses if last.presses is None else last.presses
    presses = held.early if last.is_new else (held.presses - before) % 256
    last.presses, last.is_new = held.presses, False
    return presses


def _point(sim: Simulation, who: Player, place: Point) -> None:
    if place != who.pointer:
        sim.do(InputKind.POINT, who.id, *hundredths(place))
