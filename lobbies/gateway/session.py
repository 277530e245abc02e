"""One socket's state: whether it is in a lobby, and what each of its messages does.

Messages take effect in the order sent. Only a form that waits for the database gets a task.
"""

import asyncio
import logging
from collections import deque
from enum import Enum, auto
from functools import partial
from typing import Any

from msgspec.structs import replace

from engine.game import MAX_STEERING_BYTES
from engine.lobby import Membership, commands
from engine.phrases import phrase
from engine.refusals import Refusal
from lobbies.gateway import protocol, tokens
from lobbies.gateway.connection import CLOSE_POLICY, Connection
from lobbies.gateway.handshake import Handshake
from lobbies.gateway.joining import Joining
from lobbies.gateway.limits import JOINS, REPORTS, Bucket, RateLimitKey, network_of
from lobbies.gateway.services import Gateway
from lobbies.gateway.subscription import LobbySubscription
from lobbies.gateway.transport import Transport
from lobbies.tasks import spawn
from lobbies.transport import messages as m
from lobbies.transport.requests import to_lobby

# (burst, a second). A burst holds what a client sends during a few seconds of network stall.
BINARY_RATE = (300, 100)
TEXT_RATE = (100, 40)
CHAT_RATE = (20, 2)  # more than a lobby takes: this only keeps a flood off the layer
REFUSAL_RATE = (50, 2)  # of bad or excess messages; past it, the socket is closed
OUTSIDE_SECONDS = 10  # a socket is closed when two checks this far apart find it in no lobby
OVER_LIMIT_SECONDS = 3  # for a socket past its address's limit to resume, and so replace another
CLOSE_NORMAL, CLOSE_TOO_BIG = 1000, 4009
_STEERING_AT = 3  # in a binary frame, after the stamp and the steering's number
_MAX_BINARY_BYTES = _STEERING_AT + MAX_STEERING_BYTES
_PAID_AT_ONCE = 20  # binary frames, since taking each from the bucket would read the clock
_TOO_BIG = Refusal(
    "BAD_MESSAGE",
    phrase("A message can have at most {limit} bytes.", limit=protocol.MAX_MESSAGE_BYTES),
)

logger = logging.getLogger(__name__)


class State(Enum):
    OVER_LIMIT = auto()  # not counted among its address's sockets; every session starts here
    OUTSIDE = auto()
    JOINING = auto()
    INSIDE = auto()
    REJOINING = auto()
    CLOSED = auto()


TRANSITIONS = {
    (State.OVER_LIMIT, State.OUTSIDE): "there is room for the socket",
    (State.OUTSIDE, State.JOINING): "a join or resume is sent to a lobby",
    (State.JOINING, State.INSIDE): "it is accepted",
    (State.JOINING, State.OUTSIDE): "it is refused, or not answered",
    (State.INSIDE, State.REJOINING): "the lobby has moved or forgotten us, so the join is repeated",
    (State.REJOINING, State.INSIDE): "it is accepted, or not answered",
    (State.REJOINING, State.OUTSIDE): "it is refused, or the person leaves",
    (State.INSIDE, State.OUTSIDE): "the person leaves, or is removed",
    (State.OVER_LIMIT, State.CLOSED): "no room was found",
    (State.OUTSIDE, State.CLOSED): "the socket closes, having first left any lobby",
}


