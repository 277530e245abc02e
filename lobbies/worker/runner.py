"""One lobby's background task: it ticks the lobby, and applies what relays send to it.

While the lobby may sleep it gets no ticks, only a *doze* now and then in which its deadlines are
checked. Steering or a command wakes it.

Nothing that touches the lobby awaits, so "check, then claim" needs no lock. Any exception from the
lobby, or a game that overruns, ends that lobby alone, with its results saved and its players told.
"""

import asyncio
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Protocol, TypeVarTuple

from engine.lobby import SECOND, Lobby, Membership, Output, commands
from engine.refusals import Refusal
from lobbies.apps import scene_loader
from lobbies.tasks import Clock, spawn, wait
from lobbies.transport import messages as m
from lobbies.watchdog import GameError, Watchdog
from lobbies.worker.checkpointer import Checkpointer
from lobbies.worker.leases import Assignment
from lobbies.worker.pacing import Pacer
from lobbies.worker.reconciler import Reconciler
from lobbies.worker.router import RelayLink, Router, Subscription
from lobbies.worker.stats import Stats
from lobbies.worker.store import PendingWrite
from lobbies.worker.ticker import Ticker

MAX_CATCH_UP_SECONDS = 0.25  # time lost to a longer stall is dropped, so nobody is flung ahead
SILENCE = 3 * SECOND  # three heartbeats: a killed web process sends no goodbye
SILENCE_ASLEEP = 3 * m.SLEEP_SECONDS * SECOND
# If that leaves nobody, the fault is likely to be ours: Redis or the web processes are away. The
# lobby then stands still for up to this long, so that the outage uses up nobody's grace.
CUT_OFF_SECONDS = 300
FORGET_RELAY = 7 * SECOND  # later still; by then none of its requests is still being retried

BROKEN = Refusal("GAME_NOT_ACTIVE", "The game hit an error, so this lobby has closed. Sorry!")
Ts = TypeVarTuple("Ts")

logger = logging.getLogger(__name__)


class WorkerContext(Protocol):
    """The worker, as a runner sees it."""

    id: str
    clock: Clock
    ticker: Ticker
    stats: Stats
    watchdog: Watchdog
    unsaved: set[int]  # the lobbies that the checkpoint writer must ask

    def send(self, relay: str, update: m.LobbyUpdate) -> None: ...

    def has_room(self) -> bool: ...

    def save_soon(self) -> None: ...

    def check_text(self, text: str) -> None: ...


