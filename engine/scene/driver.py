"""Plays a scene game in a test, with no server.

Input takes the same checks as a browser's, and a screen holds only what real frames brought it.
"""

from typing import Any, Generic, Self, TypeVar, cast

import msgspec

from engine.content import Cell
from engine.game import GameContext, Score, SentFile, Team
from engine.saved import decode_saved
from engine.scene.content.declared import declared_content
from engine.scene.driver_lobby import DriverLobby, Member
from engine.scene.game import SceneGame
from engine.scene.modes import scene_mode
from engine.scene.names import in_english, resolved
from engine.scene.players import Player
from engine.scene.progress import checked_json
from engine.scene.runtime.controls import Controls, Target
from engine.scene.runtime.lineup import min_people
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.runtime.match import SceneMatch
from engine.scene.runtime.simulation import Simulation
from engine.scene.runtime.view import SceneView
from engine.scene.spelling import did_you_mean
from engine.standings import rank

G = TypeVar("G", bound=SceneGame)

_PICTURE_STARTS = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8")


class Driver(Generic[G]):
    """`with Driver(MyGame, rounds=1) as driver:` checks at its end that the game is repeatable."""

    def __init__(self, game_class: type[G], *, seed: int = 1, **settings: Any) -> None:
        self._game_class, self._context = game_class, DriverLobby(seed)
        loaded = LoadedGame(game_class)
        kind = scene_mode(loaded).settings
        for name in sorted(settings.keys() - kind.__struct_fields__):
            hint = did_you_mean(name, kind.__struct_fields__)
            raise TypeError(f"{game_class.__name__} has no setting {name!r}.{hint}")
        content = declared_content(game_class)
        self._loaded = loaded
        self._settings = content.test_settings(kind, settings) if content else kind(**settings)
        self.match = SceneMatch(loaded, cast(GameContext, self._context), self._settings, None)
        self._clients: dict[int, Client] = {}
        self._owner: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None:
            self.check_repeatable()

    @property
    def game(self) -> G:
        """The warm-up until `start`, and then the match."""
        return cast(G, self.match.simulation.game)

    @property
    def results(self) -> list[Score]:
        return rank(self.match.scores(), self.match.teams())[0]

    @property
    def csv(self) -> list[list[Cell]]:
        """The rows of `offer_csv`, if the match ended now."""
        name_of = self.match.simulation.names.current.__getitem__
        rows = msgspec.msgpack.decode(self.match.download() or msgspec.msgpack.encode([]))
        return [
            [resolved(in_english(it), name_of) if isinstance(it, str) else it for it in row]
            for row in rows
        ]

    @property
    def team_results(self) -> list[Team]:
        return rank(self.match.scores(), self.match.teams())[1]

    def join(self, name: str, saved: dict[str, Any] | None = None) -> "PlayerClient":
        """`saved` is what they bring from earlier matches."""
        if self._people >= self._settings.max_players:
            raise ValueError(f"All {self._settings.max_players} seats are taken.")
        client = PlayerClient(self, next(self._context.ids))
        self._context.members[client.id] = Member(name, client.id - 1, checked_json(saved or {}))
        self.match.join(client.id)
        self._show_to(client)
        client.steer(0, 0)
        return client

    def watch(self) -> "Client":
        client = Client(self, next(self._context.ids))
        self.match.watch(client.id, None)
        self._show_to(client)
        return client

    def big_screen(self, *, hosting: bool = True) -> "ScreenClient":
        client = ScreenClient(self, next(self._context.ids))
        self.match.watch(client.id, None)
        if hosting:
            self._owner = client.id
        self._show_to(client)
        return client

    def hand_over(self, client: "PlayerClient | ScreenClient") -> None:
        """While that host is gone, or until there is one, the first who is seated hosts."""
        self._owner = client.id
        self.flush()

    def start(self, *, public: bool = False) -> None:
        self._context.public = public
        if self._people < (needed := min_people(self._game_class, self._settings)):
            raise ValueError(f"{self._game_class.name} needs {needed} players.")
        self.match.start()
        self.flush()

    def advance(self, seconds: float) -> None:
        """Let time pass, at least one tick of it, or until the match is over."""
        for _ in range(max(round(seconds * self._game_class.tick_rate), 1)):
            if not self.match.over:
                self._context.step_count += 1
                self.match.step()
                self.flush()

    def restart(self) -> None:
        """Restore the game from a checkpoint, as after a crash. It has new players and nodes."""
        context = cast(GameContext, self._context)
        self.match = SceneMatch(self._loaded, context, self._settings, self.match.checkpoint())
        self._context.refresh()
        for client in self._clients.values():
            if not isinstance(client, PlayerClient):
                self.match.watch(client.id, None)
        self._set_roles()
        for client in self._clients.values():
            if isinstance(client, _InputClient):
                self.match.steer(client.id, client._input.encode())  # as the gateway does
        self.flush()

    def check_repeatable(self) -> None:
        """Play every input again, as a failover would. Raises `NotRepeatable`."""
        Simulation.repeat(self._game_class, self._settings, self.match.simulation.input_log())

    def flush(self) -> None:
        """Bring every screen up to date. Only needed after changing the game directly."""
        self._set_roles()
        frames = self.match.frames()
        if self._context.refreshed:
            self._context.refreshed = False
            for client in self._clients.values():
                client.apply(self.match.keyframe(client.id), keyframe=True)
        else:
            for payload, viewers in frames:
                for number in viewers or ():
                    if viewer := self._clients.get(number):
                        viewer.apply(payload, keyframe=False)

    @property
    def _people(self) -> int:
        return len(self.game.players) - len(self.match.simulation.bots)

    def _set_roles(self) -> None:
        here = dict(sorted(self._clients.items()))
        seats = (number for number, each in here.items() if isinstance(each, PlayerClient))
        screens = [number for number, each in here.items() if isinstance(each, ScreenClient)]
        self.match.set_roles(self._owner if self._owner in here else next(seats, None), screens)

    def _show_to(self, client: "Client") -> None:
        self._clients[client.id] = client
        self.flush()
        client.apply(self.match.keyframe(client.id), keyframe=True)


