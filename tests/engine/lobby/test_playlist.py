import pytest

from engine.lobby import Lobby, commands
from engine.lobby.playlist import MAX_ENTRIES
from tests.engine.lobby.group import finish, game, group, play
from tests.support.refusals import refused


def queue(harness, *entries):
    for entry in entries:
        harness.apply(commands.Queue(entry if isinstance(entry, list) else [entry]))
    harness.show()


def listed(client):
    client.harness.show()
    return [each.get("mode", "vote") for each in client.lobby["playlist"]["entries"]]


def voting(size, *modes, **settings):
    harness, people = group(size, **settings)
    queue(harness, [game(each) for each in modes])
    people[0].send(commands.Start())
    harness.show()
    return harness, people


def withdraw(harness, *presets):
    harness.apply(commands.UpdateSite({}, maintenance=False, withdrawn=set(presets)))


def test_a_playlist_is_played_in_order_with_its_settings_and_ends_with_a_champion():
    harness, people = group(3, "race")
    queue(harness, game("trio"), game("race", orbCount=7), game("trio"))
    play(harness, *people)
    harness.start()
    harness.restore()
    assert people[0].rules["orbCount"] == 7
    finish(harness)
    assert (listed(people[0]), harness.evenings) == (["trio"], [])
    play(harness, *people)
    (evening,) = harness.evenings
    assert [(it.name, it.wins, it.place) for it in evening.results] == [
        ("P0", 2, 1), ("P1", 0, 2), ("P2", 0, 3)
    ]  # fmt: skip
    assert evening.matches == [each.key for each in harness.scorecards]
    assert people[2].lobby["playlist"] == {
        "entries": [], "setUp": False, "played": 0, "vote": None, "champion": True,
        "key": evening.key,
    }  # fmt: skip
    play(harness)
    assert len(harness.evenings) == 1
    assert not people[2].lobby["playlist"]["champion"]


def test_a_tie_shares_the_title_and_a_crash_makes_the_same_page_again():
    harness, people = group(3)
    queue(harness, game("trio"), game("trio"))
    play(harness, *people)
    harness.start()
    before = harness.lobby.checkpoint(), harness.lobby.now
    for _ in range(2):
        harness.lobby = Lobby.restore(*before, harness.catalog)
        harness.show()
        finish(harness, people[1], people[0], people[2])
    first, again = harness.evenings
    assert first == again
    assert [each.place for each in first.results] == [1, 1, 3]


def test_the_host_can_crown_early_once_and_then_start_a_new_score():
    harness, people = group(3)
    with refused("GAME_NOT_ACTIVE", "no champion"):
        people[0].send(commands.Crown())
    queue(harness, game("trio"), game("race"))
    play(harness, *people)
    people[0].send(commands.Kick(people[2].id))
    people[0].send(commands.Options(generated_names=True))
    for _ in range(2):
        people[0].send(commands.Crown())
    assert listed(people[0]) == []
    (evening,) = harness.evenings
    assert (
        [it.name for it in evening.results] == [it.member.name for it in people[:2]] != ["P0", "P1"]
    )
    people[0].drop()
    harness.skip(40)
    with refused("NOT_HOST", "owner"):
        people[1].send(commands.ResetScore())  # who stands in
    people[0].resume().send(commands.ResetScore())
    queue(harness, game("race"))
    play(harness)
    assert harness.evenings[1].key != evening.key
    assert [it.wins for it in harness.evenings[1].results] == [0, 0]
    assert len(harness.evenings[1].matches) == 1


def test_new_settings_change_the_entry_that_is_set_up_and_another_game_leaves_it_for_later():
    harness, (host,) = group(1, "race")
    queue(harness, game("race", orbCount=7))
    host.send(commands.Continue())
    host.send(commands.Configure(game("race", orbCount=9)))
    host.send(commands.Configure(game("sides")))
    queue(harness, game("sides"))
    harness.start()
    assert (host.lobby["mode"], host.rules["orbCount"]) == ("race", 9)


def test_entries_are_moved_and_removed_but_not_past_the_match_that_is_under_way():
    harness, (host,) = group(1, "race")
    queue(harness, game("race"), game("tug"), game("sides"))
    harness.start()
    host.send(commands.Reorder(id=3, to=0))
    assert listed(host) == ["race", "sides", "tug"]
    for _ in range(2):
        host.send(commands.Unqueue(id=2))
    finish(harness)
    assert listed(host) == ["sides"]
    queue(harness, *[game("race")] * (MAX_ENTRIES - 1))
    with refused("BAD_MESSAGE", "room for 50"):
        queue(harness, game("race"))


