"""Two teams of tanks, with bots in the empty seats. Nothing here runs on every tick."""

from functools import partial
from typing import Annotated, Any

from engine.scene import (  # isort: skip
    Bot, Countdown, Group, Gun, Hit, Label, Leaderboard, Node, Player, Row, Scoreboard, Settings,
    Shape, Sprite, Team, Text, TileMap, ViewableGame, about, phrase, rectangle,
)  # fmt: skip

# A quarter of the map: walls, water that only shells cross, bushes, crates and starts.
QUARTER = """
#############
#......**....
#.S..##.*...x
#....#.......
#.S......~~..
#....#..x~~.*
#.S..#.......
#.......##...
#.S.....#..x.
""".split()  # noqa: SIM905
# A forest round it keeps a tank at the wall clear of the HUD and of a player's thumbs.
QUARTER = [row.rjust(18, "o") for row in [""] * 4 + QUARTER]
MAP = [row + row[-2::-1] for row in QUARTER + QUARTER[-2::-1]]
TILE, HEALTH, RELOAD, SPEED, SHELL_SPEED, REACH, SIGHT = 10, 3, 0.6, 26, 85, 60, 38
RESPAWN_SECONDS, SHIELD_SECONDS, CRATE_SECONDS = 3, 3, 12


class Tank(Group):
    body: Any

    def __init__(self, player: Player) -> None:
        self.hull, self.turret = (Sprite(it, tint=player.color) for it in ("hull", "turret"))
        self.shield, self.bar = Sprite("ring", size=12), Shape([], fill="#8df07a", radius=0.4)
        self.tag = Text(player.name, 0, -7.8, size=2.6, align="center")
        super().__init__(0, 0, self.hull, self.turret, self.shield, self.bar, self.tag)
        if not player.bot:
            self.add(Sprite("arrow", 0, 6.4, size=3, angle=270, audience=player))
        self.player, self.goal = player, (0.0, 0.0)

    def set_health(self, health: int) -> None:
        self.health = health
        self.bar.points = rectangle(-3.5, -5.8, 7 * health / HEALTH, 0.9)