class Client(SceneView):
    """A spectator's screen: `nodes` and `texts` are what is on it."""

    def __init__(self, driver: Driver[Any], number: int) -> None:
        super().__init__(driver.match.rules())
        self._driver, self.id = driver, number

    def whole_scene(self) -> bytes:
        return self._driver.match.whole_scene(self.id)


class _InputClient(Client, Controls):
    def act(self, **action: Any) -> None:
        self._match().act(self.id, action)
        self._driver.flush()

    def say(self, text: str, *, to_team: bool = False) -> bool:
        """Write in the chat. False if the game holds this writer back, or keeps the line."""
        match, player = self._match(), self.id if isinstance(self, PlayerClient) else None
        if match.held_from_chat.includes(player) and not match.over:
            return False
        passes = player is None or match.read_chat(player, text, to_team)
        self._driver.flush()
        return passes

    def _send_steering(self, steering: bytes) -> None:
        self._match().steer(self.id, steering)
        self._driver.flush()

    def _own_id(self) -> int:
        return self.id

    def _screen(self) -> SceneView:
        return self

    def _match(self) -> SceneMatch:
        if self.id not in self._driver._clients:
            raise ConnectionError(f"{self._name()} has dropped or left, and can send nothing.")
        return self._driver.match

    def _name(self) -> str:
        member = self._driver._context.members.get(self.id)
        return member.name if member else "The big screen"


class ScreenClient(_InputClient):
    """A big screen, which can click, hover and type on what is for it."""

    def leave(self) -> None:
        self._match().unwatch(self.id)
        del self._driver._clients[self.id]
        self._driver.flush()


class PlayerClient(_InputClient):
    """A player's screen and input."""

    @property
    def player(self) -> Player:
        return self._driver.match.simulation.players[self.id]

    @property
    def saved(self) -> dict[str, Any]:
        """What their next match would begin with."""
        change = self.player._progress.saved_change() if self._driver.game.started else None
        return decode_saved(change.after if change else self._driver._context.saved(self.id))

    @property
    def recorded(self) -> dict[str, float]:
        """Their values in this match, by leaderboard."""
        return self.player._progress.recorded()

    def upload(self, data: bytes, name: str = "file", into: Target = "") -> None:
        """Unlike a server, this hands a JPEG, PNG or GIF over as it is."""
        key = f"{next(self._driver._context.ids):032x}" if data.startswith(_PICTURE_STARTS) else ""
        self._match().take_file(self.id, SentFile(self._file_button(into), name, data, key))
        self._driver.flush()

    def rename(self, name: str) -> None:
        """The game hears of it within a second."""
        self._driver._context.members[self.id].name = name

    def drop(self) -> None:
        """Lose the connection. The player is `away`, and their screen stands still."""
        self._match().set_away(self.id, True)
        self._let_go()
        del self._driver._clients[self.id]
        self._driver.flush()

    def resume(self) -> None:
        """Come back after `drop`."""
        self._driver.match.set_away(self.id, False)
        self._let_go()
        self._driver._show_to(self)

    def leave(self) -> None:
        self._driver.match.leave(self.id)
        self._driver._clients.pop(self.id, None)
        self._driver.flush()
