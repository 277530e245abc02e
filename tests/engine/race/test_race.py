import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.lobby import commands
from engine.race.settings import UNITS
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def race(*names, **settings):
    harness = LobbyHarness(**settings)
    clients = [harness.join(name) for name in names]
    harness.start()
    return harness, *clients


def stand(harness, client, orb, gap=0):
    """Put a racer this many pixels to the side of an orb."""
    racer, orb = harness.game.racers[client.id], harness.game.orbs[orb]
    racer.x, racer.y = orb.x + round(gap * UNITS), orb.y


def standings(client):
    return [(row["name"], row["score"]) for row in client.lobby["results"]["standings"]]


@given(st.integers())
def test_forty_orbs_are_dealt_clear_of_the_edge_and_of_the_ten_racers(seed):
    harness, ada, *_ = race(*"ABCDEFGHIJ", seed=seed)
    harness.step()
    assert (ada.rules["maxPlayers"], len(ada.view.orbs)) == (10, 40)
    assert all(40 <= x <= 1560 and 40 <= y <= 960 for x, y in ada.view.orbs.values())


@pytest.mark.parametrize(
    ("asked", "seats", "orbs", "width"),
    [
        ({"maxPlayers": 40}, 40, 160, 3200),
        ({"maxPlayers": 2}, 2, 40, 1600),
        ({"maxPlayers": 0, "orbCount": -5}, 1, 1, 1600),
        ({"maxPlayers": 10**9, "orbCount": 10**9}, 250, 2000, 8000),
    ],
)
def test_the_world_scales_with_the_lobby_and_counts_are_clamped(asked, seats, orbs, width):
    _, ada = race("Ada", **asked)
    assert (ada.rules["maxPlayers"], len(ada.view.orbs), ada.rules["width"]) == (seats, orbs, width)


@pytest.mark.parametrize(("heading", "pixels"), [((1, 0), 13), ((50, 0), 13), ((-0.5, 0), -6.5)])
def test_input_moves_nobody_until_a_step_goes_direction_times_speed_times_dt(heading, pixels):
    harness, ada = race("Ada")
    before = ada.view.players[ada.id].x
    ada.steer(*heading)
    harness.show()
    assert ada.view.players[ada.id].x == before
    harness.step()
    assert ada.view.players[ada.id].x - before == pixels


def test_a_diagonal_is_no_faster_even_from_a_modified_client():
    harness, ada = race("Ada")
    racer = ada.view.players[ada.id]
    before = racer.x, racer.y
    harness.lobby.steer(ada.id, b"\x80\x80")
    harness.step()
    assert math.dist(before, (racer.x, racer.y)) == pytest.approx(13, abs=0.25)


@pytest.mark.parametrize(("heading", "corner"), [((1, 1), (1582, 982)), ((-1, -1), (18, 18))])
def test_the_whole_player_stays_inside_the_world(heading, corner):
    harness, ada = race("Ada")
    ada.steer(*heading)
    harness.run(10)
    assert (ada.view.players[ada.id].x, ada.view.players[ada.id].y) == corner


def test_second_player_to_reach_an_orb_is_told_who_won():
    harness, ada, bob = race("Ada", "Bob")
    harness.run(1)
    stand(harness, ada, 5)
    stand(harness, bob, 5)
    harness.game.collect(ada.id, 5)
    with refused("ALREADY_COLLECTED", "Ada"):
        harness.game.collect(bob.id, 5)
    assert (harness.game.orbs[5].taken_by, harness.game.orbs[5].taken_at) == (ada.id, 20)


def test_collecting_an_orb_is_refused_with_its_reason():
    harness = LobbyHarness(orbCount=1)
    ada = harness.join("Ada")
    with refused("GAME_NOT_ACTIVE"):
        harness.game.collect(ada.id, 0)
    harness.start()
    stand(harness, ada, 0, gap=28.25)
    for reason, player, orb in [
        ("PLAYER_NOT_FOUND", 99, 0),
        ("COLLECTIBLE_NOT_FOUND", ada.id, 1),
        ("COLLECTIBLE_NOT_FOUND", ada.id, -1),
        ("TOO_FAR", ada.id, 0),
    ]:
        with refused(reason):
            harness.game.collect(player, orb)
    stand(harness, ada, 0, gap=28)
    harness.game.collect(ada.id, 0)
    with refused("GAME_NOT_ACTIVE"):
        harness.game.collect(ada.id, 0)


