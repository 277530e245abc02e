"""What the engine does to cameras: it fits them to players' screens, and points spectators'."""

from typing import Any

from engine.scene.camera import MAX_ASPECT, Camera
from engine.scene.nodes import Node
from engine.scene.players import Player
from engine.scene.roles import SCREEN, admits
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.simulation import Simulation

RESHAPE_SECONDS = 1  # or a client could see two shapes of view at once, by switching between them
LEADER_SECONDS = 6  # on one leader at least, so that a close match does not make the view flicker


class ScreenShapes:
    """Each player's width over height, in a game that fills any screen."""

    def __init__(self) -> None:
        self._wanted: dict[int, float] = {}
        self._not_before: dict[int, int] = {}  # a tick

    def ask(self, sim: Simulation, player: int, aspect: float) -> None:
        if sim.game.aspect_ratio is None:
            self._wanted[player] = round(min(max(aspect, 1 / MAX_ASPECT), MAX_ASPECT), 2)
            self.settle(sim)

    def forget(self, player: int) -> None:
        self._wanted.pop(player, None)
        self._not_before.pop(player, None)

    def carry_into(self, sim: Simulation) -> None:
        self._not_before.clear()
        self.settle(sim)

    def settle(self, sim: Simulation) -> None:
        for player, aspect in self._wanted.items():
            is_due = sim.clock.tick >= self._not_before.get(player, 0)
            if is_due and aspect != sim.players[player].camera._aspect:
                self._not_before[player] = sim.clock.tick + RESHAPE_SECONDS * sim.clock.rate
                sim.do(InputKind.RESHAPE, player, aspect)


class Director:
    """A spectators' camera, which follows what a player's camera follows.

    It never follows a node that spectators are not sent, since that would give its place away.
    Once the game points its `spectator_camera`, that is shown instead.
    """

    def __init__(self, sim: Simulation, chosen: int | None = None) -> None:
        self._sim, self._chosen = sim, chosen
        self._own = sim.game._new_camera(any_shape=True)
        self._player: Player | None = None
        self._last_seen = 0.0, 0.0
        self._next_choice = 0
        self._public_entry: object = self  # of a node that spectators are sent; else no node's

    def camera(self) -> Camera:
        """Ask before each frame."""
        sim, own = self._sim, self._own
        if sim.game.spectator_camera._center:
            return sim.game.spectator_camera
        if sim.clock.tick >= self._next_choice:
            self._choose()
        source = self._player and self._player.camera
        if source and (target := self._public_target(source)):
            self._last_seen = target._pivot_in_layer()
            if target is not own._target or source._width != own._width:
                own._point(self._last_seen, target, source._width)
        elif own._target:
            own.look_at(*self._last_seen)
        return own if own._center else sim.game.spectator_camera

    def _public_target(self, camera: Camera) -> Node | None:
        """Any change to a node's reach clears its `cached_entry`."""
        node: Any = camera._target
        if node is None or node.cached_entry is not self._public_entry:
            node = _public_target(camera)
            self._public_entry = (node and node.cached_entry) or self
        found: Node | None = node
        return found

    def _choose(self) -> None:
        sim = self._sim
        players = [each for each in sim.game.players if _public_target(each.camera)]
        if self._chosen in [each.id for each in sim.game.players]:
            self._player = sim.players[self._chosen]
        elif players:
            self._player = max(players, key=self._interest)
        is_settled = any(not type(each).bot for each in players)
        self._next_choice = sim.clock.tick + (LEADER_SECONDS if is_settled else 1) * sim.clock.rate

    def _interest(self, player: Player) -> tuple[bool, bool, int, bool]:
        """People come first. While none can be seen, one bot stands in for as long as it can."""
        is_bot, is_current = type(player).bot, player is self._player
        return not is_bot, is_bot and is_current, player.score, is_current


def _public_target(camera: Camera) -> Node | None:
    node = camera._target
    if isinstance(node, Node) and node.scene_graph and admits(node.full_reach(), SCREEN):
        return node
    return None
