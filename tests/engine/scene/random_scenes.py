"""Edits a scene at random, and says what each viewer must then have, without using frames."""

from random import Random

from engine.game import RECORDER
from engine.scene import Asset, Group, Node, Shape, Sprite, Text, rectangle
from engine.scene.custom import Custom
from engine.scene.nodes import Drawn
from engine.scene.pose import CHANNELS, EASES
from engine.scene.properties import Property, Words
from engine.scene.roles import SCREEN
from engine.scene.runtime.visibility import sees
from engine.scene.runtime.wire_numbers import numbers_of
from engine.scene.sprites import Posed
from tests.engine.scene.blank import viewable

COLORS = ["red", "blue", "#01020304"]


class Card(Custom):
    WIRE_KIND = "card"
    title = Words()
    suit = Property(str, "")
    ink = Property(bytes, b"")

    def wire_fields(self):
        return {"suit": self.suit} if self.suit else {}

    def wire_data(self):
        return self.ink


class RandomScene:
    def __init__(self, seed, idle=0):
        """`idle` more players come between the first and the others."""
        self.rng = Random(seed)
        names = "Ann", *map(str, range(idle)), "Bob", "Cy"
        driver, self.game, *seats = viewable(*names, aspect_ratio=(4, 3), max_players=len(names))
        del seats[1:-2]
        self.match, self.players = driver.match, [seat.player for seat in seats]
        self.graph = self.game._scene_graph
        self.layers = [self.game.root, self.game.world, self.game.world, self.game.hud]
        self.nodes = []  # also those that have been removed
        self.match.watch(RECORDER, None)
        self.viewers = [RECORDER, *(each.id for each in self.players)]

    def play(self, ticks):
        """Yields each viewer on each tick: its id, its frame, if that is a keyframe, the truth."""
        for tick in range(ticks):
            self.match.step()
            for _ in range(self.rng.choice([0, 1, 3, 12])):
                self.edit()
            frames = {viewer: data for data, to in self.match.frames() for viewer in to}
            for viewer in self.viewers:
                keyframe = tick == 0 or self.rng.random() < 0.03
                if self.rng.random() < 0.03:  # as for another spectator, who shares these frames
                    self.match.keyframe(viewer)
                frame = self.match.keyframe(viewer) if keyframe else frames.get(viewer, b"")
                yield viewer, frame, keyframe, self.truth(viewer)

    def camera(self, viewer):
        return self.match._views.viewers[viewer].camera

    def truth(self, viewer):
        camera, posed = self.camera(viewer), self.graph.poses.posed
        seen = [it for it in self.graph.walk() if sees(it, viewer or SCREEN, camera)]
        above = {each for it in seen for each in it.lineage()}
        sent = {*seen, *(it for it in above if isinstance(it, Posed) or posed[it.pose_row])}
        return [summary(it) for it in self.graph.walk() if it in sent]

    def place(self):
        return self.rng.uniform(-30, 220), self.rng.uniform(-30, 160)

    def new_node(self):
        rng, (x, y) = self.rng, self.place()
        color, size = rng.choice(COLORS), rng.choice([2, 7.125, 7.125, 30, 400])
        return rng.choice(
            [
                Node,
                lambda: Shape.rect(x, y, size, 5, fill=color),
                lambda: Shape.circle(x, y, size, color=color),
                lambda: Shape.line([(x, y)][: rng.randrange(2)], color=color),
                lambda: Text(rng.choice(["a", "é🎲"]), x, y, color=color),
                lambda: Asset("pic", x, y, size, 4),
                lambda: Sprite("pic", x, y, size=size),
                lambda: Group(x, y, Shape.circle(rng.uniform(-40, 40), 0, 2, fill=color)),
                lambda: Card(title="card"),
            ]
        )()

    def edit(self):
        rng = self.rng
        parent = rng.choice(self.layers if rng.random() < 0.6 else self.layers + self.nodes)
        if len(self.nodes) < 5 or rng.random() < 0.12:
            self.nodes += parent.add(self.new_node()).walk()
            return
        node, player = rng.choice(self.nodes[-40:]), rng.choice(self.players)
        match rng.randrange(16):
            case 0:
                node.remove()
            case 1 if node not in parent.lineage():
                parent.add(node)
            case 2:
                node.audience = rng.choice([None, None, player, self.players[:2], []])
            case 3:
                rng.choice([node.hide, node.show, node.show, lambda: node.hide_for(player)])()
            case 4:
                player.camera.look_at(*self.place(), rng.choice([None, 60, 150]))
            case 5 if isinstance(node, Posed) and node.parent is self.game.world:
                player.camera.follow(node)
            case 6:
                channel = rng.randrange(CHANNELS)
                node.set_pose_value(channel, self.pose_value(channel))
            case 7 if node.scene_graph:
                for channel in rng.sample(range(CHANNELS), 2):
                    timing = rng.choice([1, 6]), rng.randrange(len(EASES))
                    self.graph.poses.glide(
                        node.pose_row, channel, self.pose_value(channel), *timing
                    )
            case 8 | 9 | 10 | 11:
                self.restyle(node)
            case _:
                node.move_by(*rng.choice([(1.234, 0), (-0.5, 3), (60, 40), (-60, -40)]))

    def pose_value(self, channel):
        low, high = [(-50, 50), (-50, 50), (-400, 400), (0.5, 2), (0, 1)][channel]
        return self.rng.uniform(low, high)

    def restyle(self, node):
        rng, color = self.rng, self.rng.choice(COLORS)
        if isinstance(node, Card):
            kept = node.ink[: rng.randrange(200)]
            changes = {"ink": kept + rng.randbytes(70), "suit": rng.choice(["", "clubs", "spades"])}
            changes["title"] = rng.choice(["", "one", "two"])
        elif isinstance(node, Text):
            changes = {"text": rng.random(), "color": color, "size": 2.5, "align": "right"}
        elif isinstance(node, Shape):
            changes = {"fill": rng.choice([color, None]), "color": color, "radius": rng.random()}
            if node.kind != "circle":
                outlines = (*node.points, self.place()), node.points[1:], rectangle(9, 9, 9, 9)
                changes["points"] = rng.choice(outlines)
        elif isinstance(node, Asset):
            changes = {"width": rng.uniform(1, 50), "smooth": True}
        else:
            changes = {"tint": color, "size": 3} if isinstance(node, Sprite) else {"name": color}
        for name in rng.sample(sorted(changes), rng.randint(1, min(2, len(changes)))):
            setattr(node, name, changes[name])


