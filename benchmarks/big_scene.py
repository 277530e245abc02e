"""A scene of 10,000 nodes: a field of tiles, a hundred of which change each tick, and players."""

from engine.scene import Player, Shape, ViewableGame, colors

SIDE, TILE, CHANGES, SPEED = 100, 10, 100, 2
SHADES = (colors.MIDNIGHT_BLUE, colors.GOLD)


class BigScene(ViewableGame):
    name = "big-scene"
    steered = True
    max_players = 50
    world_size = (SIDE * TILE, SIDE * TILE)

    def setup(self) -> None:
        self.bodies = {}
        self.tiles = [
            self.world.add(Shape.rect(x * TILE, y * TILE, TILE - 1, TILE - 1, fill=SHADES[0]))
            for x in range(SIDE)
            for y in range(SIDE)
        ]

    def on_join(self, player: Player) -> None:
        place = [self.random.uniform(0, SIDE * TILE) for _ in "xy"]
        self.bodies[player] = self.world.add(Shape.circle(*place, 3, fill=player.color))

    def on_leave(self, player: Player) -> None:
        self.bodies.pop(player).remove()

    def on_tick(self) -> None:
        for tile in self.random.sample(self.tiles, CHANGES):
            tile.fill = self.random.choice(SHADES)
        for player, body in self.bodies.items():
            body.move_by(player.direction[0] * SPEED, player.direction[1] * SPEED)
            player.camera.look_at(*body.box.center)
