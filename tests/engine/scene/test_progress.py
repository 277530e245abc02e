"""Leaderboard values and saved data, from the author's line to a lobby's scorecard."""

import pytest

from engine.lobby import MatchConfig, Person, commands
from engine.saved import SavedChange, decode_saved, encode_saved, with_change
from engine.scene import Driver, Leaderboard
from tests.engine.scene.blank import blank, started
from tests.engine.scene.test_lobby import playing
from tests.engine.scene.tug import Tug
from tests.support.lobby import LobbyHarness

BOARDS = tuple(Leaderboard(kind, kind.title(), kind) for kind in ("highest", "lowest", "sum"))


def bringing(harness, name, **saved):
    person = Person(name, name, saved={mode: encode_saved(it) for mode, it in saved.items()})
    return harness.enter(f"token of {name} at {harness.lobby.now}", commands.Join(person))


def pull(harness, client):
    client.act(do="click", node=harness.game.simulation.game.rope.id)


def brought(harness, client):
    return harness.game.simulation.players[client.id].brought


def test_each_kind_of_leaderboard_keeps_its_own_of_a_matchs_values():
    _, _, ann, bob = started("Ann", "Bob", leaderboards=BOARDS)
    for board in BOARDS:
        for value in 0.1, 7, -2.004:
            ann.player.record(board.key, value)
    assert (ann.recorded, bob.recorded) == ({"highest": 7, "lowest": -2, "sum": 5.1}, {})


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [("lowst", 1, "Did you mean 'lowest'"), ("sum", "3", "a number"), ("sum", 1e10, "within")],
)
def test_a_wrong_value_for_a_leaderboard_raises_on_that_line(key, value, message):
    _, _, ann = started("Ann", leaderboards=BOARDS)
    with pytest.raises(ValueError, match=message):
        ann.player.record(key, value)


@pytest.mark.parametrize(
    "arguments", [("Lap time", "Lap"), ("wins", "Wins"), ("lap", ""), ("lap", "Lap", "fastest")]
)
def test_a_wrong_leaderboard_raises_where_it_is_declared(arguments):
    with pytest.raises(ValueError, match="leaderboard"):
        Leaderboard(*arguments)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("é" * 1000, "2,000 bytes"),
        ({1, 2}, "only JSON"),
        (float("nan"), "only JSON"),
        ({1: "one"}, "must be text"),
        ([[[[[[[[[]]]]]]]]], "8 deep"),
    ],
)
def test_what_cannot_be_saved_raises_on_that_line_and_changes_nothing(value, message):
    _, _, ann = started("Ann")
    with pytest.raises(ValueError, match=message):
        ann.player.saved["it"] = value
    assert ann.saved == {}


@pytest.mark.parametrize("then", [lambda it: it.game.finish(), lambda it: it.advance(1)])
def test_a_mistake_deeper_inside_is_raised_soon_and_costs_no_result(then):
    driver, _, ann = started("Ann")
    ann.player.saved["items"] = []
    ann.player.saved["items"].append(object())
    with pytest.raises(ValueError, match="only JSON"):
        then(driver)
    assert [each.saved for each in driver.results] == [None]


def test_a_driver_gives_and_reads_saved_data_and_a_game_may_replace_it():
    def on_start(game):
        for player in game.players:
            player.saved = {**player.saved, "by": f"{player.name}!", "at": (1, 2)}

    with Driver(blank(on_start=on_start)) as driver:
        ann = driver.join("Ann", saved={"coins": 3})
        driver.start()
        driver.restart()
        assert ann.saved == {"coins": 3, "by": "Ann!", "at": [1, 2]}


