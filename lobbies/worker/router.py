"""Which connection is which member, and each relay's share of a lobby's output.

A member has at most one connection. Everything is routed by connection id, so an old socket cannot
touch a resumed seat, and a rollback cannot hand one player another's view.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from engine.lobby import Snapshot
from engine.refusals import Refusal
from lobbies.transport.messages import Addressed, Control, LobbyUpdate, Reply, Request

REMEMBERED_REPLIES = 2000  # for each relay: more than it can send while one is being retried


@dataclass(slots=True, eq=False)
class RelayLink:
    """What a lobby knows about one relay."""

    relay: str
    heard_at: int  # on the lobby's clock
    number: int = 0  # of the last update
    subscriptions: dict[int, "Subscription"] = field(default_factory=dict)  # by connection id
    applied: dict[int, int] = field(default_factory=dict)  # for the next update
    replies: dict[int, Reply] = field(default_factory=dict)

    def remember(self, reply: Reply) -> None:
        self.replies[reply.number] = reply
        if len(self.replies) > REMEMBERED_REPLIES:
            del self.replies[next(iter(self.replies))]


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

    def heard_from(self, relay: str, now: int) -> RelayLink:
        link = self.links.get(relay) or self.links.setdefault(relay, RelayLink(relay, now))
        link.heard_at = now
        return link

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

    def unsubscribe(self, old: Subscription) -> None:
        del self.by_member[old.member], self.by_token[old.token]
        del old.link.subscriptions[old.connection]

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
        updates = {
            link: LobbyUpdate(
                self._lobby, self._epoch, link.number + 1, snapshot.step, link.applied
            )
            for link in self.links.values()
            if link.subscriptions
        }
        if snapshot.events:
            self._address(snapshot.events, {link: each.events for link, each in updates.items()})
        self._address(snapshot.frames, {link: each.frames for link, each in updates.items()})
        for viewer, (payload, recap) in snapshot.keyframes.items():
            if subscription := self.by_member.get(viewer):
                update = updates[subscription.link]
                update.control = update.control or Control(state=snapshot.state)
                update.control.keyframes.append((subscription.connection, payload, recap))
                if membership := snapshot.memberships.get(viewer):
                    update.control.memberships[subscription.connection] = membership
        for link, update in updates.items():
            if update.frames or update.events or update.control:
                link.number += 1
                link.applied = {}
                self._send(link.relay, update)

    def _address(
        self,
        items: Iterable[tuple[bytes, Collection[int] | None]],
        shares: dict[RelayLink, list[Addressed]],
    ) -> None:
        """Add each item to the share of every relay that has one of its viewers."""
        by_member = self.by_member
        for data, viewers in items:
            if viewers is None:
                for share in shares.values():
                    share.append((data, None))
            elif len(viewers) == 1:  # the arena's hot path
                (viewer,) = viewers
                if subscription := by_member.get(viewer):
                    shares[subscription.link].append((data, [subscription.connection]))
            else:
                connections: dict[RelayLink, list[int]] = {}
                for subscription in filter(None, map(by_member.get, viewers)):
                    connections.setdefault(subscription.link, []).append(subscription.connection)
                for link, some in connections.items():
                    shares[link].append((data, some))
