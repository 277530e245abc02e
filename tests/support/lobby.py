"""Drives a real lobby with no server, and keeps what each client would have seen."""

import json
from itertools import count

from engine.catalog import Catalog
from engine.lobby import Lobby, LobbyConfig, MatchConfig, Person, commands
from engine.lobby.replay import with_names


class HarnessClient:
    """One client: the text frames that it got, and its decoded view of the world."""

    def __init__(self, harness, member_id, token):
        self.harness, self.id, self.token = harness, member_id, token
        self.events, self.payloads, self.players = [], [], {}
        self.chat = []
        self.view = self.lobby = self.rules = self.unseated = None

    @property
    def member(self):
        return self.harness.core.roster.members[self.id]

    def heard(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def send(self, command):
        return self.harness.apply(command, self.token)

    def steer(self, x, y):
        self.harness.lobby.steer(self.id, self.view.steering(x, y))

    def act(self, **action):
        self.send(commands.Act(action))

    def drop(self):
        self.send(commands.Disconnect())
        del self.harness.clients[self.id]

    def resume(self):
        return self.harness.enter(self.token, commands.Resume())

    def leave(self):
        self.send(commands.Leave())

    def hear(self, text):
        event = json.loads(text)
        self.events.append(event)
        if event["type"] == "state":
            self.lobby, self.rules = event["lobby"], event["rules"]
            self.players = {player["id"]: player for player in event["players"]}
            self.view = self.harness.catalog.view(self.lobby["renderer"], self.rules)
        elif event["type"] == "lobby":
            self.lobby = event
        elif event["type"] == "chat":
            self.chat = ([] if event["replace"] else self.chat) + event["lines"]
        elif event["type"] == "roster":
            self.players |= {player["id"]: player for player in event["players"]}
            for gone in event["gone"]:
                self.players.pop(gone["id"], None)
        self.view.hear(event)

    def see(self, payload, keyframe):
        self.payloads.append(payload)
        self.view.apply(payload, keyframe)


class LobbyHarness:
    """`LobbyHarness("race", orbCount=3)`: settings are spelled as in JSON."""

    def __init__(
        self, mode="race", *, public=False, pinned=False, seed=1, catalog=None, **settings
    ):
        self.catalog = catalog or Catalog()
        config = LobbyConfig(id=7, secret=str(seed).encode(), public=public, pinned=pinned)
        match = MatchConfig(mode=mode, preset=mode, ranked=True, chosen=settings)
        self.lobby = Lobby.open(config, match, self.catalog)
        self.clients, self.scorecards, self.replay_chunks = {}, [], []
        self.brought, self.evenings = b"", []
        self.evidence = []
        self._tokens = count(1)

    @property
    def core(self):
        """The lobby's insides, for a test to look at."""
        return self.lobby._core

    @property
    def game(self):
        return self.core.match.game

    def apply(self, command, actor=commands.SITE):
        output = self.lobby.apply(actor, command)
        self._deliver(output)
        return output.answer

    def enter(self, token, command):
        member_id = self.apply(command, token).player
        self.clients[member_id] = client = HarnessClient(self, member_id, token)
        self.show()
        return client

    def join(self, name, *, identity=None, browser=None, account=False, staff=False, **how):
        identity = identity or f"identity of {name}"
        person = Person(name, identity, browser or f"browser of {identity}", "", 0, account, staff)
        return self.enter(f"token-{next(self._tokens)}", commands.Join(person, **how))

    def watch(self, name="Spectator", **how):
        return self.join(name, watching=True, **how)

    def start(self):
        if not self.core.config.public:
            self.apply(commands.Start())
        self.run_until(lambda: self.core.state.match.started)

    def step(self, steps=1):
        """Step, then take one snapshot."""
        self._deliver(self.lobby.step(steps))

    def show(self):
        self.step(0)

    def run(self, seconds):
        for _ in range(round(seconds * self.game.step_rate)):
            self.step()

    def skip(self, seconds):
        """Like `run`, but quick: only the last step is shown."""
        self.step(round(seconds * self.game.step_rate))

    def doze(self):
        self._deliver(self.lobby.doze())

    def run_until(self, condition, seconds=600):
        for _ in range(seconds * self.game.step_rate):
            if condition():
                return
            self.step()
        raise AssertionError(f"still not so after {seconds} s")

    def recorded(self):
        return b"".join(chunk.data for chunk in self.replay_chunks)

    def replay(self, renamed=None):
        """The last match's, as it is served: under its results' names, or those in `renamed`."""
        names = {result.player: result.name for result in self.scorecards[-1].results}
        return with_names(self.recorded(), names | (renamed or {}), self.catalog)

    def restore(self):
        """Go on from a checkpoint, as another worker would."""
        self.show()
        self.lobby = Lobby.restore(
            self.lobby.checkpoint(), self.lobby.now, self.catalog, brought=self.brought
        )
        self.show()

    def _deliver(self, output):
        for member, why in output.removed:
            if client := self.clients.pop(member, None):
                client.unseated = why.reason
        for snapshot in output.snapshots:
            self._deliver_snapshot(snapshot)
        self.brought = output.brought or self.brought
        self.scorecards += output.scorecards
        self.evenings += output.evenings
        self.evidence += output.evidence
        self.replay_chunks += output.replay_chunks

    def _deliver_snapshot(self, snapshot):
        def clients(to):
            found = self.clients if to is None else [each for each in to if each in self.clients]
            return [self.clients[each] for each in found if self.clients[each].view]

        for text, to in snapshot.events:
            for client in clients(to):
                client.hear(text)
        for payload, to in snapshot.frames:
            for client in clients(to):
                if client.id not in snapshot.keyframes:
                    client.see(payload, keyframe=False)
        for viewer, (payload, recap) in snapshot.keyframes.items():
            if not (client := self.clients.get(viewer)):  # one of a crowd, who joined by `apply`
                continue
            client.hear(snapshot.state)
            client.see(payload, keyframe=True)
            for text in recap:
                client.hear(text)
