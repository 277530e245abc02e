"""Finding and creating lobbies, and choosing their workers. Everything here is synchronous."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Count, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from engine import catalog
from engine.matchmaking import Listing, draw_code
from engine.plan import Plan
from engine.refusals import Refusal
from lobbies.models import LOBBY_LOAD, Lobby, Worker

CODE_TRIES = 10  # of a billion codes; even one collision is rare

_chance = secrets.SystemRandom()


class NoWorker(Refusal):
    def __init__(self) -> None:
        super().__init__("SERVER_FULL", "No game server is running right now. Try again soon.")


@dataclass
class Room:
    """How full a worker is."""

    worker: str
    load: int
    capacity: int

    @property
    def fullness(self) -> float:
        return self.load / self.capacity


def rooms() -> list[Room]:
    """The workers that take lobbies."""
    loads = Lobby.objects.filter(owner=OuterRef("id")).values("owner").annotate(sum=Sum("load"))
    workers = Worker.objects.alive().filter(draining=False).order_by("started")
    rows = workers.annotate(load=Coalesce(Subquery(loads.values("sum")), 0))
    return [Room(*row) for row in rows.values_list("id", "load", "capacity")]


def least_loaded(among: Iterable[Room]) -> Room | None:
    return min(among, key=lambda room: room.fullness, default=None)


def create_lobby(plan: Plan, *, public: bool, sequence: int | None = None, **fields: Any) -> Lobby:
    """Add a lobby to the least loaded worker, which the caller then wakes.

    Whoever loses the race for a `sequence` gets the winner's lobby.
    """
    if (room := least_loaded(rooms())) is None:
        raise NoWorker
    if room.load + LOBBY_LOAD >= room.capacity:
        raise Refusal("SERVER_FULL")
    for _ in range(CODE_TRIES):
        try:
            with transaction.atomic():
                return Lobby.objects.create(
                    code=draw_code(_chance),
                    secret=secrets.token_bytes(32),
                    public=public,
                    sequence=sequence,
                    first_plan=msgspec.to_builtins(plan),
                    owner=room.worker,
                    mode=plan.mode,
                    preset=plan.preset,
                    revision=plan.revision,
                    max_players=plan.settings().max_players,
                    **fields,
                )
        except IntegrityError:
            rivals = Lobby.objects.filter(preset=plan.preset, sequence=sequence or 0)
            if winner := rivals.first():
                return winner
    raise Refusal("TRY_AGAIN")


def quick_play_listings(plan: Plan) -> tuple[list[Listing], int]:
    """The public lobbies on a preset, and the sequence number of the next one."""
    running = set(Worker.objects.alive().values_list("id", flat=True))
    # A match with no end would keep the settings that it began with for ever.
    endless = catalog.mode(plan.mode).per_life
    rows = Lobby.objects.filter(public=True, preset=plan.preset).values_list(
        "id", "owner", "revision", "sequence", "max_players", "players", "connected", named=True
    )
    listings = [
        Listing(
            id=row.id,
            public=True,
            closing=row.owner not in running or (endless and row.revision < plan.revision),
            max_players=row.max_players,
            players=row.players,
            connected=row.connected,
        )
        for row in rows
    ]
    return listings, max((row.sequence or 0 for row in rows), default=0) + 1


def still_open(lobbies: Iterable[int]) -> set[int]:
    return set(Lobby.objects.filter(id__in=lobbies).values_list("id", flat=True))


def find(code: str) -> Lobby | None:
    return Lobby.objects.filter(code=code).first()


def made_by(creator: str, *, public: bool, but: int | None = None) -> list[tuple[str, int]]:
    """The browser that made each of a network's open lobbies, and its seats."""
    lobbies = Lobby.objects.filter(creator=creator, public=public, pinned=False)
    return list(lobbies.exclude(id=but or 0).values_list("creator_browser", "max_players"))


def totals() -> dict[str, int]:
    """For the whole cluster, humans only."""
    return Lobby.objects.running().aggregate(
        lobbies=Count("id"),
        activeLobbies=Count("id", filter=Q(phase="ACTIVE")),
        players=Sum("players", default=0),
        connected=Sum("connected", default=0),
    )
