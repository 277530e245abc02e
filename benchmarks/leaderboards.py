"""Times the pages over a million results: `python -m benchmarks.leaderboards [--postgres URL]`.

It works in a scratch database of its own. Every player is on every board, today's included, ties
run to thousands, one player has 10,000 results and one arena 100,000 lives. The race is given
two boards of its own and saved data, as a scene game may have. Each request starts with an empty
cache and a new connection. It exits with 1 if a page is over its budget.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import django
from django.conf import settings
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from engine.leaderboards import Leaderboard
from engine.lobby import Result, Scorecard
from engine.saved import SavedChange

BUDGET_MS = 100
RESULTS_PER_PLAYER = 10
REPORTS = 10_000
RUNS = 7  # of each request, of which the median is reported
COUNT_TO = (
    "WITH RECURSIVE n(i) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT i + 1 FROM n WHERE i < {})"
)
OWN_BOARDS = Leaderboard("lap", "Lap", "lowest", "seconds"), Leaderboard("coins", "Coins", "sum")
SUMMED = "wins, orbs, kills, deaths, milliseconds, rated, skill, certainty"


def fill(players: int) -> None:
    """Odd players are accounts. The first half of the results are races, and the rest are lives."""
    from accounts.results import periods

    results, today = players * RESULTS_PER_PLAYER, timezone.localdate()
    races, now = results // 20, "CURRENT_TIMESTAMP"
    race = f"i <= {results // 2}"
    blob = connection.data_types["BinaryField"]
    statements = [
        f"""INSERT INTO accounts_user
            (username, folded, password, email, is_superuser, is_staff, is_active, date_joined)
        {COUNT_TO.format(players // 2)}
        SELECT 'user' || i, 'user' || i, '', '', FALSE, FALSE, TRUE, {now} FROM n""",
        f"""INSERT INTO accounts_player
            (identity, account, user_id, name, claim, look, gone, address, seen)
        {COUNT_TO.format(players)} SELECT 'id' || i, i % 2 = 1,
            CASE WHEN i % 2 = 1 THEN (i + 1) / 2 END, 'Player ' || i,
            CASE WHEN i % 2 = 1 THEN 'claim' || i END, i % 12, FALSE, '', CURRENT_DATE FROM n""",
        f"""INSERT INTO accounts_match
            ("key", mode, public, ranked, per_life, outcome, seconds, ended)
        {COUNT_TO.format(races + 5)} SELECT 'match' || i,
            CASE WHEN i <= {races} THEN 'race' ELSE 'arena' END, TRUE, TRUE, i > {races},
            'finished', 60, {now} FROM n""",
        f"""INSERT INTO accounts_result (match_id, seat, life, player_id, bot_name, "left", place,
            score, mode, ranked, day, ended, spare, voided, {SUMMED})
        {COUNT_TO.format(results)} SELECT
            CASE WHEN {race} THEN (i + 9) / 10 ELSE {races + 1} + i % 5 END, i, 0,
            CASE WHEN i % 97 = 0 THEN 1 ELSE i * 7919 % {players} + 1 END, '', FALSE, i % 10 + 1,
            i * 31 % CASE WHEN {race} THEN 41 ELSE 9973 END,
            CASE WHEN {race} THEN 'race' ELSE 'arena' END, TRUE, CURRENT_DATE, {now}, FALSE, FALSE,
            CASE WHEN i % 13 = 0 THEN 1 ELSE 0 END, i * 31 % 41, i % 7, 0, 60000,
            CASE WHEN {race} THEN 1 ELSE 0 END, i * 104729 % 1000003 - 500000, 900 FROM n""",
        f"""INSERT INTO accounts_report
            ("key", player_id, kind, mode, text, picture, reporters, created)
        {COUNT_TO.format(REPORTS)} SELECT 'report' || i, i * 7919 % {players} + 1,
            CASE WHEN i % 10 = 0 THEN 'photo' ELSE 'line' END, 'race', 'Rude line ' || i,
            CAST(CASE WHEN i % 10 = 0 THEN '{"x" * 50_000}' ELSE '' END AS {blob}), '["a"]', {now}
        FROM n""",
    ]
    sums = ", ".join(f"SUM({column})" for column in SUMMED.split(", "))
    statements += [
        f"""INSERT INTO accounts_standing (player_id, mode, period, games, best, rating, {SUMMED})
        SELECT player_id, mode, '{period}', COUNT(*), MAX(score),
            CASE WHEN SUM(rated) > 0 THEN 1100 + SUM(skill) / 25000 END, {sums}
        FROM accounts_result GROUP BY player_id, mode"""
        for period in periods.containing(today, ranked=True, today=today)
    ]
    statements += [
        f"""INSERT INTO accounts_boardtotal (player_id, mode, period, board, games, merit)
        SELECT player_id, mode, period, '{board.id}', games, {merit}
        FROM accounts_standing WHERE mode = 'race'"""
        for board, merit in zip(OWN_BOARDS, ("-ABS(skill) / 100", "orbs * 100"), strict=True)
    ]
    if connection.vendor == "postgresql":
        statements.append("VACUUM ANALYZE")  # as autovacuum would have
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def pages(players: int) -> Iterator[tuple[str, list[str]]]:
    from accounts.apps import site_catalog
    from accounts.results import boards

    last = players // boards.PAGE_SIZE
    every_board = [
        f"/leaderboard?mode={mode}&by={by}&period={period}"
        for mode in ("race", "arena")
        for by in boards.metrics(site_catalog().mode(mode))
        for period in boards.PERIODS
    ]
    for title, number in (("first", 1), ("middle", last // 2), ("last", last)):
        yield f"leaderboards, {title} page", [f"{each}&page={number}" for each in every_board]
    yield "leaderboard as JSON", [f"/leaderboard.json?page={last}"]
    yield "profile", ["/players/3", "/players/1", "/players/1?mode=race&before=500"]
    yield "stats", ["/stats", "/stats?mode=arena", "/stats?mode=race&before=500"]
    arena = f"/matches/match{players * RESULTS_PER_PLAYER // 20 + 1}"
    yield "match", ["/matches/match1", arena, f"{arena}?page={players}"]
    for kind, filters in {
        "result": ["mode=race", "mode=maze", "voided__exact=1", "player__id__exact=1"],
        "player": ["account__exact=0", "q=99999"],
        "user": ["is_staff__exact=1", "q=49999"],
        "ban": [],
        "report": ["kind__exact=photo", "q=9999"],
    }.items():
        queries = ["", "id__lt=26", *filters]
        yield f"admin: {kind}s", [f"/admin/accounts/{kind}/?{each}" for each in queries]


def cpu_clock() -> Callable[[], float]:
    """CPU seconds of this process and of its PostgreSQL backends, which must be on this Linux."""
    backends = []
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pid FROM pg_stat_activity "
                "WHERE datname = current_database() AND backend_type = 'client backend'"
            )
            backends = [Path(f"/proc/{pid}/schedstat") for (pid,) in cursor]
    return lambda: time.process_time() + sum(int(b.read_text().split()[0]) for b in backends) / 1e9


def measure(action: Callable[[], object], cpu: bool) -> tuple[float, int]:
    """The median of its milliseconds, and how many statements it runs."""
    times, clock = [], cpu_clock() if cpu else time.perf_counter
    for _ in range(RUNS):
        cache.clear()
        connection.close()
        began = clock()
        action()
        times.append(1000 * (clock() - began))
    with CaptureQueriesContext(connection) as queries:
        action()
    return statistics.median(times), len(queries)


def store_races(count: int, players: int) -> None:
    from accounts.results.storing import store

    def race(number: int) -> Scorecard:
        identities = [f"id{(number * 10 + seat) % players + 1}" for seat in range(10)]
        kept = {
            "board_values": {board.id: number for board in OWN_BOARDS},
            "saved": SavedChange("", f'{{"level":{number}}}'),
        }
        results = [
            Result(
                player=seat,
                score=10 - seat,
                place=seat + 1,
                identity=identity,
                name="Player",
                **kept,
            )
            for seat, identity in enumerate(identities)
        ]
        facts = {
            "public": True,
            "ranked": True,
            "per_life": False,
            "rated": True,
            "outcome": "finished",
        }
        key = f"new{number}"
        return Scorecard(
            key=key, lobby=1, match=1, mode="race", seconds=60, results=results, **facts
        )

    with transaction.atomic():
        store([race(number) for number in range(count)])
        transaction.set_rollback(True)


def report(players: int, cpu: bool) -> bool:
    from accounts.apps import site_catalog
    from accounts.models import User
    from accounts.views import short_cache

    short_cache.RENDERS_PER_SECOND = sys.maxsize  # no page comes from the cache
    site_catalog().add(replace(site_catalog().mode("race"), leaderboards=OWN_BOARDS))
    client = Client(SERVER_NAME="localhost")

    def get(url: str) -> None:
        if (status := client.get(url).status_code) != 200:
            sys.exit(f"{url} answered {status}")

    User.objects.filter(pk__in=[1, 2]).update(is_staff=True, is_superuser=True)
    print(f"{connection.vendor}, {players:,} players, {players * RESULTS_PER_PLAYER:,} results")
    print("| pages | slowest, ms | queries | which |\n|---|---|---|---|")
    within_budget = True
    for title, urls in pages(players):
        # The busiest player has the most stats, and an ordinary one the most people to outrank.
        client.force_login(User.objects.get(pk=1 if title == "stats" else 2))
        found = {url: measure(lambda url=url: get(url), cpu) for url in urls}
        slowest = max(found, key=found.__getitem__)
        most = max(queries for _, queries in found.values())
        print(f"| {title} | {found[slowest][0]:.0f} | {most} | {slowest} |", flush=True)
        within_budget &= found[slowest][0] < BUDGET_MS
    for count in (1, 10, 100):
        took, queries = measure(lambda count=count: store_races(count, players), cpu)
        print(f"| storing {count * 10:,} results | {took:.0f} | {queries} | |")
    return within_budget


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--postgres", default="", help="a server on which it may make a database")
    parser.add_argument("--keep", help="a folder; keeps the filled database for the day's next run")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or stack.enter_context(tempfile.TemporaryDirectory())
        os.environ.update(DJANGO_SETTINGS_MODULE="orbgame.settings", ORBGAME_DATA_DIR=folder)
        os.environ.update(DATABASE_URL=options.postgres, REDIS_URL="", ORBGAME_URL="")
        scratch = "orbgame_benchmark" if options.postgres else f"{folder}/benchmark.sqlite3"
        settings.DATABASES["default"]["TEST"] = {"NAME": scratch}
        django.setup()
        from accounts.models import Total

        keep, original = bool(options.keep), connection.settings_dict["NAME"]
        connection.creation.create_test_db(0, autoclobber=True, serialize=False, keepdb=keep)
        stack.callback(connection.creation.destroy_test_db, original, 0, keepdb=keep)
        if not Total.objects.exists():
            fill(options.players)
        sys.exit(0 if report(options.players, options.cpu) else 1)


if __name__ == "__main__":
    main()
