"""The tree that a scene is made of, and who may see each part of it.

A node reaches a viewer only if it and all of its ancestors admit that viewer. Audiences hold the
lobby's player ids, which are never reused, and the negative ids of roles and teams.

Authors keep attributes of their own on nodes, so the engine's avoid plain words such as `order`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from inspect import getattr_static
from typing import TYPE_CHECKING, Any, Protocol, Self, SupportsIndex, TypedDict, TypeVar, Unpack

from engine.scene import properties as check
from engine.scene.assets import AssetKind
from engine.scene.dragging import CHECKS as DRAG_CHECKS
from engine.scene.dragging import DragAttribute, Draggers, OnDrop
from engine.scene.geometry import Box
from engine.scene.players import Player
from engine.scene.pose import ANGLE, COLUMNS, OPACITY, REST, SCALE, VISIBLE
from engine.scene.properties import Audience, Property, optional
from engine.scene.roles import ROLES, Host, Reach, Screen, resolve
from engine.scene.slots import State, state_without
from engine.scene.spelling import meant_by
from engine.scene.squish.wire import Point, WireNode
from engine.scene.teams import with_members
from engine.scene.timers import Clock
from engine.scene.tweens import start_tween

if TYPE_CHECKING:
    from engine.scene.pose_table import PoseTable

MAX_INPUT_CHARACTERS = 500  # fits one message however it is escaped
NOBODY = frozenset[int]()
_FAR = check.MAX_NUMBER

OnClick = Callable[[Player, float, float], object] | None
OnHover = Callable[[Player, bool], object] | None
OnInput = Callable[[Player, str], object] | None
N = TypeVar("N", bound="Node")

_POSE_CHECKS: tuple[tuple[str, Callable[[Any], float]], ...] = (
    ("x", check.number),
    ("y", check.number),
    ("angle", check.number),
    ("scale", check.length),
    ("opacity", check.share),
    ("visible", lambda value: float(bool(value))),
)


class NodeOptions(TypedDict, total=False):
    name: str
    audience: Audience
    angle: float
    scale: float
    opacity: float


class DrawnOptions(NodeOptions, total=False):
    on_click: OnClick
    on_hover: OnHover
    on_input: OnInput
    draggable: Draggers
    on_drop: OnDrop
    max_length: int
    label: str
    smooth: bool


class Graph(Protocol):
    """What a node needs of the `SceneGraph` that it is in."""

    touched: dict[int, "Node"]
    unheard: dict[int, "Node"]
    indexed: dict[int, Any]
    screen: Screen
    host: Host
    poses: "PoseTable"
    start_motion: Callable[[], Any]
    team_members: dict[int, frozenset[int]]
    layout: Any
    clock: Clock
    pictures: dict[str, None]

    def enter(self, root: "Node") -> None: ...
    def exit(self, root: "Node") -> None: ...
    def layer_of(self, node: "Node") -> "Layer": ...
    def stretch(self, node: "Node") -> float: ...
    def asset_kind(self, key: str) -> AssetKind: ...
    def check_picture(self, key: str) -> None: ...


class _Audience(Property[Audience, frozenset[int] | None]):
    def __set__(self, node: Any, value: Audience) -> None:
        named_role = _names_role(node.audience)
        super().__set__(node, value)
        node.hidden_from = ()  # assigning an audience cancels any earlier `hide_for`
        if node.scene_graph:
            node.scene_graph.layout.scores_are_stale = True  # a board's rows depend on its readers
        if named_role != _names_role(node.audience):
            for each in node.walk():
                each.property_changed("is_for_role")  # which its entry holds


def _names_role(ids: frozenset[int] | None) -> bool:
    return ids is not None and not ids.isdisjoint(ROLES)


class Node:
    """On its own, a group: it draws nothing, but its children hide, move and go with it."""

    __slots__ = (
        "__dict__", "__weakref__", "_added", "_cached_edges", "_children", "_is_carried",
        "_pose_is_place", "cached_entry", "draw_order", "id", "id_owner", "kept_pose", "parent",
        "pose_row", "scene_graph",
    )  # fmt: skip

    _DEFAULTS: dict[str, Any] = {}  # each property adds its own
    _WORDS: tuple[str, ...] = ()  # those of them that players read
    _PLACES: tuple[str, ...] = ()  # those that may only move it, and so keep `cached_entry`
    _INTERNALS: tuple[str, ...] = ()  # other attributes, that a restore need not compare
    _POSE_OPTIONS = {"angle": ANGLE, "scale": SCALE, "opacity": OPACITY}
    _IS_POSED = False  # its place is its pose, and its children are measured from there
    _HEARS_OPTIONS = False  # `property_changed` is called while it is made, too
    _CHECKS: dict[str, Callable[[Any], Any]]  # of the properties that only keep what they are given
    name = Property(check.node_name, "")
    audience = _Audience(optional(check.ids), None)
    hidden_from = Property[Any, frozenset[int]](check.ids, frozenset())

    id: int  # given when it first joins a game
    parent: "Node | None"
    scene_graph: Graph | None  # while it is in a game
    id_owner: Graph | None  # the graph that gave it its id
    draw_order: bytes  # sorts nodes into drawing order
    pose_row: int  # in the graph's pose table, while it is in a game
    kept_pose: tuple[float, ...]  # while it is not
    cached_entry: object  # the frame builder's, until more than its place changes
    _cached_edges: object  # for `collisions`, until a property or its layer changes
    _pose_is_place: bool  # it is in a game, in square units, and inside no sprite or group
    _is_carried: bool  # it is in no game, or an ancestor has a pose that may move it
    _children: dict["Node", int]  # child → how many had been added by then
    _added: int

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        _prepare(cls)

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        self._start_with(options)

    def _start_with(self, options: Mapping[str, Any]) -> None:
        values, checks, columns = self.__dict__, self._CHECKS, self._POSE_OPTIONS
        values.update(self._DEFAULTS)
        self.parent = self.scene_graph = self.id_owner = None
        self.cached_entry = self._cached_edges = None
        self.id, self.draw_order, self.pose_row, self.kept_pose = 0, b"", -1, REST
        self._children, self._added, self._pose_is_place, self._is_carried = {}, 0, False, True
        for name, value in options.items():
            if name in checks:
                try:
                    if (kept := checks[name](value)) != values[name]:
                        values[name] = kept
                except (TypeError, ValueError) as error:
                    raise check.refusal(self, name, error) from None
            elif name in columns:
                self.set_pose_value(columns[name], value)
            else:
                self._take_option(name, value)

    def _take_option(self, name: str, value: object) -> None:
        if name not in self._DEFAULTS:
            hint = meant_by(type(self), name, [*self._DEFAULTS, *self._POSE_OPTIONS])
            raise TypeError(f"{type(self).__name__} has no property {name!r}.{hint}")
        setattr(self, name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name or self.id}>"

    def __getstate__(self) -> State:
        return state_without(self, "cached_entry")

    @property
    def children(self) -> tuple["Node", ...]:
        return tuple(self._children)

    def _present_children(self) -> Iterable["Node"]:
        return self._children

    def add(self, child: N) -> N:
        """Put a node in front of this one's other children, and return it."""
        if not isinstance(child, Node):
            raise TypeError(f"Only a node can be added, such as a Shape or a Text, not {child!r}.")
        if child is self or (child._children and child in self.lineage()):
            raise ValueError(f"{child} cannot be put inside itself.")
        if isinstance(child, Layer):
            raise ValueError("A layer cannot be put inside a node. Use a Node as a group.")
        if child.parent and child.scene_graph is self.scene_graph:
            del child.parent._children[child]  # it keeps its pose's row, and so its glides
        else:
            child.remove()
        child.parent = self
        self._children[child] = self._added = self._added + 1
        if self.scene_graph:
            self.scene_graph.enter(child)
        return child

    def remove(self) -> None:
        """Take this node and its children out of the scene. It may be added again."""
        if self.parent:
            del self.parent._children[self]
            self.parent = None
            if self.scene_graph:
                self.scene_graph.exit(self)

    def clear(self) -> None:
        for child in self.children:
            child.remove()

    def walk(self) -> Iterator["Node"]:
        """This node and all under it, in drawing order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if node._children:
                waiting += reversed(node._children)

    def lineage(self) -> list["Node"]:
        """This node, its parent, and so on up to its layer."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line

    def show_for(self, *players: SupportsIndex) -> None:
        """Add players to the audience. A node that is for everyone stays so."""
        hidden = self.hidden_from - check.ids(players)
        if self.audience is not None:
            self.audience |= check.ids(players)
        self.hidden_from = hidden

    def hide_for(self, *players: SupportsIndex) -> None:
        """Hide from these players, and from spectators, since anyone can become one."""
        hidden = self.hidden_from | check.ids(players)
        if self.audience is not None:
            self.audience -= check.ids(players)
        # Leaving someone off the list is not enough where a role or a team may mean them too.
        if self.audience is None or min(self.audience | hidden, default=0) < 0:
            self.hidden_from = hidden

    def hide(self) -> None:
        """Keep this node and all under it from everyone, whatever its audience, until `show`."""
        self.set_pose_value(VISIBLE, False)

    def show(self) -> None:
        self.set_pose_value(VISIBLE, True)

    def _is_shown(self) -> bool:
        above: Node | None = self
        while above and above.pose_value(VISIBLE):
            above = above.parent
        return above is None

    def animate(
        self,
        *,
        x: float | None = None,
        y: float | None = None,
        angle: float | None = None,
        scale: float | None = None,
        opacity: float | None = None,
        seconds: float = 0,
        ease: str = "in-out",
        then: Callable[[], object] | None = None,
    ) -> Self:
        """Take these to new values over some seconds, and call `then` if it gets there."""
        given = enumerate((x, y, angle, scale, opacity))
        goals = {column: self._checked_pose(column, it) for column, it in given if it is not None}
        start_tween(self, goals, seconds, ease, then)
        return self

    def pose_value(self, column: int) -> float:
        graph, at = self.scene_graph, self.pose_row * COLUMNS + column
        value: float = graph.poses.cells[at] if graph else self.kept_pose[column]
        return value

    def _checked_pose(self, column: int, given: Any) -> float:
        name, checked = _POSE_CHECKS[column]
        try:
            return checked(given)
        except (TypeError, ValueError) as error:
            raise check.refusal(self, name, error) from None

    def set_pose_value(self, column: int, value: Any) -> None:
        if not (column <= ANGLE and type(value) is float and -_FAR <= value <= _FAR):
            value = self._checked_pose(column, value)
        if not (graph := self.scene_graph):
            self.kept_pose = (*self.kept_pose[:column], value, *self.kept_pose[column + 1 :])
        elif graph.poses.set(self.pose_row, column, value):
            if self._IS_POSED and column != VISIBLE and self.id not in graph.indexed:
                graph.unheard[self.id] = self  # frames and digests read the pose table
            else:
                if column != VISIBLE:
                    self._note_posed()
                self.property_changed(_POSE_CHECKS[column][0])

    def pose_pivot(self) -> Point:
        """What it is turned and scaled about."""
        return 0, 0

    def point_in_layer(self, x: float, y: float) -> Point:
        """Where a point of this node is drawn, once its pose and its ancestors' are applied."""
        poses = self.scene_graph.poses if self.scene_graph else None
        node: Node | None = self
        while node:
            row = node.pose_row
            if not poses or poses.posed[row] or node._IS_POSED:
                at = row * COLUMNS
                dx, dy, angle, scale = poses.cells[at : at + 4] if poses else node.kept_pose[:4]
                if angle or scale != 1:
                    x, y = self._turned_about(x, y, node.pose_pivot(), angle, scale)
                x, y = x + dx, y + dy
            node = node.parent
        return x, y

    def _pivot_in_layer(self) -> Point:
        """Where its pivot is drawn."""
        return self.point_in_layer(*self.pose_pivot())

    def _note_posed(self) -> None:
        """Its pose may have left rest, and then it carries all under it."""
        for node in self.walk() if self._children and not self._IS_POSED else ():
            node._is_carried |= node is not self

    def _turned_about(self, x: float, y: float, pivot: Point, angle: float, scale: float) -> Point:
        (px, py), stretch, turn = pivot, self.unit_stretch(), math.radians(angle)
        cos, sin = scale * math.cos(turn), scale * math.sin(turn)
        across, down = x - px, (y - py) / stretch
        return px + across * cos - down * sin, py + (across * sin + down * cos) * stretch

    def box_in_layer(self, box: Box) -> Box:
        corners = [(x, y) for x in (box.x, box.right) for y in (box.y, box.bottom)]
        posed = [self.point_in_layer(*corner) for corner in corners]
        return box if posed == corners else Box.around(posed)

    def unit_stretch(self) -> float:
        """How many units down are as long on the screen as one unit across."""
        return self.scene_graph.stretch(self) if self.scene_graph else 1.0

    def full_reach(self) -> Reach:
        """The only viewers who may get this node now (None is any), and those who may not."""
        only: frozenset[int] | None = None
        never = NOBODY
        node: Node | None = self
        cells = self.scene_graph.poses.cells if self.scene_graph else None
        while node:
            if not (cells[node.pose_row * COLUMNS + VISIBLE] if cells else node.kept_pose[VISIBLE]):
                return NOBODY, never
            if node.audience is not None or node.hidden_from:
                allowed, barred = node.own_reach()
                if allowed is not None:
                    only = allowed if only is None else only & allowed
                never |= barred
            node = node.parent
        return only, never

    def own_reach(self) -> Reach:
        """As `full_reach`, whatever its ancestors allow."""
        own, graph = (self.audience, self.hidden_from), self.scene_graph
        return resolved(own, graph) if graph else own

    def is_for_role(self) -> bool:
        """Whether it was meant for the screen or the host, and so can be used without a seat."""
        return any(_names_role(each.audience) for each in self.lineage())

    def move_by(self, dx: float, dy: float) -> None:
        """Move this node and all under it."""
        self._shift(dx, dy)
        for child in self._children:
            child.move_by(dx, dy)

    def property_changed(self, name: str) -> None:
        """Called by a property that was given a new value."""
        self._cached_edges = None
        if not (graph := self.scene_graph):
            return
        if name in ("audience", "hidden_from", "visible"):
            for node in self.walk():
                node.cached_entry, graph.touched[node.id] = None, node
        else:
            if name not in self._PLACES:
                self.cached_entry = None
            graph.touched[self.id] = self

    def property_values(self) -> list[object]:
        """Every property, in the order of declaration, which checkpoints' digests depend on."""
        return list(map(self.__dict__.__getitem__, self._DEFAULTS))

    def _shift(self, dx: float, dy: float) -> None: ...


