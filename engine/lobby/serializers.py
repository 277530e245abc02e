"""A lobby and its roster as others see them. Only `roster_rows` holds identities or addresses."""

from itertools import islice

from engine.game import Event, Team
from engine.lobby.clock import SECOND
from engine.lobby.config import MatchConfig
from engine.lobby.core import LobbyCore
from engine.lobby.entries import Entry
from engine.lobby.evening import evening_places
from engine.lobby.line import line
from engine.lobby.outcome import EveningResult, Result
from engine.lobby.output import Membership, RosterRow
from engine.lobby.roster import Member, free_name
from engine.names import name_key

LISTED = 50  # kicked players, spectators and leavers


def _true_flags(**flags: bool) -> dict[str, bool]:
    return {name: True for name, value in flags.items() if value}


def describe_player(member: Member) -> Event:
    """A tick in which anyone joins calls this for every player, so it builds one dictionary."""
    row: Event = {"id": member.id, "name": member.name, "look": member.look}
    if member.team:
        row["team"] = member.team
    if member.bot:
        row["bot"] = True
    if member.person.account:
        row["account"] = True
    if member.is_away:
        row["away"] = True
    if member.passes:
        row["passes"] = True
    return row


def _name(lobby: LobbyCore, player: int, recorded: str) -> str:
    if member := lobby.roster.members.get(player):
        return member.name
    return lobby.roster.unless_typed(player, recorded)


def _standing(lobby: LobbyCore, result: Result) -> Event:
    name = result.name  # a private match keeps the names that it was played under
    if not result.bot and (lobby.config.public or lobby.roster.state.generated_names):
        name = _name(lobby, result.player, name)
    row = {"id": result.player, "name": name, "score": result.score, "place": result.place}
    if result.team:
        row["team"] = result.team
    return row | _true_flags(won=result.won, left=result.left, bot=result.bot)


def _team(team: Team) -> Event:
    row = {field: getattr(team, field) for field in ("id", "name", "look", "score", "place")}
    return row | _true_flags(won=team.won)


def evening_rows(lobby: LobbyCore) -> list[EveningResult]:
    """Someone who has left gives up their name, as on the roster. The kicked have no row."""
    here, kicked = lobby.roster.participants, {each.identity for each in lobby.state.kicked}
    tallies = [it for it in lobby.state.evening if it.player in here or it.identity not in kicked]
    rows = [
        EveningResult(it.identity, _name(lobby, it.player, it.name), it.wins, it.points, place)
        for it, place in zip(tallies, evening_places(tallies), strict=True)
    ]
    if gone := [row for row, it in zip(rows, tallies, strict=True) if it.player not in here]:
        taken = {name_key(here[it.player].name) for it in tallies if it.player in here}
        for row in gone:
            row.name = free_name(row.name, taken)
            taken.add(name_key(row.name))
    return rows


def describe_game(config: MatchConfig) -> Event:
    return {"mode": config.mode, "preset": config.preset, "title": config.title or config.mode}


def _entry(lobby: LobbyCore, entry: Entry) -> Event:
    if len(entry.games) > 1:
        return {"id": entry.id, "vote": True}
    game = entry.games[0]
    fields = {"id": entry.id, **describe_game(game), "settings": game.chosen}
    if not lobby.offers(game):
        return fields | {"withdrawn": True}
    mode, settings = (
        lobby.catalog.mode(game.mode),
        game.fitted(lobby.catalog).settings(lobby.catalog),
    )
    return fields | {"minPlayers": mode.min_people(settings), "teams": mode.team_count(settings)}


def _playlist(lobby: LobbyCore) -> Event:
    playlist = lobby.state.playlist
    poll = playlist.poll
    return {
        "entries": [_entry(lobby, each) for each in playlist.entries],
        "setUp": playlist.is_set_up,
        "played": len(playlist.played),
        "vote": poll
        and {
            "games": [describe_game(each) for each in poll.games],
            "counts": poll.counts(lobby.roster.participants),
            "endsIn": round((poll.ends_at - lobby.now) / SECOND, 2),
        },
        "champion": playlist.shows_champion,
        "key": lobby.evening_key if playlist.crowned else None,
    }


