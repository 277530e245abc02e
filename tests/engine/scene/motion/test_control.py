import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.scene import Asset, Group, Node, SceneGame, Shape, Sprite, Text, TileMap
from tests.engine.scene.blank import started, viewable
from tests.engine.scene.motion.field import Field


def near(*values):
    return pytest.approx(values if len(values) > 1 else values[0], abs=0.02)


@pytest.mark.parametrize("rate", [1, 20, 60])
def test_a_controlled_node_goes_at_its_speed_and_its_camera_follows(rate):
    field = Field(100, 100, speed=10, rate=rate, world=(300, 300))
    assert field.run(3, 4, 2) == pytest.approx((112, 116), abs=0.1)
    assert field.ann.player.camera.box.center == pytest.approx(field.at)
    assert field.ann.pose(field.node)[:2] == near(*field.at)
    assert field.ann.player.direction == pytest.approx((0.6, 0.8), abs=0.01)


def test_it_slides_along_a_wall_and_stops_at_the_edge_of_the_world():
    field = Field(speed=20)
    field.walls.add(Shape.rect(55, 0, 1, 100))
    assert field.run(1, 1, 1) == pytest.approx((53, 50 + 20 / math.sqrt(2)), abs=0.02)
    assert field.run(1, 1, 5) == near(53, 98)


def test_it_slips_round_a_circle():
    field = Field(30, 49, speed=20)
    field.walls.add(Shape.circle(50, 50, 5))
    x, y = field.run(1, 0, 2)
    assert (x > 55, y) == (True, pytest.approx(43, abs=0.2))


def test_it_does_not_catch_on_the_seams_of_a_corridor_of_exactly_its_size():
    field = Field(4, 12, size=8, speed=30)
    field.walls.add(TileMap(["#" * 12, "", "#" * 12], tile_size=8))
    assert field.run(1, 0.5, 2) == pytest.approx((4 + 60 * 0.894, 12), abs=0.3)


@pytest.mark.parametrize(
    ("solid", "stop"),
    [
        (lambda: Shape.line([(60, 0), (60, 100)]), 58),
        (lambda: Asset("pic", 60, 40, 5, 20), 58),
        (lambda: Sprite("circle", 65, 50, size=10), 58),
        (lambda: Sprite("crate", 65, 54, size=10, collider="box"), 58),
        (lambda: Sprite("circle", 70, 50, size=10, scale=2), 58),
        (lambda: Group(65, 50, Sprite("circle", size=10), Shape.rect(-50, -9, 9, 18)), 58),
        (lambda: Text("Only words", 60, 50), 98),
    ],
)
def test_each_kind_of_node_is_a_circle_a_box_or_nothing(solid, stop):
    field = Field()
    field.walls.add(solid())
    assert field.run(1, 0, 3) == near(stop, 50)


def test_solids_may_be_added_moved_hidden_and_removed():
    field = Field(10, 50)
    door = field.walls.add(Node()).add(Shape.rect(20, 0, 2, 100))
    assert field.run(1, 0, 1) == near(18, 50)
    door.x = 30
    assert field.run(1, 0, 1) == near(28, 50)
    door.parent.hide()
    assert field.run(1, 0, 0.5) == near(43, 50)
    door.parent.show()
    assert field.run(-1, 0, 1) == near(34, 50)
    field.add(door)
    assert field.run(-1, 0, 2) == near(2, 50)
    field.body.solid = [door]
    assert field.run(1, 0, 2) == near(28, 50)
    door.remove()
    assert field.run(1, 0, 3) == near(98, 50)


def test_a_tile_that_changes_is_solid_or_open_at_once():
    field = Field(5, 5)
    tiles = field.walls.add(TileMap(["  # "], tile_size=10))
    assert field.run(1, 0, 1) == near(18, 5)
    tiles[2, 0], tiles[3, 0] = " ", "#"
    assert field.run(1, 0, 1) == near(28, 5)


