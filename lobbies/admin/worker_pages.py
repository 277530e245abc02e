"""The live list of workers, and draining one. A worker whose lease has run out is not listed."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.messages import ERROR, WARNING
from django.db.models import Count, F, QuerySet, Sum
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from lobbies import directory
from lobbies.admin.console import ActionResult, Console, counted_lobbies, short_duration, wait_until
from lobbies.models import Lobby, Worker
from lobbies.worker.stats import stats_of

_FIGURES = ("state", "fullness", "lobbies", "players", "ticks", "faults", "age", "beat")
_DRAIN = "lobbies.drain_worker"
_LIST = "admin:lobbies_worker_changelist"


def drain(worker: Worker) -> ActionResult:
    held = Lobby.objects.filter(owner=worker.id)
    lobbies = counted_lobbies(held.count())
    Worker.objects.filter(id=worker.id).update(draining=True)
    if not directory.worker_loads():
        return ActionResult(
            f"{worker} is draining, but no other worker takes lobbies. It keeps its {lobbies}, "
            "and no new one can open until you start a worker or undrain it.",
            WARNING,
        )
    if not wait_until(lambda: not held.exists()):
        left = counted_lobbies(held.count())
        return ActionResult(f"{worker} is draining, and still holds {left}.", WARNING)
    return ActionResult(f"Drained {worker}: {lobbies} moved. It is safe to stop.")


def undrain(worker: Worker) -> ActionResult:
    Worker.objects.filter(id=worker.id).update(draining=False)
    return ActionResult(f"{worker} takes lobbies again.")


@admin.register(Worker)
class WorkerAdmin(Console):
    fields = ["id", *_FIGURES]
    list_display_links = None
    ordering = ["started"]

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("<slug:pk>/drain/", "drain", partial(self._act, drain), _DRAIN),
            self.route("<slug:pk>/undrain/", "undrain", partial(self._act, undrain), _DRAIN),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Worker]:
        return Worker.objects.alive().annotate(
            load=directory.total_load(),
            held=directory.worker_total(Count("id")),
            seated=directory.worker_total(Sum("players")),
            lived=Now() - F("started"),
            silence=Now() - F("heartbeat"),
        )

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return ["id", *(["control"] if request.user.has_perm(_DRAIN) else []), *_FIGURES]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Workers"})

    def _act(self, action: Any, request: HttpRequest, pk: str) -> HttpResponse:
        if worker := Worker.objects.filter(id=pk).first():
            self.show_result(request, worker, action(worker))
        else:
            self.message_user(request, f"{pk} has already stopped, so nothing was done.", ERROR)
        return redirect(_LIST)

    @admin.display(description="Action")
    def control(self, worker: Worker) -> str:
        verb = "undrain" if worker.draining else "drain"
        return format_html(
            '<button class="button" formaction="{}" data-confirm="{} {}?">{}</button>',
            reverse(f"admin:lobbies_worker_{verb}", args=[worker.id]),
            *(verb.title(), worker.id, verb.title()),
        )

    @admin.display(ordering="draining")
    def state(self, worker: Any) -> str:
        if worker.draining:
            return "Draining" if worker.held else "Drained"
        return "Taking lobbies" if worker.load < worker.capacity else "Full"

    @admin.display(description="Load", ordering="load")
    def fullness(self, worker: Any) -> str:
        return f"{worker.load:,} of {worker.capacity:,}"

    @admin.display(ordering="held")
    def lobbies(self, worker: Any) -> str:
        lobbies = reverse("admin:lobbies_lobby_changelist", query={"worker": worker.id})
        return format_html('<a href="{}">{}</a>', lobbies, counted_lobbies(worker.held))

    @admin.display(ordering="seated")
    def players(self, worker: Any) -> str:
        return f"{worker.seated:,}"

    def ticks(self, worker: Worker) -> str:
        stats = stats_of(worker)
        mean = 1000 * stats.tick_seconds / max(stats.ticks, 1)
        return f"{stats.ticks:,} at {mean:.2f} ms, {stats.late_ticks:,} late"

    def faults(self, worker: Worker) -> str:
        stats = stats_of(worker)
        counts = {
            "taken over": stats.failovers,
            "failed": stats.failed_lobbies,
            "unsaved": stats.unsaved_lobbies,
        }
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "None"

    @admin.display(ordering="-started")
    def age(self, worker: Any) -> str:
        return short_duration(worker.lived)

    @admin.display(description="Heartbeat")
    def beat(self, worker: Any) -> str:
        return f"{max(worker.silence.total_seconds(), 0):.1f} s ago"
