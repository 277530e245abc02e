"""A controlled node, as a game's author sees it."""

from collections import deque
from collections.abc import Callable
from typing import Any, Protocol, Self, overload

import numpy as np

from engine.scene import properties as check
from engine.scene.guns import Gun
from engine.scene.motion.colliders import Colliders
from engine.scene.motion.kernels.movement import SKIN
from engine.scene.motion.kernels.tables import BODY, reader
from engine.scene.motion.sets import NodeSet, number_of
from engine.scene.motion.shapes import Outline, outline
from engine.scene.motion.shells import Loading
from engine.scene.nodes import Node, Nodes
from engine.scene.players import Player
from engine.scene.spelling import explain_absence, refuse_slips, refuse_synonyms
from engine.scene.sprites import Posed
from engine.scene.squish.wire import Point

MAX_SPEED = 10_000  # units a second, and a second squared
_CORNER = 0.4  # of half the shorter side, with gravity: a body slips past what it barely touches
_NUMBERS = int, float
_SLACK = 4 * SKIN  # so that a body fits a gap of exactly its size
_LAUNCHES = 32  # of a player's shells between two frames, which their browser draws ahead
_UNPOSED = reader(BODY, "vx", "vy", "coyote", "buffer", "on_ground", "rising")


class Owner(Protocol):
    """What a body needs of `Motion`."""

    colliders: Colliders

    def body_changed(self, body: "Body") -> None: ...
    def load(self, body: "Body", gun: Gun) -> Loading: ...
    def release(self, player: Player) -> None: ...


class _Number:
    """A setting that the kernel reads from the body's record."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        refuse_slips(owner, name)

    @overload
    def __get__(self, body: None, owner: type) -> Self: ...
    @overload
    def __get__(self, body: "Body", owner: type) -> float: ...
    def __get__(self, body: "Body | None", owner: type) -> Any:
        return self if body is None else float(body.record[self._name])

    def __set__(self, body: "Body", value: float) -> None:
        value = amount(self._name, value)
        if value != body.record[self._name]:
            body.record[self._name] = value
            body.reshape()


def amount(name: str, value: float, most: float = MAX_SPEED) -> float:
    if type(value) is bool or not isinstance(value, _NUMBERS) or not 0 <= value <= most:
        raise ValueError(f"{name} must be a number from 0 to {most:,.0f}, not {value!r}.")
    return float(value)


class Body:
    """What `player.control` returns. Once it is released, changing it has no effect."""

    __slots__ = (
        "__dict__", "_owner", "_size", "aims", "face", "index", "jumps", "launched", "loading",
        "node", "on_fire", "on_touch", "player", "shape", "solids", "table", "touches", "touching",
        "turret",
    )  # fmt: skip

    speed = _Number()
    gravity = _Number()
    jump = _Number()
    reload = _Number()

    def __init__(self, owner: Owner, player: Player, node: Posed) -> None:
        self.player, self.node = player, node
        self.face: Posed | None = None
        self.turret: Posed | None = None
        self.aims = self.jumps = False  # `jumps` stays, so that a button does not come and go
        self.on_fire: Callable[[Player], object] | None = None
        self.on_touch: Callable[[Player, Any], object] | None = None
        self.loading: Loading | None = None
        self.solids: NodeSet | None = None
        self.touches: NodeSet | None = None
        self.touching: list[int] = []
        self.launched = deque[tuple[int, NodeSet | None, NodeSet | None]](maxlen=_LAUNCHES)
        # Its own table until it is in play, and again once it is released.
        self.table, self.index = np.zeros(1, BODY), 0
        self.shape: Outline = 0.0, 0.0, 0.0
        self._owner = owner
        self._size: float | Point | None = None

    @property
    def record(self) -> Any:
        return self.table[self.index]

    @property
    def on_ground(self) -> bool:
        return bool(self.record["on_ground"])

    @property
    def velocity(self) -> Point:
        """From gravity, jumps and pushes, without the player's own running."""
        return float(self.record["vx"]), float(self.record["vy"])

    @velocity.setter
    def velocity(self, velocity: object) -> None:
        raise AttributeError("A body's velocity is only to be read. Use push(vx, vy).")

    @property
    def size(self) -> float | Point | None:
        return self._size

    @size.setter
    def size(self, size: float | Point | None) -> None:
        if isinstance(size, tuple | list) and len(size) == 2:
            self._size = amount("size", size[0]), amount("size", size[1])
        else:
            self._size = None if size is None else amount("size", size)
        self.reshape()

    @property
    def solid(self) -> Nodes:
        return self.solids.roots if self.solids else None

    @solid.setter
    def solid(self, nodes: Nodes) -> None:
        self.solids = self._owner.colliders.set_of(nodes, "solid")
        self.record["solids"] = number_of(self.solids)
        self._owner.body_changed(self)

    @property
    def gun(self) -> Gun | None:
        return self.loading.gun if self.loading else None

    @gun.setter
    def gun(self, gun: Gun | None) -> None:
        self.loading = None if gun is None else self._owner.load(self, gun)
        self.record["gun"] = 0 if gun is None else gun.id
        self._owner.body_changed(self)

    def _unposed(self) -> tuple[float, ...]:
        """The state that its pose does not hold."""
        table: Any = self.table
        return _UNPOSED.unpack_from(table, self.index * BODY.itemsize)

    def release(self) -> None:
        if self.player._intent.body is self:
            self._owner.release(self.player)

    def push(self, vx: float, vy: float) -> None:
        """Throw it, in units a second, in place of any push, jump or fall that was under way."""
        record = self.record
        record["vx"], record["vy"] = (
            min(max(check.number(each), -MAX_SPEED), MAX_SPEED) for each in (vx, vy)
        )
        record["rising"] = record["coyote"] = 0
        self._owner.body_changed(self)

    def reshape(self) -> None:
        record, size = self.record, self._size
        if isinstance(size, tuple):
            across, down, is_round = size[0] / 2, size[1] / 2, False
        elif size is not None:
            across, down, is_round = size / 2, size / 2, True
        elif shape := outline(self.node):
            across, down, is_round = shape[0] + shape[2], shape[1] + shape[2], shape[2] > 0
        else:
            raise ValueError(f"{self.node} has no size. Put a sprite in it first, or give size=.")
        across, down = max(across - _SLACK, SKIN), max(down - _SLACK, SKIN)
        radius = min(across, down) * (_CORNER if record["gravity"] else is_round)
        self.shape = across - radius, down - radius, radius
        record["half_width"], record["half_height"], record["radius"] = self.shape
        self.jumps = bool(record["gravity"] and (self.jumps or record["jump"]))
        self._owner.body_changed(self)

    def locate(self, part: Node) -> None:
        """A node has a new row each time that it comes back to the scene."""
        record = self.record
        if part is self.node:
            record["node"], record["row"] = part.id, part.pose_row
        if part is self.face:
            record["face"], record["face_row"] = part.id, part.pose_row
        if part is self.turret:
            record["turret"], record["turret_row"] = part.id, part.pose_row


refuse_slips(Body, "size", "solid", "on_ground")
refuse_synonyms(Body, "node.x", "x")
refuse_synonyms(Body, "node.y", "y")
explain_absence(Body, "move_to", "Move its node.")
