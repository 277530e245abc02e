"""A race to the key through a dark maze, against others or against the clock.

Only players get the maze, each through their own camera. What is public is how far along everyone
is and, once a maze is done, its map with every route.
"""

import math
from dataclasses import dataclass, field
from typing import Annotated

from engine.scene import (
    Asset,
    Node,
    Player,
    Settings,
    Shape,
    Text,
    ViewableGame,
    about,
    maze,
    rgba,
)

NIGHT, FLOOR, WALL, DIM, GOLD = "#0b1026", "#1a2350", "#8593e0", "#aeb7e0", "#ffcf4a"
TILE = 10  # world units; rooms are two tiles apart
MARGIN = 50  # world units round the maze, so that the camera can always centre on its runner
STRIDE = 6  # ticks from one room to the next
KEY_POINTS, FIRST_POINTS, GEM_POINTS = 50, 30, 10
LAST_CALL, MAP_SECONDS = 20, 6  # seconds left once someone has the key, and to look at the map

Tile = tuple[int, int]


@dataclass
class Runner:
    body: Shape
    tag: Text
    twin: Shape
    compass: Shape
    crumbs: Node
    trail: list[Tile]  # every room entered, in order
    way: Tile = (0, 0)  # out of the last of them
    ticks: int = 0  # along that way
    eighths: int = 0  # of the way to the key, at best: too coarse to be a guide
    visited: set[Tile] = field(default_factory=set)
    home: bool = False


def place(x: float, y: float) -> tuple[float, float]:
    return MARGIN + x * TILE, MARGIN + y * TILE