def _prepare(kind: type[Node]) -> None:
    """Work out once for a class what each new node would otherwise have to."""
    found = {} if kind._HEARS_OPTIONS else {it: getattr_static(kind, it) for it in kind._DEFAULTS}
    kind._CHECKS = {name: it.check for name, it in found.items() if type(it) is Property}


_prepare(Node)
Nodes = Node | Iterable[Node] | None


def resolved(own: Reach, graph: Graph) -> Reach:
    """With the viewers whom its teams and roles mean now."""
    if graph.team_members:
        own = with_members(own, graph.team_members)
    return resolve(own, graph.screen, graph.host)


class Layer(Node):
    """A root of the scene. A `world` layer is seen through the cameras; any other is the screen."""

    def __init__(self, *, world: bool = False, scale: Point = (1, 1)) -> None:
        super().__init__()
        self._world, self._scale = world, (check.length(scale[0]), check.length(scale[1]))

    @property
    def world(self) -> bool:
        return self._world

    @property
    def scale(self) -> Point:
        return self._scale


class Drawn(Node):
    """What shapes, texts and assets share: a place, and ways for a player to use them."""

    on_click = Property[OnClick, OnClick](check.handler("player", "x", "y"), None)
    on_hover = Property[OnHover, OnHover](check.handler("player", "over"), None)
    on_input = Property[OnInput, OnInput](check.handler("player", "text"), None)
    max_length = Property(check.whole(1, MAX_INPUT_CHARACTERS), 100)
    label = check.Words(check.MAX_LABEL_CHARACTERS)
    smooth = Property[bool, bool](bool, False)
    draggable = DragAttribute()
    on_drop = DragAttribute()
    marked_words: Mapping[str, str] = {}  # by property, with the marks after names

    def _take_option(self, name: str, value: object) -> None:
        if name in DRAG_CHECKS:
            setattr(self, name, DRAG_CHECKS[name](value))
        else:
            super()._take_option(name, value)

    if TYPE_CHECKING:

        def __init__(self, **options: Any) -> None: ...

        @property
        def x(self) -> float: ...

        @property
        def y(self) -> float: ...

    @property
    def box(self) -> Box:
        raise NotImplementedError

    @property
    def any_point(self) -> Point:
        """Any one point of the node."""
        return self.x, self.y

    def wire(self) -> WireNode:
        """As the codec takes it. It names no players: who else sees a node is a secret too."""
        raise NotImplementedError

    def dispatch_click(self, player: Player, x: float, y: float) -> None:
        if self.on_click:
            self.on_click(player, x, y)

    def dispatch_input(self, player: Player, text: str) -> None:
        if self.on_input:
            self.on_input(player, text)

    def move_to(self, x: float, y: float) -> None:
        """Move this node's `x` and `y` there, and all under it along with it."""
        self.move_by(x - self.x, y - self.y)

    def copy(self) -> Self:
        """With the same properties and id, but no children, and in no game."""
        copy = object.__new__(type(self))
        Node.__init__(copy)
        copy.__dict__.update({name: self.__dict__[name] for name in self._DEFAULTS})
        copy.id, copy.kept_pose = self.id, tuple(map(self.pose_value, range(len(REST))))
        return copy

    def pose_pivot(self) -> Point:
        return self.box.center
