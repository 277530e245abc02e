"""What `WordList` and `Table` share: the game's own sets, and reading the one in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Generic, Self, TypeVar, overload

from engine.content import BadContent, Item, Reading
from engine.scene.declarations import BadDeclaration
from engine.scene.game import SceneGame
from engine.scene.phrases import literal_phrase
from engine.settings import Settings

T = TypeVar("T", bound=Item)
CheckText = Callable[[str], None]  # raises `Refusal` for a word that the site has blocked
ByLanguage = Mapping[str, tuple[str, str | Sequence[Any]]]  # a title and its set, by language

MAX_PROBLEMS = 10  # that a host is told at once
_BROUGHT = "brought content"  # on the settings, which a dump refers to and does not copy
_LANGUAGE = "lobby language"  # there too
BY_LANGUAGE = "In the lobby’s language"


def allow_all(text: str) -> None: ...


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _as_phrases(item: Item) -> Item:
    def marked(text: str) -> str:
        return literal_phrase(text) if _has_letters(text) else text

    return marked(item) if isinstance(item, str) else {k: marked(it) for k, it in item.items()}


class DeclaredContent(ABC, Generic[T]):
    columns: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    name = ""

    def __init__(
        self,
        sets: Mapping[str, str | Sequence[Any]],
        translated: bool,
        by_language: ByLanguage | None,
    ) -> None:
        if not (isinstance(sets, Mapping) and sets and all(isinstance(it, str) for it in sets)):
            raise TypeError(
                f"{type(self).__name__} needs at least one set of its own, by title, "
                "as in {'Animals': ...}."
            )
        pairs = {code.lower().replace("_", "-"): it for code, it in (by_language or {}).items()}
        if not all(isinstance(it, tuple) and len(it) == 2 for it in pairs.values()):
            raise TypeError("by_language has titles and sets, as in {'es': ('Español', ...)}.")
        self.translated = translated
        self.by_language = {code: title for code, (title, _) in pairs.items()}
        sets = {**sets, **dict(pairs.values())}
        self.titles = (BY_LANGUAGE, *sets) if by_language else tuple(sets)  # that a host can choose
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
        items = getattr(game.settings, _BROUGHT, ()) or self._own_set(game.settings)
        return tuple(map(copy, items) if self.columns else items)

    def _own_set(self, settings: Settings) -> Sequence[Item]:
        title = getattr(settings, self.name)
        if title == BY_LANGUAGE:
            title = self.by_language.get(getattr(settings, _LANGUAGE, ""), next(iter(self.sets)))
        return list(map(_as_phrases, self.sets[title])) if self.translated else self.sets[title]

    def texts(self) -> Iterator[str]:
        """Those of its sets that are to be translated."""
        for items in self.sets.values() if self.translated else ():
            for item in items:
                yield from filter(_has_letters, [item] if isinstance(item, str) else item.values())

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

    def set_language(self, settings: Settings, language: str) -> None:
        setattr(settings, _LANGUAGE, language)

    def test_settings(self, kind: type[Settings], values: dict[str, Any]) -> Settings:
        """For a `Driver`, which takes what a host would bring in place of a set's title."""
        given = values.get(self.name)
        if given is None or (isinstance(given, str) and given in self.titles):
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