class Tanks(ViewableGame):
    name, title, author, cover = "tanks", "Tanks", "Orbgame", "assets/tanks-cover.svg"
    blurb = "Red against Blue, with bots in the empty seats. Take cover, aim and fire."
    how_to_play = "Three hits destroy a tank. Shoot crates open for repairs and rapid fire."
    hint = (
        "Drive with WASD or the arrow keys. Aim with the mouse, and click to fire.",
        "Drag on the left to drive. Drag on the right to aim and fire.",
    )
    aspect_ratio, world_size = None, (TILE * len(MAP[0]), TILE * len(MAP))
    tick_rate, max_players, usual_minutes, bots, bot_tick_rate = 30, 24, 3, 7, 4
    teams = Team("Red"), Team("Blue")
    leaderboards = (
        Leaderboard("tanks", "Tanks destroyed", "sum"),
        Leaderboard("streak", "Longest streak", "highest"),
    )

    class Settings(Settings):
        seconds: Annotated[int, about("Length of a match, in seconds.", 10, 3600)] = 180

    def setup(self) -> None:
        ground = dict.fromkeys(".*xSo", Sprite("grass", tint="#36573f")) | {"~": Sprite("water")}
        self.water = self.world.add(TileMap(MAP, tile_size=TILE, tiles=ground, solid="~"))
        self.walls = self.world.add(TileMap(MAP, tile_size=TILE))
        self.crates, self.pickups, shells = (self.world.add(Node()) for _ in range(3))
        self.sides = {team: self.world.add(Node()) for team in self.teams}
        self.enemies = dict(zip(self.teams, reversed(self.sides.values()), strict=True))
        self.guns = {team: shells.add(self.make_gun(team)) for team in self.teams}
        self.world.add(TileMap(MAP, tile_size=TILE, tiles={"*": "bush", "o": "bush"}, solid=""))
        starts, self.goals = self.walls.find("S"), self.walls.find("*x")
        self.starts = dict(zip(self.teams, (starts[::2], starts[1::2]), strict=True))
        for x, y in self.walls.find("x"):
            self.add_crate(x, y)
        self.tanks: dict[Player, Tank] = {}
        self.streaks: dict[Player, int] = {}
        self.totals = {team: Label(0, size="large", color=team.color) for team in self.teams}
        self.screen.on_change = self.show_whole_map

    def make_gun(self, team: Team) -> Gun:
        shell, hits = Sprite("shell", size=3.5, tint=team.color), [self.enemies[team], self.crates]
        return Gun(
            shell, SHELL_SPEED, reach=REACH, solid=self.walls, hits=hits, on_hit=self.strike,
            sound="shoot", sparks="silver",
        )  # fmt: skip

    def show_whole_map(self) -> None:
        """For a room. Without a big screen, spectators follow a tank."""
        width, height = self.world_size
        self.spectator_camera.look_at(width / 2, height / 2, width=230)

    def on_start(self) -> None:
        (red, reds), (blue, blues) = self.totals.items()
        clock = Countdown(self.settings.seconds, then=self.finish)
        self.show(Row(Label(red), reds, clock, blues, Label(blue)), at="top")
        self.show(Scoreboard(top=3), at="top right")

    def add_crate(self, x: float, y: float) -> None:
        self.crates.add(Sprite("crate", x, y, collider="box"))

    def on_join(self, player: Player) -> None:
        tank = self.tanks[player] = self.sides[player.team].add(Tank(player))
        tank.hull.angle = tank.turret.angle = 180 * self.teams.index(player.team)
        tank.body = player.control(
            tank, speed=SPEED, solid=[self.walls, self.water, self.crates], face=tank.hull,
            aim=tank.turret, touches=self.pickups, on_touch=self.pick_up,
            gun=self.guns[player.team],
        )  # fmt: skip
        player.camera.follow(tank, width=115)
        self.spawn(tank)
        if best := player.saved.get("best"):
            self.tell(player, phrase("Your best score so far is {best}.", best=best), seconds=6)

    def on_leave(self, player: Player) -> None:
        self.tanks.pop(player).remove()

    def on_rename(self, player: Player) -> None:
        self.tanks[player].tag.text = player.name

    def tell(self, player: Player, news: str, seconds: float = RESPAWN_SECONDS) -> None:
        if not player.bot:
            self.after(seconds, player.show(Label(news, announce=True), at="bottom").remove)

    def spawn(self, tank: Tank) -> None:
        if self.tanks.get(player := tank.player) is tank:
            starts = self.starts[player.team]  # taken in turn, so that tanks do not pile up
            starts.append(starts.pop(0))
            tank.move_to(*starts[-1])
            tank.set_health(HEALTH)
            tank.body.reload, tank.turret.tint = RELOAD, player.color
            self.streaks[player], tank.goal = 0, self.random.choice(self.goals)
            self.sides[player.team].add(tank).shield.show()
            self.after(SHIELD_SECONDS, tank.shield.hide)

    def strike(self, player: Player, hit: Hit) -> None:
        if isinstance(target := hit.node, Sprite):
            target.remove()
            self.burst(target.x, target.y, "tan", count=20, radius=8)
            key = self.random.choice(("heart", "bolt"))
            pickup = self.pickups.add(Sprite(key, target.x, target.y, size=6, scale=0))
            pickup.animate(scale=1, seconds=0.4, ease="back")
        elif not target.shield.visible:
            target.set_health(target.health - 1)
            target.player.camera.shake(1 if target.health else 3)
            self.burst(hit.x, hit.y, "gold")
            self.play("hit" if target.health else "boom", at=target)
            if not target.health:
                self.destroy(target, player)

    def destroy(self, tank: Tank, player: Player) -> None:
        self.burst(tank.x, tank.y, tank.player.color, count=40, radius=14)
        tank.remove()
        self.after(RESPAWN_SECONDS, partial(self.spawn, tank))
        self.tell(tank.player, phrase("{name} destroyed you.", name=player.name))
        self.tell(player, phrase("You destroyed {name}.", name=tank.player.name))
        self.streaks[player] += 1
        player.score += 1
        player.team.score += 1
        self.totals[player.team].text = player.team.score
        player.record("tanks", 1)
        player.record("streak", self.streaks[player])
        if self.started and player.score > (best := player.saved.get("best", 0)):
            player.saved["best"] = player.score
            if best > 2:
                self.tell(player, phrase("{score} is your best score yet!", score=player.score))

    def pick_up(self, player: Player, pickup: Sprite) -> None:
        tank = self.tanks[player]
        if pickup.key == "heart":
            tank.set_health(HEALTH)
        else:
            tank.body.reload, tank.turret.tint = RELOAD / 2, "gold"
        self.play("powerup", at=pickup)
        pickup.remove()
        self.after(CRATE_SECONDS, partial(self.add_crate, pickup.x, pickup.y))

    def on_bot_tick(self, bot: Bot) -> None:
        """It roams, and shoots roughly at what a person would have on their screen."""
        if not (tank := self.tanks[bot]).health:
            return
        prey, pickup = tank.nearest(self.enemies[bot.team], SIGHT), None
        if tank.health == 1:  # until then, it leaves crates and pickups to people
            prey = prey or tank.nearest(self.crates, SIGHT)
            pickup = tank.nearest(self.pickups, SIGHT)
        if prey and self.can_see(tank, prey, solid=self.walls):
            bot.aim_at(tank.angle_to(prey) + self.random.gauss(0, 12))
            bot.press("Fire")
        if tank.distance_to(tank.goal) < 1.5 * TILE:
            tank.goal = self.random.choice(self.goals)
        x, y = self.path(bot, pickup or tank.goal)
        bot.steer(x + self.random.uniform(-0.3, 0.3), y + self.random.uniform(-0.3, 0.3))
