"""What a lobby hands over to be stored when a member reports something."""

from typing import Literal

import msgspec

Kind = Literal["name", "line", "drawing", "photo"]


class Evidence(msgspec.Struct, frozen=True):
    """Taken from the lobby's own state, and only what the reporter could see."""

    kind: Kind
    subject: str  # the identity whose it is
    reporter: str
    mode: str
    content: str | bytes  # a text, a drawing's ink or a JPEG
    key: str  # with the kind and the subject, equal for reports of the same thing
