import math
from random import Random

import pytest

from engine.scene import Shape, Sprite, TileMap, maze, terrain
from tests.engine.scene.motion.field import Field


def walk(field, goal, ticks, every=1):
    """Follow the path until it ends, and return how far from the goal that was."""
    for tick in range(ticks):
        if tick % every == 0:
            way = field.game.path(field.ann.player, goal)
            if way == (0, 0):
                break
            field.ann.player._intent.steer(way)
        field.step()
    return math.dist(field.at, goal)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("size", "every"), [(3, 1), (7, 4), (8, 1)])
def test_a_path_leads_through_a_maze_or_a_cave_with_no_long_detour(seed, size, every):
    grid = maze(7, 7, Random(seed), loops=0.1) if seed % 2 else terrain(15, 15, Random(seed))
    tiles = TileMap(grid, tile_size=8)
    field = Field(*tiles.center(*grid.start), size=size, speed=20, world=(120, 120))
    field.body.solid = field.add(tiles)
    ticks = round(grid.steps[grid.start] * 8 * 1.25) + 10
    assert walk(field, tiles.center(*grid.key), ticks, every) <= 4


@pytest.mark.parametrize("seed", range(6))
def test_a_path_leads_round_boxes_and_circles(seed):
    field, rng = Field(4, 4, speed=20), Random(seed)
    field.walls.add(Shape.rect(0, 48, 80, 3))
    for _ in range(8):
        x, y = rng.uniform(15, 70), rng.uniform(15, 80)
        field.walls.add(rng.choice([Shape.rect(x, y, 9, 4), Sprite("circle", x, y, size=9)]))
    assert walk(field, (0, 100), 350) < 3


def test_there_is_no_path_to_a_closed_room_until_it_opens():
    field = Field(15, 5, speed=20)
    tiles = field.body.solid = field.add(TileMap(["   #  "] * 10, tile_size=10))
    assert field.game.path(field.ann.player, (55, 5)) == (0, 0)
    tiles[3, 6] = " "
    assert walk(field, (55, 5), 200) <= 1


def test_a_path_notices_a_solid_that_moves():
    field = Field(10, 50, speed=20)
    wall = field.walls.add(Shape.rect(30, 20, 2, 80))
    assert field.game.path(field.ann.player, (90, 50))[1] < 0
    wall.y = 0
    assert field.game.path(field.ann.player, (90, 50))[1] > 0


def test_a_path_to_a_place_inside_a_solid_ends_beside_it():
    field = Field(10, 50, speed=20)
    field.walls.add(Shape.rect(60, 48, 4, 4))
    assert walk(field, (62, 50), 100) < 8


def test_a_path_is_for_a_player_who_controls_something():
    field = Field()
    field.body.release()
    with pytest.raises(ValueError, match="controls a node"):
        field.game.path(field.ann.player, (1, 1))


@pytest.mark.parametrize("seed", range(4))
def test_what_is_kept_from_earlier_paths_changes_no_answer(seed):
    field, rng = Field(50, 50), Random(seed)
    tiles = field.walls.add(TileMap([" " * 10] * 10, tile_size=10))
    paths = field.game._scene_graph.motion.paths

    def place():
        return rng.uniform(0, 100), rng.uniform(0, 100)

    for _ in range(150):
        match rng.randrange(5), field.walls.children[1:]:
            case 0, _:
                tiles[rng.randrange(10), rng.randrange(10)] = rng.choice("#  ")
            case 1, [*others] if len(others) > 6:
                rng.choice(others).remove()
            case 2, [_, *_] as others:
                rng.choice(others).move_to(*place())
            case 3, _:
                field.walls.add(Shape.rect(*place(), rng.uniform(1, 40), 2))
            case _:
                field.walls.add(Sprite("circle", *place(), scale=rng.uniform(0.2, 2)))
        field.node.move_to(*place())
        goal = place()
        answer, kept = field.game.path(field.ann.player, goal), paths._routes
        paths._routes = {}
        assert field.game.path(field.ann.player, goal) == answer
        paths._routes = kept
