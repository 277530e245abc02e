"""Which connection is which member, and each relay's share of a lobby's output.

A member has at most one connection. Everything is routed by connection id, so an old socket cannot
touch a resumed seat, and a rollback cannot hand one player another's view.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from engine.game import Frame, OwnFrames
from engine.lobby import Snapshot
from engine.refusals import Refusal
from lobbies.transport.messages import Addressed, Control, LobbyUpdate, Reply, Request, Steering

REMEMBERED_REPLIES = 2000  # for each relay: more than it can send while one is being retried


@dataclass(slots=True, eq=False)
class RelayLink:
    """What a lobby knows about one relay."""

    relay: str
    silent_at: int = 0  # on the lobby's clock, unless it is heard from again
    number: int = 0  # of the last update
    subscriptions: dict[int, "Subscription"] = field(default_factory=dict)  # by connection id
    connection_of: dict[int, int] = field(default_factory=dict)  # by member
    steering: list[Steering] = field(default_factory=list)  # that the lobby has yet to get
    applied: dict[int, int] = field(default_factory=dict)  # for the next update
    replies: dict[int, Reply] = field(default_factory=dict)

    def remember(self, reply: Reply) -> None:
        self.replies[reply.number] = reply
        if len(self.replies) > REMEMBERED_REPLIES:
            del self.replies[next(iter(self.replies))]

    def address(self, data: bytes, viewers: Collection[int] | None, to: list[Addressed]) -> None:
        """Add it, if this relay has any of its viewers."""
        if viewers is None:
            to.append((data, None))
        elif connections := [*filter(None, map(self.connection_of.get, viewers))]:
            to.append((data, connections))

    def address_frames(self, frames: Sequence[Frame] | OwnFrames, update: LobbyUpdate) -> None:
        connection_of = self.connection_of
        connections: list[int] = []
        payloads: list[bytes] = []
        if isinstance(frames, OwnFrames):
            found = [*map(connection_of.get, frames.viewers)]
            connections += filter(None, found)
            payloads += compress(frames.payloads, found)
            frames = frames.shared
        for frame, viewers in frames:
            if viewers is None or len(viewers) != 1:
                self.address(frame, viewers, update.frames)
            elif connection := connection_of.get(viewers[0]):
                connections.append(connection)
                payloads.append(frame)
        if connections:
            update.own_frames = connections, payloads

    def keyframes(self, snapshot: Snapshot) -> Control | None:
        control = Control(state=snapshot.state)
        for viewer, (payload, recap) in snapshot.keyframes.items():
            if connection := self.connection_of.get(viewer):
                control.keyframes.append((connection, payload, recap))
                if membership := snapshot.memberships.get(viewer):
                    control.memberships[connection] = membership
        return control if control.keyframes else None


@dataclass(slots=True, eq=False)
class Subscription:
    link: RelayLink
    connection: int
    member: int
    token: str
    generation: int
    steering: int = 0  # the count of the one in force


class Router:
    def __init__(self, lobby: int, epoch: int, send: Callable[[str, LobbyUpdate], None]) -> None:
        self.links: dict[str, RelayLink] = {}
        self.by_member: dict[int, Subscription] = {}
        self.by_token: dict[str, Subscription] = {}
        self._lobby = lobby
        self._epoch = epoch
        self._send = send
        self._generation = epoch << 32  # later than any that an earlier owner granted

    def link(self, relay: str) -> RelayLink:
        return self.links.get(relay) or self.links.setdefault(relay, RelayLink(relay))

    def check_generation(self, request: Request) -> None:
        current = self.by_token.get(request.actor)
        if current and 0 < request.generation < current.generation:
            raise Refusal("DISPLACED")

    def subscribe(self, link: RelayLink, request: Request, member: int) -> None:
        if own := link.subscriptions.get(request.connection):
            self.unsubscribe(own)
        self.remove([(member, Refusal("DISPLACED"))])
        self._generation += 1
        generation = request.generation or self._generation
        new = Subscription(link, request.connection, member, request.actor, generation)
        self.by_member[member] = self.by_token[new.token] = link.subscriptions[new.connection] = new
        link.connection_of[member] = new.connection

    def unsubscribe(self, old: Subscription) -> None:
        del self.by_member[old.member], self.by_token[old.token]
        del old.link.subscriptions[old.connection], old.link.connection_of[old.member]

    def remove(self, members: Iterable[tuple[int, Refusal]]) -> None:
        """Unsubscribe them, and tell them why."""
        controls: dict[RelayLink, Control] = {}
        for member, why in members:
            if subscription := self.by_member.get(member):
                self.unsubscribe(subscription)
                control = controls.setdefault(subscription.link, Control())
                control.removed.append((subscription.connection, why.reason, why.phrase))
        for link, control in controls.items():
            self.send_control(link, control)

    def send_control(self, link: RelayLink, control: Control) -> None:
        link.number += 1
        self._send(link.relay, LobbyUpdate(self._lobby, self._epoch, link.number, control=control))

    def send_snapshot(self, snapshot: Snapshot) -> None:
        for link in self.links.values():
            if not link.subscriptions:
                continue
            update = LobbyUpdate(
                self._lobby, self._epoch, link.number + 1, snapshot.step, link.applied
            )
            for text, viewers in snapshot.events:
                link.address(text, viewers, update.events)
            link.address_frames(snapshot.frames, update)
            if snapshot.keyframes:
                update.control = link.keyframes(snapshot)
            if update.own_frames or update.frames or update.events or update.control:
                link.number += 1
                link.applied = {}
                self._send(link.relay, update)
