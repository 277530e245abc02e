import pytest

from engine.scene import Group, Node, Shape, Sprite, TileMap
from engine.scene.intent import MAX_REWIND_SECONDS
from engine.scene.runtime.inputs import InputState
from tests.engine.scene.motion.field import Field


class Range(Field):
    """Ann is at (10, 50), and is one of the targets."""

    def __init__(self, **options):
        super().__init__(10, 50, **options)
        self.targets = self.add(Node())
        self.targets.add(self.node)
        self.hits, self.presses = [], 0

    def target(self, x, y=50, size=6):
        return self.targets.add(Sprite("circle", x, y, size=size))

    def launch(self, angle=0, **options):
        shell = self.add(Sprite("shell", *self.at, size=2))
        usual = {"solid": self.walls, "hits": self.targets, "on_hit": self.note}
        shell.launch(angle, **usual | {"by": self.ann.player} | options)
        return shell

    def note(self, shell, target):
        self.hits.append((target, round(shell.x, 1), round(shell.y, 1)))

    def shoot(self, angle=0, **options):
        options |= {"solid": self.walls, "hits": self.targets}
        return self.game.shoot(self.ann.player, self.node, angle, **options)

    def claim(self, ticks_behind, stance=None):
        """Press Fire, with the step that is so far behind the last frame on the screen."""
        self.presses += 1
        seen = self.driver.match._context.steps() - ticks_behind
        state = InputState(presses=self.presses, latest=("Fire",), seen=seen, stance=stance)
        self.driver.match.steer(self.ann.id, state.encode())

    def cross(self, target, ticks):
        """Move a target down by 2 in each tick."""
        for _ in range(ticks):
            target.y += 2
            self.driver.advance(0)


@pytest.mark.parametrize("speed", [20, 80, 10_000])
def test_a_shell_passes_its_owner_and_stops_at_the_first_target(speed):
    field = Range()
    _, first = field.target(70), field.target(40)
    shell = field.launch(speed=speed)
    field.driver.advance(3)
    assert field.hits == [(first, 36, 50)]
    assert not field.ann.sees(shell)


@pytest.mark.parametrize("among", ["walls", "targets"])
def test_a_shell_does_not_meet_itself(among):
    field = Range()
    target = field.target(40)
    shell = getattr(field, among).add(Sprite("shell", *field.at, size=2))
    shell.launch(0, solid=field.walls, hits=field.targets, on_hit=field.note, by=field.ann.player)
    field.driver.advance(1)
    assert field.hits == [(target, 36, 50)]


def test_a_shell_is_drawn_where_it_is_and_points_the_way_that_it_flies():
    field = Range()
    shell = field.launch(90, speed=40)
    field.driver.advance(0.5)
    assert (shell.x, shell.y, shell.angle) == pytest.approx((10, 70, 90))
    assert field.ann.pose(shell)[:3] == pytest.approx((10, 70, 90), abs=0.02)


def test_a_shell_ends_just_inside_a_solid_and_spares_what_is_behind():
    field = Range()
    tiles = field.walls.add(TileMap(["   #"], 0, 45, tile_size=10))
    field.target(45)
    field.launch(on_hit=lambda it, target: field.hits.append((target, tiles.tile_at(it.x, it.y))))
    field.driver.advance(1)
    assert field.hits == [(None, (3, 0))]


def test_a_shot_along_the_seam_between_two_tiles_is_stopped():
    field = Range()
    field.walls.add(TileMap(["#", "#"], 30, 40, tile_size=10))
    assert field.shoot() == (None, 30, 50, 20)


@pytest.mark.parametrize(("options", "last"), [({"reach": 20}, 30), ({}, 100)])
def test_a_shell_that_meets_nothing_goes_at_its_reach_or_the_worlds_edge(options, last):
    field = Range()
    shell = field.launch(speed=40, **options)
    field.driver.advance(5)
    assert (shell.parent, shell.x, field.hits) == (None, pytest.approx(last), [])


def test_a_second_shell_flies_on_through_a_target_that_the_first_destroyed():
    field = Range()
    first, second = field.target(40), field.target(70)
    for _ in range(2):
        field.launch(on_hit=lambda _, target: (field.hits.append(target), target.remove()))
    field.driver.advance(1)
    assert field.hits == [first, second]


def test_a_shell_that_is_launched_again_as_it_hits_bounces():
    field = Range()
    field.walls.add(Shape.rect(60, 0, 5, 100))
    target = field.target(3)

    def bounce(shell, _):
        shell.x -= 0.1
        shell.launch(180, hits=target, on_hit=field.note)

    field.launch(on_hit=bounce)
    field.driver.advance(2)
    assert field.hits == [(target, 7, 50)]


def test_a_shell_that_the_game_removes_or_moves_hits_nothing():
    field = Range()
    field.target(70)
    removed, moved = field.launch(), field.launch()
    field.driver.advance(0.2)
    removed.remove()
    moved.move_to(70, 50)
    field.driver.advance(2)
    assert (field.hits, field.ann.sees(moved)) == ([], True)


