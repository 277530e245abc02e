"""Elements that are only read or looked at."""

from collections.abc import Iterable
from typing import Unpack

from engine.scene import properties as check
from engine.scene.colors import ColorLike, rgba
from engine.scene.layout.element import Element, ElementOptions, Tagged, flag, words
from engine.scene.players import Player
from engine.scene.properties import Property, optional


class TitleOptions(ElementOptions, total=False):
    color: ColorLike | None
    announce: bool


class LabelOptions(TitleOptions, total=False):
    size: str
    player: Player | None


class Title(Element):
    """A heading. Screen readers say it when it appears or changes."""

    WIRE_KIND = "title"
    text = words()
    color = Property(optional(rgba), None)
    announce = flag()

    def __init__(self, text: object, **options: Unpack[TitleOptions]) -> None:
        super().__init__(**{"text": text, "announce": True, **options})


class Label(Tagged):
    WIRE_KIND = "label"
    text = words()
    size = Property(check.one_of("small", "normal", "large"), "normal")
    color = Property(optional(rgba), None)
    announce = flag()

    def __init__(self, text: object = "", **options: Unpack[LabelOptions]) -> None:
        super().__init__(text=text, **options)


class Picture(Element):
    """An image, by its key in the game's assets. With no `label`, screen readers pass over it."""

    WIRE_KIND = "picture"
    key = Property[str, str](str, "")

    def __init__(self, key: str, label: object = "", **options: Unpack[ElementOptions]) -> None:
        super().__init__(key=key, label=label, **options)

    def property_changed(self, name: str) -> None:
        if name == "key" and self.scene_graph:
            self._check_key()
        super().property_changed(name)

    def entered_scene(self) -> None:
        super().entered_scene()
        self._check_key()

    def _check_key(self) -> None:
        assert self.scene_graph
        if self.scene_graph.asset_kind(self.key) != "image":
            raise ValueError(f"Picture.key: the asset {self.key!r} is not an image.")


Child = Element | str | None


def as_elements(children: Iterable[Child]) -> list[Element]:
    """A string stands for a label, and None for nothing."""
    elements: list[Element] = []
    for child in children:
        if isinstance(child, Element):
            elements.append(child)
        elif isinstance(child, str):
            elements.append(Label(child))
        elif child is not None:
            raise not_an_element(child)
    return elements


def not_an_element(child: object) -> TypeError:
    hint = ""
    if isinstance(child, str | int | float) and not isinstance(child, bool):
        hint = f" Write Label({child!r})."
    elif isinstance(child, Iterable):
        hint = " Put a * before a list."
    elif isinstance(child, type):
        hint = f" Write {child.__name__}(), with brackets."
    elif callable(child):
        hint = " Give a function by its keyword, such as on_click=."
    return TypeError(f"{child!r} is not an element, such as a Label or a Button.{hint}")
