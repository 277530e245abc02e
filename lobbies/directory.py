"""Finding and creating lobbies, and choosing their workers. Everything here is synchronous."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Aggregate, Count, IntegerField, OuterRef, Q, Subquery, Sum
from django.db.models.expressions import Combinable
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from accounts.apps import site_catalog
from engine.lobby import LOBBY_LOAD, MatchConfig
from engine.lobby.matchmaking import Listing, draw_code
from engine.phrases import translatable
from engine.refusals import Refusal
from lobbies.models import Lobby, Worker
from lobbies.transport.messages import VERSION

CODE_TRIES = 10  # of a billion codes; even one collision is rare

_rng = secrets.SystemRandom()


class NoWorker(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "SERVER_FULL", translatable("No game server is running right now. Try again soon.")
        )


@dataclass
class WorkerLoad:
    worker: str
    load: int
    capacity: int


def worker_total(aggregate: Aggregate) -> Coalesce:
    """An annotation for workers: an aggregate over the lobbies that each one holds."""
    held = Lobby.objects.filter(owner=OuterRef("id")).values("owner")
    return Coalesce(Subquery(held.annotate(total=aggregate).values("total")), 0)


def total_load() -> Combinable:
    """An annotation for workers: their lobbies' members, and what scene games cost beyond that."""
    extra = Coalesce(Cast(KT("stats__extra_load"), IntegerField()), 0)
    return worker_total(Sum("load")) + extra


def worker_loads() -> list[WorkerLoad]:
    """The workers that take lobbies."""
    workers = Worker.objects.alive().filter(draining=False).order_by("started")
    rows = workers.values_list("id", total_load(), "capacity")
    return [WorkerLoad(*row) for row in rows]


def least_loaded(among: Iterable[WorkerLoad]) -> WorkerLoad | None:
    return min(among, key=lambda each: each.load / each.capacity, default=None)


def create_lobby(
    config: MatchConfig, *, public: bool, sequence: int | None = None, **fields: Any
) -> Lobby:
    """Add a lobby to the least loaded worker, which the caller then wakes.

    Whoever loses the race for a `sequence` gets the winner's lobby.
    """
    if (least := least_loaded(worker_loads())) is None:
        raise NoWorker
    if least.load + LOBBY_LOAD >= least.capacity:
        raise Refusal("SERVER_FULL")
    for _ in range(CODE_TRIES):
        try:
            with transaction.atomic():
                return Lobby.objects.create(
                    code=draw_code(_rng),
                    secret=secrets.token_bytes(32),
                    public=public,
                    sequence=sequence,
                    first_match=msgspec.to_builtins(config),
                    owner=least.worker,
                    mode=config.mode,
                    preset=config.preset,
                    revision=config.revision,
                    max_players=config.settings(site_catalog()).max_players,
                    **fields,
                )
        except IntegrityError:
            rivals = Lobby.objects.filter(preset=config.preset, sequence=sequence or 0)
            if winner := rivals.first():
                return winner
    raise Refusal("TRY_AGAIN")


def quick_play_listings(config: MatchConfig) -> tuple[list[Listing], int]:
    """The public lobbies on a preset, and the sequence number of the next one."""
    running = set(Worker.objects.alive().values_list("id", flat=True))
    # A match with no end would keep the settings that it began with for ever.
    endless = not site_catalog().mode(config.mode).ends
    rows = Lobby.objects.filter(public=True, preset=config.preset).values_list(
        "id", "owner", "revision", "sequence", "max_players", "players", "connected", named=True
    )
    listings = [
        Listing(
            id=row.id,
            public=True,
            closing=row.owner not in running or (endless and row.revision < config.revision),
            max_players=row.max_players,
            players=row.players,
            connected=row.connected,
        )
        for row in rows
    ]
    return listings, max((row.sequence or 0 for row in rows), default=0) + 1


def version_mismatch() -> str:
    """What to log if a running worker cannot share the channel layer with this process."""
    workers = Worker.objects.alive().order_by("id").values_list("id", "stats")
    others = ", ".join(worker for worker, stats in workers if stats.get("version") != VERSION)
    return others and (
        f"These workers run another version of Orbgame, which this one cannot hear: {others}. "
        "Stop every process of the older version; its matches go on under the newer."
    )


def still_open(lobbies: Iterable[int]) -> set[int]:
    return set(Lobby.objects.filter(id__in=lobbies).values_list("id", flat=True))


def find(code: str) -> Lobby | None:
    return Lobby.objects.filter(code=code).first()


def made_by(creator: str, *, public: bool, but: int | None = None) -> list[tuple[str, int]]:
    """The session that made each of a network's open lobbies, and its seats."""
    lobbies = Lobby.objects.filter(creator=creator, public=public, pinned=False)
    return list(lobbies.exclude(id=but or 0).values_list("creator_session", "max_players"))


def totals() -> dict[str, int]:
    """For the whole cluster, humans only."""
    return Lobby.objects.running().aggregate(
        lobbies=Count("id"),
        activeLobbies=Count("id", filter=Q(phase="ACTIVE")),
        players=Sum("players", default=0),
        connected=Sum("connected", default=0),
    )
