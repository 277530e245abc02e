"""A node's properties. Assigning one checks the value and tells the node.

The checks run at the assignment, so that a traceback points at the author's line. Values are
immutable, so an assignment is the only way to change one.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, Protocol, SupportsIndex, TypeVar

from engine.scene.assets import MAX_KEY_CHARACTERS
from engine.scene.callbacks import check_callback
from engine.scene.colors import rgba
from engine.scene.geometry import Points
from engine.scene.names import Name, unescaped, unmarked
from engine.scene.spelling import did_you_mean, refuse_slips
from engine.scene.squish.wire import MAX_BLUR, Point, Shadow

MAX_NUMBER = 1e9  # far off any plane, and small enough that clipping stays exact to a hundredth
MAX_LABEL_CHARACTERS = 1000  # it travels under a 16-bit length

Given = TypeVar("Given")
Kept = TypeVar("Kept")
Audience = Iterable[SupportsIndex] | SupportsIndex | None  # players, roles or their ids


class Owner(Protocol):
    def property_changed(self, name: str) -> None: ...


class Property(Generic[Given, Kept]):
    """Has no `__get__` at run time, so that reading is a plain look-up in the node's dict."""

    def __init__(self, check: Callable[[Given], Kept], default: object) -> None:
        self.check, self._default = check, default

    def __set_name__(self, owner: Any, name: str) -> None:
        self._name = name
        owner._DEFAULTS = owner._DEFAULTS | {name: self._default}
        refuse_slips(owner, name)

    def __set__(self, node: Owner, value: Given) -> None:
        try:
            kept = self.check(value)
        except (TypeError, ValueError) as error:
            raise refusal(node, self._name, error) from None
        name, values = self._name, node.__dict__
        if values[name] != kept:
            values[name] = kept
            node.property_changed(name)

    if TYPE_CHECKING:

        def __get__(self, node: Owner, owner: type) -> Kept: ...


class Words(Property[Any, str]):
    """Text that players read. Where it has names in it, the node also keeps it with their marks."""

    def __init__(self, limit: int | None = None) -> None:
        super().__init__(unmarked, "")
        self._limit = limit

    def __set_name__(self, owner: Any, name: str) -> None:
        super().__set_name__(owner, name)
        owner._WORDS = (*owner._WORDS, name)

    def __set__(self, node: Any, value: object) -> None:
        if as_words := getattr(type(value), "_as_words", None):
            value = as_words(value)
        text = words(format(value) if isinstance(value, Name) else value)
        marked = unescaped(text)[: self._limit]
        super().__set__(node, marked)
        if node.marked_words.get(self._name, node.__dict__[self._name]) != marked:
            node.marked_words = {**node.marked_words, self._name: marked}
            node.property_changed(self._name)


def refusal(node: object, name: str, error: Exception) -> ValueError:
    return ValueError(f"{type(node).__name__}.{name}: {error}")


def optional(check: Callable[[Given], Kept]) -> Callable[[Given | None], Kept | None]:
    return lambda value: None if value is None else check(value)


def number(value: float) -> float:
    try:
        if -MAX_NUMBER <= value <= MAX_NUMBER:  # also refuses NaN
            return float(value)
    except TypeError:
        raise TypeError(f"{value!r} must be a number") from None
    raise ValueError(f"{value} must be within {MAX_NUMBER:,.0f} of 0")


def length(value: float) -> float:
    """A negative length is 0 and no error, so that a shrinking bar can simply run out."""
    value = number(value)
    return 0.0 if value < 0 else value


def share(value: float) -> float:
    return min(length(value), 1.0)


def whole(low: int, high: int) -> Callable[[float], int]:
    def check(value: float) -> int:
        if type(value) is int and low <= value <= high:
            return value
        return min(max(math.floor(number(value) + 0.5), low), high)

    return check


def points(value: Iterable[Point]) -> Points:
    kept = []
    for x, y in value:
        if not (-MAX_NUMBER <= x <= MAX_NUMBER and -MAX_NUMBER <= y <= MAX_NUMBER):
            raise ValueError(f"({x}, {y}) must be within {MAX_NUMBER:,.0f} of 0")
        kept.append((float(x), float(y)))
    return tuple(kept)


def one_of(*choices: str) -> Callable[[str], str]:
    def check(value: str) -> str:
        if value not in choices:
            known = ", ".join(choices)
            raise ValueError(f"{value!r} must be one of {known}.{did_you_mean(value, choices)}")
        return value

    return check


def words(value: object) -> str:
    """Anything, as text that UTF-8 can hold."""
    return str(value).encode(errors="replace").decode()


def node_name(value: object) -> str:
    return unmarked(format(value))


def font(value: str) -> str:
    if len(value) > MAX_KEY_CHARACTERS:
        raise ValueError(f"{value!r} must be at most {MAX_KEY_CHARACTERS} characters")
    return words(value)


def shadow(value: tuple[Any, float] | Shadow) -> Shadow:
    color, blur = (value.color, value.blur) if isinstance(value, Shadow) else value
    return Shadow(rgba(color), whole(0, MAX_BLUR)(blur))


def crop(value: Iterable[float]) -> tuple[float, ...]:
    left, top, right, bottom = sides = tuple(map(number, value))
    if min(sides) < 0 or round(max(left + right, top + bottom), 6) > 100:
        raise ValueError(f"{sides} must be percentages off the left, top, right and bottom")
    return sides


def handler(*arguments: str) -> Callable[[Any], Any]:
    def check(value: object) -> object:
        if value is not None:
            check_callback(value, *arguments)
        return value

    return check


def ids(players: Iterable[SupportsIndex] | SupportsIndex) -> frozenset[int]:
    try:
        listed = players if isinstance(players, Iterable) else [players]
        return frozenset(map(operator.index, listed))
    except TypeError:
        raise TypeError(
            f"{players!r} must be a player, several players, self.screen, self.host, or None for "
            "everyone. Spectators get what is for everyone or for the screen."
        ) from None