def test_saved_data_is_right_in_the_next_match_and_after_a_switch_but_not_from_a_warm_up():
    harness = playing(Tug, bots=0)
    ann = bringing(harness, "Ann", tug={"pulls": 10}, other={"hat": "red"})
    assert brought(harness, ann) == {"pulls": 10}
    pull(harness, ann)
    for pulls in 10, 11:
        harness.start()
        assert brought(harness, ann) == {"pulls": pulls}
        pull(harness, ann)
        harness.restore()
        harness.apply(commands.End())
    harness.apply(commands.Configure(MatchConfig(mode="race")))
    harness.restore()
    harness.apply(commands.Configure(MatchConfig(mode="tug")))
    assert brought(harness, ann) == {"pulls": 12}
    assert [each.results[0].board_values["sum pulls"] for each in harness.scorecards] == [100, 100]


def test_someone_who_leaves_keeps_their_progress_whether_or_not_they_come_back():
    harness = playing(Tug, bots=0)
    ann, _ = bringing(harness, "Ann", tug={"pulls": 10}), harness.join("Bob")
    harness.start()
    for _ in range(2):
        pull(harness, ann)
        ann.leave()
        harness.step()
        ann = bringing(harness, "Ann", tug={"pulls": 10})
    ann.leave()
    harness.apply(commands.End())
    result = harness.scorecards[0].results[0]
    assert (result.saved.after, result.board_values["sum pulls"]) == ('{"pulls":12}', 200)


def test_a_public_lobby_keeps_nothing_that_was_saved_in_other_games():
    harness = LobbyHarness("race", public=True)
    assert bringing(harness, "Ann", tug={"pulls": 10}).member.person.saved == {}


def test_an_answer_from_the_database_that_comes_after_the_start_changes_nothing():
    harness = playing(Tug, bots=0)
    ann = bringing(harness, "Ann")
    assert harness.lobby.saved_request() is None
    harness.apply(commands.Start())
    answer = commands.UpdateSaved(harness.lobby.saved_request(), {"Ann": '{"pulls":5}'})
    harness.apply(answer)
    harness.start()
    pull(harness, ann)
    harness.apply(commands.End())
    harness.apply(answer)
    harness.apply(commands.Start())
    harness.apply(answer)
    assert brought(harness, ann) == {"pulls": 6}
    assert ann.member.person.saved == {"tug": '{"pulls":6}'}


@pytest.mark.parametrize(
    ("before", "meanwhile", "after", "kept"),
    [
        ({"a": 1}, {"a": 1, "b": 2}, {"c": 3}, {"b": 2, "c": 3}),
        ({"hat": "red"}, {"hat": "tan"}, {"hat": "blue"}, {"hat": "tan"}),
        ({"best": 5}, {"best": 1000}, {"best": 6}, {"best": 1000}),
        ({}, {"best": 2}, {"best": 40}, {"best": 40}),
        ({"lap": 50}, {"lap": 45}, {"lap": 40}, {"lap": 40}),
        ({"coins": 9}, {"coins": 12}, {"coins": 0, "n": 1}, {"coins": 12, "n": 1}),
        ({"coins": 9}, {"coins": 2}, {"coins": 9, "n": 1}, {"coins": 2, "n": 1}),
        ({}, {"a": "a" * 1500}, {"b": "b" * 1500}, {"a": "a" * 1500}),
    ],
)
def test_two_matches_at_once_both_keep_what_they_can(before, meanwhile, after, kept):
    change = SavedChange(encode_saved(before), encode_saved(after))
    assert decode_saved(with_change(encode_saved(meanwhile), change, ())) == kept


@pytest.mark.parametrize(("first", "second"), [(30, 40), (40, 30)])
def test_leaderboards_say_which_of_two_first_values_is_better(first, second):
    boards = Leaderboard("lap", "Lap", "lowest"), Leaderboard("coins", "Coins")
    meanwhile, after = (dict.fromkeys(("lap", "coins", "best"), it) for it in (first, second))
    kept = with_change(encode_saved(meanwhile), SavedChange("", encode_saved(after)), boards)
    assert decode_saved(kept) == {"lap": 30, "coins": 40, "best": first}
