"""A worker: holds a lease, runs the lobbies that the directory gives it, and routes to them."""

import asyncio
import logging
import re
import secrets
import socket
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from heapq import nsmallest
from itertools import chain, repeat
from math import ceil, inf
from time import monotonic

import msgspec
from django.conf import settings

from accounts.apps import site_catalog
from accounts.models import Switches
from accounts.moderation.blocklist import Blocklist, blocklist
from accounts.moderation.reconciliation import reconcile
from engine.lobby import Lobby, MatchConfig, commands
from lobbies import directory, presets, pruning
from lobbies.apps import scene_loader, watchdog
from lobbies.database import OUTAGE, DatabaseThread, describe_outage
from lobbies.models import LEASE
from lobbies.tasks import Clock, spawn, supervise, wait
from lobbies.transport import messages as m
from lobbies.transport.layer_client import LayerClient
from lobbies.watchdog.monitor import DRY_RUN_CRASHES, FATAL_CRASHES
from lobbies.worker import leases, pacing, recovery, restoring
from lobbies.worker.checkpointer import closing_write
from lobbies.worker.leases import Assignment
from lobbies.worker.runner import Runner
from lobbies.worker.stats import Stats, running_here
from lobbies.worker.ticker import Ticker
from lobbies.worker.writer import CheckpointWriter

LEASE_SECONDS = LEASE.total_seconds()
RENEW_SECONDS = 0.5  # between looks at the directory; a long lease is not renewed at each
LOAD_TOLERANCE = 0.05  # of its capacity: a larger change in what scene games cost is stored at once
STOP_SECONDS = 20  # that a stopping worker waits for the database; under systemd's and Compose's
FIRST_PRUNE_SECONDS = 300  # so that a server that only runs for a lesson prunes too
PRUNE_SECONDS = 3600
COUNT_TASKS_SECONDS = 10  # counting visits every task, and embedded each socket has one
REMEMBERED_REQUESTS = 100
SLEEPERS_PER_ROUND = 200  # that are brought up to date with the site, twice a second
# A scene waits for all that are dumped and restored with it, so they are handed over in turns.
SCENES_PER_TURN = 3
MAX_TURNS = 7
TURN_SECONDS = 0.15  # for the next worker to restore those of one turn
ALL_TURNS_SECONDS = 1.5  # then the rest go together: a stopping worker writes no other checkpoints

logger = logging.getLogger(__name__)


