"""What `WordList` and `Table` share: the game's own sets, and reading the one in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, Generic, Self, TypeVar, overload

from engine.content import BadContent, Item, Reading
from engine.scene.declarations import BadDeclaration
from engine.scene.game import SceneGame
from engine.settings import Settings

T = TypeVar("T", bound=Item)
CheckText = Callable[[str], None]  # raises `Refusal` for a word that the site has blocked

MAX_PROBLEMS = 10  # that a host is told at once
_BROUGHT = "brought content"  # on the settings, which a dump refers to and does not copy


def allow_all(text: str) -> None: ...


class DeclaredContent(ABC, Generic[T]):
    columns: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    name = ""

    def __init__(self, sets: Mapping[str, str | Sequence[Any]]) -> None:
        if not (isinstance(sets, Mapping) and sets and all(isinstance(it, str) for it in sets)):
            raise TypeError(
                f"{type(self).__name__} needs at least one set of its own, by title, "
                "as in {'Animals': ...}."
            )
        self.sets: dict[str, Sequence[Item]] = {}
        for title, given in sets.items():
            try:
                self.sets[title] = self.checked(given)
            except BadContent as error:
                raise ValueError(f"The set {title!r} cannot be used. {error}") from None

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, game: None, owner: type) -> Self: ...
    @overload
    def __get__(self, game: SceneGame, owner: type) -> tuple[T, ...]: ...
    def __get__(self, game: SceneGame | None, owner: type) -> Any:
        """A copy, since what a game changed in the original would not come back after a crash."""
        if game is None:
            return self
        items = getattr(game.settings, _BROUGHT, ()) or self.sets[getattr(game.settings, self.name)]
        return tuple(map(copy, items) if self.columns else items)

    @abstractmethod
    def read(self, text: str, check_text: CheckText = allow_all) -> Reading: ...

    @abstractmethod
    def write(self, items: Sequence[Any]) -> str: ...

    @abstractmethod
    def example(self) -> str: ...

    def checked(self, given: str | Sequence[Any]) -> Sequence[Item]:
        """An author's own text or items, read as a host's would be."""
        return self.read(given if isinstance(given, str) else self.write(given)).items

    def supply(self, settings: Settings, items: Sequence[Item]) -> bool:
        fits = (() if isinstance(items[0], str) else tuple(items[0])) == self.columns
        if fits:
            setattr(settings, _BROUGHT, items)
            setattr(settings, self.name, None)  # which tells a game that its host brought them
        return fits

    def test_settings(self, kind: type[Settings], values: dict[str, Any]) -> Settings:
        """For a `Driver`, which takes what a host would bring in place of a set's title."""
        given = values.get(self.name)
        if given is None or (isinstance(given, str) and given in self.sets):
            return kind(**values)
        settings = kind(**{name: it for name, it in values.items() if name != self.name})
        self.supply(settings, self.checked(given))
        return settings


def declared_content(game_class: type[SceneGame]) -> DeclaredContent[Any] | None:
    members = {name: it for each in game_class.__mro__[::-1] for name, it in vars(each).items()}
    found = [each for each in members.values() if isinstance(each, DeclaredContent)]
    if len(found) > 1:
        raise BadDeclaration(game_class, found[1].name, "is a second WordList or Table. Keep one.")
    if found and found[0].name in game_class.Settings.__struct_fields__:
        raise BadDeclaration(game_class, found[0].name, "is also a setting. Rename one of them.")
    return found[0] if found else None