def test_players_who_are_solid_to_each_other_stop_face_to_face():
    driver, game, *seats = viewable("Ann", "Bob")
    tanks = game.world.add(Node())
    for seat, x, way in zip(seats, (20, 61), (1, -1), strict=True):
        seat.player.control(tanks.add(Sprite("tank", x, 50, size=8)), solid=tanks)
        seat.steer(way, 0)
    driver.advance(3)
    left, right = (each.x for each in tanks.children)
    assert (left + right, right - left) == pytest.approx((81, 8), abs=1.6)


def test_an_author_teleports_changes_the_speed_pushes_and_lets_go():
    field = Field(speed=10)
    field.walls.add(Shape.rect(30, 0, 2, 100))
    field.node.move_to(10, 10)
    field.body.speed = 4
    assert field.run(0, 1, 1) == near(10, 14)
    field.body.push(1000, 0)
    assert field.run(0, 0, 2) == near(28, 14)
    assert field.body.velocity == (0, 0)
    field.ann.player.control(None)
    field.body.speed = 50
    assert field.run(0, 1, 1) == near(28, 14)


def test_a_node_rests_while_it_is_out_of_the_scene():
    field = Field(speed=10)
    field.node.remove()
    other = field.add(Sprite("circle", 5, 5))  # it takes the row that was freed
    assert (field.run(1, 0, 1), other.x) == ((50, 50), 5)
    field.add(field.node)
    assert field.run(1, 0, 1) == near(60, 50)


def test_a_node_passes_from_one_player_to_the_next_and_stays_when_they_leave():
    driver, game, ann, bob = viewable("Ann", "Bob")
    node = game.world.add(Sprite("circle", 50, 50))
    ann.steer(1, 0)  # before anything is controlled
    bob.steer(0, 1)
    ann.player.control(node, speed=10)
    driver.advance(1)
    bob.player.control(node, speed=10)
    driver.advance(1)
    bob.leave()
    driver.advance(1)
    assert (node.x, node.y) == near(60, 60)


def test_a_hull_faces_the_way_that_it_goes_and_a_turret_the_aim():
    driver, game, ann = viewable("Ann")
    turret = Sprite("turret")
    tank = game.world.add(Group(50, 50, Sprite("hull"), turret))
    ann.player.control(tank, face=True, aim=turret)
    ann.steer(0, 1)
    driver.advance(1)
    assert (tank.angle, turret.angle, ann.player.aim) == (90, 0, 90)
    ann.aim(-45)
    ann.steer(-1, 0)
    driver.advance(1)
    assert (tank.angle, turret.angle, ann.player.aim) == (180, 135, 315)


@pytest.mark.parametrize(("set_to", "angle"), [(None, 180), (10, 10)])
def test_a_turn_is_finished_after_a_tap_unless_the_game_sets_the_angle(set_to, angle):
    field = Field(face=True)
    field.run(-1, 0, 0.1)
    assert field.node.angle not in (0, 180)
    if set_to:
        field.node.angle = set_to
    field.run(0, 0, 1)
    assert field.node.angle == angle


def test_each_touch_is_told_once_as_it_begins():
    touched = []
    field = Field(10, 50)
    coins = field.add(Node())
    first, _, second = (coins.add(Sprite("coin", *at)) for at in ((30, 50), (40, 57), (50, 55)))
    wall = field.walls.add(Shape.rect(70, 0, 2, 100))
    field.ann.player.control(
        field.node, solid=wall, touches=[coins, wall], on_touch=lambda _, it: touched.append(it)
    )
    field.run(1, 0, 3)
    assert touched == [first, second, wall]
    late = coins.add(Sprite("coin", *field.at))
    field.run(-1, 0, 0.7)
    assert touched[3:] == [late, second]


@pytest.mark.parametrize("rate", [10, 30, 60])
def test_a_held_fire_repeats_at_the_reload_time_and_a_tap_fires_once(rate):
    shots = []
    field = Field(rate=rate, on_fire=shots.append, reload=0.25)
    field.ann.press("Fire")
    field.driver.advance(1)
    assert shots == [field.ann.player]
    field.ann.hold("Fire")
    field.driver.advance(4.9)
    assert len(shots) == 1 + 20
    field.ann.release("Fire")
    for _ in range(5 * rate):
        field.ann.press("Fire")
        field.step()
    assert len(shots) == pytest.approx(1 + 40, abs=1)


