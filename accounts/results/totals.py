"""Keeps every total equal to the sum of its player's results.

Whoever changes a player's results does so in a transaction, after `lock`, and then calls `add` or
`recount`. Locks are taken in one order, guests before accounts and each by id, so none deadlock.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db.models import Count, Max, Q, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts import bulk
from accounts.models import Player, Result, Total
from accounts.results import board_totals, periods
from accounts.results.ratings import Rating

TALLIES = ("wins", "orbs", "kills", "deaths", "milliseconds", "rated", "skill", "certainty")
_SUMS = ("games", *TALLIES)
_ADD_TO_TOTAL = (
    "(player_id, period, mode) DO UPDATE SET "
    + "".join(f"{column} = old.{column} + excluded.{column}, " for column in _SUMS)
    + "best = CASE WHEN excluded.best > old.best THEN excluded.best ELSE old.best END, "
    + "rating = COALESCE(excluded.rating, old.rating)"
)

Ratings = defaultdict[tuple[int, str], Rating]  # by player and mode


def lock(identities: Collection[str]) -> dict[str, int | None]:
    """Lock these players and say who owns each one's results now: None if they were deleted."""
    players = Player.objects.select_for_update(no_key=True).order_by("id")
    named = Q(identity__in=identities)
    columns = ("identity", "id", "gone", "merged_into")
    guests = list(players.filter(named, account=False).values_list(*columns))
    merged_into = {target for *_, target in guests if target}
    accounts = list(
        players.filter(named | Q(id__in=merged_into), account=True).values_list(*columns)
    )
    present = {pk for _, pk, gone, _ in guests + accounts if not gone}
    return {
        identity: (target or pk) if (target or pk) in present else None
        for identity, pk, _, target in guests + accounts
    }


def ratings_of(players: Collection[int]) -> Ratings:
    rows = Total.objects.filter(player__in=players, period=periods.ALL_TIME, rated__gt=0)
    found: Ratings = defaultdict(Rating)
    for player, mode, skill, certainty in rows.values_list("player", "mode", "skill", "certainty"):
        found[player, mode] = Rating(skill, certainty)
    return found


def add(entries: Iterable[Mapping[str, Any]], current: Ratings) -> None:
    """Add results to totals. An entry is one result's columns, or the sum of `games` of them."""
    today = timezone.localdate()
    totals: dict[tuple[int, str, str], dict[str, Any]] = {}
    for entry in entries:
        player, mode = entry["player_id"], entry["mode"]
        for period in periods.containing(entry["day"], ranked=entry["ranked"], today=today):
            row = totals.setdefault(
                (player, mode, period),
                {"player_id": player, "mode": mode, "period": period, "best": entry["best"]}
                | dict.fromkeys(_SUMS, 0),
            )
            for column in _SUMS:
                row[column] += entry[column]
            if entry["uncontested"] and period != periods.EVERYTHING:
                row["wins"] -= entry["wins"]  # or beating bots would top a board
            row["best"] = max(row["best"], entry["best"])
    for (player, mode, _), row in totals.items():
        row["rating"] = current[player, mode].shown if row["rated"] else None
    bulk.insert(Total, list(totals.values()), _ADD_TO_TOTAL)


def recount(players: Collection[int]) -> None:
    """Make these players' totals again from their results."""
    sums = {"games": Count("*"), "best": Max(Coalesce("peak", "score"))}
    sums |= {each: Sum(each) for each in TALLIES}
    groups = ("player_id", "mode", "ranked", "uncontested", "day")
    counted = Result.objects.filter(player__in=players, duplicate=False, voided=False)
    rows = counted.values(*groups).annotate(**{f"_{name}": of for name, of in sums.items()})
    entries = [{name.lstrip("_"): value for name, value in row.items()} for row in rows]
    current: Ratings = defaultdict(Rating)
    for entry in entries:
        key = entry["player_id"], entry["mode"]
        current[key] = current[key].after(Rating(entry["skill"], entry["certainty"]))
    Total.objects.filter(player__in=players).delete()
    add(entries, current)
    board_totals.recount(players)
