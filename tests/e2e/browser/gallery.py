"""Screens that between them have every element, as a quiz or an action game would show them."""

from engine.scene import (
    Bars,
    Button,
    Column,
    Countdown,
    Feed,
    Field,
    GridLayout,
    Label,
    Picture,
    Row,
    SceneGame,
    Scoreboard,
    Title,
)

ANSWERS = ("Canberra", "Sydney, on the east coast", "ملبورن", "パース")


def ignore(player, value):
    pass


class Gallery(SceneGame):
    name = "gallery"
    hint = "A hint that is long enough to take two lines on a phone."
    max_players = 250
    assets = {"mask": "mask.svg"}

    def question(self, player):
        top = Row(Label("Question 3 of 10", size="small", grow=True), Countdown(20), align="start")
        self.screen.show(top, Title("What is the capital of Australia?"))
        buttons = [Button(it, answer=n, on_click=ignore) for n, it in enumerate(ANSWERS)]
        buttons[0].state = "chosen"
        player.show(GridLayout(*buttons, grow=True))

    def answer(self, player):
        counts = zip(ANSWERS, (120, 45, 0, 7), strict=True)
        self.screen.show(Title("Canberra"), Bars(counts, answers=True, right=0))
        right, wrong = Button("Canberra", state="right"), Button("Perth", state="wrong")
        player.show(GridLayout(right, wrong), Label("+950 points", size="large", color="gold"))
        self.host.show(Button("Next", primary=True, on_click=ignore), at="bottom right")

    def podium(self, player):
        notes = dict.fromkeys(self.players, "+950")
        self.show(Title("Final scores"), Scoreboard(top=4, podium=True, notes=notes))

    def guessing(self, player):
        feed = Feed(*(Label("is it a <b>cat</b>?", player=it) for it in self.players))
        feed.add(Label(f"{self.players[2].name} is close!", color="gold"))
        field = Field("Your guess", on_input=ignore, error="That is two words.")
        picture = Picture("mask", "A mask", grow=3)
        self.show(Row(picture, Column(feed, field), stack=True, grow=True))

    def cards(self, player):
        people = (Button(Label("a clue"), player=it, on_click=ignore) for it in self.players[:3])
        self.show(
            Column("The secret word is", Title("Penguin", color="gold"), color="#5b86ff"),
            GridLayout(*people),
            Row(Button("Skip", disabled=True, on_click=ignore), Button("Tile"), Countdown(150)),
        )

    def hud(self, player):
        self.show(Label("Wave 3"), at="top left")
        self.show(Countdown(150), at="top")
        self.show(Scoreboard(top=3), at="top right")
        self.show(Title("Go!"), at="center")
        player.show(Label("Armour 80"), at="bottom left")
        player.show(Button("Shop", on_click=ignore), at="bottom")
        player.show(Label("12 shells"), at="bottom right")

    def wipe(self):
        for who in self, self.screen, self.host, *self.players:
            for at in None, "bottom right":
                who.show(at=at)


class ActionGallery(Gallery):
    name = "action-gallery"
    aspect_ratio = None
    steered = True
    buttons = {"Space": "Fire"}
