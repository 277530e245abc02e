"""A gun declares a shot, so that firing it runs no Python.

Its children are its shells. Each is used again and again, and waits far outside the world.
"""

from collections.abc import Callable
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.colors import ColorLike, rgba
from engine.scene.geometry import Hit
from engine.scene.nodes import Node, NodeOptions, Nodes
from engine.scene.players import Player
from engine.scene.pose import CHANNELS
from engine.scene.spelling import refuse_assignment, refuse_synonyms
from engine.scene.sprites import Sprite

PARKED = -1e7  # the x and y of a shell between two shots
_FIXED = "shell", "speed", "reach", "solid", "hits", "sound", "sparks"


class Gun(Node):
    """Players share one through `player.control(..., gun=)`. Its shells are drawn in its place."""

    shell: Sprite
    speed: float
    reach: float
    solid: Nodes
    hits: Nodes
    sound: str | None
    sparks: ColorLike | None
    on_hit = check.Property(check.handler("player", "hit"), None)

    def __init__(
        self,
        shell: Sprite,
        speed: float = 80,
        *,
        reach: float = 100,
        solid: Nodes = None,
        hits: Nodes = None,
        on_hit: Callable[[Player, Hit], object] | None = None,
        sound: str | None = None,
        sparks: ColorLike | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        if not isinstance(shell, Sprite) or shell.children:
            raise TypeError(f"A gun fires copies of a Sprite with no children, not {shell!r}.")
        super().__init__(**options)
        self.on_hit = on_hit
        solid, hits, color = _listed(solid), _listed(hits), None if sparks is None else rgba(sparks)
        if hits == ():
            raise ValueError(
                "hits is an empty list, and a gun reads its list only once. Give it a Node, and "
                "add the targets to that."
            )
        given = shell.copy(), speed, reach, solid, hits, sound, color
        vars(self).update(zip(_FIXED, given, strict=True))

    @property
    def flying(self) -> list[Sprite]:
        return [it for it in self._children if isinstance(it, Shell) and it.x > PARKED / 2]

    def _present_children(self) -> list[Sprite]:
        return self.flying


class Shell(Sprite):
    """A copy of a gun's sprite. It tells browsers what to play as it leaves and lands."""

    _INTERNALS = ("_shot",)

    def __init__(self, gun: Gun, ticks: int) -> None:
        model = gun.shell
        super().__init__(model.key)
        vars(self).update({name: vars(model)[name] for name in Sprite._DEFAULTS})
        self.kept_pose = (PARKED, PARKED, *map(model.pose_value, range(2, CHANNELS)), 1.0)
        self._shot = ticks, gun.sound, gun.sparks

    def wire_fields(self) -> dict[str, Any]:
        return super().wire_fields() | {"shot": self._shot}


def _listed(nodes: Any) -> Any:
    """It is read again for each player, so an iterator or a list that changes would not do."""
    return tuple(nodes) if hasattr(nodes, "__iter__") and not isinstance(nodes, str) else nodes


for _name in _FIXED:
    refuse_assignment(Gun, _name, "Make another gun, and assign that to body.gun.")
refuse_synonyms(Gun, "body.reload", "reload")
