"""The part of the world that fills someone's screen.

In a game with no aspect ratio a camera takes the shape of its screen, and keeps the area of a
square whose side is its `width`. static/games/scene/viewport.js is the twin of that.
"""

from collections.abc import Callable
from typing import Protocol

from engine.scene import properties as check
from engine.scene.effects import Effects
from engine.scene.geometry import Box
from engine.scene.squish.wire import Point

MAX_ASPECT = 2.5  # a sideways phone under its browser's bars. A longer screen shows less


class Target(Protocol):
    id: int
    pose_row: int

    def _pivot_in_layer(self) -> Point: ...


class Camera:
    """It never leaves the world."""

    __slots__ = (
        "__dict__", "_aspect", "_box", "_center", "_effects", "_fills", "_repointed", "_target",
        "_width", "_world",
    )  # fmt: skip

    def __init__(
        self,
        world: Callable[[], Point],
        aspect: float | None,
        fills: bool,
        effects: Effects,
        repointed: set["Camera"],
    ) -> None:
        self._world, self._fills, self._effects = world, fills, effects
        self._aspect = aspect  # None for one that screens of all shapes share
        self._width: float = 100  # whole, as the digests of Orbgame 0.1 have it
        self._target: Target | None = None
        self._center: Point | None = None  # as asked for; None until it is first pointed
        self._box = self._around(0, 0) if fills else Box(0, 0, *self._size())
        self._repointed = repointed  # which it joins on every change but its target's moves

    @property
    def box(self) -> Box:
        return self._around(*self._center_now()) if self._target else self._box

    def look_at(self, x: float, y: float, width: float | None = None) -> None:
        """Centre on a point. Give `width`, in the world's units, to zoom."""
        self._point((check.number(x), check.number(y)), None, width)

    def follow(self, node: Target, width: float | None = None) -> None:
        """Stay centred on a sprite or a group, until `look_at`."""
        if getattr(node, "WIRE_KIND", None) not in ("sprite", "group"):
            raise TypeError(f"A camera follows a Sprite or a Group, not {node!r}.")
        self._point(node._pivot_in_layer(), node, width)

    def shake(self, strength: float = 1, seconds: float = 0.3) -> None:
        """Shake the world on this screen, by up to `strength` hundredths of the camera's width."""
        self._effects.shake(self, strength, seconds)

    def to_world(self, x: float, y: float) -> Point:
        """The place in the world under a point on the screen."""
        left, top, width, height = self.box
        return left + x * width / 100, top + y * height / 100

    def _reshape(self, aspect: float) -> None:
        self._aspect = aspect
        self._box = self._around(*self._center_now())
        self._repointed.add(self)

    def _point(self, center: Point, target: Target | None, width: float | None) -> None:
        if width is not None:
            self._width = max(check.number(width), 1)
        self._center, self._target, self._box = center, target, self._around(*center)
        self._repointed.add(self)

    def _center_now(self) -> Point:
        if self._target:
            return self._target._pivot_in_layer()
        return self._center or (0, 0)

    def _checksummed(self) -> tuple[float, ...]:
        """All that `box` comes from, but for the poses of nodes in the scene."""
        if self._target and self._target.pose_row >= 0:
            return *self._box, self._target.id, *self._world()
        return tuple(self.box)

    def _described(self) -> tuple[float, ...]:
        """Its left, top and width; or if it fills any screen, its centre and width."""
        return (*self._center_now(), self._width) if self._fills else self.box[:3]

    def _size(self) -> Point:
        if self._aspect is None:
            return (self._width * MAX_ASPECT**0.5,) * 2
        across = self._width * self._aspect**0.5 if self._fills else self._width
        return across, across / self._aspect

    def _around(self, x: float, y: float) -> Box:
        (across, down), (width, height) = self._world(), self._size()
        left, top = within(x - width / 2, across - width), within(y - height / 2, down - height)
        return Box(left, top, width, height)


def within(edge: float, slack: float) -> float:
    if slack <= 0:
        return slack / 2
    return 0 if edge < 0 else slack if edge > slack else edge
