"""A lobby's copy of what its people have saved, so that a game can start with no I/O.

A person brings it when they take a seat, each match that ends changes it, and the worker replaces
it during each countdown, in case they have also played elsewhere.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.game import Mode
from engine.lobby.outcome import Result
from engine.lobby.roster import Member, Person
from engine.saved import with_change


def only_in(mode: str, person: Person) -> Person:
    """For a public lobby, which never switches games."""
    return replace(person, saved={mode: person.saved[mode]} if mode in person.saved else {})


def set_saved(member: Member, mode: str, data: str) -> None:
    if member.person.saved.get(mode, "") != data:
        member.person = replace(member.person, saved=member.person.saved | {mode: data})


def apply_changes(players: Iterable[Member], mode: Mode, results: Sequence[Result]) -> None:
    """As the database will. One person may have several seats."""
    changes = [(each.identity, each.saved) for each in results if each.saved]
    for member in players if changes else ():
        for identity, change in changes:
            if identity == member.person.identity:
                data = member.person.saved.get(mode.name, "")
                set_saved(member, mode.name, with_change(data, change, mode.leaderboards))
