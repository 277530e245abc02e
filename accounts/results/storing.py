"""Stores lobbies' scorecards: each result once, in a fixed number of statements."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from accounts import bulk
from accounts.identity import profiles
from accounts.models import Match, Result
from accounts.results import board_totals, downloads, evenings, ratings, saved, totals
from engine import lobby
from engine.lobby import Scorecard

Row = dict[str, Any]

# A scorecard that is stored again, or late, must not take a match back in time.
_ADVANCE_MATCH = (
    '("key") DO UPDATE SET outcome = excluded.outcome, seconds = excluded.seconds, '
    "ended = excluded.ended, teams = excluded.teams, per_life = excluded.per_life "
    "WHERE old.outcome = 'playing' "
    "AND (excluded.outcome <> 'playing' OR excluded.seconds > old.seconds)"
)


@transaction.atomic(savepoint=False)
def store(scorecards: Sequence[Scorecard], ended: Sequence[lobby.Evening] = ()) -> None:
    """Call it once in a transaction: a second call would take its locks out of order."""
    if not (scorecards or ended):
        return
    now = timezone.now()
    people = {each.identity: each.name for r in scorecards for each in r.results if not each.bot}
    people |= {each.identity: each.name for evening in ended for each in evening.results}
    profiles.add_guests(people)
    owners = totals.lock({*people, *(each.download.host for each in scorecards if each.download)})
    matches = _store_matches(scorecards, now)
    stored = _already_stored(scorecards, matches)
    current = totals.ratings_of({owner for owner in owners.values() if owner})
    shared = {
        "day": timezone.localdate(now),
        "ended": connection.ops.adapt_datetimefield_value(now),
    }

    new_rows: list[Row] = []
    changes = []
    for scorecard in scorecards:
        match = matches[scorecard.key]
        rows = []
        for result in scorecard.results:
            if scorecard.endless and result.bot:
                continue  # bots die without end in a public arena, and nobody looks those lives up
            if (key := (match, result.player, result.life)) not in stored:
                stored.add(key)
                owner = None if result.bot else owners[result.identity]
                rows.append(_row(scorecard, result, owner) | shared | {"match_id": match})
                if owner and result.saved:
                    changes.append((owner, scorecard.mode, result.saved))
        _count(scorecard, rows, owners, current)
        new_rows += rows
    bulk.insert(Result, new_rows, "DO NOTHING")  # no lock guards a bot's result
    counted = [
        row | {"games": 1, "best": row["peak"] or row["score"]}
        for row in new_rows
        if row["player_id"] and not row["spare"]
    ]
    totals.add(counted, current)
    downloads.store(scorecards, matches, owners)
    board_totals.add(counted)
    saved.store(changes)
    evenings.store(ended, owners)


def _store_matches(scorecards: Sequence[Scorecard], now: datetime) -> dict[str, int]:
    in_order = sorted(
        scorecards, key=lambda each: (each.key, each.outcome != "playing", each.seconds)
    )
    columns = ("key", "mode", "public", "ranked", "per_life", "outcome", "seconds", "teams")
    ended = connection.ops.adapt_datetimefield_value(now)
    latest = {
        scorecard.key: {column: getattr(scorecard, column) for column in columns} | {"ended": ended}
        for scorecard in in_order
    }
    bulk.insert(Match, list(latest.values()), _ADVANCE_MATCH)
    return dict(Match.objects.filter(key__in=latest).values_list("key", "id"))


def _already_stored(
    scorecards: Sequence[Scorecard], matches: Mapping[str, int]
) -> set[tuple[int, int, int]]:
    seats = {result.player for scorecard in scorecards for result in scorecard.results}
    candidates = Result.objects.filter(match__in=matches.values(), seat__in=seats)
    lives = {result.life for scorecard in scorecards for result in scorecard.results}
    return set(candidates.filter(life__in=lives).values_list("match", "seat", "life"))


def _row(scorecard: Scorecard, result: lobby.Result, owner: int | None) -> Row:
    return dict.fromkeys(totals.TALLIES, 0) | {
        "seat": result.player,
        "life": result.life,
        "player_id": owner,
        "bot_name": result.name if result.bot else "",
        "played_as": result.name if owner and not scorecard.public else "",
        "look": result.look,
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
        "mode": scorecard.mode,
        "ranked": scorecard.ranked and scorecard.public,
        "spare": False,  # the column of `Result.duplicate`
        "voided": False,
    }


def _count(
    scorecard: Scorecard, rows: list[Row], owners: Mapping[str, int | None], current: totals.Ratings
) -> None:
    """Decide how the outcome counts: each person once, and on boards only against another."""
    seats = [each for each in scorecard.results if not each.bot]
    people = {owners[each.identity] or each.identity for each in seats}
    are_allies = len({each.team for each in seats}) == 1 and seats[0].team != 0
    best: dict[int, Row] = {}
    for row in sorted(rows, key=lambda row: (-row["wins"], row["place"], -row["score"])):
        row["uncontested"] = (len(people) < 2 or are_allies) and not scorecard.per_life
        if row["player_id"]:
            duplicate = best.setdefault(row["player_id"], row) is not row
            row["spare"] = duplicate and not scorecard.per_life
    rated = (
        scorecard.rated
        and scorecard.ranked
        and scorecard.public
        and scorecard.outcome == "finished"
    )
    if not rated or are_allies or len(best) < 2:
        return
    keys = [(player, scorecard.mode) for player in best]
    places = [row["place"] for row in best.values()]
    changes = ratings.changes([current[key] for key in keys], places)
    for key, row, change in zip(keys, best.values(), changes, strict=True):
        row.update(change._asdict(), rated=1)
        current[key] = current[key].after(change)


def names(match_key: str) -> dict[int, str]:
    """By seat, what a match's page and its replay call each person."""
    people = Result.objects.filter(match__key=match_key, bot_name="").select_related("player")
    return {result.seat: result.name for result in people}
