"""A player's stats, their public profile, and a match's page.

A public page shows ranked results alone, so a private match's address is on none.
"""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.apps import site_catalog
from accounts.identity import visitors
from accounts.models import Download, Match, Player
from accounts.results import charts, downloads, periods, values
from accounts.views import query
from accounts.views.csv_file import csv_response
from accounts.wording import game_text

HISTORY_PAGE_SIZE = 20  # rows
CHART_GAMES = 60  # the most that a line as wide as a phone can tell apart
MATCH_PAGE_SIZE = 100  # rows: the whole of the largest lobby that a player may create


@require_safe
@never_cache
@query.explains_refusals
def stats(request: HttpRequest) -> HttpResponse:
    player = visitors.own_player(request)
    context = _stats_context(request, player, ranked_only=False) if player else {}
    if request.user.is_authenticated:
        context["unclaimed"] = visitors.guest_player(request.session)
    elif request.GET.get("embed"):
        with suppress(ValueError):
            context["game_path"] = urlsplit(request.headers.get("Referer", "")).path
    return render(request, "accounts/stats.html", context)


@require_safe
@query.explains_refusals
def profile(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.present(), pk=pk, account=True)
    return render(
        request, "accounts/profile.html", _stats_context(request, player, ranked_only=True)
    )


def _stats_context(request: HttpRequest, player: Player, *, ranked_only: bool) -> dict[str, Any]:
    """Totals in every mode that the player has played, and the charts and history of one."""
    period = periods.ALL_TIME if ranked_only else periods.EVERYTHING
    totals = {each.mode: each for each in player.totals.filter(period=period)}
    offered = site_catalog().modes
    # A game that is no longer installed keeps its records.
    titles = {name: game_text(each.title, each) for name, each in offered.items()}
    titles |= {name: name for name in sorted(totals) if name not in titles}
    favourite = max(titles, key=lambda name: totals[name].games if name in totals else 0)
    mode = query.choice(request, "mode", titles, favourite)

    results = player.results.filter(mode=mode, duplicate=False).order_by("-id")
    if ranked_only:
        results = results.filter(ranked=True, voided=False)
    total = totals.get(mode)
    latest = list(results.filter(voided=False)[:CHART_GAMES])
    if before := query.number(request, "before"):
        results = results.filter(id__lt=before)
    history = list(results.select_related("match")[: HISTORY_PAGE_SIZE + 1])
    boards = offered[mode].leaderboards if mode in offered else ()
    on_boards = player.board_totals.filter(period=period, mode=mode) if boards else ()
    held = {each.board: each.value for each in on_boards}
    return {
        "player": player,
        "tabs": {name: title for name, title in titles.items() if name in (*totals, mode)},
        "mode": mode,
        "game": offered.get(mode),
        "total": total,
        "board_totals": [
            (it, values.shown(offered[mode], it, held[it.id])) for it in boards if it.id in held
        ],
        "charts": charts.charts(total, latest) if total else [],
        # A total's best is a peak, which in a private arena can be above every score.
        "has_peaks": any((each.peak or 0) > each.score for each in (*latest, *history)),
        "history": history[:HISTORY_PAGE_SIZE],
        "older": history[-2].pk if len(history) > HISTORY_PAGE_SIZE else None,
    }


@require_safe
@query.explains_refusals
def match(request: HttpRequest, key: str) -> HttpResponse:
    if not (found := Match.objects.filter(key=key).first()):
        return render(request, "accounts/no_match.html", status=404)
    order = ("-score", "id") if found.per_life else ("id",)  # as the outcome lists them
    # A private arena that 0.1.0 began may also have stored some lives.
    stored = found.results.all() if found.per_life else found.results.filter(life=0)
    # Skipping over ids alone keeps the last page of a weeks-old arena as quick as the first.
    ids = stored.order_by(*order).values_list("id", flat=True)
    page = Paginator(ids, MATCH_PAGE_SIZE).get_page(query.number(request, "page"))
    results = found.results.filter(id__in=list(page)).select_related("player").order_by(*order)
    mode = site_catalog().modes.get(found.mode)
    context = {
        "match": found,
        "title": game_text(mode.title, mode) if mode else found.mode,
        "game": mode,
        "results": results,
        "has_peaks": not found.per_life and any(each.peak for each in results),
        "winning_teams": [game_text(team["name"], mode) for team in found.teams if team["won"]],
        "page": page.number,
        "pages": page.paginator.num_pages,
        "own": (own := visitors.own_player(request)),
        "has_download": own and own.downloads.filter(match=found).exists(),
    }
    response = render(request, "accounts/match.html", context)
    if not found.public:
        response["X-Robots-Tag"] = "noindex"
    return response


@require_safe
@never_cache
def match_download(request: HttpRequest, key: str) -> HttpResponse:
    own = Download.objects.filter(owner__identity=visitors.current_identity(request))
    if not (found := own.filter(match__key=key).select_related("match").first()):
        return render(request, "accounts/no_download.html", status=404)
    return csv_response(
        downloads.as_csv(found),
        f"{found.match.mode}-{timezone.localtime(found.created):%Y-%m-%d-%H%M}",
    )
