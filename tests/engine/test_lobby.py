import dataclasses
import gc
import json
import weakref

import pytest

from engine import catalog, hosting
from engine.plan import Plan
from engine.refusals import Refusal
from engine.replay import Kind, read_replay, with_names
from tests.support.refusals import refused
from tests.support.table import Table


def finish(table):
    table.start()
    table.run_until(lambda: table.lobby.phase == "FINISHED")


def test_a_public_lobby_starts_after_a_countdown_and_takes_late_joiners():
    table = Table(public=True)
    ada = table.join("Ada")
    assert (ada.lobby["phase"], ada.lobby["startsIn"]) == ("WAITING", 5)
    table.run(5)
    assert ada.lobby["phase"] == "ACTIVE"
    late = table.join("Bob")
    assert late.view.orbs == ada.view.orbs != {}


def test_a_private_lobby_waits_for_its_host_and_players_can_move_meanwhile():
    table = Table()
    ada = table.join("Ada")
    before = ada.view.players[ada.id].y
    ada.steer(0, 1 if before < 500 else -1)
    table.run(60)
    assert ada.lobby["phase"] == "WAITING"
    assert abs(ada.view.players[ada.id].y - before) > 400


def test_a_match_is_reported_once_however_often_it_is_ended():
    table = Table(timeLimit=10)
    ada = table.join("Ada")
    table.start()
    table.skip(9)
    assert table.reports == []
    table.skip(1)
    table.lobby.finish()
    table.lobby.close(Refusal("GAME_NOT_ACTIVE"))
    table.show()
    assert [(each.outcome, each.seconds) for each in table.reports] == [("finished", 10)]
    assert table.reports[0].results[0].identity == "identity of Ada"
    assert ada.unseated == "GAME_NOT_ACTIVE"


def test_the_same_seats_and_anyone_who_came_on_the_results_go_on_to_the_next_match():
    table = Table(public=True, timeLimit=10, bots=0)
    ada = table.join("Ada")
    finish(table)
    bob = table.join("Bob")
    assert [row["name"] for row in bob.lobby["results"]["standings"]] == ["Ada"]
    assert bob.id not in bob.view.players
    table.run(bob.lobby["startsIn"])
    assert (bob.lobby["phase"], bob.lobby["match"], bob.lobby["results"]) == ("ACTIVE", 2, None)
    assert bob.view.players.keys() == {ada.id, bob.id}
    table.skip(10)
    assert len({report.key for report in table.reports}) == 2


def test_a_match_that_everyone_leaves_is_abandoned_with_no_winner():
    table = Table(public=True)
    ada, watcher = table.join("Ada"), table.watch()
    table.start()
    table.run(5)
    ada.leave()
    table.show()
    (report,) = table.reports
    assert (table.lobby.phase, report.outcome) == ("ABANDONED", "abandoned")
    assert any(result.score for result in report.results)
    assert not any(result.won for result in report.results)
    assert watcher.unseated == "GAME_NOT_ACTIVE"
    with refused("GAME_NOT_ACTIVE"):
        table.join("Bob")
    with refused("GAME_NOT_ACTIVE"):
        ada.resume()


def test_a_lobby_that_nobody_enters_closes_and_a_pinned_one_stays():
    forgotten, pinned = Table(), Table(public=True, pinned=True)
    visitor = pinned.join("Ada")
    pinned.start()
    visitor.leave()
    for table in (forgotten, pinned):
        table.skip(15)
    assert (forgotten.lobby.phase, pinned.lobby.phase) == ("ABANDONED", "WAITING")
    assert [report.outcome for report in pinned.reports] == ["abandoned"]
    assert forgotten.reports == []


def test_only_public_matches_on_a_ranked_plan_are_ranked():
    tables = [Table(public=public, timeLimit=10) for public in (True, False)]
    for table in tables:
        table.join("Ada")
        finish(table)
    assert [table.reports[0].ranked for table in tables] == [True, False]