def _leavers(lobby: LobbyCore) -> list[Event]:
    """They keep their place on a live board, so a viewer who comes later needs their names."""
    latest = islice(reversed(lobby.match.state.leavers.items()), LISTED)
    return [
        {"id": player, "name": it.name if it.bot else _name(lobby, player, it.name)}
        | _true_flags(bot=it.bot, kicked=it.expelled)
        for player, it in latest
    ]


def _silenced(lobby: LobbyCore) -> list[int]:
    people = lobby.roster.people() if lobby.chat.state.silenced else ()
    return [each.id for each in people if lobby.chat.is_silenced(each.person)]


def describe_lobby(lobby: LobbyCore, *, for_replay: bool = False) -> Event:
    state, match = lobby.state, lobby.match
    starts_in = lobby.starts_in()
    fields: Event = {
        "phase": lobby.phase,
        "mode": match.mode.name,
        "title": match.state.config.title or match.mode.title,
        "renderer": match.mode.renderer,
        "preset": match.state.config.preset,
        "perLife": match.per_life,
        "endless": match.endless,
        "hasReplay": match.mode.has_replay,
        "match": match.state.number,
        "public": lobby.config.public,
        "maxPlayers": match.settings.max_players,
        "minPlayers": match.min_people,
        "spectators": len(lobby.roster.spectators),
        "startsIn": None if starts_in is None else round(starts_in, 2),
        "results": state.results
        and {
            "key": state.results[0],
            "standings": [_standing(lobby, each) for each in state.results[1]],
            "teams": [_team(each) for each in state.teams],
        },
    }
    if for_replay:
        return fields
    fields["chat"] = lobby.has_chat
    if lobby.config.public:
        return fields
    seatless = lobby.roster.spectators.values()
    spectators = islice((each for each in reversed(seatless) if not each.sits_out), LISTED)
    return fields | {
        "host": state.host,
        "owner": state.owner,
        "locked": state.locked,
        "generatedNames": state.roster.generated_names,
        "settings": state.next_match.chosen,
        "brought": match.brought and match.brought.set_id,
        "downloadFor": state.download_for if state.results else None,
        "kicked": [
            {"id": each.id, "name": _name(lobby, each.id, each.name)}
            for each in state.kicked[-LISTED:]
        ],
        "watchers": [{"id": each.id, "name": each.name} for each in spectators],
        "screens": [each.id for each in lobby.roster.spectators.values() if each.screen],
        "evening": [
            {"name": each.name, "wins": each.wins, "points": each.points, "place": each.place}
            for each in evening_rows(lobby)
        ],
        "line": [describe_player(each) for each in line(lobby.roster)],
        "passing": [describe_player(each) for each in seatless if each.passes],
        "teamsLocked": state.teams_locked,
        "playlist": _playlist(lobby),
        "silenced": _silenced(lobby),
    }


def describe_state(lobby: LobbyCore, *, for_replay: bool = False) -> Event:
    seats = (member for member in lobby.roster.members.values() if not member.watching)
    return {
        "type": "state",
        "lobby": describe_lobby(lobby, for_replay=for_replay),
        "rules": lobby.match.rules(),
        "players": [describe_player(member) for member in seats],
        "leavers": _leavers(lobby),
    }


def membership(lobby: LobbyCore, member: Member) -> Membership:
    return Membership(
        player=member.id,
        name=member.name,
        watching=member.watching,
        following=member.target,
        mode=lobby.match.mode.name,
        rules=lobby.match.rules(),
        players=len(lobby.roster.players),
        connected=lobby.roster.connected,
        identity=member.person.identity,
        sits_out=member.sits_out,
    )


def roster_rows(lobby: LobbyCore) -> list[RosterRow]:
    scores = lobby.match.game.scores() if lobby.match.under_way else []
    score_of = {score.player: score.score for score in scores}
    return [
        RosterRow(
            player=member.id,
            name=member.name,
            person=member.person,
            bot=member.bot,
            watching=member.watching,
            away=member.away_since is not None,
            host=member is lobby.host,
            score=score_of.get(member.id),
        )
        for member in lobby.roster.members.values()
    ]
