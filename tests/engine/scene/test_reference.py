"""docs/scenes.md names all that an author can use, and its programs work."""

from random import Random
from textwrap import indent
from typing import Annotated

from engine import scene
from engine.scene import Asset, Box, Driver, Node, Shape, Text
from engine.scene.declarations import HOOKS, METADATA
from engine.scene.runtime.inputs import KEYS
from tests.engine.scene.blank import viewable
from tests.support.manual import blocks, quoted_words

PAGES = (
    "docs/scenes.md",
    "docs/action.md",
    "docs/bots-and-teams.md",
    "docs/party.md",
    "docs/languages.md",
)
FOR_THE_ENGINE = {
    *("any_point", "box_at", "cached_entry", "draw_order", "effect", "full_reach", "hidden_from"),
    *("id_owner", "kind", "lineage", "marked_words", "property_changed"),
    *("property_values", "scene_graph", "unit_stretch", "wire"),
    *("is_for_role", "own_reach"),
    *("box_in_layer", "kept_pose", "point_in_layer", "pose_pivot", "pose_row", "pose_value"),
    *("dispatch_click", "dispatch_input", "set_pose_value"),
    *("apply", "entries", "hear", "match", "steering", "call"),
    *("control", "effects", "tick"),
}


def test_every_public_name_hook_and_key_is_in_the_reference():
    driver, game, ann = viewable("Ann")
    things = [driver, game, ann, ann.player, ann.player.camera, game.root, game.after(1, print)]
    things += [Node(), Shape([]), Text("", 1, 1), Asset("pic"), scene.maze(2, 2, Random(1))]
    names = {name for each in things for name in dir(each)} - FOR_THE_ENGINE
    names |= set(dir(Box)) - set(dir(tuple))
    names |= {*scene.__all__, *HOOKS, *METADATA}
    names |= {key for key in KEYS[1:] if not key.startswith(("Key", "Digit"))}
    assert {name for name in names if name[0] != "_"}.difference(*map(quoted_words, PAGES)) == set()


def games():
    """A block that is no whole game is the body of one."""
    for block in (each for page in PAGES for each in blocks(page)):
        if block.language == "python":
            body = f"class Part(SceneGame):\n    name = 'part'\n{indent(block.text, '    ')}"
            names = {"Annotated": Annotated, **vars(scene), "__name__": __name__}
            exec(block.text if "Game):" in block.text else body, names)
            yield list(names.values())[-1]


def test_every_program_in_the_reference_plays():
    played = []
    for game in games():
        with Driver(game) as driver:
            driver.join("Ann")
            driver.start()
            driver.advance(1)
        played.append(game.name)
    assert played.count("part") >= 2


def test_the_doodle_draws_a_drag_and_is_wiped_by_a_key():
    with Driver(next(each for each in games() if each.name == "doodle")) as driver:
        ann = driver.join("Ann")
        for point in (10, 10, True), (20, 30, False), (90, 90, False):
            ann.point(*point)
        assert [each.coordinates for each in ann.nodes] == [(10, 10, 20, 30)]
        ann.press("Space")
        assert ann.nodes == []


def test_move_to_takes_a_circles_centre_and_the_corner_of_an_image_or_rectangle():
    nodes = Shape.circle(1, 1, 5), Asset("pic", 1, 1, 10, 10), Shape.rect(1, 1, 10, 10)
    for node in nodes:
        node.move_to(50, 50)
    assert [node.box.center for node in nodes] == [(50, 50), (55, 55), (55, 55)]
