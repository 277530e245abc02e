"""As much of a lobby as a scene uses, for `Driver`."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count


@dataclass
class Member:
    name: str
    look: int
    saved: str = ""
    bot: bool = False
    team: int = 0
    keeps_team: bool = False


class DriverLobby:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.public = False
        self.ids = count(1)
        self.members: dict[int, Member] = {}
        self.refreshed = False
        self.step_count = 0

    def steps(self) -> int:
        return self.step_count

    def player(self, player: int) -> Member:
        return self.members[player]

    def check_text(self, text: str) -> None:
        """A test has no blocked words."""

    def saved(self, player: int) -> str:
        return self.members[player].saved

    def set_team(self, player: int, team: int) -> None:
        self.members[player].team = team

    def add_bot(self) -> int:
        number = next(self.ids)
        self.members[number] = Member(f"Bot {number}", number - 1, bot=True)
        return number

    def remove_bot(self, player: int) -> None:
        del self.members[player]

    def emit(self, event: object, to: Collection[int] | None = None) -> None:
        """A scene's events are for prediction, which only a browser does."""

    def refresh(self, viewers: Collection[int] | None = None) -> None:
        self.refreshed |= viewers is None or bool(viewers)
