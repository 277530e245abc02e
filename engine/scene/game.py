"""The classes that a game's author extends. docs/scenes.md is their reference."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from engine.scene import properties as check
from engine.scene.assets import AssetId, kind_of
from engine.scene.callbacks import check_callback
from engine.scene.camera import Camera
from engine.scene.chat import Chat
from engine.scene.colors import ColorLike
from engine.scene.drawing import Asset
from engine.scene.geometry import Hit
from engine.scene.graph import SceneGraph
from engine.scene.layout.parts import Layout
from engine.scene.layout.texts import Child
from engine.scene.names import unmarked
from engine.scene.nodes import NOBODY, Drawn, Layer, Node, Nodes, resolved
from engine.scene.players import Player
from engine.scene.properties import Audience
from engine.scene.roles import Host, Reach, RoleAttribute, Screen
from engine.scene.spelling import refuse_assignment, refuse_slips
from engine.scene.squish.wire import Point, Version
from engine.scene.timers import Clock, Timer
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.scene.motion.api import Motion

_EFFECT_SECONDS = 0.25  # how long a sound effect's node stays: longer than a frame can be late


class SceneGame:
    """One match. Given the same seed and the same calls, it must do the same things.

    While players wait they get a warm-up of their own, and nothing carries over from it.
    """

    name: ClassVar[str] = ""
    title: ClassVar[str] = ""
    blurb: ClassVar[str] = ""
    hint: ClassVar[str | tuple[str, str]] = ""  # the controls; or for a keyboard, and for touch
    aspect_ratio: ClassVar[Point | None] = (1, 1)  # None fills any screen
    tick_rate: ClassVar[int] = 20
    min_players: ClassVar[int] = 1
    max_players: ClassVar[int] = 8
    Settings: ClassVar[type[Settings]] = Settings
    assets: ClassVar[Mapping[str, str | AssetId]] = {}
    squish_version: ClassVar[Version] = "1.4"
    steered: ClassVar[bool] = False  # arrows, WASD, a touch stick and gamepads set `direction`
    buttons: ClassVar[Mapping[str, str]] = {}  # keys that touch screens and gamepads can press

    # A game may also declare `bots`, `teams`, `leaderboards`, `cover` and `author`: see `opt_ins`.

    settings: Any
    random: Random
    started: bool  # False in the warm-up
    finished: bool
    players: tuple[Player, ...]  # in the order they came
    root: Layer
    spectator_camera: Camera
    screen = RoleAttribute[Screen](lambda graph: graph.screen)
    host = RoleAttribute[Host](lambda graph: graph.host)
    chat = RoleAttribute[Chat](lambda graph: graph.chat)
    _scene_graph: SceneGraph
    _clock: Clock
    _listeners: list[Callable[[list[Node]], object]]

    def setup(self) -> None:
        """Build the scene. Nobody has joined yet."""

    def on_join(self, player: Player) -> None: ...

    def on_start(self) -> None:
        """The match begins. Those who waited for it have joined."""

    def on_leave(self, player: Player) -> None:
        """A player has gone for good, and is no longer in `players`."""

    def on_rename(self, player: Player) -> None: ...

    def on_tick(self) -> None: ...

    if TYPE_CHECKING:  # a game that has this method asks for bots

        def on_bot_tick(self, bot: Any) -> None: ...

    def on_key_down(self, player: Player, key: str) -> None: ...

    def on_key_up(self, player: Player, key: str) -> None: ...

    def on_pointer_down(self, player: Player, x: float, y: float) -> None: ...

    def on_pointer_move(self, player: Player, x: float, y: float) -> None: ...

    def on_pointer_up(self, player: Player, x: float, y: float) -> None: ...

    @property
    def time(self) -> float:
        """Seconds since the match began."""
        return self._clock.tick / self.tick_rate

    def after(self, seconds: float, call: Callable[[], object]) -> Timer:
        return self._clock.schedule(seconds, call, repeat=False)

    def every(self, seconds: float, call: Callable[[], object]) -> Timer:
        return self._clock.schedule(seconds, call, repeat=True)

    def show(self, *elements: Child, at: str | None = None) -> Any:
        """Show everyone these in place of the last: in the main part, or `at` a corner or edge.

        Returns the first of them.
        """
        return self._scene_graph.layout.show("everyone", None, elements, at)

    def add_layer(self, *, world: bool = False, scale: Point = (1, 1)) -> Layer:
        """A new layer, in front of the others."""
        return self._scene_graph.add_layer(Layer(world=world, scale=scale))

    def add_listener(self, listener: Callable[[list[Node]], object]) -> None:
        """After each tick, get the nodes that were added, changed or removed, if any were."""
        check_callback(listener, "nodes")
        self._listeners.append(listener)

    def remove_listener(self, listener: Callable[[list[Node]], object]) -> None:
        self._listeners.remove(listener)

    def find_node(self, key: int | str) -> Node | None:
        """The node in the scene that has this id, or the first that has this name."""
        if isinstance(key, int):
            return self._scene_graph.nodes.get(key)
        name = unmarked(key)
        return next((node for node in self._scene_graph.walk() if node.name == name), None)

    def play(self, sound: str, audience: Audience = None, at: Drawn | Point | None = None) -> None:
        """Play a sound once, for some players or for everyone, or for those who see a place."""
        effects, field = self._scene_graph.effects, _field(self)
        if isinstance(at, Node):
            place = at._pivot_in_layer() if field.world else None
            effects.play(sound, _reach(self, audience, at), place)
        elif at is not None:
            effects.play(sound, _reach(self, audience, field), at if field.world else None)
        elif sound not in self.assets:
            effects.play(sound, _reach(self, audience), None)
        else:  # a node, which plain squish shows too
            node = self.root.add(Asset(sound, audience=audience))
            node.effect = True
            self.after(_EFFECT_SECONDS, node.remove)

    def burst(
        self,
        x: float,
        y: float,
        color: ColorLike = "white",
        *,
        count: int = 12,
        radius: float = 6,
        audience: Audience = None,
    ) -> None:
        """Throw particles out from a place in the world, or on the screen if there is no world."""
        field = _field(self)
        reach = _reach(self, audience, field)
        self._scene_graph.effects.burst((x, y), color, count, radius, reach, field.world)

    def offer_csv(self, rows: Callable[[], Iterable[Sequence[object]]]) -> None:
        """Give the host a file. `rows` is called as the match ends, also if the host ends it."""
        check_callback(rows)
        self._offered_csv = rows

    def shoot(
        self,
        player: Player | None,
        origin: Drawn | Point,
        angle: float,
        *,
        reach: float | None = None,
        solid: Nodes = None,
        hits: Nodes = None,
    ) -> Hit:
        """An instant shot, at the targets as the player saw them."""
        return self._start_motion().shoot(player, origin, angle, reach, solid, hits)

    def can_see(self, start: Drawn | Point, end: Drawn | Point, *, solid: Nodes) -> bool:
        """Whether no solid is on the straight line between two nodes or points."""
        return self._start_motion().can_see(start, end, solid)

    def path(self, player: Player, target: Drawn | Point) -> Point:
        """The direction to steer in now, to get round the player's solids to a node or point."""
        return self._start_motion().path(player, target)

    def finish(self, scores: Mapping[Player, int] | None = None) -> None:
        """End the match and record each player's `score`, after setting any that are given."""
        if not isinstance(scores or {}, Mapping) or not all(
            isinstance(each, Player) for each in scores or ()
        ):
            raise TypeError(f"finish takes scores by player, as in {{player: 3}}, not {scores!r}.")
        for player, score in (scores or {}).items():
            player.score = score
        for player in self.players:
            player._progress.check_saved()  # so that a mistake in it points at this call
        vars(self)["finished"] = self._clock.stopped = True

    def _open(self, settings: Any, seed: int, started: bool, last_id: int) -> None:
        """Used in place of `__init__`, so that an author's `__init__` needs no arguments."""
        self.__dict__ = dict(vars(self))  # one that shares no keys, which is quicker to read
        self.settings, self.random, self._listeners = settings, Random(seed), []
        vars(self).update(started=started, finished=False, players=())
        kinds = {key: kind_of(source) for key, source in self.assets.items()}
        across, down = self.aspect_ratio or (1, 1)
        self._clock = Clock(self.tick_rate)
        self._scene_graph = SceneGraph(across / down, kinds, self._clock, last_id)
        self._scene_graph.start_motion = self._start_motion
        self._scene_graph.layout = Layout(self, self._scene_graph, self._clock)
        self.root = self.add_layer()
        self.spectator_camera = self._new_camera(any_shape=True)

    def _world_size(self) -> Point:
        return 100, 100 / self._scene_graph.aspect

    def _start_motion(self) -> "Motion":
        graph = self._scene_graph
        if not graph.motion:
            from engine.scene.motion.api import Motion  # it loads Numba

            graph.motion = Motion(graph, self._clock, self._world_size)
        motion: Motion = graph.motion
        return motion

    def _new_camera(self, any_shape: bool = False) -> Camera:
        graph, fills = self._scene_graph, self.aspect_ratio is None
        aspect = None if fills and any_shape else graph.aspect
        return Camera(self._world_size, aspect, fills, graph.effects, graph.repointed)


