"""Who holds which lobby. Everything here is synchronous, and on the database's clock.

    a lobby's owner   what happens
    ---------------   -------------------------------------------------------------
    this worker       it runs the lobby, at that epoch
    another, alive    nothing; a runner here has been deposed, and stops
    nobody            any worker hands it to the least loaded one
    lease expired     the same, but only after two lease terms of unbroken contact
                      with the database, because an outage is not a death

Each change of owner raises the epoch, which fences the old owner's writes and frames.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Case, Count, F, Q, QuerySet, Sum, When
from django.db.models.functions import Now

from engine.lobby import LobbyConfig
from lobbies import directory
from lobbies.database import brief_transaction
from lobbies.models import Lobby, Worker
from lobbies.worker import diffs


@dataclass(frozen=True)
class Assignment:
    """All that a worker needs to run a lobby."""

    config: LobbyConfig
    code: str
    mode: str
    epoch: int
    crashes: int
    first_match: dict[str, Any]
    saved: tuple[bytes, int] | None  # its checkpoint and its clock
    relays: list[str]
    records: diffs.Records = field(default_factory=diffs.Records)
    brought: bytes = b""


@dataclass(frozen=True)
class LeaseState:
    owned: dict[int, int]  # lobby → epoch
    alive: bool  # this worker's own lease
    draining: bool
    released: bool  # some lobby has no owner
    expired: bool  # some lease has run out


def renew(worker: str, capacity: int, stats: dict[str, Any]) -> None:
    if not Worker.objects.filter(id=worker).update(heartbeat=Now(), stats=stats):
        Worker.objects.create(id=worker, heartbeat=Now(), capacity=capacity, stats=stats)


def state(worker: str, running: dict[int, int]) -> LeaseState:
    """`running` has the epoch of each lobby that the worker runs."""
    workers = dict(Worker.objects.alive().values_list("id", "draining"))
    by_owner = Lobby.objects.values("owner").annotate(Count("id"), Sum("id"), Sum("epoch"))
    digests = {it.pop("owner"): tuple(it.values()) for it in by_owner}
    return LeaseState(
        owned=_owned(worker, running, digests.get(worker, _digest({}))),
        alive=worker in workers,
        draining=workers.get(worker, False),
        released="" in digests,
        expired=bool(digests.keys() - workers.keys() - {"", worker}),
    )


def _owned(worker: str, running: dict[int, int], digest: tuple[int, ...]) -> dict[int, int]:
    """Reads as few rows as it can, since there may be thousands: none, the new ones, or all."""
    if _digest(running) == digest:
        return running
    rows = Lobby.objects.filter(owner=worker).values_list("id", "epoch")
    with_new = running | dict(rows.filter(id__gt=max(running, default=0)))
    return with_new if _digest(with_new) == digest else dict(rows)


def _digest(owned: dict[int, int]) -> tuple[int, ...]:
    return len(owned), sum(owned), sum(owned.values())


def assignments(worker: str, lobbies: Collection[int]) -> list[Assignment]:
    rows = Lobby.objects.filter(owner=worker, id__in=lobbies)
    with_saves = rows.select_related("checkpoint", "checkpointdiff", "broughtsets")
    return [_assignment(row) for row in with_saves]


def _assignment(row: Lobby) -> Assignment:
    saved, relays, records = None, [], diffs.Records()
    if whole := getattr(row, "checkpoint", None):
        base = diffs.Base(bytes(whole.state), bytes(whole.fallback), relays := whole.relays)
        newer = getattr(row, "checkpointdiff", None)
        diff = newer and diffs.Diff(newer.now, bytes(newer.state), bytes(newer.records))
        saved = diffs.read_state(base, diff), (diff or whole).now
        records = diffs.read_records(base, diff)
    secret = bytes(row.secret)
    return Assignment(
        config=LobbyConfig(id=row.id, secret=secret, public=row.public, pinned=row.pinned),
        code=row.code,
        mode=row.mode,
        epoch=row.epoch,
        crashes=row.crashes,
        first_match=row.first_match,
        saved=saved,
        relays=relays,
        records=records,
        brought=bytes(row.broughtsets.data) if hasattr(row, "broughtsets") else b"",
    )


@brief_transaction()
def reassign(*, expired: bool) -> set[str]:
    """Hand out the lobbies that nobody runs. Returns the workers to wake."""
    orphans = Q(owner="")
    if expired:
        alive = Worker.objects.alive().values("id")
        orphans = ~Q(owner__in=alive)
        Worker.objects.exclude(id__in=alive).delete()
    return _hand_over(Lobby.objects.filter(orphans), crashed=True)


@brief_transaction()
def release(worker: str, only: Collection[int] = ()) -> set[str]:
    """Hand over the lobbies of a draining worker. With nobody to take them, they wait."""
    lobbies = Lobby.objects.filter(owner=worker)
    return _hand_over(lobbies.filter(id__in=only) if only else lobbies, crashed=False)


def begin_draining(worker: str) -> None:
    Worker.objects.filter(id=worker).update(draining=True)


def unregister(worker: str) -> None:
    Worker.objects.filter(id=worker).delete()


def unregister_all() -> None:
    """For a worker that knows it is the only one: no lease need run out first."""
    Worker.objects.all().delete()


def _hand_over(lobbies: QuerySet[Lobby], *, crashed: bool) -> set[str]:
    """Even a full worker takes its share, since a running match matters more than the limit."""
    workers = directory.worker_loads()
    if crashed and not workers:
        return set()
    shares = defaultdict(list)
    locked = lobbies.select_for_update(skip_locked=crashed, of=["self"]).order_by("id")
    for lobby, load in sorted(locked.values_list("id", "load"), key=lambda row: -row[1]):
        if least := directory.least_loaded(workers):
            least.load += load
        shares[least.worker if least else ""].append(lobby)
    lost_owner = Case(When(owner="", then=0), default=int(crashed))
    for owner, share in shares.items():
        Lobby.objects.filter(id__in=share).update(
            owner=owner, epoch=F("epoch") + 1, crashes=F("crashes") + lost_owner
        )
    return shares.keys() - {""}
