"""A game's say in its lobby's chat."""

from collections.abc import Callable
from operator import index
from typing import Any, SupportsIndex

from engine.game import SPECTATORS, HeldFromChat
from engine.scene.callbacks import check_callback
from engine.scene.players import Player
from engine.scene.roles import Screen
from engine.scene.spelling import refuse_slips

OnLine = Callable[[Any, str, bool], object] | None


class Chat:
    """`self.chat`. A new one lets everyone write, and so does the end of the match."""

    def __init__(self) -> None:
        self.held = HeldFromChat()
        self.passes = True  # what `on_line` said of the latest line
        self._on_line: OnLine = None

    def hold(self, *who: Player | Screen) -> None:
        """Stop these from writing, or with no argument everyone. `self.screen` is spectators."""
        self._set(True, who)

    def release(self, *who: Player | Screen) -> None:
        """Let these write again, or with no argument everyone."""
        self._set(False, who)

    @property
    def on_line(self) -> OnLine:
        """Gets each player's line before anyone else does, and keeps it back by returning False."""
        return self._on_line

    @on_line.setter
    def on_line(self, call: OnLine) -> None:
        if call is not None:
            check_callback(call, "player", "text", "to_team")
        self._on_line = call

    def dispatch_line(self, player: Player, text: str, to_team: bool) -> None:
        self.passes = not self._on_line or self._on_line(player, text, to_team) is not False

    def _set(self, held: bool, who: tuple[SupportsIndex, ...]) -> None:
        for each in who:
            if not isinstance(each, Player | Screen):
                raise TypeError(f"Chat is held for players or self.screen, not for {each!r}.")
        named = {SPECTATORS if isinstance(it, Screen) else index(it) for it in who}
        everyone, but = self.held
        if not who:
            self.held = HeldFromChat(held)
        else:
            self.held = HeldFromChat(everyone, but - named if held == everyone else but | named)


refuse_slips(Chat, "on_line")
