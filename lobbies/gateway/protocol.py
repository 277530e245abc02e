"""The text frames that a client may send. docs/protocol.md says what each means.

Most are the engine's own commands. The forms here are those that the gateway must complete first,
with a person, a lobby or a checked configuration, and each replaces the command of its name.
"""

from typing import Annotated, Union

import msgspec

from engine.lobby import MAX_CHOICES, commands
from engine.phrases import phrase
from engine.refusals import Refusal
from engine.settings import Value

MAX_MESSAGE_BYTES = 4096


class Form(msgspec.Struct, tag=str.lower, rename="camel"):
    pass


class Join(Form):
    name: str = ""
    code: str | None = None
    mode: str | None = None
    preset: str | None = None
    wait: bool = False


class Configure(Form):
    mode: str | None = None
    preset: str | None = None
    settings: dict[str, Value] | None = None


class Choice(msgspec.Struct):
    mode: str | None = None
    preset: str | None = None
    settings: dict[str, Value] | None = None


class Queue(Form):
    """With no games, a vote between all that the site offers."""

    games: Annotated[list[Choice], msgspec.Meta(max_length=MAX_CHOICES)] = []


class Bring(Form):
    mode: str
    set: Annotated[int, msgspec.Meta(ge=1, lt=2**53)] | None = None


class Create(Form):
    name: str = ""
    mode: str | None = None
    preset: str | None = None
    settings: dict[str, Value] | None = None
    watch: bool = False


class Watch(Form):
    code: str


class Resume(Form):
    token: str


class Sit(Form):
    name: str = ""
    wait: bool = False


class Rename(Form):
    name: str


class Ping(Form):
    pass


Entering = Join | Create | Watch | Resume
Message = Form | commands.Command

_COMMANDS = commands.declared(commands.MemberCommand, commands.HostCommand)
MESSAGES = {kind.__name__: kind for kind in (*_COMMANDS, *Form.__subclasses__())}
_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Union[*MESSAGES.values()])


def decode(text: str | bytes) -> Message:
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(
            "BAD_MESSAGE", phrase("That message cannot be used: {error}.", error=error)
        ) from None
