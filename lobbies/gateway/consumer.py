"""Authenticates, validates and rate-limits one socket.

Channels' own dispatch makes a task and a thread hop for each message, and one slow query would
stall every socket. So this consumer runs its own loop, and only a way into a lobby gets a task.
"""

import asyncio
import logging
from collections import deque
from typing import Any

from channels.consumer import AsyncConsumer

from engine.game import MAX_STEERING_BYTES
from engine.refusals import Refusal
from lobbies.gateway import protocol
from lobbies.gateway.connection import CLOSE_POLICY, Outlet
from lobbies.gateway.handshake import Handshake, read_handshake
from lobbies.gateway.limits import Bucket, Caller, network_of
from lobbies.gateway.outlet import DIRECT_OUTLET, AsgiOutlet
from lobbies.gateway.services import Gateway
from lobbies.gateway.visit import Visit

# (burst, a second). A burst holds what a client sends during a few seconds of network stall.
BINARY_RATE = (300, 100)
TEXT_RATE = (100, 40)
REFUSAL_RATE = (50, 2)  # of bad or excess messages; past it, the socket is closed
OUTSIDE_SECONDS = 10  # a socket is closed when two checks this far apart find it in no lobby
CLOSE_TOO_BIG = 4009
_STEERING_AT = 3  # in a binary frame, after the stamp and the steering's number

logger = logging.getLogger(__name__)


class PlayConsumer(AsyncConsumer):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._binaries, self._texts = Bucket(*BINARY_RATE), Bucket(*TEXT_RATE)
        self._refusals = Bucket(*REFUSAL_RATE)
        self._backlog: deque[protocol.Slow | protocol.Quick] = deque()
        self._working: asyncio.Task[None] | None = None
        self._closed = False
        self._was_outside = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await receive()  # websocket.connect
        if (handshake := read_handshake(scope)) is None:
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        if direct := scope.get("extensions", {}).get(DIRECT_OUTLET):
            direct["outlet"].deliver_to(self.on_text, self.on_binary)
            await self._serve(handshake, direct["outlet"], receive)
            return
        outlet = AsgiOutlet(send)
        writing = asyncio.create_task(outlet.run())
        try:
            await self._serve(handshake, outlet, receive)
        finally:
            writing.cancel()

    async def _serve(self, handshake: Handshake, outlet: Outlet, receive: Any) -> None:
        gateway, caller = self._gateway, Caller(network_of(handshake.address), handshake.session)
        self._visit = Visit(gateway, outlet, caller, handshake.address, handshake.site)
        try:
            gateway.limits.open_socket(caller)
        except Refusal as refusal:
            self._close(refusal, CLOSE_POLICY)
            await self._listen(receive)
            return
        gateway.relay.stats.sockets += 1
        self._check_later()
        try:
            await self._listen(receive)
        finally:
            self._check.cancel()
            self._end()
            gateway.relay.stats.sockets -= 1
            gateway.limits.close_socket(caller)

    async def _listen(self, receive: Any) -> None:
        while (message := await receive())["type"] == "websocket.receive":
            if (data := message.get("bytes")) is not None:
                self.on_binary(data)
            else:
                self.on_text(message["text"].encode())

    def on_binary(self, data: bytes) -> None:
        size, visit = len(data), self._visit
        if not self._binaries.take():
            self._refuse(Refusal("RATE_LIMITED"))
        elif size > protocol.MAX_MESSAGE_BYTES:
            self._close(_TOO_BIG, CLOSE_TOO_BIG)
        elif not 2 <= size <= _STEERING_AT + MAX_STEERING_BYTES:
            self._refuse(Refusal("BAD_MESSAGE", "That binary frame has the wrong length."))
        else:
            visit.connection.echo(data[0] | data[1] << 8)
            if size >= _STEERING_AT and visit.stay:
                self._gateway.relay.steer(visit.stay, data[2], data[_STEERING_AT:])

    def on_text(self, data: bytes) -> None:
        if len(data) > protocol.MAX_MESSAGE_BYTES:
            self._close(_TOO_BIG, CLOSE_TOO_BIG)
        elif not self._texts.take() or len(self._backlog) > TEXT_RATE[0]:
            self._refuse(Refusal("RATE_LIMITED"))
        elif not self._closed:
            try:
                self._take(protocol.decode(data))
            except Refusal as refusal:
                self._refuse(refusal)

    def _take(self, message: protocol.Message) -> None:
        """Messages take effect in the order sent, so those behind a slow one wait for it."""
        if isinstance(message, protocol.Ping):
            self._visit.connection.tell({"type": "pong"})
        elif self._working or isinstance(message, protocol.Slow):
            self._backlog.append(message)
            self._working = self._working or asyncio.create_task(self._work())
        else:
            self._visit.do(message)

    async def _work(self) -> None:
        while self._backlog:
            message = self._backlog.popleft()
            try:
                if isinstance(message, protocol.Slow):
                    await self._visit.do_slowly(message)
                else:
                    self._visit.do(message)
            except Refusal as refusal:
                self._refuse(refusal)
            except Exception:
                logger.exception("A socket's %s message failed", type(message).__name__.lower())
                self._refuse(Refusal("TRY_AGAIN", "Something went wrong on the server."))
            self._was_outside &= self._visit.stay is None
        self._working = None

    def _refuse(self, refusal: Refusal) -> None:
        if self._refusals.take():
            self._visit.connection.refuse(refusal)
        else:
            self._close(Refusal("RATE_LIMITED"), CLOSE_POLICY)

    def _close(self, why: Refusal, code: int) -> None:
        if not self._closed:  # Daphne drops a close frame's reason, so say it first
            self._visit.connection.refuse(why)
            self._visit.connection.outlet.close(code)
            self._end()

    def _end(self) -> None:
        self._closed = True
        self._backlog.clear()
        if self._working:
            self._working.cancel()
        self._visit.end()

    def _check_later(self) -> None:
        self._check = asyncio.get_running_loop().call_later(OUTSIDE_SECONDS, self._check_joined)

    def _check_joined(self) -> None:
        outside = self._visit.stay is None and self._working is None
        if outside and self._was_outside:
            self._visit.connection.outlet.close(1000)
            self._end()
        self._was_outside = outside
        self._check_later()


_TOO_BIG = Refusal("BAD_MESSAGE", f"A message can have at most {protocol.MAX_MESSAGE_BYTES} bytes.")
