"""A lobby's life: its phases, its clock and one match after another.

    WAITING  → ACTIVE     the countdown ends
    ACTIVE   → FINISHED   the match is played out
    ACTIVE   → WAITING    every player left, and a host or an admin's pin keeps the lobby open
    FINISHED → WAITING    the results have been shown
    any      → ABANDONED  everyone left, or it was closed; nothing follows

Only `_end_match` reports a match, and only one that is under way, so none is stored twice.
`engine.seating` lets people in and out, `engine.hosting` has the host's powers, and
`engine.broadcast` turns all of it into what viewers receive.
"""

from collections.abc import Mapping
from typing import Literal

import msgspec

from engine import catalog
from engine.clock import SECOND
from engine.evening import Tally, add_to_evening
from engine.match import Charter, Match, MatchState
from engine.news import News
from engine.plan import Plan
from engine.refusals import MAINTENANCE, Refusal
from engine.reports import Outcome, Report, Result
from engine.roster import Member, Roster, RosterState

Phase = Literal["WAITING", "ACTIVE", "FINISHED", "ABANDONED"]

FIRST_COUNTDOWN = 5 * SECOND  # in a new public lobby, so that friends who press Play together meet
COUNTDOWN = 3 * SECOND
RESULTS_SHOWN = 7 * SECOND
FIRST_ARRIVAL = 15 * SECOND  # that a new lobby waits for the person who made it
SHOWN_STANDINGS = 250  # every racer, but not every cell of the largest arena


class Barred(msgspec.Struct):
    id: int
    name: str
    identity: str
    browser: str


class LobbyState(msgspec.Struct, kw_only=True):
    version: Literal[1] = 1
    charter: Charter
    plan: Plan  # of the next match
    roster: RosterState
    match: MatchState
    phase: Phase = "WAITING"
    phase_since: int = 0
    starts_at: int | None = None
    host: int | None = None
    locked: bool = False
    kicked: list[Barred] = []
    results: tuple[str, list[Result]] | None = None  # the last match's key and standings
    evening: list[Tally] = []


