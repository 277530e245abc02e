"""A lobby's state, its clock and its phases, which take it through one match after another.

Only `_end_match` hands in a scorecard, and only of a match under way, so none is stored twice.
"""

from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec.structs import replace

from engine.catalog import Catalog
from engine.content import Brought
from engine.game import History, Team
from engine.lobby import line, teams
from engine.lobby.changes import PendingChanges
from engine.lobby.chat import Chat, ChatState
from engine.lobby.clock import SECOND
from engine.lobby.config import LobbyConfig, MatchConfig
from engine.lobby.entries import Playlist
from engine.lobby.evening import Tally, add_to_evening
from engine.lobby.match import Leaver, Match, MatchState
from engine.lobby.outcome import Ending, Result, Scorecard
from engine.lobby.output import Output
from engine.lobby.roster import Member, Roster, RosterState
from engine.lobby.saved import apply_changes
from engine.refusals import Refusal

Phase = Literal["WAITING", "ACTIVE", "FINISHED", "ABANDONED"]

TRANSITIONS: dict[tuple[Phase, Phase], str] = {
    ("WAITING", "WAITING"): "the game or its settings changed",
    ("WAITING", "ACTIVE"): "the countdown ended",
    ("ACTIVE", "FINISHED"): "the match was played out, or ended by the host",
    ("ACTIVE", "WAITING"): "its game was replaced, or all players left a lobby that stays open",
    ("FINISHED", "WAITING"): "the host went on, or the results have been shown for long enough",
    ("WAITING", "ABANDONED"): "everyone left, or it was closed",
    ("ACTIVE", "ABANDONED"): "the same",
    ("FINISHED", "ABANDONED"): "the same",
}

FIRST_COUNTDOWN = 5 * SECOND  # in a new public lobby, so that friends who press Play together meet
COUNTDOWN = 3 * SECOND
RESULTS_SHOWN = 7 * SECOND  # where there is no host to go on from them
# Long enough for a stand-in to take over from a phone. None does so soon from a big screen.
RESULTS_WAIT_FOR_HOST = 45 * SECOND
FIRST_ARRIVAL = 15 * SECOND  # how long a new lobby waits for the person who made it
SHOWN_STANDINGS = 250  # and everyone who has a seat in a private lobby
EVENING_MATCHES = 100  # the latest that a champion's page links to


class KickedPlayer(msgspec.Struct):
    id: int
    name: str
    identity: str
    browser: str


class LobbyState(msgspec.Struct, kw_only=True):
    """A checkpoint. Its keys, and those of everything in it, are a stored format."""

    version: Literal[1] = 1
    config: LobbyConfig = msgspec.field(name="charter")
    next_match: MatchConfig = msgspec.field(name="plan")
    roster: RosterState
    match: MatchState
    phase: Phase = "WAITING"
    phase_since: int = 0
    starts_at: int | None = None
    host: int | None = None
    owner: int | None = None
    creator: str | None = None  # the identity that owns it whenever they are in it
    locked: bool = False
    kicked: list[KickedPlayer] = []
    results: tuple[str, list[Result]] | None = None  # the last match's key and standings
    teams: list[Team] = []  # of those results
    download_for: int | None = None  # the member who may download a table of those results
    evening: list[Tally] = []
    evening_matches: list[str] = []  # the keys of those that it counts
    playlist: Playlist = msgspec.field(default_factory=Playlist)
    teams_locked: bool = False  # only the host moves people
    game_host: int | None = None  # whom the game takes for host, as even a public lobby needs one
    untold: dict[int, str] = {}  # by member, a notice for when they next connect
    untold_match: str | None = None  # the key of the match that those are about
    chat: ChatState = msgspec.field(default_factory=ChatState)


