from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from engine.scene import Box, Node, Shape, Text, unsquish_scene, viewport
from engine.scene.runtime.frame_format import read_frame
from engine.scene.runtime.view import SceneView
from tests.engine.scene.blank import started, viewable


def test_none_is_everyone_and_an_empty_audience_is_nobody():
    driver, game, ann = started("Ann")
    game.root.add(Text("all", 5, 5))
    game.root.add(Text("none", 5, 5, audience=[])).add(Text("child", 5, 5, audience=ann.player))
    assert driver.watch().texts == ann.texts == ["all"]


def test_hiding_from_one_player_also_hides_from_spectators_but_not_from_later_players():
    driver, game, ann, bob = started("Ann", "Bob")
    node = game.root.add(Text("not for Ann", 5, 5))
    node.hide_for(ann.player)
    screens = ann, bob, driver.watch(), driver.join("Cy")
    assert [screen.sees(node) for screen in screens] == [False, True, False, True]
    node.audience = None
    driver.flush()
    assert all(screen.sees(node) for screen in screens)


def test_a_newcomer_on_a_reused_wire_id_gets_nothing_of_its_last_owners():
    driver, game, ann, _bob = started("Ann", "Bob")
    game.root.add(Text("for Ann", 5, 5, audience=ann.player))
    assert unsquish_scene(ann.whole_scene())[0].player_ids == (1,)
    ann.leave()
    for number in range(300):
        newcomer = driver.join(f"Newcomer {number}")
        mine = game.root.add(Text("mine", 5, 5, audience=newcomer.player))
        driver.flush()
        (node,) = unsquish_scene(newcomer.whole_scene())
        assert (node.id, node.player_ids, newcomer.texts) == (mine.id, (1,), ["mine"])
        mine.remove()
        newcomer.leave()


def test_a_frame_does_not_say_who_else_gets_a_node():
    driver, game, ann, bob = started("Ann", "Bob")
    game.root.add(Text("the spies' plan", 5, 5, audience=[ann.player, bob.player]))
    driver.flush()
    assert ann.nodes[0].player_ids == ()


def test_a_viewports_copy_is_as_private_as_its_original():
    driver, game, ann, bob, cy = started("Ann", "Bob", "Cy")
    source = Node(audience=[ann.player, bob.player])
    source.add(Text("secret", 5, 5)).hide_for(bob.player)
    (copy,) = viewport(source, Box(0, 0, 50, 50))
    game.root.add(copy)
    driver.flush()
    assert [seat.sees("secret") for seat in (ann, bob, cy)] == [True, False, False]


PICK = st.integers(0, 1000)
PLACE = st.sampled_from([5, 50, 95, 150, 290])
AUDIENCE = st.none() | st.sets(st.integers(1, 6), max_size=3)


class Scenes(RuleBasedStateMachine):
    """Changes a scene at random, and keeps its own plain account of who may see what."""

    def __init__(self):
        super().__init__()
        self.driver, self.game, *self.seats = viewable("Ann", "Bob")
        self.match = self.driver.match
        self.layers = [self.game.root, self.game.world, self.game.hud]
        self.under = {layer: [] for layer in self.layers}
        self.only, self.never, self.places = {}, {}, {}
        self.views = {seat.id: seat for seat in self.seats} | {0: SceneView(self.match.rules())}
        self.match.watch(0, self.seats[0].id)

    def pick(self, number, among=None):
        among = list(among or self.under)
        return among[number % len(among)]

    def family(self, node):
        return [node, *(each for child in self.under[node] for each in self.family(child))]

    def unlink(self, node):
        for children in self.under.values():
            if node in children:
                children.remove(node)

    @rule(parent=PICK, x=PLACE, audience=AUDIENCE, group=st.sampled_from([False, False, True]))
    def add(self, parent, x, audience, group):
        parent = self.pick(parent)
        node = Node(audience=audience) if group else Shape.circle(x, 50, 1, audience=audience)
        self.under[parent].append(parent.add(node))
        self.under[node], self.only[node] = [], audience
        if not group:
            self.places[node] = x

    @precondition(lambda self: self.places)
    @rule(node=PICK, x=PLACE)
    def move(self, node, x):
        node = self.pick(node, self.places)
        node.x = self.places[node] = x

    @rule(node=PICK, parent=st.none() | PICK)
    def remove_or_reparent(self, node, parent):
        node, parent = self.pick(node), None if parent is None else self.pick(parent)
        if node not in self.layers and parent not in self.family(node):
            self.unlink(node)
            self.under[parent].append(parent.add(node)) if parent else node.remove()

    @rule(node=PICK, audience=AUDIENCE)
    def set_audience(self, node, audience):
        node = self.pick(node)
        node.audience, self.only[node], self.never[node] = audience, audience, set()

    @rule(node=PICK, player=st.integers(1, 6), show=st.booleans())
    def show_or_hide(self, node, player, show):
        node = self.pick(node)
        (node.show_for if show else node.hide_for)(player)
        only, never = self.only.get(node), self.never.get(node, set())
        if only is None:
            self.never[node] = never - {player} if show else never | {player}
        else:
            self.only[node] = only | {player} if show else only - {player}

    @rule(seat=PICK, x=st.sampled_from([50, 125, 250]))
    def pan(self, seat, x):
        self.pick(seat, self.seats).player.camera.look_at(x, 50)

    @rule(seat=PICK)
    def replace_a_player(self, seat):
        self.flush()
        self.seats.remove(seat := self.pick(seat, self.seats))
        del self.views[seat.id]
        self.match.leave(seat.id)
        self.driver.flush = self.flush  # the driver must not take frames from under us
        self.seats.append(seat := self.driver.join("Newcomer"))
        self.views[seat.id] = seat

    def allowed(self, viewer, node, left):
        only, never = self.only.get(node), self.never.get(node, set())
        if (only is not None and viewer not in only) or viewer in never or (never and not viewer):
            return []
        own = [node] if node in self.places and -10 < self.places[node] - left < 110 else []
        return own + [n for child in self.under[node] for n in self.allowed(viewer, child, left)]

    @rule()
    def flush(self):
        frames = {viewer: data for data, viewers in self.match.frames() for viewer in viewers}
        for viewer, view in self.views.items():
            camera = view.player.camera.box.x if viewer else 0
            lefts = zip(self.layers, (0, camera, 0), strict=True)
            wanted = [node for layer, left in lefts for node in self.allowed(viewer, layer, left)]
            ids = [node.id for node in wanted]
            if viewer in frames:
                assert {e.node.id for e in read_frame(frames[viewer], "1.4").entries} <= set(ids)
                view.apply(frames[viewer], keyframe=False)
            drawn = [(node.id, node.coordinates[0]) for node in view.nodes]
            assert drawn == [(node.id, self.places[node]) for node in wanted]
            newcomer = SceneView(self.match.rules())
            newcomer.apply(self.match.keyframe(viewer), keyframe=True)
            assert newcomer.nodes == view.nodes
            assert {node.id for node in unsquish_scene(self.match.whole_scene(viewer))} <= set(ids)

    @invariant()
    def every_node_in_the_scene_can_be_found(self):
        nodes = [node for layer in self.layers for node in self.family(layer)]
        assert [self.game.find_node(node.id) for node in nodes] == nodes

    def teardown(self):
        self.flush()


TestNoFrameLeaksAndDeltasRebuildTheSceneInOrder = Scenes.TestCase
Scenes.TestCase.settings = settings(max_examples=100, stateful_step_count=40)
