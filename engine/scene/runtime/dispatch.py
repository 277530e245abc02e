"""Hands one checked input of a player, a bot or a role to the game."""

from typing import TYPE_CHECKING, Any

from engine.scene.layout.canvas import Canvas
from engine.scene.players import Player
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import POINTER, SEEN_UNITS

if TYPE_CHECKING:
    from engine.scene.runtime.simulation import Simulation


def dispatch(sim: "Simulation", kind: int, player: Player, first: Any, *rest: Any) -> None:
    game = sim.game
    match kind:
        case InputKind.PRESS:
            player.keys.append(first)
            player._intent.key(first, True)
            if first == POINTER:
                game.on_pointer_down(player, *player.pointer)
            else:
                game.on_key_down(player, first)
        case InputKind.RELEASE:
            player.keys.remove(first)
            player._intent.key(first, False)
            if first == POINTER:
                game.on_pointer_up(player, *player.pointer)
            else:
                game.on_key_up(player, first)
        case InputKind.REWIND:
            player._intent.see_behind(first / SEEN_UNITS)
        case InputKind.STANCE:
            player._intent.stance = first, rest[0], sim.clock.tick
        case InputKind.POINT:
            player.pointer = first / 100, rest[0] / 100
            game.on_pointer_move(player, *player.pointer)
        case InputKind.HOVER:
            left, sim.hovered[player.id] = sim.hovered.get(player.id, 0), first
            for number, over in (left, False), (first, True):
                if (node := sim.node(number)) and node.on_hover:
                    node.on_hover(player, over)
        case InputKind.CLICK if node := sim.node(first):
            node.dispatch_click(player, *rest)
        case InputKind.TYPE if node := sim.node(first):
            node.dispatch_input(player, *rest)
        case InputKind.RESHAPE:
            player.camera._reshape(first)
        case InputKind.FILE:
            sim.uploads.deliver(player, first, *rest)
        case InputKind.CLEAR_FILE:
            sim.uploads.clear(first)
        case InputKind.DROP if node := sim.node(first):
            node.on_drop(player, sim.node(*rest))
        case InputKind.DRAW if isinstance(canvas := sim.node(first), Canvas):
            canvas.add_ink(*rest)
            sim.pictures.note_ink(canvas, player.id)
        case InputKind.WIPE if isinstance(canvas := sim.node(first), Canvas):
            canvas.clear()
        case InputKind.SKIP if isinstance(canvas := sim.node(first), Canvas):
            canvas.dispatch_skip()
        case InputKind.CHAT:
            sim.graph.chat.dispatch_line(player, first, *rest)
        case InputKind.AWAY:
            player.away = first
        case InputKind.RENAME:
            player.name = first
            sim.graph.layout.rename(player)
            game.on_rename(player)
