"""All of one scene's movement. It is made when a game first needs it, and steps with the game."""

import struct
from array import array
from collections.abc import Callable, Iterable
from typing import Any
from zlib import crc32

import numpy as np

from engine.scene.graph import SceneGraph
from engine.scene.guns import Gun, Shell
from engine.scene.intent import FIELDS
from engine.scene.motion.bodies import Body
from engine.scene.motion.colliders import Colliders
from engine.scene.motion.kernels import compiled, tables
from engine.scene.motion.kernels.stepping import TOUCH_MARGIN
from engine.scene.motion.kernels.tables import (
    CHANGED,
    EMPTY,
    FIRED,
    HIT,
    SCORED,
    TOUCHED,
    Movers,
    Space,
)
from engine.scene.motion.paths import Paths
from engine.scene.motion.shells import Shells
from engine.scene.nodes import Node
from engine.scene.players import Player
from engine.scene.slots import State, state_without
from engine.scene.squish.wire import Point
from engine.scene.timers import Clock
from engine.unboxing import Unboxed

_MAX_BODIES = 256  # one for each seat
_EVENTS_PER_BODY = 4
_EVENT = struct.Struct("3q")  # `tables.EVENT`, which NumPy is several times slower to read


def _columns(record: Any, names: str) -> list[int]:
    return [record.names.index(name) for name in names.split()]


def _words(table: Any) -> Any:
    """Its records as rows of numbers, since NumPy is slow to pick fields by name."""
    return table.view(np.int64).reshape(-1, len(table.dtype))


_DIGESTED_OF_BODY = _columns(tables.BODY, "speed vx vy coyote buffer reloading rising trigger")
_DIGESTED_OF_INTENT = _columns(tables.INTENT, "angle rewind")
_DIGESTED_OF_SHELL = _columns(tables.SHELL, "node rewind end")


