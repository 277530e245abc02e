"""The room's vote for the next game. Every participant has one, with a seat or without."""

import random

from engine.lobby import line, playlist
from engine.lobby.clock import SECOND
from engine.lobby.core import LobbyCore
from engine.lobby.entries import Poll
from engine.lobby.roster import Member
from engine.phrases import translatable

LAST_CALL = 2 * SECOND  # once all have voted: long enough to see the count, or to mend a slip


def cast(lobby: LobbyCore, poll: Poll, member: Member, choice: int) -> None:
    poll.votes[member.id] = choice
    lobby.changes.votes = True
    lobby.changes.emit({"type": "voted", "choice": choice}, [member.id])
    all_voted = all(it.id in poll.votes or it.is_away for it in line.by_turn(lobby.roster))
    if all_voted and poll.ends_at > lobby.now + LAST_CALL:
        poll.ends_at = lobby.now + LAST_CALL
        lobby.changes.lobby_changed(urgent=True)


def close_if_due(lobby: LobbyCore) -> None:
    """In the waiting room."""
    poll = lobby.state.playlist.poll
    if poll and lobby.now >= poll.ends_at:
        close(lobby, poll)


def close(lobby: LobbyCore, poll: Poll) -> None:
    """A tie goes to the game that this playlist has had least, and then to the draw."""
    state = lobby.state.playlist
    entry, state.poll = state.entries[0], None
    lobby.output.save_soon = True
    still = {each.preset for each in playlist.playable(lobby, entry)}
    counted = zip(poll.games, poll.counts(lobby.roster.participants), strict=True)
    if not (running := [(game, votes) for game, votes in counted if game.preset in still]):
        playlist.set_up(lobby)
        return
    most = max(votes for _, votes in running)
    tied = [game for game, votes in running if votes == most]
    random.Random(lobby.config.seed(f"vote {entry.id}")).shuffle(tied)
    winner = min(tied, key=lambda game: state.played.count(game.preset))
    playlist.play_next(lobby, winner)
    if len(tied) > 1:
        playlist.tell(lobby, translatable("The vote was tied. Next is {game}."), winner)
    else:
        playlist.tell(lobby, translatable("{game} won the vote."), winner)
