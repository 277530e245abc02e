"""Anything may happen to a lobby, in any order, beside a twin that is forever being restored."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from engine import hosting, seating
from engine.names import name_key
from engine.race.settings import UNITS
from engine.refusals import Refusal
from engine.roster import Person
from tests.support.table import Table

SEATS, ORBS = 3, 60
names = st.sampled_from(["Ada", "ADA", "Bob", "Cy", "Dan", "Eve"])
someone = st.integers(0, 99)
axis = st.floats(-1.5, 1.5)


class Lobbies(RuleBasedStateMachine):
    @initialize(public=st.booleans(), seed=st.integers(), bots=st.integers(0, 2))
    def open(self, public, seed, bots):
        game = {"maxPlayers": SEATS, "orbCount": ORBS, "timeLimit": 40, "speed": 600, "bots": bots}
        self.table, self.twin = (Table(public=public, pinned=True, seed=seed, **game) for _ in "12")
        self.tokens = {}
        self.both(lambda table: table.join("First"))
        self.both(lambda table: table.start())

    def both(self, action):
        for table in (self.table, self.twin):
            with suppress(Refusal):
                action(table)
            table.show()

    def to_someone(self, number, action):
        if screens := sorted(self.table.screens):
            chosen = screens[number % len(screens)]
            self.both(lambda table: action(table, table.screens[chosen]))

    @rule(name=names, watching=st.booleans())
    def join(self, name, watching):
        self.both(lambda table: table.join(name, watching=watching))

    @rule(number=someone, name=names)
    def sit(self, number, name):
        self.to_someone(number, lambda table, it: seating.sit(table.lobby, it.member, Person(name)))

    @rule(number=someone, x=axis, y=axis)
    def steer(self, number, x, y):
        self.to_someone(number, lambda _, screen: screen.steer(x, y))

    @rule(number=someone, how=st.sampled_from(["drop", "leave", "resume"]))
    def come_and_go(self, number, how):
        self.to_someone(number, lambda _, screen: getattr(screen, how)())

    @rule(number=someone)
    def kick(self, number):
        self.to_someone(number, lambda table, screen: hosting.kick(table.lobby, screen.id))

    @precondition(lambda self: self.table.lobby.roster.away)
    @rule()
    def resume(self):
        token = next(iter(self.table.lobby.roster.away.values())).token
        self.both(lambda table: table.attach(seating.resume(table.lobby, token), True))

    @rule(end=st.booleans())
    def start_or_end(self, end):
        self.both(lambda table: table.lobby.finish() if end else hosting.start(table.lobby))

    @rule(steps=st.sampled_from([1, 2, 7, 60, 200, 600]))
    def step(self, steps):
        self.both(lambda table: table.step(steps))

    @rule()
    def restore(self):
        self.twin.restore()

    @invariant()
    def seats_are_limited_with_unique_names_and_ids(self):
        seats = [each for each in self.table.lobby.roster.members.values() if not each.watching]
        assert sum(not each.bot for each in seats) <= SEATS
        assert len({name_key(each.name) for each in seats}) == len(seats)
        assert all(self.tokens.setdefault(each.id, each.token) == each.token for each in seats)

    @invariant()
    def scores_and_remaining_orbs_add_up(self):
        game = self.table.game
        dealt = ORBS if self.table.lobby.state.match.started else 0
        assert sum(score.score for score in game.scores()) + len(game.remaining) == dealt

    @invariant()
    def each_match_is_reported_once_and_whole(self):
        reports = self.table.reports
        assert len({report.key for report in reports}) == len(reports)
        if self.table.lobby.phase == "FINISHED":
            scored = sum(result.score for result in reports[-1].results)
            assert scored == ORBS - len(self.table.game.remaining)

    @invariant()
    def every_screen_shows_the_truth(self):
        game = self.table.game
        racers = {
            each.id: (each.x / UNITS, each.y / UNITS, each.score) for each in game.racers.values()
        }
        for screen in [*self.table.screens.values(), *self.twin.screens.values()]:
            assert {
                key: (it.x, it.y, it.score) for key, it in screen.view.players.items()
            } == racers
            assert screen.view.orbs.keys() == game.remaining.keys()
            assert screen.lobby["phase"] == self.table.lobby.phase

    @invariant()
    def a_restored_lobby_goes_on_exactly_as_the_original(self):
        def state(table):  # a restore adds a keyframe to the replay
            table.lobby.state.match.taped = 0
            return table.lobby.checkpoint(), table.lobby.now, table.reports

        assert state(self.twin) == state(self.table)


TestLobbies = Lobbies.TestCase
TestLobbies.settings = settings(max_examples=40, stateful_step_count=40)
