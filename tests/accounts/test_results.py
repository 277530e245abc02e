"""Storing results: once each, summed exactly, and ranked only where nobody can farm them."""

import random
from datetime import timedelta
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from openskill.models import PlackettLuce

from accounts.identity import merging, personal_data
from accounts.models import Match, Player, Result, User
from accounts.pruning import prune
from accounts.results import voiding
from accounts.results.ratings import Rating
from accounts.results.storing import names, store
from tests.accounts.factories import (
    BOT,
    assert_totals_are_the_sum_of_results,
    life,
    listed,
    play,
    scorecard,
    totals,
)

pytestmark = pytest.mark.django_db


def test_a_scorecard_stored_again_changes_nothing():
    race = scorecard(("ann", 7), ("bob", 3), (BOT, 1))
    store([race, race])
    first = list(Result.objects.values()), totals("ann").rating
    store([race])
    assert (list(Result.objects.values()), totals("ann").rating) == first
    assert Result.objects.count() == 3
    ann = totals("ann")
    assert (ann.games, ann.wins, ann.orbs, ann.best, ann.milliseconds) == (1, 1, 7, 7, 30_000)


def test_each_life_in_an_arena_is_a_result_and_the_board_takes_the_best():
    store([life("ann", 50, 0, kills=2), life("ann", 90, 1, kills=1)])
    store([life("ann", 90, 1, kills=1), life("ann", 20, 2), life(BOT, 500, player=9)])
    ann = totals("ann", "arena")
    assert (ann.games, ann.kills, ann.deaths, ann.rating) == (3, 3, 3, None)
    assert listed(mode="arena") == [(1, "ann", 90)]
    assert listed(mode="arena", by="kills") == [(1, "ann", 3)]
    assert Result.objects.count() == 3


def test_a_late_scorecard_does_not_reopen_a_match():
    closing = scorecard(key="endless", mode="arena", per_life=True, outcome="closed", seconds=99)
    store([life("ann", 5)])
    store([closing])
    store([life("ann", 5)])
    assert Match.objects.values_list("outcome", "seconds").get() == ("closed", 99)


def test_storing_takes_as_many_statements_for_a_thousand_results_as_for_two():
    def statements(races, seats):
        batch = [scorecard(*((f"{r}-{s}", 40 - s) for s in range(seats))) for r in range(races)]
        with CaptureQueriesContext(connection) as queries:
            store(batch)
        return len(queries)

    assert statements(100, 10) == statements(1, 2)
    assert_totals_are_the_sum_of_results()


@pytest.mark.parametrize("name", ["\"%s\" \\ '?'", "👩‍👩‍👧 小明", "007", "[1]", "null"])
def test_a_name_is_stored_as_it_is(name):
    play(("ann", 2, {"name": name}), (BOT, 1, {"name": name}))
    assert [result.name for result in Result.objects.all()] == [name, name]


def test_a_first_game_alone_is_a_win_in_stats_but_no_win_or_rating_on_a_board():
    play(("ann", 30), (BOT, 10))
    assert totals("ann").wins == 1
    assert listed() == [(1, "ann", 0)]
    assert listed(by="orbs") == [(1, "ann", 30)]
    assert listed(by="rating") == []


@pytest.mark.parametrize("lobby", [{"public": False, "ranked": False}, {"ranked": False}])
def test_an_unranked_game_counts_in_stats_alone(lobby):
    play(("ann", 30), ("bob", 10), **lobby)
    assert (totals("ann").games, totals("ann").wins, totals("ann").rating) == (1, 1, None)
    assert listed() == []


@pytest.mark.parametrize("outcome", ["abandoned", "closed"])
def test_a_match_that_was_not_played_out_moves_no_rating(outcome):
    play(("ann", 5, {"won": False}), ("bob", 1), outcome=outcome)
    assert (totals("ann").orbs, totals("ann").wins, totals("ann").rating) == (5, 0, None)


def test_two_seats_of_one_person_count_once_and_are_not_rivals():
    play(("ann", 30), ("ann", 10))
    ann = totals("ann")
    assert (ann.games, ann.orbs, ann.wins, ann.rating) == (1, 30, 1, None)
    assert listed() == [(1, "ann", 0)]


def test_a_leaver_is_rated_on_their_score():
    play(("bob", 20, {"left": True, "won": False}), ("ann", 15), ("cy", 5, {"left": True}))
    assert [name for _, name, _ in listed(by="rating")] == ["bob", "ann", "cy"]


