"""The big screen and the host: audiences that are not one player, and whose members change.

A node's audience holds a role's id, and `resolve` says who that is now. So nothing in a scene has
to change when the host does.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from engine.scene.callbacks import check_callback
from engine.scene.players import Player
from engine.scene.spelling import refuse_assignment, refuse_slips

# No member of a lobby has these ids, and logs store them. The first two are also viewers: one for
# all spectators and the replay, and one for a host who has no seat.
SCREEN, HOST, SCREEN_OR_EVERYONE = -1, -2, -3
ROLES = frozenset((SCREEN, HOST, SCREEN_OR_EVERYONE))

# The only viewers who may get a node (None is any), and those who may not.
Reach = tuple[frozenset[int] | None, frozenset[int]]
R = TypeVar("R")


class Role:
    id: ClassVar[int]

    def __init__(self, graph: Any) -> None:
        self.graph = graph  # the `SceneGraph`, which imports this module
        self._on_change: Callable[[], object] | None = None

    @property
    def on_change(self) -> Callable[[], object] | None:
        return self._on_change

    @on_change.setter
    def on_change(self, call: Callable[[], object] | None) -> None:
        if call is not None:
            check_callback(call)
        self._on_change = call

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def __index__(self) -> int:
        return self.id

    def __hash__(self) -> int:
        return self.id  # as for a player: a set has the same order in every process


class Screen(Role):
    """Big screens, other spectators and the replay. Anyone can be one, so it has no secrets."""

    id = SCREEN
    or_everyone = SCREEN_OR_EVERYONE  # an audience: while there is no big screen, players too
    present: bool  # whether a big screen is open

    def __init__(self, graph: Any) -> None:
        super().__init__(graph)
        self.set_present(False)

    def show(self, *elements: object, at: str | None = None) -> Any:
        """As the game's `show`. While there is no big screen, the players get it too."""
        return self.graph.layout.show("screen", self.or_everyone, elements, at)

    def set_present(self, present: bool) -> None:
        vars(self)["present"] = present


class Host(Role):
    """Whoever hosts now, with a seat or at a big screen."""

    id = HOST
    viewer: int  # a player's id, `HOST` for a big screen, or 0 for nobody
    public = False  # whether the lobby is, so that its host is just one of the players
    player: Player | None  # None if the host has no seat

    def __init__(self, graph: Any) -> None:
        super().__init__(graph)
        self.appoint(0, None)

    def show(self, *elements: object, at: str | None = None) -> Any:
        """As the game's `show`, for whoever hosts."""
        return self.graph.layout.show("host", self.id, elements, at)

    def appoint(self, viewer: int, player: Player | None) -> None:
        vars(self).update(viewer=viewer, player=player)


class RoleAttribute(Generic[R]):
    """Such as `self.screen`. It has no `__set__`, so a game's own attribute hides it."""

    def __init__(self, find: Callable[[Any], R]) -> None:
        self._find = find

    def __get__(self, game: Any, owner: type) -> R:
        if game is None:
            raise AttributeError(f"{owner.__name__} has a screen, a host and chat only in a match.")
        return self._find(game._scene_graph)


def resolve(own: Reach, screen: Screen, host: Host) -> Reach:
    """One node's `audience` and `hidden_from`, as the viewers whom they mean now."""
    only, never = own
    if never:
        hosting = {host.viewer} if HOST in never else ()
        # Whoever it is hidden from could become a spectator.
        never = never.union(hosting, [SCREEN] if only and HOST in only else [SCREEN, HOST])
    if only is None or only.isdisjoint(ROLES):
        return only, never
    if SCREEN_OR_EVERYONE in only and not screen.present:
        return None, never
    if HOST in only:
        only |= {host.viewer}
    if SCREEN in only or SCREEN_OR_EVERYONE in only:
        only |= {SCREEN, HOST}
    return only, never


def admits(reach: Reach, viewer: int | None) -> bool:
    """Whether a node's reach includes a viewer, or everyone if that is None."""
    only, never = reach
    if viewer is None:
        return only is None and not never
    return (only is None or viewer in only) and viewer not in never


refuse_slips(Role, "on_change")
refuse_assignment(Screen, "present", "It says whether a big screen is open.")
refuse_assignment(Host, "player", "The lobby chooses its host.")
