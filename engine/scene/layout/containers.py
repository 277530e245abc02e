"""Elements that arrange others."""

from collections.abc import Iterable
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.colors import ColorLike, rgba
from engine.scene.layout.element import Element, ElementOptions, flag
from engine.scene.layout.texts import Child, as_elements, not_an_element
from engine.scene.nodes import N, Node
from engine.scene.properties import Property, optional

MAX_FEED_LINES = 500  # a keyframe holds them all


class BoxOptions(ElementOptions, total=False):
    align: str
    card: bool
    color: ColorLike | None


class Container(Element):
    def __init__(self, children: Iterable[Child], **options: Any) -> None:
        super().__init__(**options)
        for child in as_elements(children):
            self.add(child)

    def _check_child(self, child: Node) -> None:
        if not isinstance(child, Element):
            raise not_an_element(child)


class _Box(Container):
    align = Property(check.one_of("start", "center", "end"), "center")
    card = flag()
    color = Property(optional(rgba), None)  # makes it a card with that tint


class Column(_Box):
    WIRE_KIND = "column"

    def __init__(self, *children: Child, **options: Unpack[BoxOptions]) -> None:
        super().__init__(children, **options)


class Row(_Box):
    """It wraps if it must. With `stack` it is a column on an upright screen."""

    WIRE_KIND = "row"
    stack = flag()

    def __init__(
        self, *children: Child, stack: bool = False, **options: Unpack[BoxOptions]
    ) -> None:
        super().__init__(children, stack=stack, **options)


class GridLayout(_Box):
    """Cells of one width, in as many columns as suit the screen unless `columns` is given."""

    WIRE_KIND = "grid"
    columns = Property(optional(check.whole(1, 100)), None)

    def __init__(
        self, *children: Child, columns: int | None = None, **options: Unpack[BoxOptions]
    ) -> None:
        super().__init__(children, columns=columns, **options)


class Feed(Container):
    """Lines that scroll by. It keeps the newest `limit`, and screen readers say each new one."""

    WIRE_KIND = "feed"
    limit = Property(check.whole(1, MAX_FEED_LINES), 50)

    def __init__(
        self,
        *children: Child,
        label: object = "",
        limit: int = 50,
        **options: Unpack[ElementOptions],
    ) -> None:
        super().__init__(children, **{"label": label, "limit": limit, "grow": 1, **options})

    def add(self, child: N) -> N:
        super().add(child)
        for oldest in self.children[: -self.limit]:
            oldest.remove()
        return child
