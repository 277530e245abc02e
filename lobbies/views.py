"""The page that games are played on, and what it fetches."""

import gzip
import io
from dataclasses import asdict

import segno
from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from accounts.apps import site_catalog
from accounts.identity.visitors import current_identity, guest_player, visitor
from accounts.models import Switches
from accounts.results import storing
from accounts.wording import translated
from engine.lobby.matchmaking import clean_code
from engine.lobby.replay import with_names
from engine.names import FORMER_PLAYER
from engine.refusals import Refusal
from lobbies import listing, presets
from lobbies.apps import scene_loader
from lobbies.models import Lobby, Replay

LISTED_LOBBIES = 20


@require_safe
@never_cache
def home(request: HttpRequest, code: str = "") -> HttpResponse:
    """The page is the same for any code, so that codes can only be guessed over the socket."""
    who = visitor(request)
    context = {
        "visitor": who,
        "me": {name: value for name, value in asdict(who).items() if name != "identity"},
        "code": _clean(code) or code,
        "switches": Switches.current(),
        "presets": listing.listed_presets(),
        "has_drafts": bool(scene_loader().drafts),
    }
    return render(request, "lobbies/home.html", context)


@require_safe
@never_cache
def lobby_list(request: HttpRequest) -> JsonResponse:
    """What may change under an open home page. `yours` are holding a seat for the visitor."""
    titles = {preset.slug: listing.title_of(preset) for preset in presets.presets()}
    running, identity = Lobby.objects.running(), current_identity(request)

    def listed(lobbies: QuerySet[Lobby]) -> list[dict[str, object]]:
        return [
            {
                "code": lobby.code,
                "mode": lobby.mode,
                "title": titles.get(lobby.preset, lobby.mode),
                "phase": lobby.phase,
                "players": lobby.players,
                "maxPlayers": lobby.max_players,
            }
            for lobby in lobbies.order_by("-connected", "id")[:LISTED_LOBBIES]
        ]

    yours = listed(running.filter(absent__contains=identity)) if identity else []
    public = listed(running.filter(public=True, preset__in=titles))
    switches = Switches.current()
    guest = None if request.user.is_authenticated else guest_player(request.session)
    return JsonResponse(
        {
            "lobbies": public,
            "yours": yours,
            "switches": {
                "maintenance": switches.maintenance,
                "signUps": switches.sign_ups,
                "guestPlay": switches.guest_play,
                "lobbyCreation": switches.lobby_creation,
            },
            "imposedName": guest.name if guest and guest.must_keep_name else None,
        }
    )


@require_safe
def lobby_qr(request: HttpRequest, code: str) -> HttpResponse:
    if not (code := _clean(code)):
        raise Http404
    picture = io.BytesIO()
    segno.make_qr(lobby_link(request, code)).save(picture, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(picture.getvalue(), content_type="image/svg+xml")


@require_safe
@cache_control(private=True, no_cache=True)
def replay(request: HttpRequest, key: str) -> HttpResponse:
    stored = gzip.decompress(get_object_or_404(Replay, key=key).data)
    data = with_names(stored, storing.names(key), site_catalog(), translated(FORMER_PLAYER))
    return HttpResponse(data, "application/octet-stream", headers={"X-Robots-Tag": "noindex"})


def lobby_link(request: HttpRequest, code: str) -> str:
    """On the public address, even for a host who opened localhost."""
    path = reverse("play", args=[code])
    return settings.ORBGAME_URL + path if settings.ORBGAME_URL else request.build_absolute_uri(path)


def _clean(code: str) -> str:
    try:
        return clean_code(code)
    except Refusal:
        return ""
