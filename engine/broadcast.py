"""Turns what happened in a lobby into what each viewer receives, and tapes the replay.

A viewer who has had a keyframe, and every snapshot since, knows all that a new keyframe would say.
"""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field

from msgspec.json import encode

from engine.clock import SECOND
from engine.describing import describe_lobby, describe_player, describe_state
from engine.game import Event, Frame
from engine.lobby import Lobby
from engine.match import Match
from engine.replay import HEADER, MAX_REPLAY_BYTES, Kind, Tape, encode_record

RECORDER = 0  # the viewer id of the replay, which no member has
# Roster news goes to everyone, so its cost grows with the square of a lobby. Each viewer therefore
# spaces it out a little: at once for ten, and every 0.4 s for 400.
NEWS_GAP_PER_VIEWER = SECOND // 1000
MAX_NEWS_GAP = SECOND

Text = tuple[bytes, Collection[int] | None]  # JSON and its viewers; None is all of them


@dataclass
class Snapshot:
    """In the order of delivery. Viewers with a keyframe skip `frames`, and get `state` first."""

    events: list[Text]
    frames: Sequence[Frame]
    state: bytes = b""
    keyframes: dict[int, tuple[bytes, list[bytes]]] = field(default_factory=dict)  # with a recap


class Broadcast:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._news_at = 0
        self._taping: Match | None = None
        self._tapes: list[Tape] = []

    def snapshot(self, viewers: Collection[int]) -> Snapshot:
        """What the connected viewers have not seen yet."""
        lobby, news, game = self._lobby, self._lobby.news, self._lobby.match.game
        self._follow_match()
        events, news.events = [*self._roster_news(len(viewers)), *news.events], []
        texts: list[Text] = [(encode(event), to) for event, to in events]
        lobby_changed = self._lobby_news()
        snapshot = Snapshot(texts, game.frames())
        if news.all_fresh or news.fresh:
            fresh = viewers if news.all_fresh else [each for each in news.fresh if each in viewers]
            snapshot.keyframes = {each: self._keyframe(each) for each in fresh}
            snapshot.state = encode(describe_state(lobby)) if fresh else b""
        if self._taping:
            self._tape(snapshot, lobby_changed)
        if lobby_changed and not news.all_fresh:
            texts.append((encode({"type": "lobby", **describe_lobby(lobby)}), None))
        news.all_fresh = False
        news.fresh.clear()
        return snapshot

    def take_tapes(self) -> list[Tape]:
        tapes, self._tapes = self._tapes, []
        return tapes

    def _keyframe(self, viewer: int) -> tuple[bytes, list[bytes]]:
        game = self._lobby.match.game
        return game.keyframe(viewer), [encode(event) for event in game.recap(viewer)]

    def _roster_news(self, viewers: int) -> list[tuple[Event, None]]:
        news, now = self._lobby.news, self._lobby.now
        if not (news.changed or news.gone or news.lobby):
            return []
        if not (news.urgent or news.all_fresh or now >= self._news_at):
            return []
        self._news_at = now + min(viewers * NEWS_GAP_PER_VIEWER, MAX_NEWS_GAP)
        news.urgent = news.lobby
        changed, gone, news.changed, news.gone = news.changed, news.gone, {}, {}
        if news.all_fresh or not (changed or gone):
            return []
        players = [describe_player(member) for member in changed.values()]
        went = [{"id": player, "why": why} for player, why in gone.items()]
        return [({"type": "roster", "players": players, "gone": went}, None)]

    def _lobby_news(self) -> bool:
        news = self._lobby.news
        due, news.urgent = news.urgent, False
        news.lobby &= not due
        return due

    def _follow_match(self) -> None:
        match = self._lobby.match
        if self._taping is not match:
            self._taping = match if match.under_way and not match.mode.per_life else None
            if self._taping:
                match.game.watch(RECORDER, None)
                self._lobby.news.fresh.add(RECORDER)

    def _tape(self, snapshot: Snapshot, lobby_changed: bool) -> None:
        lobby, match = self._lobby, self._lobby.match
        if not self._tapes or self._tapes[-1].key != match.key:
            self._tapes.append(Tape(match.key, match.state.taped, bytearray()))
        tape = self._tapes[-1]
        if match.state.taped < MAX_REPLAY_BYTES:
            records = [] if match.state.taped else [HEADER]
            step = match.state.steps
            records += [encode_record(kind, step, data) for kind, data in self._seen(snapshot)]
            if lobby_changed and match.state.ended:
                results = encode({"type": "lobby", **describe_lobby(lobby, for_replay=True)})
                records.append(encode_record(Kind.TEXT, step, results))
            data = b"".join(records)
            tape.data += data
            match.state.taped += len(data)
        if match.state.ended:
            tape.last = lobby.phase == "FINISHED"
            self._taping = None

    def _seen(self, snapshot: Snapshot) -> list[tuple[Kind, bytes]]:
        """The recorder's share of a snapshot."""
        lobby = self._lobby
        seen = [(Kind.TEXT, text) for text, to in snapshot.events if _reaches_recorder(to)]
        if not (lobby.news.all_fresh or RECORDER in lobby.news.fresh):
            return seen + [
                (Kind.DELTA, data) for data, to in snapshot.frames if _reaches_recorder(to)
            ]
        keyframe, recap = self._keyframe(RECORDER)
        return [
            *(seen if lobby.match.state.taped else ()),
            (Kind.TEXT, encode(describe_state(lobby, for_replay=True))),
            (Kind.KEYFRAME, keyframe),
            *((Kind.TEXT, text) for text in recap),
        ]


def _reaches_recorder(viewers: Container[int] | None) -> bool:
    return viewers is None or RECORDER in viewers
