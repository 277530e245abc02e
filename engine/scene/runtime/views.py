"""Who looks at a scene: players, spectators, roles and the recorder, and what each can see."""

from collections.abc import Collection, Iterable

from engine.game import RECORDER, GameContext, OwnFrames
from engine.scene.nodes import Drawn
from engine.scene.roles import HOST, SCREEN
from engine.scene.runtime.cameras import Director
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.runtime.simulation import Simulation
from engine.scene.runtime.spectators import FOLLOWERS, Spectators
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.runtime.visibility import sees


class Views:
    """`reset` gives it a simulation, before anything else but `log_roles`."""

    def __init__(self, loaded: LoadedGame, context: GameContext) -> None:
        self._loaded, self._context = loaded, context
        self.spectators = Spectators()
        self.viewers: dict[int, ViewerState] = {}  # by player or role, and the recorder's
        self._directors: dict[int, Director] = {}  # of the views that are no player's

    def reset(self, sim: Simulation, players: Iterable[int]) -> None:
        from engine.scene.runtime.frames import FrameBuilder  # which loads its kernels

        muted = {player for player, each in self.viewers.items() if each.muted}
        version, source = self._loaded.game_class.squish_version, self._loaded.source
        self._sim, self._frames = sim, FrameBuilder(sim.graph, version, sim.names, source)
        self.viewers, self._directors = {}, {}
        for player in players:
            self.seat(player, muted=player in muted)
        self._fit()

    def seat(self, player: int, *, muted: bool = False) -> None:
        self.viewers[player] = ViewerState(player, self._sim.players[player].camera, muted)

    def refresh(self, viewer: ViewerState) -> None:
        self._frames.refresh(viewer)

    def mute(self, player: int, muted: bool) -> None:
        self.viewers[player].muted = muted
        self._frames.refresh(self.viewers[player])

    def watch(self, viewer: int, target: int | None) -> None:
        """Whom a spectator follows matters only where cameras follow nodes."""
        game = self._sim.game
        if viewer == RECORDER:
            self.viewers[RECORDER] = ViewerState(SCREEN, game.spectator_camera, is_recorder=True)
            self._directors[RECORDER] = Director(self._sim)
            return
        follows = game.aspect_ratio is None or any(each.camera._target for each in game.players)
        chosen = target if follows else None
        if self.spectators.ids.get(viewer, chosen) != chosen:
            self._context.refresh([viewer])
        before, self.spectators.ids[viewer] = self.spectators.ids.get(viewer), chosen
        # Only if needed, or seating a long line would take its length squared.
        if chosen != before or SCREEN not in self.viewers:
            self._fit()

    def unwatch(self, viewer: int) -> None:
        self.spectators.ids.pop(viewer, None)
        self.spectators.hovered.pop(viewer, None)
        self._fit()

    def set_roles(self, host: int | None, screens: Collection[int]) -> None:
        spectators = self.spectators
        if host != spectators.host:  # one with no seat changes view
            self._context.refresh([it for it in (host, spectators.host) if it in spectators.ids])
        spectators.host, spectators.screens = host, screens
        self.log_roles(self._sim)
        self._fit()
        self._hover_roles()

    def frames(self) -> OwnFrames:
        for view, director in self._directors.items():
            if (camera := director.camera()) is not self.viewers[view].camera:
                self.viewers[view].camera = camera
                self._frames.refresh(self.viewers[view])
        frames = self._frames.flush(self.viewers)
        return self.spectators.addressed(frames) if SCREEN in self.viewers else frames

    def keyframe(self, viewer: int) -> bytes:
        return self._frames.keyframe(self.view_of(viewer))

    def view_of(self, viewer: int) -> ViewerState:
        return self.viewers.get(viewer) or self.viewers[self.spectators.view_of(viewer)]

    def log_roles(self, sim: Simulation) -> None:
        host = self.spectators.host
        if (present := bool(self.spectators.screens)) != sim.graph.screen.present:
            sim.do(InputKind.SCREEN, 0, present)
        viewer = HOST if host in self.spectators.ids else host or 0
        if viewer != sim.graph.host.viewer:
            sim.do(InputKind.HOST, viewer)

    def _fit(self) -> None:
        """Keep only those that are needed, since every view costs time in each tick."""
        sim = self._sim
        wanted = set(map(self.spectators.view_of, self.spectators.ids)) - {HOST}
        if self.spectators.ids:
            wanted.add(SCREEN)
        if sim.graph.host.viewer == HOST:
            wanted.add(HOST)
        for view in self._directors.keys() - wanted - {RECORDER}:
            del self.viewers[view], self._directors[view]
        for view in wanted - self._directors.keys():
            role = HOST if view == HOST else SCREEN
            self.viewers[view] = ViewerState(role, sim.game.spectator_camera)
            self._directors[view] = Director(sim, FOLLOWERS - view if view < FOLLOWERS else None)

    def hover_seatless(self, viewer: int, number: int) -> None:
        self.spectators.hovered[viewer] = number
        self._hover_roles()

    def _hover_roles(self) -> None:
        for role in SCREEN, HOST:
            self.hover(role, self.spectators.hovered_by(role))

    def hover(self, viewer: int, number: int) -> None:
        node = self.visible_node(viewer, number)
        hovered = node.id if node and node.on_hover else 0
        if hovered != self._sim.hovered.get(viewer, 0):
            self._sim.do(InputKind.HOVER, viewer, hovered)

    def visible_node(self, player: int, number: int) -> Drawn | None:
        """Without a seat, only one that was meant for that: others' callbacks expect a player."""
        node = self._sim.node(number)
        if not node or (player < 0 and not node.is_for_role()):
            return None
        viewer = self.viewers[player]
        return node if sees(node, viewer.player, viewer.camera, viewer.muted) else None
