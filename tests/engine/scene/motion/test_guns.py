import re

import pytest

from engine.scene import Group, Gun, Node, Shape, Sprite
from tests.engine.scene.motion.test_shots import Range


class Armed(Range):
    def __init__(self, speed=80, reload=0.25, **options):
        super().__init__(reload=reload, aim=True)
        usual = {"solid": self.walls, "hits": self.targets, "on_hit": self.score}
        self.gun = self.add(Gun(Sprite("shell", size=2, tint="red"), speed, **usual | options))
        self.body.gun = self.gun

    def score(self, player, hit):
        self.hits.append((player, hit.node, *(round(each, 1) for each in hit[1:])))

    def fire(self, seconds):
        self.ann.press("Fire")
        self.driver.advance(seconds)


@pytest.mark.parametrize("speed", [20, 80, 10_000])
def test_a_guns_shell_passes_its_shooter_and_tells_who_hit_what_and_where(speed):
    field = Armed(speed)
    _, first = field.target(70), field.target(40)
    field.fire(3)
    assert field.hits == [(field.ann.player, first, 36, 50, 26)]
    assert (field.gun.flying, field.ann.sees(field.gun.children[0])) == ([], False)


def test_a_shell_looks_like_its_model_and_is_drawn_where_it_is():
    field = Armed(40, sound="shoot", sparks="white")
    field.ann.aim(90)
    field.fire(0.55)
    (shell,) = field.gun.flying
    assert field.ann.pose(shell)[:3] == pytest.approx((10, 70, 90), abs=0.02)
    fields = next(each.fields for each in field.ann.nodes if each.id == shell.id)
    assert fields == {
        "key": "shell",
        "size": 2,
        "tint": [255, 0, 0, 255],
        "shot": [50, "shoot", [255, 255, 255, 255]],
    }


@pytest.mark.parametrize("obstacle", ["a wall", "its reach"])
def test_a_shell_that_is_stopped_short_calls_nothing(obstacle):
    field = Armed(reach=20 if obstacle == "its reach" else 100)
    if obstacle == "a wall":
        field.walls.add(Shape.rect(30, 0, 1, 100))
    field.target(45)
    field.fire(2)
    assert (field.hits, field.gun.flying, len(field.gun.children)) == ([], [], 1)


def test_held_fire_hits_at_each_reload_with_a_few_shells_that_are_used_again():
    field = Armed()
    field.target(40)
    field.ann.hold("Fire")
    field.driver.advance(25)
    assert (len(field.hits), len(field.gun.children)) == (99, 4)


def test_on_fire_is_called_too_and_a_gun_can_be_changed_or_taken():
    field, shots = Armed(), []
    field.target(40)
    field.body = field.ann.player.control(field.node, gun=field.gun, on_fire=shots.append)
    field.fire(1)
    field.body.gun = other = field.add(Gun(Sprite("ball"), 10))
    field.fire(1)
    field.body.gun = None
    field.fire(1)
    assert (len(shots), len(field.hits), len(other.flying)) == (3, 1, 1)


@pytest.mark.parametrize("reload", [0.1, 2])
def test_a_shot_leaves_the_gun_that_was_held_before_on_fire_takes_it_away(reload):
    def spend(player):
        shots.append(player)
        if len(shots) == 3:
            body.gun = None

    field, shots = Armed(), []
    field.target(40)
    body = field.ann.player.control(field.node, gun=field.gun, on_fire=spend, reload=reload)
    field.ann.hold("Fire")
    field.driver.advance(8)
    assert len(field.hits) == 3


@pytest.mark.parametrize(("behind", "hits"), [(0, 0), (6, 1)])
def test_a_shell_meets_a_target_where_its_shooter_saw_it(behind, hits):
    field = Armed(10_000)
    target = field.target(40, 16)
    field.cross(target, 23)
    field.claim(behind)
    field.cross(target, 3)
    assert len(field.hits) == hits


def test_two_players_share_a_gun_and_a_shell_outlives_its_player():
    field = Armed()
    bob, target = field.driver.join("Bob"), field.target(70, size=30)
    player = bob.player
    player.control(field.add(Sprite("tank", 20, 45)), gun=field.gun)
    bob.press("Fire")
    field.fire(0.1)
    bob.leave()
    field.driver.advance(1)
    assert [hit[:2] for hit in field.hits] == [(player, target), (field.ann.player, target)]


def test_a_target_that_one_shell_destroys_is_not_hit_by_another_in_that_tick():
    field = Armed(on_hit=lambda player, hit: (field.hits.append(player), hit.node.remove()))
    bob = field.driver.join("Bob")
    bob.player.control(field.add(Sprite("tank", 70, 50, angle=180)), gun=field.gun)
    field.target(40)
    bob.press("Fire")
    field.fire(1)
    assert len(field.hits) == 1


