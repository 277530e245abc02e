"""A scene's viewers who have no seat, and the part that each of them has.

Spectators and big screens share one view, `SCREEN`. A host with no seat has another, `HOST`, and
those who follow one player have one of their own.
"""

from collections.abc import Collection

from engine.game import Frame, OwnFrames
from engine.scene.roles import HOST, SCREEN

FOLLOWERS = -100  # less a player's id, the view of those who follow them


class Spectators:
    def __init__(self) -> None:
        self.ids: dict[int, int | None] = {}  # each with the player whom they follow
        self.host: int | None = None  # the member who hosts, seated or not
        self.screens: Collection[int] = ()
        self.hovered: dict[int, int] = {}  # the node under each big screen's pointer

    def role_of(self, viewer: int) -> int:
        return HOST if viewer == self.host else SCREEN

    def view_of(self, viewer: int) -> int:
        followed = self.ids.get(viewer)
        return FOLLOWERS - followed if followed and viewer != self.host else self.role_of(viewer)

    def addressed(self, frames: OwnFrames) -> OwnFrames:
        """Those that are for a view go to all who are in it, if there are any."""
        viewers: list[int] = []
        payloads: list[bytes] = []
        shared: list[Frame] = []
        for key, payload in zip(frames.viewers, frames.payloads, strict=True):
            if key >= 0:
                viewers.append(key)
                payloads.append(payload)
            elif to := [each for each in self.ids if self.view_of(each) == key]:
                shared.append((payload, to))
        return OwnFrames(viewers, payloads, shared)

    def hovered_by(self, role: int) -> int:
        """Several big screens are one viewer to the game, so the first that hovers counts."""
        screens = (each for each in self.screens if self.role_of(each) == role)
        return next(filter(None, map(self.hovered.get, screens)), 0)
