"""Leaderboards. A rank is one more than the number of players who are strictly ahead.

Equals share a rank and are listed by player id. Counting and skipping read one index alone.
"""

from dataclasses import dataclass
from math import ceil

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts import periods
from accounts.models import Player, Standing
from engine.game import Mode

PAGE_SIZE = 25  # rows: about one screen of a laptop
PERIODS = {"today": "Today", "week": "This week", "all": "All time"}
_LIFE_METRICS = {"best": "Best score", "kills": "Kills"}
_MATCH_METRICS = {"wins": "Wins", "orbs": "Orbs", "rating": "Rating"}


def metrics(mode: Mode) -> dict[str, str]:
    """What a mode's boards are ordered by, with titles. The first is the default."""
    return _LIFE_METRICS if mode.per_life else _MATCH_METRICS


@dataclass(frozen=True)
class Entry:
    rank: int
    page: int
    standing: Standing


@dataclass(frozen=True)
class Page:
    number: int
    last: int
    players: int
    entries: list[Entry]
    own: Entry | None


def page(mode: Mode, metric: str, period: str, number: int, viewer: Player | None) -> Page:
    """A number past the end gives the last page."""
    today = timezone.localdate()
    key = {"today": periods.day_of(today), "week": periods.week_of(today), "all": periods.ALL_TIME}
    standings = Standing.objects.filter(period=key[period], mode=mode.name).select_related("player")
    board = standings.filter(**{f"{metric}__isnull": False})

    mine = next(iter(board.filter(player=viewer)), None) if viewer else None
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
    rows = sorted(listed, key=lambda row: (-getattr(row, metric), row.player_id))

    entries: list[Entry] = []
    for position, row in enumerate(rows, start + 1):
        if not entries:
            rank = position - board.filter(_equals_above(row, metric)).count() if start else 1
        elif getattr(row, metric) != getattr(entries[-1].standing, metric):
            rank = position
        entries.append(Entry(rank, number, row))

    # The listed row comes first, so that a result stored between two queries cannot part them.
    own = next((entry for entry in entries if entry.standing.player == viewer), None)
    if mine and not own:
        own = Entry(counts["ahead"] + 1, counts["above"] // PAGE_SIZE + 1, mine)
    return Page(number, last, players, entries, own)


def _equals_above(row: Standing, metric: str) -> Q:
    return Q(**{metric: getattr(row, metric)}, player__lt=row.player_id)


def _slice(board: QuerySet[Standing], metric: str, start: int, size: int) -> list[int]:
    """One page's players, reached from the nearer end of the board."""
    ordered = board.order_by(f"-{metric}", "player").values_list("player", flat=True)
    stop = min(start + PAGE_SIZE, size)
    if start > size - stop:
        return list(ordered.reverse()[size - stop : size - start])
    return list(ordered[start:stop])