@pytest.mark.parametrize("after", [0.1, 2])
def test_a_removed_gun_moves_no_other_node_and_fires_again_once_it_is_back(after):
    field = Armed()
    field.target(40)
    field.fire(after)
    field.hits.clear()
    field.gun.remove()
    others = [field.add(Sprite("coin", 5, 5)) for _ in range(2)]  # in the rows that it had
    field.fire(1)
    assert ([(it.x, it.y) for it in others], field.hits) == ([(5, 5)] * 2, [])
    field.add(field.gun)
    field.fire(1)
    assert (len(field.hits), len(field.gun.children)) == (1, 1)


@pytest.mark.parametrize("what", ["a gun", "a gun's parent", "a launched sprite"])
def test_a_shell_flies_on_when_it_is_put_in_front(what):
    field = Armed(40)
    parent, _ = field.add(Node()), field.target(70)
    parent.add(field.gun)
    launched = field.launch(speed=40) if "launched" in what else field.ann.press("Fire")
    field.driver.advance(0.3)
    field.add(launched or (parent if "parent" in what else field.gun))
    field.driver.advance(0.5)
    shell = launched or field.gun.flying[0]
    assert field.ann.pose(shell)[0] == pytest.approx(shell.x, abs=0.02)
    field.driver.advance(1)
    assert len(field.hits) == 1


@pytest.mark.parametrize("fired_before", [False, True])
def test_a_guns_shells_are_not_solid_or_hit_though_their_layer_is(fired_before):
    field = Armed(reload=0)
    field.fire(0.1 * fired_before)
    world, target = field.game.world, field.target(40)
    field.body.gun = field.add(Gun(Sprite("shell", size=9), hits=world, on_hit=field.score))
    field.body.solid = world
    field.ann.hold("Fire")
    field.driver.advance(1)
    assert ({node for _, node, *_ in field.hits}, field.at) == ({target}, (10, 50))


def test_the_nearest_of_a_guns_shells_is_one_that_is_under_way():
    field = Armed()
    field.fire(0.2)
    assert [field.node.nearest(field.gun)] == field.gun.flying
    field.driver.advance(2)
    assert field.node.nearest(field.gun) is None


def test_a_guns_audience_is_its_shells():
    field = Armed(audience=[])
    field.fire(0.2)
    assert not field.ann.sees(field.gun.flying[0])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda add: Sprite("shell"), "gun must be a Gun"),
        (lambda add: Gun("shell"), "copies of a Sprite"),
        (lambda add: Gun(Sprite("shell")), "to the scene before it is given"),
        (lambda add: add(Group()).add(Gun(Sprite("shell"))), "inside a group"),
        (lambda add: add(Gun(Sprite("shel"))), "Did you mean 'shell'?"),
        (lambda add: add(Gun(Sprite("shell"), sound="shot")), "Did you mean 'shoot'?"),
        (lambda add: add(Gun(Sprite("shell"), 0)), "a speed above 0"),
        (lambda add: add(Gun(Sprite("shell"), reach=-1)), "reach must be a number"),
        (lambda add: add(Gun(Sprite("shell"), hits="tanks")), "must be a node"),
        (lambda add: add(Gun(Sprite("shell"), hits=Gun(Sprite("shell")))), "cannot be hit"),
        (lambda add: Gun(Sprite("shell"), hits=[]), "Give it a Node"),
        (lambda add: setattr(Gun(Sprite("shell")), "reload", 2), "Did you mean 'body.reload'?"),
        (lambda add: Gun(Sprite("shell"), sparks="sparkly"), "is not a colour"),
        (lambda add: Gun(Sprite("shell"), on_hit=lambda hit: 0), "(player, hit)"),
        (lambda add: setattr(add(Gun(Sprite("shell"), hits=Node())), "speed", 1), "another gun"),
    ],
)
def test_a_mistake_with_a_gun_is_named_where_it_is_made(make, message):
    field = Range()
    with pytest.raises((TypeError, ValueError, AttributeError), match=re.escape(message)):
        field.body.gun = make(field.add)


def test_a_players_browser_is_told_where_their_gun_is_as_it_leaves_and_comes_back():
    field = Armed()

    def told():
        field.driver.advance(0.1)
        return field.driver.match.recap(field.ann.id)[0]["body"]["shells"]["guns"]

    assert told() == [field.gun.draw_order.hex()]
    field.gun.remove()
    assert told() == []
    field.add(field.gun)
    assert told() == [field.gun.draw_order.hex()]
