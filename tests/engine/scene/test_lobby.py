"""Scenes in a real lobby: checkpoints, spectators and replays."""

from itertools import count
from random import Random

import pytest

from engine.catalog import Catalog
from engine.game import History
from engine.lobby import Lobby, commands
from engine.refusals import Refusal
from engine.scene import NotRepeatable, Text
from engine.scene.games.impostor import Impostor
from engine.scene.games.maze import Maze
from engine.scene.modes import scene_mode
from engine.scene.runtime.frame_format import CLICK
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.squish.encoding import wide
from tests.engine.scene.blank import blank
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def playing(kind, **settings):
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(kind, "first")))
    return LobbyHarness(kind.name, catalog=catalog, **settings)


def play_at_random(client, rng):
    client.steer(rng.uniform(-1, 1), rng.uniform(-1, 1))
    for number, entry in sorted(client.view.entries.items()):
        if entry.flags & CLICK and rng.random() < 0.3:
            client.act(do="click", node=number)
        elif "maxLength" in entry.extras and rng.random() < 0.5:
            client.act(do="type", node=number, text=f"clue {rng.random()}")


@pytest.mark.parametrize("kind", [Maze, Impostor])
def test_a_match_that_is_restored_again_and_again_goes_as_one_that_is_not(kind):
    def play(restoring):
        harness, rng, seen = playing(kind, rounds=2, seconds=20), Random(3), []
        clients = [harness.join(name) for name in ("Ann", "Bob", "Cy", "Di")]
        for turn in range(1000):
            if turn == 3:
                harness.start()
            if turn == 12:
                clients.pop().leave()
                clients.append(harness.join("Ed"))
            for client in clients:
                play_at_random(client, rng)
            harness.skip(0.5)
            if restoring and turn % 29 == 4:
                harness.restore()
            seen.append([client.view.nodes for client in clients])
            if harness.scorecards:
                return seen, harness.scorecards
        raise AssertionError("the match never ended")

    assert play(restoring=True) == play(restoring=False)


def test_a_match_is_not_restored_on_other_source_or_to_another_state():
    harness = playing(blank())
    harness.join("Ann")
    harness.start()
    saved, settings = harness.game.checkpoint(), harness.core.match.settings
    for loaded, cause in (
        (LoadedGame(blank(), "second"), "source"),
        (LoadedGame(blank(setup=lambda game: game.random.random()), "first"), "same state"),
        (LoadedGame(blank(setup=lambda game: game.after(9, print)), "first"), "same state"),
    ):
        with pytest.raises(NotRepeatable, match=cause):
            scene_mode(loaded).create(harness.core.match, settings, saved)


def test_a_checkpoint_leaves_out_the_log_that_was_taken_and_needs_all_of_it_back():
    harness = playing(blank(steered=True))
    ann, log, sizes = harness.join("Ann"), [], []
    assert harness.lobby.take_log() is None  # a warm-up's is not kept
    harness.start()
    for turn in range(100):
        ann.steer(turn % 2, 1)
        harness.step()
        log.append(harness.lobby.take_log().data)
        sizes.append(len(harness.game.checkpoint()))
    assert max(sizes) - min(sizes) < 8
    saved = harness.lobby.checkpoint(), harness.lobby.now, harness.catalog
    assert Lobby.restore(*saved, History(None, log)).checkpoint() == saved[0]
    with pytest.raises(NotRepeatable, match="missing"):
        Lobby.restore(*saved, History(None, log[:-1]))


def test_a_warm_up_is_started_again_with_who_is_away_and_what_is_held():
    outside = count()
    harness = playing(
        blank(steered=True, setup=lambda game: game.root.add(Text(next(outside), 5, 5)))
    )
    ann, bob = harness.join("Ann"), harness.join("Bob")
    ann.steer(1, 0)
    bob.drop()
    saved = harness.game.checkpoint()
    harness.skip(5)
    assert harness.game.checkpoint() == saved
    harness.restore()
    assert (harness.game.simulation.clock.tick, ann.view.texts) == (0, ["1"])
    harness.start()
    carried = [(each.away, each.direction) for each in harness.game.simulation.game.players]
    assert carried == [(False, (1, 0)), (True, (0, 0))]


def test_neither_a_follower_nor_a_replay_gets_a_private_node():
    def on_start(game):
        game.root.add(Text("for all", 5, 5))
        game.root.add(Text("for Ann", 5, 5, audience=game.players[0]))
        game.root.add(Text("for players", 5, 5, audience=game.players))
        game.after(1, game.finish)

    harness = playing(blank(on_start=on_start))
    ann, spectator = harness.join("Ann"), harness.watch()
    harness.game.watch(spectator.id, ann.id)
    harness.start()
    harness.run_until(lambda: harness.scorecards)
    assert (len(ann.view.texts), spectator.view.texts) == (3, ["for all"])
    for seen in b"".join(it.data for it in harness.replay_chunks), b"".join(spectator.payloads):
        assert [wide(text) in seen for text in ann.view.texts] == [True, False, False]


def test_a_rename_reaches_the_game_and_survives_a_restore():
    harness = playing(Impostor)
    _, bob, _ = (harness.join(name) for name in ("Ann", "Bob", "Cy"))
    harness.start()
    harness.apply(commands.UpdateProfile(["identity of Ann"], "Anna", 0, account=False, revision=1))
    harness.run(1)
    harness.restore()
    assert ("Anna" in bob.view.texts, "Ann" in bob.view.texts) == (True, False)


def test_a_game_hears_nothing_of_a_reload_and_is_told_of_an_absence():
    seen = set()
    harness = playing(blank(on_tick=lambda game: seen.add(game.players[0].away)))
    ann, _ = harness.join("Ann"), harness.join("Bob")
    harness.start()
    ann.drop()
    harness.run(5)
    ann = ann.resume()
    ann = ann.resume()
    harness.run(10)
    assert seen == {False}
    ann.drop()
    harness.run(9)
    assert seen == {False, True}


def test_someone_who_leaves_and_comes_back_keeps_their_score_through_a_restore():
    def on_start(game):
        game.players[1].score = 4

    harness = playing(blank(on_start=on_start))
    _, bob = harness.join("Ann"), harness.join("Bob")
    harness.start()
    bob.leave()
    harness.join("Bob")
    harness.restore()
    assert [(each.player, each.score) for each in harness.game.scores()] == [(1, 0), (bob.id, 4)]


def test_a_restore_repeats_what_was_typed_whatever_has_been_blocked_since():
    def setup(game):
        game.lines = []
        game.root.add(Text("", 9, 9, on_input=lambda _, text: game.lines.append(text)))

    def blocking(word):
        def check(text):
            if word in text:
                raise Refusal("BLOCKED_WORD")

        return check

    harness = playing(blank(setup=setup))
    ann = harness.join("Ann")
    harness.start()
    harness.lobby.check_texts_with(blocking("turnip"))
    (field,) = ann.view.entries
    with refused("BLOCKED_WORD"):
        ann.act(do="type", node=field, text="turnip")
    ann.act(do="type", node=field, text="yam")
    harness.lobby.check_texts_with(blocking("yam"))
    harness.restore()
    assert harness.game.simulation.game.lines == ["yam"]
