"""Anything may happen to a lobby, in any order, beside a twin that is forever being restored."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec.structs import replace

from engine.lobby import Person, commands
from engine.names import name_key
from engine.race.settings import UNITS
from engine.refusals import Refusal
from tests.support.lobby import LobbyHarness

SEATS, ORBS = 3, 60
names = st.sampled_from(["Ada", "ADA", "Bob", "Cy", "Dan", "Eve"])
someone = st.integers(0, 99)
axis = st.floats(-1.5, 1.5)


class Lobbies(RuleBasedStateMachine):
    @initialize(public=st.booleans(), seed=st.integers(), bots=st.integers(0, 2))
    def open(self, public, seed, bots):
        game = {"maxPlayers": SEATS, "orbCount": ORBS, "timeLimit": 40, "speed": 600, "bots": bots}
        kind = {"public": public, "pinned": True, "seed": seed}
        self.harness, self.twin = (LobbyHarness(**kind, **game) for _ in "12")
        self.names = {}
        self.both(lambda harness: harness.join("First"))
        self.both(lambda harness: harness.start())

    def both(self, action):
        for harness in (self.harness, self.twin):
            with suppress(Refusal):
                action(harness)
            harness.show()

    def to_someone(self, number, action):
        if clients := sorted(self.harness.clients):
            chosen = clients[number % len(clients)]
            self.both(lambda harness: action(harness, harness.clients[chosen]))

    @rule(name=names, watching=st.booleans(), wait=st.booleans())
    def join(self, name, watching, wait):
        self.both(lambda harness: harness.join(name, watching=watching, wait=wait))

    @rule(number=someone, passing=st.booleans())
    def take_turns(self, number, passing):
        self.to_someone(number, lambda _, client: client.send(commands.Pass(passing)))

    @rule(seats=st.lists(st.integers(1, SEATS), min_size=1, max_size=2))
    def queue(self, seats):
        first = self.harness.core.state.next_match
        games = [replace(first, chosen=first.chosen | {"maxPlayers": each}) for each in seats]
        if not self.harness.core.config.public:
            self.both(lambda harness: harness.apply(commands.Queue(list(games))))

    @rule(number=someone, choice=st.integers(0, 1))
    def vote(self, number, choice):
        self.to_someone(number, lambda _, client: client.send(commands.Vote(choice)))

    @rule(number=someone, name=names)
    def sit(self, number, name):
        self.to_someone(
            number, lambda _, it: it.send(commands.Sit(Person(name, f"identity of {name}")))
        )

    @rule(number=someone, x=axis, y=axis)
    def steer(self, number, x, y):
        self.to_someone(number, lambda _, client: client.steer(x, y))

    @rule(number=someone, how=st.sampled_from(["drop", "leave", "resume"]))
    def come_and_go(self, number, how):
        self.to_someone(number, lambda _, client: getattr(client, how)())

    @rule(number=someone)
    def kick(self, number):
        self.to_someone(number, lambda harness, client: harness.apply(commands.Kick(client.id)))

    @precondition(lambda self: self.harness.core.roster.away)
    @rule()
    def resume(self):
        token = next(iter(self.harness.core.roster.away.values())).token
        self.both(lambda harness: harness.enter(token, commands.Resume()))

    @rule(end=st.booleans())
    def start_or_end(self, end):
        self.both(lambda harness: harness.apply(commands.End() if end else commands.Start()))

    @rule(steps=st.sampled_from([1, 2, 7, 60, 200, 600]))
    def step(self, steps):
        self.both(lambda harness: harness.step(steps))

    @rule()
    def restore(self):
        self.twin.restore()

    @invariant()
    def seats_are_limited_with_unique_names_and_ids(self):
        seats = [each for each in self.harness.core.roster.members.values() if not each.watching]
        assert sum(not each.bot for each in seats) <= SEATS
        assert len({name_key(each.name) for each in seats}) == len(seats)
        assert all(
            self.names.setdefault(each.id, each.person.name) == each.person.name for each in seats
        )

    @invariant()
    def nobody_who_is_here_waits_beside_a_free_seat_or_in_the_waiting_room_an_absent_player(self):
        self.both(lambda harness: harness.core.advance())
        core = self.harness.core
        players = core.roster.players.values()
        assert len(players) <= core.match.settings.max_players
        if any(it.sits_out and not (it.is_away or it.passes) for it in core.roster.people()):
            assert len(players) == core.match.settings.max_players
            assert core.phase != "WAITING" or not any(each.is_away for each in players)

    @invariant()
    def the_connected_are_the_players_who_are_here(self):
        for roster in (self.harness.core.roster, self.twin.core.roster):
            assert roster.connected == sum(it.presence == "here" for it in roster.seated())

    @invariant()
    def scores_and_remaining_orbs_add_up(self):
        game = self.harness.game
        dealt = ORBS if self.harness.core.state.match.started else 0
        if self.harness.core.phase != "FINISHED":  # then it is the scorecard that must add up
            assert sum(score.score for score in game.scores()) + len(game.remaining) == dealt

    @invariant()
    def each_match_is_stored_once_and_whole(self):
        scorecards = self.harness.scorecards
        assert len({scorecard.key for scorecard in scorecards}) == len(scorecards)
        if self.harness.core.phase == "FINISHED":
            scored = sum(result.score for result in scorecards[-1].results)
            assert scored == ORBS - len(self.harness.game.remaining)

    @invariant()
    def every_client_shows_the_truth(self):
        game = self.harness.game
        racers = {
            each.id: (each.x / UNITS, each.y / UNITS, each.score) for each in game.racers.values()
        }
        for client in [*self.harness.clients.values(), *self.twin.clients.values()]:
            assert {
                key: (it.x, it.y, it.score) for key, it in client.view.players.items()
            } == racers
            assert client.view.orbs.keys() == game.remaining.keys()
            assert client.lobby["phase"] == self.harness.core.phase

    @invariant()
    def a_restored_lobby_goes_on_exactly_as_the_original(self):
        def state(harness):  # a restore adds a keyframe to the replay
            harness.core.state.match.replay_bytes = 0
            return harness.lobby.checkpoint(), harness.lobby.now, harness.scorecards

        assert state(self.twin) == state(self.harness)


TestLobbies = Lobbies.TestCase
TestLobbies.settings = settings(max_examples=40, stateful_step_count=40)
