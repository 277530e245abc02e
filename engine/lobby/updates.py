"""Turns what has happened in a lobby into what each viewer is sent, and records the replay.

A viewer who has had a keyframe, and every snapshot since, knows all that a new keyframe would say.
"""

from msgspec.json import encode

from engine.game import RECORDER, frames_for
from engine.lobby.changes import AddressedEvent
from engine.lobby.chat_updates import ChatUpdates
from engine.lobby.clock import SECOND
from engine.lobby.core import LobbyCore
from engine.lobby.match import Match
from engine.lobby.output import Snapshot
from engine.lobby.replay import (
    HEADER,
    MAX_REPLAY_BYTES,
    Kind,
    ReplayChunk,
    encode_record,
    without_names,
)
from engine.lobby.serializers import describe_lobby, describe_player, describe_state, membership

# Each change to the roster goes to everyone, so the cost grows with the square of a lobby's size.
# Large lobbies therefore send changes in batches: one every 0.4 s with 400 viewers.
BATCH_GAP_PER_VIEWER = SECOND // 1000
MAX_BATCH_GAP = SECOND
# The lobby's fields go whole, and with the results and evening of 250 players that is 30 KB for
# each of them. So a change that can wait, such as a rename, waits until the last has been paid for.
FIELD_BYTES_A_SECOND = 1_000_000
MAX_FIELDS_GAP = 10 * SECOND


