"""The big screen and the host as audiences, in the driver and in a real lobby."""

import pytest

from engine.lobby import commands, hosting, timeouts
from engine.lobby.clock import SECOND
from engine.lobby.replay import Kind, read_replay
from engine.scene import Driver, Node, SceneGame, Text
from engine.scene.names import unmarked
from tests.engine.scene.blank import blank, started
from tests.engine.scene.test_lobby import playing
from tests.support.refusals import refused


class Party(SceneGame):
    name = "party"

    def setup(self):
        self.heard = []
        self.screen.on_change = lambda: self.note(f"screen {self.screen.present}")
        self.host.on_change = lambda: self.note(f"host {self.host.player}")
        for text, audience in ("all", None), ("question", self.screen), ("answer", self.host):
            node = self.root.add(Text(text, 9, 9, audience=audience))
            node.on_click = lambda who, x, y, text=text: self.note(f"{who} clicks {text}")
            node.on_hover = lambda who, over: self.note(f"{who} hovers {over}")
            node.on_input = lambda who, typed: self.note(f"{who} types {typed}")

    def note(self, line):
        self.heard.append(unmarked(line))


def heard(harness):
    game = harness.game.simulation.game
    said, game.heard[:] = list(game.heard), []
    return said


def second_screen(harness):
    screen = harness.watch("TV")
    screen.send(commands.Screen())
    harness.show()
    return screen


def click_all(client):
    for node in range(1, 6):
        client.act(do="click", node=node)


def test_spectators_get_the_screens_nodes_and_only_the_host_gets_the_hosts():
    with Driver(Party) as driver:
        ann, bob, spectator = driver.join("Ann"), driver.join("Bob"), driver.watch()
        driver.start()
        assert (ann.texts, bob.texts) == (["all", "answer"], ["all"])
        screen, other = driver.big_screen(), driver.big_screen(hosting=False)
        driver.restart()
        assert screen.texts == ["all", "question", "answer"]
        assert spectator.texts == other.texts == ["all", "question"]
        assert ann.texts == ["all"]
        driver.hand_over(bob)
        assert (screen.texts, bob.texts) == (["all", "question"], ["all", "answer"])


def test_a_callback_gets_a_seated_hosts_player_and_otherwise_the_role():
    with Driver(Party) as driver:
        ann = driver.join("Ann")
        driver.start()
        ann.click("answer")
        screen, other = driver.big_screen(), driver.big_screen(hosting=False)
        screen.click("question")
        screen.type("hello", into="answer")
        other.hover("question")
        other.leave()
        screen.leave()
        assert driver.game.heard == [
            "host <Player Ann>", "<Player Ann> clicks answer", "screen True", "host None",
            "<Host> clicks question", "<Host> types hello", "<Screen> hovers True",
            "<Screen> hovers False", "screen False", "host <Player Ann>",
        ]  # fmt: skip


def test_without_a_seat_only_what_was_meant_for_a_role_can_be_used():
    harness = playing(Party)
    host, _ = harness.watch("Teacher", hosting=True), harness.join("Ann")
    screen, spectator = second_screen(harness), harness.watch()
    harness.start()
    heard(harness)
    for client in host, screen, spectator:
        click_all(client)
    assert heard(harness) == [
        "<Host> clicks question", "<Host> clicks answer", "<Screen> clicks question",
    ]  # fmt: skip

    def marked():
        entries = host.view.entries.values()
        return sorted(each.node.text.text for each in entries if "seatless" in each.extras)

    assert marked() == ["answer", "question"]
    game = harness.game.simulation.game
    game.root.audience = game.screen
    harness.show()
    assert marked() == ["all", "answer", "question"]


def test_a_child_for_the_host_follows_a_parent_that_names_them_as_a_player():
    driver, game, ann, bob = started("Ann", "Bob")
    game.root.add(Node(audience=ann.player)).add(Text("both", 9, 9, audience=game.host))
    driver.flush()
    assert ann.sees("both")
    driver.hand_over(bob)
    assert ann.texts == bob.texts == []


