"""/metrics: this web process's sockets, and every worker as its last heartbeat described it."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from lobbies.database import OUTAGE
from lobbies.gateway.services import Gateway
from lobbies.models import Lobby, Worker
from lobbies.worker.stats import stats_of

_WORKER_STATS = {
    "ticks": (Counter, "Ticks of a lobby."),
    "tick_seconds": (Counter, "Time spent in those ticks."),
    "late_ticks": (Counter, "Ticks that had missed their turn."),
    "failovers": (Counter, "Lobbies taken over from a worker that died."),
    "failed_lobbies": (Counter, "Lobbies closed by an exception or a bad checkpoint."),
    "unsaved_lobbies": (Gauge, "Lobbies with a save that the database has yet to take."),
    "extra_load": (Gauge, "What scene games cost, beyond the load of their members."),
    "tasks": (Gauge, "Tasks on the worker's event loop."),
}
_LOBBY_TOTALS = {
    "lobbies": (Count("id"), "Open lobbies."),
    "players": (Sum("players"), "People with seats."),
    "connected_players": (Sum("connected"), "People with seats who are not away."),
    "load": (Sum("load"), "What counts against the worker's capacity."),
}


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.ORBGAME_METRICS_TOKEN, request.headers.get("Authorization", "")
    if (
        not (token and constant_time_compare(given, f"Bearer {token}"))
        and not request.user.is_staff
    ):
        message = "Sign in as staff, or send `Authorization: Bearer` with ORBGAME_METRICS_TOKEN."
        return HttpResponse(message, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(_Orbgame(getattr(request, "scope", {}).get("gateway")))
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


class _Orbgame(Collector):
    def __init__(self, gateway: Gateway | None) -> None:
        self._gateway = gateway

    def collect(self) -> Iterator[Metric]:
        if self._gateway:
            stats = self._gateway.relay.stats
            yield Gauge("orbgame_sockets", "Open sockets.", stats.sockets)
            yield Counter("orbgame_sent_bytes", "Payload sent to sockets.", stats.sent_bytes)
            yield Counter("orbgame_resyncs", "Sockets restarted from a keyframe.", stats.resyncs)
            yield Gauge("orbgame_web_tasks", "Tasks on this event loop.", async_to_sync(_tasks)())
        with suppress(*OUTAGE):  # the sockets' figures still matter then
            yield from _cluster()


async def _tasks() -> int:
    return len(asyncio.all_tasks())


def _cluster() -> Iterator[Metric]:
    workers = list(Worker.objects.alive())
    yield Gauge("orbgame_workers", "Workers with a live lease.", len(workers))
    for name, (kind, text) in _WORKER_STATS.items():
        family = kind(f"orbgame_{name}", text, labels=["worker"])
        for worker in workers:
            family.add_metric([worker.id], getattr(stats_of(worker), name))
        yield family
    totals = {f"total_{name}": total for name, (total, _) in _LOBBY_TOTALS.items()}
    rows = list(Lobby.objects.running().values("owner", "mode").annotate(**totals))
    for name, (_, text) in _LOBBY_TOTALS.items():
        gauge = Gauge(f"orbgame_{name}", text, labels=["worker", "mode"])
        for row in rows:
            gauge.add_metric([row["owner"], row["mode"]], row[f"total_{name}"])
        yield gauge