def test_a_changed_preset_applies_from_the_next_match():
    table = Table(public=True, timeLimit=10)
    ada = table.join("Ada")
    table.start()
    changed = Plan(mode="race", preset="race", revision=2, values={"speed": 100})
    table.lobby.follow_site({"race": changed}, maintenance=False)
    table.run(1)
    assert ada.rules["speed"] == 260
    table.run_until(lambda: ada.lobby["match"] == 2)
    assert (ada.rules["speed"], ada.rules["timeLimit"]) == (100, 10)


def test_maintenance_lets_a_match_finish_and_starts_no_other():
    table = Table(public=True, timeLimit=10)
    ada = table.join("Ada")
    table.start()
    table.lobby.follow_site({}, maintenance=True)
    table.run(60)
    assert (len(table.reports), ada.lobby["phase"], ada.lobby["startsIn"]) == (1, "WAITING", None)
    assert ada.heard("notice")[0]["kind"] == "maintenance"
    table.lobby.follow_site({}, maintenance=False)
    table.run(4)
    assert ada.lobby["phase"] == "ACTIVE"


def test_a_lobby_starts_over_when_its_game_is_registered_again(monkeypatch):
    table = Table()
    ada = table.join("Ada")
    table.start()
    monkeypatch.setitem(
        catalog._modes, "race", dataclasses.replace(catalog.mode("race"), title="2")
    )
    table.lobby.follow_site({}, maintenance=False)
    table.show()
    assert (ada.lobby["title"], ada.lobby["phase"]) == ("2", "WAITING")


def test_a_lobby_in_which_nothing_happens_keeps_the_same_checkpoint():
    table = Table()
    table.join("Ada")
    before = table.lobby.checkpoint()
    table.run(5)
    assert table.lobby.checkpoint() == before


def taped(table):
    assert [tape.last for tape in table.tapes[-2:]] == [False, True]
    data = b""
    for tape in table.tapes:
        assert tape.offset == len(data)
        data += tape.data
    return data


def test_a_replay_shows_the_match_to_its_end_even_across_a_restore():
    table = Table(bots=3)
    ada, bob = table.join("Ada"), table.join("Bob")
    hosting.kick(table.lobby, bob.id)
    table.start()
    table.run(2)
    table.restore()
    table.run_until(lambda: table.lobby.phase == "FINISHED")
    replay, view, events = taped(table), None, []
    for kind, _, data in read_replay(replay):
        if kind == Kind.TEXT:
            events.append(event := json.loads(data))
            view = catalog.view("race", event["rules"]) if event["type"] == "state" else view
            view.hear(event)
        else:
            view.apply(data, kind == Kind.KEYFRAME)
    assert (view.players, view.orbs) == (ada.view.players, {})
    assert events[-1]["results"] == ada.lobby["results"]
    assert b"Bob" not in replay


def test_a_replay_is_served_under_todays_names():
    table = Table(timeLimit=10)
    ada, bob = table.join("Ada"), table.join("Bob")
    finish(table)
    replay = taped(table)
    assert with_names(replay, {ada.id: "Ada"}) == replay
    renamed = with_names(replay, {ada.id: "Former player", bob.id: "Bob"})
    assert renamed.replace(b"Former player", b"Ada").count(b"Ada") == replay.count(b"Ada") == 2
    assert b"Ada" not in renamed
    assert len(list(read_replay(renamed))) == len(list(read_replay(replay)))


def test_a_replay_stops_growing_at_its_limit(monkeypatch):
    monkeypatch.setattr("engine.broadcast.MAX_REPLAY_BYTES", 2000)
    table = Table(bots=3)
    table.join("Ada")
    finish(table)
    assert 2000 <= len(taped(table)) < 2200


@pytest.mark.parametrize("mode", ["race", "arena-split"])
def test_an_old_world_is_freed_without_waiting_for_the_cycle_collector(mode):
    table = Table(mode)
    table.join("Ada")
    table.start()
    game = weakref.ref(table.game)
    gc.disable()
    try:
        table.lobby.next_match()
        assert game() is None
    finally:
        gc.enable()


def test_a_waiting_room_stands_still_while_its_only_person_is_away():
    table = Table("arena")
    table.join("Ada").drop()
    before = table.lobby.checkpoint()
    table.run(1)
    assert table.lobby.checkpoint() == before
