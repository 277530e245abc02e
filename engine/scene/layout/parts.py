"""What `show` does. A *part* is what one audience was last shown at one place.

The parts are on a layer of their own. It joins the scene with the first of them, so a game that
shows none has the same nodes, ids and digests as if there were no layout.
"""

from collections.abc import Iterable
from typing import Protocol

from engine.scene import properties as check
from engine.scene.graph import SceneGraph
from engine.scene.layout.charts import Pairs, Scoreboard
from engine.scene.layout.containers import Container
from engine.scene.layout.element import Element, Tagged
from engine.scene.layout.texts import Child, as_elements
from engine.scene.nodes import Layer
from engine.scene.players import Player
from engine.scene.properties import Property, optional
from engine.scene.timers import Clock

ANCHORS = (
    *("top left", "top", "top right"),
    *("left", "center", "right"),
    *("bottom left", "bottom", "bottom right"),
)


class Part(Container):
    WIRE_KIND = "part"
    at = Property(optional(check.one_of(*ANCHORS)), None)
    to = Property[str, str](str, "")  # everyone, screen, player or host: a device stacks them so

    def entered_scene(self) -> None:
        """Unlike other elements, it belongs on a layer."""


class _Game(Protocol):
    players: tuple[Player, ...]


class Layout:
    __slots__ = ("_game", "_graph", "_layer", "_parts", "_scoreboards", "clock", "scores_are_stale")

    def __init__(self, game: _Game, graph: SceneGraph, clock: Clock) -> None:
        self._game, self._graph, self.clock = game, graph, clock
        self._layer = Layer()
        self._parts: dict[tuple[int | None, str | None], Part] = {}  # by audience and place
        self._scoreboards: dict[int, Scoreboard] = {}
        self.scores_are_stale = False

    def show(
        self, to: str, audience: int | None, children: Iterable[Child], at: str | None
    ) -> Element | None:
        elements = as_elements(children)
        part = self._parts.get((audience, at))
        if not part:
            part = self._parts[audience, at] = Part((), at=at, to=to, audience=audience)
        for element in elements:
            if isinstance(element.parent, Part) and element.parent is not part:
                raise ValueError(
                    f"{element} is shown elsewhere, and an element is in one place at a time. Make "
                    "one for each player, or show it to everyone with an audience."
                )
        if list(part.children) != elements:
            part.clear()
            for element in elements:
                part.add(element)
        if elements and not part.parent:
            if not self._layer.scene_graph:
                self._graph.add_layer(self._layer)
            self._layer.add(part)
        return elements[0] if elements else None

    def show_to_player(
        self, player: Player, children: Iterable[Child], at: str | None
    ) -> Element | None:
        """One who has left is shown nothing, or they would find it if they came back."""
        if player in self._game.players:
            return self.show("player", player.id, children, at)
        return next(iter(as_elements(children)), None)

    def follow_scores(self, board: Scoreboard) -> None:
        self._scoreboards[board.id] = board
        board.refresh(self._scores() if board.scores is None else ())

    def refresh_scores(self) -> None:
        """Once a tick, and not for each of the 250 answers that may come within it."""
        self.scores_are_stale = False
        if self._scoreboards:
            self._scoreboards = {n: it for n, it in self._scoreboards.items() if it.scene_graph}
            scores = self._scores()
            for board in self._scoreboards.values():
                board.refresh(scores)

    def rename(self, player: Player) -> None:
        for node in self._layer.walk():
            if isinstance(node, Tagged) and node.player and node.player.id == player.id:
                node.who = player.name

    def forget(self, player: Player) -> None:
        """Drop the parts of a player who has left."""
        for at in None, *ANCHORS:
            if part := self._parts.pop((player.id, at), None):
                part.remove()

    def _scores(self) -> Pairs:
        return tuple([(player, player.score) for player in self._game.players])
