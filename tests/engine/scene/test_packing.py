"""What frames carry, whatever a game does, and how little they spend on it."""

import weakref
from contextlib import suppress
from random import Random

import pytest
from numba.core import event

from engine.game import RECORDER
from engine.scene import Group, Shape, Sprite, SquishError, Text, WireNode, rectangle
from engine.scene.modes import load_kernels
from engine.scene.pose import LINEAR, X, Y
from engine.scene.runtime.frame_format import read_frame
from engine.scene.runtime.kernels.buffers import BLOCK
from engine.scene.runtime.references import name_filler
from engine.scene.runtime.view import SceneView
from engine.scene.runtime.wire_numbers import numbers_of
from tests.engine.scene.blank import started, viewable
from tests.engine.scene.random_scenes import Card, RandomScene, assert_matches, squish_summary


def summaries(view):
    for node in view.nodes:
        if isinstance(node, WireNode):
            yield node.id, squish_summary(node), numbers_of(node), view.pose(node)
        else:
            yield node.id, [node.kind, node.fields, node.words, [*node.data]], [], view.pose(node)


def tick(driver, seat):
    """One tick, and the frame that it brings a seat."""
    driver.match.step()
    frame = next((data for data, to in driver.match.frames() if seat.id in to), b"")
    if frame:
        seat.apply(frame, keyframe=False)
    return frame


def entries(frame):
    return read_frame(frame, "1.4").entries if frame else []


@pytest.mark.parametrize("seed", range(6))
def test_every_viewer_has_exactly_what_it_may_see_whatever_is_done_to_a_scene(seed):
    scene = RandomScene(seed, idle=(BLOCK - 2) * (seed % 2))
    views = {viewer: SceneView(scene.match.rules()) for viewer in scene.viewers}
    for viewer, frame, keyframe, truth in scene.play(150):
        view = views[viewer]
        if frame:
            view.apply(frame, keyframe)
            assert view.tick == scene.graph.poses.tick
        assert_matches([*summaries(view)], truth)
        assert view.camera == pytest.approx(scene.camera(viewer)._described(), abs=0.02)


def test_a_viewers_bytes_do_not_depend_on_where_and_how_unseen_nodes_are():
    def frames_of_ann(secrets):
        rng, (driver, game, ann, bob) = Random(secrets), viewable("Ann", "Bob")
        shared = game.world.add(Group(50, 50, Shape.circle(0, 0, 2)))
        private = shared.add(Text("", 0, 0, audience=bob.player))
        hidden, far = game.world.add(Sprite("pic", 9, 9)), game.world.add(Shape.circle(200, 9, 1))
        hidden.hide()
        frames = []
        for _ in range(20):
            private.text, private.x = rng.choice("ab"), rng.uniform(-90, 90)
            hidden.x, far.x = rng.uniform(0, 90), rng.uniform(150, 250)
            shared.x += 1
            frames.append(tick(driver, ann))
        private.text, private.x, private.audience, hidden.x, far.x = "a", 0, None, 20, 20
        hidden.show()
        for _ in range(3):
            frames += tick(driver, ann), driver.match.keyframe(ann.id)
            hidden.x, far.x = hidden.x + 1, far.x + 1
        assert len(ann.nodes) == 5
        return frames

    assert frames_of_ann(1) == frames_of_ann(2)


def test_a_straight_flight_that_comes_into_view_does_not_say_where_it_began():
    frames = []
    for start, ticks in (200, 20), (300, 30):
        driver, game, ann = viewable("Ann")
        shell = game.world.add(Sprite("pic", start, 50))
        for _ in range(30 - ticks):
            tick(driver, ann)
        game._scene_graph.poses.glide(shell.pose_row, X, 0, ticks, LINEAR)
        frames.append([tick(driver, ann) for _ in range(ticks)][-12:])
    assert any(frames[0])
    assert frames[0] == frames[1]


