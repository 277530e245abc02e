"""What all elements share. An element is a node that the browser places, and shows as HTML."""

from typing import Any, ClassVar, TypedDict

from engine.scene import properties as check
from engine.scene.custom import Custom
from engine.scene.dragging import Draggers, OnDrop
from engine.scene.nodes import N, Node
from engine.scene.players import Player
from engine.scene.properties import Audience, Property

MAX_TEXT_CHARACTERS = 2000  # more than any screen holds


class ElementOptions(TypedDict, total=False):
    name: str
    audience: Audience
    grow: float
    draggable: Draggers
    on_drop: OnDrop
    opacity: float


def flag() -> Property[bool, bool]:
    return Property(bool, False)


def words() -> check.Words:
    return check.Words(MAX_TEXT_CHARACTERS)


def _only_on(what: str) -> Property[Any, Any]:
    def refuse(value: object) -> None:
        if value is not None:
            raise ValueError(f"only {what} has it")

    return Property(refuse, None)


class Element(Custom):
    """Each property that a subclass declares is sent, unless it has its default."""

    _UNSENT: ClassVar[frozenset[str]] = frozenset(Custom._DEFAULTS)
    _FIELDS: ClassVar[dict[str, Any]]  # the defaults of the others

    grow = Property(check.length, 0.0)  # its share of the spare room
    on_click = _only_on("a Button")
    on_input = _only_on("a Field")
    on_hover = _only_on("a drawn node")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        unsent = cls._UNSENT.union(cls._WORDS)
        cls._FIELDS = {name: it for name, it in cls._DEFAULTS.items() if name not in unsent}

    def add(self, child: N) -> N:
        self._check_child(child)
        return super().add(child)

    def wire_fields(self) -> dict[str, Any]:
        values = vars(self)
        return {name: values[name] for name, it in self._FIELDS.items() if values[name] != it}

    def entered_scene(self) -> None:
        if not isinstance(self.parent, Element):
            raise TypeError(f"A {type(self).__name__} is shown with self.show(...), not with add.")

    def _check_child(self, child: Node) -> None:
        raise TypeError(f"A {type(self).__name__} holds nothing. Put both in a Column or a Row.")


class _Tag(Property[Player | None, Player | None]):
    def __set__(self, node: Any, player: Player | None) -> None:
        super().__set__(node, player)
        node.who = player.name if player else ""


def optional_player(player: Player | None) -> Player | None:
    if player is not None and not isinstance(player, Player):
        raise TypeError(f"{player!r} must be a player")
    return player


class Tagged(Element):
    """An element that can begin with a player's look and name, which follows a rename."""

    player = _Tag(optional_player, None)
    who = words()

    def wire_fields(self) -> dict[str, Any]:
        fields = super().wire_fields()
        if self.player:
            fields["player"] = self.player.id
        return fields
