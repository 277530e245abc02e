"""What each viewer is sent of chat. Every event names its viewers, so none reaches the replay."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Raw, json

from engine.game import Event
from engine.lobby.changes import AddressedEvent
from engine.lobby.chat import RECENT_LINES, ChatLine
from engine.lobby.clock import SECOND
from engine.lobby.core import LobbyCore
from engine.lobby.roster import Member

# Lines wait for each other, so that a flood costs a lobby of any size about 500 messages a second.
GAP_PER_VIEWER = SECOND // 500
MAX_GAP = 2 * SECOND
REWRITE_GAPS = 10  # sending every recent line again costs about as much as this many batches


class _Status(NamedTuple):
    """For one viewer alone: whom a game holds back may be its secret."""

    held: bool
    team: bool
    muted: tuple[int, ...]

    def event(self) -> Event:
        return {"type": "chatStatus", **self._asdict()}


class ChatUpdates:
    def __init__(self, lobby: LobbyCore) -> None:
        self._lobby = lobby
        self._next_lines_at = self._next_rewrite_at = self._next_statuses_at = 0
        self._told: dict[int, _Status] = {}
        self._basis: object = None  # of those statuses

    def take_events(self) -> list[AddressedEvent]:
        lobby, chat = self._lobby, self._lobby.chat
        events: list[AddressedEvent] = []
        basis = lobby.match.key, lobby.phase, lobby.match.held_from_chat(), lobby.roster.revision
        if basis != self._basis and lobby.now >= self._next_statuses_at:
            self._basis, self._next_statuses_at = basis, lobby.now + self._gap()
            events += self._changed_statuses()
        if chat.rewritten and lobby.now >= self._next_rewrite_at:
            self._next_rewrite_at = lobby.now + REWRITE_GAPS * self._gap()
            chat.rewritten, chat.unsent = False, []
            events += self._shared_out(self._recent(), replace=True)
        elif chat.unsent and lobby.now >= self._next_lines_at:
            self._next_lines_at = lobby.now + self._gap()
            lines, chat.unsent = chat.unsent, []
            events += self._shared_out(lines, replace=False)
        return events

    def recap(self, viewer: int) -> list[Event]:
        member, chat = self._lobby.roster.members[viewer], self._lobby.chat
        status = self._told[viewer] = self._statuses([member])[viewer]
        lines = [_encoded(line) for line in self._recent() if chat.reads(member, line)]
        return [status.event(), _lines_event(lines, replace=True)]

    def _gap(self) -> int:
        return min(self._lobby.roster.viewer_count * GAP_PER_VIEWER, MAX_GAP)

    def _viewers(self) -> list[Member]:
        return [each for each in self._lobby.roster.people() if each.presence == "here"]

    def _recent(self) -> list[ChatLine]:
        """That have been sent."""
        chat, skipped = self._lobby.chat, len(self._lobby.chat.unsent)
        return [*islice(reversed(chat.lines), skipped, skipped + RECENT_LINES)][::-1]

    def _shared_out(self, lines: Sequence[ChatLine], *, replace: bool) -> list[AddressedEvent]:
        chat, shares = self._lobby.chat, defaultdict(list)
        teams = {line.team for line in lines if line.team}
        for member in self._viewers():
            shares[*chat.muted_by(member), *(member.id in team for team in teams)].append(member)
        encoded = {line: _encoded(line) for line in lines}
        return [
            (_lines_event(read, replace=replace), [each.id for each in alike])
            for alike in shares.values()
            if (read := [encoded[it] for it in lines if chat.reads(alike[0], it)]) or replace
        ]

    def _statuses(self, viewers: Sequence[Member]) -> dict[int, _Status]:
        lobby, ids = self._lobby, defaultdict(list)
        for each in lobby.roster.people() if any(map(lobby.chat.muted_by, viewers)) else ():
            ids[each.person.identity].append(each.id)
        return {
            viewer.id: _Status(
                lobby.match.holds_chat_of(viewer),
                bool(viewer.team),
                tuple(each for muted in lobby.chat.muted_by(viewer) for each in ids[muted]),
            )
            for viewer in viewers
        }

    def _changed_statuses(self) -> list[AddressedEvent]:
        before, self._told = self._told, self._statuses(self._viewers())
        shares = defaultdict(list)
        for viewer, status in self._told.items():
            if status != before.get(viewer):
                shares[status].append(viewer)
        return [(status.event(), viewers) for status, viewers in shares.items()]


def _lines_event(lines: list[Raw], *, replace: bool) -> Event:
    return {"type": "chat", "lines": lines, "replace": replace}


def _encoded(line: ChatLine) -> Raw:
    author = line.author
    fields: Event = {"id": line.id, "playerId": author.id, "name": author.name, "text": line.text}
    fields |= {"watching": True} if line.look is None else {"look": line.look}
    return Raw(json.encode(fields | ({"team": True} if line.team else {})))
