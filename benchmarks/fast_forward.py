"""Plays scene games ahead of the clock, saving as a worker does. `long_scenes` runs it."""

import asyncio
import math
import random
from pathlib import Path
from time import process_time

import msgspec

from accounts.apps import site_catalog
from engine.lobby import Lobby, MatchConfig, Person, commands
from engine.scene.runtime.inputs import InputState
from lobbies import directory, models
from lobbies.worker import leases, restoring, store
from lobbies.worker.checkpointer import Checkpointer

PLAYERS = 8


class FastLobby:
    """Its clock is the seconds that it has played, plus the CPU time that it has used."""

    def __init__(self, lobby: Lobby, assignment: leases.Assignment) -> None:
        self.lobby, self._seconds, self._rng = lobby, 0, random.Random(1)
        self._checkpointer = Checkpointer(
            lobby, assignment, lambda: self._seconds + process_time(), set()
        )
        self._headings = dict.fromkeys(lobby.people(), 0.0)

    def play(self, seconds: int, *, quickly: bool = False) -> None:
        """`quickly` makes one frame a second, and not one for each step."""
        for _ in range(seconds):
            for step in range(self.lobby.rates[0], 0, -1):
                began = process_time()
                for player in self._headings:
                    heading = self._headings[player] = self._headings[player] + self._turn()
                    x, y = math.cos(heading), math.sin(heading)
                    self.lobby.steer(
                        player, InputState((x, y), (50 + 40 * x, 50 + 40 * y)).encode()
                    )
                self.lobby.advance(1)
                self._checkpointer.add_work(process_time() - began)
                if step == 1 or not quickly:
                    self._checkpointer.add(self.lobby.step(0))
            self._seconds += 1
            self.save(final=False)

    def save(self, *, final: bool) -> None:
        if write := self._checkpointer.take([], 0, final=final):
            store.write([write])

    def _turn(self) -> float:
        return self._rng.uniform(-0.8, 0.8)


def assignment_of(row: models.Lobby) -> leases.Assignment:
    return leases.assignments(row.owner, [row.id])[0]


def age_lobbies(minutes: int) -> None:
    """While no worker runs."""
    first, *others = models.Lobby.objects.order_by("id")
    assignment = assignment_of(first)
    fast = FastLobby(asyncio.run(restoring.restore(assignment)), assignment)
    fast.play(minutes * 60, quickly=True)
    fast.save(final=True)
    match = msgspec.msgpack.decode(models.Checkpoint.objects.get(lobby=first).state)["match"]
    log, dump = list(models.LogChunk.objects.filter(lobby=first)), first.dump
    for row in others:
        state = msgspec.msgpack.decode(row.checkpoint.state) | {"match": match}
        models.Checkpoint.objects.filter(lobby=row).update(state=msgspec.msgpack.encode(state))
        models.Dump.objects.filter(lobby=row).update(chunks=dump.chunks, data=dump.data)
        key = models.LogChunk.objects.filter(lobby=row).earliest("number").key
        models.LogChunk.objects.filter(lobby=row).delete()
        models.LogChunk.objects.bulk_create(
            models.LogChunk(lobby=row, key=key, number=it.number, data=it.data) for it in log
        )


def written() -> int:
    """Bytes that this process has passed to `write`: for SQLite, to its log and its file."""
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


def started(mode: str) -> tuple[FastLobby, models.Lobby]:
    leases.renew("worker", 100, {})
    config = MatchConfig(mode=mode, preset=mode)
    row = models.Lobby.objects.get(id=directory.create_lobby(config, public=False).id)
    lobby = Lobby.open(assignment_of(row).config, config, site_catalog())
    for number in range(PLAYERS):
        lobby.apply(f"token {number}", commands.Join(Person(f"Player {number}", f"{number:032}")))
    lobby.apply(commands.SITE, commands.Start())
    fast = FastLobby(lobby, assignment_of(row))
    fast.play(5)
    return fast, row


def count_writes(minutes: int) -> None:
    """On SQLite, with one lobby at a time, which shares no page with another."""

    def count(name: str, fast: FastLobby, seconds: int) -> None:
        before = written()
        fast.play(seconds)
        print(f"| {name} | {(written() - before) / seconds * 3600 / 1e6:.0f} |", flush=True)

    print("\n| one lobby on SQLite | MB an hour |\n|---|---|")
    count("maze", started("maze")[0], 180)
    fast, row = started("scribble")
    count("drawing, its first three minutes", fast, 180)
    fast.play(minutes * 60 - 360, quickly=True)
    count(f"drawing, the last three of {minutes} minutes", fast, 180)
    for way in "its dump", "its whole log":
        began = process_time()
        assert asyncio.run(restoring.restore(assignment_of(row))).match_key
        print(f"\nRestoring it from {way} took {process_time() - began:.2f} s of CPU.")
        models.Dump.objects.all().delete()
