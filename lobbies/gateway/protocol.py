"""The text frames that a client may send. docs/protocol.md says what each means."""

from typing import Annotated, Any

import msgspec

from engine.refusals import Refusal
from engine.settings import Value

MAX_MESSAGE_BYTES = 4096
MAX_ACTION_DEPTH = 8  # of nested lists and objects
EMOTES = 8

PlayerId = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class _Message(msgspec.Struct, tag=str.lower, rename="camel"):
    pass


class Join(_Message):
    name: str = ""
    code: str | None = None
    mode: str | None = None
    preset: str | None = None


class Create(_Message):
    name: str = ""
    mode: str | None = None
    preset: str | None = None
    settings: dict[str, Value] | None = None
    watch: bool = False


class Watch(_Message):
    code: str


class Resume(_Message):
    token: str


class Leave(_Message):
    pass


class Act(_Message):
    action: dict[str, Any]

    def __post_init__(self) -> None:
        _check_plain(self.action, MAX_ACTION_DEPTH)


class Emote(_Message):
    emote: Annotated[int, msgspec.Meta(ge=0, lt=EMOTES)]


class Follow(_Message):
    player_id: PlayerId | None = None


class Sit(_Message):
    name: str = ""


class Rename(_Message):
    name: str


class Resync(_Message):
    pass


class Ping(_Message):
    pass


class Start(_Message):
    pass


class End(_Message):
    pass


class Kick(_Message):
    player_id: PlayerId


class Unkick(_Message):
    player_id: PlayerId


class Options(_Message):
    locked: bool | None = None
    generated_names: bool | None = None


class Configure(_Message):
    mode: str | None = None
    preset: str | None = None
    settings: dict[str, Value] | None = None


Entering = Join | Create | Watch | Resume
Slow = Entering | Sit | Rename | Configure  # these wait for the database or the runner
Quick = Leave | Act | Emote | Follow | Resync | Start | End | Kick | Unkick | Options
Message = Slow | Quick | Ping

_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def decode(text: str | bytes) -> Message:
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal("BAD_MESSAGE", f"That message cannot be used: {error}.") from None


def _check_plain(value: object, depth: int) -> None:
    """Refuse what JSON allows but the channel layer and checkpoints cannot carry."""
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("a number is too large")
    if isinstance(value, dict | list):
        if not depth:
            raise ValueError(f"it is nested more than {MAX_ACTION_DEPTH} deep")
        for each in value.values() if isinstance(value, dict) else value:
            _check_plain(each, depth - 1)
