"""The leaderboard, as a page and as JSON. Reading it starts no session."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts import boards, identity
from accounts.views import query
from engine import catalog


@require_safe
@vary_on_headers("Accept")
@query.explains_refusals
def leaderboard(request: HttpRequest) -> HttpResponse:
    modes = {each.name: each for each in catalog.modes()}
    mode = modes[query.choice(request, "mode", modes, next(iter(modes)))]
    metrics = boards.metrics(mode)
    by = query.choice(request, "by", metrics, next(iter(metrics)))
    period = query.choice(request, "period", boards.PERIODS, "all")
    number = query.number(request, "page") or 1
    page = boards.page(mode, by, period, number, identity.own_player(request))

    def row(entry: boards.Entry) -> dict[str, Any]:
        standing, player = entry.standing, entry.standing.player
        return {
            "rank": entry.rank,
            "page": entry.page,
            "name": player.name,
            "look": player.look,
            "guest": not player.account,
            "profile": player.get_absolute_url() if player.account else None,
            "value": getattr(standing, by),
            "games": standing.games,
        }

    board = {
        "mode": mode.name,
        "by": by,
        "period": period,
        "page": page.number,
        "pages": page.last,
        "players": page.players,
        "rows": [row(entry) for entry in page.entries],
        "you": row(page.own) if page.own else None,
    }
    if query.wants_json(request):
        return JsonResponse(board)
    choices = {"modes": modes.values(), "metrics": metrics, "periods": boards.PERIODS}
    own_row = page.entries.index(page.own) if page.own in page.entries else None
    titles = {"mode_title": mode.title, "metric_title": metrics[by], "own_row": own_row}
    return render(request, "accounts/leaderboard.html", board | choices | titles)
