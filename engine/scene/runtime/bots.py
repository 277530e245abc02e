"""A bot: a player whose input comes from the game's own code.

That code is deterministic, so a bot's input is not logged: playing the log again makes it again.
"""

from typing import TYPE_CHECKING

from engine.scene import properties as check
from engine.scene.nodes import Drawn, Node
from engine.scene.players import Player
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import POINTER, check_key, clean_text, hundredths
from engine.scene.runtime.visibility import clickable_box, sees
from engine.scene.squish.wire import Point
from engine.steering import direction

if TYPE_CHECKING:
    from engine.scene.runtime.simulation import Simulation


class Bot(Player):
    """Its verbs are a person's. Each takes effect at once, and none does after it has left."""

    bot = True
    _simulation: "Simulation"

    def steer(self, x: float, y: float) -> None:
        """It and `aim_at` go straight to the intent, since a game may call them on every tick."""
        if not self._intent.has_left:
            self._intent.steer(way := (x, y) if x * x + y * y <= 1 else direction(x, y))
            if self._simulation.game.steered or self._intent.body:
                self.direction = way

    def aim_at(self, target: float | Drawn | Point) -> None:
        """An angle, or a node or point as seen from the node that it controls."""
        if self._intent.has_left:
            return
        if isinstance(target, Drawn | tuple):
            if not self._intent.body:
                raise ValueError(f"{self} controls no node to aim from.")
            target = self._intent.body.node.angle_to(target)
        self._intent.aim(check.number(target))

    def hold(self, key: str) -> None:
        if key not in self.keys:
            self._send(InputKind.PRESS, check_key(key))

    def release(self, key: str) -> None:
        if key in self.keys:
            self._send(InputKind.RELEASE, key)
        else:
            check_key(key)

    def press(self, key: str) -> None:
        if key in self.keys:
            self.release(key)
        self.hold(key)
        self.release(key)

    def point(self, x: float, y: float, down: bool = False) -> None:
        """Move the pointer to a point of the screen, and then have its button down or up."""
        place = hundredths((check.number(x), check.number(y)))
        if place != hundredths(self.pointer):
            self._send(InputKind.POINT, *place)
        if down != (POINTER in self.keys):
            self._send(InputKind.PRESS if down else InputKind.RELEASE, POINTER)

    def click(self, node: Node, at: tuple[float, float] | None = None) -> None:
        if self.sees(node) and (found := self._simulation.node(node.id)) and found.on_click:
            box = clickable_box(found)
            self._send(InputKind.CLICK, node.id, *(box.clamp(*at) if at else box.center))

    def type(self, text: str, into: Node) -> None:
        found = self._simulation.node(into.id) if self.sees(into) else None
        if found and found.on_input and (line := clean_text(text, found.max_length)):
            self._send(InputKind.TYPE, into.id, line)

    def sees(self, node: Node) -> bool:
        """Whether a person in this seat would have the node on their screen."""
        if not isinstance(node, Node):
            raise TypeError(f"A bot needs a node here, not {node!r}.")
        return sees(node, self.id, self.camera)

    def _send(self, kind: InputKind, *details: object) -> None:
        self._simulation.do_for_bot(kind, self, *details)
