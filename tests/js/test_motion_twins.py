"""The browser moves a body exactly as the engine does, and predicts it without a jolt."""

from itertools import pairwise
from random import Random

import pytest

from engine.scene import Asset, Group, Gun, Node, Shape, Sprite, TileMap
from tests.engine.scene.motion.field import Field

LINKS = {"loopback": [0], "150 ms with jitter": [75, 55, 95, 62, 88, 70, 91]}


def clutter(rng):
    """On whole numbers, which frames carry exactly."""
    x, y, size = rng.randrange(100), rng.randrange(100), rng.randrange(2, 14, 2)
    return rng.choice([
        lambda: Shape.rect(x, y, size, 6),
        lambda: Shape.circle(x, y, size / 2),
        lambda: Shape.line([(x, y), (x + size, y)]),
        lambda: Asset("pic", x, y, 4, size),
        lambda: Sprite("crate", x, y, size=size, collider="box"),
        lambda: Sprite("ball", x, y, size=size, scale=1.5),
        lambda: Group(x, y, Sprite("hull", size=size), Sprite("ring", size=30)),
        lambda: TileMap(["# #", "##"], x, y, tile_size=size),
    ])()  # fmt: skip


def state_of(field):
    record = field.body.record
    numbers = {name: float(record[name]) for name in ("vx", "vy", "coyote", "buffer")}
    flags = {"onGround": field.body.on_ground, "rising": bool(record["rising"])}
    return dict(zip("xy", field.at, strict=True)) | numbers | flags


def generated(seed):
    rng = Random(seed)
    rate, gravity = rng.choice([10, 30, 60]), rng.choice([0, 300])
    field = Field(rate=rate, speed=rng.choice([26, 200]), gravity=gravity, jump=gravity / 10)
    field.body.size = rng.choice([1, 7, (3, 9)])
    for parent in field.walls, field.walls.add(Node()):
        for _ in range(10):
            parent.add(clutter(rng))
    field.add(Shape.rect(40, 0, 2, 100))  # in the scene, and not solid
    field.body.gun = field.walls.add(Gun(Sprite("shell"), 1))  # among the solids, and not one
    field.ann.press("Fire")
    field.ann.player.camera.look_at(50, 50, width=300)
    field.driver.advance(0)
    match, vectors, expected, held = field.driver.match, [], [], False
    scene = {"keyframe": match.keyframe(field.ann.id).hex(), "seconds": 1 / rate}
    scene["control"] = match.recap(field.ann.id)[0]["body"]
    for _ in range(200):
        if rng.random() < 0.2:
            field.ann.steer(rng.choice([-1, 0, 1, rng.uniform(-1, 1)]), rng.uniform(-1, 1))
        if rng.random() < 0.03:
            field.body.push(rng.uniform(-99, 99), rng.uniform(-99, 99))
        was, held = held, held ^ (rng.random() < 0.2)
        (field.ann.hold if held else field.ann.release)("Jump")
        given = [*field.ann.player.direction, held, held and not was]
        vectors.append({"state": state_of(field), "input": given})
        field.step()
        expected.append(state_of(field))
    return scene | {"vectors": vectors}, expected


def test_a_step_among_the_solids_of_a_frame_is_the_same_to_the_last_bit(run_js):
    scenes, expected = zip(*map(generated, range(30)), strict=True)
    for got, wanted in zip(run_js("motion", "steps", scenes), expected, strict=True):
        assert got == wanted
    assert sum(each["onGround"] for states in expected for each in states) > 200


@pytest.mark.parametrize("link", LINKS)
def test_a_body_answers_in_the_next_frame_never_goes_against_the_key_and_stops_at_walls(
    run_js, link
):
    ways = [(0, -1), (1, 0), (0, 1), (-1, 0)] * 3
    script = [(0, (0, 0), False), *((1000 + 900 * n, way, False) for n, way in enumerate(ways))]
    script.append((12_000, (0, 0), False))
    settings = {"speed": 70, "gravity": 0, "jump": 0}
    given = {"settings": settings, "script": script, "delays": LINKS[link], "seconds": 14}
    played = run_js("motion", "play", given)
    for before, after in pairwise(played["drawn"]):
        moves = zip(before["at"], after["at"], after["heading"], strict=True)
        along = sum((to - at) * way for at, to, way in moves)
        assert along > -0.002
        if any(after["heading"]) and after["heading"] != before["heading"]:
            assert along > 0.4 * 70 * 0.016
        assert all(2.99 < at < 57.01 for at in after["at"])
    assert played["drawn"][-1]["at"] == pytest.approx(played["server"], abs=0.01)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(("held", "lowest", "highest"), [(20, 4, 12), (600, 18, 21.5)])
def test_each_press_is_drawn_as_one_jump_that_starts_in_the_next_frame(
    run_js, link, held, lowest, highest
):
    presses = range(1000, 12_000, 1370)
    script = [(0, (0, 0), False)]
    script += [(at + wait, (0, 0), not wait) for at in presses for wait in (0, held)]
    settings = {"speed": 30, "gravity": 300, "jump": 20}
    given = {"settings": settings, "script": script, "delays": LINKS[link], "seconds": 13.3}
    drawn = run_js("motion", "play", given)["drawn"]
    for at in presses:
        heights = [57 - each["at"][1] for each in drawn if at <= each["now"] < at + 1370]
        top = heights.index(max(heights))
        assert heights[0] > 0.5
        assert lowest < heights[top] < highest
        assert all(after > before for before, after in pairwise(heights[: top + 1]))
        assert all(after < before + 0.2 for before, after in pairwise(heights[top:]))
        assert heights[-1] == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("velocity", [(40, 0), (0, -25), (-25, 25)])
def test_a_rider_is_drawn_still_on_its_platform(run_js, velocity):
    for at in run_js("motion", "ride", {"velocity": velocity, "frames": 100})[10:]:
        assert at == pytest.approx((0, -3), abs=0.01)
