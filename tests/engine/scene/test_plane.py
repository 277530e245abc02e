"""Colours, geometry, the viewport and grids."""

import math
import re
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.scene import (
    Asset,
    Box,
    Node,
    Shape,
    Text,
    collisions,
    colors,
    maze,
    random_color,
    rgba,
    straight_path,
    terrain,
    triangle,
    viewport,
)
from engine.scene.geometry import PLANE, clip_polygon
from engine.scene.players import LOOK_COLORS
from tests.support.tools import ROOT

POINT = st.tuples(st.floats(-300, 300), st.floats(-300, 300))


def test_a_colour_may_be_written_in_any_usual_way():
    ways = colors.DARK_GRAY, " Dark grey", "darkgray", "#A9a9a9", "#a9a9a9ff", [169, 169, 169]
    assert {rgba(way) for way in ways} == {(169, 169, 169, 255)}
    assert rgba("#f00", 9) == (255, 0, 0, 9)


@pytest.mark.parametrize("wrong", ["", "#12", "blu", 3, (1, 2), (1, 2, 256), (0.5, 0, 0), [1] * 5])
def test_anything_else_is_not_a_colour(wrong):
    with pytest.raises(ValueError, match="not a colour"):
        rgba(wrong)


def test_a_random_colour_is_never_an_excluded_one():
    assert len(set(colors.NAMED.values())) >= 110
    others = [color for color in colors.NAMED.values() if color != colors.TEAL]
    assert random_color(Random(1), exclude=others) == colors.TEAL
    with pytest.raises(ValueError, match="excluded"):
        random_color(Random(1), exclude=[*others, "teal"])


def test_players_have_the_colours_of_the_roster():
    looks = re.findall(r'colour: "(#\w+)"', (ROOT / "static/render/looks.js").read_text())
    assert tuple(map(rgba, looks)) == LOOK_COLORS


def test_boxes_collide_when_they_overlap_and_not_when_they_touch():
    subject, touching = Shape.rect(0, 0, 10, 10), Shape(triangle(10, 0, 5, 5))
    circle, image = Shape.circle(11, 11, 2), Asset("a", 4, 4, 1, 1)
    assert collisions(subject, [subject, touching, circle, image]) == [circle, image]


def test_moving_a_node_takes_its_children_along():
    box = Shape.rect(0, 0, 10, 10)
    text = box.add(Text("a", 5, 5))
    box.move_to(20, 30)
    assert (box.box, text.x, text.y) == ((20, 30, 10, 10), 25, 35)


def test_a_path_stops_at_its_bounds():
    assert straight_path((90, 5), (200, 5), 4) == [(90, 5), (94, 5), (98, 5), (100, 5)]
    assert straight_path((5, 5), (5, 5), 1) == [(5, 5)]
    assert straight_path((-5, 5), (-1, 50), 1) == []


@given(POINT, POINT, st.floats(0.5, 20))
def test_a_path_stays_in_bounds_and_never_strides(start, end, step):
    path = straight_path(start, end, step)
    assert all(PLANE.grown(1e-9).contains(*point) for point in path)
    assert all(math.dist(*pair) <= step + 1e-6 for pair in pairwise(path))


@given(POINT, POINT)
def test_a_clipped_rectangle_covers_what_it_covered_in_bounds(one, other):
    shape = Shape.rect(*Box.around([one, other]))
    corners = clip_polygon(shape.points, PLANE)
    area = sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairwise([*corners, *corners[:1]])) / 2
    inside = Box.around([PLANE.clamp(*one), PLANE.clamp(*other)])
    assert area == pytest.approx(inside.width * inside.height, abs=1e-6)


def test_a_viewport_moves_scales_and_crops():
    world = Node()
    world.add(Shape.rect(90, 110, 20, 10))
    world.add(Shape.line([(110, 90), (110, 110), (120, 90), (130, 110)]))
    world.add(Text("in", 125, 125, size=2))
    world.add(Shape.circle(10, 10, 5))
    rectangle, out_and_back, in_again, text = viewport(world, Box(100, 100, 50, 50))
    assert rectangle.box == (0, 20, 20, 20)
    assert out_and_back.points == ((20, 0), (20, 20), (30, 0))
    assert in_again.points == ((50, 0), (60, 20))
    assert (text.x, text.y, text.size) == (50, 50, 4)


def test_an_image_keeps_its_proportions_at_a_viewports_edge():
    (image,) = viewport(Asset("a", -10, 80, 40, 40, crop=(20, 0, 0, 50)), PLANE)
    assert (image.box, image.crop) == ((0, 80, 30, 20), (40, 0, 0, 75))


@given(st.sampled_from([maze, terrain]), st.integers(1, 15), st.integers(1, 15), st.integers())
def test_the_key_can_be_reached_from_every_open_tile(generate, across, down, seed):
    grid = generate(across, down, Random(seed))
    assert grid == generate(across, down, Random(seed))
    tiles = {(x, y) for x in range(grid.width) for y in range(grid.height)} - set(grid.walls())
    for tile in [grid.start, *sorted(tiles)[::7]]:
        route = grid.route(tile)
        assert (route[0], route[-1]) == (tile, grid.key)
        assert set(route) <= tiles
        assert all(math.dist(*pair) == 1 for pair in pairwise(route))
    wanted = 2 * across * down - 1 if generate is maze else max(round(across * down * 0.6), 1)
    assert len(tiles) == wanted
