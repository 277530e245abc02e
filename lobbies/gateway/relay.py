"""The one member of the channel layer in a web process: frames down to sockets, steering up.

It never waits on a socket or on the layer. It hears only the highest epoch of each lobby, so no
player hears two versions of a match.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from engine.phrases import translatable
from engine.refusals import Refusal
from lobbies import directory
from lobbies.database import OUTAGE, DatabaseThread
from lobbies.gateway.subscription import LobbySubscription, Subscriber
from lobbies.tasks import Clock, supervise, wait
from lobbies.transport import messages as m
from lobbies.transport.requests import RequestQueue

STEERING_BATCH_SECONDS = 0.01  # a message for each steering would cost ten times as much
SWEEPS_PER_SECOND = 4  # lobbies take turns, so that each is swept once a second
# A runner answers every request and heartbeat. After this much silence, ask whether it has closed.
SILENT_SECONDS = 1.5
UNHEARD_SECONDS = 0.2  # the same, for a lobby that has never answered

MOVED = {
    "type": "notice",
    "kind": "moved",
    "message": translatable("The match moved to another server."),
}

logger = logging.getLogger(__name__)


@dataclass
class Stats:
    sockets: int = 0
    sent_bytes: int = 0
    resyncs: int = 0  # sockets restarted from a keyframe after a gap or a slow spell


class Relay:
    def __init__(self, database: DatabaseThread, clock: Clock) -> None:
        self.stats = Stats()
        self.requests = RequestQueue(self._receive, clock)
        self._database = database
        self._clock = clock
        self._lobbies: dict[int, LobbySubscription] = {}
        self._connection_ids = count(1)
        self._steered: set[LobbySubscription] = set()
        self._silent: set[int] = set()
        self._silence = asyncio.Event()
        self._tasks = [
            supervise("relay sweep", self._sweep_forever),
            supervise("silent lobbies", self._check_silent_lobbies_forever),
        ]

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.requests.layer.close()

    def wake(self, worker: str) -> None:
        self.requests.layer.send(m.worker_group(worker), m.Wake())

    def subscribe(self, lobby_id: int, session: Subscriber) -> LobbySubscription:
        """Gives the session's connection a new id."""
        lobby = self._lobbies.setdefault(lobby_id, LobbySubscription(lobby_id, self._clock()))
        session.connection.start(next(self._connection_ids))
        lobby.sessions[session.connection.id] = session
        return lobby

    def unsubscribe(self, lobby: LobbySubscription, connection_id: int) -> None:
        del lobby.sessions[connection_id]
        lobby.synced.pop(connection_id, None)

    def steer(self, lobby: LobbySubscription, steering: m.Steering) -> None:
        if not self._steered:
            asyncio.get_running_loop().call_later(STEERING_BATCH_SECONDS, self._send_steering)
        self._steered.add(lobby)
        lobby.unsent[steering[0]] = steering

    def resync(self, lobby: LobbySubscription, connection_id: int) -> None:
        self.stats.resyncs += 1
        lobby.synced.pop(connection_id, None)
        lobby.heartbeat_due = True

    def _send_steering(self) -> None:
        steered, self._steered = self._steered, set()
        workers: dict[str, dict[int, list[m.Steering]]] = {}
        for lobby in steered:
            lobby.heartbeat_due |= lobby.asleep
            workers.setdefault(lobby.worker, {})[lobby.lobby] = list(lobby.unsent.values())
            lobby.unsent.clear()
        for worker, lobbies in workers.items():
            batch = m.SteeringBatch(self.requests.relay, lobbies)
            self.requests.layer.send(m.worker_group(worker), batch)

    def _receive(self, batch: m.UpdateBatch) -> None:
        now = self._clock()
        for update in batch.updates:
            lobby = self._lobbies.get(update.lobby)
            if lobby is None or update.epoch < lobby.epoch:
                continue
            if update.epoch > lobby.epoch:
                self._follow_move(lobby, batch.worker, update.epoch)
            elif update.number != lobby.number + 1:
                for connection_id in lobby.sessions:
                    self.resync(lobby, connection_id)
            lobby.number, lobby.heard_at = update.number, now
            if update.control:
                self._on_control(lobby, update.control)
            if update.step is not None:
                lobby.fan_out(update, update.step & 0xFFFF)

    def _follow_move(self, lobby: LobbySubscription, worker: str, epoch: int) -> None:
        lobby.worker, lobby.epoch, lobby.asleep = worker, epoch, False
        for connection in lobby.synced.values():
            connection.send_event(MOVED)
        lobby.synced.clear()
        for session in lobby.sessions.values():
            session.rejoin()
        self.requests.retry_now(lobby.lobby)

    def _on_control(self, lobby: LobbySubscription, control: m.Control) -> None:
        lobby.asleep = control.asleep
        for reply in control.replies:
            self.requests.resolve(reply)
        for connection_id, reason, message in control.removed:
            if session := lobby.sessions.get(connection_id):
                session.on_removed(Refusal(reason, message))
        for connection_id in control.unknown_connections:
            if session := lobby.sessions.get(connection_id):
                lobby.synced.pop(connection_id, None)
                session.rejoin()

    async def _sweep_forever(self) -> None:
        for sweep in count():
            await asyncio.sleep(1 / SWEEPS_PER_SECOND)
            now, awaited = self._clock(), self.requests.awaited_lobbies()
            for number, lobby in list(self._lobbies.items()):
                second, out_of_turn = divmod(sweep + number, SWEEPS_PER_SECOND)
                if out_of_turn and lobby.asleep and not lobby.heartbeat_due:
                    continue
                if not (lobby.sessions or number in awaited):
                    del self._lobbies[number]
                    continue
                if not out_of_turn:
                    self.stats.sent_bytes += lobby.sweep(now)
                    lobby.heartbeat_due |= not (lobby.asleep and second % m.SLEEP_SECONDS)
                self._keep_in_touch(lobby, now)

    def _keep_in_touch(self, lobby: LobbySubscription, now: float) -> None:
        if lobby.heartbeat_due:
            heartbeat = lobby.heartbeat(self.requests.relay)
            self.requests.layer.send(m.lobby_group(lobby.lobby), heartbeat)
        patience = SILENT_SECONDS + lobby.asleep * m.SLEEP_SECONDS
        if lobby.sessions and now - lobby.heard_at > (patience if lobby.epoch else UNHEARD_SECONDS):
            self._silent.add(lobby.lobby)
            self._silence.set()

    async def _check_silent_lobbies_forever(self) -> None:
        """A lobby may have closed with its last update lost, or be on another version."""
        logged = ""
        while True:
            await wait(self._silence)
            silent, self._silent = self._silent, set()
            with suppress(*OUTAGE):  # the next sweep asks again
                for closed in silent - await self._database.run(directory.still_open, silent):
                    lobby = self._lobbies.get(closed)
                    for session in list(lobby.sessions.values()) if lobby else ():
                        session.on_removed(Refusal("GAME_NOT_ACTIVE"))
                mismatch = await self._database.run(directory.version_mismatch)
                if mismatch and mismatch != logged:
                    logger.error("%s", logged := mismatch)