class ViewableGame(SceneGame):
    """Adds a world that is larger than the screen. Each player sees it through their `camera`."""

    world_size: Point = (300, 300)  # may also be set in `setup`
    world: Layer  # in front of `root`
    hud: Layer  # the screen again, in front of the world

    def _open(self, settings: Any, seed: int, started: bool, last_id: int) -> None:
        super()._open(settings, seed, started, last_id)
        self.world = self.add_layer(world=True)
        self.hud = self.add_layer()

    def _world_size(self) -> Point:
        return self.world_size


def _field(game: SceneGame) -> Layer:
    """The layer that bursts and sounds have their places in."""
    return game.world if isinstance(game, ViewableGame) else game.root


def _reach(game: SceneGame, audience: Audience, within: Node | None = None) -> Reach:
    """Those of an audience who get a node."""
    allowed, never = within.full_reach() if within else (None, NOBODY)
    if audience is None:
        return allowed, never
    only, _ = resolved((check.ids(audience), frozenset()), game._scene_graph)
    return allowed if only is None else only if allowed is None else only & allowed, never


refuse_assignment(SceneGame, "players", "Keep a list of your own under another name.")
refuse_assignment(SceneGame, "started", "Keep a flag of your own under another name.")
refuse_assignment(SceneGame, "finished", "To end the match, call self.finish().")
refuse_slips(ViewableGame, "world_size")  # the only metadata that is also set on `self`
