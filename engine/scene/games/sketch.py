"""A drawing game. One player draws a secret word, and the others race to type it."""

from collections.abc import Callable, Collection
from typing import Annotated
from unicodedata import bidirectional

from engine.scene import (
    DRAWING_WORDS,
    Button,
    Canvas,
    Column,
    Countdown,
    Feed,
    Field,
    GridLayout,
    Label,
    Player,
    Row,
    SceneGame,
    Scoreboard,
    Settings,
    Title,
    WordList,
    about,
    graphemes,
    is_close,
    is_right,
    phrase,
)

GOLD, GREEN, GREY = "#ffcf4a", "#5fe0b0", "#aeb7e0"
CHOOSE_SECONDS, REVEAL_SECONDS, SCORES_SECONDS = 15, 4, 3
IDLE_SECONDS = 20  # that the others wait for an artist who has drawn nothing, or has dropped out
HURRY_SECONDS = 20  # left for the rest, once half have guessed
LEAST_POINTS, SPEED_POINTS = 100, 400
BURST, BURST_SECONDS = 5, 3  # a player's lines: enough for a person, and too few for a script

EVERYDAY = """
airplane, anchor, apple, arrow, backpack, balloon, banana, basket, bathtub, battery, beach, beard,
bed, bell, bench, bicycle, boat, bone, book, boot, bottle, bread, bridge, broom, bucket, burger,
bus, button, cactus, cake, camera, campfire, candle, car, carrot, castle, chair, cheese, cherry,
chimney, clock, cloud, comb, computer, cookie, corn, crown, cup, diamond, dice, door, drum, ear,
egg, envelope, eye, feather, fence, flag, flower, foot, fork, fountain, ghost, glasses, glove,
grapes, guitar, hammer, hat, heart, helicopter, helmet, hot dog, house, ice cream, igloo, island,
kettle, key, kite, ladder, lamp, leaf, lemon, light bulb, lighthouse, lightning, lollipop, magnet,
map, mirror, moon, mountain, mushroom, necklace, nest, nose, onion, pencil, piano, pillow,
pineapple, pirate, pizza, popcorn, pumpkin, pyramid, rain, rainbow, ring, river, robot, rocket,
ruler, sandwich, scarf, scissors, shoe, skateboard, skeleton, snowman, sock, spoon, stairs, star,
strawberry, submarine, suitcase, sun, sunflower, swing, sword, table, teapot, telephone, tent,
tooth, toothbrush, tractor, traffic light, train, tree, trophy, trumpet, umbrella, violin, volcano,
watermelon, wheel, windmill, window, witch
"""
ANIMALS = """
ant, bat, bear, bee, butterfly, camel, cat, caterpillar, chicken, cow, crab, crocodile, deer,
dinosaur, dog, dolphin, dragon, duck, eagle, elephant, fish, flamingo, fox, frog, giraffe, goat,
gorilla, hedgehog, horse, jellyfish, kangaroo, koala, lion, lobster, monkey, mosquito, mouse,
octopus, ostrich, owl, panda, parrot, peacock, penguin, pig, rabbit, scorpion, seahorse, shark,
sheep, snail, snake, spider, squirrel, starfish, swan, tiger, turtle, unicorn, walrus, whale, wolf,
worm, zebra
"""
HARDER = """
airport, alarm clock, alien, ambulance, angel, aquarium, archery, astronaut, avalanche, barbecue,
basketball, birthday, boomerang, bowling, boxing, calendar, chess, circus, clown, compass, cowboy,
dancing, dentist, desert, detective, diving, dream, earthquake, eclipse, explosion, factory, farm,
fireworks, fishing, footprint, golf, haircut, hammock, hospital, hourglass, iceberg, juggling,
jungle, knight, library, magician, maze, mermaid, microphone, microscope, ninja, painting,
parachute, picnic, planet, playground, prison, puppet, puzzle, roller coaster, sandcastle,
satellite, scarecrow, shadow, shipwreck, shower, skiing, skyscraper, sleeping, sneeze, snowball,
spider web, superhero, surfing, swimming, telescope, tennis, thermometer, tornado, trampoline,
treasure, tunnel, vampire, waterfall, wedding, wheelbarrow, whistle, wizard, zombie, zoo
"""


def clue_for(word: str, covered: Collection[int]) -> str:
    """Such as "_ c _   _ _ e _ _ (3, 5)". Blanks have no direction, so it is given the word's."""
    shown = "".join("_" if at in covered else each for at, each in enumerate(graphemes(word)))
    parts = [graphemes(part) for part in shown.split()]
    blanks = "\N{EM SPACE}".join("\N{NARROW NO-BREAK SPACE}".join(part) for part in parts)
    lengths = ",\N{NO-BREAK SPACE}".join(str(len(part)) for part in parts)
    is_backwards = any(bidirectional(each) in ("R", "AL") for each in word)
    direction = "\N{RIGHT-TO-LEFT MARK}" if is_backwards else "\N{LEFT-TO-RIGHT MARK}"
    return f"{direction}{blanks} ({lengths})"