class Updates:
    def __init__(self, lobby: LobbyCore) -> None:
        self._lobby = lobby
        self._next_batch_at = self._next_fields_at = 0
        self._chat = ChatUpdates(lobby)
        self._recording: Match | None = None
        self._follow_match()  # a restored match may end before its first snapshot

    def snapshot(self) -> Snapshot:
        """What the members who are not away have yet to see."""
        lobby, changes = self._lobby, self._lobby.changes
        if self._recording is not lobby.match:
            self._follow_match()
        events: list[AddressedEvent] = []
        lobby_changed = False
        if changes.events or changes.players or changes.gone or changes.lobby or changes.votes:
            events, lobby_changed = self._take_events()
        if lobby.has_chat:
            events += self._chat.take_events()
        texts = [(encode(event), to) for event, to in events] if events else []
        snapshot = Snapshot(lobby.steps, texts, lobby.match.game.frames())
        if snapshot.frames:
            lobby.framed_at = lobby.now
        if changes.all_need_keyframes or changes.need_keyframes:
            snapshot.keyframes = {each: self._keyframe(each) for each in self._keyframe_viewers()}
            snapshot.state = encode(describe_state(lobby)) if snapshot.keyframes else b""
            moved = (it for it in map(lobby.roster.members.get, snapshot.keyframes) if it)
            snapshot.memberships = {it.id: membership(lobby, it) for it in moved if it.has_moved}
        if self._recording and not lobby.match.state.replay_dropped:
            self._record(snapshot, lobby_changed)
        if lobby_changed and not changes.all_need_keyframes:
            fields = encode({"type": "lobby", **describe_lobby(lobby)})
            snapshot.events.append((fields, None))
            gap = len(fields) * lobby.roster.viewer_count * SECOND // FIELD_BYTES_A_SECOND
            self._next_fields_at = lobby.now + min(gap, MAX_FIELDS_GAP)
        changes.all_need_keyframes = False
        changes.need_keyframes.clear()
        return snapshot

    def _keyframe_viewers(self) -> list[int]:
        roster, changes = self._lobby.roster, self._lobby.changes
        wanted = roster.members if changes.all_need_keyframes else changes.need_keyframes
        people = (each for each in wanted if each in roster.players or each in roster.spectators)
        return [each for each in people if each not in roster.away]

    def _keyframe(self, viewer: int) -> tuple[bytes, list[bytes]]:
        game = self._lobby.match.game
        recap, untold = [*game.recap(viewer)], self._lobby.state.untold
        # A keyframe for everyone may come before this viewer's socket has found the lobby.
        is_own = viewer in self._lobby.changes.need_keyframes
        if viewer in untold and is_own:
            notice = {"type": "notice", "kind": "interrupted", "message": untold.pop(viewer)}
            key = self._lobby.state.untold_match
            recap.append(notice | {"match": key} if key else notice)
        if (poll := self._lobby.state.playlist.poll) and viewer in poll.votes:
            recap.append({"type": "voted", "choice": poll.votes[viewer]})
        if self._lobby.has_chat and viewer != RECORDER and is_own:
            recap += self._chat.recap(viewer)
        return game.keyframe(viewer), [encode(event) for event in recap]

    def _take_events(self) -> tuple[list[AddressedEvent], bool]:
        """The events that are due, and whether the lobby's fields are due too."""
        lobby, changes = self._lobby, self._lobby.changes
        events, changes.events = changes.events, []
        if changes.votes and (poll := lobby.state.playlist.poll):
            events.append(
                ({"type": "votes", "counts": poll.counts(lobby.roster.participants)}, None)
            )
        changes.votes = False
        at_once = changes.urgent or changes.all_need_keyframes
        if not (at_once or lobby.now >= self._next_batch_at):
            return events, False
        lobby_changed = changes.lobby and (at_once or lobby.now >= self._next_fields_at)
        if not (changes.players or changes.gone or lobby_changed):
            return events, False
        gap = lobby.roster.viewer_count * BATCH_GAP_PER_VIEWER
        self._next_batch_at = lobby.now + min(gap, MAX_BATCH_GAP)
        if (changes.players or changes.gone) and not changes.all_need_keyframes:
            players = [describe_player(member) for member in changes.players.values()]
            gone = [{"id": player, "why": why} for player, why in changes.gone.items()]
            events.insert(0, ({"type": "roster", "players": players, "gone": gone}, None))
        changes.players, changes.gone, changes.urgent = {}, {}, False
        changes.lobby &= not lobby_changed
        return events, lobby_changed

    def _follow_match(self) -> None:
        match = self._lobby.match
        self._recording = match if match.under_way and match.mode.has_replay else None
        if self._recording:
            match.game.watch(RECORDER, None)
            self._lobby.changes.request_keyframes([RECORDER])

    def _record(self, snapshot: Snapshot, lobby_changed: bool) -> None:
        lobby, state = self._lobby, self._lobby.match.state
        data, last = bytearray(), lobby.state.phase == "FINISHED"
        if state.replay_bytes < MAX_REPLAY_BYTES:
            data += b"" if state.replay_bytes else HEADER
            for kind, payload in self._seen(snapshot):
                data += encode_record(kind, state.steps, payload)
            if lobby_changed and state.ended:
                results = encode({"type": "lobby", **describe_lobby(lobby, for_replay=True)})
                data += encode_record(Kind.TEXT, state.steps, without_names(results))
        if data or last:
            loose = sorted(lobby.match.loose_names()) if last else []
            chunk = ReplayChunk(lobby.match.key, state.replay_bytes, data, last, loose)
            lobby.output.replay_chunks.append(chunk)
            state.replay_bytes += len(data)
        if state.ended:
            self._recording = None

    def _seen(self, snapshot: Snapshot) -> list[tuple[Kind, bytes]]:
        """The recorder's share of a snapshot."""
        lobby, changes = self._lobby, self._lobby.changes
        seen = []
        for text, to in snapshot.events:
            if to is None or RECORDER in to:
                seen.append((Kind.TEXT, without_names(text)))
        if not (changes.all_need_keyframes or RECORDER in changes.need_keyframes):
            for frame in frames_for(RECORDER, snapshot.frames):
                seen.append((Kind.DELTA, frame))
            return seen
        keyframe, recap = self._keyframe(RECORDER)
        return [
            *(seen if lobby.match.state.replay_bytes else ()),
            (Kind.TEXT, without_names(encode(describe_state(lobby, for_replay=True)))),
            (Kind.KEYFRAME, keyframe),
            *((Kind.TEXT, text) for text in recap),
        ]