def test_the_nearest_wins_a_contested_orb_and_it_is_one_event():
    harness, ada, bob = race("Ada", "Bob", orbCount=1)
    stand(harness, ada, 0, gap=10)
    stand(harness, bob, 0, gap=-9.75)
    harness.step()
    assert ada.heard("orb") == [{"type": "orb", "id": 0, "by": bob.id}]
    assert standings(ada) == [("Bob", 1), ("Ada", 0)]


def test_an_exact_tie_does_not_go_by_seat_order():
    winners = []
    for seed in range(40):
        harness, ada, bob = race("Ada", "Bob", orbCount=1, seed=seed)
        stand(harness, ada, 0, gap=10)
        stand(harness, bob, 0, gap=-10)
        harness.step()
        winners.append(standings(ada)[0][0])
    assert 10 < winners.count("Ada") < 30


def test_equals_are_listed_by_who_got_there_first_then_by_who_came_first():
    harness, zed, bob, cy, _, _ = race("Zed", "Bob", "Cy", "eve", "Dan", orbCount=4, seed=2)
    for orb, client in enumerate([zed, bob, cy, cy]):
        stand(harness, client, orb)
        harness.step()
    assert standings(zed) == [("Cy", 2), ("Zed", 1), ("Bob", 1), ("eve", 0), ("Dan", 0)]
    assert [result.place for result in harness.scorecards[0].results] == [1, 2, 2, 4, 4]
    assert [result.won for result in harness.scorecards[0].results] == [True] + [False] * 4


def test_three_minutes_end_the_match_and_a_leavers_score_stays():
    harness, ada, bob = race("Ada", "Bob", orbCount=2)
    stand(harness, ada, 0)
    harness.step()
    ada.leave()
    harness.skip(179.9)
    assert bob.lobby["phase"] == "ACTIVE"
    harness.step()
    results = [(each.identity, each.score, each.left) for each in harness.scorecards[0].results]
    assert results == [("identity of Ada", 1, True), ("identity of Bob", 0, False)]
    assert [each.seconds for each in harness.scorecards[0].results] == [0.05, 180]


def test_a_lone_public_player_gets_slower_bots_who_give_way_to_people():
    harness, ada = race("Ada", public=True)
    bots = [player for player, row in ada.players.items() if row.get("bot")]
    assert len(bots) == 3
    harness.run(1)
    before = ada.view.players[bots[0]].x, ada.view.players[bots[0]].y
    harness.step()
    assert 0 < math.dist(before, (ada.view.players[bots[0]].x, ada.view.players[bots[0]].y)) < 9
    for name in ("Bob", "Cy", "Dan"):
        harness.join(name)
    harness.run(0.1)
    assert [row["name"] for row in ada.players.values()] == ["Ada", "Bob", "Cy", "Dan"]


def test_a_snapshot_of_ten_moving_racers_is_23_bytes():
    harness, *clients = race(*"ABCDEFGHIJ")
    for client in clients:
        client.steer(1, 1)
    harness.step()
    assert len(clients[0].payloads[-1]) == 23


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1), st.integers(0, 30)), max_size=12))
def test_a_viewer_keeps_up_however_many_steps_a_frame_covers(turns):
    harness, ada, bob = race("Ada", "Bob", orbCount=400)
    for x, y, steps in turns:
        ada.steer(x, y)
        harness.step(steps)
        seen = {player: (it.x * UNITS, it.y * UNITS) for player, it in bob.view.players.items()}
        assert seen == {it.id: (it.x, it.y) for it in harness.game.racers.values()}


def test_a_warm_up_is_at_rest_while_nobody_can_move():
    harness = LobbyHarness(bots=2)
    ada = harness.join("Ada")
    assert harness.game.at_rest
    ada.steer(1, 0)
    assert not harness.game.at_rest
    harness.run(7)  # into the wall
    assert harness.game.at_rest
    harness.start()
    assert not harness.game.at_rest


def test_scores_add_up_however_many_come_and_go(monkeypatch):
    monkeypatch.setattr("engine.race.game.LISTED_LEAVERS", 3)
    monkeypatch.setattr("engine.lobby.match.REMEMBERED_LEAVERS", 5)
    harness, ada, bob = race("Ada", "Bob", orbCount=1, seed=3)
    harness.game.racers[bob.id].score = 1
    bob.leave()
    for _ in range(30):
        harness.join("Restless", identity=f"visitor {harness.core.state.roster.next_id}").leave()
    harness.apply(commands.End())
    harness.show()
    assert standings(ada) == [("Bob", 1), ("Ada", 0), ("Restless", 0), ("Restless", 0)]