class LobbyCore:
    def __init__(
        self,
        state: LobbyState,
        now: int,
        catalog: Catalog,
        history: History,
        brought: dict[str, Brought],
        on_finished: Callable[[], None],
    ) -> None:
        self.state = state
        self.config = state.config
        self.now = now
        self.asleep = False
        self.stirred_at = self.framed_at = now  # the latest input or command, and frame
        self.catalog = catalog
        self.brought = brought  # by mode. It is large and secret, so it is saved apart
        self.maintenance = False  # no match starts while it is set
        self.withdrawn: set[str] = set()  # the presets that the site does not offer
        self.public_chat = False  # whether the admin allows it in public lobbies
        self.chat = Chat(state.chat, self.config.public)
        self.check_text: Callable[[str], None] = lambda text: None  # see `Lobby.check_texts_with`
        self.changes = PendingChanges()
        self.output = Output()
        self.roster = Roster(state.roster, self.config.seed("names"))
        if not state.match.started:  # its game may have changed since the checkpoint
            state.match.config = state.match.config.fitted(catalog)
        self.match = self._create_match(history)
        self.files = set(self.match.game.kept_files())  # the keys of stored pictures
        self.steps = now // self._step_length
        self._on_finished = on_finished
        self._settled: object = None  # all that the seats and teams were last worked out from

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def host(self) -> Member | None:
        return self._staying(self.state.host)

    @property
    def owner(self) -> Member | None:
        return self._staying(self.state.owner)

    @property
    def evening_key(self) -> str:
        """Of the latest champion's page."""
        return self.config.derive(f"evening {self.state.playlist.crowned}").hex()

    def offers(self, game: MatchConfig) -> bool:
        return game.mode in self.catalog.modes and game.preset not in self.withdrawn

    @property
    def has_chat(self) -> bool:
        state = self.state
        allowed = self.public_chat if self.config.public else state.chat.allowed
        return allowed and not state.roster.generated_names

    def _staying(self, member_id: int | None) -> Member | None:
        member = self.roster.members.get(member_id or 0)
        return member if member and member.presence != "leaving" else None

    def records(self) -> list[Leaver | Tally | KickedPlayer]:
        """What is kept about people apart from their seats."""
        return [*self.state.match.leavers.values(), *self.state.evening, *self.state.kicked]

    def starts_in(self) -> float | None:
        if self.phase == "FINISHED" and self.config.public and self.can_start():
            return (self.state.phase_since + RESULTS_SHOWN + COUNTDOWN - self.now) / SECOND
        return None if self.state.starts_at is None else (self.state.starts_at - self.now) / SECOND

    def can_start(self) -> bool:
        return not self.maintenance and len(self.roster.players) >= self.match.min_people

    def step(self) -> None:
        self.steps += 1
        self.now += self._step_length
        # A waiting room that nobody is looking at need not move.
        if self.state.phase == "ACTIVE" or self.roster.viewer_count:
            self.match.step()
        self.advance()

    def skip(self, steps: int) -> None:
        self.steps += steps
        self.now += steps * self._step_length

    def advance(self) -> None:
        """Take whichever change of phase is due."""
        state, roster = self.state, self.roster
        if state.phase == "ACTIVE" and self.match.game.over:
            self.finish()
        if state.phase == "FINISHED" and self._results_are_over():
            self.next_match()
        if self._settled != (roster.revision, state.phase, state.starts_at is not None):
            self._settle()
        if not roster.players:
            self._handle_no_players()
        elif state.phase == "WAITING":
            self._count_down()

    def chat_switched(self) -> None:
        """After `has_chat` has changed."""
        self.chat.clear()
        self.changes.lobby_changed(urgent=True)

    def set_countdown(self, length: int | None) -> None:
        self.state.starts_at = None if length is None else self.now + length
        self.changes.lobby_changed(urgent=True)

    def finish(self) -> None:
        if scorecard := self._end_match("finished"):
            seated = () if self.config.public else self.roster.players
            shown = scorecard.results[:SHOWN_STANDINGS]
            shown += [each for each in scorecard.results[SHOWN_STANDINGS:] if each.player in seated]
            self.state.results = scorecard.key, [replace(each, saved=None) for each in shown]
            self.state.teams = scorecard.teams
            if not self.config.public:
                self._add_to_evening(scorecard)
                self._offer_download(scorecard)
            self._enter("FINISHED")
            self._on_finished()

    def next_match(self) -> None:
        self._end_match("abandoned")
        if self.state.next_match.mode not in self.catalog.modes:
            self.close(Refusal("GAME_NOT_ACTIVE", "That game has been renamed or removed."))
            return
        self.state.next_match = self.state.next_match.fitted(self.catalog)
        for bot in [member for member in self.roster.members.values() if member.bot]:
            self.roster.remove(bot)
        config, wanted = self.state.next_match, len(self.roster.players)
        if not self.config.public:
            wanted = line.wanted_seats(self.roster, self.match, config)
        settings = config.settings(self.catalog, wanted)
        if not self.config.public:
            line.seat_only(
                line.due(self.roster, settings.max_players), self.roster, self.changes, None
            )
        teams.carry_over(self.roster, self.catalog.mode(config.mode).team_count(settings))
        self.changes.drop_events()  # they were about the old game
        number = self.state.match.number + self.state.match.started
        self.state.match = MatchState(number, config, wanted)
        old, self.match = self.match, self._create_match(History())
        old.discard()
        self._enter("WAITING")
        if not self.config.public:
            teams.settle(self.match, self.roster)

    def close(self, why: Refusal, ending: Ending = "closed") -> None:
        if self.phase != "ABANDONED":
            self._end_match(ending)
            self.output.removed += [(member.id, why) for member in self.roster.people()]
            self._enter("ABANDONED")

    def _create_match(self, history: History) -> Match:
        match = Match(
            self.state.match,
            self.config,
            self.catalog,
            self.roster,
            self.changes,
            history,
            self.brought.get(self.state.match.config.mode),
            lambda text: self.check_text(text),
            lambda: self.steps,
        )
        match.set_host(self.state.game_host)
        self._step_length = -(-SECOND // match.game.step_rate)  # rounded up, so nothing is late
        return match

    def _settle(self) -> None:
        """Keep a private lobby's seats and teams up with who is here."""
        roster, counting_down = self.roster, self.state.starts_at is not None
        if self.config.public:
            return
        if self.phase == "WAITING":
            chosen = line.due(roster, self.match.settings.max_players, keep_seated=counting_down)
            line.seat_only(chosen, roster, self.changes, self.match)
            teams.settle(self.match, roster)
        elif self.phase != "ABANDONED":
            line.fill_free_seats(roster, self.changes, self.match)
        self.match.set_host(self.state.game_host)
        self._settled = roster.revision, self.phase, counting_down

    def _add_to_evening(self, scorecard: Scorecard) -> None:
        state, people, expelled = self.state, self.roster.participants, self.match.expelled()
        counted = [each for each in scorecard.results if each.player not in expelled]
        sat_out = [people[each] for each in state.match.sat_out if each in people]
        add_to_evening(state.evening, counted, people, sat_out)
        state.evening_matches = [*state.evening_matches, scorecard.key][-EVENING_MATCHES:]
        line.end_turns(self.roster, set(state.match.sat_out), state.match.players)
        for member in people.values():
            if member.sits_out:  # a host who only had to watch is not idle
                member.active_at = self.now

    def _offer_download(self, scorecard: Scorecard) -> None:
        """To whoever made the lobby or was handed it, and never to someone who stands in."""
        host, owner = self.state.creator, self.owner
        scorecard.download = self.match.download(host) if host else None
        is_here = scorecard.download and owner and owner.person.identity == host
        self.state.download_for = self.state.owner if is_here else None

    def _results_are_over(self) -> bool:
        host = self.host
        if host and (host.away_since is None or self.now < host.away_since + RESULTS_WAIT_FOR_HOST):
            return False
        return self.now >= self.state.phase_since + RESULTS_SHOWN

    def _count_down(self) -> None:
        starts_at = self.state.starts_at
        if not self.can_start():
            if starts_at is not None:
                self.set_countdown(None)
        elif self.match.endless or (starts_at is not None and self.now >= starts_at):
            self.state.results, self.state.untold, self.state.untold_match = None, {}, None
            self.state.match.sat_out = line.owed_points(
                self.roster, self.match.settings.max_players
            )
            self.match.start()
            self._enter("ACTIVE")
        elif starts_at is None and self.config.public:
            self.set_countdown(COUNTDOWN if self.state.results else FIRST_COUNTDOWN)

    def _handle_no_players(self) -> None:
        brand_new = not self.state.roster.gone and self.now < FIRST_ARRIVAL
        if not (self.config.pinned or self.host or brand_new):
            self.close(Refusal("GAME_NOT_ACTIVE", "Everyone has left that lobby."), "abandoned")
            return
        if self.host is None:  # nobody is left who could unlock it
            self.state.locked = False
        if self.phase == "ACTIVE" or self.state.starts_at is not None:
            self.next_match()

    def _end_match(self, ending: Ending) -> Scorecard | None:
        if not self.match.under_way:
            return None
        scorecard = self.match.scorecard(ending)
        self.output.scorecards += [*self.match.take_lives(), scorecard]
        self.state.match.ended = True
        apply_changes(self.roster.participants.values(), self.match.mode, scorecard.results)
        for member in self.roster.away.values():
            member.missed_end_at = member.missed_end_at or self.now
        return scorecard

    def _enter(self, phase: Phase) -> None:
        assert (self.phase, phase) in TRANSITIONS
        self.output.save_soon |= phase != self.phase
        self.state.phase, self.state.phase_since = phase, self.now
        self.set_countdown(None)
