"""All of one scene's movement. It is made when a game first needs it, and steps with the game."""

from array import array
from collections.abc import Callable
from typing import Any
from zlib import crc32

import numpy as np

from engine.scene.graph import SceneGraph
from engine.scene.intent import FIELDS
from engine.scene.motion.bodies import Body
from engine.scene.motion.colliders import Colliders
from engine.scene.motion.kernels import compiled, tables
from engine.scene.motion.kernels.stepping import TOUCH_MARGIN
from engine.scene.motion.kernels.tables import CHANGED, FIRED, HIT, TOUCHED, Movers, Space
from engine.scene.motion.paths import Paths
from engine.scene.motion.shapes import is_shown
from engine.scene.motion.shells import Shells
from engine.scene.players import Player
from engine.scene.pose import END, X, Y
from engine.scene.squish.wire import Point
from engine.scene.timers import Clock

_MAX_BODIES = 256  # one for each seat
_EVENTS_PER_BODY = 3
_DIGESTED = "speed", "vx", "vy", "coyote", "buffer", "reloading", "rising", "trigger"


class MotionState:
    def __init__(self, graph: SceneGraph, clock: Clock, world: Callable[[], Point]) -> None:
        self.graph, self.clock, self.world = graph, clock, world
        self.colliders = Colliders(graph, clock.rate, self._sets_in_use)
        self.shells = Shells(graph.poses)
        self.paths = Paths()
        self.bodies: dict[int, Body] = {}  # by row of the table
        # Players whose browsers have yet to hear of their body's new settings, and its new state.
        self.reconfigured: dict[int, Player] = {}
        self.restated: dict[int, Player] = {}
        self._table = np.zeros(0, tables.BODY)
        self._intents = array("d", bytes(_MAX_BODIES * tables.INTENT.itemsize))
        self._parts: dict[int, Body] = {}  # by the id of each node that a body moves or turns
        self._movers: Movers | None = None
        graph.unindexed = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_movers": None}  # a dump would part it from the arrays that it shares

    def attach(self, body: Body) -> None:
        """Put a body in play, in place of its player's last and of any other for its node."""
        player = body.player
        self.release(player)
        if rival := self._parts.get(body.node.id):
            self.release(rival.player)
        index = next(n for n in range(_MAX_BODIES) if n not in self.bodies)
        if index == len(self._table):
            self._table, self._movers = np.concatenate([self._table, body.table]), None
            for each in self.bodies.values():
                each.table = self._table
        self._table[index] = body.record
        body.table, body.index = self._table, index
        self.bodies[index] = player._intent.body = body
        player._intent.keep_in(self._intents, index)
        held = np.frombuffer(self._intents, tables.INTENT)[index]
        body.record["jumps"], body.record["fires"] = held["jumps"], held["fires"]
        self._parts |= {each.id: body for each in (body.node, body.face, body.turret) if each}
        body.locate()
        self.colliders.body_ids.add(body.node.id)
        self.colliders.notice([body.node])
        self.body_changed(body)

    def release(self, player: Player) -> None:
        if not (body := player._intent.body):
            return
        self.body_changed(body)
        del self.bodies[body.index]
        self._parts = {number: it for number, it in self._parts.items() if it is not body}
        own = self._table[body.index : body.index + 1].copy()
        self._table["node"][body.index] = 0
        body.table, body.index, player._intent.body = own, 0, None
        player._intent.keep_in(array("d", [0] * len(FIELDS)), 0)
        self.colliders.body_ids.discard(body.node.id)
        self.colliders.notice([body.node])

    def body_changed(self, body: Body) -> None:
        if body.player._intent.body is body:
            body.player._intent.side_on = body.gravity > 0
            self.reconfigured[body.player.id] = self.restated[body.player.id] = body.player

    def space(self, fitted: bool = True) -> Space:
        """As the scene is at this moment."""
        self.catch_up()
        return self.colliders.space(fitted)

    def catch_up(self) -> None:
        graph = self.graph
        if graph.touched or graph.unindexed:
            changed = graph.take_unindexed()
            self.colliders.notice(changed.values())
            for number in changed.keys() & self._parts.keys():
                self._parts[number].locate()

    def step(self) -> None:
        space, movers, poses = self.space(fitted=False), self._movers, self.graph.poses
        if (
            not movers
            or movers.shells is not self.shells.table
            or movers.glides is not poses.glides
        ):
            events = np.zeros(
                _EVENTS_PER_BODY * len(self._table) + len(self.shells.table), tables.EVENT
            )
            intents = np.frombuffer(self._intents, tables.INTENT)
            movers = Movers(self._table, intents, self.shells.table, poses.glides, events)
            self._movers = movers
        width, height = self.world()
        if count := compiled.step(space, movers, poses.tick, 1 / self.clock.rate, width, height):
            self._handle(movers.events[:count].tolist())

    def digest(self) -> int:
        bodies = [self._table[name][list(self.bodies)].tobytes() for name in _DIGESTED]
        intents = [
            (it.player._intent.angle, it.player._intent.rewind) for it in self.bodies.values()
        ]
        flying = self.shells.table[["node", "rewind", "end"]][list(self.shells.flights)].tolist()
        return crc32(b"".join([*bodies, repr((intents, flying)).encode()]))

    def _handle(self, events: list[tuple[int, int, int]]) -> None:
        """A callback may change anything, so each event is checked when its turn comes."""
        flights = self.shells.flights
        subjects = [(flights if kind >= HIT else self.bodies)[index] for kind, index, _ in events]
        for (kind, index, target), subject in zip(events, subjects, strict=True):
            if self.clock.stopped:
                return
            if not isinstance(subject, Body):
                if flights.get(index) is subject:
                    self._end_flight(index, kind == HIT, target)
            elif self.bodies.get(index) is subject and subject.node.scene_graph:
                if kind == CHANGED:
                    self.restated[subject.player.id] = subject.player
                elif kind == FIRED and subject.on_fire:
                    subject.on_fire(subject.player)
                elif kind == TOUCHED:
                    self._touch(subject)

    def _touch(self, body: Body) -> None:
        assert body.touches
        assert body.on_touch
        (across, down, radius), node, space = body.shape, body.node, self.space()
        shape = across, down, radius + TOUCH_MARGIN
        count = compiled.overlapping(space, body.touches.number, node.x, node.y, shape, node.id)
        before, body.touching = body.touching, sorted(space.near["node"][:count].tolist())
        for number in dict.fromkeys(body.touching):
            other = self.graph.nodes.get(number)
            if other and number not in before and not self.clock.stopped:
                body.on_touch(body.player, other)

    def _end_flight(self, index: int, has_hit: bool, target: int) -> None:
        shells, poses = self.shells, self.graph.poses
        (node, on_hit), record = shells.flights[index], shells.table[index]
        struck, row = self.graph.nodes.get(target), node.pose_row
        if row < 0 or min(poses.glides[row, X, END], poses.glides[row, Y, END]) != record["end"]:
            shells.forget(index)  # the game has removed or moved it
        elif not target or (struck and is_shown(struck)):  # an earlier shell may have got there
            shells.forget(index)
            if has_hit and on_hit:
                node.move_to(float(record["x"]), float(record["y"]))
                on_hit(node, struck)
            if not shells.is_flying(node):
                node.remove()

    def _sets_in_use(self) -> set[int]:
        held = (each for it in self.bodies.values() for each in (it.solids, it.touches) if each)
        return self.shells.sets_in_use() | {each.number for each in held}