class MotionState:
    __slots__ = (
        "_events", "_intents", "_movers", "_parts", "_shooters", "_table", "bodies", "clock",
        "colliders", "graph", "has_guns", "paths", "reconfigured", "restated", "shells", "world",
    )  # fmt: skip

    def __init__(self, graph: SceneGraph, clock: Clock, world: Callable[[], Point]) -> None:
        self.graph, self.clock, self.world = graph, clock, world
        self.colliders = Colliders(graph, clock.rate, self._sets_in_use)
        self.shells = Shells(graph.poses)
        self.paths = Paths()
        self.bodies: dict[int, Body] = {}  # by row of the table
        # Players whose browsers have yet to hear of their body's new settings, and its new state.
        self.reconfigured: dict[int, Player] = {}
        self.restated: dict[int, Player] = {}
        self.has_guns = False
        self._shooters: dict[int, Player] = {}  # by id: a shell can outlive its player's body
        self._table = np.zeros(0, tables.BODY)
        self._intents = array("d", bytes(_MAX_BODIES * tables.INTENT.itemsize))
        self._parts: dict[int, Body] = {}  # by the id of each node that a body moves or turns
        self._movers: Movers | None = None
        self._events = bytearray()  # which that holds
        graph.unindexed = {}

    def __getstate__(self) -> State:
        return state_without(self, "_movers")  # a dump would part it from the arrays that it shares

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
        self._shooters[player.id] = player
        player._intent.keep_in(self._intents, index)
        held = np.frombuffer(self._intents, tables.INTENT)[index]
        body.record["jumps"], body.record["fires"] = held["jumps"], held["fires"]
        self._parts |= {each.id: body for each in (body.node, body.face, body.turret) if each}
        for part in filter(None, (body.node, body.face, body.turret)):
            body.locate(part)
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

    def space(self) -> Space:
        """As the scene is at this moment."""
        if self.graph.touched or self.graph.unindexed:
            self.catch_up()
        return self.colliders.space()

    def catch_up(self) -> None:
        graph = self.graph
        if graph.touched or graph.unindexed:
            changed = graph.take_unindexed()
            self.colliders.notice(changed.values())
            for number in changed:
                if number in self._parts:
                    self._parts[number].locate(changed[number])

    def step(self) -> None:
        space, movers, poses = self.space(), self._movers, self.graph.poses
        if (
            not movers
            or movers.shells is not self.shells.table
            or movers.glides is not poses.glides
        ):
            most = _EVENTS_PER_BODY * len(self._table) + len(self.shells.table)
            self._events = bytearray(most * _EVENT.size)
            intents = np.frombuffer(self._intents, tables.INTENT)
            events = np.frombuffer(self._events, tables.EVENT)
            arrays = self._table, intents, self.shells.table, poses.glides, poses.glide_ends, events
            movers = self._movers = Movers(*arrays, Unboxed())
        if self.has_guns and poses.gliding_until <= poses.tick:  # the step may start a glide
            poses.gliding_until = poses.tick + 1
        width, height = self.world()
        if count := compiled.step(space, movers, poses.tick, 1 / self.clock.rate, width, height):
            self._handle(_EVENT.iter_unpack(self._events[: count * _EVENT.size]))

    def digest(self) -> int:
        rows, intents = list(self.bodies), np.frombuffer(self._intents, tables.INTENT)
        parts = (
            _words(self._table)[rows][:, _DIGESTED_OF_BODY],
            _words(intents)[rows][:, _DIGESTED_OF_INTENT],
            _words(self.shells.table)[list(self.shells.flights)][:, _DIGESTED_OF_SHELL],
        )
        return crc32(b"".join([each.tobytes() for each in parts]))

    def _handle(self, events: Iterable[tuple[int, ...]]) -> None:
        """A callback may change anything, so each event is checked when its turn comes."""
        flights, bodies = self.shells.flights, self.bodies
        due: list[Any] = [(it, (flights if it[0] >= HIT else bodies)[it[1]]) for it in events]
        for (kind, _, _), subject in due:
            if kind == EMPTY:  # before any callback, as a shell that was ready has gone by then
                self._fire_new_shell(subject)
        for (kind, index, target), subject in due:
            if self.clock.stopped:
                return
            if kind >= HIT:
                if kind == SCORED:
                    self._score(index, subject[0], target)
                elif flights.get(index) is subject:
                    self._end_flight(index, kind == HIT, target)
            elif subject.node.scene_graph and index in bodies and bodies[index] is subject:
                if kind == CHANGED:
                    self.restated[subject.player.id] = subject.player
                elif kind == FIRED and subject.on_fire:
                    subject.on_fire(subject.player)
                elif kind == TOUCHED:
                    self._touch(subject)

    def _fire_new_shell(self, body: Body) -> None:
        if (loading := body.loading) and loading.gun.scene_graph is self.graph:
            intent = np.frombuffer(self._intents, tables.INTENT)[body.index]
            self.shells.fire_new(loading, body.record, intent)

    def _score(self, index: int, shell: Node, target: int) -> None:
        gun, struck = shell.parent, self.graph.nodes.get(target)
        # An earlier shell may have got there.
        if isinstance(gun, Gun) and gun.on_hit and struck and struck._is_shown():
            player, hit = self.shells.scored(index, struck)
            gun.on_hit(self._shooters[player], hit)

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
        shells, struck = self.shells, self.graph.nodes.get(target)
        if target and not (struck and struck._is_shown()):  # an earlier shell got there
            return
        node, on_hit = shells.flights[index]
        if shells.land(index):
            self.graph.touched[node.id] = node
            if has_hit and on_hit:
                on_hit(node, struck)
            if node.id not in shells.rows:
                node.remove()
        elif isinstance(node, Shell):  # its gun has left the scene, and may come back
            node.remove()

    def _sets_in_use(self) -> set[int]:
        held = [each for it in self.bodies.values() for each in (it.solids, it.touches)]
        for body in self.bodies.values():
            held += (body.loading.solids, body.loading.targets) if body.loading else ()
        return self.shells.sets_in_use() | {each.number for each in held if each}
