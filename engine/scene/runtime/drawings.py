"""What a client may do to a canvas: its artist adds ink, and the host clears or skips it."""

from engine.refusals import Refusal
from engine.scene import ink
from engine.scene.camera import Camera
from engine.scene.layout.canvas import Canvas
from engine.scene.runtime.input_kinds import InputKind
from engine.scene.runtime.inputs import CanvasAction, Draw, Wipe
from engine.scene.runtime.simulation import Simulation
from engine.scene.runtime.visibility import sees


def act_on_canvas(sim: Simulation, viewer: int, camera: Camera, action: CanvasAction) -> None:
    """As with a click, whatever is not allowed is ignored: it may just have come late."""
    if isinstance(action, Draw) and not ink.is_ink(action.ink):
        raise Refusal("BAD_MESSAGE", "That is not ink.")
    canvas = sim.node(action.node)
    if not (isinstance(canvas, Canvas) and sees(canvas, viewer, camera)):
        return
    is_artist = canvas.artist is not None and canvas.artist.id == viewer
    # A public lobby's host is a stranger, who has no say over another's turn.
    is_host = viewer == sim.graph.host.viewer and not sim.graph.host.public
    if isinstance(action, Draw):
        if is_artist and action.sheet == canvas.sheet and (new := _new_ink(canvas.drawing, action)):
            sim.do(InputKind.DRAW, viewer, canvas.id, new)
    elif isinstance(action, Wipe):
        if is_artist or is_host:
            sim.do(InputKind.WIPE, viewer, canvas.id)
    elif is_host and (canvas.artist or canvas.drawing):  # so that a double click skips one
        sim.do(InputKind.SKIP, viewer, canvas.id)


def _new_ink(drawing: bytes, action: Draw) -> bytes:
    """What the drawing lacks of it. Nothing if it follows a gap, or another drawing."""
    at = len(drawing) if action.at is None else action.at
    had = drawing[at : at + len(action.ink)]
    new = action.ink[len(had) :]
    fits = at <= len(drawing) and len(drawing) + len(new) <= ink.MAX_BYTES
    return new if fits and action.ink.startswith(had) and ink.is_ink(new) else b""
