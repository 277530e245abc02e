"""A real runner and lobby, on a worker that only keeps what it is given."""

from itertools import count

from engine.catalog import Catalog
from engine.lobby import Lobby, LobbyConfig, MatchConfig, Person, commands
from engine.steering import encode_direction
from lobbies.apps import watchdog
from lobbies.transport import messages as m
from lobbies.worker.leases import Assignment
from lobbies.worker.runner import Runner
from lobbies.worker.stats import Stats
from lobbies.worker.ticker import Ticker
from tests.support.simulated import clock, elapse


class RunnerHarness:
    id = "worker"

    def __init__(
        self, number=7, *, pinned=False, after=None, mode="race", catalog=None, unsaved=None
    ):
        """With `after`, it goes on from another harness's lobby."""
        self.clock, self.ticker, self.stats = clock, Ticker(clock), Stats()
        self.watchdog, self.unsaved = watchdog(), unsaved if unsaved is not None else set()
        self.updates, self.room, self.save_soon = [], True, lambda: None
        config = LobbyConfig(id=number, secret=b"secret", public=False, pinned=pinned)
        lobby = Lobby.open(config, MatchConfig(mode=mode), catalog or Catalog())
        if after:
            lobby = Lobby.restore(after.lobby.checkpoint(), after.lobby.now, Catalog())
        epoch, relays = (2, ["relay"]) if after else (1, [])
        assignment = Assignment(config, "ABC234", mode, epoch, 0, {}, None, relays)
        self.lobby, self.runner = lobby, Runner(self, assignment, lobby)
        self._numbers = count(1)

    def send(self, relay, update):
        self.updates.append(update)

    def check_text(self, text):
        pass

    def has_room(self):
        return self.room

    @property
    def game(self):
        return self.lobby._core.match.game

    def controls(self, field):
        return [it for each in self.updates if each.control for it in getattr(each.control, field)]

    def ask(self, actor, command, connection=0, generation=0, number=None):
        """The reply, if there is one."""
        request = m.Request(actor, command, connection, generation, number or next(self._numbers))
        self.runner.receive(m.RequestBatch(self.runner.id, "relay", [request]))
        return next(iter(self.updates[-1].control.replies), None)

    def join(self, name, connection):
        """The name is the token too."""
        return self.ask(name, commands.Join(Person(name, name)), connection)

    def heartbeat(self, *connections, need_keyframes=()):
        steering = [(each, 0, b"") for each in connections]
        self.runner.receive(m.Heartbeat(self.runner.id, "relay", steering, list(need_keyframes)))

    def steer(self, connection, x, y):
        self.runner.steer("relay", [(connection, next(self._numbers), encode_direction(x, y))])

    async def play(self, seconds, *connections):
        for _ in range(seconds):
            self.heartbeat(*connections)
            await elapse(1)

    def away(self):
        return [row.name for row in self.ask(commands.SITE, commands.Inspect()).roster if row.away]
