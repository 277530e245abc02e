"""Logs the parts of steering that change all the time: direction, aim, and the step on screen.

A client says which of the lobby's steps it was drawing. What is logged is how far behind that was,
within the limit, so repeating the log needs no lobby.
"""

from engine.game import GameContext
from engine.scene.intent import MAX_REWIND_SECONDS
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import AIM_UNITS, SEEN_UNITS, read_heading, read_stance
from engine.scene.runtime.simulation import Simulation
from engine.steering import decode_direction

_STALE_SECONDS = 2  # a claim that is older is steering sent again, as after a restore
_DRIFT_SECONDS = 0.05  # a smaller change is jitter, and is logged only with a press


class HeadingReader:
    def __init__(self, context: GameContext, rate: int) -> None:
        self._context = context
        self._stale, self._drift, self._limit = (
            round(seconds * rate * SEEN_UNITS)
            for seconds in (_STALE_SECONDS, _DRIFT_SECONDS, MAX_REWIND_SECONDS)
        )
        self._seen: dict[int, int] = {}
        self._unread: dict[int, bytes] = {}  # kept while the game has no use for a heading

    def read(self, sim: Simulation, player: int, data: bytes, pressed: bool) -> None:
        if not (sim.game.steered or sim.graph.motion):
            self._unread[player] = data
            return
        self._unread.pop(player, None)
        way, aim, seen = read_heading(data)
        who = sim.players[player]
        intent = who._intent
        if decode_direction(way) != (who.direction if sim.game.steered else intent.direction):
            sim.do(InputKind.STEER, player, way if any(way) else b"")
        if aim is not None and aim / AIM_UNITS != intent.aimed:
            sim.do(InputKind.AIM, player, aim)
        body = intent.body if pressed else None
        if body and (stance := read_stance(data, (body.node.x, body.node.y))):
            sim.do(InputKind.STANCE, player, *stance)
        if seen is not None and seen != self._seen.get(player):
            self._seen[player] = seen
            # This input takes effect in the step after the lobby's last.
            behind = ((self._context.steps() + 1) * SEEN_UNITS - seen) % 0x10000
            rewind = min(behind, self._limit)
            change = abs(rewind - intent.rewind * SEEN_UNITS)
            if behind < self._stale and change > (0 if pressed else self._drift):
                sim.do(InputKind.REWIND, player, rewind)

    def catch_up(self, sim: Simulation) -> None:
        """A client sends only changes, so what it held before the first `control` still counts."""
        if self._unread and sim.graph.motion:
            for player, data in list(self._unread.items()):
                self.read(sim, player, data, False)

    def forget(self, player: int) -> None:
        self._unread.pop(player, None)
        self._seen.pop(player, None)
