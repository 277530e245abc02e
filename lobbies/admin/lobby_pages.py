"""A lobby's page, and the address and permission of each action on it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.contrib.messages import ERROR, SUCCESS
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from accounts.double_clicks import acts_once
from accounts.models import Ban, Player
from engine.lobby import RosterRow
from engine.names import name_key
from engine.refusals import Refusal
from lobbies import directory
from lobbies.admin import lobby_actions as actions
from lobbies.admin.console import ActionResult, page, posted
from lobbies.admin.lobby_forms import AnnounceForm, BanForm, CreateForm
from lobbies.admin.lobby_list import LobbyList
from lobbies.models import Lobby
from lobbies.views import lobby_link

SHOWN_MEMBERS = 100  # of up to 5,000, every two seconds; a search finds the rest
SCANNABLE_MEMBERS = 10  # a roster this short needs no search
SHOWN_ACTIONS = 20  # the History page has the rest
_LIST, _PAGE = "admin:lobbies_lobby_changelist", "admin:lobbies_lobby_change"


@admin.register(Lobby)
class LobbyAdmin(LobbyList):
    def get_urls(self) -> list[URLPattern]:
        def button(name: str, action: Callable[..., ActionResult], rest: str = "") -> URLPattern:
            view = partial(self._act, action)
            return self.route(f"<int:pk>/{name}/{rest}", name, view, f"lobbies.{name}_lobby")

        form = partial(self.route, has_page=True)
        return [
            button("start", actions.start),
            button("end", actions.end),
            button("close", actions.close),
            button("kick", actions.kick, "<int:player>/"),
            form("<int:pk>/ban/<int:player>/", "ban", self._ban, "accounts.add_ban"),
            form("<int:pk>/announce/", "announce", self._announce, "lobbies.announce_lobby"),
            form("announce/", "announce_all", self._announce_all, "lobbies.announce_lobby"),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.has_perm("lobbies.add_lobby")

    @acts_once
    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = CreateForm(posted(request))
        if form.is_valid():
            try:
                public = form.cleaned_data["public"]
                lobby = directory.create_lobby(form.match_config(), public=public, pinned=True)
            except Refusal as refusal:
                form.add_error(None, refusal.message)
            else:
                return self._back_to_lobby(request, lobby, actions.confirm_creation(lobby))
        return self._form(request, "Create a lobby", form, "Create")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        lobby = self.get_object(request, object_id)
        history = LogEntry.objects.filter(content_type=_content_type(), object_id=object_id)
        context: dict[str, Any] = {"history": history.select_related("user")[:SHOWN_ACTIONS]}
        if lobby:
            running = Lobby.objects.running().filter(id=lobby.id).exists()
            roster = actions.roster(lobby) if running else None
            context |= {
                "lobby": lobby,
                "link": lobby_link(request, lobby.code),
                "facts": {
                    "Mode": lobby.mode,
                    "Preset": lobby.preset,
                    "Phase": self.phase_title(lobby),
                    "Players": self.people(lobby),
                    "Access": self.access(lobby),
                    "Worker": lobby.owner if running else "Waiting for one",
                    "Age": self.age(lobby),
                    "Tick time": self.tick_time(lobby),
                },
                "roster": roster is not None and _shown(roster, request.GET.get("q", "")),
            }
        return page(self, request, "lobby/page", f"Lobby {lobby or ''}".strip(), **context)

    def _act(
        self, action: Callable[..., ActionResult], request: HttpRequest, pk: int, **details: Any
    ) -> HttpResponse:
        if not (lobby := Lobby.objects.filter(id=pk).first()):
            return self._closed(request)
        return self._back_to_lobby(request, lobby, action(lobby, **details))

    def _back_to_lobby(
        self, request: HttpRequest, lobby: Lobby, result: ActionResult
    ) -> HttpResponse:
        self.show_result(request, lobby, result)
        return redirect(_PAGE, lobby.id) if directory.still_open([lobby.id]) else redirect(_LIST)

    def _announce(self, request: HttpRequest, pk: int) -> HttpResponse:
        form = AnnounceForm(posted(request))
        if form.is_valid():
            return self._act(actions.announce, request, pk, **form.cleaned_data)
        if not (lobby := Lobby.objects.filter(id=pk).first()):
            return self._closed(request)
        return self._form(request, f"Announce to {lobby}", form, "Announce")

    def _announce_all(self, request: HttpRequest) -> HttpResponse:
        form = AnnounceForm(posted(request))
        if not form.is_valid():
            return self._form(request, "Announce to all lobbies", form, "Announce")
        result = actions.announce_everywhere(**form.cleaned_data)
        assert request.user.pk
        LogEntry.objects.create(
            user_id=request.user.pk,
            content_type=_content_type(),
            object_repr="All lobbies",
            action_flag=CHANGE,
            change_message=result.text,
        )
        self.message_user(request, result.text, result.level)
        return redirect(_LIST)

    @acts_once
    def _ban(self, request: HttpRequest, pk: int, player: int) -> HttpResponse:
        """`player` is a database id and not a seat, so the ban holds if they leave meanwhile."""
        target = get_object_or_404(Player.objects.present(), id=player)
        form = BanForm(posted(request), instance=Ban(player=target))
        if not form.is_valid():
            return self._form(request, f"Ban {target} from the whole site", form, "Ban")
        lobby = Lobby.objects.filter(id=pk).first()
        ban = form.save()
        self.log_addition(request, ban, [{"added": {}}])
        if lobby:
            return self._back_to_lobby(request, lobby, actions.confirm_ban(lobby, ban))
        self.message_user(request, f"{ban} is in force. That lobby has closed.", SUCCESS)
        return redirect(_LIST)

    def _form(self, request: HttpRequest, title: str, form: BaseForm, verb: str) -> HttpResponse:
        return page(self, request, "form", title, form=form, verb=verb)

    def _closed(self, request: HttpRequest) -> HttpResponse:
        self.message_user(request, "That lobby has already closed, so nothing was done.", ERROR)
        return redirect(_LIST)


def _content_type() -> ContentType:
    return ContentType.objects.get_for_model(Lobby)


def _shown(roster: list[RosterRow], search: str) -> dict[str, Any]:
    """People, in the order that they came, each with the id of their record."""
    people = [row for row in roster if not row.bot]
    wanted = name_key(search.strip())
    found = [row for row in people if wanted in name_key(row.name)] if wanted else people
    shown = sorted(found, key=lambda row: (row.watching, row.player))[:SHOWN_MEMBERS]
    records = Player.objects.filter(identity__in=[row.person.identity for row in shown])
    ids = {
        identity: merged or own
        for identity, merged, own in records.values_list("identity", "merged_into", "id")
    }
    return {
        "rows": [(row, ids.get(row.person.identity)) for row in shown],
        "more": len(found) - len(shown),
        "bots": len(roster) - len(people),
        "searchable": bool(wanted) or len(people) > SCANNABLE_MEMBERS,
    }
