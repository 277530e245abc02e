import pytest

from engine.game import RECORDER
from engine.scene import Group, Node, Shape, Sprite, Text
from engine.scene.pose import LINEAR, X
from engine.scene.runtime.references import name_filler
from engine.scene.runtime.view import SceneView
from tests.engine.scene.blank import started, viewable
from tests.engine.scene.random_scenes import Card


def test_a_custom_node_arrives_with_its_fields_words_and_data_and_takes_clicks():
    driver, game, ann, bob = started("Ann", "Bob")
    clicks = []
    card = game.root.add(Card(title="Ace", ink=b"\1", audience=ann.player))
    card.on_click = lambda player, x, y: clicks.append(player.id)
    driver.flush()
    card.suit, card.ink = "clubs", b"\1\2"
    driver.flush()
    (seen,) = ann.nodes
    assert (seen.kind, seen.fields, seen.data) == ("card", {"suit": "clubs"}, b"\1\2")
    ann.click("Ace")
    bob.click(card)
    assert (clicks, bob.nodes) == ([ann.id], [])


def test_a_replay_holds_references_for_the_names_in_a_custom_nodes_words():
    driver, game, _ = started("Annabel")
    game.after(0, lambda: game.root.add(Card(title=f"{game.players[0].name} leads")))
    driver.match.watch(RECORDER, None)
    driver.advance(0.1)
    frame, rules = driver.match.keyframe(RECORDER), driver.match.rules()
    view = SceneView(rules)
    view.apply(name_filler(rules, lambda _: "Someone")(frame), keyframe=True)
    assert (b"Annabel" in frame, view.texts) == (False, ["Someone leads"])


def test_a_groups_children_are_measured_from_its_origin_and_turn_with_it():
    driver, game, ann = viewable("Ann", world_size=(1000, 1000))
    far = Shape.circle(400, 0, 1)
    group = game.world.add(Group(50, 450, far, angle=-90))
    driver.flush()
    assert ann.sees(far)
    assert (ann.pose(group)[:2], ann.pose(group).angle % 360) == ((50, 450), 270)
    assert (group.angle_to(far), group.distance_to(far)) == pytest.approx((-90, 400))
    group.angle = 0
    driver.flush()
    assert not ann.sees(far)


def test_what_a_kernel_writes_in_the_table_is_sent_and_is_in_the_digest():
    driver, game, ann = viewable("Ann")
    sprite, graph = game.world.add(Sprite("pic", 10, 20)), game.world.scene_graph
    driver.flush()
    before = graph.digest()
    graph.poses.values[sprite.pose_row, X] = 30
    driver.flush()
    assert (sprite.x, ann.pose(sprite).x) == (30, 30)
    assert graph.digest() != before
    sprite.remove()
    assert sprite.x == 30


def test_a_glide_moves_a_node_until_it_arrives_or_is_assigned_to():
    driver, game, ann = viewable("Ann")
    sprites = [game.world.add(Sprite("pic", 10, 20)) for _ in range(2)]
    for sprite in sprites:
        game.world.scene_graph.poses.glide(sprite.pose_row, X, 50, 20, LINEAR)
    driver.advance(0.5)
    assert [(each.x, ann.pose(each).x) for each in sprites] == [(30, 30)] * 2
    sprites[1].x = 5
    driver.advance(1)
    assert [(each.x, ann.pose(each).x) for each in sprites] == [(50, 50), (5, 5)]


def test_a_hidden_node_and_its_children_are_sent_to_nobody():
    driver, game, ann = started("Ann")
    group = game.root.add(Node(opacity=0.5))
    group.add(Text("boo", 5, 5))
    group.hide()
    driver.flush()
    assert ann.nodes == []
    group.show()
    driver.flush()
    assert (ann.texts, ann.pose(group).opacity) == (["boo"], 0.5)


def test_on_a_shape_the_names_of_a_pose_are_still_the_authors_own():
    driver, game, ann = started("Ann")
    shape = game.root.add(Shape.rect(1, 1, 5, 5, angle=45))
    shape.angle, shape.scale, shape.visible, shape.hide = "north", [], False, 3
    driver.flush()
    assert ann.pose(shape) == (0, 0, 45, 1, 1)


def test_a_wrong_pose_raises_on_its_line():
    with pytest.raises(ValueError, match=r"Sprite\.angle: 'up' must be a number"):
        Sprite("pic").angle = "up"
    with pytest.raises(AttributeError, match="Did you mean 'opacity'"):
        Group().opactiy = 1


def test_the_nearest_is_another_node_that_is_shown_and_within_reach():
    _, game, _ = started("Ann")
    crowd = game.root.add(Group(10, 0))
    me, hidden, near, far = (crowd.add(Sprite("ball", x, 0)) for x in (0, 1, -5, 9))
    hidden.hide()
    outside = game.root.add(Shape.circle(14, 0, 1))
    assert me.nearest(crowd) is near
    assert me.nearest([far, outside, near]) is outside
    assert me.nearest(crowd, within=4) is me.nearest([]) is None


def test_the_nearest_is_looked_for_inside_plain_nodes_and_only_in_the_scene():
    _, game, _ = started("Ann")
    me, hidden, one, other = game.root.add(Sprite("ball")), *(Node() for _ in range(3))
    for parent, x in (hidden, 1), (one, 9), (other, 5):
        game.root.add(parent).add(Sprite("ball", x, 0))
    hidden.hide()
    assert me.nearest([hidden, one, other, Sprite("ball", 2, 0)]) is me.nearest(game.root)
    assert (me.nearest(game.root).parent, me.nearest(hidden)) == (other, None)


def test_a_tween_goes_on_when_its_node_is_put_in_front_or_given_another_parent():
    driver, game, ann = started("Ann")
    done, ball, other = [], game.root.add(Sprite("ball")), game.root.add(Node())
    ball.animate(x=40, seconds=2, ease="linear", then=lambda: done.append(ball.x))
    for parent in game.root, other:
        driver.advance(0.5)
        parent.add(ball)
    driver.advance(0.5)
    assert ann.pose(ball)[0] == pytest.approx(ball.x, abs=0.02) == 30
    driver.advance(1)
    assert done == [40]


@pytest.mark.parametrize("how", ["as it is made", "by a tween", "before the sprite is added"])
def test_distances_follow_a_plain_parent_that_is_scaled(how):
    driver, game, _ = viewable("Ann")
    parent = game.world.add(Node(scale=2 if how == "as it is made" else 1))
    if how == "before the sprite is added":
        parent.animate(scale=2)
    sprite = parent.add(Node()).add(Sprite("pic", 10, 0))
    if how == "by a tween":
        parent.animate(scale=2, seconds=0.1)
    driver.advance(0.2)
    assert sprite.distance_to((0, 0)) == 20
    assert game.world.add(sprite).distance_to((0, 0)) == 10
