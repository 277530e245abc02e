"""Which nodes can be dropped on which. The dragging itself happens only in the player's browser."""

from collections.abc import Callable, Collection
from typing import Any

from engine.scene.players import Player
from engine.scene.properties import handler

Draggers = Player | Collection[Player] | None
OnDrop = Callable[[Player, Any], object] | None


class DragAttribute:
    """A node's `draggable` or `on_drop`.

    Unlike a `Property` it takes any value and has no default, since a game that does its own
    dragging may keep anything under either name.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, node: Any, owner: type) -> Any:
        if node is None or self._name not in vars(node):
            raise AttributeError(f"This {owner.__name__} has no {self._name}.")
        return vars(node)[self._name]

    def __set__(self, node: Any, value: Any) -> None:
        vars(node)[self._name] = value
        node.property_changed(self._name)

    def __delete__(self, node: Any) -> None:
        self.__set__(node, None)
        del vars(node)[self._name]


def _check_draggers(value: Draggers) -> Draggers:
    if value is not None and not all(isinstance(each, Player) for each in _listed(value)):
        raise ValueError(f"draggable must be a player, a list of players or None, not {value!r}.")
    return value


CHECKS: dict[str, Callable[[Any], Any]] = {
    "draggable": _check_draggers,
    "on_drop": handler("player", "node"),
}


def drag_extras(node: object) -> dict[str, Any]:
    """What its entry tells a browser."""
    held, extras = vars(node), dict[str, Any]()
    if "draggable" in held:
        ids = {each.id for each in _listed(held["draggable"]) if isinstance(each, Player)}
        if ids:
            extras["drag"] = sorted(ids)
    if callable(held.get("on_drop")):
        extras["drop"] = True
    return extras


def may_drop(player: int, card: Any, pile: Any) -> bool:
    """Given that the player sees both."""
    may_drag = player in drag_extras(card).get("drag", ())
    return may_drag and "drop" in drag_extras(pile) and card not in pile.lineage()


def _listed(value: object) -> Collection[object]:
    return value if isinstance(value, list | tuple | set | frozenset) else [value]
