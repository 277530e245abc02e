"""One instance of an author's game, and the log of inputs that can repeat it.

Everything that reaches the game goes through `do`, `steer` or `step`. An input is logged once it
has been checked, so repeating it needs no lobby, viewer or frame. The log is given out in chunks,
which are never changed. So they hold no name, only its place in a list that is in the checkpoint.
"""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import msgspec

from engine.game import LogChunk
from engine.scene.custom import Custom
from engine.scene.game import SceneGame
from engine.scene.names import Names, unmarked
from engine.scene.nodes import Drawn
from engine.scene.opt_ins import bot_period, declared_leaderboards, declared_teams
from engine.scene.players import Player
from engine.scene.progress import Progress
from engine.scene.roles import HOST, SCREEN, Role
from engine.scene.runtime.attributes import AttributeDigests
from engine.scene.runtime.bots import Bot
from engine.scene.runtime.dispatch import dispatch
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import AIM_UNITS
from engine.scene.runtime.pictures import Pictures
from engine.scene.runtime.uploads import Uploads
from engine.scene.teams import gather, teams_for_match
from engine.settings import Settings
from engine.steering import decode_direction

_WARM_UP_IDS = 1 << 31  # apart from the match's, so that a late click cannot hit one of its nodes
_PACKER = msgspec.msgpack.Encoder()
_pack_into = _PACKER.encode_into
_NAMING = (InputKind.JOIN, InputKind.RENAME)
# An action game is saved every second, and a walk of its attributes costs as much as several ticks.
_ATTRIBUTE_SECONDS = 5
_BOTS_A_TURN = 8  # together they share warm caches, and more would make a long tick
_STEER = int(InputKind.STEER)  # which is quicker to look up and to pack


class NotRepeatable(Exception):
    """A match could not be played again to the same state."""


class InputLog(msgspec.Struct, array_like=True):
    """With the chunks that were given out before it, all that it takes to repeat a simulation."""

    seed: int
    started: bool
    ticks: int
    count: int
    log: bytes | None  # msgpack arrays end to end; 0.1.0 gave up on a long one
    digest: int
    retracted: bool = False  # a name in it was replaced, so the digest leaves texts out
    chunks: int = 0
    names: list[tuple[int, str]] = []  # those of the chunks, each with its player
    attributes: dict[str, int] = {}  # their digests, which 0.1.0 did not store
    attributes_at: tuple[int, int] | None = None  # the count of chunks and the tick, if earlier


