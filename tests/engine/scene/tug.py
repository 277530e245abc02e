"""A short game with bots, teams, leaderboards and saved data."""

from engine.scene import Leaderboard, SceneGame, Shape, Team


class Tug(SceneGame):
    name = "tug"
    bots = 3
    teams = (Team("Red"), Team("Blue"))
    leaderboards = (
        Leaderboard("pulls", "Pulls", "sum"),
        Leaderboard("first", "First pull", "lowest", unit="seconds"),
    )

    def setup(self):
        self.rope = self.root.add(Shape.circle(50, 50, 20, on_click=self.pull))
        self.pullers = {team: set() for team in self.teams}

    def on_join(self, player):
        player.brought = dict(player.saved)

    def on_start(self):
        self.after(4, self.finish)

    def on_bot_tick(self, bot):
        if self.random.random() < 0.1:
            bot.click(self.rope)

    def pull(self, player, x, y):
        player.score += 1
        player.team.score += 1
        self.pullers[player.team].add(player)
        player.record("pulls", 1)
        player.record("first", self.time)
        player.saved["pulls"] = player.saved.get("pulls", 0) + 1
