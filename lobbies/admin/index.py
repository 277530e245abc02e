"""The admin site's name, and an index that puts live play first and says what each page is for."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest

from accounts.models import Report

_SECTIONS = {"lobbies": "Games", "accounts": "People", "auth": "Staff", "admin": "Records"}
_PURPOSES = {
    "Lobby": "Who is playing now. Create, watch or close a lobby; kick, ban and announce.",
    "Preset": "Each game's settings, what the home page offers, and what is ranked.",
    "Worker": "The processes that run lobbies, and how full they are.",
    "User": "Passwords, and who is staff.",
    "Ban": "Keep out an account, a guest or an address.",
    "BlockedWord": "What no name, and nothing typed in chat or in a game, may contain.",
    "Report": "Names, lines and pictures that players have reported. Ban, rename or dismiss.",
    "Player": "Rename someone, or void all their results.",
    "Result": "Every stored score. Void one, or restore it.",
    "Switches": "Maintenance, sign-ups, guest play, private lobbies and public chat.",
    "Group": "Sets of permissions to give to staff.",
    "LogEntry": "The history: what each admin did, and when.",
}

_by_name = admin.site.get_app_list


def _by_section(request: HttpRequest, app_label: str | None = None) -> list[Any]:
    sections = _by_name(request, app_label)
    for app in sections:
        for model in app["models"]:
            model["purpose"] = _PURPOSES.get(model["object_name"], "")
            if model["model"] is Report and (waiting := Report.objects.count()):
                model["name"] = f"{model['name']} ({waiting:,})"
    ranks = {label: rank for rank, label in enumerate(_SECTIONS)}
    return sorted(sections, key=lambda app: ranks.get(app["app_label"], len(ranks)))


for _label, _name in _SECTIONS.items():
    apps.get_app_config(_label).verbose_name = _name
admin.site.get_app_list = _by_section  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = f"{settings.ORBGAME_SITE_NAME} admin"
admin.site.index_title = "Run this site"
