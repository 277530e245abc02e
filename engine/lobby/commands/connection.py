"""What the gateway sends as sockets come and go."""

from msgspec.structs import replace

from engine.lobby import seating, serializers
from engine.lobby.commands.base import ConnectionCommand
from engine.lobby.core import LobbyCore
from engine.lobby.output import Membership
from engine.lobby.roster import Person
from engine.refusals import Refusal


class Join(ConnectionCommand):
    """Let someone in, or back to their absent seat. The same token again finds the same member."""

    person: Person
    watching: bool = False
    hosting: bool = False
    wait: bool = False

    def run(self, lobby: LobbyCore, actor: str) -> Membership:
        member = lobby.roster.holder(actor) or seating.admit(
            lobby, actor, self.person, watching=self.watching, as_host=self.hosting, wait=self.wait
        )
        seating.connect(lobby, member, new_socket=False)
        return serializers.membership(lobby, member)


class Resume(ConnectionCommand):
    new_socket: bool = True  # False when the lobby has moved, and the same socket asks again
    address: str = ""  # the new socket's

    def run(self, lobby: LobbyCore, actor: str) -> Membership:
        member = lobby.roster.member(actor)
        member.person = replace(member.person, address=self.address or member.person.address)
        seating.connect(lobby, member, new_socket=self.new_socket)
        return serializers.membership(lobby, member)


class Disconnect(ConnectionCommand):
    def run(self, lobby: LobbyCore, actor: str) -> None:
        seating.disconnect(lobby, lobby.roster.member(actor))


class Withdraw(ConnectionCommand):
    """Undo a join whose answer never reached its socket."""

    def run(self, lobby: LobbyCore, actor: str) -> None:
        if (member := lobby.roster.member(actor)).reclaimed:
            seating.disconnect(lobby, member)
        else:
            seating.remove(lobby, member, Refusal("PLAYER_GONE"))
