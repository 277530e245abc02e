"""Elements that take input."""

from collections.abc import Callable
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.layout.element import Element, ElementOptions, Tagged, flag, words
from engine.scene.layout.texts import Child, Label, Picture, as_elements
from engine.scene.names import Name, unmarked
from engine.scene.nodes import Node, OnInput
from engine.scene.players import Player
from engine.scene.properties import Property, optional

ANSWERS = 6  # colours, each with its shape: see static/games/scene/layout/elements.css

OnPress = Callable[[Any, Any], object] | None


class ButtonOptions(ElementOptions, total=False):
    on_click: OnPress
    value: object
    player: Player | None
    primary: bool
    disabled: bool
    state: str | None
    answer: int | None


class FieldOptions(ElementOptions, total=False):
    on_input: OnInput
    max_length: int
    button: str
    error: str
    disabled: bool


def answer_number(value: int) -> int:
    if value not in range(ANSWERS):
        raise ValueError(f"{value!r} must be a whole number from 0 to {ANSWERS - 1}")
    return int(value)


class Button(Tagged):
    """`on_click` gets the player and its `value`: unless given, its `player` or else its text."""

    WIRE_KIND = "button"
    text = words()
    on_click = Property[OnPress, OnPress](check.handler("player", "value"), None)  # type: ignore[assignment]
    primary = flag()
    disabled = flag()
    state = Property(optional(check.one_of("chosen", "right", "wrong")), None)
    answer = Property(optional(answer_number), None)

    def __init__(
        self, text: object = "", *details: Child, **options: Unpack[ButtonOptions]
    ) -> None:
        if isinstance(text, Element):
            text, details = "", (text, *details)
        plain = unmarked(text) if isinstance(text, str) and not isinstance(text, Name) else text
        self.value = options.pop("value", options.get("player") or plain)
        super().__init__(text=text, **options)
        for detail in as_elements(details):
            self.add(detail)

    def dispatch_click(self, player: Player, x: float, y: float) -> None:
        if self.on_click and not self.disabled:
            self.on_click(player, self.value)

    def _check_child(self, child: Node) -> None:
        if not isinstance(child, Label | Picture):
            raise TypeError(f"A Button holds only labels and pictures, not {child!r}.")


class Field(Element):
    """One line to type, with a button that sends it."""

    WIRE_KIND = "field"
    on_input = Property[OnInput, OnInput](check.handler("player", "text"), None)
    button = words()
    error = words()
    disabled = flag()

    def __init__(self, label: object = "", **options: Unpack[FieldOptions]) -> None:
        super().__init__(label=label, **options)

    def wire_words(self) -> dict[str, Any]:
        """Its label is on the screen, where another node's is only for screen readers."""
        return {"prompt": self.marked_words.get("label", self.label), **super().wire_words()}

    def dispatch_input(self, player: Player, text: str) -> None:
        if not self.disabled:
            super().dispatch_input(player, text)
