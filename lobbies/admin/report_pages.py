"""The queue of reports: each with its evidence, and with ban, rename and dismiss beside it."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, reverse
from django.utils import timezone

from accounts.admin.paging import LongListAdmin
from accounts.double_clicks import acts_once
from accounts.identity import profiles
from accounts.identity.forms import ProfileForm
from accounts.models import Ban, Report
from accounts.pruning import REPORTS_KEPT
from lobbies.admin.console import ActionResult, Console, page, posted, short_duration
from lobbies.admin.lobby_forms import BanForm
from lobbies.content.pictures import picture_response

_LIST = "admin:accounts_report_changelist"
_SEE, _CLOSE = "accounts.view_report", "accounts.delete_report"
_NEEDS = {"ban": "accounts.add_ban", "rename": "accounts.change_player", "dismiss": _CLOSE}


class RenameForm(ProfileForm):
    look = None  # type: ignore[assignment]

    class Meta(ProfileForm.Meta):
        fields = ["name"]
        widgets = {"name": forms.TextInput({"dir": "auto"})}


@admin.register(Report)
class ReportAdmin(LongListAdmin, Console):
    change_list_template = "admin/accounts/report/change_list.html"
    actions = ["dismiss_chosen"]  # type: ignore[assignment]
    list_display_links = None
    list_filter = ["kind"]
    search_fields = ["player__name", "text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.objects.select_related("player").defer("picture")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        allowed = {name: request.user.has_perms([_CLOSE, it]) for name, it in _NEEDS.items()}

        @admin.display(description="What was reported")
        def evidence(report: Report) -> str:
            age = short_duration(timezone.now() - report.created)
            context = {"report": report, "may": allowed, "age": age, "query": request.GET}
            return render_to_string("admin/accounts/report/row.html", context)

        return [evidence]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Reports", "days": REPORTS_KEPT.days})

    def get_urls(self) -> list[URLPattern]:
        own = [self.route("<int:pk>/picture", "picture", self._picture, _SEE, has_page=True)]
        for name, act in ("ban", self._ban), ("rename", self._rename), ("dismiss", self._dismiss):
            view = self._acting(act)
            has_page = name != "dismiss"
            own.append(self.route(f"<int:pk>/{name}/", name, view, _NEEDS[name], has_page=has_page))
        listing = [each for each in super().get_urls() if str(each.name).endswith("_changelist")]
        return own + listing

    def has_dismiss_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(_CLOSE)

    @admin.action(description="Dismiss the chosen reports", permissions=["dismiss"])
    def dismiss_chosen(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        if first := chosen.first():
            count, _ = Report.objects.filter(pk__in=chosen.values("pk")).delete()
            self.show_result(request, first, ActionResult(f"Dismissed: {count:,}."))

    def _acting(
        self, act: Callable[[HttpRequest, Report], HttpResponse]
    ) -> Callable[..., HttpResponse]:
        @acts_once
        def view(self: ReportAdmin, request: HttpRequest, pk: int) -> HttpResponse:
            if not request.user.has_perms([_SEE, _CLOSE]):
                raise PermissionDenied
            if report := self.get_queryset(request).filter(pk=pk).first():
                return act(request, report)
            self.message_user(request, "That report has been dealt with.", messages.WARNING)
            return _back_to_queue(request)

        return lambda request, pk: view(self, request, pk)

    def _picture(self, request: HttpRequest, pk: int) -> HttpResponse:
        report = get_object_or_404(Report, pk=pk)
        kind = "image/jpeg" if report.kind == "photo" else "application/octet-stream"
        return picture_response(bytes(report.picture), kind)

    def _ban(self, request: HttpRequest, report: Report) -> HttpResponse:
        """A name outlasts a ban, so another report of it stays."""
        player = report.player
        form = BanForm(posted(request), instance=Ban(player=player))
        if not form.is_valid():
            title = f"Ban {player} from the whole site"
            return page(self, request, "form", title, form=form, verb="Ban")
        with transaction.atomic():
            ban = form.save()
            player.reports.filter(Q(pk=report.pk) | ~Q(kind="name")).delete()
        self.log_addition(request, ban, [{"added": {}}])
        return self._done(request, report, f"{ban} is in force.")

    def _rename(self, request: HttpRequest, report: Report) -> HttpResponse:
        player, before = report.player, report.player.name
        title, offered = f"Rename {player}", {"name": profiles.numbered_name()}
        form = RenameForm(posted(request), instance=player, initial=offered)
        if form.is_valid() and player.name == before:
            form.add_error("name", "That is the name that they have now.")
        if not form.is_valid():
            return page(self, request, "form", title, form=form, verb="Rename")
        profiles.save(player, by_moderator=True)
        Report.objects.filter(pk=report.pk).delete()
        return self._done(request, report, f"Player {player.pk} has been renamed.")

    def _dismiss(self, request: HttpRequest, report: Report) -> HttpResponse:
        Report.objects.filter(pk=report.pk).delete()
        return self._done(request, report, f"{report} has been dismissed.")

    def _done(self, request: HttpRequest, report: Report, text: str) -> HttpResponse:
        self.show_result(request, report, ActionResult(text))
        return _back_to_queue(request)


def _back_to_queue(request: HttpRequest) -> HttpResponse:
    """With the page and filter that the action was chosen from."""
    return redirect(reverse(_LIST, query=request.GET))
