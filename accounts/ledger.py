"""Keeps every standing equal to the sum of its player's results.

Whoever changes a player's results does so in a transaction, after `lock`, and then calls `add` or
`recount`. Locks are taken in one order, guests before accounts and each by id, so none deadlock.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db.models import Count, Max, Q, Sum
from django.utils import timezone

from accounts import bulk, periods
from accounts.models import Player, Result, Standing
from accounts.ratings import Belief

TALLIES = ("wins", "orbs", "kills", "deaths", "milliseconds", "rated", "skill", "certainty")
_SUMS = ("games", *TALLIES)
_ADD_TO_STANDING = (
    "(player_id, period, mode) DO UPDATE SET "
    + "".join(f"{column} = old.{column} + excluded.{column}, " for column in _SUMS)
    + "best = CASE WHEN excluded.best > old.best THEN excluded.best ELSE old.best END, "
    + "rating = COALESCE(excluded.rating, old.rating)"
)

Beliefs = defaultdict[tuple[int, str], Belief]  # by player and mode


def lock(identities: Collection[str]) -> dict[str, int | None]:
    """Lock these players and say who owns each one's results now: None if they were deleted."""
    players = Player.objects.select_for_update(no_key=True).order_by("id")
    named = Q(identity__in=identities)
    columns = ("identity", "id", "gone", "merged_into")
    guests = list(players.filter(named, account=False).values_list(*columns))
    heirs = {heir for *_, heir in guests if heir}
    accounts = list(players.filter(named | Q(id__in=heirs), account=True).values_list(*columns))
    living = {pk for _, pk, gone, _ in guests + accounts if not gone}
    return {
        identity: (heir or pk) if (heir or pk) in living else None
        for identity, pk, _, heir in guests + accounts
    }


def beliefs(players: Collection[int]) -> Beliefs:
    rows = Standing.objects.filter(player__in=players, period=periods.ALL_TIME, rated__gt=0)
    found: Beliefs = defaultdict(Belief)
    for player, mode, skill, certainty in rows.values_list("player", "mode", "skill", "certainty"):
        found[player, mode] = Belief(skill, certainty)
    return found


def add(entries: Iterable[Mapping[str, Any]], now_believed: Beliefs) -> None:
    """Add results to standings. An entry is one result's columns, or the sum of `games` of them."""
    today = timezone.localdate()
    standings: dict[tuple[int, str, str], dict[str, Any]] = {}
    for entry in entries:
        player, mode = entry["player_id"], entry["mode"]
        for period in periods.containing(entry["day"], ranked=entry["ranked"], today=today):
            row = standings.setdefault(
                (player, mode, period),
                {"player_id": player, "mode": mode, "period": period, "best": entry["score"]}
                | dict.fromkeys(_SUMS, 0),
            )
            for column in _SUMS:
                row[column] += entry[column]
            row["best"] = max(row["best"], entry["score"])
    for (player, mode, _), row in standings.items():
        row["rating"] = now_believed[player, mode].rating if row["rated"] else None
    bulk.insert(Standing, list(standings.values()), _ADD_TO_STANDING)


def recount(players: Collection[int]) -> None:
    """Make these players' standings afresh from their results."""
    sums = {"games": Count("*"), "score": Max("score")} | {each: Sum(each) for each in TALLIES}
    groups = ("player_id", "mode", "ranked", "day")
    counted = Result.objects.filter(player__in=players, spare=False, voided=False)
    rows = counted.values(*groups).annotate(**{f"_{name}": of for name, of in sums.items()})
    entries = [{name.lstrip("_"): value for name, value in row.items()} for row in rows]
    believed: Beliefs = defaultdict(Belief)
    for entry in entries:
        key = entry["player_id"], entry["mode"]
        believed[key] = believed[key].after(Belief(entry["skill"], entry["certainty"]))
    Standing.objects.filter(player__in=players).delete()
    add(entries, believed)
