import math
from random import Random
from types import SimpleNamespace

from engine.scene import Asset, Box, Group, Node, Shape, Sprite, Text, collisions
from tests.engine.scene.blank import started, viewable


def test_shapes_texts_and_images_collide_by_their_boxes_however_they_change():
    _, game = started("Ann", aspect_ratio=(2, 1))[:2]
    rng, world = Random(1), game.add_layer(world=True)
    nodes = [
        Shape.rect(1, 1, 9, 5),
        Shape.circle(9, 9, 4),
        Text("Hi", 5, 5),
        Asset("pic", 1, 1, 6, 6),
    ]
    changes = [
        lambda it: it.move_to(rng.randint(0, 20), rng.randint(0, 20)),
        lambda it: it.move_by(rng.randint(-3, 3), 0),
        lambda it: setattr(it, "y", rng.randint(0, 20)),
        lambda it: setattr(it, "text", "x" * rng.randint(1, 9)),
        lambda it: setattr(it, "radius", rng.randint(1, 9)),
        lambda it: rng.choice([game.root, world]).add(it),
        lambda it: it.remove(),
    ]
    others = [*nodes, SimpleNamespace(box=Box(5, 5, 5, 5))]
    for _ in range(1500):
        rng.choice(changes)(rng.choice(nodes))
        subject = rng.choice(others)
        expected = [it for it in others if it is not subject and subject.box.overlaps(it.box)]
        assert collisions(subject, iter(others)) == expected


def test_a_sprite_is_a_circle_or_a_box_and_a_group_is_its_first_child():
    ball = Sprite("ball", 0, 0, size=10)
    apart = Sprite("ball", 8, 8, size=10), Shape.circle(8, 8, 5), Shape.rect(4, 4, 9, 9)
    apart += (Group(8, 8, Sprite("hull", size=10), Text("A very long name", -9, -8)),)
    touching = Sprite("crate", 8, 8, size=10, collider="box"), Sprite("ball", 8, 8, scale=2)
    assert collisions(ball, [*apart, ball, *touching]) == [*touching]
    assert collisions(Box(4, 4, 9, 9), [ball]) == []


def test_the_index_finds_what_a_search_of_every_child_does():
    driver, game, _ = viewable("Ann")
    rng, crowd, found = Random(2), game.world.add(Node()), 0

    def add():
        x, y = rng.uniform(0, 300), rng.uniform(0, 300)
        crowd.add(Sprite("ball", x, y, size=rng.uniform(1, 12)))

    for _ in range(400):
        add()
    for _ in range(150):
        children = crowd.children
        rng.choice(children).move_to(rng.uniform(0, 300), rng.uniform(0, 300))
        rng.choice(children).launch(rng.uniform(0, 360), speed=30)
        rng.choice(children).remove()
        add()
        add()
        for _ in range(2):
            it = rng.choice(children := crowd.children)
            near = [
                e for e in children if math.dist((e.x, e.y), (it.x, it.y)) < (e.size + it.size) / 2
            ]
            assert collisions(it, crowd) == [each for each in near if each is not it]
            found += len(near) - 1
            driver.match.step()
    assert found > 100
