"""The kinds of command, each of which checks who has sent it."""

from typing import Annotated, ClassVar

import msgspec

from engine.lobby import hosting
from engine.lobby.core import LobbyCore
from engine.lobby.output import Answer
from engine.lobby.roster import Member
from engine.refusals import Refusal

SITE = "site"  # the actor that is an admin or the server itself. Any other is a token's hash.
PlayerId = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class Command(msgspec.Struct, tag=str.lower, rename="camel"):
    saved_soon: ClassVar[bool] = True  # False for what is frequent, or changes nothing

    def run(self, lobby: LobbyCore, actor: str) -> Answer:
        """Check that the actor may send this, and handle it."""
        raise NotImplementedError


class ConnectionCommand(Command):
    """Sent by the gateway, as a socket comes or goes."""


class MemberCommand(Command):
    def run(self, lobby: LobbyCore, actor: str) -> Answer:
        return self.handle(lobby, lobby.roster.member(actor))

    def handle(self, lobby: LobbyCore, member: Member) -> Answer:
        raise NotImplementedError


class HostCommand(Command):
    """From the host, the owner or an admin."""

    def run(self, lobby: LobbyCore, actor: str) -> None:
        if actor != SITE:
            hosting.authorise(lobby, lobby.roster.member(actor))
        self.handle(lobby, actor)

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        raise NotImplementedError

    @staticmethod
    def check_owner(lobby: LobbyCore, actor: str, message: str) -> None:
        """For the few things that someone who only stands in as host may not do."""
        if actor != SITE and lobby.roster.member(actor) is not lobby.owner:
            raise Refusal("NOT_HOST", message)


class SiteCommand(Command):
    def run(self, lobby: LobbyCore, actor: str) -> Answer:
        if actor != SITE:
            raise Refusal("BAD_MESSAGE")
        return self.handle(lobby)

    def handle(self, lobby: LobbyCore) -> Answer:
        raise NotImplementedError


def declared(*bases: type[Command]) -> list[type[Command]]:
    """The commands of these kinds, or of every kind."""
    return [kind for base in bases or Command.__subclasses__() for kind in base.__subclasses__()]
