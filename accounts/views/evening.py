"""The champion's page. Only those who have its address can find it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.apps import site_catalog
from accounts.identity import visitors
from accounts.models import Evening, Match
from accounts.wording import game_text


@require_safe
def evening(request: HttpRequest, key: str) -> HttpResponse:
    if not (found := Evening.objects.filter(key=key).first()):
        return render(request, "accounts/no_evening.html", status=404)
    results = list(found.results.select_related("player").order_by("row"))
    matches = Match.objects.in_bulk(found.matches, field_name="key")
    context = {
        "evening": found,
        "results": results,
        "champions": [each for each in results if each.place == 1],
        "matches": [(matches[it], _title(matches[it])) for it in found.matches if it in matches],
        "own": visitors.own_player(request),
    }
    response = render(request, "accounts/evening.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response


def _title(match: Match) -> str:
    mode = site_catalog().modes.get(match.mode)
    return game_text(mode.title, mode) if mode else match.mode