def test_steady_moves_and_turns_cost_under_three_bytes_each():
    driver, game, ann = viewable("Ann")
    sprites = [game.world.add(Sprite("pic", 10, y)) for y in range(10, 90, 8)]
    shapes = [game.world.add(Shape.rect(10, y, 5, 5)) for y in range(10, 90, 8)]
    for step in range(5):
        for sprite, shape in zip(sprites, shapes, strict=True):
            sprite.move_by(0.867, 0.123)
            sprite.angle += 7
            shape.points = rectangle(10 + 0.777 * step, shape.y, 5, 5)
        frame = tick(driver, ann)
    assert 0 < len(frame) < 2.5 * (len(sprites) + len(shapes))


def test_a_change_of_colour_text_or_outline_is_a_patch_of_a_few_bytes():
    driver, game, ann = started("Ann")
    line = game.root.add(Shape.line([(x, x % 7) for x in range(90)], color="red"))
    text, card = game.root.add(Text("1", 5, 5)), game.root.add(Card(ink=bytes(5000)))
    tick(driver, ann)
    changes = [
        (line, "color", "blue", 12),
        (line, "points", (*line.points, (5, 5)), 14),
        (text, "text", "2", 24),
        (card, "ink", card.ink + b"12345", 13),
        (card, "suit", "clubs", 30),
    ]
    for node, name, value, most in changes:
        setattr(node, name, value)
        assert 0 < len(tick(driver, ann)) <= most


def test_a_camera_that_follows_a_node_costs_nothing():
    sizes = []
    for follows in True, False:
        driver, game, ann = viewable("Ann")
        tank = game.world.add(Sprite("pic", 60, 60))
        if follows:
            ann.player.camera.follow(tank)
        for _ in range(3):
            tank.x += 5
            frame = tick(driver, ann)
        sizes.append(len(frame))
        assert ann.camera == ((25, 10, 100) if follows else (0, 0, 100))
    assert sizes[0] == sizes[1]


def test_a_node_that_leaves_the_screen_and_comes_back_is_not_described_again():
    driver, game, _ = viewable("Ann")
    sign = game.world.add(Text("a long way to go", 50, 50))
    bob = driver.join("Bob")  # who first gets it in a keyframe
    for x in 250, 50, 250, 50:
        bob.player.camera.look_at(x, 50)
        assert entries(tick(driver, bob)) == []
        assert bob.sees(sign) == (x == 50)


def test_a_groups_bar_is_not_described_if_it_has_become_like_one_that_was_seen():
    driver, game, ann = viewable("Ann")
    ann.player.camera.look_at(50, 50)
    groups = [game.world.add(Group(x, 50, Shape.rect(0, 0, 9, 1))) for x in (40, 60, 250)]
    tick(driver, ann)
    for group in groups[1:]:
        group.children[0].points = rectangle(0, 0, 3, 1)
    tick(driver, ann)
    for group, x in (groups[1], 250), (groups[2], 60):
        group.x = x
        assert entries(tick(driver, ann)) == []
    bars = {it.id: max(numbers_of(it)[::2]) for it in ann.nodes if isinstance(it, WireNode)}
    assert bars == {groups[0].children[0].id: 9, groups[2].children[0].id: 3}


def test_a_shell_like_an_earlier_one_costs_a_few_bytes_and_its_flight_costs_none():
    driver, game, ann = viewable("Ann")
    for x in 10, 20.5:
        shell = game.world.add(Sprite("pic", x, 50, size=2, tint="red", angle=30))
        for channel, goal in (X, x + 60), (Y, 84.64):
            game._scene_graph.poses.glide(shell.pose_row, channel, goal, 20, LINEAR)
        launch, *flight = (len(tick(driver, ann)) for _ in range(10))
        assert ann.pose(shell).x == pytest.approx(x + 30)
        shell.remove()
        tick(driver, ann)
    assert launch <= 24
    assert set(flight) == {3}  # a frame with nothing but its tick


def test_nothing_is_sent_while_nothing_changes():
    driver, game, ann = viewable("Ann")
    ann.player.camera.follow(game.world.add(Sprite("pic", 60, 60, angle=5)))
    assert [bool(tick(driver, ann)) for _ in range(3)] == [True, False, False]


