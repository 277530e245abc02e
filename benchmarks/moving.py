"""A game that release 0.1.0 can run too: it moves shapes and texts from `on_tick`, and no more."""

from engine.scene import Player, Shape, Text, ViewableGame

SIDE, WALLS, BALLS, SPEED = 200, 40, 40, 1.3


class Moving(ViewableGame):
    name = "moving"
    steered = True
    max_players = 16
    world_size = (SIDE, SIDE)

    def setup(self) -> None:
        self.bodies, self.balls = {}, []
        for _ in range(WALLS):
            self.world.add(Shape.rect(*self.spot(), 12, 4, fill="gray"))
        for _ in range(BALLS):
            ball = self.world.add(Shape.circle(*self.spot(), 1.5, fill="gold", smooth=True))
            self.balls.append((ball, self.random.uniform(-2, 2), self.random.uniform(-2, 2)))

    def spot(self) -> tuple[float, float]:
        return self.random.uniform(0, SIDE), self.random.uniform(0, SIDE)

    def on_join(self, player: Player) -> None:
        x, y = self.spot()
        body = self.world.add(Shape.rect(x, y, 6, 6, fill=player.color, smooth=True))
        body.add(Text(player.name, x + 3, y - 3, size=3, align="center", smooth=True))
        self.bodies[player] = body

    def on_leave(self, player: Player) -> None:
        self.bodies.pop(player).remove()

    def on_tick(self) -> None:
        for ball, dx, dy in self.balls:
            ball.move_to((ball.x + dx) % SIDE, (ball.y + dy) % SIDE)
        for player, body in self.bodies.items():
            dx, dy = player.direction
            x, y = (body.x + dx * SPEED) % SIDE, (body.y + dy * SPEED) % SIDE
            body.move_to(x, y)
            player.camera.look_at(x, y)
