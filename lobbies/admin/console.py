"""The base of the pages for lobbies, reports and workers, whose rows are acted on but never edited.

No view here opens a transaction: on SQLite that would block the worker that the view waits for.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods

from accounts.admin.permissions import ReadOnly
from lobbies.transport.control import ANSWER_SECONDS

POLL_SECONDS = 0.05


@dataclass(frozen=True)
class ActionResult:
    """Shown to the admin and kept in the history, so it must never hold a player's name."""

    text: str
    level: int = messages.SUCCESS


class Console(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    actions = None
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    list_per_page = 50  # a live list is drawn again every two seconds

    def route(
        self,
        pattern: str,
        name: str,
        view: Callable[..., HttpResponse],
        permission: str,
        *,
        has_page: bool = False,
    ) -> URLPattern:
        @require_http_methods(["GET", "POST"] if has_page else ["POST"])
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not request.user.has_perm(permission):
                raise PermissionDenied
            return view(request, **arguments)

        name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def show_result(self, request: HttpRequest, subject: Any, result: ActionResult) -> None:
        self.log_change(request, subject, result.text)
        self.message_user(request, result.text, result.level)


def page(
    owner: admin.ModelAdmin,  # type: ignore[type-arg]
    request: HttpRequest,
    template: str,
    title: str,
    **context: Any,
) -> TemplateResponse:
    context |= {**owner.admin_site.each_context(request), "opts": owner.opts, "title": title}
    return TemplateResponse(request, f"admin/lobbies/{template}.html", context)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def wait_until(condition: Callable[[], bool]) -> bool:
    """Wait, for as long as a page may, until the directory shows what a worker has done."""
    deadline = time.monotonic() + ANSWER_SECONDS
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return met


def counted_lobbies(count: int) -> str:
    return f"{count:,} lobb{pluralize(count, 'y,ies')}"


def short_duration(span: timedelta) -> str:
    seconds = max(int(span.total_seconds()), 0)
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size} {unit}"
    return f"{seconds} s"
