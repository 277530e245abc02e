"""Stores what lobbies report: each result once, in a fixed number of statements."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from accounts import bulk, ledger, profiles, ratings
from accounts.models import Match, Result
from engine import reports as reported
from engine.reports import Report

Row = dict[str, Any]

# A report that is stored again, or late, must not take a match back in time.
_ADVANCE_MATCH = (
    '("key") DO UPDATE SET outcome = excluded.outcome, seconds = excluded.seconds, '
    "ended = excluded.ended WHERE old.outcome = 'playing' "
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
    owners = ledger.lock(people)
    matches = _store_matches(reports, now)
    stored = _already_stored(reports, matches)
    believed = ledger.beliefs({owner for owner in owners.values() if owner})
    shared = {"day": now.date(), "ended": connection.ops.adapt_datetimefield_value(now)}

    fresh: list[Row] = []
    for report in reports:
        match = matches[report.key]
        rows = []
        for result in _worth_storing(report):
            if (key := (match, result.player, result.life)) not in stored:
                stored.add(key)
                owner = None if result.bot else owners[result.identity]
                rows.append(_row(report, result, owner) | shared | {"match_id": match})
        _judge(report, rows, owners, believed)
        fresh += rows
    bulk.insert(Result, fresh, "DO NOTHING")  # no lock guards a bot's result
    counted = (row | {"games": 1} for row in fresh if row["player_id"] and not row["spare"])
    ledger.add(counted, believed)


def _worth_storing(report: Report) -> list[reported.Result]:
    """Bots die without end in a public arena, and nobody looks those lives up."""
    endless = report.per_life and report.public
    return [result for result in report.results if not (endless and result.bot)]


def _store_matches(reports: Sequence[Report], now: datetime) -> dict[str, int]:
    in_order = sorted(reports, key=lambda each: (each.key, each.outcome != "playing", each.seconds))
    columns = ("key", "mode", "public", "ranked", "per_life", "outcome", "seconds")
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


def _row(report: Report, result: reported.Result, owner: int | None) -> Row:
    return dict.fromkeys(ledger.TALLIES, 0) | {
        "seat": result.player,
        "life": result.life,
        "player_id": owner,
        "bot_name": result.name if result.bot else "",
        "left": result.left,
        "place": result.place,
        "score": result.score,
        "wins": int(result.won and report.outcome == "finished"),
        "orbs": result.orbs,
        "kills": result.kills,
        "deaths": result.deaths,
        "milliseconds": round(result.seconds * 1000),
        "mode": report.mode,
        "ranked": report.ranked and report.public,
        "spare": False,
        "voided": False,
    }


def _judge(
    report: Report, rows: list[Row], owners: Mapping[str, int | None], believed: ledger.Beliefs
) -> None:
    """Count each person once, allow a win only against another person, and move ratings."""
    people = {owners[each.identity] or each.identity for each in report.results if not each.bot}
    best: dict[int, Row] = {}
    for row in sorted(rows, key=lambda row: (-row["wins"], row["place"], -row["score"])):
        if row["player_id"]:
            lesser = best.setdefault(row["player_id"], row) is not row
            row["spare"] = lesser and not report.per_life
            if lesser or len(people) < 2:
                row["wins"] = 0
    rated = report.ranked and report.public and report.outcome == "finished"
    if not rated or report.per_life or len(best) < 2:
        return
    keys = [(player, report.mode) for player in best]
    scores = [2 * row["score"] + row["wins"] for row in best.values()]  # a win breaks a tie
    steps = ratings.steps([believed[key] for key in keys], scores)
    for key, row, step in zip(keys, best.values(), steps, strict=True):
        row.update(step._asdict(), rated=1)
        believed[key] = believed[key].after(step)


def names(match_key: str) -> dict[int, str]:
    """By seat, what each person in a match is called today: for whatever recorded an older name."""
    people = Result.objects.filter(match__key=match_key, bot_name="").select_related("player")
    return {result.seat: result.name for result in people}
