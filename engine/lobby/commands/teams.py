"""Picking, arranging and shuffling teams."""

import random

from engine.lobby import teams
from engine.lobby.commands.base import HostCommand, MemberCommand, PlayerId
from engine.lobby.core import LobbyCore
from engine.lobby.roster import Member
from engine.refusals import Refusal


class Pick(MemberCommand):
    team: int

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        member.active_at = lobby.now
        if lobby.state.teams_locked and member is not lobby.host and member is not lobby.owner:
            raise Refusal("NOT_HOST", "The host is arranging the teams.")
        _move(lobby, member.id, self.team)


class Assign(HostCommand):
    player_id: PlayerId
    team: int

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        _move(lobby, self.player_id, self.team)


class Shuffle(HostCommand):
    def handle(self, lobby: LobbyCore, actor: str) -> None:
        _check_open(lobby)
        rng = random.Random(lobby.config.seed(f"teams {lobby.now}"))
        teams.shuffle(lobby.match, lobby.roster, rng)


def _move(lobby: LobbyCore, player: int, team: int) -> None:
    _check_open(lobby)
    roster = lobby.roster
    if (member := roster.players.get(player)) is None:
        raise Refusal("PLAYER_NOT_FOUND", "Only someone who has a seat can be in a team.")
    if not 1 <= team <= lobby.match.team_count:
        raise Refusal("BAD_MESSAGE", "This game has no such team.")
    others = [it.team if it.picked else 0 for it in roster.players.values() if it is not member]
    if teams.is_unopposed(roster, [team, *others]):
        raise Refusal("BAD_MESSAGE", "That would leave nobody to play against.")
    teams.pick(lobby.match, roster, member, team)


def _check_open(lobby: LobbyCore) -> None:
    if lobby.config.public or not lobby.match.team_count:
        raise Refusal("BAD_MESSAGE", "There are no teams to pick here.")
    if lobby.phase != "WAITING":
        raise Refusal("GAME_NOT_ACTIVE", "Teams are picked in the waiting room.")