def test_descriptions_that_a_client_no_longer_keeps_are_sent_again():
    driver, game, ann = started("Ann")
    for number in [*range(1100), 0, 1099, 500]:
        game.root.clear()
        game.root.add(Text(number, 5, 5))
        frame = tick(driver, ann)
        assert ann.texts == [str(number)]
    assert entries(frame) == []


def test_a_crowd_with_a_large_scene_gets_it_over_several_batches():
    driver, game, *seats = started(*map(str, range(40)), max_players=40)
    for number in range(1000):
        game.root.add(Text(number, 5, 5, audience=None if number % 50 else seats[-1].player))
    frames = {to[0]: data for data, to in driver.match.frames()}
    for seat in seats[0], seats[-1]:
        seat.apply(frames[seat.id], keyframe=False)
    assert (len(frames), len(seats[0].texts), len(seats[-1].texts)) == (40, 980, 1000)


def test_a_newcomer_inherits_nothing_from_the_viewer_whose_place_it_takes():
    driver, game, ann, _ = started("Ann", "Bob")
    game.root.add(Text("for all", 5, 5))
    game.root.add(Text("for Ann", 5, 9, audience=ann.player))
    driver.advance(0.1)
    ann.leave()
    assert driver.join("Cy").texts == ["for all"]


def test_spectators_cost_no_frames_until_there_is_one():
    driver, game, ann = started("Ann")
    text = game.root.add(Text("a", 5, 5))
    driver.advance(0.1)
    assert len(driver.match._views.viewers) == 1
    spectator = driver.watch()
    text.text = "b"
    driver.advance(0.1)
    assert spectator.texts == ann.texts == ["b"]


def test_a_name_in_a_patch_is_a_reference_in_the_replay_and_is_replaced_when_retracted():
    driver, game, ann = started("Annabel")
    driver.match.watch(RECORDER, None)
    nodes = game.root.add(Text("", 5, 5)), game.root.add(Card(title="?"))

    def name_her():
        nodes[0].text = nodes[1].title = f"{game.players[0].name} leads"

    game.after(0.1, name_her)
    rules, recorded = driver.match.rules(), []
    for _ in range(2):
        driver.match.step()
        for data, to in driver.match.frames():
            recorded.append(data) if RECORDER in to else ann.apply(data, keyframe=False)
    replay, fill = SceneView(rules), name_filler(rules, lambda _: "Someone")
    for frame in recorded:
        replay.apply(fill(frame), keyframe=False)
    assert (entries(recorded[1]), b"Annabel" in recorded[1]) == ([], False)
    assert (replay.texts, ann.texts) == (["Someone leads"] * 2, ["Annabel leads"] * 2)
    driver.match.retract_name(ann.id, "Player 1")
    driver.flush()
    assert ann.texts == ["Player 1 leads"] * 2


def test_damaged_frames_raise_nothing_but_the_one_error():
    scene, rng, refused = RandomScene(0), Random(0), 0
    frames = [it[1:3] for it in scene.play(40) if it[0] == scene.players[0].id and it[1]]
    for _ in range(300):
        view, last = SceneView(scene.match.rules()), rng.randrange(len(frames))
        for frame, keyframe in frames[:last]:
            view.apply(frame, keyframe)
        damaged = bytearray(frames[last][0])
        damaged[rng.randrange(min(len(damaged), rng.choice([8, 999])))] ^= 1 << rng.randrange(8)
        refused += 1
        with suppress(SquishError):
            view.apply(bytes(damaged), frames[last][1])
            refused -= 1
    assert refused > 50


def test_nothing_is_compiled_after_warming():
    load_kernels()
    with event.install_recorder("numba:compiler_lock") as compilations:
        assert [*RandomScene(0).play(30)]
    assert not compilations.buffer


def test_a_removed_node_is_freed_without_the_collector():
    driver, game, _ = started("Ann")
    node = weakref.ref(game.root.add(Text("a", 5, 5)))
    driver.advance(0.1)
    node().remove()
    driver.advance(0.1)
    driver.match.checkpoint()
    assert node() is None
