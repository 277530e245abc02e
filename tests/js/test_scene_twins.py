from random import Random

import pytest

from engine.game import frames_for
from engine.scene import Gun, Shape, Sprite
from engine.scene.pose import EASES, SCALE
from tests.engine.scene.blank import viewable
from tests.engine.scene.random_scenes import RandomScene, assert_matches


def played(seed, ticks):
    """The first player's frames, and the truth after each."""
    scene = RandomScene(seed)
    own = [each for each in scene.play(ticks) if each[0] == scene.players[0].id]
    return [(frame.hex(), keyframe) for _, frame, keyframe, _ in own], [each[3] for each in own]


@pytest.mark.parametrize("seed", [10, 11])
def test_the_browser_has_exactly_what_it_may_see_whatever_is_done_to_a_scene(run_js, seed):
    steps, truths = played(seed, 250)
    for got, truth in zip(run_js("scene", "decode", steps), truths, strict=True):
        assert_matches(got, truth)


def test_the_browser_refuses_damaged_frames_and_never_hangs_on_one(run_js):
    (steps, _), rng, damaged = played(0, 40), Random(0), []
    for _ in range(1000):
        frame, keyframe = steps[after := rng.randrange(len(steps))]
        data = bytearray.fromhex(frame or "00")
        data[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
        damaged.append((after, (data.hex(), keyframe)))
    assert run_js("scene", "refusals", steps, damaged) > 200


def test_between_frames_a_sprite_glides_turns_the_short_way_and_jumps_when_it_goes_far(run_js):
    driver, game, ann = viewable("Ann")
    sprite, steps = game.world.add(Sprite("pic", 10, 10, angle=170)), []
    game._scene_graph.poses.glide(sprite.pose_row, SCALE, 2, 5, EASES.index("in"))
    for sprite.x, sprite.angle in (10, 170), (12, -170), (80, -170):
        driver.match.step()
        ((frame, _),) = driver.match.frames()
        steps.append((frame.hex(), False) if steps else (driver.match.keyframe(ann.id).hex(), True))
    poses = run_js("scene", "poses", steps, sprite.id, [0.5, 1.5, 2])
    assert [(each["x"], each["angle"]) for each in poses] == [(11, 180), (12, -170), (80, -170)]
    assert [each["scale"] for each in poses] == pytest.approx([1.09, 1.25, 1.36])


def test_a_shell_sounds_only_where_it_is_fired_and_sparks_only_where_it_is_stopped(run_js):
    driver, game, ann = viewable("Ann", world_size=(400, 100))
    bob, wall = driver.join("Bob"), game.world.add(Shape.rect(80, 40, 2, 20))
    gun = game.world.add(Gun(Sprite("shell"), 40, solid=wall, sound="pop", sparks="red"))
    ann.player.control(game.world.add(Sprite("tank", 20, 50)), gun=gun)
    bob.player.control(game.world.add(Sprite("tank", 170, 50, angle=180)), gun=gun)
    driver.flush()
    steps = [(driver.match.keyframe(ann.id).hex(), True)]
    for shooter, angle in (ann, 0), (bob, 180), (ann, 0), (ann, 330):
        shooter.aim(angle)
        shooter.press("Fire")
        for _ in range(70):
            driver.match.step()
            frames = frames_for(ann.id, driver.match.frames())
            steps.append((b"".join(frames).hex(), False))
    played = run_js("scene", "shots", steps)
    assert [(it.get("sound", "sparks"), round(it["place"][0], -1)) for it in played] == [
        *(("pop", 20), ("sparks", 80), ("sparks", 80)),
        *(("pop", 20), ("sparks", 80), ("pop", 20)),
    ]


@pytest.mark.parametrize("heading", [(0, 0), (1, 0.3)])
def test_a_browser_knows_its_players_shells_from_others_of_the_same_gun(run_js, heading):
    driver, game, ann = viewable("Ann")
    bob, gun = driver.join("Bob"), game.world.add(Gun(Sprite("shell"), 40, reach=10))
    for seat, y in (ann, 40), (bob, 41):
        seat.player.control(game.world.add(Sprite("tank", 20, y)), speed=7, gun=gun)
        seat.steer(*heading)
    driver.flush()
    steps, own = [(driver.match.keyframe(ann.id).hex(), True)], []
    for shooter in ann, bob, ann, ann, bob, ann:
        shooter.press("Fire")
        for tick in range(9):
            driver.match.step()
            steps.append((b"".join(frames_for(ann.id, driver.match.frames())).hex(), False))
            own += [it.id for it in gun.flying if shooter is ann and not tick]
    assert len(own) == 4
    assert run_js("scene", "ownShells", steps, driver.match.recap(ann.id)[0]["body"]) == own