def test_an_aim_and_a_path_of_the_games_own_stay_its_own():
    driver, game, ann = started("Ann", steered=True)
    ann.player.aim, ann.player.control, game.path = "up", "keys", []
    ann.aim(30)
    driver.advance(1)
    assert (ann.player.aim, ann.player.control, game.path) == ("up", "keys", [])


@pytest.mark.parametrize(
    ("wrong", "problem"),
    [
        ({"speed": -1}, "speed must be a number from 0"),
        ({"gravity": "down"}, "gravity must be a number"),
        ({"jump": 10}, "needs gravity"),
        ({"solid": "walls"}, "a node or a list of nodes"),
        ({"aim": Sprite("turret")}, "aim must be True"),
        ({"on_fire": lambda: None}, r"must take \(player\)"),
        ({"on_touch": print}, "together"),
        ({"sped": 3}, "Did you mean 'speed'"),
    ],
)
def test_a_wrong_option_is_refused_by_name(wrong, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        Field(**wrong)


def test_a_solid_on_the_screen_is_refused_for_a_body_in_the_world():
    field = Field()
    with pytest.raises(ValueError, match="one is in the world"):
        field.ann.player.control(field.node, solid=field.game.hud.add(Shape.rect(0, 0, 1, 1)))


def test_only_a_sprite_or_group_with_a_place_in_square_units_is_controlled():
    _, game, ann = started("Ann", base=SceneGame, aspect_ratio=(16, 9))
    world = game.add_layer(world=True)
    for node, problem in [
        (Sprite("circle"), "in the scene"),
        (world.add(Shape.circle(1, 1, 1)), "Use a Sprite or a Group"),
        (world.add(Group()).add(Sprite("circle")), "inside a group"),
        (world.add(Group()), "has no size"),
        (game.root.add(Sprite("circle")), "not square"),
    ]:
        with pytest.raises((TypeError, ValueError), match=problem):
            ann.player.control(node)


_AXIS = st.floats(-2, 2)
_PLACE = st.floats(0, 100)


@settings(max_examples=60, deadline=None)
@given(
    rate=st.sampled_from([1, 7, 20, 60]),
    speed=st.sampled_from([1, 26, 300, 10_000]),
    size=st.sampled_from([0, 0.5, 7, (3, 9)]),
    gravity=st.sampled_from([0, 0, 300, 10_000]),
    clutter=st.lists(st.tuples(_PLACE, _PLACE, st.floats(0, 9), st.booleans()), max_size=12),
    inputs=st.lists(st.tuples(_AXIS, _AXIS, st.booleans()), min_size=20, max_size=40),
)
def test_no_input_passes_through_a_wall_or_outruns_the_speed(
    rate, speed, size, gravity, clutter, inputs
):
    field = Field(rate=rate, speed=speed, gravity=gravity, jump=gravity and 60)
    field.body.size = size
    for line in [(20, 20), (20, 80)], [(20, 20), (80, 20)], [(20, 80), (80, 80)]:
        field.walls.add(Shape.line(line))  # a pen, with walls of no thickness
    field.walls.add(TileMap(["#"] * 60, 80, 20, tile_size=1))
    circles = []
    for x, y, radius, is_round in clutter:
        if max(abs(x - 50), abs(y - 50)) > radius + 5:
            box = x - radius, y - radius, 2 * radius, 2 * radius
            field.walls.add(Shape.circle(x, y, radius) if is_round else Shape.rect(*box))
            circles.append((x, y, radius))
    half = min(size) / 2 if isinstance(size, tuple) else size / 2
    for *way, jumps in inputs:
        before = field.at
        field.ann.steer(*way)
        (field.ann.hold if jumps else field.ann.release)("Jump")
        x, y = field.step()
        assert max(abs(x - 50), abs(y - 50)) < 30 - half + 0.005
        assert all(math.dist((x, y), it[:2]) > it[2] + half - 0.005 for it in circles)
        if not gravity:
            assert math.dist(before, (x, y)) <= speed / rate + 1e-9
        elif not circles:  # it may slide off one as it falls
            assert abs(x - before[0]) <= speed / rate + 1e-9
