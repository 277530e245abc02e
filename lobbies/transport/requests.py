"""Requests to runners: batched, and retried until they are answered or time runs out."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from time import monotonic

from engine.refusals import Refusal
from lobbies.tasks import Clock
from lobbies.transport import messages as m
from lobbies.transport.layer_client import LayerClient

ANSWER_SECONDS = 4.0  # a failover is usually over by then
FIRST_RETRY_SECONDS = 0.04  # a new lobby starts listening about this soon; each retry waits longer
LAST_RETRY_SECONDS = 0.32

Route = tuple[str, int]  # a group, and the lobby


def to_lobby(lobby: int) -> Route:
    return m.lobby_group(lobby), lobby


def to_worker(worker: str) -> Route:
    return m.worker_group(worker), m.EVERY_LOBBY


@dataclass(slots=True)
class _Pending:
    route: Route
    request: m.Request
    on_reply: Callable[[m.Reply], None]
    deadline: float
    wait: float = FIRST_RETRY_SECONDS
    timer: asyncio.TimerHandle | None = None


class RequestQueue:
    def __init__(self, deliver: Callable[[m.UpdateBatch], None], clock: Clock = monotonic) -> None:
        """`deliver` gets every update, and passes each reply that it trusts to `resolve`."""
        self.relay = secrets.token_hex(6)
        self.layer = LayerClient(m.relay_group(self.relay), m.UpdateBatch, deliver, clock)
        self._clock = clock
        self._numbers = count(1)
        self._pending: dict[int, _Pending] = {}
        self._by_connection: dict[int, dict[int, _Pending]] = {}
        self._due: dict[int, None] = {}  # connection ids; an ordered set

    def send(
        self,
        route: Route,
        request: m.Request,
        on_reply: Callable[[m.Reply], None],
        seconds: float = ANSWER_SECONDS,
    ) -> None:
        """`on_reply` is called once: with the reply, or with `TRY_AGAIN` after silence."""
        request.number = next(self._numbers)
        pending = _Pending(route, request, on_reply, self._clock() + seconds)
        self._pending[request.number] = pending
        self._by_connection.setdefault(request.connection, {})[request.number] = pending
        self._queue(pending)

    def resolve(self, reply: m.Reply) -> None:
        if pending := self._pending.pop(reply.number, None):
            siblings = self._by_connection[pending.request.connection]
            del siblings[reply.number]
            if not siblings:
                del self._by_connection[pending.request.connection]
            if pending.timer:
                pending.timer.cancel()
            pending.on_reply(reply)

    def give_up(self, connection: int) -> None:
        for number in list(self._by_connection.get(connection, ())):
            self._time_out(number)

    def retry_now(self, lobby: int) -> None:
        for pending in self._pending.values():
            if pending.route[1] == lobby:
                self._queue(pending)

    def awaited_lobbies(self) -> set[int]:
        return {pending.route[1] for pending in self._pending.values()}

    def _time_out(self, number: int) -> None:
        self.resolve(m.Reply(number, ("TRY_AGAIN", Refusal("TRY_AGAIN").phrase)))

    def _queue(self, pending: _Pending) -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self._flush)
        self._due[pending.request.connection] = None

    def _flush(self) -> None:
        """A connection's unanswered requests all go together, so none can overtake a lost one."""
        due, self._due = self._due, {}
        batches: dict[Route, list[m.Request]] = {}
        for pending in (it for each in due for it in self._by_connection.get(each, {}).values()):
            batches.setdefault(pending.route, []).append(pending.request)
            if pending.timer:
                pending.timer.cancel()
            pending.timer = asyncio.get_running_loop().call_later(
                pending.wait, self._retry, pending
            )
            pending.wait = min(2 * pending.wait, LAST_RETRY_SECONDS)
        for (group, lobby), requests in batches.items():
            self.layer.send(group, m.RequestBatch(lobby, self.relay, requests))

    def _retry(self, pending: _Pending) -> None:
        if self._clock() < pending.deadline:
            self._queue(pending)
        else:
            self._time_out(pending.request.number)
