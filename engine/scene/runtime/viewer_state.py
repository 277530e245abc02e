from dataclasses import dataclass

from engine.scene.camera import Camera


@dataclass(slots=True, eq=False)
class ViewerState:
    """One stream of frames. All spectators who share a camera share one.

    `FrameBuilder.refresh` must follow any change to it.
    """

    player: int  # or `SCREEN` or `HOST`
    camera: Camera
    muted: bool = False
    is_recorder: bool = False  # gets references in place of names
    control: bytes = b""  # the state that its player's browser predicts from
