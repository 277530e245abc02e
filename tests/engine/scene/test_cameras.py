"""Cameras that follow a node or fill any screen, and those of spectators."""

import pytest

from engine.game import RECORDER
from engine.refusals import Refusal
from engine.scene import Shape, Sprite
from engine.scene.runtime.view import SceneView
from tests.engine.scene.blank import viewable

ANY = {"aspect_ratio": None, "world_size": (1000, 1000)}


def on_join(game, player):
    player.body = game.world.add(Sprite("person", 300 * player.id, 500))
    player.camera.follow(player.body)


@pytest.mark.parametrize("screen", [(1920, 1080), (390, 844), (844, 390), (1, 1), (9999, 1)])
def test_every_screen_sees_the_same_area_however_long_it_claims_to_be(screen):
    _, _, ann = viewable("Ann", on_join=on_join, **ANY)
    ann.resize(*screen)
    box = ann.player.camera.box
    assert box.width * box.height == pytest.approx(100 * 100)
    assert box.width / box.height == pytest.approx(min(screen[0] / screen[1], 2.5), abs=0.01)
    assert ann.player.camera.to_world(50, 50) == pytest.approx((300, 500))


def test_a_player_is_sent_what_their_shape_shows_and_can_change_it_only_once_a_second():
    def setup(game):
        game.east, game.south = (
            game.world.add(Sprite("coin", *at)) for at in [(375, 500), (300, 575)]
        )

    driver, game, ann = viewable("Ann", on_join=on_join, setup=setup, **ANY)
    ann.resize(5, 2)
    ann.resize(2, 5)
    driver.advance(0.9)
    assert (ann.sees(game.east), ann.sees(game.south)) == (True, False)
    driver.advance(0.2)
    assert (ann.sees(game.east), ann.sees(game.south)) == (False, True)
    driver.restart()
    assert ann.player.camera.box.height > 150


def test_a_screens_shape_is_carried_from_the_warm_up_into_the_match():
    driver, _, ann = viewable("Ann", on_join=on_join, **ANY)
    ann.resize(2, 1)
    driver.start()
    assert ann.player.camera.box.width == pytest.approx(141.42, abs=0.01)


def test_a_game_with_an_aspect_ratio_ignores_a_shape_and_nonsense_is_refused():
    _, _, ann = viewable("Ann")
    ann.resize(2, 1)
    assert ann.player.camera.box == (0, 0, 100, 100)
    for nonsense in 0, -1, "wide", float("nan"):
        with pytest.raises(Refusal):
            ann.act(do="resize", aspect=nonsense)


def test_a_camera_follows_a_sprite_up_to_the_worlds_edge_and_until_it_looks_elsewhere():
    _, _, ann = viewable("Ann", on_join=on_join, world_size=(1000, 1000))
    camera, body = ann.player.camera, ann.player.body
    body.x = 990
    assert camera.box == (900, 450, 100, 100)
    camera.look_at(100, 100)
    body.x = 500
    assert camera.box == (50, 50, 100, 100)
    with pytest.raises(TypeError, match="a Sprite or a Group"):
        camera.follow(Shape.circle(1, 1, 1))


def test_spectators_see_the_leader_or_whom_they_chose_and_the_replay_sees_the_leader():
    driver, _, ann, bob = viewable("Ann", "Bob", on_join=on_join, **ANY)
    bodies = ann.player.body, bob.player.body
    bob.player.score = 1
    driver.advance(7)
    first, second = driver.watch(), driver.watch()
    driver.match.watch(second.id, ann.id)
    driver.match.watch(RECORDER, None)
    driver.advance(0.1)
    replay = SceneView(driver.match.rules())
    replay.apply(driver.match.keyframe(RECORDER), keyframe=True)
    seen = [[each.sees(body) for body in bodies] for each in (first, second, replay)]
    assert seen == [[False, True], [True, False], [False, True]]
    bob.leave()
    driver.advance(7)
    assert first.sees(ann.player.body)


def test_spectators_see_a_bot_only_while_no_person_can_be_seen():
    driver, game, ann = viewable("Ann", on_join=on_join, bots=1, on_bot_tick=lambda *_: None, **ANY)
    person, bot = (each.body for each in game.players)
    game.players[1].score = 9
    spectator = driver.watch()
    driver.advance(7)
    assert spectator.sees(person)
    person.hide()
    driver.advance(7)
    assert spectator.sees(bot)
    person.show()
    driver.advance(1.1)
    assert spectator.sees(ann.player.body)


def test_a_spectators_camera_never_gives_away_a_node_that_they_are_not_sent():
    driver, game, ann = viewable("Ann", on_join=on_join, **ANY)
    near, far = (game.world.add(Sprite("coin", x, 500)) for x in (300, 900))
    spectator = driver.watch()
    driver.advance(0.1)
    ann.player.body.audience = ann.player
    ann.player.body.x = 900
    driver.advance(7)
    assert (spectator.sees(near), spectator.sees(far)) == (True, False)
    game.spectator_camera.look_at(900, 500)
    driver.advance(0.1)
    assert (spectator.sees(near), spectator.sees(far)) == (False, True)
