"""Drives a real lobby with no server, and keeps what each client would have seen."""

import json
from itertools import count

from engine import hosting, seating
from engine.broadcast import Broadcast
from engine.lobby import Lobby
from engine.match import Charter
from engine.plan import Plan
from engine.refusals import Refusal
from engine.roster import Person


class Screen:
    """One client: the text frames that it got, and its decoded view of the world."""

    def __init__(self, table, member):
        self.table, self.id, self.token = table, member.id, member.token
        self.events, self.payloads, self.players = [], [], {}
        self.view = self.lobby = self.rules = self.unseated = None

    @property
    def member(self):
        return self.table.lobby.roster.members[self.id]

    def heard(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def steer(self, x, y):
        seating.steer(self.table.lobby, self.member, self.view.steering(x, y))

    def act(self, **action):
        seating.act(self.table.lobby, self.member, action)

    def drop(self):
        seating.disconnect(self.table.lobby, self.member)
        del self.table.screens[self.id]

    def resume(self):
        return self.table.attach(seating.resume(self.table.lobby, self.token), standing_still=True)

    def leave(self):
        seating.remove(self.table.lobby, self.member, Refusal("PLAYER_GONE"))

    def hear(self, text):
        event = json.loads(text)
        self.events.append(event)
        if event["type"] == "state":
            self.lobby, self.rules = event["lobby"], event["rules"]
            self.players = {player["id"]: player for player in event["players"]}
            self.view = self.table.lobby.match.mode.view(self.rules)
        elif event["type"] == "lobby":
            self.lobby = event
        elif event["type"] == "roster":
            self.players |= {player["id"]: player for player in event["players"]}
            for gone in event["gone"]:
                self.players.pop(gone["id"], None)
        self.view.hear(event)

    def see(self, payload, keyframe):
        self.payloads.append(payload)
        self.view.apply(payload, keyframe)


class Table:
    """`Table("race", orbCount=3)`: settings are spelled as in JSON."""

    def __init__(self, mode="race", *, public=False, pinned=False, seed=1, **settings):
        charter = Charter(id=7, secret=str(seed).encode(), public=public, pinned=pinned)
        self.lobby = Lobby.open(charter, Plan(mode=mode, preset=mode, ranked=True, chosen=settings))
        self.broadcast = Broadcast(self.lobby)
        self.screens, self.reports, self.tapes = {}, [], []
        self._tokens = count(1)

    @property
    def game(self):
        return self.lobby.match.game

    def attach(self, member, standing_still=False):
        seating.connect(self.lobby, member, standing_still=standing_still)
        self.screens[member.id] = screen = Screen(self, member)
        self.show()
        return screen

    def join(self, name, *, identity=None, account=False, staff=False, **how):
        person = Person(name, identity or f"identity of {name}", account=account, staff=staff)
        member = seating.join(self.lobby, person, f"token-{next(self._tokens)}", **how)
        return self.attach(member)

    def watch(self, name="Watcher", **how):
        return self.join(name, watching=True, **how)

    def start(self):
        if not self.lobby.charter.public:
            hosting.start(self.lobby)
        self.run_until(lambda: self.lobby.state.match.started)

    def step(self, steps=1):
        """Step, then take one snapshot."""
        for _ in range(steps):
            seating.step(self.lobby)
        self.show()

    def run(self, seconds):
        for _ in range(round(seconds * self.game.step_rate)):
            self.step()

    def skip(self, seconds):
        """Like `run`, but quick: only the last step is shown."""
        self.step(round(seconds * self.game.step_rate))

    def run_until(self, condition, seconds=600):
        for _ in range(seconds * self.game.step_rate):
            if condition():
                return
            self.step()
        raise AssertionError(f"still not so after {seconds} s")

    def restore(self):
        """Go on from a checkpoint, as another worker would."""
        self.show()
        self.lobby = Lobby.restore(self.lobby.checkpoint(), self.lobby.now)
        self.broadcast = Broadcast(self.lobby)
        self.show()

    def show(self):
        for member, why in self.lobby.unseated:
            if screen := self.screens.pop(member, None):
                screen.unseated = why.reason
        self.lobby.unseated.clear()
        if self.lobby.phase != "ABANDONED":
            self._deliver(self.broadcast.snapshot(self.screens.keys()))
        self.reports += self.lobby.take_reports()
        self.tapes += self.broadcast.take_tapes()

    def _deliver(self, snapshot):
        def screens(to):
            found = self.screens if to is None else [each for each in to if each in self.screens]
            return [self.screens[each] for each in found if self.screens[each].view]

        for text, to in snapshot.events:
            for screen in screens(to):
                screen.hear(text)
        for payload, to in snapshot.frames:
            for screen in screens(to):
                if screen.id not in snapshot.keyframes:
                    screen.see(payload, keyframe=False)
        for viewer, (payload, recap) in snapshot.keyframes.items():
            screen = self.screens[viewer]
            screen.hear(snapshot.state)
            screen.see(payload, keyframe=True)
            for text in recap:
                screen.hear(text)
