"""A real lobby's outcome is the same on its card, in its replay, in the database and on pages."""

import json
import re
from dataclasses import replace

import pytest
from django.test import Client
from django.utils.html import strip_tags

from accounts.models import Match, Result
from accounts.results import totals as summing
from accounts.results.storing import store
from engine.catalog import Catalog
from engine.game import Team
from engine.lobby import commands
from engine.lobby.replay import Kind, read_replay
from engine.race.game import Race
from engine.race.modes import RACE
from tests.accounts.factories import BOT, life, listed, member, play, scorecard, totals
from tests.engine.arena.harness import ArenaHarness
from tests.engine.scene.blank import blank
from tests.engine.scene.test_lobby import playing
from tests.support.lobby import LobbyHarness

pytestmark = pytest.mark.django_db


def race(*names, **settings):
    harness = LobbyHarness("race", **settings)
    clients = [harness.join(name) for name in names]
    harness.start()
    return harness, *clients


def take_orbs(harness, player, count):
    for orb in list(harness.game.remaining.values())[:count]:
        racer = harness.game.racers[player]
        racer.x, racer.y = orb.x, orb.y
        harness.game.collect(player, orb.id)


def page_rows(key):
    page = Client().get(f"/matches/{key}").text
    rows = re.findall(r"<tr.*?</tr>", page.split("<tbody>")[1], re.DOTALL)
    return [" ".join(strip_tags(row).split()) for row in rows]


def replayed_results(harness):
    records = read_replay(harness.replay())
    last = [json.loads(data) for kind, _, data in records if kind is Kind.TEXT][-1]
    return last["results"]


def outcome(harness, viewer):
    """End the match and give its card as (name, score, place, won), once every view agrees."""
    if harness.core.phase == "ACTIVE":
        harness.apply(commands.End())
    harness.show()
    store(harness.scorecards)
    results = viewer.lobby["results"]
    card = [(it["name"], it["score"], it["place"], "won" in it) for it in results["standings"]]
    stored = Result.objects.filter(match__key=results["key"]).order_by("id")
    assert [(it.name, it.score, it.place, bool(it.wins)) for it in stored] == card
    teams = Match.objects.get(key=results["key"]).teams
    assert teams == [{"won": False} | team for team in results["teams"]]
    people = [row for row in page_rows(results["key"]) if " team " not in row]
    for row, (name, _, place, won) in zip(people, card, strict=True):
        assert re.match(rf"{place}\w\w {name} ", row)
        assert (" won " in row) == won
    if viewer.lobby["hasReplay"]:
        assert replayed_results(harness) == results
    return card


def evening(client):
    return [(it["name"], it["place"], it["wins"], it["points"]) for it in client.lobby["evening"]]


def test_eating_the_only_rival_in_a_private_arena_is_a_win_everywhere():
    arena = ArenaHarness(timeLimit=5)
    ann, bob = arena.open("Ann", "Bob")
    arena.kill(ann, bob)
    arena.skip(5)
    assert outcome(arena, ann) == [("Bob", 120, 1, True), ("Ann", 0, 2, False)]
    assert evening(ann) == [("Bob", 1, 1, 2), ("Ann", 2, 0, 1)]
    assert totals("identity of Bob", "arena").wins == 1


def test_a_private_arena_has_one_row_for_all_of_a_persons_lives_and_visits():
    arena = ArenaHarness()
    ann, bob = arena.open("Ann", "Bob")
    arena.kill(bob, ann)
    bob.act(do="play")
    arena.step()
    arena.kill(ann, bob)
    ann.leave()
    arena.restore()
    ann = arena.join("Ann")
    arena.step()
    assert outcome(arena, ann) == [("Bob", 120, 1, True), ("Ann", 10, 2, False)]
    summing.recount([Result.objects.get(seat=bob.id).player_id])
    for name in ("Ann", "Bob"):
        total = totals(f"identity of {name}", "arena")
        assert (total.games, total.kills, total.deaths, total.best) == (1, 1, 1, 120)


def test_a_private_arena_that_everyone_leaves_keeps_their_peaks_and_has_no_winner():
    arena = ArenaHarness("arena-teams", teams=2)
    ann, bob = arena.open("Ann", "Bob")
    arena.kill(ann, bob)
    ann.leave()
    bob.leave()
    store(arena.scorecards)
    summing.recount(Result.objects.values_list("player", flat=True))
    total = totals("identity of Bob", "arena-teams")
    assert (total.games, total.wins, total.kills, total.best) == (1, 0, 1, 120)


