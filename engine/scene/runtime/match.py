"""Plays an author's game as the lobby's `Game`.

Nothing that a client sends reaches the game unless that player can see the node that it names.
The warm-up and the match are separate simulations with separate seeds, so waiting reveals nothing
and adds nothing to the match's log.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, Protocol

import msgspec

from engine.game import (
    RECORDER,
    Dump,
    Event,
    Frame,
    Game,
    GameContext,
    HeldFromChat,
    History,
    LogChunk,
    Picture,
    Score,
    SentFile,
    Team,
)
from engine.phrases import phrase
from engine.refusals import Refusal
from engine.scene.dragging import may_drop
from engine.scene.game import SceneGame, ViewableGame
from engine.scene.nodes import Drawn
from engine.scene.roles import HOST, SCREEN
from engine.scene.runtime.cameras import Director, ScreenShapes
from engine.scene.runtime.download import offered_rows
from engine.scene.runtime.drawings import act_on_canvas
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import (
    KEYS,
    Action,
    CanvasAction,
    Clear,
    Click,
    Drop,
    InputState,
    Mute,
    Resize,
    clean_text,
)
from engine.scene.runtime.lineup import Lineup
from engine.scene.runtime.prediction import Prediction
from engine.scene.runtime.scoring import player_scores, team_scores
from engine.scene.runtime.simulation import InputLog, NotRepeatable, Simulation
from engine.scene.runtime.spectators import FOLLOWERS, Spectators
from engine.scene.runtime.steering import SteeringReader
from engine.scene.runtime.uploads import MAX_NAME_CHARACTERS
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.runtime.visibility import clickable_box, sees
from engine.scene.runtime.whole_scene import whole_scene
from engine.scene.squish.wire import Point
from engine.settings import Settings
from engine.steering import encode_direction


class Pickler(Protocol):
    """Dumps one game's simulations, which takes more than the engine may import."""

    def dump(self, simulation: Simulation) -> bytes: ...

    def load(self, dump: bytes, settings: Settings) -> Simulation: ...

    def module_changes(self) -> int:
        """A checksum of what the game has changed in its modules and classes."""


@dataclass(frozen=True)
class LoadedGame:
    """A game's class, with the hash of its file and the address of its assets."""

    game_class: type[SceneGame]
    source_hash: str = ""
    bundle_url: str | None = None
    source: str = ""  # its file's text, which tells the game's own words from a player's name
    pickler: Pickler | None = None

    @property
    def source_hashes(self) -> tuple[str, ...]:
        """Orbgame 0.1 stored only the main file's, which is the part before a plus."""
        return self.source_hash, self.source_hash.partition("+")[0]


class _Carryover(msgspec.Struct, array_like=True):
    """Carried into a new simulation, because a client sends these only when they change."""

    away: bool
    direction: Point


class _Saved(msgspec.Struct, array_like=True):
    version: Literal[1]
    source_hash: str
    log: InputLog | None  # None for a warm-up, which is not worth the time to play again
    squish_ids: dict[int, int]
    muted: list[int]
    carryover: dict[int, _Carryover]
    module_changes: int | None = None
    bots: list[int] = []


