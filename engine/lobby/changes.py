"""What viewers have not been told yet. Only `updates` reads it, and empties it as it does."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from engine.game import Event
from engine.lobby.roster import Member
from engine.phrases import Phrase, message_fields

AddressedEvent = tuple[Event, Collection[int] | None]  # for these viewers, or for all


@dataclass
class PendingChanges:
    events: list[AddressedEvent] = field(default_factory=list)
    players: dict[int, Member] = field(default_factory=dict)  # who came or changed
    gone: dict[int, str] = field(default_factory=dict)  # player → why
    lobby: bool = False  # one of the lobby's fields changed
    urgent: bool = False  # and must not be held back, however large the lobby
    votes: bool = False  # the open vote's counts changed
    need_keyframes: set[int] = field(default_factory=set)
    all_need_keyframes: bool = False

    def emit(self, event: Event, to: Collection[int] | None = None) -> None:
        self.events.append((event, to))

    def notify(self, kind: str, message: str | Phrase, to: Collection[int] | None = None) -> None:
        self.emit({"type": "notice", "kind": kind, **message_fields(message)}, to)

    def drop_events(self) -> None:
        self.events = []

    def request_keyframes(self, viewers: Iterable[int] | None = None) -> None:
        if viewers is None:
            self.all_need_keyframes = True
        else:
            self.need_keyframes.update(viewers)

    def lobby_changed(self, *, urgent: bool = False) -> None:
        self.lobby = True
        self.urgent |= urgent

    def members_changed(self, *members: Member) -> None:
        for member in members:
            if member.watching:
                self.lobby = True
            else:
                self.players[member.id] = member
                self.gone.pop(member.id, None)

    def member_gone(self, member: Member, why: str) -> None:
        self.need_keyframes.discard(member.id)
        if member.watching:
            self.lobby = True
        else:
            self.players.pop(member.id, None)
            self.gone[member.id] = why
