"""The leaderboard, as a page and as JSON. Reading it starts no session."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts import boards, identity
from accounts.views import query
from accounts.views.rationing import rationed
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
    viewer, as_json = identity.own_player(request), query.wants_json(request)

    def draw() -> str:
        page = boards.page(mode, by, period, number, viewer)
        board = {
            "mode": mode.name,
            "by": by,
            "period": period,
            "page": page.number,
            "pages": page.last,
            "players": page.players,
            "rows": [_row(entry, by) for entry in page.entries],
            "you": _row(page.own, by) if page.own else None,
        }
        if as_json:
            return json.dumps(board)
        own_row = page.entries.index(page.own) if page.own in page.entries else None
        choices = {"modes": modes.values(), "metrics": metrics, "periods": boards.PERIODS}
        shown = {"mode_title": mode.title, "metric_title": metrics[by], "own_row": own_row}
        return render_to_string("accounts/board.html", board | choices | shown, request)

    drawn = rationed((request.get_full_path(), as_json, viewer), draw)
    if as_json:
        return HttpResponse(drawn, content_type="application/json")
    return render(request, "accounts/leaderboard.html", {"board": drawn, "mode": mode})


def _row(entry: boards.Entry, by: str) -> dict[str, Any]:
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
