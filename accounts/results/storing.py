"""Stores what lobbies report: each result once, in a fixed number of statements."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from accounts import bulk
from accounts.identity import profiles
from accounts.models import Match, Result
from accounts.results import board_totals, downloads, ratings, saved, totals
from engine import lobby
from engine.lobby import Report

Row = dict[str, Any]

# A report that is stored again, or late, must not take a match back in time.
_ADVANCE_MATCH = (
    '("key") DO UPDATE SET outcome = excluded.outcome, seconds = excluded.seconds, '
    "ended = excluded.ended, teams = excluded.teams, per_life = excluded.per_life "
    "WHERE old.outcome = 'playing' "
    "AND (excluded.outcome <> 'playing' OR excluded.seconds > old.seconds)"
)


@transaction.atomic(savepoint=False)
def store(reports: Sequence[Report]) -> None:
    """Call it once in a transaction: a second call would take its locks out of order."""
    if not reports:
        return
    now = timezone.now()
    people = {each.identity: each.name for r in reports for each in r.results if not each.bot}
    profiles.add_guests(people)
    owners = totals.lock({*people, *(each.download.host for each in reports if each.download)})
    matches = _store_matches(reports, now)
    stored = _already_stored(reports, matches)
    current = totals.ratings_of({owner for owner in owners.values() if owner})
    shared = {
        "day": timezone.localdate(now),
        "ended": connection.ops.adapt_datetimefield_value(now),
    }

    new_rows: list[Row] = []
    changes = []
    for report in reports:
        match = matches[report.key]
        rows = []
        for result in report.results:
            if report.endless and result.bot:
                continue  # bots die without end in a public arena, and nobody looks those lives up
            if (key := (match, result.player, result.life)) not in stored:
                stored.add(key)
                owner = None if result.bot else owners[result.identity]
                rows.append(_row(report, result, owner) | shared | {"match_id": match})
                if owner and result.saved:
                    changes.append((owner, report.mode, result.saved))
        _count(report, rows, owners, current)
        new_rows += rows
    bulk.insert(Result, new_rows, "DO NOTHING")  # no lock guards a bot's result
    counted = [
        row | {"games": 1, "best": row["peak"] or row["score"]}
        for row in new_rows
        if row["player_id"] and not row["spare"]
    ]
    totals.add(counted, current)
    downloads.store(reports, matches, owners)
    board_totals.add(counted)
    saved.store(changes)


def _store_matches(reports: Sequence[Report], now: datetime) -> dict[str, int]:
    in_order = sorted(reports, key=lambda each: (each.key, each.outcome != "playing", each.seconds))
    columns = ("key", "mode", "public", "ranked", "per_life", "outcome", "seconds", "teams")
    ended = connection.ops.adapt_datetimefield_value(now)
    latest = {
        report.key: {column: getattr(report, column) for column in columns} | {"ended": ended}
        for report in in_order
    }
    bulk.insert(Match, list(latest.values()), _ADVANCE_MATCH)
    return dict(Match.objects.filter(key__in=latest).values_list("key", "id"))


def _already_stored(
    reports: Sequence[Report], matches: Mapping[str, int]
) -> set[tuple[int, int, int]]:
    seats = {result.player for report in reports for result in report.results}
    candidates = Result.objects.filter(match__in=matches.values(), seat__in=seats)
    lives = {result.life for report in reports for result in report.results}
    return set(candidates.filter(life__in=lives).values_list("match", "seat", "life"))


def _row(report: Report, result: lobby.Result, owner: int | None) -> Row:
    return dict.fromkeys(totals.TALLIES, 0) | {
        "seat": result.player,
        "life": result.life,
        "player_id": owner,
        "bot_name": result.name if result.bot else "",
        "played_as": result.name if owner and not report.public else "",
        "left": result.left,
        "place": result.place,
        "score": result.score,
        "peak": result.peak,
        "team": result.team,
        "board_values": result.board_values or None,
        "wins": int(result.won),
        "orbs": result.orbs,
        "kills": result.kills,
        "deaths": result.deaths,
        "milliseconds": round(result.seconds * 1000),
        "mode": report.mode,
        "ranked": report.ranked and report.public,
        "spare": False,  # the column of `Result.duplicate`
        "voided": False,
    }


def _count(
    report: Report, rows: list[Row], owners: Mapping[str, int | None], current: totals.Ratings
) -> None:
    """Decide how the outcome counts: each person once, and on boards only against another."""
    seats = [each for each in report.results if not each.bot]
    people = {owners[each.identity] or each.identity for each in seats}
    are_allies = len({each.team for each in seats}) == 1 and seats[0].team != 0
    best: dict[int, Row] = {}
    for row in sorted(rows, key=lambda row: (-row["wins"], row["place"], -row["score"])):
        row["uncontested"] = (len(people) < 2 or are_allies) and not report.per_life
        if row["player_id"]:
            duplicate = best.setdefault(row["player_id"], row) is not row
            row["spare"] = duplicate and not report.per_life
    rated = report.rated and report.ranked and report.public and report.outcome == "finished"
    if not rated or are_allies or len(best) < 2:
        return
    keys = [(player, report.mode) for player in best]
    places = [row["place"] for row in best.values()]
    changes = ratings.changes([current[key] for key in keys], places)
    for key, row, change in zip(keys, best.values(), changes, strict=True):
        row.update(change._asdict(), rated=1)
        current[key] = current[key].after(change)


def names(match_key: str) -> dict[int, str]:
    """By seat, what a match's page and its replay call each person."""
    people = Result.objects.filter(match__key=match_key, bot_name="").select_related("player")
    return {result.seat: result.name for result in people}
