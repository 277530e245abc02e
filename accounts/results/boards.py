"""Leaderboards. A rank is one more than the number of players who are strictly ahead.

Equals share a rank and are listed by player id. Counting and skipping read one index alone.
"""

from dataclasses import dataclass
from math import ceil
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import BoardTotal, Player, Total
from accounts.results import periods
from accounts.wording import game_text
from engine.game import Mode
from engine.leaderboards import Leaderboard

PAGE_SIZE = 25  # rows: about one screen of a laptop
PERIODS = {"today": _("Today"), "week": _("This week"), "all": _("All time")}
_TITLES = {"best": _("Best score"), "kills": _("Kills"), "orbs": _("Orbs"), "wins": _("Wins")}


def metrics(mode: Mode) -> dict[str, str]:
    """What a mode's boards are ordered by, with titles. The first is the default."""
    titles = {each.key: game_text(each.title, mode) for each in mode.leaderboards}
    titles |= {each: str(_TITLES[each]) for each in mode.counts}
    return titles | ({"rating": str(_("Rating"))} if mode.rated else {})


def declared(mode: Mode, metric: str) -> Leaderboard | None:
    return next((each for each in mode.leaderboards if each.key == metric), None)


@dataclass(frozen=True)
class Row:
    rank: int
    page: int
    total: Total | BoardTotal


@dataclass(frozen=True)
class Page:
    number: int
    last: int
    players: int
    rows: list[Row]
    own: Row | None


def page(mode: Mode, metric: str, period: str, number: int, reader: Player | None) -> Page:
    """A number past the end gives the last page."""
    today = timezone.localdate()
    key = {"today": periods.day_of(today), "week": periods.week_of(today), "all": periods.ALL_TIME}
    board: QuerySet[Any] = Total.objects.all()
    if own_board := declared(mode, metric):
        board, metric = BoardTotal.objects.filter(board=own_board.id), "merit"
    board = board.filter(period=key[period], mode=mode.name, **{f"{metric}__isnull": False})
    board = board.select_related("player")

    mine = next(iter(board.filter(player=reader)), None) if reader else None
    wanted = {"players": Count("*")}
    if mine:
        ahead = Q(**{f"{metric}__gt": getattr(mine, metric)})
        wanted["ahead"] = Count("player", filter=ahead)
        wanted["above"] = Count("player", filter=ahead | _equals_above(mine, metric))
    counts = board.aggregate(**wanted)

    players = counts["players"]
    last = max(1, ceil(players / PAGE_SIZE))
    number = min(number, last)
    start = (number - 1) * PAGE_SIZE
    listed = board.filter(player__in=_slice(board, metric, start, players))
    in_order = sorted(listed, key=lambda total: (-getattr(total, metric), total.player_id))

    rows: list[Row] = []
    for position, total in enumerate(in_order, start + 1):
        if not rows:
            rank = position - board.filter(_equals_above(total, metric)).count() if start else 1
        elif getattr(total, metric) != getattr(rows[-1].total, metric):
            rank = position
        rows.append(Row(rank, number, total))

    # Prefer the listed row: a result stored between the two queries could make them differ.
    own = next((row for row in rows if row.total.player == reader), None)
    if mine and not own:
        own = Row(counts["ahead"] + 1, counts["above"] // PAGE_SIZE + 1, mine)
    return Page(number, last, players, rows, own)


def _equals_above(total: Total | BoardTotal, metric: str) -> Q:
    return Q(**{metric: getattr(total, metric)}, player__lt=total.player_id)


def _slice(board: QuerySet[Any], metric: str, start: int, size: int) -> list[int]:
    """One page's players, reached from the nearer end of the board."""
    ordered = board.order_by(f"-{metric}", "player").values_list("player", flat=True)
    stop = min(start + PAGE_SIZE, size)
    if start > size - stop:
        return list(ordered.reverse()[size - stop : size - start])
    return list(ordered[start:stop])
