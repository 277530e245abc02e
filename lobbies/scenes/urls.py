"""Serves each game's public files, and the state of an author's drafts."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import conditional_page, require_safe

from accounts import catalogues
from accounts.apps import site_catalog
from lobbies import listing
from lobbies.apps import scene_loader

_FOR_EVER = "public, max-age=31536000, immutable"
# An SVG that is opened as a page may then run no script, load nothing and has no origin.
_PICTURE_ONLY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"
)


@require_safe
async def bundle(request: HttpRequest, game: str, digest: str) -> HttpResponse:
    """A forgotten address, such as a replay's, gets today's bundle, which no cache may keep."""
    loader = scene_loader()
    if game not in loader.bundles:
        raise Http404
    older = loader.older_bundles.get(game)
    current, data = older if older and older[0] == digest else loader.bundles[game]
    headers = {
        "Cache-Control": _FOR_EVER if digest == current else "no-store",
        # Media is compressed already, and the gzip middleware would do it again for each request.
        "Content-Encoding": "identity",
    }
    return HttpResponse(data, content_type="application/octet-stream", headers=headers)


@require_safe
async def cover(request: HttpRequest, game: str, digest: str) -> HttpResponse:
    if (found := scene_loader().covers.get(game)) is None:
        raise Http404
    headers = {
        "Cache-Control": _FOR_EVER if digest == found.digest else "no-store",
        "Content-Security-Policy": _PICTURE_ONLY,
    }
    return HttpResponse(found.data, content_type=found.content_type, headers=headers)


@require_safe
@cache_control(no_cache=True)
@conditional_page
def catalogue(request: HttpRequest, game: str, language: str) -> JsonResponse:
    if not (mode := site_catalog().modes.get(game)):
        raise Http404
    found = catalogues.of_game(mode, language)
    return JsonResponse(found, json_dumps_params={"ensure_ascii": False})


@require_safe
@never_cache
def drafts(request: HttpRequest) -> JsonResponse:
    """What an author's open pages ask for under `--game`."""
    if not scene_loader().drafts:
        raise Http404
    mistakes = [each._asdict() for each in scene_loader().draft_mistakes()]
    return JsonResponse({"mistakes": mistakes, "presets": listing.listed_presets()})


urlpatterns = [
    path("games/drafts", drafts, name="drafts"),
    path("games/<slug:game>/<slug:digest>.bundle", bundle, name="scene_bundle"),
    path("games/<slug:game>/<slug:digest>.cover", cover),
    path("games/<slug:game>/<slug:language>.json", catalogue),
]
