"""The files that reach one simulation. Each is an input, so its bytes are in the log."""

from collections import Counter

from engine.game import SentFile
from engine.phrases import phrase
from engine.refusals import Refusal
from engine.scene.graph import SceneGraph
from engine.scene.layout.files import FileButton, Photo, Upload
from engine.scene.nodes import Node
from engine.scene.players import Player

# A worker may hold them all in memory. A photo takes about 200 KB.
MAX_MATCH_BYTES, MAX_PLAYER_BYTES = 64 << 20, 8 << 20
MAX_NAME_CHARACTERS = 100


class Uploads:
    def __init__(self, graph: SceneGraph) -> None:
        self._graph = graph
        self._bytes = Counter[int]()  # by player
        self.keys: set[str] = set()  # of the pictures that can still be shown

    def check(self, player: int, node: Node | None, file: SentFile) -> None:
        """`node` is None if the player cannot see it."""
        if not (isinstance(node, FileButton) and node.on_file and not node.disabled):
            raise Refusal("GAME_NOT_ACTIVE", "The game is not taking a file from you now.")
        if node.pictures_only and not file.key:
            raise Refusal("BAD_MESSAGE", "That is not a picture that can be read here.")
        if (size := len(file.data)) > node.max_bytes:
            why = phrase("That file is too large. The limit is {most} bytes.", most=node.max_bytes)
            raise Refusal("BAD_MESSAGE", why)
        is_spent = self._bytes[player] + size > MAX_PLAYER_BYTES
        if is_spent or self._bytes.total() + size > MAX_MATCH_BYTES:
            raise Refusal("RATE_LIMITED", "This match has no room for more of your files.")

    def deliver(self, player: Player, button: int, name: str, data: bytes, key: str) -> None:
        self._bytes[player.id] += len(data)
        if key:
            self.keys.add(key)
        node = self._graph.nodes.get(button)
        if isinstance(node, FileButton) and node.on_file:
            node.on_file(player, Upload(name, data, bool(key), key, player.id))

    def clear(self, photo: int) -> None:
        """Take a picture off every screen, for good."""
        if isinstance(node := self._graph.nodes.get(photo), Photo):
            node.file.cleared, node.file.data = True, b""
            self.keys.discard(node.key)
            for each in self._graph.nodes.values():
                if isinstance(each, Photo):
                    each.follow_file()
