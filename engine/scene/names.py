"""Follows players' names into a game's texts, so that a replay can hold references in their place.

`player.name` is a `Name`: the plain name, which puts an unseen mark after itself when it is
formatted. So the text sorts, capitalises and starts as it would without. A node drops the marks
from its text, and keeps the marked text for the replay.

A name that may have reached a text in any other way is *loose*. It is never guessed at: its replay
is dropped if that name has to go.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

# Unassigned code points that are drawn as nothing, and that no name or typed text can hold. Each
# name that a player has had gets its own mark. The first and last also enclose a reference.
_FIRST_MARK, _CLOSING = 0xE01F0, 0xE0FFF
OPENING, CLOSING = chr(_FIRST_MARK), chr(_CLOSING)
_MARK = re.compile(f"([{OPENING}-{CLOSING}])")
# So are these, which stand for ASCII, and mark a phrase. They are sent to browsers.
_UNSEEN_ASCII = 0xE0080
_PHRASE_MARKS = f"{chr(_UNSEEN_ASCII)}-{chr(_UNSEEN_ASCII + 127)}"
_PHRASE_MARK = re.compile(f"[{_PHRASE_MARKS}]+")
_ANY_MARK = re.compile(f"[{_PHRASE_MARKS}{OPENING}-{CLOSING}]")
_ESCAPED = re.compile(r"\\U000e0[0-9a-f]{3}|\\udb4[0-3]\\ud[c-f][0-9a-f]{2}")
_SHORTEST_PIECE = 3  # of a name, that is taken for that name cut short
_REFERENCE = re.compile(f"{OPENING}([0-9]+)([ul]?){CLOSING}")
_CASES: dict[str, Callable[[str], str]] = {"": str, "u": str.upper, "l": str.lower}


def unmarked(text: str) -> str:
    return _ANY_MARK.sub("", text) if not text.isascii() and _ANY_MARK.search(text) else text


def unseen(ascii_text: str) -> str:
    return "".join([chr(_UNSEEN_ASCII + each) for each in ascii_text.encode("ascii")])


def in_english(text: str) -> str:
    """Without the marks of phrases."""
    return text if text.isascii() else _PHRASE_MARK.sub("", text)


def unescaped(text: str) -> str:
    """With its marks as they were before `repr` or `json.dumps` spelled them out."""

    def mark(found: re.Match[str]) -> str:
        units = found[0].encode().decode("unicode_escape")
        character = units.encode("utf-16", "surrogatepass").decode("utf-16")
        return character if _ANY_MARK.match(character) else found[0]

    return _ESCAPED.sub(mark, text) if "\\" in text else text


def reference(player: int, case: str = "") -> str:
    return f"{OPENING}{player}{case}{CLOSING}"


def resolved(text: str, name_of: Callable[[int], str]) -> str:
    """A recorded text, with a name for each reference."""
    return _REFERENCE.sub(lambda found: _CASES[found[2]](name_of(int(found[1]))), text)


class Names:
    """The names in one simulation. `with names:` surrounds each call into the game."""

    __slots__ = ("_marks", "_owners", "_unformatted", "bots", "current", "in_game", "loose")

    def __init__(self) -> None:
        self.current: dict[int, str] = {}
        self.loose: set[int] = set()
        self.bots: set[int] = set()  # their names are nobody's, so a replay keeps them
        self.in_game = False  # outside, as in an author's test, names are plain strings
        self._marks: dict[tuple[int, str], str] = {}  # by player and name
        self._owners: dict[str, tuple[int, str | int]] = {}  # the reverse; a length once retracted
        self._unformatted: dict[object, int] = {}  # the player of each read in this call

    def __enter__(self) -> None:
        self.in_game = True

    def __exit__(self, *_: object) -> None:
        self.in_game = False
        if self._unformatted:  # `join`, or a library, can take a string without calling it
            self.loose.update(self._unformatted.values())
            self._unformatted.clear()

    def give(self, player: int, name: str) -> None:
        self.current[player] = name = unmarked(str.__str__(name))
        if (player, name) not in self._marks and len(self._owners) < _CLOSING - _FIRST_MARK:
            self._marks[player, name] = mark = chr(_FIRST_MARK + len(self._owners))
            self._owners[mark] = player, name

    def read(self, player: int) -> str:
        name = self.current[player]
        if not self.in_game:
            return name
        if (mark := self._marks.get((player, name))) is None:
            self.loose.add(player)
            return name
        self._unformatted[read := object()] = player
        return Name.of(name + mark, self, {read: player})

    def note_formatted(self, reads: dict[object, int]) -> None:
        for read in reads:
            self._unformatted.pop(read, None)

    def retract(self, player: int, name: str) -> bool:
        """Forget every other name that a player has had. Returns whether there was one."""
        others = [key for key in self._marks if key[0] == player and key[1] != name]
        for key in others:
            self._owners[self._marks.pop(key)] = player, len(key[1])
        if others:
            self.give(player, name)
        return bool(others)

    def shown(self, marked: str) -> str:
        """A text for live frames, in which a retracted name has given way to the current one."""
        *parts, last = _MARK.split(marked)
        texts = []
        for text, mark in zip(parts[::2], parts[1::2], strict=True):
            player, had = self._owners.get(mark, (0, ""))
            texts.append(text[:-had] + self.current[player] if isinstance(had, int) else text)
        return "".join(texts) + last

    def recorded(self, marked: str, source: str) -> str:
        """A text for the replay. A word that is in the game's `source` is taken to be its own."""
        *parts, last = _MARK.split(marked)
        texts: list[str] = []
        for text, mark in zip(parts[::2], parts[1::2], strict=True):
            before, referred = self._referred(text, mark)
            texts += self._checked(before, source), referred
        return "".join(texts) + self._checked(last, source)

    def _referred(self, text: str, mark: str) -> tuple[str, str]:
        """The text before the name that it ends with, and a reference for that name."""
        if mark not in self._owners:
            return text, ""
        player, had = self._owners[mark]
        if isinstance(had, int):
            return text[:-had], reference(player)
        for case, change in _CASES.items():
            if text.endswith(change(had)):
                kept = change(had) if player in self.bots else reference(player, case)
                return text.removesuffix(change(had)), kept
        self.loose.add(player)
        return text, ""

    def _checked(self, text: str, source: str) -> str:
        """The text between names, where one may still be: cut from its mark, joined or typed."""
        if folded := text.casefold():
            for player, name in self._marks:
                if name.casefold()[:_SHORTEST_PIECE] in folded and any(
                    piece in folded and _says(text, piece) and not _says(source, piece)
                    for piece in _beginnings(name.casefold())
                ):
                    self.loose.add(player)
        return text


