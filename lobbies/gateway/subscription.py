"""One lobby as a relay knows it: its local sockets, and the hot path that hands frames to them."""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Protocol

from engine.lobby import Membership
from engine.refusals import Refusal
from lobbies.gateway.connection import Connection, send_frames
from lobbies.transport import messages as m


class Subscriber(Protocol):
    """A session, as the relay sees it."""

    connection: Connection

    @property
    def confirmed(self) -> bool:
        """Whether the lobby's runner has answered its latest join."""

    @property
    def suspended(self) -> bool:
        """Whether its page has stopped, as on a locked phone whose browser still answers pings."""

    def rejoin(self) -> None:
        """The runner does not know this connection: the lobby has moved, or a message was lost."""

    def on_membership(self, membership: Membership) -> None:
        """Just ahead of a keyframe. It may be no news."""

    def on_removed(self, why: Refusal) -> None: ...


@dataclass(slots=True, eq=False)
class LobbySubscription:
    """Each dictionary is keyed by connection id."""

    lobby: int
    heard_at: float
    sessions: dict[int, Subscriber] = field(default_factory=dict)
    synced: dict[int, Connection] = field(default_factory=dict)  # those that can use a delta
    unsent: dict[int, m.Steering] = field(default_factory=dict)
    worker: str = ""
    epoch: int = 0
    number: int = 0  # of the last update
    step: int = 0
    asleep: bool = False
    heartbeat_due: bool = False  # it should not wait for its turn, as someone needs a keyframe

    def fan_out(self, update: m.LobbyUpdate, step: int) -> None:
        synced, self.step = self.synced, step
        for id_, number in update.applied.items():
            if connection := synced.get(id_):
                connection.applied = number
            elif session := self.sessions.get(id_):
                session.connection.applied = number
        for text, ids in update.events:
            for id_ in synced if ids is None else ids:
                if connection := synced.get(id_):
                    connection.send_text(text)
        keyframes = update.control.keyframes if update.control else ()
        for id_, _, _ in keyframes:
            synced.pop(id_, None)
        for payload, ids in update.frames:
            connections = synced.values() if ids is None else map(synced.get, ids)
            send_frames(connections, repeat(payload), step)
        if own := update.own_frames:
            send_frames(map(synced.get, own[0]), own[1], step)
        for id_, payload, recap in keyframes:
            if update.control and self._can_take_keyframe(id_):
                if membership := update.control.memberships.get(id_):
                    self.sessions[id_].on_membership(membership)
                synced[id_] = connection = self.sessions[id_].connection
                connection.send_keyframe(step, update.control.state, payload, recap)

    def sweep(self, now: float) -> int:
        """Stamp each connection, and skip any that is behind. Returns the bytes sent since."""
        sent = 0
        for id_, session in self.sessions.items():
            sent += session.connection.sweep(now, self.step)
            if session.connection.behind:
                self.synced.pop(id_, None)
        return sent

    def heartbeat(self, relay: str) -> m.Heartbeat:
        self.heartbeat_due = False
        # Whoever is left out counts as gone, and joins again when they are next listed.
        steering = [it.connection.steering for it in self.sessions.values() if not it.suspended]
        waiting = filter(self._can_take_keyframe, self.sessions.keys() - self.synced.keys())
        return m.Heartbeat(self.lobby, relay, steering, list(waiting))

    def _can_take_keyframe(self, id_: int) -> bool:
        session = self.sessions.get(id_)
        return session is not None and session.confirmed and not session.connection.behind