def test_stats_name_a_peak_apart_from_a_score():
    ann = member("Ann")
    play((ann, 5), ("bob", 1), public=False, ranked=False)
    assert "Best score" in ann.read("/stats")
    Result.objects.update(peak=13)
    page = " ".join(strip_tags(ann.read("/stats")).split())
    assert "Best score" not in page
    assert re.search(r"Highest peak.* Score Peak .* 5 13 ", page)


def test_a_team_wins_together_over_a_heavier_player_even_between_lives():
    arena = ArenaHarness("arena-teams", teams=2)
    ann, bob, cat, dan, eve = arena.open("Ann", "Bob", "Cat", "Dan", "Eve")
    arena.kill(eve, bob)
    arena.put(ann, 1000, 1000, 80)
    arena.put(cat, 2000, 1000, 70)
    arena.step()
    assert outcome(arena, dan) == [
        ("Ann", 80, 1, True),
        ("Cat", 70, 1, True),
        ("Eve", 0, 1, True),
        ("Bob", 120, 2, False),
        ("Dan", 10, 2, False),
    ]
    assert dan.lobby["results"]["teams"] == [
        {"id": 1, "name": "Sky", "look": 0, "score": 150, "place": 1, "won": True},
        {"id": 2, "name": "Orange", "look": 1, "score": 130, "place": 2},
    ]
    assert [row[1:] for row in evening(dan)] == [(1, 1, 3)] * 3 + [(4, 0, 1)] * 2
    rows = page_rows(dan.lobby["results"]["key"])
    assert (rows[0], rows[4]) == ("1st Sky team won 150", "2nd Orange team 130")


class Relay(Race):
    """Odd seats against even ones, where a team is as good as its weakest."""

    def scores(self):
        scores = super().scores()
        for score in scores:
            score.team = 2 - score.player % 2
        return scores

    def teams(self):
        return [
            Team(id=n, name=name, look=n, score=min(s.score for s in self.scores() if s.team == n))
            for n, name in ((1, "Odd"), (2, "Even"))
        ]


def test_any_game_can_declare_teams_and_its_replay_names_them():
    catalog = Catalog()
    catalog.modes["race"] = replace(RACE, create=Relay)
    harness, *clients = race("Ann", "Bob", "Cat", "Dan", catalog=catalog)
    for client, orbs in zip(clients, (5, 1, 0, 2), strict=True):
        take_orbs(harness, client.id, orbs)
    assert [row[0] for row in outcome(harness, clients[0]) if row[3]] == ["Dan", "Bob"]
    harness.restore()
    teams = [(it["name"], it["score"]) for it in clients[0].lobby["results"]["teams"]]
    assert teams == [("Even", 1), ("Odd", 0)]


def test_a_race_ended_at_nothing_each_is_level_with_no_winner():
    harness, zed, _ = race("Zed", "Abe")
    assert outcome(harness, zed) == [("Zed", 0, 1, False), ("Abe", 0, 1, False)]
    assert evening(zed) == [("Zed", 1, 0, 1), ("Abe", 1, 0, 1)]


def test_equals_share_the_win_and_its_points():
    harness, ann, bob, _ = race("Ann", "Bob", "Cat")
    for client in (bob, ann):
        take_orbs(harness, client.id, 2)
        harness.step()
    assert outcome(harness, ann) == [("Bob", 2, 1, True), ("Ann", 2, 1, True), ("Cat", 0, 3, False)]
    assert evening(ann) == [("Bob", 1, 1, 2), ("Ann", 1, 1, 2), ("Cat", 3, 0, 1)]


def test_a_match_that_finishes_as_its_last_player_leaves_has_a_replay():
    harness = playing(blank(on_leave=lambda game, player: game.finish({player: 1})))
    ann = harness.join("Ann")
    harness.start()
    ann.leave()
    assert (harness.lobby.closed, harness.scorecards[0].outcome) == (True, "finished")
    assert harness.replay_chunks[-1].last
    assert replayed_results(harness)["standings"][0]["won"]


def test_a_win_over_bots_is_a_win_on_every_page_and_says_why_no_board_has_it():
    ann = member("Ann")
    key = play((ann, 30), (BOT, 10)).key
    assert page_rows(key)[0] == "1st Ann won no rival, so no win on boards 30"
    stats = ann.read("/stats")
    assert "<dt>Wins</dt><dd>1</dd>" in stats
    assert "no win on boards" in stats
    assert listed() == [(1, "Ann", 0)]


def test_a_private_arena_that_stored_lives_before_an_upgrade_ends_with_one_row_each():
    store([life("ann", 50, 1)])
    assert len(page_rows("endless")) == 1
    store([scorecard(("bob", 90), ("ann", 0), key="endless", mode="arena")])
    assert [row.split()[:2] for row in page_rows("endless")] == [["1st", "bob"], ["2nd", "ann"]]