class Sketch(SceneGame):
    name = "sketch"
    title = "Sketch"
    blurb = "Take turns to draw a secret word. The sooner you guess one, the more you score."
    how_to_play = "When it is your turn, pick a word and draw it. Otherwise, type your guesses."
    usual_minutes = 10
    cover = "assets/sketch.svg"
    author = "Orbgame"
    min_players, max_players = 2, 30
    words = WordList(
        {
            "English: a bit of everything": EVERYDAY + ANIMALS + HARDER,
            "English: everyday things": EVERYDAY,
            "English: animals": ANIMALS,
            "English: harder": HARDER,
        },
        by_language=DRAWING_WORDS,
        at_least=3,
        max_length=30,
    )

    class Settings(Settings):
        rounds: Annotated[int, about("Times that each player draws, if they fit.", 1, 10)] = 3
        drawings: Annotated[int, about("The most drawings in a match.", 2, 60)] = 12
        seconds: Annotated[int, about("Seconds to draw.", 30, 180)] = 80

    def setup(self) -> None:
        self.deck: list[str] = []  # the words that have not been drawn
        self.queue: list[Player] = []  # the artists to come
        self.turn = self.idle = 0
        self.artist: Player | None = None
        self.word = ""  # while it is being drawn
        self.points: dict[int, int] = {}  # by id, so that leaving and coming back wins nothing
        self.typed: dict[Player, list[float]] = {}
        self.clock, self.status = Countdown(0), Label(size="small")
        self.clue, self.secret = Label(size="large"), Label(size="large", color=GOLD, announce=True)
        skipped = phrase("The host skipped this drawing.")
        self.canvas = Canvas(grow=1.7, on_skip=lambda: self.reveal(skipped))
        self.choices, self.scores = GridLayout(), Scoreboard(top=3)
        self.feed = Feed(label=phrase("Guesses"))
        self.field = Field(phrase("Your guess"), on_input=self.take_guess, max_length=60)
        if not self.started:
            self.screen.show(Title(phrase("Sketch")), phrase("Draw on your phone, and guess fast."))
            return
        heading = Row(self.clock, Column(self.status, self.clue, self.secret, grow=1))
        side = Column(heading, self.choices, self.scores, self.feed, self.field)
        self.show(Row(self.canvas, side, stack=True, grow=1))
        self.canvas.hide()
        self.every(1, self.each_second)

    def on_start(self) -> None:
        self.wait(1, self.plan_turns)  # once "Go!" has gone

    def plan_turns(self) -> None:
        """Everyone draws as often as the rest. In a crowd, some are picked to draw once."""
        order = self.random.sample(self.players, len(self.players))
        rounds = min(self.settings.rounds, max(self.settings.drawings // len(order), 1))
        self.queue = (order * rounds)[: self.settings.drawings]
        self.next_turn()

    def on_join(self, player: Player) -> None:
        if not self.started:
            player.show(phrase("Try the pens while you wait."), Canvas(artist=player))
            return
        if self.turn and self.turn + len(self.queue) < self.settings.drawings:
            self.queue.append(player)
        self.set_audiences()

    def on_leave(self, player: Player) -> None:
        self.queue = [each for each in self.queue if each is not player]
        if self.started and len(self.players) < self.min_players:
            self.finish()
        elif player is self.artist:
            self.reveal(phrase("The artist has left."))

    def wait(self, seconds: float, then: Callable[[], None]) -> None:
        self.clock.seconds, self.clock.then = seconds, then

    def tell(self, news: str, color: str = GOLD, to: Player | None = None) -> None:
        self.feed.add(Label(news, color=color, audience=to))

    def set_audiences(self) -> None:
        knowing = [each for each in self.players if each is self.artist or each.id in self.points]
        guessing = [each for each in self.players if each not in knowing]
        self.secret.audience = knowing if self.artist else None
        self.clue.audience = [*guessing, self.screen] if self.artist else []
        self.field.audience = others = [each for each in self.players if each is not self.artist]
        self.choices.audience = self.artist if self.artist and not self.word else []
        # A phone with its keyboard up needs its room for the picture.
        self.status.audience = [self.screen] if self.artist and self.word else None
        self.scores.audience = [self.screen] if self.word else [*others, self.screen]

    def next_turn(self) -> None:
        if not self.queue:
            self.finish()
            return
        artist = self.artist = min(self.queue, key=lambda each: each.away)
        self.chat.hold()  # what is typed as a guess cannot give the word away
        self.queue.remove(artist)
        self.turn, self.idle, self.points = self.turn + 1, 0, {}
        if len(self.deck) < 3:
            self.deck = self.random.sample(self.words, len(self.words))
        offered, self.deck = self.deck[:3], self.deck[3:] + self.deck[:3]
        self.choices.clear()
        for word in offered:
            self.choices.add(Button(word, primary=True, on_click=self.begin_drawing))
        turns = self.turn + len(self.queue)
        self.status.text = phrase("Drawing {turn} of {turns}", turn=self.turn, turns=turns)
        self.clue.text = phrase("{name} is choosing", name=artist.name)
        self.secret.text = phrase("Choose a word")
        self.set_audiences()
        self.play("powerup", artist)
        self.wait(CHOOSE_SECONDS, lambda: self.begin_drawing(artist, offered[0]))

    def begin_drawing(self, artist: Player, word: str) -> None:
        self.word, self.began = word, self.time
        self.deck.remove(word)
        letters = [at for at, letter in enumerate(graphemes(word)) if letter not in " -'’."]
        self.covered = self.random.sample(letters, len(letters))
        news = phrase("{name} is drawing", name=artist.name)
        self.secret.text, self.status.text = word, news
        self.tell(news)
        self.canvas.clear()
        self.canvas.artist = artist
        self.canvas.show()
        self.show_clue()
        self.set_audiences()
        self.wait(self.settings.seconds, lambda: self.reveal(phrase("Time is up!")))

    def show_clue(self) -> None:
        """Up to a third of the letters are uncovered, one by one."""
        hints = int((len(self.covered) // 3 + 1) * self.time_used())
        self.clue.text = clue_for(self.word, self.covered[hints:])

    def time_used(self) -> float:
        return min((self.time - self.began) / int(self.settings.seconds), 0.99)

    def each_second(self) -> None:
        if not self.artist:
            return
        is_idle = self.artist.away or (self.word and not self.canvas.drawing)
        self.idle = self.idle + 1 if is_idle else 0
        if self.idle >= IDLE_SECONDS:
            self.reveal(phrase("The artist is not drawing."))
        elif self.word:
            self.show_clue()
            self.check_guessers()

    def take_guess(self, player: Player, text: str) -> None:
        recent = [at for at in self.typed.get(player, []) if at > self.time - BURST_SECONDS]
        self.typed[player] = [*recent[-BURST:], self.time]
        if len(recent) == BURST:
            self.tell(phrase("Not so fast! Wait a moment."), to=player)
        if len(recent) >= BURST:
            return
        if not self.word:
            self.feed.add(Label(text, player=player))
        elif player.id in self.points:
            self.feed.add(Label(text, player=player, color=GREY, audience=self.secret.audience))
        elif is_right(text, self.word):
            self.reward(player)
        elif is_close(text, self.word):
            self.tell(phrase("“{guess}” is close!", guess=text), to=player)
        else:
            self.feed.add(Label(text, player=player))

    def reward(self, player: Player) -> None:
        self.points[player.id] = LEAST_POINTS + round(SPEED_POINTS * (1 - self.time_used()))
        player.score += self.points[player.id]
        self.tell(phrase("{name} guessed the word!", name=player.name), GREEN)
        self.play("right")
        self.set_audiences()
        self.check_guessers()

    def check_guessers(self) -> None:
        waiting = [each for each in self.players if each is not self.artist and not each.away]
        waiting = [each for each in waiting if each.id not in self.points]
        if self.points and not waiting:
            self.reveal(phrase("Everyone guessed it!"))
        elif self.points and len(self.points) >= len(waiting) and self.clock.left > HURRY_SECONDS:
            self.clock.seconds = HURRY_SECONDS

    def reveal(self, why: str) -> None:
        """The artist gets the guessers' average, so that to draw is worth as much as to guess."""
        if not self.artist:
            return
        guessers = max(len(self.players) - 1, len(self.points))
        self.points[self.artist.id] = sum(self.points.values()) // guessers
        self.artist.score += self.points[self.artist.id]
        self.status.text, self.secret.text = why, self.word
        if self.word:
            self.tell(phrase("The word was “{word}”.", word=self.word))
            self.play("pop")
        self.artist = self.canvas.artist = None
        self.chat.release()
        self.set_audiences()
        self.word = ""
        self.wait(REVEAL_SECONDS, self.show_scores)

    def show_scores(self) -> None:
        self.canvas.hide()
        gains = {each: self.points.get(each.id) for each in self.players}
        self.scores.notes = {each: f"+{points}" for each, points in gains.items() if points}
        self.set_audiences()
        self.wait(SCORES_SECONDS, self.next_turn)
