"""The nodes that are in one game: their ids, their drawing order, and which of them changed.

A node's `draw_order` is its parent's plus its place among its siblings, so sorting by it gives a
parent before its children, depth first, and adding a node never renumbers another.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from zlib import crc32

from msgspec.msgpack import Encoder

from engine.scene.assets import BUILT_IN_SHAPES, BUILT_IN_SOUNDS, AssetKind
from engine.scene.camera import Camera
from engine.scene.chat import Chat
from engine.scene.custom import Custom
from engine.scene.drawing import Asset
from engine.scene.effects import Effects
from engine.scene.nodes import Layer, Node
from engine.scene.roles import Host, Screen
from engine.scene.spelling import did_you_mean
from engine.scene.timers import Clock

MAX_ORDER_BYTES = 255  # a frame gives it one length byte; that is at least 50 generations
MAX_NODES = 100_000  # a game that never removes its nodes must not take the worker's memory

# A handler is hashed only as being present, and an audience in sorted order.
_PACKER = Encoder(enc_hook=callable, order="deterministic")


class SceneGraph:
    __slots__ = (
        "_assets", "_digest", "_hashes", "_last_id", "_unhashed", "_unsent", "aspect", "chat",
        "clock", "effects", "host", "indexed", "layers", "layout", "motion", "nodes", "pictures",
        "poses", "repointed", "screen", "start_motion", "team_members", "touched", "unheard",
        "unindexed",
    )  # fmt: skip

    layout: Any  # the game's `Layout`, which imports this module

    def __init__(
        self, aspect: float, assets: Mapping[str, AssetKind], clock: Clock, last_id: int = 0
    ) -> None:
        from engine.scene.pose_table import PoseTable

        self.poses = PoseTable()
        self.motion: Any = None  # a `Motion`, once the game has used one
        self.start_motion: Callable[[], Any]  # the game's, which returns it
        self.unindexed: dict[int, Node] | None = None  # changes, once a `Motion` wants them
        self.indexed: dict[int, Any] = {}  # the nodes that it has, each with its sets
        self.aspect = aspect  # width over height
        self.layers: list[Layer] = []
        self.nodes: dict[int, Node] = {}
        self.touched: dict[int, Node] = {}  # changed, added or removed since `_distribute`
        self.repointed: set[Camera] = set()  # until frames take them
        self.clock = clock
        own_images = [key for key, kind in assets.items() if kind == "image"]
        self.pictures = dict.fromkeys([*own_images, *BUILT_IN_SHAPES])
        own_sounds = [key for key, kind in assets.items() if kind == "audio"]
        self.effects = Effects([*dict.fromkeys([*own_sounds, *BUILT_IN_SOUNDS])])
        self.screen, self.host = Screen(self), Host(self)
        self.chat = Chat()
        self.team_members: dict[int, frozenset[int]] = {}  # by the id that an audience holds
        self._assets = assets
        self._last_id = last_id
        self._unsent: dict[int, Node] = {}
        self.unheard: dict[int, Node] = {}
        self._unhashed: dict[int, Node] = {}
        self._hashes: dict[int, int] = {}
        self._digest = 0

    def add_layer(self, layer: Layer) -> Layer:
        self.layers.append(layer)
        layer.draw_order = bytes([len(self.layers)])
        self.enter(layer)
        return layer

    def walk(self) -> Iterator[Node]:
        return (node for layer in self.layers for node in layer.walk())

    def layer_of(self, node: Node) -> Layer:
        return self.layers[node.draw_order[0] - 1]

    def stretch(self, node: Node) -> float:
        """The world's units are square; the screen's are a hundredth of each side."""
        return 1.0 if self.layer_of(node).world else self.aspect

    def asset_kind(self, key: str) -> AssetKind:
        try:
            return self._assets[key]
        except KeyError:
            known, hint = ", ".join(self._assets) or "none", did_you_mean(key, self._assets)
            raise ValueError(f"There is no asset {key!r}. This game has: {known}.{hint}") from None

    def check_picture(self, key: str) -> None:
        if key not in self.pictures:
            known, hint = ", ".join(self.pictures), did_you_mean(key, self.pictures)
            raise ValueError(f"There is no image {key!r}. This game has: {known}.{hint}")

    def enter(self, root: Node) -> None:
        """Take in a node that is new to the scene, or that has a new place in it."""
        entering = [*root.walk()] if root._children else [root]
        for node in entering:
            if isinstance(node, Asset):
                self.asset_kind(node.key)
            if parent := node.parent:
                place = parent._children[node]
                size = (place.bit_length() + 7) // 8
                node.draw_order = parent.draw_order + (size << 8 * size | place).to_bytes(size + 1)
                node._pose_is_place = parent._pose_is_place and not parent._IS_POSED
                has_pose = parent._IS_POSED or self.poses.posed[parent.pose_row] == 1
                node._is_carried = parent._is_carried or has_pose
            else:
                node._pose_is_place, node._is_carried = self.stretch(node) == 1, False
            if len(node.draw_order) > MAX_ORDER_BYTES:
                raise ValueError(f"{node} has too many ancestors: a scene may be 50 nodes deep.")
            if node.id_owner is not self:  # new here, or made outside any match and used in several
                self._last_id += 1
                node.id, node.id_owner = self._last_id, self
            if node.scene_graph is not self:
                if len(self.nodes) >= MAX_NODES:
                    raise ValueError(f"A scene holds at most {MAX_NODES:,} nodes.")
                node.pose_row = self.poses.add(node.id, node.kept_pose)
            node.scene_graph, node.cached_entry, node._cached_edges = self, None, None
            self.nodes[node.id] = self.touched[node.id] = node
        for node in entering:  # afterwards, since one may add children
            if isinstance(node, Custom):
                node.entered_scene()

    def exit(self, root: Node) -> None:
        for node in root.walk() if root._children else (root,):
            node.scene_graph, node._pose_is_place, node._is_carried = None, False, True
            node.cached_entry = node._cached_edges = None  # a cycle would wait for the collector
            node.kept_pose, node.pose_row = self.poses.remove(node.pose_row), -1
            self.touched[node.id] = self.nodes.pop(node.id)

    def take_unsent(self) -> dict[int, Node]:
        """The nodes that changed since frames were last built."""
        self._distribute()
        unsent, self._unsent = self._unsent, {}
        return unsent

    def resend(self, nodes: Iterable[Node] | None = None) -> None:
        """Have frames look again at all that they know of these nodes, or of every node."""
        for node in self.nodes.values() if nodes is None else nodes:
            node.cached_entry, self._unsent[node.id] = None, node

    def take_unheard(self) -> dict[int, Node]:
        """The nodes that changed since the game's listeners were last called."""
        self._distribute()
        unheard, self.unheard = self.unheard, {}
        return unheard

    def take_unindexed(self) -> dict[int, Node]:
        """The nodes that changed since the spatial index was last brought up to date."""
        self._distribute()
        unindexed, self.unindexed = self.unindexed or {}, {}
        return unindexed

    def digest(self) -> int:
        """A checksum of every node, at the cost of those that changed since the last one."""
        self._distribute()
        for number, node in self._unhashed.items():
            self._digest ^= self._hashes.pop(number, 0)
            if node.scene_graph is self:
                self._hashes[number] = crc32(
                    _PACKER.encode((number, node.draw_order, node.property_values()))
                )
                self._digest ^= self._hashes[number]
        self._unhashed.clear()
        return self._digest ^ self.poses.digest()

    def _distribute(self) -> None:
        """Each reader takes changes at its own pace, so each has its own copy of them."""
        if self.touched:
            self._unsent |= self.touched
            self.unheard |= self.touched
            self._unhashed |= self.touched
            if self.unindexed is not None:
                self.unindexed |= self.touched
            self.touched.clear()
