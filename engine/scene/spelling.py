"""Catches an author's slips of the pen, and suggests the word that they meant.

Where only our names are allowed, anything similar is suggested. Where authors may add their
own, only a slip is refused: a changed letter is none, since it mostly makes another word.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from inspect import getattr_static
from typing import NoReturn


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """A sentence to end a message with, or nothing."""
    by_lower_case = {each.lower(): each for each in known}
    close = get_close_matches(str(word).lower(), by_lower_case, n=1, cutoff=0.7)
    return f" Did you mean {by_lower_case[close[0]]!r}?" if close else ""


def slips(name: str) -> set[str]:
    """The ways to get a name nearly right. A short one has few, as its neighbours are words."""
    first, *rest = words = name.split("_")
    if len(name) < 4:
        return set()
    found = {first + "".join(map(str.capitalize, rest)), "".join(map(str.capitalize, words))}
    found |= {"".join(words), name.replace("color", "colour")}
    for at, letter in enumerate(name):
        before, after = name[:at], name[at + 1 :]
        found.add(before + letter * 2 + after)
        if before and after:
            found.add(before + after[0] + letter + after[1:])
            if letter == after[0] or (len(name) > 4 and before[-1] != "_"):
                found.add(before + after)
    if rest:
        found |= {name[:-1], name + "s", name.removesuffix("e") + "ed"}
    return found - {name}


def refuse_slips(owner: type, *names: str) -> None:
    """Each slip becomes an attribute that raises. Unlike `__setattr__`, that slows nothing else."""
    for name in names:
        for slip in slips(name):
            setattr(owner, slip, _Slip(slip, name))
    owner.__dir__ = _without_slips  # type: ignore[method-assign,assignment]


def refuse_synonyms(owner: type, name: str, *words: str) -> None:
    """Other words for `name`, which would be taken for a game's own and do nothing."""
    for word in words:
        setattr(owner, word, _Slip(word, name))
    owner.__dir__ = _without_slips  # type: ignore[method-assign,assignment]


def meant_by(owner: type, word: str, known: Iterable[str]) -> str:
    """As `did_you_mean`, but it knows the owner's synonyms."""
    slip = getattr_static(owner, word, None)
    return did_you_mean(slip.name if isinstance(slip, _Slip) else word, known)


def refuse_assignment(owner: type, name: str, advice: str) -> None:
    """The engine sets such an attribute through `vars`."""
    setattr(owner, name, _ReadOnly(f"Orbgame sets {name!r}, and a game only reads it. {advice}"))


def explain_absence(owner: type, name: str, advice: str) -> None:
    """Reading it raises with advice, unless a game has given the object one of its own."""
    setattr(owner, name, _Absent(f"has no {name!r}. {advice}"))
    owner.__dir__ = _without_slips  # type: ignore[method-assign,assignment]


class _ReadOnly:
    """Has no `__get__`, so that reading is a plain look-up in the object's dict."""

    def __init__(self, message: str) -> None:
        self._message = message

    def __set__(self, thing: object, value: object) -> NoReturn:
        raise AttributeError(self._message)


class _Absent:
    def __init__(self, message: str) -> None:
        self._message = message

    def __get__(self, thing: object, owner: type) -> NoReturn:
        raise AttributeError(f"{owner.__name__} {self._message}")


class _Slip(_Absent):
    def __init__(self, slip: str, name: str) -> None:
        self.name = name
        super().__init__(f"has no property {slip!r}. Did you mean {name!r}?")

    def __set__(self, thing: object, value: object) -> NoReturn:
        self.__get__(thing, type(thing))


def _without_slips(thing: object) -> list[str]:
    """Python's own suggestions and completions come from `dir`."""
    named = (item for kind in type(thing).__mro__ for item in vars(kind).items())
    refused = {name for name, value in named if isinstance(value, _Absent)}
    return [name for name in object.__dir__(thing) if name not in refused]
