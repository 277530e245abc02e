"""Squish's `file` input: a button that takes a file from a player, and a picture that shows one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.layout.element import Element, ElementOptions, flag, words
from engine.scene.properties import Property

MAX_FILE_BYTES = 1_000_000  # fits a request's body


@dataclass(eq=False)
class Upload:
    """A file that a player sent. A picture's `data` is a JPEG of nothing but its pixels."""

    name: str
    data: bytes = field(repr=False)
    is_picture: bool
    _key: str = field(repr=False)  # of a picture's address
    _sender: int = field(repr=False)
    cleared: bool = False  # by the host


OnFile = Callable[[Any, Upload], object] | None


class FileOptions(ElementOptions, total=False):
    on_file: OnFile
    max_bytes: int
    pictures_only: bool
    disabled: bool


class FileButton(Element):
    WIRE_KIND = "file"
    _UNSENT = Element._UNSENT | {"on_file"}
    text = words()
    on_file = Property[OnFile, OnFile](check.handler("player", "file"), None)
    max_bytes = Property(check.whole(1, MAX_FILE_BYTES), MAX_FILE_BYTES)
    pictures_only = flag()
    disabled = flag()

    def __init__(self, text: object, **options: Unpack[FileOptions]) -> None:
        super().__init__(text=text, **options)

    def wire_fields(self) -> dict[str, Any]:
        return super().wire_fields() | {"max_bytes": self.max_bytes}


class Photo(Element):
    """Only its audience is sent the picture's address, which cannot be guessed."""

    WIRE_KIND = "photo"
    key = Property[str, str](str, "")  # empty once the host has cleared it

    def __init__(self, file: Upload, label: object = "", **options: Unpack[ElementOptions]) -> None:
        if not (isinstance(file, Upload) and file.is_picture):
            raise TypeError(f"A Photo shows a file whose is_picture is true, not {file!r}.")
        self.file = file
        super().__init__(label=label, **options)

    def entered_scene(self) -> None:
        super().entered_scene()
        self.follow_file()

    def follow_file(self) -> None:
        self.key = "" if self.file.cleared else self.file._key
