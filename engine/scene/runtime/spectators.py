"""A scene's viewers who have no seat, and the part that each of them has.

Spectators and big screens share one view, `SCREEN`. A host with no seat has another, `HOST`.
"""

from collections.abc import Collection

from engine.scene.roles import HOST, SCREEN


class Spectators:
    def __init__(self) -> None:
        self.ids: dict[int, None] = {}  # an ordered set
        self.host: int | None = None  # the member who hosts, seated or not
        self.screens: Collection[int] = ()
        self.hovered: dict[int, int] = {}  # the node under each big screen's pointer

    def role_of(self, viewer: int) -> int:
        return HOST if viewer == self.host else SCREEN

    def in_role(self, role: int) -> list[int]:
        if role == HOST:
            return [self.host] if self.host in self.ids else []
        return [each for each in self.ids if each != self.host]

    def hovered_by(self, role: int) -> int:
        """Several big screens are one viewer to the game, so the first that hovers counts."""
        screens = (each for each in self.screens if self.role_of(each) == role)
        return next(filter(None, map(self.hovered.get, screens)), 0)
