"""What viewers have not been told yet. The broadcast empties it with each snapshot."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from engine.game import Event
from engine.roster import Member


@dataclass
class News:
    events: list[tuple[Event, Collection[int] | None]] = field(default_factory=list)
    changed: dict[int, Member] = field(default_factory=dict)
    gone: dict[int, str] = field(default_factory=dict)  # player → why
    lobby: bool = False  # one of the lobby's fields changed
    urgent: bool = False  # and it cannot wait for a large lobby's next round of news
    fresh: set[int] = field(default_factory=set)  # viewers who need a keyframe
    all_fresh: bool = False

    def tell(self, event: Event, to: Collection[int] | None = None) -> None:
        self.events.append((event, to))

    def notice(self, kind: str, message: str, to: Collection[int] | None = None) -> None:
        self.tell({"type": "notice", "kind": kind, "message": message}, to)

    def change(self, members: Iterable[Member]) -> None:
        for member in members:
            if member.watching:
                self.lobby = True
            else:
                self.changed[member.id] = member

    def lose(self, member: Member, why: str) -> None:
        self.fresh.discard(member.id)
        if member.watching:
            self.lobby = True
        else:
            self.changed.pop(member.id, None)
            self.gone[member.id] = why

    def announce_lobby(self) -> None:
        self.lobby = self.urgent = True
