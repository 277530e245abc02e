"""A party game for phones. All but one know the secret word; can clues give the impostor away?

Everyone types a clue. The impostor reads the others' as they come, but to answer last looks bad.
Then everyone votes, and an impostor who is caught gets one guess at the word.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from engine.scene import Asset, Node, Player, SceneGame, Settings, Shape, Text, about

NIGHT, CARD, RAISED, EDGE = "#0b1026", "#171f45", "#2c3775", "#7480bd"
DIM, GOLD, WINE = "#aeb7e0", "#ffcf4a", "#7a1f47"
SPOT_POINTS, ESCAPE_POINTS, GUESS_POINTS = 2, 4, 3
GUESS_SECONDS, REVEAL_SECONDS = 20, 8
AWAY_SECONDS = 10  # that the others wait for someone whose phone has dropped out

TOPICS = {
    "Animals": "Owl Shark Camel Rabbit Snake Penguin Bee Horse Frog Lion Octopus Cat",
    "Food": "Pizza Sushi Soup Curry Salad Pancake Burger Cheese Noodles Cake Taco Popcorn",
    "Places": "Beach Airport Library Zoo Hospital Cinema Farm Castle School Museum Market Gym",
    "Jobs": "Chef Pilot Nurse Farmer Judge Clown Teacher Plumber Spy Dentist Actor Astronaut",
    "Sports": "Tennis Boxing Golf Skiing Football Surfing Chess Archery Rowing Judo Darts Cycling",
    "At home": "Sofa Fridge Mirror Bath Lamp Oven Bed Stairs Clock Window Carpet Kettle",
    "Transport": "Bus Bicycle Rocket Canoe Train Taxi Tractor Balloon Ferry Sledge Scooter Tram",
    "Fairy tales": "Dragon Witch Giant Mermaid Knight Troll Wolf Genie Ghost Pirate Queen Elf",
    "Music": "Piano Drums Violin Guitar Flute Trumpet Harp Choir Opera Disco Karaoke Bagpipes",
    "Nature": "Volcano Desert River Cave Glacier Jungle Island Storm Rainbow Swamp Moon Meadow",
    "Clothes": "Boots Scarf Pyjamas Helmet Gloves Jeans Apron Crown Socks Raincoat Tie Swimsuit",
    "Drinks": "Coffee Tea Milk Lemonade Cocoa Water Cola Smoothie Juice Milkshake Slush Punch",
    "Toys": "Kite Doll Puzzle Marbles Robot Blocks Teddy Dice Frisbee Crayons Puppet Swing",
    "Events": "Wedding Picnic Exam Birthday Parade Funeral Concert Camping Election Race Fair Date",
    "The body": "Heart Knee Nose Brain Thumb Teeth Hair Ears Stomach Eyes Feet Tongue",
    "Tools": "Hammer Scissors Ladder Torch Glue Needle Shovel Rope Brush Magnet Saw Compass",
}


@dataclass
class Card:
    """A player in this round."""

    box: Shape
    name: Text
    status: Text
    clue: Text
    score: Text
    vote: Player | None = None


def label(
    text: object, x: float, y: float, width: float, size: float, color: str = "white"
) -> Text:
    return Text(text, x, y, width=width, size=size, color=color, align="center")


class Impostor(SceneGame):
    name = "impostor"
    title = "Impostor"
    blurb = "All but one of you know the secret word. Give a clue, then vote out the bluffer."
    cover, author = "assets/impostor-cover.svg", "Orbgame"
    hint = "Type a clue to the secret word, then spot the bluffer."
    aspect_ratio = (2, 3)
    tick_rate = 10
    min_players, max_players = 3, 12
    assets = {
        "mask": "assets/mask.svg",
        **{name: f"assets/{name}.wav" for name in ("blip", "fanfare", "gong")},
    }

    class Settings(Settings):
        rounds: Annotated[int, about("Secret words in a match.", 1, len(TOPICS))] = 5
        seconds: Annotated[int, about("Seconds for a clue, and for a vote.", 10, 100)] = 50

    def setup(self) -> None:
        self.root.add(Shape.rect(0, 0, 100, 100, fill=NIGHT))
        self.table = self.root.add(Node())
        self.clock = self.root.add(Text("", 96, 3, align="right", size=5))
        self.topics = self.random.sample(list(TOPICS), self.settings.rounds)
        self.cards: dict[Player, Card] = {}
        self.round, self.seconds = 0, 0
        self.then: Callable[[], None] = self.deal
        self.waiting: set[Player] = set()
        self.every(1, self.count_down)
        self.table.add(Asset("mask", 26, 8, 48, 16))
        self.table.add(label("Impostor", 50, 31, 90, 12, GOLD))
        rules = (
            "Everyone gets the secret word, except the impostor.",
            "Type a clue that shows you know it, without giving it away.",
            "The impostor reads your clues as they come, and bluffs.",
            "Vote! A caught impostor gets one guess at the word.",
        )
        for row, rule in enumerate(rules):
            self.table.add(label(row + 1, 11, 46 + 13 * row, 10, 9, GOLD))
            self.table.add(Text(rule, 20, 46 + 13 * row, size=5, width=74, lines=3))

    def on_start(self) -> None:
        self.deal()

    def on_join(self, player: Player) -> None:
        if self.cards:
            self.tell(player, "You play from the next round", "Watch closely…", CARD)

    def on_rename(self, player: Player) -> None:
        if card := self.cards.get(player):
            card.name.text = player.name

    def on_leave(self, player: Player) -> None:
        if self.started and len(self.players) < self.min_players:
            self.finish()
        elif card := self.cards.get(player):
            card.box.on_click, card.status.text = None, "left"
            if player is self.impostor and self.waiting:
                self.reveal(f"{player.name} was the impostor, and fled")
            else:
                self.heard(player)

    def phase(self, prompt: str, who: list[Player], seconds: int, then: Callable[[], None]) -> None:
        """Wait for some players to answer, or for the time to run out."""
        self.prompt.text, self.then = prompt, then
        self.waiting = {player for player in who if player in self.players}
        self.clock.text = self.seconds = seconds

    def heard(self, player: Player) -> None:
        if player in self.waiting:
            self.waiting.remove(player)
            if not self.waiting:
                self.then()

    def count_down(self) -> None:
        if self.waiting and all(player.away for player in self.waiting):
            self.seconds = min(self.seconds, AWAY_SECONDS)
        if self.seconds:
            self.clock.text = self.seconds = self.seconds - 1
            if not self.seconds:
                self.then()

    def tell(self, player: Player | None, small: str, large: str, fill: str) -> None:
        """Write on a player's secret panel, or on everyone's."""
        panel = self.table.add(Shape.rect(4, 6.5, 92, 12, radius=3, fill=fill, audience=player))
        for line in label(small, 50, 9.7, 88, 4), label(large, 50, 14.6, 88, 8, GOLD):
            panel.add(line).announce = True

    def deal(self) -> None:
        if self.round == self.settings.rounds:
            self.finish()
            return
        topic = self.topics[self.round]
        self.round += 1
        self.word = self.random.choice(TOPICS[topic].split())
        self.impostor = self.random.choice([p for p in self.players if not p.away] or self.players)
        self.table.clear()
        heading = f"Round {self.round} of {self.settings.rounds} · {topic}"
        self.table.add(Text(heading, 4, 3, color=DIM))
        self.table.add(Asset("mask", 36.5, 8, 27, 9))  # all that a spectator sees of the panel
        for player in self.players:  # as many nodes for each, so that not even their ids tell
            if player is self.impostor:
                self.tell(player, "Work out the word from the clues", "You are the impostor", WINE)
            else:
                self.tell(player, "The secret word is", self.word, RAISED)
        self.prompt = self.table.add(label("", 50, 24, 92, 5))
        self.prompt.lines, self.prompt.announce = 2, True
        self.field = self.table.add(Shape.rect(4, 20, 92, 8, fill=NIGHT, audience=self.players))
        self.field.label, self.field.max_length = "Your clue", 24
        self.field.on_input = self.take_clue
        self.words: dict[str, Shape] = {}
        for index, word in enumerate(TOPICS[topic].split()):
            x, y = 4 + 31 * (index % 3), 30 + 6.2 * (index // 3)
            self.words[word] = self.table.add(Shape.rect(x, y, 30, 5.5, radius=2, fill=CARD))
            self.words[word].add(label(word, x + 15, y + 2.75, 28, 4.4))
        self.cards = {player: self.card(index, player) for index, player in enumerate(self.players)}
        self.play("gong")
        self.phase("Everyone types a clue", [*self.cards], self.settings.seconds, self.open_vote)

    def card(self, index: int, player: Player) -> Card:
        columns = 1 if len(self.players) <= 4 else 2
        width, height = 93 / columns - 1, min(42 / -(-len(self.players) // columns), 11) - 0.8
        x, y = 4 + (width + 1) * (index % columns), 57 + (height + 0.8) * (index // columns)
        box = self.table.add(Shape.rect(x, y, width, height, radius=2, fill=CARD, color=CARD))
        box.add(Shape.rect(x + 1, y + 1, 1, height - 2, radius=1, fill=player.color))
        top, size = y + height * 0.27, min(height * 0.55, 3.8)
        name = Text(player.name, x + 3.5, top, size=size, width=width * 0.6)
        status = Text("thinking…", x + width - 2, top, size=size, width=width * 0.28, align="right")
        clue = Text("", x + 3.5, y + height * 0.69, size=size * 1.4, width=width - 12)
        score = Text(
            player.score, x + width - 2, clue.y, size=size * 1.2, color=GOLD, align="right"
        )
        name.color, status.color, clue.audience = player.color, DIM, [player, self.impostor]
        return Card(box, box.add(name), box.add(status), box.add(clue), box.add(score))

    def take_clue(self, player: Player, clue: str) -> None:
        # Every word on the board is refused: refusing only the secret one would give it away.
        if clue.capitalize() in self.words:
            self.cards[player].status.text = "try again"
            warning = label("No words from the board!", 50, 29, 92, 3, GOLD)
            warning.audience, warning.announce = player, True
            self.after(3, self.field.add(warning).remove)
            return
        self.cards[player].clue.text, self.cards[player].status.text = clue, "ready"
        self.field.hide_for(player)
        self.play("blip")
        self.heard(player)

    def open_vote(self) -> None:
        self.field.remove()
        for player, card in self.cards.items():
            card.clue.text, card.clue.audience = card.clue.text or "(no clue)", None
            if player in self.players:
                card.status.text = ""
                card.box.fill, card.box.color = RAISED, EDGE
                card.box.on_click = partial(self.take_vote, player)
        prompt = "Who is the impostor? Pick their clue."
        self.phase(prompt, [*self.cards], self.settings.seconds, self.count_votes)

    def take_vote(self, suspect: Player, voter: Player, x: float, y: float) -> None:
        if voter in self.waiting and voter is not suspect:
            self.cards[voter].vote, self.cards[voter].status.text = suspect, "voted"
            # Not under the card, where its place would tell how many had voted that way before.
            points = self.cards[suspect].box.points
            self.table.add(Shape(points, radius=2, color=GOLD, border=7, audience=voter))
            self.play("blip")
            self.heard(voter)

    def count_votes(self) -> None:
        votes = Counter(card.vote for card in self.cards.values() if card.vote)
        for player, card in self.cards.items():
            card.box.on_click, card.box.fill, card.box.color = None, CARD, CARD
            card.status.text = {0: "", 1: "1 vote"}.get(votes[player], f"{votes[player]} votes")
            player.score += SPOT_POINTS * (card.vote is self.impostor)
        self.cards[self.impostor].box.fill = WINE
        name, against = self.impostor.name, votes.pop(self.impostor, 0)
        if against <= max(votes.values(), default=0):
            self.impostor.score += ESCAPE_POINTS
            self.reveal(f"{name} was the impostor, and got away!")
            return
        for word, tile in self.words.items():
            pick = Shape(tile.points, radius=2, color=GOLD, audience=self.impostor, label=word)
            tile.add(pick).on_click = partial(self.take_guess, word)
        self.play("gong")
        prompt = f"Caught! {name} gets one guess: pick the word."
        out_of_time = partial(self.reveal, f"{name} was caught, and made no guess")
        self.phase(prompt, [self.impostor], GUESS_SECONDS, out_of_time)

    def take_guess(self, word: str, player: Player, x: float, y: float) -> None:
        player.score += GUESS_POINTS * (word == self.word)
        ending = "but guessed the word!" if word == self.word else f"and wrongly guessed {word}"
        self.reveal(f"{player.name} was caught, {ending}")

    def reveal(self, outcome: str) -> None:
        self.field.remove()
        self.tell(None, "The secret word was", self.word, RAISED)
        for word, tile in self.words.items():
            tile.fill = RAISED if word == self.word else CARD
            for pick in tile.children[1:]:
                pick.remove()
        for player, card in self.cards.items():
            card.box.on_click, card.score.text = None, player.score
        self.play("fanfare")
        self.phase(outcome, [], REVEAL_SECONDS, self.deal)