def _beginnings(name: str) -> list[str]:
    return [name, *(name[:end] for end in range(_SHORTEST_PIECE, len(name)))]


@lru_cache(maxsize=256)
def _says(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words.casefold())}(?!\w)", text.casefold()))


class ComparedUnmarked(str):
    """A bare `f"{player.name}"` is one. It must hold the mark, for a longer f-string to copy."""

    def __eq__(self, other: object) -> bool:
        return str.__eq__(unmarked(self), unmarked(other) if isinstance(other, str) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return str.__hash__(unmarked(self))

    def __len__(self) -> int:
        return str.__len__(unmarked(self))


class Name(ComparedUnmarked):
    """A name, or a sum of strings with one in it. As a string it has no marks."""

    marked: str
    names: Names
    reads: dict[object, int]  # of `player.name` that it came from, each with its player

    @classmethod
    def of(cls, marked: str, names: Names, reads: dict[object, int]) -> "Name":
        name = cls(unmarked(marked))
        name.marked, name.names, name.reads = marked, names, reads
        return name

    def __format__(self, spec: str) -> str:
        plain = str.__str__(self)
        padded = format(plain, spec)
        if not self.names.in_game:
            return padded
        if plain not in padded:
            self.names.loose.update(self.reads.values())
        self.names.note_formatted(self.reads)
        return (
            ComparedUnmarked(padded.replace(plain, self.marked, 1)) if plain in padded else padded
        )

    def __str__(self) -> str:
        return self

    def __deepcopy__(self, memo: object) -> str:
        return self

    def __add__(self, other: object) -> str:
        if not isinstance(other, str):
            return NotImplemented
        if isinstance(other, Name):
            return Name.of(self.marked + other.marked, self.names, self.reads | other.reads)
        return Name.of(self.marked + other, self.names, self.reads)

    def __radd__(self, other: object) -> str:
        if not isinstance(other, str):
            return NotImplemented
        return Name.of(other + self.marked, self.names, self.reads)

    def upper(self) -> str:
        return Name.of(self.marked.upper(), self.names, self.reads)

    def lower(self) -> str:
        return Name.of(self.marked.lower(), self.names, self.reads)


def _loosening(method: str) -> Callable[..., Any]:
    def call(self: Name, *arguments: Any, **options: Any) -> Any:
        self.names.loose.update(self.reads.values())
        return getattr(str, method)(self, *arguments, **options)

    return call


# Every other method that gives out some of a string.
for _method in (  # noqa: SIM905
    "__getitem__ __iter__ __mod__ __mul__ __rmul__ capitalize casefold center encode "
    "expandtabs format format_map join ljust lstrip partition removeprefix removesuffix replace "
    "rjust rpartition rsplit rstrip split splitlines strip swapcase title translate zfill"
).split():
    setattr(Name, _method, _loosening(_method))