class SceneMatch(Game):
    hears_screens = True

    def __init__(
        self, loaded: LoadedGame, context: GameContext, settings: Settings, saved: bytes | None
    ) -> None:
        self._loaded, self._context, self._settings = loaded, context, settings
        self._game_class = game_class = loaded.game_class
        self.step_rate = self.snapshot_rate = game_class.tick_rate
        self._lineup = Lineup(game_class, settings, context)
        self._steering = SteeringReader(context, game_class)
        self._squish_ids: dict[int, int] = {}  # by player: one byte each, and reused
        self._spectators = Spectators()
        self._shapes = ScreenShapes()
        self._directors: dict[int, Director] = {}  # of the views that are no player's
        self._viewers: dict[int, ViewerState] = {}  # by player or role, and the recorder's
        if saved:
            self._restore(msgspec.msgpack.decode(saved, type=_Saved))
        else:
            self._begin({}, started=False)

    @property
    def over(self) -> bool:  # type: ignore[override]
        return self.simulation.started and self.simulation.clock.stopped

    @property
    def may_dump(self) -> bool:  # type: ignore[override]
        sim = self.simulation
        return bool(self._loaded.pickler) and sim.game.started and not sim.holds_retracted_name

    @property
    def held_from_chat(self) -> HeldFromChat:  # type: ignore[override]
        return self.simulation.graph.chat.held

    def rules(self) -> dict[str, Any]:
        game_class, hint = self._game_class, self._game_class.hint
        keys, touch = (hint, hint) if isinstance(hint, str) else hint
        return {
            "squish": game_class.squish_version,
            "aspect": self.simulation.graph.aspect if game_class.aspect_ratio else None,
            "hasWorld": issubclass(game_class, ViewableGame),
            "sounds": list(self.simulation.graph.effects.sounds),
            "bundle": self._loaded.bundle_url,
            "hint": {"keys": keys, "touch": touch},
            "keyCodes": KEYS,
            **self._steering.rules(),
            "buttons": dict(game_class.buttons),
            "teamList": [{"name": each.name, "look": each.look} for each in self.simulation.teams],
        }

    def start(self) -> None:
        self._begin(self._carryover(), started=True)

    def join(self, player: int) -> None:
        self.unwatch(player)
        taken = set(self._squish_ids.values())
        self._squish_ids[player] = next(n for n in count(1) if n not in taken)
        self._steering.count_again(player)
        self._lineup.join(self.simulation, player, self._squish_ids)
        self._viewers[player] = ViewerState(player, self.simulation.players[player].camera)

    def leave(self, player: int) -> None:
        self.steer(player, b"")
        del self._squish_ids[player], self._viewers[player]
        self._steering.forget(player)
        self._shapes.forget(player)
        self._prediction.forget(player)
        self._lineup.leave(self.simulation, player, self._squish_ids)

    def set_away(self, player: int, away: bool) -> None:
        self.steer(player, b"")
        self._steering.count_again(player)  # a reloaded page starts its count of presses again
        if self.simulation.players[player].away != away:
            self.simulation.do(InputKind.AWAY, player, away)

    def watch(self, viewer: int, target: int | None) -> None:
        """Whom a spectator follows matters only where cameras follow nodes."""
        game = self.simulation.game
        if viewer == RECORDER:
            self._viewers[RECORDER] = ViewerState(SCREEN, game.spectator_camera, is_recorder=True)
            self._directors[RECORDER] = Director(self.simulation)
            return
        follows = game.aspect_ratio is None or any(each.camera._target for each in game.players)
        chosen = target if follows else None
        if self._spectators.ids.get(viewer, chosen) != chosen:
            self._context.refresh([viewer])
        before, self._spectators.ids[viewer] = self._spectators.ids.get(viewer), chosen
        # Only if needed, or seating a long line would take its length squared.
        if chosen != before or SCREEN not in self._viewers:
            self._fit_views()

    def unwatch(self, viewer: int) -> None:
        self._spectators.ids.pop(viewer, None)
        self._spectators.hovered.pop(viewer, None)
        self._fit_views()

    def set_roles(self, host: int | None, screens: Collection[int]) -> None:
        spectators = self._spectators
        if host != spectators.host:  # one with no seat changes view
            self._context.refresh([it for it in (host, spectators.host) if it in spectators.ids])
        spectators.host, spectators.screens = host, screens
        self._log_roles()
        self._fit_views()
        self._hover_roles()

    def steer(self, player: int, data: bytes) -> None:
        if player in self._spectators.ids:
            self._spectators.hovered[player] = InputState.decode(data).hovered
            self._hover_roles()
        elif (hovered := self._steering.read(self.simulation, player, data)) is not None:
            self._hover(player, hovered)

    def act(self, player: int, action: Mapping[str, Any]) -> None:
        try:
            parsed: Action = msgspec.convert(action, Action)
        except msgspec.ValidationError as error:
            why = phrase("That is not an action in this game: {error}.", error=error)
            raise Refusal("BAD_MESSAGE", why) from None
        if seatless := player in self._spectators.ids:
            player = self._spectators.role_of(player)
        if isinstance(parsed, Resize):
            if not seatless:
                self._shapes.ask(self.simulation, player, parsed.aspect)
        elif isinstance(parsed, Mute):
            if not seatless:  # their view is shared
                self._viewers[player].muted = parsed.muted
                self._frames.refresh(self._viewers[player])
        elif isinstance(parsed, Clear):
            if player == self.simulation.graph.host.viewer:
                self.simulation.do(InputKind.CLEAR_FILE, player, parsed.node)
        elif isinstance(parsed, CanvasAction):
            act_on_canvas(self.simulation, player, self._viewers[player].camera, parsed)
        # A node may have gone while the action was on its way. To say so would also tell a modified
        # client which ids exist, so it is ignored.
        elif node := self._visible_node(player, parsed.node):
            if isinstance(parsed, Click):
                if node.on_click:
                    box = clickable_box(node)
                    x, y = box.clamp(*parsed.at) if parsed.at else box.center
                    self.simulation.do(InputKind.CLICK, player, node.id, x, y)
            elif isinstance(parsed, Drop):
                pile = self._visible_node(player, parsed.onto)
                if pile and may_drop(player, node, pile):
                    self.simulation.do(InputKind.DROP, player, pile.id, node.id)
            elif node.on_input and (text := clean_text(parsed.text, node.max_length)):
                self._context.check_text(text)
                self.simulation.do(InputKind.TYPE, player, node.id, text)

    def take_file(self, player: int, file: SentFile) -> None:
        self.simulation.uploads.check(player, self._visible_node(player, file.node), file)
        self._context.check_text(name := clean_text(file.name, MAX_NAME_CHARACTERS))
        self.simulation.do(InputKind.FILE, player, file.node, name, file.data, file.key)

    def picture(self, viewer: int, node: int) -> Picture | None:
        view, found = self._view_of(viewer), self.simulation.node(node)
        is_seen = found and sees(found, view.player, view.camera)
        return self.simulation.pictures.shown_by(found) if found and is_seen else None

    def read_chat(self, player: int, text: str, to_team: bool) -> bool:
        sim = self.simulation
        if sim.game.finished or not sim.graph.chat.on_line:
            return True
        sim.do(InputKind.CHAT, player, clean_text(text, len(text)), to_team)
        return sim.graph.chat.passes

    def kept_files(self) -> Collection[str]:
        return self.simulation.uploads.keys

    def retract_name(self, player: int, name: str) -> bool:
        return self.simulation.retract_name(player, name)

    def loose_names(self) -> Collection[int]:
        return self.simulation.names.loose - self.simulation.names.bots

    def step(self) -> None:
        if not self.simulation.started and self._warm_up_is_over():
            self._begin(self._carryover(), started=False)
        sim = self.simulation
        if sim.clock.tick % self.step_rate == 0:
            self._shapes.settle(sim)
            for player in *self._squish_ids, *self._lineup.bots:
                name = self._context.player(player).name
                if name != sim.names.current[player]:
                    sim.do(InputKind.RENAME, player, name)
        if self._steering.unread:
            self._steering.catch_up(sim)
        sim.step()
        if motion := sim.graph.motion:
            self._prediction.update(motion, self._viewers)

    def frames(self) -> Sequence[Frame]:
        for view, director in self._directors.items():
            if (camera := director.camera()) is not self._viewers[view].camera:
                self._viewers[view].camera = camera
                self._frames.refresh(self._viewers[view])
        frames = self._frames.flush(self._viewers)
        return self._spectators.addressed(frames) if SCREEN in self._viewers else frames

    def keyframe(self, viewer: int) -> bytes:
        return self._frames.keyframe(self._view_of(viewer))

    def recap(self, viewer: int) -> Sequence[Event]:
        return self._prediction.recap(viewer)

    def whole_scene(self, viewer: int) -> bytes:
        """What a viewer sees, in the form that squishjs reads."""
        graph, version = self.simulation.graph, self._game_class.squish_version
        return whole_scene(graph, self._view_of(viewer), self._squish_ids, version)

    def scores(self) -> list[Score]:
        return player_scores(self.simulation)

    def teams(self) -> Sequence[Team]:
        return team_scores(self.simulation)

    def download(self) -> bytes | None:
        return offered_rows(self.simulation, self._loaded.source)

    def checkpoint(self) -> bytes:
        saved = self._saved_without_log()
        if self.simulation.game.started:
            saved.log = self.simulation.input_log()
            saved.module_changes = self._module_changes()
        return msgspec.msgpack.encode(saved)

    def fingerprint(self) -> bytes | None:
        if not self.simulation.game.started:
            return None
        return msgspec.msgpack.encode(self._saved_without_log()) + self.simulation.fingerprint()

    def take_log(self) -> LogChunk | None:
        chunk = self.simulation.take_log()
        return chunk if self.simulation.game.started else None

    def dump(self) -> Dump:
        assert self._loaded.pickler
        return Dump(self.simulation.chunks, self._loaded.pickler.dump(self.simulation))

    def _warm_up_is_over(self) -> bool:
        """New teams need a new one. That costs everyone a keyframe, so at most one a second."""
        sim = self.simulation
        is_due = sim.clock.tick % self.step_rate == 0
        return sim.game.finished or (is_due and self._lineup.is_outdated(sim, self._squish_ids))

    def _saved_without_log(self) -> _Saved:
        muted = [player for player in self._squish_ids if self._viewers[player].muted]
        seats = self._squish_ids, muted, self._carryover()
        return _Saved(1, self._loaded.source_hash, None, *seats, bots=self._lineup.bots)

    def _module_changes(self) -> int | None:
        return self._loaded.pickler.module_changes() if self._loaded.pickler else None

    def _restore(self, saved: _Saved) -> None:
        self._squish_ids, name = saved.squish_ids, self._game_class.name
        self._lineup.bots = saved.bots
        if saved.log is None:
            self._begin(saved.carryover, started=False)
        elif saved.source_hash not in self._loaded.source_hashes:
            raise NotRepeatable(f"The source of {name} changed during the match.")
        else:
            self.simulation = self._repeat(saved.log)
            if saved.module_changes not in (None, self._module_changes()):
                raise NotRepeatable(
                    f"{name} keeps state in a module or a class, and it did not come back the "
                    "same. Keep all state on self."
                )
            self._reset_frames()
        for player in saved.muted:
            self._viewers[player].muted = True

    def _repeat(self, saved: InputLog) -> Simulation:
        dump, log = self._context.history if saved.chunks else History()
        if dump is None or self._loaded.pickler is None:
            return Simulation.repeat(self._game_class, self._settings, saved, log)
        simulation = self._loaded.pickler.load(dump, self._settings)
        simulation.catch_up(saved, log)
        return simulation

    def _carryover(self) -> dict[int, _Carryover]:
        players = (self.simulation.players[each] for each in self._squish_ids)
        return {each.id: _Carryover(each.away, each._intent.direction) for each in players}

    def _begin(self, carryover: Mapping[int, _Carryover], started: bool) -> None:
        """Start a new simulation with everyone who is seated."""
        seed = self._context.seed
        if not started:
            seed = int.from_bytes(hashlib.blake2b(b"%d" % seed, digest_size=7).digest())
        self.simulation = Simulation(self._game_class, self._settings, seed, started)
        self._steering.begin()
        self._lineup.seat_all(self.simulation, self._squish_ids)
        self._log_roles()
        self._shapes.carry_into(self.simulation)
        if started and self._context.public:
            self.simulation.do(InputKind.PUBLIC, 0)
        if started:
            self.simulation.do(InputKind.START, 0)
        for player, carried in carryover.items():
            if carried.away:
                self.simulation.do(InputKind.AWAY, player, True)
            elif any(carried.direction):
                self.simulation.steer(player, encode_direction(*carried.direction))
        if self._viewers:
            self._context.refresh()
        self._reset_frames()

    def _reset_frames(self) -> None:
        from engine.scene.runtime.frames import FrameBuilder  # which loads its kernels

        sim = self.simulation
        muted = {player for player, each in self._viewers.items() if each.muted}
        self._frames = FrameBuilder(
            sim.graph, self._game_class.squish_version, sim.names, self._loaded.source
        )
        self._prediction = Prediction(self._context, self._frames.refresh)
        self._viewers, self._directors = {}, {}
        for player in self._squish_ids:
            self._viewers[player] = ViewerState(player, sim.players[player].camera, player in muted)
        self._fit_views()

    def _view_of(self, viewer: int) -> ViewerState:
        return self._viewers.get(viewer) or self._viewers[self._spectators.view_of(viewer)]

    def _log_roles(self) -> None:
        sim, host = self.simulation, self._spectators.host
        if (present := bool(self._spectators.screens)) != sim.graph.screen.present:
            sim.do(InputKind.SCREEN, 0, present)
        viewer = HOST if host in self._spectators.ids else host or 0
        if viewer != sim.graph.host.viewer:
            sim.do(InputKind.HOST, viewer)

    def _fit_views(self) -> None:
        """Keep only those that are needed, since every view costs time in each tick."""
        sim = self.simulation
        wanted = set(map(self._spectators.view_of, self._spectators.ids)) - {HOST}
        if self._spectators.ids:
            wanted.add(SCREEN)
        if sim.graph.host.viewer == HOST:
            wanted.add(HOST)
        for view in self._directors.keys() - wanted - {RECORDER}:
            del self._viewers[view], self._directors[view]
        for view in wanted - self._directors.keys():
            role = HOST if view == HOST else SCREEN
            self._viewers[view] = ViewerState(role, sim.game.spectator_camera)
            self._directors[view] = Director(sim, FOLLOWERS - view if view < FOLLOWERS else None)

    def _hover_roles(self) -> None:
        for role in SCREEN, HOST:
            self._hover(role, self._spectators.hovered_by(role))

    def _hover(self, viewer: int, number: int) -> None:
        node = self._visible_node(viewer, number)
        hovered = node.id if node and node.on_hover else 0
        if hovered != self.simulation.hovered.get(viewer, 0):
            self.simulation.do(InputKind.HOVER, viewer, hovered)

    def _visible_node(self, player: int, number: int) -> Drawn | None:
        """Without a seat, only one that was meant for that: others' callbacks expect a player."""
        node = self.simulation.node(number)
        if node and player < 0 and not node.is_for_role():
            return None
        if not node:
            return None
        viewer = self._viewers[player]
        return node if sees(node, viewer.player, viewer.camera, viewer.muted) else None
