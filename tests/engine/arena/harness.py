"""An arena whose cells and orbs a test can put where it wants them."""

import random

import numpy as np

from engine.arena.wire import FREE, PLAYER, VIRUS
from engine.lobby import commands
from tests.support.lobby import LobbyHarness

BARE = {"bots": 0, "orbCount": 1, "viruses": 0, "protection": 0, "decay": 0, "worldSize": 6000}


class ArenaHarness(LobbyHarness):
    """Unless told otherwise it is empty: its one orb lies in a corner."""

    def __init__(self, mode="arena", **settings):
        super().__init__(mode, **BARE | settings)

    @property
    def world(self):
        return self.game.world

    def open(self, *names):
        """Start a match, with its players far apart along the bottom."""
        clients = [self.join(name) for name in names]
        self.start()
        self.step()
        if len(self.world.orbs) == 1:
            self.put_orb(0, 20, 20)
        for number, client in enumerate(clients):
            self.put(client, 400 + number * 400, 5600)
        self.step()
        return clients

    def seat(self, client):
        return self.world.seats[self.game.seats.of[client.id]]

    def cells(self, client=None, kind=PLAYER):
        cells = self.world.cells[: self.world.state["slots"]]
        found = (cells["kind"] == kind) & (client is None or cells["player"] == client.id)
        return [cells[slot] for slot in np.flatnonzero(found)]

    def put(self, client, x, y, mass=None):
        (cell,) = self.cells(client)
        self.change(cell, x, y, mass)

    def put_virus(self, x, y):
        self.change(self.cells(kind=VIRUS)[0], x, y)

    def change(self, cell, x, y, mass=None):
        cell["x"], cell["y"] = x, y
        if mass is not None:
            self.world.state["minted"] += mass - cell["mass"]
            cell["mass"] = mass
        self.rebuild()

    def put_orb(self, number, x, y):
        self.world.orbs["x"][number], self.world.orbs["y"][number] = x, y
        self.rebuild()
        self.core.match.refresh()

    def rebuild(self):
        from engine.arena.kernels import compiled  # compiling belongs to a test, not to collection

        compiled.rebuild(self.world, False)

    def kill(self, victim, killer):
        self.put(killer, 3000, 3000, 100)
        self.put(victim, 3000, 3000, 20)
        self.step()

    def results(self):
        return [result for scorecard in self.scorecards for result in scorecard.results]

    def end(self):
        self.apply(commands.End())
        self.show()


def crowded_arena(mode, seed, **settings):
    """A small, crowded arena in which things happen quickly."""
    crowded = {
        "maxPlayers": 12, "bots": 8, "worldSize": 1800, "orbCount": 300, "orbMass": 9, "decay": 3,
        "viewWidth": 800, "viewHeight": 900, "protection": 0.2, "mergeAfter": 1, "speed": 900,
        "viruses": 0 if mode == "arena" else 3,
    }  # fmt: skip
    arena = ArenaHarness(mode, seed=seed, **crowded | settings)
    arena.join("Host")
    arena.start()
    return arena, random.Random(seed)


def act_at_random(arena, rng):
    """Have someone do something, as a player or a network might."""
    players = [client for client in arena.clients.values() if not client.member.watching]
    client, roll = rng.choice(players), rng.random()
    if roll < 0.05 and len(arena.core.roster.players) < 12:
        arena.join(f"Player {arena.core.state.roster.next_id}")
    elif roll < 0.07 and len(players) > 1:
        client.leave()
    elif roll < 0.08 and len(players) > 1 and client.member is not arena.core.host:
        arena.apply(commands.Kick(client.id))
    elif roll < 0.11 and len(players) > 1:
        client.drop()
        arena.step(rng.randint(0, 5))
        client.resume()
    elif roll < 0.15:  # a frame was lost
        arena.core.match.refresh([client.id])
    elif roll < 0.45:
        client.act(do=rng.choice(["split", "eject", "eject", "play"]))
    else:
        client.steer(*rng.choice([(0, 0), (rng.uniform(-2, 2), rng.uniform(-2, 2))]))


def living(world):
    cells = world.cells[: world.state["slots"]]
    return cells[cells["kind"] != FREE]
