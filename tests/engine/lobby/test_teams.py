from collections import Counter

import pytest

from engine.lobby import commands
from tests.engine.lobby.group import finish, game, group, play
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def shown(harness, people):
    harness.skip(1)
    return [people[0].players[each.id].get("team") for each in people]


def played(harness, people):
    teams = {each.player: each.team for each in harness.game.scores()}
    return [teams[each.id] for each in people]


@pytest.mark.parametrize(
    ("mode", "settings"), [("tug", {"bots": 4}), ("arena-teams", {"teams": 2})]
)
def test_friends_pick_one_team_and_bots_make_up_the_other(mode, settings):
    harness, people = group(3, mode, **settings)
    for each in people:
        each.send(commands.Pick(2))
    assert shown(harness, people) == played(harness, people) == [2, 2, 2]  # in the warm-up too
    harness.restore()
    harness.start()
    assert played(harness, people) == [2, 2, 2]
    sizes = Counter(each.team for each in harness.game.scores())
    assert abs(sizes[1] - sizes[2]) <= 1
    assert Counter(each["team"] for each in people[0].players.values()) == sizes
    harness.apply(commands.End())
    harness.start()
    assert played(harness, people) == [2, 2, 2]


def test_a_cell_takes_the_team_that_was_picked():
    harness, (ada,) = group(1, "arena-teams")
    ada.send(commands.Pick(3))
    harness.run(1)
    assert [cell.team for cell in ada.view.own] == [3]


def test_a_pick_moves_nobody_else_and_lopsided_teams_are_played_as_they_are():
    harness, people = group(4, "sides")
    assert shown(harness, people) == [1, 2, 1, 2]
    people[1].send(commands.Pick(1))
    assert shown(harness, people) == [1, 1, 1, 2]
    for each in people[:3]:
        each.send(commands.Pick(1))
    with refused("BAD_MESSAGE", "nobody to play against"):
        people[3].send(commands.Pick(1))
    harness.start()
    assert played(harness, people) == [1, 1, 1, 2]
    assert played(harness, [harness.join("Late")]) == [2]


def test_two_people_swap_sides_with_one_pick():
    harness, people = group(2, "sides")
    people[1].send(commands.Pick(1))
    assert shown(harness, people) == [2, 1]


def test_when_a_team_has_left_someone_is_moved_to_play_against():
    harness, people = group(3, "sides")
    people[2].send(commands.Pick(2))
    for each in people[:2]:
        each.send(commands.Pick(1))
    people.pop().leave()
    assert shown(harness, people) == [1, 2]


def test_the_host_arranges_teams_and_can_stop_the_others_picking():
    harness, people = group(4, "sides")
    host, bob = people[:2]
    host.send(commands.Options(teams_locked=True))
    with refused("NOT_HOST"):
        bob.send(commands.Pick(1))
    host.send(commands.Assign(bob.id, 1))
    host.send(commands.Pick(2))
    assert shown(harness, people)[:2] == [2, 1]


def test_each_shuffle_gives_even_teams_with_other_team_mates():
    harness, people = group(4, "sides")
    people[1].send(commands.Pick(1))
    people[2].send(commands.Pick(1))
    for _ in range(20):
        before = shown(harness, people)
        people[0].send(commands.Shuffle())
        after = shown(harness, people)
        assert sorted(after) == [1, 1, 2, 2]
        assert [it == after[0] for it in after] != [it == before[0] for it in before]


def test_teams_last_through_other_games_until_one_has_another_number_of_them():
    harness, people = group(3, "sides")
    for each in people[1:]:
        each.send(commands.Pick(1))
    for mode, expected in [
        ("race", [None] * 3), ("trio", [None] * 3), ("tug", [2, 1, 1]), ("arena-teams", [1, 3, 2])
    ]:  # fmt: skip
        people[0].send(commands.Configure(game(mode)))
        assert shown(harness, people) == expected


def test_those_who_come_from_the_line_even_the_teams_and_a_pick_lasts_through_sitting_out():
    harness, people = group(8, "sides", maxPlayers=4)
    people[0].send(commands.Pick(2))
    play(harness)
    harness.start()
    assert sorted(played(harness, people[4:])) == [1, 1, 2, 2]
    assert people[0].member.team == 0
    finish(harness)
    harness.start()
    assert played(harness, people[:1]) == [2]
    assert sorted(played(harness, people[:4])) == [1, 1, 2, 2]


def test_what_cannot_be_picked_is_refused():
    harness, people = group(3, "sides", maxPlayers=2)
    for team in (0, 3, -1):
        with refused("BAD_MESSAGE", "no such team"):
            people[0].send(commands.Pick(team))
    with refused("PLAYER_NOT_FOUND"):
        people[2].send(commands.Pick(1))
    harness.start()
    with refused("GAME_NOT_ACTIVE"):
        people[0].send(commands.Shuffle())
    for other in (LobbyHarness("race"), LobbyHarness("arena-teams", public=True)):
        with refused("BAD_MESSAGE", "no teams"):
            other.join("Ada").send(commands.Pick(1))
