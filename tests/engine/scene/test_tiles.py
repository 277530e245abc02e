from random import Random

import pytest

from engine.scene import Sprite, TileMap, maze
from engine.scene.runtime.simulation import NotRepeatable
from tests.engine.scene.blank import viewable


def chunks(seat):
    return {tuple(it.fields["at"]): bytes(it.data) for it in seat.nodes if it.kind == "tiles"}


def test_tiles_are_found_read_and_changed_and_walls_follow():
    tiles = TileMap("###\n#S\n#x#", 10, 20, tile_size=4, solid="#x")
    assert tiles.rows == ("###", "#S ", "#x#")
    assert tiles.find("Sx") == [(16, 26), (16, 30)]
    assert (tiles[tiles.tile_at(17.9, 28)], tiles[3, 0], tiles[-1, 0]) == ("x", "", "")
    tiles[1, 2] = " "
    assert tiles.solid_grid.tolist() == [[1, 1, 1], [1, 0, 0], [1, 0, 1]]
    assert (tiles.revision, tiles.box) == (1, (10, 20, 12, 12))


def test_a_maze_becomes_a_map_with_the_same_walls():
    grid = maze(4, 3, Random(1))
    tiles = TileMap(grid)
    assert [tiles.tile_at(*each) for each in tiles.find("#")] == grid.walls()


def test_a_player_gets_only_the_chunks_near_them_and_no_tile_that_is_not_drawn():
    driver, game, ann = viewable("Ann", world_size=(800, 800))
    tiles = game.world.add(TileMap(["#T" + " " * 38] + ["#" * 40] * 39, tile_size=20))
    driver.flush()
    assert chunks(ann) == {(0, 0): bytes([1] + [0] * 7 + [1] * 56)}
    tiles[1, 0] = "#"
    driver.flush()
    assert chunks(ann)[0, 0][:3] == bytes([1, 1, 0])
    ann.player.camera.look_at(800, 800)
    driver.flush()
    assert list(chunks(ann)) == [(32, 32)]


def test_a_tile_is_a_colour_a_shape_an_image_or_a_sprite():
    driver, game, ann = viewable("Ann")
    looks = {"a": "red", "b": "wall", "c": "pic", "d": Sprite("crate", tint="blue")}
    game.world.add(TileMap(["abcd#"], tiles=looks))
    driver.flush()
    red, *pictures, unseen = ann.nodes[0].fields["looks"]
    assert (list(red["color"]), unseen) == ([255, 0, 0, 255], None)
    assert [each["key"] for each in pictures] == ["wall", "pic", "crate"]


def test_changed_tiles_are_checked_by_a_restore():
    def setup(game):
        game.tiles = game.world.add(TileMap(["##"]))

    driver, game, _ = viewable("Ann", setup=setup)
    driver.check_repeatable()
    game.tiles[0, 0] = " "
    with pytest.raises(NotRepeatable):
        driver.check_repeatable()


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda world: TileMap([]), "from 1 to 1,000 tiles"),
        (lambda world: TileMap([[1, 0]]), "rows of characters"),
        (lambda world: TileMap(["#"], tile_size=0), "above 0"),
        (lambda world: TileMap(["#"]).__setitem__((1, 0), "#"), "outside a map of 1 by 1"),
        (lambda world: TileMap(["#"]).__setitem__((0, 0), "##"), "one character"),
        (lambda world: setattr(TileMap(["#"]), "x", 3), "make a new map"),
        (lambda world: world.add(TileMap(["#"], tiles={"#": "wal"})), "Did you mean 'wall'"),
        (lambda world: world.add(TileMap(["#"], tiles={"#": "purpel"})), "Did you mean 'purple'"),
        (lambda world: world.add(Sprite("tnak")), "Did you mean 'tank'"),
        (lambda world: setattr(world.add(Sprite("tank")), "key", "beep"), "no image 'beep'"),
        (lambda world: Sprite("pic", sheet=4), "columns and rows"),
    ],
)
def test_a_mistake_with_a_map_or_a_sprite_is_named(mistake, said):
    with pytest.raises((ValueError, TypeError, IndexError, AttributeError), match=said):
        mistake(viewable("Ann")[1].world)