def test_ratings_follow_places_and_not_scores():
    play(("ann", 5), ("bob", 30), ("cy", 10, {"place": 2}))
    assert [(rank, name) for rank, name, _ in listed(by="rating")] == [
        (1, "ann"),
        (2, "bob"),
        (2, "cy"),
    ]


def test_ratings_are_openskills_whether_matches_come_singly_or_in_one_batch():
    model, rng = PlackettLuce(limit_sigma=True), random.Random(1)
    expected = {name: model.rating() for name in "abcdef"}
    races = []
    for _ in range(30):
        order = rng.sample(sorted(expected), 4)
        races.append(scorecard(*((name, 9 - place) for place, name in enumerate(order))))
        rated = model.rate([[expected[name]] for name in order])
        expected |= {name: team[0] for name, team in zip(order, rated, strict=True)}
    store(races[:20])
    for race in races[20:]:
        store([race])
    for name, rating in expected.items():
        stored = Rating(totals(name).skill, totals(name).certainty)
        assert (stored.mean, stored.deviation) == pytest.approx((rating.mu, rating.sigma), abs=0.01)


def test_boards_roll_over_at_midnight_and_on_monday():
    def on(day, hour):
        moment = timezone.now().replace(year=2031, month=3, day=day, hour=hour)  # the 3rd: Monday
        return mock.patch("django.utils.timezone.now", return_value=moment)

    for day, hour, orbs in ((2, 23, 100), (3, 0, 10), (4, 0, 1)):
        with on(day, hour):
            play(("ann", orbs))
    with on(4, 23):
        seen = [listed(by="orbs", period=period) for period in ("today", "week", "all")]
    assert seen == [[(1, "ann", 1)], [(1, "ann", 11)], [(1, "ann", 111)]]
    with on(10, 0):
        assert listed(period="week") == []


def test_voiding_corrects_totals_and_boards_and_restoring_undoes_it():
    play(("ann", 9), ("bob", 3))
    fair = listed(by="rating"), listed(by="orbs")
    cheat = play(("bob", 40), ("cy", 0, {"bot": True}), ("dee", 0))
    cheated = listed(by="rating"), listed(by="orbs")
    results = Result.objects.filter(match__key=cheat.key)

    assert voiding.set_voided(results, True) == 2
    store([cheat])
    assert (listed(by="rating"), listed(by="orbs")) == fair
    assert totals("bob").best == 3
    assert voiding.set_voided(results, False) == 2
    assert (listed(by="rating"), listed(by="orbs")) == cheated


def test_a_recorded_match_can_be_told_what_its_people_are_called_today():
    race = play(("ann", 3), ("bob", 2), (BOT, 1))
    Player.objects.filter(identity="ann").update(name="Anna")
    personal_data.erase(Player.objects.get(identity="bob"))
    assert names(race.key) == {1: "Anna", 2: "Former player"}


@pytest.mark.parametrize("seed", range(4))
def test_totals_equal_the_sum_of_results_whatever_happens(seed):
    rng, now = random.Random(seed), timezone.now().replace(year=2031, month=3, day=1, hour=0)
    accounts = [User.objects.create_user(f"User {letter}").player for letter in "abc"]
    identities = [each.identity for each in accounts] + [f"guest{n}" for n in range(8)] + [BOT]
    sent = []
    for step in range(50):
        now += timedelta(hours=rng.choice([0, 0, 9, 40]))
        guests = list(Player.objects.filter(account=False).order_by("id"))
        with mock.patch("django.utils.timezone.now", return_value=now):
            match rng.choice("rrrrrllavvmmdp"):
                case "r":
                    seats = [(who, rng.randrange(-2, 9)) for who in rng.choices(identities, k=4)]
                    sent.append(play(*seats, ranked=rng.random() < 0.8))
                case "l":
                    store([life(rng.choice(identities), rng.randrange(99), step, kills=1)])
                case "a":
                    store(rng.sample(sent, len(sent) // 2))
                case "v":
                    some = Result.objects.filter(score=rng.randrange(9))
                    voiding.set_voided(some, rng.random() < 0.7)
                case "m" if guests:
                    merging.merge(rng.choice(guests), rng.choice(accounts))
                case "d" if guests:
                    personal_data.erase(rng.choice(guests + accounts[:1]))
                case "p":
                    prune()
            assert_totals_are_the_sum_of_results()
    counted = Result.objects.filter(duplicate=False, match__per_life=False).exclude(player=None)
    assert counted.count() == counted.values("match", "player").distinct().count() > 0
