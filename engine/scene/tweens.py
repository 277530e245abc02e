"""`Node.animate`. A tween is a glide in the pose table, so it is sent once and costs no Python."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from engine.scene import properties as check
from engine.scene.callbacks import check_callback
from engine.scene.pose import EASES, END, TO, X, Y

_check_ease = check.one_of(*EASES)


def start_tween(
    node: Any,
    goals: Mapping[int, float],
    seconds: float,
    ease: str,
    then: Callable[[], object] | None,
) -> None:
    """The node is a `Node`, which imports this module. `goals` are by channel, and checked."""
    curve, seconds, graph = EASES.index(_check_ease(ease)), check.length(seconds), node.scene_graph
    if then is not None:
        check_callback(then)
    if seconds and not graph:
        if not node.id:
            raise ValueError(f"{node} is not in the scene. Add it, and then animate it.")
        then = None  # it has been removed, perhaps since a timer for this was set
    goals = {**goals}
    if X not in node._POSE_OPTIONS.values():
        _move_at_once(node, goals)
    if not (graph and seconds):
        for channel, goal in goals.items():
            node.set_pose_value(channel, goal)
        if then:
            then()
        return
    ticks = max(round(seconds * graph.clock.rate), 1)
    for channel, goal in goals.items():
        graph.poses.glide(node.pose_row, channel, goal, ticks, curve)
    node._note_posed()
    node.property_changed("pose")
    if then:
        arrive = partial(_arrive, node, goals, graph.poses.tick + ticks, then)
        graph.clock.schedule(ticks / graph.clock.rate, arrive, repeat=False)


def _move_at_once(node: Any, goals: dict[int, float]) -> None:
    """A shape's, text's or asset's place is no part of its pose.

    So it is put at the end, and its pose is the way back, which then glides to nothing.
    """
    for channel in goals.keys() & {X, Y}:
        if not hasattr(node, "move_to"):
            raise TypeError(f"{node} has no x and y to animate. Use a Group.")
        way = goals[channel] - getattr(node, "xy"[channel])
        node.move_by(way * (channel == X), way * (channel == Y))
        node.set_pose_value(channel, node.pose_value(channel) - way)
        goals[channel] = 0


def _arrive(node: Any, goals: Mapping[int, float], end: int, then: Callable[[], object]) -> None:
    """Unless the node has left the scene, or all that was tweened has been taken over."""
    if graph := node.scene_graph:
        glides = graph.poses.glides[node.pose_row]
        if not goals or any((*glides[it, [END, TO]],) == (end, to) for it, to in goals.items()):
            then()
