import pytest
from msgspec.structs import replace

from engine.scene import Asset, Node, Shape, SubType, Text, unsquish_scene
from engine.scene.runtime.frame_format import read_frame
from tests.engine.scene.blank import started, viewable
from tests.engine.scene.squishjs import VECTORS, scale_of

VERSIONS = pytest.mark.parametrize("version", ["1.3", "1.4"])
# squishjs lets these reach a player from under a parent that is hidden from them.
LEAKED = {"child list replaces the parent list": {523, 524}, "sentinel hides a subtree": {529}}


def build(spec, parent, game):
    if spec["type"] == "Shape":
        node = Shape(spec["coordinates2d"], fill=spec["fill"])
    elif spec["type"] == "Text":
        node = Text(**spec["textInfo"])
    else:
        ((key, place),) = spec["assetInfo"].items()
        node = Asset(key, *place["pos"].values(), *place["size"].values())
    node.audience = spec.get("playerIds")
    node.id, node.id_owner = spec["id"], game.root.scene_graph
    parent.add(node)
    for child in spec.get("children", ()):
        build(child, node, game)


@pytest.mark.parametrize("scene", VECTORS["scenes"], ids=lambda scene: scene["name"])
def test_a_whole_scene_is_the_librarys_but_for_leaks_and_its_enlarged_text(scene):
    _, game, *seats = started("One", "Two", "Three")
    for layer in scene["layers"]:
        (sx, sy), (lx, ly) = scale_of(scene) or (1, 1), scale_of(layer) or (1, 1)
        build(layer["root"], game.add_layer(scale=(sx * lx, sy * ly)), game)
    expected = scene.get("expected14", scene["expected"])
    frames = expected["players"] or {"1": expected["all"]}
    for seat in (seat for seat in seats if str(seat.id) in frames):
        seat.mute(seat.id in scene.get("muted", ()))
        wanted = unsquish_scene(bytes.fromhex(frames[str(seat.id)]))
        wanted = [node for node in wanted if node.id not in LEAKED.get(scene["name"], ())]
        for node in wanted:
            if node.text:
                node.text.size = 2 * (scale_of(scene) or (1, 1))[0]
        assert unsquish_scene(seat.whole_scene()) == wanted
        assert seat.nodes == [replace(node, player_ids=()) for node in wanted]


def test_a_ticks_changes_are_one_frame_with_only_what_changed():
    driver, game, ann, _bob = started("Ann", "Bob")
    nodes = [game.root.add(Shape.circle(x, 5, 1)) for x in range(50)]
    driver.flush()
    nodes[3].x, nodes[3].fill, nodes[4].radius = 70, "red", 1
    nodes[5].hide_for(ann.id)
    frames = {viewers[0]: payload for payload, viewers in driver.match.frames()}
    assert [entry.node.id for entry in read_frame(frames[ann.id], "1.4").entries] == [nodes[3].id]
    ann.apply(frames[ann.id], keyframe=False)
    assert (len(ann.nodes), ann.sees(nodes[5])) == (49, False)
    assert not driver.match.frames()


def test_a_moving_camera_brings_and_drops_nodes_without_sending_the_rest_again():
    driver, game, ann = viewable("Ann", world_size=(5000, 300))
    posts = [game.world.add(Shape.circle(x, 50, 1)) for x in range(0, 5000, 50)]
    ann.player.camera.look_at(4000, 50)
    driver.flush()
    assert [node.coordinates[0] for node in ann.nodes] == [3950, 4000, 4050]
    ann.player.camera.look_at(4050, 50)
    ((payload, _),) = driver.match.frames()
    ann.apply(payload, keyframe=False)
    assert [node.id for node in ann.nodes] == [post.id for post in posts[80:83]]
    assert (ann.camera, read_frame(payload, "1.4").entries) == ((4000, 0, 100), [])
    assert [node.coordinates for node in unsquish_scene(ann.whole_scene())][1] == (50, 50, 1)


@VERSIONS
def test_long_text_large_polygons_and_every_code_point_are_carried(version):
    driver, game, ann = started("Ann", squish_version=version)
    text = "é🎲\U0010ffff" * 400
    corners = [(x / 10, x % 97) for x in range(1000)]
    game.root.add(Text(text, 5, 5, size=2))
    game.root.add(Shape(corners))
    game.root.add(Shape.circle(50, 50, 2.5))
    game.root.add(Asset("beep", start_time=600))
    driver.flush()
    words, polygon, circle, song = ann.nodes
    assert (words.text.text, words.text.size) == (text, 2)
    assert polygon.coordinates == pytest.approx([n for corner in corners for n in corner])
    assert (circle.coordinates, song.asset.start_time) == ((50, 50, 2.5), 600)
    assert {node.id for node in unsquish_scene(ann.whole_scene(), version)} == set(ann.entries)


@VERSIONS
def test_nodes_that_hang_off_the_screen_keep_their_place_and_those_beyond_it_are_not_sent(version):
    driver, game, ann = started("Ann", squish_version=version)
    game.root.add(Shape.circle(-3.25, 50, 10))
    game.root.add(Text("half out", -2.5, 50))
    game.root.add(Asset("pic", -10, 90, 20, 20))
    game.root.add(Shape([(-1e6, 20.25), (1e6, 20.25), (0, 1e6)]))
    game.root.add(Shape.rect(300, -40, 5, 5))
    driver.flush()
    circle, text, image, vast = ann.nodes
    assert (circle.coordinates, text.text.x, image.asset.x) == ((-3.25, 50, 10), -2.5, -10)
    assert min(vast.coordinates[1::2]) == 20.25
    cut_circle, cut_image, _ = unsquish_scene(ann.whole_scene(), version)
    assert cut_circle.sub_type == SubType.POLYGON
    assert max(cut_circle.coordinates[::2]) == 6.75
    assert (cut_image.asset.x, cut_image.asset.width) == (0, 10)


def test_games_pinned_to_each_version_run_side_by_side():
    crops = []
    for driver, game, ann in started("A", squish_version="1.3"), started("A", squish_version="1.4"):
        game.root.add(Asset("pic", 1, 1, 9, 9, crop=(10, 0, 0, 0)))
        driver.flush()
        crops.append((ann.nodes[0].asset.key, ann.nodes[0].asset.crop))
    assert crops == [("pic", (0, 0, 0, 0)), ("pic", (10, 0, 0, 0))]


def test_a_muted_player_gets_no_audio_but_gets_its_children_and_gets_it_back():
    driver, game, ann, bob = started("Ann", "Bob")
    music = game.root.add(Asset("beep", loop=True))
    caption = music.add(Text("♪", 5, 5))
    ann.mute()
    assert (ann.sees(music), ann.sees(caption), bob.sees(music)) == (False, True, True)
    ann.mute(False)
    assert ann.sees(music)
    game.play("beep", bob.player)
    driver.flush()
    assert len(bob.nodes) == len(ann.nodes) + 1
    driver.advance(1)
    assert bob.nodes == ann.nodes


def test_adding_a_node_again_brings_it_to_the_front():
    driver, game, ann = started("Ann")
    group = game.root.add(Node())
    texts = [group.add(Text(number, 5, 5)) for number in range(300)]
    game.root.add(Text("after", 5, 5))
    group.add(texts[0])
    driver.flush()
    assert ann.texts == [*map(str, range(1, 300)), "0", "after"]
