"""The host's powers. An admin has them too, so `check_host` is a step of its own."""

from engine import seating
from engine.lobby import COUNTDOWN, Barred, Lobby
from engine.plan import Plan
from engine.refusals import MAINTENANCE, Refusal
from engine.roster import Member

REMEMBERED_KICKS = 500


def check_host(lobby: Lobby, member: Member) -> None:
    if member is not lobby.host:
        raise Refusal("NOT_HOST")


def start(lobby: Lobby) -> None:
    """Begin the countdown. Asking again changes nothing."""
    if lobby.phase == "ACTIVE" or lobby.state.starts_at is not None:
        return
    if lobby.maintenance:
        raise Refusal("SWITCHED_OFF", MAINTENANCE)
    if not lobby.can_start():
        needed = lobby.match.game.min_players
        players = "a player" if needed == 1 else f"{needed} players"
        raise Refusal("NOT_ENOUGH_PLAYERS", f"This game needs at least {players}.")
    if lobby.phase == "FINISHED":
        lobby.next_match()
    lobby.set_countdown(COUNTDOWN)


def kick(lobby: Lobby, player: int) -> None:
    member = lobby.roster.members.get(player)
    if member is None or member.bot:
        raise Refusal("PLAYER_NOT_FOUND")
    kicked = lobby.state.kicked
    kicked.append(Barred(member.id, member.name, member.person.identity, member.person.browser))
    del kicked[:-REMEMBERED_KICKS]
    lobby.news.lobby = True
    seating.remove(lobby, member, Refusal("KICKED"))


def unkick(lobby: Lobby, player: int) -> None:
    kicked = lobby.state.kicked
    if (barred := next((each for each in kicked if each.id == player), None)) is None:
        raise Refusal("PLAYER_NOT_FOUND", "That player has not been kicked.")
    kicked[:] = [each for each in kicked if each.identity != barred.identity]
    lobby.news.announce_lobby()


def set_options(lobby: Lobby, locked: bool | None, generated_names: bool | None) -> None:
    if locked is not None:
        lobby.state.locked = locked
    if generated_names not in (None, lobby.roster.state.generated_names):
        lobby.roster.state.generated_names = bool(generated_names)
        for member in [each for each in lobby.roster.members.values() if not each.bot]:
            seating.rename(lobby, member, member.person)
    lobby.news.announce_lobby()


def configure(lobby: Lobby, plan: Plan) -> None:
    """Switch game or settings between matches, with everyone keeping their seat."""
    if lobby.phase == "ACTIVE":
        raise Refusal("GAME_NOT_ACTIVE", "End this match before you change the game.")
    seated = len(lobby.roster.players)
    seats = plan.settings(0 if "maxPlayers" in plan.chosen else seated).max_players
    if seats < seated:
        raise Refusal("LOBBY_FULL", f"That leaves {seats} seats for the {seated} players here.")
    lobby.state.plan = plan
    lobby.next_match()
