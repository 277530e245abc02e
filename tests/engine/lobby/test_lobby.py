import dataclasses
import gc
import json
import weakref

import pytest

from engine.lobby import Lobby, MatchConfig, commands
from engine.lobby.replay import Kind, read_replay
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def finish(harness):
    harness.start()
    harness.run_until(lambda: harness.core.phase == "FINISHED")


def test_a_public_lobby_starts_after_a_countdown_and_takes_late_joiners():
    harness = LobbyHarness(public=True)
    ada = harness.join("Ada")
    assert (ada.lobby["phase"], ada.lobby["startsIn"]) == ("WAITING", 5)
    harness.run(5)
    assert ada.lobby["phase"] == "ACTIVE"
    late = harness.join("Bob")
    assert late.view.orbs == ada.view.orbs != {}


def test_a_private_lobby_waits_for_its_host_and_players_can_move_meanwhile():
    harness = LobbyHarness()
    ada = harness.join("Ada")
    before = ada.view.players[ada.id].y
    ada.steer(0, 1 if before < 500 else -1)
    harness.run(60)
    assert ada.lobby["phase"] == "WAITING"
    assert abs(ada.view.players[ada.id].y - before) > 400


def test_a_match_is_stored_once_however_often_it_is_ended():
    harness = LobbyHarness(timeLimit=10)
    ada = harness.join("Ada")
    harness.start()
    harness.skip(9)
    assert harness.scorecards == []
    harness.skip(1)
    ada.send(commands.End())
    harness.apply(commands.Close())
    harness.show()
    assert [(each.outcome, each.seconds) for each in harness.scorecards] == [("finished", 10)]
    assert harness.scorecards[0].results[0].identity == "identity of Ada"
    assert ada.unseated == "GAME_NOT_ACTIVE"


def test_the_same_seats_and_anyone_who_came_on_the_results_go_on_to_the_next_match():
    harness = LobbyHarness(public=True, timeLimit=10, bots=0)
    ada = harness.join("Ada")
    finish(harness)
    bob = harness.join("Bob")
    assert [row["name"] for row in bob.lobby["results"]["standings"]] == ["Ada"]
    assert bob.id not in bob.view.players
    harness.run(bob.lobby["startsIn"])
    assert (bob.lobby["phase"], bob.lobby["match"], bob.lobby["results"]) == ("ACTIVE", 2, None)
    assert bob.view.players.keys() == {ada.id, bob.id}
    harness.skip(10)
    assert len({scorecard.key for scorecard in harness.scorecards}) == 2


def test_a_match_that_everyone_leaves_is_abandoned_with_no_winner():
    harness = LobbyHarness(public=True)
    ada, spectator = harness.join("Ada"), harness.watch()
    harness.start()
    harness.run(5)
    ada.leave()
    harness.show()
    (scorecard,) = harness.scorecards
    assert (harness.core.phase, scorecard.outcome) == ("ABANDONED", "abandoned")
    assert any(result.score for result in scorecard.results)
    assert not any(result.won for result in scorecard.results)
    assert spectator.unseated == "GAME_NOT_ACTIVE"
    with refused("GAME_NOT_ACTIVE"):
        harness.join("Bob")
    with refused("GAME_NOT_ACTIVE"):
        ada.resume()


def test_a_lobby_that_nobody_enters_closes_and_a_pinned_one_stays():
    forgotten, pinned = LobbyHarness(), LobbyHarness(public=True, pinned=True)
    visitor = pinned.join("Ada")
    pinned.start()
    visitor.leave()
    for harness in (forgotten, pinned):
        harness.skip(15)
    assert (forgotten.core.phase, pinned.core.phase) == ("ABANDONED", "WAITING")
    assert [scorecard.outcome for scorecard in pinned.scorecards] == ["abandoned"]
    assert forgotten.scorecards == []


def test_only_public_matches_on_a_ranked_preset_are_ranked():
    tables = [LobbyHarness(public=public, timeLimit=10) for public in (True, False)]
    for harness in tables:
        harness.join("Ada")
        finish(harness)
    assert [harness.scorecards[0].ranked for harness in tables] == [True, False]


def test_a_changed_preset_applies_from_the_next_match():
    harness = LobbyHarness(public=True, timeLimit=10)
    ada = harness.join("Ada")
    harness.start()
    changed = MatchConfig(mode="race", preset="race", revision=2, values={"speed": 100})
    harness.apply(commands.UpdateSite({"race": changed}, maintenance=False))
    harness.run(1)
    assert ada.rules["speed"] == 260
    harness.run_until(lambda: ada.lobby["match"] == 2)
    assert (ada.rules["speed"], ada.rules["timeLimit"]) == (100, 10)


