"""The shells that a browser predicts, beside those that the server then fires."""

from random import Random

import pytest

from engine.game import frames_for
from engine.scene import Gun, Shape, Sprite
from tests.engine.scene.blank import viewable

DELAY = 5  # ticks


class Shooter:
    def __init__(self, reload=0.33, **shell):
        self.driver, game, self.ann = viewable("Ann")
        wall = game.world.add(Shape.rect(61, 45, 2, 10))
        options = {"reach": 45, "solid": wall, "sound": "pop", "sparks": "red"}
        self.gun = game.world.add(Gun(Sprite("shell", **shell), 40, **options))
        tank = game.world.add(Sprite("tank", 50, 50))
        self.body = self.ann.player.control(tank, gun=self.gun, reload=reload)
        self.driver.advance(0.1)
        self.control = self.driver.match.recap(self.ann.id)[0]["body"]
        self.steps = [(self.driver.match.keyframe(self.ann.id).hex(), True)]
        self.triggers, self.places = [], []
        self.held, self.presses, self.aim = False, 0, 0

    def tick(self, held=False, aim=None):
        if aim is not None:
            self.ann.aim(aim)
            self.aim = aim
        if held != self.held:
            (self.ann.hold if held else self.ann.release)("Fire")
            self.held, self.presses = held, self.presses + held
        self.triggers.append({"held": held, "presses": self.presses, "aim": self.aim})
        match = self.driver.match
        match.step()
        self.steps.append((b"".join(frames_for(self.ann.id, match.frames())).hex(), False))
        self.places.append(sorted([each.x, each.y] for each in self.gun.flying))

    def predicted(self, run_js):
        for _ in range(40):
            self.tick()
        rate = self.driver.match.step_rate
        return run_js("scene", "ownGun", self.steps, self.control, rate, DELAY, self.triggers)


def count(ticks, name):
    return sum(len(each[name]) for each in ticks)


@pytest.mark.parametrize(("seed", "reload"), [(1, 0.3317), (2, 0.6213), (3, 0.1311), (4, 0)])
def test_each_shell_is_drawn_where_the_servers_is_before_any_frame_has_it(run_js, seed, reload):
    """No sum of these reloads ends on a tick, where rounding would decide."""
    shooter, rng = Shooter(reload), Random(seed)
    for _ in range(200):
        shooter.tick(shooter.held != (rng.random() < 0.3), rng.choice([0, 10, 90, 135, 250]))
    ticks = shooter.predicted(run_js)
    for tick, places in zip(ticks, shooter.places, strict=True):
        assert sorted([round(x, 3), round(y, 3)] for x, y in tick["places"]) == sorted(
            [round(x, 3), round(y, 3)] for x, y in places
        )
    assert count(ticks, "confirmed") == count(ticks, "fired") == count(ticks, "ended") > 10


def test_a_shot_sounds_at_the_press_and_sparks_where_it_is_seen_to_stop(run_js):
    shooter = Shooter()
    shooter.tick(held=True)
    ticks = shooter.predicted(run_js)
    assert ticks[0]["played"][0]["sound"] == "pop"
    (sparks,) = (it for each in ticks[1:] for it in each["played"])
    assert sparks["place"] == pytest.approx([61, 50], abs=0.01)


def test_a_shell_that_the_server_does_not_fire_is_taken_back(run_js):
    shooter = Shooter()
    shooter.body.gun = None
    shooter.tick(held=True, aim=180)
    ticks = shooter.predicted(run_js)
    assert ticks[DELAY]["places"]
    assert not any(each["places"] for each in ticks[2 * DELAY + 1 :])  # its reach takes far longer


def test_a_shell_that_not_everyone_may_see_is_not_described():
    assert Shooter().control["gun"]["fields"]["key"] == "shell"
    assert Shooter(audience=[]).control["gun"] is None