def summary(node):
    """Its id, what must match exactly, its numbers and its pose."""
    pose = [node.pose_value(channel) for channel in range(CHANNELS)]
    if isinstance(node, Custom):
        fields = {
            key: list(it) if isinstance(it, tuple) else it for key, it in node.wire_fields().items()
        }
        return node.id, [node.WIRE_KIND, fields, node.wire_words(), [*node.wire_data()]], [], pose
    if not isinstance(node, Drawn):
        return node.id, ["node", {}, {}, []], [], pose
    return node.id, squish_summary(node.wire()), list(numbers_of(node.wire())), pose


def squish_summary(wire):
    text = wire.text
    colors = (each and [*each] for each in (wire.fill, text.color if text else wire.color))
    return [int(wire.sub_type), *colors, text and text.text, text and text.align]


def assert_matches(got, truth):
    assert [list(each[:2]) for each in got] == [list(each[:2]) for each in truth]
    for (_, exact, numbers, pose), (_, _, true_numbers, true_pose) in zip(got, truth, strict=True):
        for value, true, error in zip(pose, true_pose, (0.01, 0.01, 0.2, 0.001, 0.01), strict=True):
            assert abs(value - true) <= error
        is_vast = true_numbers and max(true_numbers) - min(true_numbers) > 250
        if not (is_vast and exact[0] == 3):  # such a polygon may be cropped
            assert len(numbers) == len(true_numbers)
            error = 0.03 if is_vast else 0.0101
            assert all(abs(a - b) <= error for a, b in zip(numbers, true_numbers, strict=True))
