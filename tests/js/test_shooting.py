"""The shells that a player's browser draws, beside those that the server fires."""

from itertools import cycle
from random import Random

import pytest

from engine.game import frames_for
from engine.scene import Gun, Shape, Sprite
from tests.engine.scene.blank import viewable

DELAY = 5  # ticks
WALL = 75


class Shooter:
    def __init__(self, reload=0.33, on_fire=None, **shell):
        self.driver, game, self.ann = viewable("Ann")
        wall = game.world.add(Shape.rect(WALL, 40, 9, 20))
        options = {"reach": 45, "solid": wall, "sound": "pop", "sparks": "red"}
        self.gun, self.other_gun = (
            game.world.add(Gun(Sprite("shell", **shell), 41, **options)) for _ in range(2)
        )
        self.fired = 0

        def count(player):
            self.fired += 1
            if on_fire:
                on_fire(self)

        self.tank = game.world.add(Sprite("tank", 50, 50))
        self.body = self.ann.player.control(self.tank, gun=self.gun, reload=reload, on_fire=count)
        self.driver.advance(0.1)
        self.input = {"held": False, "presses": 0, "aim": 0}
        self.ticks, self.places = [], []
        self._note(self.driver.match.keyframe(self.ann.id))

    def tick(self, held=False, aim=None):
        if aim is not None:
            self.ann.aim(aim)
            self.input["aim"] = aim
        if held != self.input["held"]:
            (self.ann.hold if held else self.ann.release)("Fire")
            self.input |= {"held": held, "presses": self.input["presses"] + held}
        self.driver.match.step()
        self._note(b"".join(frames_for(self.ann.id, self.driver.match.frames())))
        self.places.append([(each.x, each.y) for each in self.gun.flying])

    def _note(self, frame):
        control = self.driver.match.recap(self.ann.id)[0]["body"]
        self.ticks.append({"frame": frame.hex(), "control": control, **self.input})

    def in_browser(self, run_js):
        for _ in range(40):
            self.tick()
        return run_js("shooting", "play", self.ticks, self.driver.match.step_rate, DELAY)


def played(ticks, what):
    return [it["place"] for each in ticks for it in each["played"] if what in it]


@pytest.mark.parametrize(("seed", "reload"), [(1, 0.3317), (2, 0.6213), (3, 0.1311), (4, 0)])
def test_each_shell_is_drawn_once_and_where_the_servers_is_at_that_moment(run_js, seed, reload):
    """No sum of these reloads ends on a tick, where rounding would decide."""
    shooter, rng = Shooter(reload), Random(seed)
    for _ in range(200):
        shooter.tick(shooter.input["held"] != (rng.random() < 0.3), rng.choice([0, 10, 135, 250]))
    ticks = shooter.in_browser(run_js)
    for tick, places in zip(ticks, shooter.places, strict=True):
        assert len(tick["places"]) == len(places)
        assert all(pytest.approx(list(each), abs=0.05) in tick["places"] for each in places)
    assert len(played(ticks, "sound")) == shooter.fired > 10


def swap(it):
    it.body.gun = it.other_gun if it.body.gun is it.gun else it.gun


@pytest.mark.parametrize(
    "on_fire",
    [
        None,
        swap,
        lambda it: setattr(it.body, "gun", None),
        lambda it: it.tank.move_by(-1, 0),
        lambda it: it.ann.player.control(None),
    ],
)
def test_whatever_on_fire_does_a_shot_sounds_at_the_press_and_sparks_at_the_wall(run_js, on_fire):
    shooter = Shooter(on_fire=on_fire)
    shooter.tick(held=True)
    ticks = shooter.in_browser(run_js)
    assert played(ticks, "sound") == played(ticks[:1], "sound") == [[50, 50]]
    assert played(ticks, "sparks") == [pytest.approx([WALL, 50], abs=0.05)]
    assert [len(each["places"]) for each in ticks] == list(map(len, shooter.places))


@pytest.mark.parametrize("aim", [20, 180])
def test_a_shell_that_is_predicted_the_wrong_way_ends_on_the_servers_course(run_js, aim):
    shooter = Shooter()
    shooter.tick(held=True, aim=90)
    shooter.ticks[-1]["aim"] += aim
    ticks = shooter.in_browser(run_js)
    assert len(played(ticks, "sound")) == max(len(each["places"]) for each in ticks) == 1
    assert ticks[15]["places"] == [pytest.approx(list(shooter.places[15][0]), abs=0.05)]


def test_taps_that_the_server_hears_a_little_differently_are_not_all_doubled(run_js):
    """The browser takes each second tap for early enough to count, and the server does not."""
    shooter, taps = Shooter(reload=0.26), cycle([True, False, False])
    for _ in range(300):
        shooter.tick(next(taps), 90)
    for tick in shooter.ticks:
        tick["control"] = tick["control"] | {"gun": tick["control"]["gun"] | {"reload": 0.24}}
    sounds = played(shooter.in_browser(run_js), "sound")
    assert len(sounds) == pytest.approx(shooter.fired, abs=1)


def test_a_new_body_does_not_wait_for_the_last_ones_reload(run_js):
    shooter = Shooter(reload=100)
    for held in True, False:
        shooter.tick(held)
    shooter.ann.player.control(shooter.tank.parent.add(Sprite("tank", 40, 50)), gun=shooter.gun)
    for tick in range(20):
        shooter.tick(held=tick == 19)
    assert played(shooter.in_browser(run_js)[21:22], "sound") == [[40, 50]]


def test_a_shell_that_the_server_does_not_fire_is_taken_back(run_js):
    shooter = Shooter()
    shooter.body.gun = None
    shooter.ann.steer(0, 1)  # so that frames come
    shooter.tick(held=True, aim=180)
    ticks = shooter.in_browser(run_js)
    assert ticks[DELAY]["places"]
    assert not any(each["places"] for each in ticks[2 * DELAY + 1 :])  # its reach takes far longer


def test_a_shell_that_not_everyone_may_see_is_not_described():
    assert Shooter().ticks[0]["control"]["gun"]["fields"]["key"] == "shell"
    assert Shooter(audience=[]).ticks[0]["control"]["gun"] is None
