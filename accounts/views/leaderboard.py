"""The leaderboard, as a page and as JSON. Reading it starts no session."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts.apps import site_catalog
from accounts.identity import visitors
from accounts.models import BoardTotal
from accounts.results import boards, values
from accounts.views import query
from accounts.views.short_cache import cached
from accounts.wording import game_text
from engine.game import Mode


@require_safe
@vary_on_headers("Accept")
@query.explains_refusals
def leaderboard(request: HttpRequest) -> HttpResponse:
    modes = site_catalog().modes
    mode = modes[query.choice(request, "mode", modes, next(iter(modes)))]
    metrics = boards.metrics(mode)
    by = query.choice(request, "by", metrics, next(iter(metrics)))
    period = query.choice(request, "period", boards.PERIODS, "all")
    number = query.number(request, "page") or 1
    reader, as_json = visitors.own_player(request), query.wants_json(request)

    def render_board() -> str:
        page = boards.page(mode, by, period, number, reader)
        board = {
            "mode": mode.name,
            "by": by,
            "period": period,
            "page": page.number,
            "pages": page.last,
            "players": page.players,
            "rows": [_row(row, mode, by) for row in page.rows],
            "you": _row(page.own, mode, by) if page.own else None,
        }
        if as_json:
            return json.dumps(board)
        own_row = page.rows.index(page.own) if page.own in page.rows else None
        choices = {"modes": modes.values(), "metrics": metrics, "periods": boards.PERIODS}
        shown = {
            "mode_title": game_text(mode.title, mode),
            "metric_title": metrics[by],
            "own_row": own_row,
        }
        return render_to_string("accounts/board.html", board | choices | shown, request)

    language = "en" if as_json else translation.get_language()  # programs all get the same
    with translation.override(language):
        rendered = cached((request.get_full_path(), as_json, reader, language), render_board)
    if as_json:
        return HttpResponse(rendered, content_type="application/json")
    return render(request, "accounts/leaderboard.html", {"board": rendered, "mode": mode})


def _row(row: boards.Row, mode: Mode, by: str) -> dict[str, Any]:
    total, player = row.total, row.total.player
    if isinstance(total, BoardTotal) and (board := boards.declared(mode, by)):
        value = {
            "value": values.number(total.value),
            "shown": values.shown(mode, board, total.value),
        }
    else:
        value = {"value": getattr(total, by)}
    return {
        "rank": row.rank,
        "page": row.page,
        "name": player.name,
        "look": player.look,
        "guest": not player.account,
        "profile": player.get_absolute_url() if player.account else None,
        **value,
        "games": total.games,
    }