class Worker:
    _blocklist: Blocklist  # read before any lobby is adopted

    def __init__(self, *, sole: bool, set_up_process: Callable[[], None]) -> None:
        """A `sole` worker knows that no other is running, so it takes over at once."""
        host = re.sub(r"[^a-z0-9-]", "-", socket.gethostname().lower())[:40]
        self.id = f"{host}-{secrets.token_hex(3)}"
        self.clock: Clock = monotonic
        self.ticker = Ticker(self.clock)
        self.watchdog = watchdog()
        self.stats = Stats(version=m.VERSION)
        running_here[self.id] = self.stats
        self.unsaved: set[int] = set()
        self._sole = sole
        self._set_up_process = set_up_process
        self._capacity: int = settings.ORBGAME_WORKER_CAPACITY
        self._runners: dict[int, Runner] = {}
        self._site: object = None  # the same object for as long as nothing in it changes
        self._epochs: dict[int, int] = {}  # of `_runners`, to compare with the directory at once
        self._stored_load = 0  # the `extra_load` in our lease
        self._adopting: dict[int, asyncio.Task[None]] = {}
        self._outbox: dict[str, list[m.LobbyUpdate]] = {}
        self._applied: deque[tuple[str, int]] = deque(maxlen=REMEMBERED_REQUESTS)
        self._woken = asyncio.Event()
        self._contact_since = self._counted_at = self._weighed_at = 0.0
        self._renewed_at = -inf
        self._tasks: list[asyncio.Task[None]] = []
        self._database, self._store_database = DatabaseThread("lease"), DatabaseThread("store")
        self._outage: Exception | None = None  # why the lease could not be kept
        self._writer = CheckpointWriter(
            self.id, self._runners, self.unsaved, self._retire, self._store_database, self.clock
        )
        self._layer = LayerClient(m.worker_group(self.id), m.ToWorker, self._receive, self.clock)

    async def start(self) -> None:
        for mode in site_catalog().modes.values():
            await asyncio.to_thread(mode.warm)
        if self._sole:
            await self._database.run(leases.unregister_all)
        await self._keep_lease()
        if mismatch := await self._database.run(directory.version_mismatch):
            logger.error("%s", mismatch)
        self._tasks = [
            supervise("lease", self._keep_lease_forever),
            supervise("checkpoint writer", self._writer.run),
            supervise("pruning", self._prune_forever),
        ]
        logger.info("Worker %s is taking lobbies", self.id)

    async def stop(self) -> None:
        """Hand every lobby over with nothing rolled back, if the database allows it in time."""
        for task in [*self._tasks, *self._adopting.values()]:
            task.cancel()
        deadline = monotonic() + STOP_SECONDS
        while monotonic() < deadline:
            try:
                await self._renew()
                await self._database.run(leases.begin_draining, self.id)
                if await self._drain():
                    await self._database.run(leases.unregister, self.id)
                    break
            except OUTAGE as error:
                self._outage = error
            await asyncio.sleep(RENEW_SECONDS)
        else:
            why = self._writer.outage or self._outage
            logger.error("Worker %s stops unsaved, so its lobbies roll back: %s", self.id, why)
        await self._layer.close()
        self._store_database.close()
        self._database.close()
        running_here.pop(self.id, None)
        logger.info("Worker %s has stopped", self.id)

    # `WorkerContext`, which runners call.

    def send(self, relay: str, update: m.LobbyUpdate) -> None:
        if not self._outbox:  # runs after every other runner that woke on this tick
            asyncio.get_running_loop().call_soon(self._flush)
        self._outbox.setdefault(relay, []).append(update)

    def check_text(self, text: str) -> None:
        self._blocklist.check_text(text)

    def has_room(self) -> bool:
        members = sum(runner.load for runner in self._runners.values())
        return members + self.stats.extra_load < self._capacity

    def save_soon(self) -> None:
        self._writer.save_soon()

    # Messages.

    def _flush(self) -> None:
        outbox, self._outbox = self._outbox, {}
        for relay, updates in outbox.items():
            self._layer.send(m.relay_group(relay), m.UpdateBatch(self.id, updates))

    def _receive(self, message: m.ToWorker) -> None:
        if isinstance(message, m.SteeringBatch):
            for lobby, steering in message.lobbies.items():
                if runner := self._runners.get(lobby):
                    runner.steer(message.relay, steering)
        elif isinstance(message, m.Wake):
            self._woken.set()
        elif runner := self._runners.get(message.lobby):
            runner.receive(message)
        elif isinstance(message, m.RequestBatch) and message.lobby == m.EVERY_LOBBY:
            self._on_requests(message)

    def _on_requests(self, batch: m.RequestBatch) -> None:
        """Requests for the whole worker. Each is applied once, however often it is retried."""
        replies = []
        for request in batch.requests:
            replies.append(reply := m.Reply(request.number))
            key, command = (batch.relay, request.number), request.command
            if isinstance(command, commands.Inspect):
                if outage := self._writer.outage or self._outage:
                    reply.refusal = "UNWELL", describe_outage(outage)
            elif isinstance(command, commands.SiteCommand) and key not in self._applied:
                self._applied.append(key)
                for runner in self._runners.values():
                    runner.apply(command)
        self.send(batch.relay, m.LobbyUpdate(m.EVERY_LOBBY, 0, 0, control=m.Control(replies)))

    # The lease.

    async def _keep_lease_forever(self) -> None:
        while True:
            await wait(self._woken, RENEW_SECONDS)
            try:
                await self._keep_lease()
            except OUTAGE as error:
                if not self._outage:
                    logger.warning("Worker %s cannot use the database: %s", self.id, error)
                self._outage, self._renewed_at = error, -inf
            else:
                if self._outage:
                    logger.info("Worker %s has the database back", self.id)
                self._outage = None

    def _weigh_lobbies(self) -> None:
        measured = [it for it in self._runners.values() if not it.asleep and it.lobby.authored]
        pacing.share_out([runner.pacer for runner in measured])
        self.stats.extra_load = sum(
            max(0, pacing.load(each.pacer, self._capacity) - each.lobby.load) for each in measured
        )

    def _update_stats(self) -> None:
        self._weighed_at = monotonic()
        self._weigh_lobbies()
        self.stats.unsaved_lobbies = len(self._writer.pending)
        if monotonic() - self._counted_at > COUNT_TASKS_SECONDS:
            self.stats.tasks, self._counted_at = len(asyncio.all_tasks()), monotonic()

    def _must_renew(self) -> bool:
        if abs(self.stats.extra_load - self._stored_load) > LOAD_TOLERANCE * self._capacity:
            return True
        return monotonic() - self._renewed_at > LEASE_SECONDS / 4 - RENEW_SECONDS / 2

    async def _renew(self) -> None:
        stats = msgspec.structs.asdict(self.stats)
        await self._database.run(leases.renew, self.id, self._capacity, stats)
        if monotonic() - self._renewed_at > LEASE_SECONDS:
            self._contact_since = monotonic()
        self._renewed_at, self._stored_load = monotonic(), stats["extra_load"]

    async def _keep_lease(self) -> None:
        if monotonic() - self._weighed_at > RENEW_SECONDS / 2:
            self._update_stats()
        if self._must_renew():
            await self._renew()
        state = await self._database.run(leases.state, self.id, self._epochs.copy())
        if not state.alive:  # the machine was asleep, which our own clock does not count
            await self._renew()
        for number, _epoch in self._epochs.items() - state.owned.items():
            if not (runner := self._runners[number]).lobby.closed:
                logger.warning("Lobby %s has moved on from worker %s", runner.id, self.id)
                self._retire(runner)
        must_drain = state.draining and bool(state.owned)
        if must_drain and len(await self._database.run(directory.worker_loads)) > 0:
            await self._drain()
            return
        in_touch = monotonic() - self._renewed_at < RENEW_SECONDS
        sure = self._sole or (in_touch and monotonic() - self._contact_since >= 2 * LEASE_SECONDS)
        if state.released or (state.expired and sure):
            self._wake(await self._database.run(leases.reassign, expired=sure))
        if new := state.owned.keys() - self._epochs - {*self._adopting, *self._writer.pending}:
            self._blocklist = await self._database.run(blocklist)
            self._adopt_all(await self._database.run(leases.assignments, self.id, new))
        if self._runners:
            await self._follow_site()

    async def _follow_site(self) -> None:
        update, switches, self._blocklist = await self._database.run(_site)
        if (site := (update, [*site_catalog().modes.values()])) != self._site:
            self._site = site
        runners = [each for each in self._runners.values() if not each.asleep]
        runners += self._sleepers_behind(switches.revision)
        for runner in runners:
            if not runner.asleep or runner.reconciler.site is not self._site:
                runner.reconciler.site = self._site
                runner.apply(update)
        behind = [each for each in runners if each.reconciler.is_behind(switches.revision)]
        if not behind:
            return
        lobbies = [runner.reconciler.begin(switches.revision) for runner in behind]
        changes = await self._database.run(reconcile, lobbies, switches)
        for runner, its_changes in zip(behind, changes, strict=True):
            if self._runners.get(runner.id) is runner:
                for command in its_changes:
                    runner.apply(command)
                runner.reconciler.finish()

    def _sleepers_behind(self, revision: int) -> list[Runner]:
        """Some of those that have missed a change. Thousands at once would stall every match."""
        site, sleepers = self._site, (each for each in self._runners.values() if each.asleep)
        behind = [
            each
            for each in sleepers
            if each.reconciler.site is not site or each.reconciler.is_behind(revision)
        ]
        return nsmallest(SLEEPERS_PER_ROUND, behind, key=lambda each: each.reconciler.revision)

    def _wake(self, workers: set[str]) -> None:
        for worker in workers:
            self._layer.send(m.worker_group(worker), m.Wake())

    async def _drain(self) -> bool:
        renewing = spawn("lease", self._only_renew())
        try:
            await self._hand_over_most_scenes()
            await self._save_and_retire(list(self._runners))
        finally:
            renewing.cancel()
        if not self._writer.is_settled:
            return False
        self._wake(await self._database.run(leases.release, self.id))
        return True

    async def _only_renew(self) -> None:
        """Or a slow drain would pass for a crash, and its lobbies would be rolled back."""
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            with suppress(*OUTAGE):
                await self._renew()

    async def _hand_over_most_scenes(self) -> None:
        scenes = [number for number, runner in self._runners.items() if runner.lobby.may_dump]
        size = max(SCENES_PER_TURN, ceil(len(scenes) / MAX_TURNS))
        if len(scenes) <= size or not await self._database.run(directory.worker_loads):
            return
        deadline = monotonic() + ALL_TURNS_SECONDS
        while len(scenes) > size and monotonic() < deadline:
            turn, scenes = scenes[:size], scenes[size:]
            await self._save_and_retire(turn)
            if not self._writer.pending.keys().isdisjoint(turn):
                return
            self._wake(await self._database.run(leases.release, self.id, turn))
            await asyncio.sleep(TURN_SECONDS)

    async def _save_and_retire(self, lobbies: list[int]) -> None:
        for runner in filter(None, map(self._runners.get, lobbies)):
            self._writer.add(runner.take_write(final=True))
            self._retire(runner)
        await self._writer.flush()

    # Lobbies coming and going.

    def _adopt_all(self, assignments: list[Assignment]) -> None:
        suspects = [it for it in assignments if DRY_RUN_CRASHES <= it.crashes < FATAL_CRASHES]
        for batch in (suspects, [each for each in assignments if each not in suspects]):
            if batch:
                task = spawn("adoption", self._adopt(batch, dry_run=batch is suspects))
                self._adopting |= {each.config.id: task for each in batch}

    async def _adopt(self, assignments: list[Assignment], *, dry_run: bool) -> None:
        try:
            suspects = {it.config.id: it for it in assignments if dry_run and it.saved}
            guilty = await recovery.dry_run(suspects, self._set_up_process) if suspects else set()
            await asyncio.gather(*(self._run(it, it.config.id in guilty) for it in assignments))
        finally:
            for assignment in assignments:
                del self._adopting[assignment.config.id]

    async def _run(self, assignment: Assignment, guilty: bool) -> None:
        number, epoch = assignment.config.id, assignment.epoch
        try:
            if guilty or assignment.crashes >= FATAL_CRASHES:
                raise RuntimeError("It hangs or kills the worker that runs it.")
            if assignment.saved:
                lobby = await restoring.restore(assignment)
            else:
                first_match = msgspec.convert(assignment.first_match, MatchConfig)
                with self.watchdog.guard(number):
                    lobby = Lobby.open(assignment.config, first_match, site_catalog())
        except OUTAGE:
            return  # it is still ours, and is adopted again with the next renewal
        except Exception:
            logger.exception("Lobby %s cannot run on worker %s, and is closing", number, self.id)
            scene_loader().note_failure(assignment.mode, sys.exception())
            self.stats.failed_lobbies += 1
            self._writer.add(closing_write(assignment))
            self._writer.save_soon()
            return
        if epoch > 1:
            logger.info("Lobby %s resumes on worker %s, at epoch %s", number, self.id, epoch)
        self._layer.set_member(m.lobby_group(number), True)
        self._runners[number] = runner = Runner(self, assignment, lobby)
        self._epochs[number] = epoch
        if assignment.crashes:
            self.stats.failovers += 1
            runner.apply(commands.SkipIds())

    def _retire(self, runner: Runner) -> None:
        runner.discard()
        del self._runners[runner.id], self._epochs[runner.id]
        self._layer.set_member(m.lobby_group(runner.id), False)

    async def _prune_forever(self) -> None:
        for seconds in chain([FIRST_PRUNE_SECONDS], repeat(PRUNE_SECONDS)):
            await asyncio.sleep(seconds)
            database = DatabaseThread("prune")
            try:
                await database.run(pruning.prune)
            except Exception:
                logger.exception("Worker %s could not prune old data", self.id)
            finally:
                database.close()


def _site() -> tuple[commands.UpdateSite, Switches, Blocklist]:
    found, switches = presets.presets(), Switches.current()
    configs = {preset.slug: presets.match_config(preset) for preset in found}
    withdrawn = {preset.slug for preset in found if not preset.offered}
    return (
        commands.UpdateSite(configs, switches.maintenance, withdrawn, switches.public_chat),
        switches,
        blocklist(switches),
    )