def test_hiding_from_someone_holds_whichever_role_they_have():
    driver, game, ann, bob = started("Ann", "Bob")
    spectator = driver.watch()
    for text, audience, hidden in (
        ("not Ann", game.host, ann.player),
        ("no host", [ann.player, bob.player], game.host),
        ("no screen", None, game.screen),
        ("not Bob", game.screen, bob.player),
    ):
        node = game.root.add(Text(text, 9, 9, audience=audience))
        node.hide_for(hidden)
        node.show_for(99)
    driver.flush()
    assert (ann.texts, bob.texts) == (["no screen"], ["no host", "no screen"])
    assert (spectator.texts, driver.big_screen().texts) == ([], ["not Ann"])


def test_phones_stand_in_for_a_big_screen_only_while_there_is_none():
    driver, game, ann = started("Ann")
    game.root.add(Text("question", 9, 9, audience=game.screen.or_everyone))
    spectator = driver.watch()
    assert ann.texts == spectator.texts == ["question"]
    screen = driver.big_screen()
    assert (ann.texts, screen.texts, spectator.texts) == ([], ["question"], ["question"])
    screen.leave()
    assert ann.texts == ["question"]


def test_a_game_keeps_a_screen_and_a_host_of_its_own():
    def setup(game):
        game.screen, game.host = "menu", None

    with Driver(blank(setup=setup)) as driver:
        driver.join("Ann")
        driver.big_screen()
        driver.start()
        assert (driver.game.screen, driver.game.host) == ("menu", None)


def test_a_wrong_use_of_a_role_raises_on_its_line():
    _, game, _ = started("Ann")
    with pytest.raises(TypeError, match="no arguments"):
        game.host.on_change = lambda player: None
    with pytest.raises(AttributeError, match="Did you mean 'on_change'"):
        game.screen.onchange = print
    with pytest.raises(AttributeError, match="lobby chooses"):
        game.host.player = None


def test_a_reload_goes_unheard_but_a_closed_screen_is_missed_and_then_stood_in_for():
    harness = playing(Party)
    screen, ann = harness.watch("Teacher", hosting=True), harness.join("Ann")
    harness.start()
    assert heard(harness) == ["screen True", "host None"]
    screen.drop()
    harness.skip(2)
    screen = screen.resume()
    assert (heard(harness), screen.view.sees("answer")) == ([], True)
    screen.drop()
    harness.skip(timeouts.BRIEF / SECOND + 1)
    assert (heard(harness), ann.view.texts) == (["screen False"], ["all"])
    harness.skip(hosting.HOST_IDLE / SECOND - 10)
    ann.steer(0, 0)
    harness.skip(2)
    assert (heard(harness), ann.view.texts) == (["host <Player Ann>"], ["all", "answer"])
    screen = screen.resume()
    assert (ann.view.texts, screen.view.texts) == (["all"], ["all", "question", "answer"])


def test_roles_come_back_after_a_crash_and_the_replay_has_nothing_of_the_hosts():
    harness = playing(Party)
    screen, ann = harness.watch("Teacher", hosting=True), harness.join("Ann")
    harness.start()
    click_all(screen)
    screen.send(commands.HandOver(ann.id))
    harness.skip(1)
    before = list(harness.game.simulation.game.heard)
    harness.restore()
    assert harness.game.simulation.game.heard == before
    assert (screen.view.texts, ann.view.texts) == (["all", "question"], ["all", "answer"])
    assert screen.lobby["screens"] == [screen.id]
    ann.send(commands.End())

    def has(word):
        return any(word in each for each in replayed_texts(harness))

    assert (has("question"), has("answer")) == (True, False)


def replayed_texts(harness):
    view = harness.catalog.view("scene", harness.game.rules())
    for kind, _, data in read_replay(harness.replay()):
        if kind != Kind.TEXT:
            view.apply(data, kind == Kind.KEYFRAME)
            yield view.texts


def test_in_a_public_lobby_the_longest_seated_player_who_is_there_hosts():
    harness = playing(Party, public=True)
    ann, bob, cy = (harness.join(name) for name in ("Ann", "Bob", "Cy"))
    harness.start()
    assert [each.view.sees("answer") for each in (ann, bob, cy)] == [True, False, False]
    ann.leave()
    bob.drop()
    harness.skip(timeouts.BRIEF / SECOND + 1)
    assert cy.view.sees("answer")
    with refused("NOT_HOST"):
        cy.send(commands.End())
    with refused("BAD_MESSAGE"):
        second_screen(harness)