class Simulation:
    __slots__ = (
        "_attributes", "_bot_period", "_bot_turns", "_count", "_digested", "_log", "_log_has_names",
        "_logged_at", "_logged_names", "_retracted", "_seed", "bots", "chunks", "clock", "game",
        "graph", "holds_retracted_name", "hovered", "names", "pictures", "players", "spans",
        "started", "teams", "uploads",
    )  # fmt: skip

    def __init__(
        self, game_class: type[SceneGame], settings: Settings, seed: int, started: bool
    ) -> None:
        self.game = game = game_class()
        game._open(settings, seed, started, 0 if started else _WARM_UP_IDS)
        self.graph, self.clock = game._scene_graph, game._clock
        self.players: dict[int, Player] = {}  # leavers too
        self.spans: dict[int, list[int]] = {}  # each one's join tick, and leave tick if any
        self.bots: list[Bot] = []  # those who have not left
        self._bot_period = bot_period(game_class)
        self._bot_turns: dict[int, list[Bot]] = {}  # by tick, modulo that
        self.teams = teams_for_match(declared_teams(game_class))
        if self.teams:
            vars(game)["teams"] = self.teams
        self.hovered: dict[int, int] = {}
        self.names = Names()
        self.uploads = Uploads(self.graph)
        self.pictures = Pictures()
        self._attributes = AttributeDigests(game_class.__module__)
        self._digested: tuple[dict[str, int], tuple[int, int]] | None = None  # those, and when
        self._retracted = False
        self._seed, self.started = seed, started
        self._log = bytearray()
        self._count = self._logged_at = 0
        self._logged_names: list[tuple[int, str]] = []
        self._log_has_names = False
        self.chunks = 0  # given out so far
        self.holds_retracted_name = False  # as the game's own objects may, until it is repeated
        game.setup()

    @classmethod
    def repeat(
        cls,
        game_class: type[SceneGame],
        settings: Settings,
        saved: InputLog,
        chunks: Sequence[bytes] = (),
    ) -> "Simulation":
        simulation = cls(game_class, settings, saved.seed, saved.started)
        simulation.catch_up(saved, chunks)
        return simulation

    def catch_up(self, saved: InputLog, chunks: Sequence[bytes]) -> None:
        """Play the chunks that follow its own, and then the rest of the log."""
        name = self.game.name
        if saved.log is None or self.chunks + len(chunks) != saved.chunks:
            raise NotRepeatable(f"Some of the log of {name} is missing.")
        self._retracted, self._logged_names = saved.retracted, saved.names
        for chunk in chunks:
            self._check_earlier_attributes(saved)
            self._play(msgspec.msgpack.decode(chunk))
            self._start_chunk()
            self.graph.take_unsent()  # or it and `digest` would hold every node that ever went
            self.graph.digest()
        self._check_earlier_attributes(saved)
        self._play(_read_log(saved.log, saved.count))
        self._step_to(saved.ticks)
        self.graph.resend()
        if saved.attributes_at is None:
            self._check_attributes(saved)
        if self.digest() != saved.digest:
            raise self._not_repeatable()

    def _check_earlier_attributes(self, saved: InputLog) -> None:
        """Between two chunks. A dump that is later than the digests needs no check."""
        at = saved.attributes_at
        if at and at[0] == self.chunks and at[1] >= self.clock.tick:
            self._step_to(at[1])
            self._check_attributes(saved)

    def _check_attributes(self, saved: InputLog) -> None:
        digests = self._attribute_digests()
        if differing := [key for key, it in saved.attributes.items() if digests.get(key) != it]:
            raise self._not_repeatable(f" It differs in {', '.join(differing)}.")

    def _not_repeatable(self, where: str = "") -> NotRepeatable:
        return NotRepeatable(
            f"{self.game.name} did not reach the same state when its inputs were played again."
            f"{where} It must use self.random and self.time, keep nothing outside self, and not "
            "depend on the order of a set."
        )

    def input_log(self) -> InputLog:
        return InputLog(
            self._seed,
            self.started,
            self.clock.tick,
            self._count,
            bytes(self._log),
            self.digest(),
            self._retracted,
            self.chunks,
            self._logged_names,
            *self._recent_attribute_digests(),
        )

    def take_log(self) -> LogChunk | None:
        if not self._count:
            return None
        data = _array_header(self._count) + self._log
        if self._log_has_names:
            inputs = _read_log(self._log, self._count)
            for each in inputs:
                if each[1] in _NAMING:
                    if (named := (each[2], each[3])) not in self._logged_names:
                        self._logged_names.append(named)
                    each[3] = self._logged_names.index(named)
            data = _PACKER.encode(inputs)
        self._start_chunk()
        return LogChunk(self.chunks - 1, data)

    def fingerprint(self) -> bytes:
        """What neither a tick nor a timer changes, unless the game does something with it."""
        scores = [str(each.score) for each in self.players.values()]
        scores += (str(each.score) for each in self.teams)
        scores += (repr(each._progress.in_use()) for each in self.players.values())
        cameras = [each.camera._checksummed() for each in self.players.values()]
        log = self.chunks, self._count, self._logged_names
        return _PACKER.encode((log, self.graph.digest(), scores, cameras, self.game.finished))

    def _start_chunk(self) -> None:
        self._log, self._count, self._log_has_names = bytearray(), 0, False
        self.chunks += 1

    def _play(self, inputs: list[list[Any]]) -> None:
        for wait, kind, player, *details in inputs:
            self._step_to(self._logged_at + wait)
            if kind in _NAMING and isinstance(details[0], int):
                details[0] = self._logged_names[details[0]][1]
            if kind == _STEER:
                self.steer(player, *details)
            else:
                self.do(kind, player, *details)

    def _step_to(self, tick: int) -> None:
        while self.clock.tick < tick and not self.game.finished:
            self.step()

    def digest(self) -> int:
        """Covers the nodes, generator, timers, players, and the game's own plain attributes."""
        game = self.game
        kinds = (int, float) if self._retracted else (int, float, str)
        attributes = (each for each in vars(game).values() if isinstance(each, kinds))
        state = (
            0 if self._retracted else self.graph.digest(),
            hash(game.random.getstate()[1]),  # of whole numbers, so the same in every process
            self.clock.tick,
            self.clock.due(),
            [(it.id, str(it.score), it.camera._checksummed()) for it in self.players.values()],
            [repr(unmarked(each) if isinstance(each, str) else each) for each in attributes],
        )
        return crc32(_PACKER.encode(state), self.graph.motion.digest() if self.graph.motion else 0)

    def _recent_attribute_digests(self) -> tuple[dict[str, int], tuple[int, int] | None]:
        """With when they were taken, unless that is now. Only the end of a chunk can be named."""
        tick, motion = self.clock.tick, self.graph.motion
        if self._count or self._retracted or not (motion and motion.bodies):
            return self._attribute_digests(), None
        if self._digested and tick - self._digested[1][1] < _ATTRIBUTE_SECONDS * self.clock.rate:
            return self._digested
        self._digested = self._attribute_digests(), (self.chunks, tick)
        return self._digested

    def _attribute_digests(self) -> dict[str, int]:
        """Empty once a name is retracted, since anything may have been made from it."""
        if self._retracted:
            return {}
        return self._attributes.of(self.game, self.players.values(), self.teams)

    def step(self) -> None:
        game, graph, clock = self.game, self.graph, self.clock
        if clock.stopped:
            return
        with self.names:
            graph.poses.advance()
            clock.advance()
            for bot in self._bot_turns.get(clock.tick % self._bot_period, ()):
                if not clock.stopped:
                    game.on_bot_tick(bot)
            if graph.motion and not clock.stopped:
                graph.motion.step()
            if not clock.stopped:
                game.on_tick()
            if graph.layout.scores_are_stale:
                graph.layout.refresh_scores()
            if (changed := graph.take_unheard()) and game._listeners:
                for listener in tuple(game._listeners):
                    listener([changed[number] for number in sorted(changed)])
        if graph.motion:
            graph.motion.colliders.remember()
        if clock.stopped or not clock.tick % clock.rate:
            for player in self.players.values():
                player._progress.check_saved()

    def steer(self, player: int, way: bytes, aim: int | None = None) -> None:
        """By far the commonest input. It runs none of the game's code, so it takes a short way."""
        tick, who = self.clock.tick, self.players[player]
        _pack_into((tick - self._logged_at, _STEER, player, way, aim), self._log, -1)
        self._logged_at, self._count = tick, self._count + 1
        if not self.clock.stopped:
            who._intent.steer(direction := decode_direction(way))
            if self.graph.motion or self.game.steered:
                who.direction = direction
            if aim is not None:
                who._intent.aim(aim / AIM_UNITS)

    def do(self, kind: int, player: int, *details: Any) -> None:
        tick = self.clock.tick
        _pack_into((tick - self._logged_at, kind, player, *details), self._log, -1)
        self._logged_at, self._count = tick, self._count + 1
        self._log_has_names |= kind in _NAMING
        with self.names:
            if kind == InputKind.JOIN:
                self._join(player, *details)
            elif kind == InputKind.LEAVE:
                self._leave(self.players[player])
            elif kind == InputKind.START:
                self.game.on_start()
            elif kind == InputKind.PUBLIC:
                self.graph.host.public = True
            elif kind == InputKind.SCREEN:
                self.graph.screen.set_present(*details)
                self._role_changed(self.graph.screen)
            elif kind == InputKind.HOST:
                self.graph.host.appoint(player, self.players.get(player))
                self._role_changed(self.graph.host)
            elif not self.game.finished:
                dispatch(self, kind, self.actor(player), *details)
            if self.game.finished:  # no tick will follow
                self.graph.layout.refresh_scores()

    def do_for_bot(self, kind: int, bot: Bot, *details: Any) -> None:
        """Not logged: it comes from the game's own code, which a restore runs again."""
        if not (bot._intent.has_left or self.clock.stopped):
            dispatch(self, kind, bot, *details)

    def actor(self, number: int) -> Any:
        """Who an input is from, as callbacks get them: a `Player`, or a `Role` with no seat."""
        if number in (SCREEN, HOST):
            return self.graph.screen if number == SCREEN else self.graph.host
        return self.players[number]

    def _role_changed(self, role: Role) -> None:
        self.graph.resend()
        if role.on_change and not self.game.finished:
            role.on_change()

    def retract_name(self, player: int, name: str) -> bool:
        """Put `name` in place of any other that a player had, in the log and on every screen."""
        if not self.names.retract(player, name):
            return False
        self._retracted = self.holds_retracted_name = True
        inputs = _read_log(self._log, self._count)
        for each in inputs:
            if each[1] in _NAMING and each[2] == player:
                each[3] = name
        self._log = bytearray().join(map(_PACKER.encode, inputs))
        self._logged_names = [(n, name if n == player else it) for n, it in self._logged_names]
        for node in self.graph.nodes.values():
            if isinstance(node, Custom) or (isinstance(node, Drawn) and node.marked_words):
                node.property_changed("text")
        if self.players[player] in self.game.players:
            self.do(InputKind.RENAME, player, name)
        return True

    def _join(
        self, number: int, name: str, look: int, bot: bool = False, team: int = 0, saved: str = ""
    ) -> None:
        self.names.give(number, name)
        player = (Bot if bot else Player)(number, self.names, look, self.game._new_camera())
        player._progress = Progress(declared_leaderboards(type(self.game)), saved)
        player._scene_graph = self.graph
        if isinstance(player, Bot):
            player._simulation = self
            self.names.bots.add(number)
        if team:
            side = self.teams[team - 1]
            player.team, player.color, player._team_id = side, side.color, team
        came, left = self.spans.get(number, (0, 0))
        if earlier := self.players.get(number):  # they left, and have come back
            player.score, player._progress = earlier.score, earlier._progress
        self.players[number], self.spans[number] = player, [self.clock.tick - (left - came)]
        self._set_players((*self.game.players, player))
        if not self.game.finished:
            self.game.on_join(player)

    def _leave(self, player: Player) -> None:
        self.spans[player.id].append(self.clock.tick)
        player._intent.has_left = True
        self._set_players(tuple(it for it in self.game.players if it is not player))
        if self.graph.host.player is player:  # the next host is an input of its own
            self.graph.host.appoint(0, None)
        if not self.game.finished:
            self.game.on_leave(player)
        if self.graph.motion:
            self.graph.motion.release(player)
        self.graph.layout.forget(player)

    def _set_players(self, players: tuple[Player, ...]) -> None:
        vars(self.game)["players"] = players
        self.bots = [each for each in players if isinstance(each, Bot)]
        self._bot_turns = {}
        for place, bot in enumerate(self.bots):
            turn = self._seed + place // _BOTS_A_TURN  # so that lobbies differ in their busy ticks
            self._bot_turns.setdefault(turn % self._bot_period, []).append(bot)
        self.graph.layout.scores_are_stale = True
        self.graph.team_members = gather(self.teams, players)
        if self.teams:
            self.graph.resend()

    def node(self, number: int) -> Drawn | None:
        node = self.graph.nodes.get(number)
        return node if isinstance(node, Drawn) else None


def _read_log(log: bytes | bytearray, count: int) -> list[list[Any]]:
    return msgspec.msgpack.decode(_array_header(count) + log, type=list[list[Any]])


def _array_header(count: int) -> bytes:
    return b"\xdd" + count.to_bytes(4)
