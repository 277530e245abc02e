"""A lobby and its roster as clients see them. No token, identity, address or code is in here."""

from itertools import islice

from engine.game import Event
from engine.lobby import Lobby
from engine.reports import Result
from engine.roster import Member

LISTED = 50  # kicked players and spectators


def _marks(**marks: bool) -> dict[str, bool]:
    return {name: True for name, value in marks.items() if value}


def describe_player(member: Member) -> Event:
    marks = _marks(
        bot=member.bot, account=member.person.account, away=member.away_since is not None
    )
    return {"id": member.id, "name": member.name, "look": member.look, **marks}


def _name(lobby: Lobby, player: int, recorded: str) -> str:
    """A typed name is shown nowhere once the host has asked for generated ones."""
    if member := lobby.roster.members.get(player):
        return member.name
    return f"Player {player}" if lobby.roster.state.generated_names else recorded


def _standing(lobby: Lobby, result: Result) -> Event:
    name = result.name if result.bot else _name(lobby, result.player, result.name)
    row = {"id": result.player, "name": name, "score": result.score, "place": result.place}
    return row | _marks(won=result.won, left=result.left, bot=result.bot)


def describe_lobby(lobby: Lobby, *, for_replay: bool = False) -> Event:
    state, match = lobby.state, lobby.match
    starts_in = lobby.starts_in()
    fields: Event = {
        "phase": lobby.phase,
        "mode": match.mode.name,
        "title": match.mode.title,
        "renderer": match.mode.renderer,
        "preset": match.state.plan.preset,
        "perLife": match.mode.per_life,
        "match": match.state.number,
        "public": lobby.charter.public,
        "maxPlayers": match.settings.max_players,
        "minPlayers": match.game.min_players,
        "spectators": len(lobby.roster.watchers),
        "startsIn": None if starts_in is None else round(starts_in, 2),
        "results": state.results
        and {
            "key": state.results[0],
            "standings": [_standing(lobby, each) for each in state.results[1]],
        },
    }
    if lobby.charter.public or for_replay:
        return fields
    watchers = islice(reversed(lobby.roster.watchers.values()), LISTED)
    return fields | {
        "host": state.host,
        "locked": state.locked,
        "generatedNames": state.roster.generated_names,
        "settings": state.plan.chosen,
        "kicked": [
            {"id": each.id, "name": _name(lobby, each.id, each.name)}
            for each in state.kicked[-LISTED:]
        ],
        "watchers": [{"id": each.id, "name": each.name} for each in watchers],
        "evening": [
            {"name": _name(lobby, it.player, it.name), "wins": it.wins, "points": it.points}
            for it in state.evening
        ],
    }


def describe_state(lobby: Lobby, *, for_replay: bool = False) -> Event:
    seats = (member for member in lobby.roster.members.values() if not member.watching)
    return {
        "type": "state",
        "lobby": describe_lobby(lobby, for_replay=for_replay),
        "rules": lobby.match.rules(),
        "players": [describe_player(member) for member in seats],
    }
