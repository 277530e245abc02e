"""Checks what a client does to a node, and makes it one of the simulation's inputs."""

from engine.game import GameContext
from engine.scene.dragging import may_drop
from engine.scene.runtime.drawings import act_on_canvas
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import CanvasAction, Clear, Click, Drop, Type, clean_text
from engine.scene.runtime.simulation import Simulation
from engine.scene.runtime.views import Views
from engine.scene.runtime.visibility import clickable_box


def act_on_node(
    sim: Simulation,
    views: Views,
    context: GameContext,
    player: int,
    action: Click | Drop | Type | Clear | CanvasAction,
) -> None:
    if isinstance(action, Clear):
        if player == sim.graph.host.viewer:
            sim.do(InputKind.CLEAR_FILE, player, action.node)
    elif isinstance(action, CanvasAction):
        act_on_canvas(sim, player, views.viewers[player].camera, action)
    # A node may have gone while the action was on its way. To say so would also tell a modified
    # client which ids exist, so it is ignored.
    elif node := views.visible_node(player, action.node):
        if isinstance(action, Click):
            if node.on_click:
                box = clickable_box(node)
                x, y = box.clamp(*action.at) if action.at else box.center
                sim.do(InputKind.CLICK, player, node.id, x, y)
        elif isinstance(action, Drop):
            pile = views.visible_node(player, action.onto)
            if pile and may_drop(player, node, pile):
                sim.do(InputKind.DROP, player, pile.id, node.id)
        elif node.on_input and (text := clean_text(action.text, node.max_length)):
            context.check_text(text)
            sim.do(InputKind.TYPE, player, node.id, text)