class Maze(ViewableGame):
    name = "maze"
    title = "Maze"
    blurb = "Race through the dark to the key. You see only what your lantern lights."
    cover, author = "assets/maze-cover.svg", "Orbgame"
    hint = (
        "Run with the arrow keys or WASD. The gold pointer leads to the key!",
        "Drag anywhere to run. The gold pointer leads to the key!",
    )
    steered = True
    assets = {
        **{name: f"assets/{name}.svg" for name in ("key", "gem", "lantern")},
        **{name: f"assets/{name}.wav" for name in ("blip", "fanfare", "gong")},
    }

    class Settings(Settings):
        rounds: Annotated[int, about("Mazes in a match.", 1, 5)] = 3
        size: Annotated[int, about("Rooms along the first maze. Each next has 2 more.", 2, 20)] = 7
        seconds: Annotated[int, about("Time limit for each maze, in seconds.", 20, 120)] = 75

    def setup(self) -> None:
        self.root.add(Shape.rect(0, 0, 100, 100, fill=NIGHT))
        self.lanes = self.root.add(Node())  # for spectators: a player's floor covers it
        self.floor = self.root.add(Shape.rect(0, 0, 100, 100, fill=FLOOR))
        self.lantern = self.hud.add(Asset("lantern", 0, 0, 100, 100))
        self.hud.add(Shape.rect(0, 0, 100, 14, fill=rgba(NIGHT, 215)))
        self.map = self.hud.add(Node())
        self.standings = self.hud.add(Node())
        self.heading = self.hud.add(Text("", 3, 4.5, color=DIM))
        self.clock = self.hud.add(Text("", 50, 5, size=6, align="center"))
        self.news = self.hud.add(Text("", 50, 95, align="center", width=94, color=GOLD))
        self.news.announce = self.heading.announce = True
        self.world.audience = self.floor.audience = self.lantern.audience = []
        self.round = 0
        self.deal()
        self.every(1, self.count_down)

    def on_join(self, player: Player) -> None:
        self.enter(player)
        self.show_standings()

    def on_leave(self, player: Player) -> None:
        runner = self.runners.pop(player)
        for node in runner.body, runner.twin, runner.crumbs:
            node.remove()
        self.show_standings()

    def on_rename(self, player: Player) -> None:
        self.runners[player].tag.text = player.name
        self.news.text = ""
        self.show_standings()

    def deal(self) -> None:
        """Lay out the next maze, with a gem in some of its dead ends."""
        self.round += self.started
        rooms = self.settings.size + 2 * (self.round - 1) if self.started else 5
        self.grid = grid = maze(rooms, rooms, self.random, loops=0.08)
        self.world_size = place(grid.width + MARGIN / TILE, grid.height + MARGIN / TILE)
        self.world.clear()
        self.map.clear()
        for (x1, y1), (x2, y2) in self.walls():
            self.world.add(Shape.line([place(x1, y1), place(x2, y2)], color=WALL, border=24))
        every_room = [(x, y) for x, y in grid.steps if x % 2 and y % 2]
        ends = [room for room in every_room[1:] if len(self.ways_out(room)) == 1]
        self.gems = {room: self.put("gem", room, 8) for room in ends if self.random.random() < 0.6}
        self.put("key", grid.key, 18)
        self.behind, self.rivals = self.world.add(Node()), self.world.add(Node())
        # Everyone starts equally far from the key, in different rooms where there are any.
        self.distance = grid.steps[every_room[len(every_room) * 9 // 10]]
        self.starts = [room for room in every_room if grid.steps[room] == self.distance]
        self.seconds, self.racing = self.settings.seconds, True
        self.runners: dict[Player, Runner] = {}
        for player in self.players:
            self.enter(player)
        rounds = self.settings.rounds
        self.heading.text = f"Maze {self.round} of {rounds}" if self.started else "Practice"
        self.clock.text = self.seconds if self.started else ""
        self.news.text = ""
        self.show_standings()

    def walls(self) -> list[tuple[Tile, Tile]]:
        """Each piece of wall, from corner to corner."""
        between = [(x, y) for x, y in self.grid.walls() if (x + y) % 2]
        return [((x - x % 2, y - y % 2), (x + x % 2, y + y % 2)) for x, y in between]

    def ways_out(self, room: Tile) -> list[Tile]:
        ways = (1, 0), (0, 1), (-1, 0), (0, -1)
        return [(dx, dy) for dx, dy in ways if self.grid.is_open(room[0] + dx, room[1] + dy)]

    def put(self, image: str, room: Tile, size: float) -> Asset:
        x, y = place(*room)
        return self.world.add(Asset(image, x - size / 2, y - size / 2, size, size))

    def enter(self, player: Player) -> None:
        self.world.audience = self.floor.audience = self.lantern.audience = self.players
        room = self.starts[len(self.runners) % len(self.starts)]
        crumbs = self.behind.add(Node(audience=player))
        # Others see the body and its name. Its owner sees a twin, which nobody can stand on.
        body = self.rivals.add(Shape.circle(0, 0, 4, fill=player.color, smooth=True))
        tag = body.add(Text(player.name, 0, -6.5, size=3.4, align="center", smooth=True))
        body.hide_for(player)
        twin = self.world.add(Shape.circle(0, 0, 4.5, fill=player.color, color="white", border=8))
        compass = twin.add(Shape([], fill=GOLD, smooth=True))
        twin.audience, twin.smooth = player, True
        self.runners[player] = Runner(body, tag, twin, compass, crumbs, [room])
        self.move(player, self.runners[player])

    def on_tick(self) -> None:
        for player, runner in self.runners.items():
            if self.racing and not runner.home and (runner.ticks or any(player.direction)):
                self.run(player, runner)

    def run(self, player: Player, runner: Runner) -> None:
        """Runners go from room to room, so that no corner can catch them."""
        (x, y), (dx, dy), (push_x, push_y) = runner.trail[-1], runner.way, player.direction
        ahead = x + 2 * dx, y + 2 * dy
        if not runner.ticks:
            if not (way := self.choose(player, (x, y), runner.way)):
                return
            runner.way = way
        elif push_x * dx + push_y * dy < -0.5 or (
            # A turn that comes a moment late still takes the opening that it was meant for.
            runner.ticks <= STRIDE // 2
            and self.choose(player, (x, y), runner.way) not in (None, runner.way)
            and not self.choose(player, ahead, runner.way)
        ):
            runner.trail.append(ahead)
            runner.way, runner.ticks = (-dx, -dy), STRIDE - runner.ticks
        runner.ticks += 1
        if runner.ticks == STRIDE:
            (x, y), (dx, dy) = runner.trail[-1], runner.way
            runner.ticks = 0
            runner.trail.append((x + 2 * dx, y + 2 * dy))
            self.arrive(player, runner, runner.trail[-1])
        self.move(player, runner)

    def choose(self, player: Player, room: Tile, came: Tile) -> Tile | None:
        """The open way that best fits a push. Pushing diagonally takes the next turning."""
        push_x, push_y = player.direction
        fits = {way: push_x * way[0] + push_y * way[1] for way in self.ways_out(room)}
        fitting = [way for way in fits if fits[way] > 0.3]
        return max(fitting, key=lambda way: fits[way] - 0.1 * (way == came), default=None)

    def move(self, player: Player, runner: Runner) -> None:
        room, (dx, dy), along = runner.trail[-1], runner.way, 2 * runner.ticks / STRIDE
        x, y = place(room[0] + dx * along, room[1] + dy * along)
        runner.body.move_to(x, y)
        runner.twin.points = [(x, y)]
        player.camera.look_at(x, y)
        key_x, key_y = place(*self.grid.key)
        to_key = math.atan2(key_y - y, key_x - x)
        corners = [] if runner.home else [(to_key, 8.5), (to_key + 0.35, 5.8), (to_key - 0.35, 5.8)]
        runner.compass.points = [(x + r * math.cos(a), y + r * math.sin(a)) for a, r in corners]

    def arrive(self, player: Player, runner: Runner, room: Tile) -> None:
        if (
            eighths := 8 * (self.distance - self.grid.steps[room]) // self.distance
        ) > runner.eighths:
            runner.eighths = eighths
            self.show_standings()
        if room not in runner.visited:
            runner.visited.add(room)
            runner.crumbs.add(Shape.circle(*place(*room), 1.2, fill=rgba(player.color, 130)))
        if gem := self.gems.pop(room, None):
            gem.remove()
            player.score += GEM_POINTS
            self.play("blip", player)
            self.show_standings()
        if room == self.grid.key:
            first = not any(each.home for each in self.runners.values())
            points = KEY_POINTS + self.seconds + FIRST_POINTS * first
            player.score += points
            runner.home = True
            self.seconds = min(self.seconds, LAST_CALL)
            self.news.text = f"{player.name} found the key: +{points}"
            self.play("fanfare", player)
            self.play("gong", [each for each in self.players if each is not player])
            self.show_standings()

    def count_down(self) -> None:
        if not self.racing:
            return
        if self.started:
            self.seconds -= 1
            self.clock.text, self.clock.color = self.seconds, GOLD if self.seconds < 11 else "white"
        home = [player for player, runner in self.runners.items() if runner.home]
        out = [player for player in self.runners if player not in home and not player.away]
        if not self.started and home:
            self.deal()
        elif not self.seconds or (home and not out):
            self.racing, self.clock.text = False, ""
            if not home:
                self.news.text = "Time is up: nobody found the key"
            self.show_map()
            self.after(MAP_SECONDS, self.deal if self.round < self.settings.rounds else self.finish)

    def show_standings(self) -> None:
        self.standings.clear()
        self.lanes.clear()
        self.standings.add(Shape.line([(28, 11), (72, 11)], color=FLOOR, border=10))
        note = "The runners are in the dark. Their routes show when this maze is done."
        self.lanes.add(Text(note, 50, 18, size=3, color=DIM, align="center", width=92))
        self.standings.add(Asset("key", 73, 8, 6, 6))
        for row, (player, runner) in enumerate(self.runners.items()):
            done = runner.eighths / 8
            self.standings.add(Shape.circle(28 + 44 * done - row, 11, 1.4, fill=player.color))
            self.standings.add(Text(player.score, 97, 4.5, align="right", audience=player))
            y = 60 + 8.5 * (row - len(self.runners) / 2)
            self.lanes.add(Text(player.name, 4, y, width=26, color=player.color))
            self.lanes.add(Shape.line([(35, y), (79, y)], color=FLOOR, border=20))
            self.lanes.add(Asset("key", 80, y - 4, 8, 8))
            self.lanes.add(Shape.circle(35 + 44 * done, y, 2.6, fill=player.color))
            self.lanes.add(Text(player.score, 97, y, align="right", width=9))

    def show_map(self) -> None:
        """Lift the dark, and trace every runner's route."""
        scale = 72 / (self.grid.width - 1)

        def spot(tile: Tile, aside: float = 0) -> tuple[float, float]:
            return 14 + (tile[0] + aside) * scale, 17 + (tile[1] + aside) * scale

        def trace(line: Shape, route: list[tuple[float, float]], share: float) -> None:
            line.points = route[: 1 + math.ceil(share * len(route))]
            if share < 1:
                self.after(0.1, lambda: trace(line, route, share + 1 / 32))

        self.map.add(Shape.rect(0, 0, 100, 100, fill=NIGHT))
        for start, end in self.walls():
            self.map.add(Shape.line([spot(start), spot(end)], color=WALL, border=5))
        for row, (player, runner) in enumerate(self.runners.items()):
            route = [spot(room, (row + 0.5) / len(self.runners) - 0.5) for room in runner.trail]
            self.map.add(Shape.circle(*route[0], 1.2, fill=player.color))
            trace(self.map.add(Shape.line([], color=player.color, border=7)), route, 0)
        self.map.add(Asset("key", *spot(self.grid.key, -1), 2 * scale, 2 * scale))