def test_a_game_with_no_end_of_its_own_gets_three_minutes_unless_the_host_set_a_limit():
    harness, (host,) = group(1, "race")
    queue(harness, game("arena"), game("arena", timeLimit=5))
    harness.start()
    assert host.rules["timeLimit"] == 180
    finish(harness)
    harness.start()
    harness.skip(6)
    assert len(harness.evenings) == 1


def test_a_game_that_needs_more_players_waits_for_them_or_for_the_host_to_remove_it():
    harness, (host, _) = group(2, "race")
    queue(harness, game("trio"), game("sides"))
    with refused("NOT_ENOUGH_PLAYERS", "3 players"):
        host.send(commands.Start())
    assert (listed(host), host.lobby["mode"]) == (["trio", "sides"], "race")
    host.send(commands.Continue())
    host.send(commands.Unqueue(id=1))
    harness.start()
    assert host.lobby["mode"] == "sides"


@pytest.mark.parametrize("how", ["turned off", "removed"])
def test_a_game_that_the_site_has_lost_is_skipped_even_if_it_was_the_last(how):
    harness, (host,) = group(1, "race")
    queue(harness, game("tug"), game("race"), game("tug"))
    withdraw(harness, "tug") if how == "turned off" else harness.catalog.remove("tug")
    play(harness)
    assert harness.scorecards[0].mode == "race"
    assert host.lobby["playlist"]["entries"][0]["withdrawn"]
    host.send(commands.Start())
    harness.skip(5)
    said = [each["message"] for each in host.heard("notice")]
    assert said == ["Tug is no longer offered, so it was skipped."] * 2
    assert (host.lobby["phase"], len(harness.evenings)) == ("WAITING", 1)


def test_those_in_line_vote_too_and_a_vote_can_be_changed_and_outlasts_a_restart():
    harness, people = voting(5, "race", "sides")
    for client, choice in zip(people, [0, 0, 0, 1], strict=False):
        client.send(commands.Vote(choice))
    people[2].send(commands.Vote(1))
    people[0].send(commands.Start())  # a second click
    harness.skip(5)
    assert people[4].heard("votes")[-1]["counts"] == [2, 2]
    people[3].events.clear()
    harness.restore()
    assert people[3].heard("voted") == [{"type": "voted", "choice": 1}]
    people[4].send(commands.Vote(1))
    harness.skip(2.1)
    assert people[0].heard("notice")[-1]["message"] == "Sides won the vote."
    assert (people[0].lobby["mode"], people[0].lobby["startsIn"]) == ("sides", None)
    assert listed(people[0]) == ["sides"]


def test_a_tie_goes_to_a_game_that_has_not_been_played_and_otherwise_to_the_draw():
    drawn = set()
    for seed in range(8):
        harness, people = voting(3, "race", "sides", seed=seed)
        queue(harness, [game("race"), game("sides")])
        harness.skip(20.1)
        assert "was tied" in people[0].heard("notice")[-1]["message"]
        drawn.add(first := people[0].lobby["mode"])
        play(harness)
        people[0].send(commands.Continue())
        people[0].send(commands.CloseVote())
        harness.show()
        assert people[0].lobby["mode"] != first
    assert drawn == {"race", "sides"}


def test_a_vote_leaves_out_what_cannot_be_played_and_the_votes_of_those_who_left():
    harness, people = voting(2, "trio", "tug", "sides", "race", mode="race")
    games = [each["mode"] for each in people[0].lobby["playlist"]["vote"]["games"]]
    assert games == ["tug", "sides", "race"]
    late = [harness.join(name) for name in "XYZ"]
    for client, choice in zip([*people, *late], [0, 2, 0, 1, 1], strict=True):
        client.send(commands.Vote(choice))
    late[1].leave()
    late[2].leave()
    withdraw(harness, "tug")
    harness.skip(3)
    assert people[0].heard("notice")[-1]["message"] == "Race won the vote."


def test_only_a_participant_votes_and_only_for_a_game_in_an_open_vote():
    harness, people = voting(3, "race", "sides")
    with refused("BAD_MESSAGE"):
        harness.watch().send(commands.Vote(0))
    with refused("BAD_MESSAGE"):
        people[1].send(commands.Vote(2))
    people[0].send(commands.Configure(game("tug")))
    with refused("GAME_NOT_ACTIVE"):
        people[1].send(commands.Vote(0))
    assert listed(people[0]) == ["vote"]