class Runner:
    def __init__(self, worker: WorkerContext, assignment: Assignment, lobby: Lobby) -> None:
        self.id, self.epoch = assignment.config.id, assignment.epoch
        self.lobby = lobby
        lobby.check_texts_with(worker.check_text)
        self._worker = worker
        self._guard = worker.watchdog.guard(self.id)
        self._code = assignment.code
        self._router = Router(self.id, self.epoch, worker.send)
        self._checkpointer = Checkpointer(lobby, assignment, worker.clock, worker.unsaved)
        self.reconciler = Reconciler(lobby)
        self.pacer = Pacer(self.id, worker.clock)
        self._tick_seconds = 0.0  # a moving average
        self._woken = asyncio.Event()
        self.asleep, self._slept_until = False, 0.0
        self.load = lobby.load  # as of the last command or heartbeat
        self._rates = lobby.rates
        self._cut_off = False
        # After a restore, whoever was connected has this long to find the lobby again.
        self._next_silence_check: float = lobby.now + SILENCE
        self._awaits_rejoins = True
        for relay in assignment.relays:  # the new epoch makes each repeat its sockets' joins
            self._expect(link := self._router.link(relay), SILENCE)
            self._router.send_control(link, m.Control())
        self._task = spawn(f"lobby {self.id}", self._run())

    @property
    def urgent(self) -> bool:
        return self.lobby.closed or self._checkpointer.urgent

    def discard(self) -> None:
        """Stop for good, with nothing more to save."""
        self._task.cancel()
        self._wake()
        self.lobby.discard()

    def steer(self, relay: str, steering: list[m.Steering]) -> None:
        """Queued, and applied in one batch before the next step or command."""
        if link := self._router.links.get(relay):
            link.steering += steering
        if self.asleep:
            self._guarded(self._wake)

    def receive(self, message: m.RequestBatch | m.Heartbeat) -> None:
        if isinstance(message, m.Heartbeat):
            self._guarded(self._on_heartbeat, message)
        else:
            self._guarded(self._on_requests, message)

    def apply(self, command: commands.SiteCommand) -> None:
        self._guarded(self._apply_as_site, command)

    def take_write(self, *, final: bool = False) -> PendingWrite | None:
        relays = [link.relay for link in self._router.links.values() if link.subscriptions]
        try:
            with self._guard:
                return self._checkpointer.take(relays, self._tick_seconds * 1000, final=final)
        except Exception:
            self._fail()
            return self._checkpointer.take([], 0, final=True)

    async def _run(self) -> None:
        lobby = self.lobby
        while not lobby.closed:
            if self._cut_off:
                await self._wait_for_anyone()
            elif lobby.may_sleep:
                await self._sleep()
            self._rates = lobby.rates
            await self._worker.ticker.run(self._rates[1], self._on_tick)

    async def _wait_for_anyone(self) -> None:
        until, self._cut_off = self._worker.clock() + CUT_OFF_SECONDS, False
        while not self._router.by_member and (seconds := until - self._worker.clock()) > 0:
            await wait(self._woken, seconds)

    async def _sleep(self) -> None:
        self.asleep, self._slept_until = True, self._worker.clock()
        self._woken.clear()
        self._on_doze_due()
        try:
            await self._woken.wait()
        finally:
            self._next_doze.cancel()

    def _on_doze_due(self) -> None:
        if not self.asleep:  # its task has yet to notice
            return
        self._next_doze = asyncio.get_running_loop().call_later(m.SLEEP_SECONDS, self._on_doze_due)
        self._guarded(self._doze)
        if self._cut_off or self.lobby.closed or not self.lobby.may_sleep:
            self._wake()

    def _wake(self) -> None:
        self.asleep = False
        self._woken.set()

    def _doze(self) -> None:
        if (output := self.lobby.doze()).uneventful:
            for snapshot in output.snapshots:
                self._router.send_snapshot(snapshot)
        else:
            self._publish(output)
        if self.lobby.now > self._next_silence_check:
            self._disconnect_the_silent()

    def _skip_time_slept(self) -> None:
        now, step_rate = self._worker.clock(), self.lobby.rates[0]
        began = max(self._slept_until, now - m.SLEEP_SECONDS - MAX_CATCH_UP_SECONDS)
        steps = round((now - began) * step_rate)
        self._slept_until = began + steps / step_rate
        self.lobby.skip(steps)

    def _on_tick(self, tick: int, missed: int) -> bool:
        lobby, (step_rate, rate) = self.lobby, self._rates
        if missed:
            self._worker.stats.late_ticks += 1
            if missed > MAX_CATCH_UP_SECONDS * rate or not self.pacer.can_catch_up(missed):
                missed = 0
        if not (lobby.authored and self.pacer.must_rest(tick / rate)):
            steps = tick * step_rate // rate - (tick - 1 - missed) * step_rate // rate
            self._guarded(self._tick, steps, tick=True)
        return not (self._cut_off or lobby.closed or lobby.may_sleep or lobby.rates != self._rates)

    def _tick(self, steps: int) -> None:
        lobby, clock, stats = self.lobby, self._worker.clock, self._worker.stats
        began = clock()
        lobby.advance(steps)
        advanced = clock()
        self._publish(lobby.step(0))
        ended = clock()
        self._checkpointer.add_work(advanced - ended)  # `_guarded` adds all of it
        self._tick_seconds += (ended - began - self._tick_seconds) / 20
        stats.ticks += 1
        stats.tick_seconds += ended - began
        if lobby.now > self._next_silence_check:
            self._disconnect_the_silent()

    def _expect(self, link: RelayLink, within: int) -> None:
        link.silent_at = self.lobby.now + within
        self._next_silence_check = min(self._next_silence_check, link.silent_at)

    def _on_heartbeat(self, heartbeat: m.Heartbeat) -> None:
        link = self._router.link(heartbeat.relay)
        listed = {connection for connection, _, _ in heartbeat.connections}
        for connection in link.subscriptions.keys() - listed:
            self._disconnect(link.subscriptions[connection])
        link.steering += heartbeat.connections
        self._steer(link)
        for subscription in filter(None, map(link.subscriptions.get, heartbeat.need_keyframes)):
            self._publish(self.lobby.apply(subscription.token, commands.Resync()))
            link.applied[subscription.connection] = subscription.steering & 0xFF
        if not (self.asleep and self.lobby.may_sleep):
            self._wake()
        self._expect(link, SILENCE_ASLEEP if self.asleep else SILENCE)
        unknown = list(listed - link.subscriptions.keys())
        self._router.send_control(link, m.Control(unknown_connections=unknown, asleep=self.asleep))

    def _on_requests(self, batch: m.RequestBatch) -> None:
        self._wake()
        self._expect(link := self._router.link(batch.relay), SILENCE)
        replies = []
        for request in batch.requests:
            try:
                reply = link.replies.get(request.number) or self._answer(link, request)
            except Refusal as refusal:
                reply = m.Reply(request.number, (refusal.reason, refusal.phrase))
            if reply:
                link.remember(reply)
                replies.append(reply)
        self._router.send_control(link, m.Control(replies))

    def _answer(self, link: RelayLink, request: m.Request) -> m.Reply | None:
        """None leaves a request to be retried, once its connection or the lobby has caught up."""
        command, own = request.command, link.subscriptions.get(request.connection)
        reply = m.Reply(request.number)
        joining = isinstance(command, commands.Join | commands.Resume)
        if joining:
            self._router.check_generation(request)
            is_newcomer = isinstance(command, commands.Join) and not request.generation
            if is_newcomer and not self._worker.has_room():
                raise Refusal("SERVER_FULL")
            if is_newcomer and self.reconciler.must_wait(command):
                return None
        elif isinstance(command, commands.Disconnect | commands.Leave | commands.Withdraw):
            if self._router.by_token.get(request.actor) is not own:
                return reply  # a socket that has been displaced cannot give the seat up
            if own:
                self._router.unsubscribe(own)
        elif own is None and request.actor != commands.SITE:
            return None
        output = self.lobby.apply(request.actor, command)
        self.reconciler.note(command)
        if isinstance(answer := output.answer, Membership):
            if joining or (own and own.member != answer.player):  # sitting may restore an old id
                self._router.subscribe(link, request, answer.player)
            reply.membership, reply.code = answer, self._code
            reply.generation = link.subscriptions[request.connection].generation
        reply.roster = answer if isinstance(answer, list) else []
        self._publish(output)
        return reply

    def _apply_as_site(self, command: commands.SiteCommand) -> None:
        self._wake()
        self._publish(self.lobby.apply(commands.SITE, command))

    def _steer(self, link: RelayLink) -> None:
        steer, subscriptions, applied = self.lobby.steer, link.subscriptions, link.applied
        steering, link.steering = link.steering, []
        for connection, count, data in steering:
            subscription = subscriptions.get(connection)
            if subscription is not None and subscription.steering < count:
                subscription.steering, applied[connection] = count, count & 0xFF
                steer(subscription.member, data)

    def _publish(self, output: Output) -> None:
        if output.removed:
            self._router.remove(output.removed)
        for snapshot in output.snapshots:
            self._router.send_snapshot(snapshot)
        self._checkpointer.add(output)

    def _disconnect(self, subscription: Subscription) -> None:
        self._router.unsubscribe(subscription)
        self._publish(self.lobby.apply(subscription.token, commands.Disconnect()))

    def _disconnect_the_silent(self) -> None:
        now, router = self.lobby.now, self._router
        for link in [each for each in router.links.values() if now > each.silent_at]:
            for subscription in list(link.subscriptions.values()):
                self._disconnect(subscription)
                self._cut_off = not router.by_member
            if now > link.silent_at + FORGET_RELAY:
                del router.links[link.relay]
        self._next_silence_check = min((it.silent_at for it in router.links.values()), default=inf)
        if self._awaits_rejoins and not self.lobby.closed:
            self._awaits_rejoins = False
            self._apply_as_site(commands.DisconnectOthers(set(router.by_member)))
            self._cut_off |= self.epoch > 1 and not router.by_member

    def _guarded(self, work: Callable[[*Ts], None], *arguments: *Ts, tick: bool = False) -> None:
        if self.lobby.closed:
            return
        began = self._worker.clock()
        if measured := self.lobby.authored:
            self.pacer.begin()
        try:
            with self._guard:
                if self.asleep:
                    self._skip_time_slept()
                for link in self._router.links.values():
                    if link.steering:
                        self._steer(link)
                work(*arguments)
            if measured:
                self.pacer.charge(self._guard, tick=tick)
        except Exception:
            self._fail()
        self._checkpointer.add_work(self._worker.clock() - began)
        if not tick:
            self.load = self.lobby.load
        if self.urgent:
            self._worker.save_soon()

    def _fail(self) -> None:
        logger.exception("Lobby %s on worker %s failed, and is closing", self.id, self._worker.id)
        self._worker.stats.failed_lobbies += 1
        self._worker.unsaved.add(self.id)
        scene_loader().note_failure(self.lobby.summary().mode, sys.exception())
        with suppress(GameError), self._guard:  # reading the scores may run the game's code
            self._checkpointer.add(self.lobby.abort(BROKEN, self._checkpointer.fallback))
        self._router.remove([(member, BROKEN) for member in self._router.by_member])
