import pytest

from engine.catalog import Catalog
from engine.lobby import Person, commands
from engine.scene import Button, Label, SceneGame, Table, Text, WordList, is_right, phrase, plural
from engine.scene.driver import Driver
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.support.lobby import LobbyHarness


class Greeter(SceneGame):
    name = "greeter"

    def setup(self):
        self.pressed = []
        self.drawn = self.root.add(Text(phrase("Welcome"), 50, 50))
        self.news = Label()
        self.show(Button(phrase("Wave"), on_click=self.wave), self.news)

    def wave(self, player, value):
        self.pressed.append(value)
        waves = plural("once", "{count} times", len(self.pressed))
        self.news.text = phrase("{name} waved {often}", name=player.name, often=waves)


def test_a_test_and_the_game_itself_read_a_phrase_in_english():
    with Driver(Greeter) as driver:
        ann = driver.join("Ann")
        driver.start()
        ann.click("Wave")
        assert ann.texts == ["Welcome", "Wave", "Ann waved once"]
        ann.click("Wave")
        assert ann.sees("Ann waved 2 times")
        assert driver.game.news.text == "Ann waved 2 times"
        assert driver.game.pressed == ["Wave", "Wave"]
        assert type(driver.game.pressed[0]) is str


def test_a_phrase_compares_and_measures_as_its_english():
    made = phrase("Round {number}", number=2)
    assert (made, len(made), {"Round 2": True}[made]) == ("Round 2", 7, True)
    assert is_right("round 2", made)


def test_a_missing_value_or_a_count_that_is_no_whole_number_is_named():
    with pytest.raises(ValueError, match="needs a value for name"):
        phrase("{name} wins")
    with pytest.raises(TypeError, match=r"whole number, not 1\.5"):
        plural("One life", "{count} lives", 1.5)


class Cards(SceneGame):
    name = "cards"
    cards = Table(["Front", "Back"], {"Sets": [("The set {a}", "1")]}, translated=True)


def test_only_a_translated_tables_own_cells_with_letters_are_phrases():
    (own,) = Driver(Cards).game.cards
    (brought,) = Driver(Cards, cards=[("The set {a}", "1")]).game.cards
    assert own == brought
    assert [cell.isascii() for cell in (*own.values(), *brought.values())] == [False, *[True] * 3]
    assert list(Cards.cards.texts()) == ["The set {a}"]


class Words(SceneGame):
    name = "words"
    words = WordList({"English": "cat"}, by_language={"pt_BR": ("Português", "gato")})

    def on_start(self):
        self.show(self.words[0])


@pytest.mark.parametrize(
    ("language", "chosen", "word"),
    [("pt-br", {}, "gato"), ("de", {}, "cat"), ("pt-br", {"words": "English"}, "cat")],
)
def test_a_lobby_plays_the_set_in_its_language_unless_its_host_chose(language, chosen, word):
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(Words)))
    harness = LobbyHarness("words", catalog=catalog, **chosen)
    host = harness.enter("a", commands.Join(Person("Ana", "a", language=language)))
    harness.start()
    assert host.view.texts == [word]
    harness.restore()
    harness.step()
    assert host.view.texts == [word]


def test_a_language_needs_a_title_for_its_set():
    with pytest.raises(TypeError, match="titles and sets"):
        WordList({"English": "cat"}, by_language={"de": "Katze"})