class Session:
    # These describe the latest join.
    _lobby: LobbySubscription
    _entry: m.Request  # to repeat if the runner forgets it
    _joined: asyncio.Future[Membership]

    def __init__(self, gateway: Gateway, transport: Transport, handshake: Handshake) -> None:
        self.state = State.OVER_LIMIT
        self.connection = Connection(transport, self._resync)
        self._relay, self._limits = gateway.relay, gateway.limits
        self._key = RateLimitKey(network_of(handshake.address), handshake.session)
        self._joining = Joining(gateway, handshake, self._key)
        self._site = handshake.site
        self._token = self._code = ""
        self._membership: Membership | None = None  # while inside or rejoining
        self._displaced = self._was_outside = False
        self._binaries, self._texts = Bucket(*BINARY_RATE), Bucket(*TEXT_RATE)
        self._binaries_paid = 0
        self._refusals, self._lines = Bucket(*REFUSAL_RATE), Bucket(*CHAT_RATE)
        self._backlog: deque[protocol.Message] = deque()
        self._working: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    # The socket.

    def open(self) -> None:
        try:
            self._count_socket()
        except Refusal as refusal:
            if self._limits.let_wait(self._key, self):
                loop = asyncio.get_running_loop()
                self._timer = loop.call_later(OVER_LIMIT_SECONDS, self._close, refusal)
            else:
                self._close(refusal)

    def on_binary(self, data: bytes) -> None:
        size = len(data)
        self._binaries_paid = (self._binaries_paid or self._binaries.take(_PAID_AT_ONCE)) - 1
        if self._binaries_paid < 0:
            self._binaries_paid = 0
            self._refuse(Refusal("RATE_LIMITED"))
        elif 2 <= size <= _MAX_BINARY_BYTES:
            connection = self.connection
            if not connection.echoed:
                connection.echo(data[0] | data[1] << 8)
            if size >= _STEERING_AT and self._membership is not None:
                count = connection.steering[1]
                count += (data[2] - count) & 0xFF
                connection.steering = steering = connection.id, count, data[_STEERING_AT:]
                self._relay.steer(self._lobby, steering)
        elif size > protocol.MAX_MESSAGE_BYTES:
            self._close(_TOO_BIG, CLOSE_TOO_BIG)
        else:
            self._refuse(Refusal("BAD_MESSAGE", "That binary frame has the wrong length."))

    def on_text(self, data: bytes) -> None:
        if len(data) > protocol.MAX_MESSAGE_BYTES:
            self._close(_TOO_BIG, CLOSE_TOO_BIG)
        elif not self._texts.take() or len(self._backlog) > TEXT_RATE[0]:
            self._refuse(Refusal("RATE_LIMITED"))
        elif self.state is not State.CLOSED:
            try:
                self._take(protocol.decode(data))
            except Refusal as refusal:
                if self.state is State.OVER_LIMIT:
                    self._close(refusal)
                else:
                    self._refuse(refusal)

    def on_socket_closed(self) -> None:
        if self.state is State.CLOSED:
            return
        self._backlog.clear()
        if self._working:
            self._working.cancel()
        if self._timer:
            self._timer.cancel()
        if self.state is State.JOINING:
            self._withdraw()
        elif self._membership:
            self._exit(commands.Disconnect())
        self._relay.stats.sockets -= self.state is not State.OVER_LIMIT
        self._limits.close_socket(self._key, self)
        self._become(State.CLOSED)

    def give_way(self, token: str) -> bool:
        """Close if another socket has taken this one's seat, or is about to with this token."""
        if self._membership and token == self._token:
            self.connection.refuse(Refusal("DISPLACED"), unseated=True)
        elif not self._displaced:
            return False
        self._close()
        return True

    def _count_socket(self, token: str = "") -> None:
        self._limits.open_socket(self._key, self, token)
        self._relay.stats.sockets += 1
        self._become(State.OUTSIDE)
        self._check_later()

    def _check_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(OUTSIDE_SECONDS, self._check_outside)

    def _check_outside(self) -> None:
        outside = self.state is State.OUTSIDE and self._working is None
        if outside and self._was_outside:
            self._close()
        else:
            self._was_outside = outside
            self._check_later()

    def _refuse(self, refusal: Refusal) -> None:
        if self._refusals.take():
            self.connection.refuse(refusal)
        else:
            self._close(Refusal("RATE_LIMITED"))

    def _close(self, why: Refusal | None = None, code: int = CLOSE_POLICY) -> None:
        if self.state is not State.CLOSED:
            if why:  # Daphne drops a close frame's reason, so say it first
                self.connection.refuse(why)
            self.connection.transport.close(code if why else CLOSE_NORMAL)
            self.on_socket_closed()

    def _become(self, state: State) -> None:
        assert (self.state, state) in TRANSITIONS
        self.state = state

    # Messages.

    def _take(self, message: protocol.Message) -> None:
        if isinstance(message, protocol.Ping):
            self.connection.send_event({"type": "pong"})
            return
        if self.state is State.OVER_LIMIT:
            self._count_socket(message.token if isinstance(message, protocol.Resume) else "")
        if self._working or isinstance(message, protocol.Form):
            self._backlog.append(message)
            self._working = self._working or spawn("session", self._work())
        else:
            self._send_command(message)

    async def _work(self) -> None:
        while self._backlog:
            message = self._backlog.popleft()
            try:
                if isinstance(message, protocol.Form):
                    await self._complete(message)
                else:
                    self._send_command(message)
            except Refusal as refusal:
                self._refuse(refusal)
            except Exception:
                logger.exception("A socket's %s message failed", type(message).__name__.lower())
                self._refuse(Refusal("TRY_AGAIN", "Something went wrong on the server."))
        self._working = None

    async def _complete(self, form: protocol.Form) -> None:
        self._limits.spend(JOINS, self._key)
        if not isinstance(form, protocol.Entering):
            seat = self._check_inside()
            self._send_command(await self._joining.command(form, self._lobby.lobby, seat))
        elif self._membership:
            raise Refusal("BAD_MESSAGE", "You are already in a lobby. Leave it first.")
        else:
            await self._joining.join(form, self._enter)

    def _send_command(self, command: commands.Command) -> None:
        self._check_inside()
        if isinstance(command, commands.Report):
            self._limits.spend(REPORTS, self._key)
        if isinstance(command, commands.Resync):
            self._resync()
        elif isinstance(command, commands.Leave):
            self._exit(command)
            self.connection.send_event({"type": "left"})
        elif isinstance(command, commands.Say) and not self._lines.take():
            self.connection.refuse(Refusal("RATE_LIMITED"), **_what_was_refused(command))
        else:
            self._request(m.Request(self._entry.actor, command, self.connection.id))

    def _check_inside(self) -> Membership:
        if not self._membership:
            raise Refusal("BAD_MESSAGE", "Join a lobby first.")
        return self._membership

    def _resync(self) -> None:
        if self._membership:
            self._relay.resync(self._lobby, self.connection.id)

    # The lobby.

    @property
    def confirmed(self) -> bool:
        return self.state is State.INSIDE

    @property
    def suspended(self) -> bool:
        return self.connection.behind and self._key.session is not None

    def rejoin(self) -> None:
        if self.state is State.INSIDE:
            self._become(State.REJOINING)
            self._request(replace(self._entry))

    def on_membership(self, membership: Membership) -> None:
        if self._membership and _who(self._membership) != _who(membership):
            self._welcome(membership, self._code)

    def on_removed(self, why: Refusal) -> None:
        if self._membership:
            self.connection.refuse(why, unseated=True)
        else:
            self._joined.set_exception(why)
        self._exit()
        self._displaced = why.reason == "DISPLACED"

    async def _enter(self, lobby: int, token: str, command: commands.Command) -> Membership:
        self._become(State.JOINING)
        self._lobby, self._token = self._relay.subscribe(lobby, self), token
        self._entry = m.Request(tokens.hashed(token), command, self.connection.id)
        self._joined, self._displaced = asyncio.get_running_loop().create_future(), False
        self._request(replace(self._entry))
        return await self._joined

    def _request(self, request: m.Request) -> None:
        route = to_lobby(self._lobby.lobby)
        self._relay.requests.send(route, request, partial(self._on_reply, request))

    def _on_reply(self, request: m.Request, reply: m.Reply) -> None:
        """Called as the update is read, so `joined` goes out ahead of the keyframe behind it."""
        command = request.command
        if request.connection != self.connection.id:
            return  # it has left that lobby since
        if isinstance(command, commands.Join | commands.Resume):
            self._on_entry_reply(reply)
        elif reply.refusal:
            self.connection.refuse(Refusal(*reply.refusal), **_what_was_refused(command))
        elif isinstance(command, commands.Sit | commands.Rename) and reply.membership:
            if isinstance(join := self._entry.command, commands.Join):
                waits = join.wait or reply.membership.sits_out
                watching = reply.membership.watching and not reply.membership.sits_out
                self._entry.command = replace(
                    join, person=command.person, watching=watching, wait=waits
                )
            self._entry.generation = reply.generation
            self._joining.note_accepted(command.person, reply.membership)
            self._welcome(reply.membership, reply.code)
            self._resync()

    def _on_entry_reply(self, reply: m.Reply) -> None:
        if now := reply.membership:
            before = self._membership
            self._become(State.INSIDE)
            self._entry.generation, self._was_outside = reply.generation, False
            if isinstance(self._entry.command, commands.Resume):
                self._entry.command = commands.Resume(new_socket=False)
            if before is None:
                self._joined.set_result(now)
            if before is None or _who(before) != _who(now):  # a crash may have rolled it back
                self._welcome(now, reply.code)
            if self.connection.steering[1]:
                self._relay.steer(self._lobby, self.connection.steering)
        elif reply.refusal and reply.refusal[0] != "TRY_AGAIN":
            self.on_removed(Refusal(*reply.refusal))
        elif self._membership:
            self._become(State.INSIDE)  # the next heartbeat to be answered has it try again
        else:
            self._withdraw()
            self._joined.set_exception(Refusal("TRY_AGAIN"))

    def _welcome(self, membership: Membership, code: str) -> None:
        self._membership, self._code = membership, code
        self.connection.send_event(
            {
                "type": "joined",
                "code": code,
                "link": f"{self._site}/play/{code}",
                "playerId": membership.player,
                "token": self._token,
                "name": membership.name,
                "watching": membership.watching,
                "sitsOut": membership.sits_out,
                "following": membership.following,
                "mode": membership.mode,
                "rules": membership.rules,
            }
        )

    def _withdraw(self) -> None:
        """Undo a join that has had no answer: the runner may have accepted it all the same."""
        is_new = isinstance(self._entry.command, commands.Join)
        self._exit(commands.Withdraw() if is_new else commands.Disconnect())

    def _exit(self, goodbye: commands.Command | None = None) -> None:
        connection_id, self.connection.id, self._membership = self.connection.id, 0, None
        self._relay.unsubscribe(self._lobby, connection_id)
        if not self.confirmed:  # or a retry of the join could overtake the goodbye
            self._relay.requests.give_up(connection_id)
        self._become(State.OUTSIDE)
        if goodbye:
            self._request(m.Request(self._entry.actor, goodbye, connection_id))


def _what_was_refused(command: commands.Command) -> dict[str, Any]:
    if isinstance(command, commands.Act) and command.id is not None:
        return {"id": command.id}
    return {"text": command.text} if isinstance(command, commands.Say) else {}


def _who(membership: Membership) -> tuple[int, bool, str]:
    return membership.player, membership.watching, membership.name
