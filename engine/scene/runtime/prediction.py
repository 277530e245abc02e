"""Tells each player's browser what it needs to predict their body. docs/scene-protocol.md has both.

Settings seldom change, and go as events. The state that a pose does not hold goes in frames. Only
nodes that the player may be sent are named, and the browser takes their outlines from its frames.
"""

import struct
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from engine.game import Event, GameContext
from engine.scene.guns import Shell
from engine.scene.players import Player
from engine.scene.roles import admits
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.squish.wire import Point

if TYPE_CHECKING:
    from engine.scene.motion.api import Motion
    from engine.scene.motion.bodies import Body
    from engine.scene.motion.sets import NodeSet

# A count that makes each state differ, flags, vx, vy, and coyote time and buffer in milliseconds
_STATE = struct.Struct("<BB2f2B")
_ON_GROUND, _RISING = 1, 2


class Prediction:
    def __init__(self, context: GameContext, refresh: Callable[[ViewerState], None]) -> None:
        self._context, self._refresh = context, refresh
        self._told: dict[int, Event] = {}
        self._shell_sets: dict[int, tuple[NodeSet | None, NodeSet | None]] = {}
        self._counts: dict[int, int] = {}
        self._basis: tuple[Point, int] | None = None  # what everyone's settings are made from

    def recap(self, viewer: int) -> list[Event]:
        return [self._told[viewer]] if viewer in self._told else []

    def forget(self, player: int) -> None:
        for each in self._told, self._shell_sets, self._counts:
            each.pop(player, None)

    def update(self, motion: "Motion", viewers: Mapping[int, ViewerState]) -> None:
        """Call it after a step, and before the frames."""
        motion.catch_up()
        if (basis := (motion.world(), motion.colliders.root_changes)) != self._basis:
            for body in motion.bodies.values():
                motion.reconfigured[body.player.id] = body.player
                if not self._basis:
                    motion.restated[body.player.id] = body.player
            self._basis = basis
        if motion.restated:
            for number, player in motion.restated.items():
                if number in viewers and (body := player._intent.body):
                    if body.launched and body.launched[-1][1:] != self._shell_sets.get(number):
                        self._shell_sets[number] = body.launched[-1][1:]
                        motion.reconfigured[number] = player
                    viewers[number].control = self._state(body)
                    self._refresh(viewers[number])
            motion.restated.clear()
        if motion.reconfigured:
            for number, player in motion.reconfigured.items():
                if number in viewers:
                    self._tell(player, motion.world())
            motion.reconfigured.clear()

    def _state(self, body: "Body") -> bytes:
        number = body.player.id
        vx, vy, coyote, buffer, on_ground, rising = body._unposed()
        count = self._counts[number] = (self._counts.get(number, 0) + 1) % 256
        flags = (_ON_GROUND if on_ground else 0) | (_RISING if rising else 0)
        state = _STATE.pack(count, flags, vx, vy, int(coyote * 1000), int(buffer * 1000))
        while body.launched:
            state += body.launched.popleft()[0].to_bytes(4, "little")
        return state

    def _tell(self, player: Player, world: Point) -> None:
        event: Event = {"type": "control", "body": None}
        if body := player._intent.body:
            shell_solids, targets = self._shell_sets.get(player.id, (None, None))
            if loading := body.loading:
                shell_solids, targets = loading.solids, loading.targets
            event["body"] = {
                "node": body.node.id,
                "shape": body.shape,
                "speed": body.speed,
                "gravity": body.gravity,
                "jump": body.jump,
                "world": world,
                "solid": _orders(body.solid, player),
                "face": body.face and body.face.id,
                "turret": body.turret and body.turret.id,
                "aims": body.aims,
                "jumps": body.jumps,
                "fires": bool(body.on_fire or loading),
                "shells": {
                    "solid": _orders(shell_solids and shell_solids.roots, player),
                    "hits": _orders(targets and targets.roots, player),
                    "guns": _orders(loading and [loading.gun], player),
                },
                "gun": _predicted_gun(body),
            }
        if event != self._told.get(player.id):
            self._told[player.id] = event
            self._context.emit(event, [player.id])


def _predicted_gun(body: "Body") -> Event | None:
    """Enough to draw a shot before it is fired here. None unless its player is sure to see it."""
    if not (body.loading and (orders := _orders([gun := body.loading.gun], body.player))):
        return None
    shell = Shell(gun, body.loading.ticks)
    if shell.audience is not None or shell.hidden_from:
        return None
    return {
        "order": orders[0],
        "speed": float(gun.speed),
        "reload": body.reload,
        "fields": shell.wire_fields(),
        "scale": shell.scale,
        "opacity": shell.opacity,
    }


def _orders(nodes: Any, player: Player) -> list[str]:
    roots = (each for each in nodes or () if each.scene_graph)
    return [each.draw_order.hex() for each in roots if admits(each.full_reach(), player.id)]