def test_maintenance_lets_a_match_finish_and_starts_no_other():
    harness = LobbyHarness(public=True, timeLimit=10)
    ada = harness.join("Ada")
    harness.start()
    harness.apply(commands.UpdateSite({}, maintenance=True))
    harness.run(60)
    assert (len(harness.scorecards), ada.lobby["phase"], ada.lobby["startsIn"]) == (
        1,
        "WAITING",
        None,
    )
    assert ada.heard("notice")[0]["kind"] == "maintenance"
    harness.apply(commands.UpdateSite({}, maintenance=False))
    harness.run(4)
    assert ada.lobby["phase"] == "ACTIVE"


def test_a_lobby_starts_over_when_a_draft_replaces_its_game():
    harness = LobbyHarness()
    ada = harness.join("Ada")
    harness.start()
    harness.catalog.add(dataclasses.replace(harness.catalog.mode("race"), title="2", draft=True))
    harness.apply(commands.UpdateSite({}, maintenance=False))
    harness.show()
    assert (ada.lobby["title"], ada.lobby["phase"]) == ("2", "WAITING")


def test_a_lobby_in_which_nothing_happens_keeps_the_same_checkpoint():
    harness = LobbyHarness()
    harness.join("Ada")
    before = harness.lobby.checkpoint()
    harness.run(5)
    assert harness.lobby.checkpoint() == before


def recorded(harness):
    assert [chunk.last for chunk in harness.replay_chunks[-2:]] == [False, True]
    data = b""
    for chunk in harness.replay_chunks:
        assert chunk.offset == len(data)
        data += chunk.data
    return harness.replay()


def test_a_replay_shows_the_match_to_its_end_even_across_a_restore():
    harness = LobbyHarness(bots=3)
    ada, bob = harness.join("Ada"), harness.join("Bob")
    harness.apply(commands.Kick(bob.id))
    harness.start()
    harness.run(2)
    harness.restore()
    harness.run_until(lambda: harness.core.phase == "FINISHED")
    replay, view, events = recorded(harness), None, []
    for kind, _, data in read_replay(replay):
        if kind == Kind.TEXT:
            events.append(event := json.loads(data))
            if event["type"] == "state":
                view = harness.catalog.view("race", event["rules"])
            view.hear(event)
        else:
            view.apply(data, kind == Kind.KEYFRAME)
    assert (view.players, view.orbs) == (ada.view.players, {})
    assert events[-1]["results"] == ada.lobby["results"]
    assert b"Bob" not in replay


@pytest.mark.parametrize("then", [commands.Start(), commands.Close()], ids=repr)
def test_a_replay_is_complete_as_soon_as_its_match_is_ended(then):
    harness = LobbyHarness()
    ada = harness.join("Ada")
    harness.start()
    harness.apply(commands.End())
    *_, (_, _, last_record) = read_replay(recorded(harness))
    harness.apply(then)
    assert json.loads(last_record)["results"] == ada.lobby["results"]


def test_a_replay_is_recorded_without_names_and_served_with_those_that_it_is_given():
    harness = LobbyHarness(timeLimit=10)
    ada, _ = harness.join("Ada"), harness.join("Bob")
    finish(harness)
    assert b"Ada" not in harness.recorded()
    renamed = harness.replay({ada.id: "Eve"})
    assert renamed.count(b"Eve") == 2
    assert renamed.replace(b"Eve", b"Ada") == harness.replay()


def test_a_replay_stops_growing_at_its_limit(monkeypatch):
    monkeypatch.setattr("engine.lobby.updates.MAX_REPLAY_BYTES", 2000)
    harness = LobbyHarness(bots=3)
    harness.join("Ada")
    finish(harness)
    assert 2000 <= len(recorded(harness)) < 2200


@pytest.mark.parametrize("mode", ["race", "arena-split"])
def test_an_old_world_is_freed_without_waiting_for_the_cycle_collector(mode):
    harness = LobbyHarness(mode)
    harness.join("Ada")
    harness.start()
    game = weakref.ref(harness.game)
    gc.disable()
    try:
        harness.core.next_match()
        assert game() is None
    finally:
        gc.enable()


def test_a_waiting_room_stands_still_while_its_only_person_is_away():
    harness = LobbyHarness("arena")
    harness.join("Ada").drop()
    before = harness.lobby.checkpoint()
    harness.run(1)
    assert harness.lobby.checkpoint() == before


def test_a_match_that_ends_straight_after_a_restore_completes_its_replay():
    harness = LobbyHarness()
    ada = harness.join("Ada")
    harness.start()
    harness.lobby = Lobby.restore(harness.lobby.checkpoint(), harness.lobby.now, harness.catalog)
    ada.send(commands.End())
    assert harness.replay_chunks[-1].last
