"""A world of 100 by 100 with one player in it, for tests of movement."""

from engine.scene import Node, Sprite
from tests.engine.scene.blank import viewable


class Field:
    def __init__(self, x=50, y=50, *, rate=20, size=4, world=(100, 100), hooks=None, **control):
        self.driver, self.game, self.ann = viewable(
            "Ann", tick_rate=rate, world_size=world, **hooks or {}
        )
        self.walls = self.add(Node())
        self.node = self.add(Sprite("circle", x, y, size=size))
        self.body = self.ann.player.control(self.node, **{"solid": self.walls, **control})

    def add(self, node):
        return self.game.world.add(node)

    def run(self, x, y, seconds):
        self.ann.steer(x, y)
        self.driver.advance(seconds)
        return self.at

    def step(self):
        """One tick, without frames."""
        self.driver.match.step()
        return self.at

    @property
    def at(self):
        return self.node.x, self.node.y
