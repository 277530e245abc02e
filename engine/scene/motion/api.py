"""What an author asks of motion, checked: `control`, `launch`, `shoot`, `path` and `can_see`."""

import math
from collections.abc import Callable
from typing import Any

from engine.scene import properties as check
from engine.scene.callbacks import check_callback
from engine.scene.geometry import Hit
from engine.scene.guns import Gun
from engine.scene.motion.bodies import Body, amount
from engine.scene.motion.kernels import compiled
from engine.scene.motion.kernels.flights import flight_ticks
from engine.scene.motion.kernels.sweeps import MISS
from engine.scene.motion.kernels.tables import NO_SET
from engine.scene.motion.sets import number_of
from engine.scene.motion.shapes import check_placed, middle, outline
from engine.scene.motion.shells import Loading, OnHit, radius_of
from engine.scene.motion.state import MotionState
from engine.scene.nodes import Drawn, Node, Nodes
from engine.scene.players import Player
from engine.scene.pose import SCALE
from engine.scene.sprites import Posed
from engine.scene.squish.wire import Point

_STANCE_SECONDS = 0.1  # of travel: jitter puts a predicted body up to this far from the server's


class Motion(MotionState):
    __slots__ = ()

    def control(
        self,
        player: Player,
        node: Posed,
        *,
        speed: float = 30,
        solid: Nodes = None,
        face: Posed | bool = False,
        gravity: float = 0,
        jump: float = 0,
        size: float | Point | None = None,
        aim: Posed | bool | None = None,
        gun: Gun | None = None,
        on_fire: Callable[[Player], object] | None = None,
        reload: float = 0.25,
        touches: Nodes = None,
        on_touch: Callable[[Player, Any], object] | None = None,
    ) -> Body:
        if player._intent.has_left:  # such as from a timer that brings them back to life
            return Body(self, player, node)
        if node.scene_graph is not self.graph or not isinstance(node, Posed):
            raise TypeError(f"{node} cannot be controlled. Use a Sprite or a Group.")
        check_placed(node, "controlled")
        if jump and not gravity:
            raise ValueError("A jump needs gravity, such as gravity=300.")
        if (touches is None) != (on_touch is None):
            raise ValueError("Give touches and on_touch together.")
        body = Body(self, player, node)
        body.size = size
        body.speed, body.gravity, body.jump, body.reload = speed, gravity, jump, reload
        body.face, body.aims = _part("face", node, face), bool(aim)
        body.turret = None if aim is True else _part("aim", node, aim)
        if on_fire is not None:
            check_callback(on_fire, "player")
        if on_touch is not None:
            check_callback(on_touch, "player", "node")
        body.on_fire, body.on_touch = on_fire, on_touch
        body.solid, body.touches = solid, self.colliders.set_of(touches, "touched")
        for group in body.solids, body.touches:
            for other in group.roots if group else ():
                self._check_same_space(node, other)
        body.gun, record = gun, body.record
        record["touches"], record["player"] = number_of(body.touches), player.id
        record["calls_back"], record["watched"] = bool(on_fire), not type(player).bot
        self.attach(body)
        player._intent.start_at((body.turret or body.face or node).angle)
        player.direction = player._intent.direction
        if self.graph.layer_of(node).world:
            player.camera.follow(node)
        return body

    def load(self, body: Body, gun: Gun) -> Loading:
        if not isinstance(gun, Gun):
            raise TypeError(f"gun must be a Gun, not {gun!r}.")
        if gun.scene_graph is not self.graph:
            raise ValueError(f"Add {gun} to the scene before it is given to a player.")
        check_placed(gun, "fired")
        self._check_same_space(body.node, gun)
        self.graph.check_picture(gun.shell.key)
        if gun.sound is not None:
            self.graph.effects.number_of(gun.sound)
        stride = self._stride(gun.speed)
        solids = self.colliders.set_of(gun.solid, "solid")
        targets = self.colliders.set_of(gun.hits, "hit", True)
        self.has_guns = True
        return Loading(gun, solids, targets, stride, flight_ticks(_reach(gun.reach), stride))

    def launch(
        self,
        node: Posed,
        angle: float,
        speed: float,
        solid: Nodes,
        hits: Nodes,
        on_hit: OnHit,
        by: Player | None,
        reach: float | None,
    ) -> None:
        colliders, poses = self.colliders, self.graph.poses
        if not node._pose_is_place:
            check_placed(node, "launched")
        if node.id in colliders.body_ids:
            raise ValueError(f"{node} is controlled, so it cannot be launched. Push its body.")
        stride = self._stride(speed)
        if on_hit is not None:
            check_callback(on_hit, "shell", "target")
        course = check.number(angle), stride, _reach(reach), radius_of(node)
        solids, targets = colliders.set_of(solid, "solid"), colliders.set_of(hits, "hit", True)
        (own, rewind), (width, height), row = _shooter(by), self.world(), node.pose_row
        names = node.id, row, number_of(solids), number_of(targets), own
        index = self.shells.add(node, on_hit)
        table, tick = self.shells.table, poses.tick
        compiled.launch(poses.gliding, table, index, names, course, rewind, tick, width, height)
        poses.note_glide(row)
        self.graph.touched[node.id] = node
        if by and own and not type(by).bot:
            by._intent.body.launched.append((node.id, solids, targets))
            self.restated[by.id] = by

    def shoot(
        self,
        player: Player | None,
        origin: Drawn | Point,
        angle: float,
        reach: float | None,
        solid: Nodes,
        hits: Nodes,
    ) -> Hit:
        (x, y), (own, rewind), angle = middle(origin), _shooter(player), check.number(angle)
        solids = self._number(solid, "solid")
        if player and own and isinstance(origin, Node) and origin.id == own:
            x, y = self._stance(player._intent.body, solids)
        reach = min(_reach(reach), compiled.to_edge(x, y, angle, *self.world()))
        turn = math.radians(angle)
        dx, dy = math.cos(turn) * reach, math.sin(turn) * reach
        passed = own or (origin.id if isinstance(origin, Node) else 0), 0
        sets = solids, self._number(hits, "hit", True)
        share, node = compiled.strike(self.space(), *sets, (x, y, dx, dy), 0.0, passed, rewind)
        share = min(share, 1.0)
        return Hit(self.graph.nodes.get(node), x + dx * share, y + dy * share, reach * share)

    def can_see(self, start: Drawn | Point, end: Drawn | Point, solid: Nodes) -> bool:
        (x, y), (to_x, to_y), solids = middle(start), middle(end), self._number(solid, "solid")
        ray, own = (x, y, to_x - x, to_y - y), start.id if isinstance(start, Node) else 0
        share, node = compiled.strike(self.space(), NO_SET, solids, ray, 0.0, (own, 0), 0.0)
        return share == MISS or (isinstance(end, Node) and node == end.id)

    def path(self, player: Player, target: Drawn | Point) -> Point:
        if not (isinstance(player, Player) and (body := player._intent.body)):
            raise ValueError(f"A path is for a player who controls a node, not {player!r}.")
        solids = body.solids or self.colliders.set_of((), "solid")
        assert solids
        space, node, (x, y) = self.space(), body.node, middle(target)
        routes = self.paths.routes(solids, body.shape, self.world())
        return compiled.way_to(space, routes, node.x, node.y, x, y)

    def collisions(self, subject: Drawn, others: Node) -> list[Any]:
        if not isinstance(subject, Drawn):
            raise TypeError(f"Only a node can meet a node's children, not {subject!r}.")
        across, down, radius = outline(subject) or (*(it / 2 for it in subject.box[2:]), 0.0)
        scale, number = subject.pose_value(SCALE), self._number(others, "touched")
        shape, space = (across * scale, down * scale, radius * scale), self.space()
        count = compiled.overlapping(space, number, *middle(subject), shape, subject.id)
        found = (self.graph.nodes[each] for each in set(space.near["node"][:count].tolist()))
        return sorted(found, key=lambda node: node.draw_order)

    def _stance(self, body: Body, solids: int) -> Point:
        """Where its player saw it as they fired, if it can have been there: else where it is."""
        (x, y, tick), node = body.player._intent.stance, body.node
        ray = node.x, node.y, x - node.x, y - node.y
        pace = body.speed + math.hypot(*body.velocity)
        is_fresh = self.clock.tick - tick <= math.ceil(_STANCE_SECONDS * self.clock.rate)
        if is_fresh and math.hypot(*ray[2:]) <= pace * _STANCE_SECONDS:
            share, _ = compiled.strike(self.space(), solids, NO_SET, ray, 0.0, (node.id, 0), 0.0)
            if share == MISS:
                return x, y
        return node.x, node.y

    def _number(self, nodes: Nodes, use: str, rewinds: bool = False) -> int:
        return number_of(self.colliders.set_of(nodes, use, rewinds))

    def _stride(self, speed: float) -> float:
        if not (stride := amount("speed", speed) / self.clock.rate):
            raise ValueError("A shell needs a speed above 0.")
        return stride

    def _check_same_space(self, node: Node, other: Node) -> None:
        layer_of = self.graph.layer_of
        if other.scene_graph and layer_of(other).world != layer_of(node).world:
            raise ValueError(f"{node} cannot meet {other}: one is in the world, and one is not.")


def _part(name: str, node: Posed, given: Posed | bool | None) -> Posed | None:
    if given is None or isinstance(given, bool):
        return node if given else None
    if not isinstance(given, Posed) or node not in (given, given.parent):
        raise ValueError(f"{name} must be True, {node}, or a sprite or group in it, not {given!r}.")
    return given


def _reach(reach: float | None) -> float:
    return math.inf if reach is None else amount("reach", reach, check.MAX_NUMBER)


def _shooter(player: Player | None) -> tuple[int, float]:
    """The id of the node that their shots pass through, and how far behind they see others."""
    if player is None:
        return 0, 0.0
    if not isinstance(player, Player):
        raise TypeError(f"A shot is by a player, a bot or None, not {player!r}.")
    intent = player._intent
    return intent.body.node.id if intent.body else 0, intent.rewind
