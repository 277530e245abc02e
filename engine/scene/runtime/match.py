"""Plays an author's game as the lobby's `Game`.

Nothing that a client sends reaches the game unless that player can see the node that it names.
The warm-up and the match are separate simulations with separate seeds, so waiting reveals nothing
and adds nothing to the match's log.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

import msgspec

from engine.game import (
    Dump,
    Event,
    Game,
    GameContext,
    HeldFromChat,
    LogChunk,
    OwnFrames,
    Picture,
    Score,
    SentFile,
    Team,
)
from engine.phrases import phrase
from engine.refusals import Refusal
from engine.scene.game import ViewableGame
from engine.scene.runtime.actions import act_on_node
from engine.scene.runtime.cameras import ScreenShapes
from engine.scene.runtime.download import offered_rows
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import KEYS, Action, InputState, Mute, Resize, clean_text
from engine.scene.runtime.lineup import Lineup
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.runtime.prediction import Prediction
from engine.scene.runtime.saving import Carryover, Saved, restored
from engine.scene.runtime.scoring import player_scores, team_scores
from engine.scene.runtime.simulation import Simulation
from engine.scene.runtime.steering import SteeringReader
from engine.scene.runtime.uploads import MAX_NAME_CHARACTERS
from engine.scene.runtime.views import Views
from engine.scene.runtime.visibility import sees
from engine.scene.runtime.whole_scene import whole_scene
from engine.settings import Settings
from engine.steering import encode_direction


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
        self._views = Views(loaded, context)
        self._shapes = ScreenShapes()
        if saved:
            self._restore(msgspec.msgpack.decode(saved, type=Saved))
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
        self._views.seat(player)

    def leave(self, player: int) -> None:
        self.steer(player, b"")
        del self._squish_ids[player], self._views.viewers[player]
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
        self._views.watch(viewer, target)

    def unwatch(self, viewer: int) -> None:
        self._views.unwatch(viewer)

    def set_roles(self, host: int | None, screens: Collection[int]) -> None:
        self._views.set_roles(host, screens)

    def steer(self, player: int, data: bytes) -> None:
        if player in self._views.spectators.ids:
            self._views.hover_seatless(player, InputState.decode(data).hovered)
        elif (hovered := self._steering.read(self.simulation, player, data)) is not None:
            self._views.hover(player, hovered)

    def act(self, player: int, action: Mapping[str, Any]) -> None:
        try:
            parsed: Action = msgspec.convert(action, Action)
        except msgspec.ValidationError as error:
            why = phrase("That is not an action in this game: {error}.", error=error)
            raise Refusal("BAD_MESSAGE", why) from None
        views = self._views
        if seatless := player in views.spectators.ids:
            player = views.spectators.role_of(player)
        if not isinstance(parsed, Resize | Mute):
            act_on_node(self.simulation, views, self._context, player, parsed)
        elif seatless:  # their view is shared
            return
        elif isinstance(parsed, Resize):
            self._shapes.ask(self.simulation, player, parsed.aspect)
        else:
            views.mute(player, parsed.muted)

    def take_file(self, player: int, file: SentFile) -> None:
        self.simulation.uploads.check(player, self._views.visible_node(player, file.node), file)
        self._context.check_text(name := clean_text(file.name, MAX_NAME_CHARACTERS))
        self.simulation.do(InputKind.FILE, player, file.node, name, file.data, file.key)

    def picture(self, viewer: int, node: int) -> Picture | None:
        view, found = self._views.view_of(viewer), self.simulation.node(node)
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
            self._prediction.update(motion, self._views.viewers)

    def frames(self) -> OwnFrames:
        return self._views.frames()

    def keyframe(self, viewer: int) -> bytes:
        return self._views.keyframe(viewer)

    def recap(self, viewer: int) -> Sequence[Event]:
        return self._prediction.recap(viewer)

    def whole_scene(self, viewer: int) -> bytes:
        """What a viewer sees, in the form that squishjs reads."""
        graph, version = self.simulation.graph, self._game_class.squish_version
        return whole_scene(graph, self._views.view_of(viewer), self._squish_ids, version)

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
            saved.module_changes = self._loaded.module_changes()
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

    def _saved_without_log(self) -> Saved:
        muted = [player for player in self._squish_ids if self._views.viewers[player].muted]
        seats = self._squish_ids, muted, self._carryover()
        return Saved(1, self._loaded.source_hash, None, *seats, bots=self._lineup.bots)

    def _restore(self, saved: Saved) -> None:
        self._squish_ids, self._lineup.bots = saved.squish_ids, saved.bots
        if saved.log is None:
            self._begin(saved.carryover, started=False)
        else:
            loaded, settings = self._loaded, self._settings
            self.simulation = restored(loaded, settings, saved, saved.log, self._context)
            self._reset_frames()
        for player in saved.muted:
            self._views.mute(player, True)

    def _carryover(self) -> dict[int, Carryover]:
        players = (self.simulation.players[each] for each in self._squish_ids)
        return {each.id: Carryover(each.away, each._intent.direction) for each in players}

    def _begin(self, carryover: Mapping[int, Carryover], started: bool) -> None:
        """Start a new simulation with everyone who is seated."""
        seed = self._context.seed
        if not started:
            seed = int.from_bytes(hashlib.blake2b(b"%d" % seed, digest_size=7).digest())
        self.simulation = Simulation(self._game_class, self._settings, seed, started)
        self._steering.begin()
        self._lineup.seat_all(self.simulation, self._squish_ids)
        self._views.log_roles(self.simulation)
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
        if self._views.viewers:
            self._context.refresh()
        self._reset_frames()

    def _reset_frames(self) -> None:
        self._views.reset(self.simulation, self._squish_ids)
        self._prediction = Prediction(self._context, self._views.refresh)
