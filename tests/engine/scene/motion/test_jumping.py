import pytest

from engine.scene import Shape, Sprite
from tests.engine.scene.motion.field import Field

STANDING = 78  # the middle of a body of size 4, on the floor


def platform(x=20, rate=30, **control):
    """A floor at y = 80, which ends at x = 50."""
    field = Field(x, 70, rate=rate, **{"gravity": 300, "jump": 20, "speed": 30, **control})
    field.walls.add(Shape.rect(0, 80, 50, 20))
    field.driver.advance(1)
    return field


def highest(field, ticks=60):
    return min(field.step()[1] for _ in range(ticks))


def test_holding_up_neither_slows_a_run_nor_turns_the_aim():
    field = Field(10, 97, speed=20, gravity=300, jump=10)
    assert field.run(1, -1, 2)[0] == pytest.approx(50, abs=0.1)
    field.run(0, -1, 1)
    assert field.ann.player.aim == 0


def test_it_falls_to_the_ground_and_steering_cannot_lift_it():
    field = platform()
    assert field.body.on_ground
    assert field.run(0, -1, 1) == pytest.approx((20, STANDING), abs=0.01)
    assert field.run(1, 0, 0.5) == pytest.approx((35, STANDING), abs=0.01)
    assert field.body.on_ground


@pytest.mark.parametrize("rate", [10, 20, 30, 60])
def test_a_held_jump_is_as_high_at_any_tick_rate_and_does_not_repeat(rate):
    field = platform(rate=rate)
    field.ann.hold("Jump")
    field.step()
    assert not field.body.on_ground
    assert STANDING - highest(field) == pytest.approx(20, abs=0.2)
    assert highest(field) == pytest.approx(STANDING, abs=0.01)


def test_a_tap_is_a_low_hop():
    field = platform()
    field.ann.press("Jump")
    assert STANDING - highest(field) == pytest.approx(20 / 3, abs=0.3)


def test_there_is_no_second_jump_in_the_air():
    field = platform()
    field.ann.hold("Jump")
    field.step()
    field.ann.press("Jump")
    assert STANDING - highest(field) == pytest.approx(20, abs=0.2)


@pytest.mark.parametrize(("ticks", "jumps"), [(1, True), (5, False)])
def test_a_jump_still_works_just_after_a_ledge(ticks, jumps):
    field = platform(48)
    field.ann.steer(1, 0)
    while field.body.on_ground:
        field.step()
    highest(field, ticks)
    field.ann.hold("Jump")
    assert (highest(field, 10) < 70) == jumps


@pytest.mark.parametrize(("above", "jumps"), [(5, True), (30, False)])
def test_a_jump_pressed_just_before_landing_counts(above, jumps):
    field = platform()
    field.node.y = 10
    while field.step()[1] < STANDING - above - 2:
        pass
    field.ann.hold("Jump")
    highest(field, 9)
    assert (highest(field, 10) < 70) == jumps


@pytest.mark.parametrize(("edge", "passes"), [(21.7, True), (20, False)])
def test_a_head_slips_past_the_corner_of_a_ceiling_and_bumps_on_the_rest(edge, passes):
    field = platform()
    field.walls.add(Shape.rect(edge, 66, 20, 2))
    field.ann.hold("Jump")
    assert (highest(field) < 69.9) == passes


def test_a_body_that_is_wedged_between_two_circles_can_jump_out():
    field = platform()
    for x in 10, 30:
        field.walls.add(Shape.circle(x, 50, 8.2))
    field.node.y = 30
    assert 40 < field.run(0, 0, 1)[1] < 50
    field.ann.hold("Jump")
    assert highest(field) < 35


def test_a_rising_platform_lifts_it():
    field = platform()
    lift = field.walls.add(Sprite("crate", 20, 86, size=10, collider="box"))
    for _ in range(60):
        lift.y -= 0.5
        field.step()
    assert (field.at, field.body.on_ground) == (pytest.approx((20, 49), abs=0.01), True)


def test_a_spring_throws_it_as_high_with_no_button_held():
    field = platform()
    field.body.push(0, -120)
    assert STANDING - highest(field) == pytest.approx(120**2 / 600, abs=0.2)


def test_with_gravity_it_faces_left_or_right():
    field = platform(face=True)
    field.run(-1, 1, 0.1)
    assert field.node.angle == 180