def test_hundreds_of_shells_at_ever_new_lists_of_targets_each_hit_once():
    field = Range()
    targets = [field.target(60 + n % 5) for n in range(200)]
    for target in targets:
        field.launch(speed=10, hits=[target])
        field.step() if target.id % 9 == 0 else None
    for _ in range(120):
        field.step()
    assert sorted(each.id for each, *_ in field.hits) == [each.id for each in targets]


def test_an_instant_shot_meets_circles_boxes_and_groups_within_its_reach():
    field = Range()
    circle, box = field.target(40), field.targets.add(Shape.rect(5, 70, 10, 10))
    group = field.targets.add(Group(10, 20, Sprite("hull", size=8)))
    assert field.shoot(0) == pytest.approx((circle, 37, 50, 27))
    assert field.shoot(90) == pytest.approx((box, 10, 70, 20))
    assert field.shoot(-90) == pytest.approx((group, 10, 24, 26))
    assert field.shoot(0, reach=26) == (None, 36, 50, 26)
    assert field.shoot(6.5).node is None  # through the corner of the circle's box
    circle.hide()
    assert field.shoot(0) == (None, 100, 50, 90)


def test_a_solid_blocks_the_sight_of_all_but_itself():
    field = Range()
    rock = field.walls.add(Shape.circle(40, 50, 5))
    sees = [
        field.game.can_see(field.node, it, solid=field.walls) for it in ((70, 50), (70, 70), rock)
    ]
    assert sees == [False, True, True]


@pytest.mark.parametrize("behind", [0, 0.5, 3.25, 7])
def test_a_shot_counts_where_the_shooter_saw_the_target(behind):
    field = Range(on_fire=lambda _: field.hits.append(field.shoot().node))
    target = field.target(60, 50 - 2 * (10 - behind), size=0.5)
    field.cross(target, 10)
    field.claim(behind)
    assert field.shoot().node is target  # as from on_key_down
    field.cross(target, 1)
    assert field.hits == [target]
    assert field.game.shoot(None, field.node, 0, hits=field.targets).node is None


def test_a_shell_meets_the_targets_as_its_shooter_sees_them_all_the_way():
    field = Range(on_fire=lambda _: field.launch(speed=100))
    target = field.target(60, 50 - 2 * (10 - 5) - 2 * 10, size=1)  # the shell needs 10 ticks
    field.cross(target, 10)
    field.claim(5)
    field.cross(target, 15)
    assert [each for each, *_ in field.hits] == [target]


@pytest.mark.parametrize(("behind", "rewound"), [(30, MAX_REWIND_SECONDS * 20), (-5, 0), (900, 0)])
def test_a_claim_is_held_to_the_limit_and_an_impossible_one_is_ignored(behind, rewound):
    field = Range()
    field.driver.advance(1)
    field.claim(behind)
    assert field.ann.player._intent.rewind == rewound


@pytest.mark.parametrize(
    ("stance", "wait", "y"),
    [((10, 47.5), 0, 47.5), ((10, 47.5), 0.2, 50), ((10, 46), 0, 50), ((10, 53), 0, 50)],
    ids=["near", "old", "too far", "behind a wall"],
)
def test_a_shot_starts_where_the_shooter_saw_their_own_node_if_it_can_have_been_there(
    stance, wait, y
):
    field = Range(speed=30)
    field.walls.add(Shape.line([(0, 52.5), (20, 52.5)]))
    field.driver.advance(1)
    field.claim(0, stance)
    if wait:
        field.driver.advance(wait)
    assert field.shoot().y == y


def test_shots_at_ever_new_lists_of_solids_and_targets_never_mix_the_two_up():
    field = Range()
    for _ in range(60):
        wall, target = field.add(Shape.rect(30, 0, 1, 100)), field.target(60)
        assert field.game.shoot(None, (10, 50), 0, solid=[wall], hits=[target])[:2] == (None, 30)
        field.game.can_see((0, 0), (1, 1), solid=[wall, target])


def test_a_target_that_the_shooter_could_not_have_seen_yet_or_is_gone_is_not_hit():
    field = Range()
    gone = field.target(30)
    field.driver.advance(1)
    gone.remove()
    new = field.target(40)  # in the same row of the pose table
    field.driver.advance(0.1)
    field.claim(5)
    assert field.shoot().node is None
    field.driver.advance(0.3)
    assert field.shoot().node is new


@pytest.mark.parametrize(
    ("wrong", "problem"),
    [
        ({"speed": 0}, "above 0"),
        ({"hits": [3]}, "a node or a list of nodes"),
        ({"on_hit": lambda target: None}, r"must take \(shell, target\)"),
        ({"by": "Ann"}, "by a player"),
    ],
)
def test_a_wrong_launch_is_refused(wrong, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        Range().launch(**wrong)


def test_a_shape_says_what_can_be_launched_and_may_have_a_launch_of_its_own():
    shape = Shape.circle(1, 1, 1)
    with pytest.raises(AttributeError, match="put it in a Group"):
        shape.launch(0)
    shape.launch = 3
    assert shape.launch == 3
