"""Splitting, ejecting, viruses and teams."""

import math
from collections import Counter

import pytest

from engine.arena.wire import PELLET, VIRUS
from engine.lobby import commands
from tests.engine.arena.harness import ArenaHarness
from tests.engine.arena.oracle import check_invariants


def alone(mass, mode="arena-split", **settings):
    """Ann stands in the middle, facing right."""
    arena = ArenaHarness(mode, **settings)
    (ann,) = arena.open("Ann")
    ann.steer(1, 0)
    arena.step()
    ann.steer(0, 0)
    arena.put(ann, 3000, 3000, mass)
    return arena, ann


def masses(client):
    return sorted(cell.mass for cell in client.view.own)


def test_a_split_throws_half_of_a_cell_the_way_it_last_headed():
    arena, ann = alone(101)
    ann.act(do="split")
    arena.skip(0.6)
    back, front = sorted(ann.view.own, key=lambda cell: cell.x)
    assert (back.mass, front.mass, front.y) == (51, 50, 3000)
    assert front.x > 3400


@pytest.mark.parametrize(("mode", "mass"), [("arena-split", 35), ("arena", 500)])
@pytest.mark.parametrize("action", ["split", "eject"])
def test_a_small_cell_or_the_plain_mode_neither_splits_nor_ejects(mode, mass, action):
    arena, ann = alone(mass, mode)
    ann.act(do=action)
    arena.step(10)
    assert [cell.mass for cell in ann.view.cells] == [mass]


def test_a_player_has_at_most_sixteen_cells():
    arena, ann = alone(3200)
    for _ in range(6):
        ann.act(do="split")
        arena.step()
    assert masses(ann) == [200] * 16


def test_split_cells_keep_apart_and_later_merge():
    arena, ann = alone(200, mergeAfter=20)
    ann.act(do="split")
    arena.skip(19)
    one, other = ann.view.own
    assert math.dist((one.x, one.y), (other.x, other.y)) == pytest.approx(200, abs=10)
    arena.skip(6)
    assert masses(ann) == [200]
    check_invariants(arena.world)


def test_two_cells_at_one_point_part_without_a_nan():
    arena, ann = alone(200)
    ann.act(do="split")
    arena.skip(3)
    for cell in arena.cells(ann):
        arena.change(cell, 1000, 1000)
    arena.skip(1)
    check_invariants(arena.world)
    assert abs(ann.view.own[0].x - ann.view.own[1].x) > 150


def test_a_player_lives_until_their_last_cell_is_eaten():
    arena = ArenaHarness("arena-split")
    ann, bob = arena.open("Ann", "Bob")
    arena.put(ann, 1000, 1000, 100)
    arena.put(bob, 4000, 4000, 400)
    ann.act(do="split")
    arena.skip(3)
    for left, cell in zip((50, 0), arena.cells(ann), strict=True):
        assert not ann.heard("died")
        arena.change(cell, 4000, 4000)
        arena.step()
        assert ann.view.mass == left
    assert (len(ann.heard("died")), bob.view.kills) == (1, 1)


def test_an_ejected_pellet_costs_more_than_it_feeds():
    arena, ann = alone(100)
    bob = arena.join("Bob")
    arena.step()
    arena.put(bob, 3550, 3000, 30)
    ann.act(do="eject")
    arena.run(1)
    assert (ann.view.mass, bob.view.mass) == (84, 43)
    check_invariants(arena.world)


def test_pellets_are_bounded_in_rate_number_and_age():
    arena, ann = alone(2000, maxPlayers=1)
    for steps, pellets in ((50, 10), (200, 24)):
        for _ in range(steps):
            ann.act(do="eject")
            arena.step()
        assert len(arena.cells(kind=PELLET)) == pellets
    arena.skip(61)
    assert not arena.cells(kind=PELLET)
    check_invariants(arena.world)


def test_a_virus_bursts_a_large_cell_and_is_replaced():
    arena, ann = alone(500, viruses=1)
    arena.put_virus(3100, 3000)
    arena.step(2)
    assert (len(ann.view.own), ann.view.mass, len(arena.cells(kind=VIRUS))) == (16, 600, 1)
    check_invariants(arena.world)


def test_a_virus_shelters_a_small_cell():
    arena, _ = alone(400, viruses=1)
    bob = arena.join("Bob")
    arena.step()
    arena.put(bob, 3150, 3000, 50)
    arena.put_virus(3220, 3000)
    arena.step(5)
    assert masses(bob) == [50]
    arena.put_virus(3260, 3000)
    arena.step()
    assert masses(bob) == []


def test_a_virus_fed_seven_times_shoots_another_onwards():
    arena, ann = alone(300, viruses=1)
    arena.put_virus(3450, 3000)
    for _ in range(7):
        assert len(arena.cells(kind=VIRUS)) == 1
        ann.act(do="eject")
        arena.skip(1)
    fed, shot = sorted((c for c in ann.view.cells if c.kind == "virus"), key=lambda cell: cell.x)
    assert (fed.mass, fed.x, shot.mass, shot.y) == (100, 3450, 100, 3000)
    assert shot.x > 4000
    check_invariants(arena.world)


def test_team_mates_cannot_eat_each_other_and_share_a_score():
    arena = ArenaHarness("arena-teams", teams=2)
    ann, bob, cat, dan = arena.open("Ann", "Bob", "Cat", "Dan")
    for client, mass in ((ann, 400), (bob, 20), (cat, 30)):
        arena.put(client, 3000, 3000, mass)
    arena.run(0.5)
    assert [each.view.mass for each in (ann, bob, cat)] == [420, 0, 30]
    assert dan.view.team_masses == [450, 10]
    arena.end()
    assert {each.name: each.won for each in arena.scorecards[-1].results} == {
        "Ann": True,
        "Cat": True,
        "Bob": False,
        "Dan": False,
    }


def test_teams_stay_even_as_people_replace_bots():
    arena = ArenaHarness("arena-teams", bots=7)
    for number in range(14):
        arena.join(f"Player {number}")
        seats = arena.world.seats
        for among in (seats["taken"], seats["taken"] & ~seats["bot"]):
            sizes = Counter(seats["team"][among].tolist())
            assert max(sizes.values()) - min(sizes[team] for team in (1, 2, 3)) <= 1


def test_a_player_changes_sides_between_lives_to_even_the_teams():
    arena = ArenaHarness("arena-teams", teams=2)
    ann, bob, _, dan, _ = arena.open("Ann", "Bob", "Cat", "Dan", "Eve")
    arena.apply(commands.Kick(dan.id))
    arena.kill(ann, bob)
    ann.act(do="play")
    arena.step()
    assert ann.view.own[0].team == bob.view.own[0].team
