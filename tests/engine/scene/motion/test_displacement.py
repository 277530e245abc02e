import pytest

from engine.scene import Group, Shape, TileMap
from tests.engine.scene.motion.field import Field


def riding(rate=20, kind="group"):
    """A body that stands in the middle of a platform, whose top is at 40, 60."""
    field = Field(40, 50, rate=rate, gravity=300, jump=20)
    plank = Group(40, 61, Shape.rect(-10, -1, 20, 2))
    lift = field.walls.add(plank if kind == "group" else Shape.rect(30, 60, 20, 2))
    field.driver.advance(1)
    return field, lift


@pytest.mark.parametrize("rate", [10, 60])
@pytest.mark.parametrize(("dx", "dy"), [(30, 0), (-30, 0), (0, 30), (0, -30), (30, 30), (30, -30)])
def test_a_platform_carries_what_stands_on_it(rate, dx, dy):
    field, lift = riding(rate)
    lift.animate(x=40 + dx, y=61 + dy, seconds=1)
    for _ in range(rate + 1):
        assert field.step() == pytest.approx((lift.x, lift.y - 3), abs=0.01)
        assert field.body.on_ground


def test_so_does_a_shape_that_the_game_moves_itself_while_the_rider_walks():
    field, lift = riding(kind="shape")
    field.game.every(0.05, lambda: lift.move_by(1, 0))
    assert field.run(-0.2, 0, 1) == pytest.approx((40 + 20 - 6, 58), abs=0.1)


def test_a_wall_sweeps_the_rider_off():
    field, lift = riding()
    field.walls.add(Shape.rect(50, 0, 1, 59))
    lift.animate(x=90, seconds=1)
    assert field.run(0, 0, 2) == pytest.approx((48, 98), abs=0.01)


def test_a_platform_that_jumps_leaves_its_rider_and_a_rider_who_is_moved_leaves_it():
    field, lift = riding()
    lift.x = 80
    assert field.run(0, 0, 1) == pytest.approx((40, 98), abs=0.01)
    field, lift = riding()
    lift.x += 5
    field.node.move_to(10, 98)
    assert field.step() == pytest.approx((10, 98), abs=0.01)


@pytest.mark.parametrize("gravity", [0, 300])
@pytest.mark.parametrize("at", [(50, 61), (50, 70), (45, 75), (30, 99), (50, 900)])
def test_a_body_that_is_put_into_the_ground_comes_out_on_top(gravity, at):
    field = Field(10, 10, gravity=gravity)
    field.walls.add(TileMap(["#" * 10] * 4, y=60, tile_size=10))
    field.node.move_to(*at)
    assert field.run(0, 0, 0.5) == pytest.approx((at[0], 58), abs=0.01 if gravity else 1)


def test_it_comes_out_on_the_nearest_side():
    field = Field(10, 10)
    field.walls.add(TileMap(["###"] * 10, x=40, tile_size=10))
    field.node.move_to(61, 50)
    assert field.run(0, 0, 0.5) == pytest.approx((72, 50), abs=0.01)
