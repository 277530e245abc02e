"""A player's verbs in a scene, which the test driver and the network client share.

They are the twin of static/games/scene/input.js. A target is a node, or the words or label on one.
"""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from engine.scene import ink
from engine.scene.nodes import Node
from engine.scene.runtime.frame_format import CLICK, HOVER, CustomNode
from engine.scene.runtime.inputs import POINTER, REMEMBERED, InputState, check_key
from engine.scene.runtime.view import SceneView, words_of
from engine.scene.spelling import did_you_mean
from engine.scene.squish.wire import Point, WireNode

Target = Node | WireNode | CustomNode | str

_OPERATIONS_SENT = 1000  # of a stroke, in each message: that fits a socket's limit


class Controls(ABC):
    _input = InputState()

    @abstractmethod
    def act(self, **action: Any) -> None: ...

    @abstractmethod
    def _send_steering(self, steering: bytes) -> None: ...

    @abstractmethod
    def _screen(self) -> SceneView: ...

    @abstractmethod
    def _own_id(self) -> int: ...

    def _seen(self) -> int | None:
        """The lobby's step that is on screen, if that may be behind the game."""
        return None

    def click(self, target: Target, at: Point | None = None) -> None:
        self.act(do="click", node=self._find(target, CLICK), at=at)

    def type(self, text: str, into: Target = "") -> None:
        """Send text to a field; to the one in front, unless another is named."""
        self.act(do="type", node=self._find(into, "maxLength"), text=text)

    def drag(self, target: Target, onto: Target) -> None:
        self.act(do="drop", node=self._find(target, "drag"), onto=self._find(onto, "drop"))

    def draw(
        self, points: Iterable[Point], color: str = "black", size: int = 2, on: Target = ""
    ) -> None:
        """One stroke, on this player's canvas in front unless another is named."""
        operations = ink.stroke(points, color, size)
        for at in range(0, len(operations), _OPERATIONS_SENT):
            self._send_ink(b"".join(operations[at : at + _OPERATIONS_SENT]), on)

    def fill(self, x: float, y: float, color: str, on: Target = "") -> None:
        self._send_ink(ink.fill((x, y), color), on)

    def undo(self, on: Target = "") -> None:
        self._send_ink(ink.UNDO, on)

    def clear_drawing(self, on: Target = "") -> None:
        """As its artist or the host."""
        self.act(do="wipe", node=self._canvas(on).id)

    def skip_drawing(self, on: Target = "") -> None:
        self.act(do="skip", node=self._canvas(on).id)

    def clear_photo(self, photo: Node | CustomNode) -> None:
        """Only the host can."""
        self.act(do="clear", node=photo.id)

    def hover(self, target: Target | None) -> None:
        self._change(hovered=0 if target is None else self._find(target, HOVER))

    def steer(self, x: float, y: float) -> None:
        self._change(direction=(x, y))

    def aim(self, degrees: float) -> None:
        self._change(aim=degrees)

    def point(self, x: float, y: float, down: bool = False) -> None:
        """Move the pointer there, and then have its button down or up."""
        changes: dict[str, Any] = {"pointer": (x, y)}
        if down != (POINTER in self._input.keys):
            changes |= self._holding(POINTER, down)
            changes["places"] = ((x, y), *self._input.places)[:REMEMBERED]
        self._change(**changes)

    def hold(self, key: str) -> None:
        if check_key(key) not in self._input.keys:
            self._change(**self._holding(key, True))

    def release(self, key: str) -> None:
        self._change(**self._holding(check_key(key), False))

    def press(self, key: str) -> None:
        self._change(**self._pressing(check_key(key)))

    def mute(self, muted: bool = True) -> None:
        self.act(do="mute", muted=muted)

    def resize(self, width: float, height: float) -> None:
        """Give the screen's shape, for a game that fills any screen."""
        self.act(do="resize", aspect=width / height)

    def _send_ink(self, operations: bytes, on: Target) -> None:
        canvas, text = self._canvas(on), b64encode(operations).decode()
        self.act(do="draw", node=canvas.id, sheet=canvas.fields.get("sheet", 0), ink=text)

    def _canvas(self, target: Target) -> CustomNode:
        """This player's own comes before any other."""
        screen, wanted = self._screen(), target if isinstance(target, str) else target.id
        found = [
            node
            for node in screen.nodes
            if isinstance(node, CustomNode)
            and node.kind == "canvas"
            and wanted in ("", node.id, screen.entries[node.id].extras.get("label"))
        ]
        if not found:
            raise LookupError(f"This player has no {target or 'canvas'!r} to draw on.")
        return max(reversed(found), key=lambda node: node.fields.get("artist") == self._own_id())

    def _let_go(self) -> None:
        """As a socket closes. The count goes on, since the server may still hold the last."""
        self._input = InputState(presses=self._input.presses)

    def _holding(self, key: str, down: bool) -> dict[str, Any]:
        others = tuple(each for each in self._input.keys if each != key)
        return {"keys": (*others, key), **self._pressing(key)} if down else {"keys": others}

    def _pressing(self, key: str) -> dict[str, Any]:
        held = self._input
        latest, early = (key, *held.latest)[:REMEMBERED], min(held.early + 1, REMEMBERED)
        return {"presses": held.presses + 1, "latest": latest, "early": early, "seen": self._seen()}

    def _change(self, **changes: Any) -> None:
        self._screen()  # raises if the game is no scene
        self._input = self._input._replace(**changes)
        self._send_steering(self._input.encode())

    def _file_button(self, target: Target) -> int:
        if not isinstance(target, str):
            return target.id
        for node in reversed(self._screen().nodes):
            match node:
                case CustomNode(kind="file") if target in ("", node.words.get("text")):
                    return node.id
        raise LookupError(f"This player has no {target or 'FileButton'!r} to use.")

    def _find(self, target: Target, flag: int | str) -> int:
        """The front node that takes this kind of input, and has `target` on or under it.

        The kind is a flag of its entry, or a key of its extras.
        """
        if not isinstance(target, str):
            return target.id
        entries = sorted(self._screen().entries.values(), key=lambda it: it.order, reverse=True)
        usable: list[str] = []
        for entry in entries:
            if flag in entry.extras if isinstance(flag, str) else entry.flags & flag:
                under = (each.node for each in entries if each.order.startswith(entry.order))
                words = [
                    entry.extras.get("label"),
                    *(it for node in under for it in words_of(node)),
                ]
                if not target or target in words:
                    return entry.node.id
                usable += filter(None, words)
        raise LookupError(
            f"This player has no {target or 'field'!r} to use.{did_you_mean(target, usable)} "
            f"They see: {self._screen().texts}"
        )