class Lobby:
    def __init__(self, state: LobbyState, now: int = 0) -> None:
        self.state = state
        self.charter = state.charter
        self.now = now
        self.maintenance = False  # no match starts while it is set
        self.news = News()
        self.reports: list[Report] = []  # for the store
        self.unseated: list[tuple[int, Refusal]] = []  # members to tell, and then forget
        self.roster = Roster(state.roster, self.charter.seed("names"))
        self.match = Match(state.match, self.charter, self.roster, self.news)
        self.steps = now // self._step_length

    @classmethod
    def open(cls, charter: Charter, plan: Plan) -> "Lobby":
        first = MatchState(1, plan, seated=0)
        return cls(LobbyState(charter=charter, plan=plan, roster=RosterState(), match=first))

    @classmethod
    def restore(cls, checkpoint: bytes, now: int) -> "Lobby":
        return cls(msgspec.msgpack.decode(checkpoint, type=LobbyState), now)

    def checkpoint(self) -> bytes:
        """Everything but `now`, so that a lobby in which nothing happens gives the same bytes."""
        return msgspec.msgpack.encode(msgspec.structs.replace(self.state, match=self.match.saved()))

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def host(self) -> Member | None:
        return self.roster.members.get(self.state.host or 0)

    @property
    def endless(self) -> bool:
        return self.charter.public and self.match.mode.per_life

    @property
    def _step_length(self) -> int:
        return -(-SECOND // self.match.game.step_rate)  # rounded up: no deadline is a step late

    def starts_in(self) -> float | None:
        if self.phase == "FINISHED" and self.charter.public and self.can_start():
            return (self.state.phase_since + RESULTS_SHOWN + COUNTDOWN - self.now) / SECOND
        return None if self.state.starts_at is None else (self.state.starts_at - self.now) / SECOND

    def can_start(self) -> bool:
        return not self.maintenance and len(self.roster.players) >= self.match.game.min_players

    def step(self) -> None:
        if self.phase == "ABANDONED":
            return
        self.steps += 1
        self.now += self._step_length
        # A waiting room that nobody is looking at need not move.
        people = len(self.roster.players) + len(self.roster.watchers)
        if self.phase == "ACTIVE" or len(self.roster.away) < people:
            self.match.step()
        self.advance()

    def advance(self) -> None:
        """Take whichever change of phase is due."""
        if self.phase == "ACTIVE" and self.match.game.over:
            self.finish()
        if self.phase == "FINISHED" and self.now >= self.state.phase_since + RESULTS_SHOWN:
            self.next_match()
        if not self.roster.players:
            self._stand_empty()
        elif self.phase == "WAITING":
            self._count_down()

    def take_reports(self) -> list[Report]:
        reports, self.reports = self.reports + self.match.take_lives(), []
        return reports

    def set_countdown(self, length: int | None) -> None:
        self.state.starts_at = None if length is None else self.now + length
        self.news.announce_lobby()

    def finish(self) -> None:
        if report := self._end_match("finished"):
            standings = self.match.standings(report)
            self.state.results = report.key, standings[:SHOWN_STANDINGS]
            if not self.charter.public:
                add_to_evening(self.state.evening, standings, self.roster.players)
            self._enter("FINISHED")

    def next_match(self) -> None:
        self._end_match("abandoned")
        for bot in [member for member in self.roster.members.values() if member.bot]:
            self.roster.remove(bot)
        self.news.events.clear()  # they were about the old game
        number = self.state.match.number + self.state.match.started
        self.state.match = MatchState(number, self.state.plan, len(self.roster.players))
        old, self.match = self.match, Match(self.state.match, self.charter, self.roster, self.news)
        old.discard()
        self._enter("WAITING")

    def follow_site(self, presets: Mapping[str, Plan], maintenance: bool) -> None:
        """Keep up with the admin's presets and switches, and with an author who saves the game."""
        if maintenance != self.maintenance:
            self.maintenance = maintenance
            self.news.lobby = True
            if maintenance:
                self.news.notice("maintenance", MAINTENANCE)
        plan = self.state.plan
        preset = presets.get(plan.preset)
        if preset and preset.mode == plan.mode and preset.revision > plan.revision:
            self.state.plan = msgspec.structs.replace(preset, chosen=plan.chosen)
        outdated = self.phase == "WAITING" and self.state.plan != self.state.match.plan
        if outdated or catalog.mode(self.match.mode.name) is not self.match.mode:
            counting_down = self.state.starts_at is not None
            self.next_match()
            self.set_countdown(COUNTDOWN if counting_down else None)

    def close(self, why: Refusal, outcome: Outcome = "closed") -> None:
        if self.phase != "ABANDONED":
            self._end_match(outcome)
            self.unseated += [
                (each.id, why) for each in self.roster.members.values() if not each.bot
            ]
            self._enter("ABANDONED")

    def _count_down(self) -> None:
        starts_at = self.state.starts_at
        if not self.can_start():
            if starts_at is not None:
                self.set_countdown(None)
        elif self.endless or (starts_at is not None and self.now >= starts_at):
            self.state.results = None
            self.match.start()
            self._enter("ACTIVE")
        elif starts_at is None and self.charter.public:
            self.set_countdown(COUNTDOWN if self.state.results else FIRST_COUNTDOWN)

    def _stand_empty(self) -> None:
        brand_new = not self.state.roster.gone and self.now < FIRST_ARRIVAL
        if not (self.charter.pinned or self.host or brand_new):
            self.close(Refusal("GAME_NOT_ACTIVE", "Everyone has left that lobby."), "abandoned")
            return
        if self.host is None:  # nobody is left who could open the door again
            self.state.locked = False
        if self.phase == "ACTIVE" or self.state.starts_at is not None:
            self.next_match()

    def _end_match(self, outcome: Outcome) -> Report | None:
        if not self.match.under_way:
            return None
        report = self.match.report(outcome)
        self.reports += [*self.match.take_lives(), report]
        self.state.match.ended = True
        return report

    def _enter(self, phase: Phase) -> None:
        self.state.phase, self.state.phase_since = phase, self.now
        self.set_countdown(None)
