"""Chat: who may write, who reads each line, and what is kept."""

import random

import pytest

from engine.catalog import Catalog
from engine.lobby import Person
from engine.lobby.chat import LOBBY_RATE, PERSON_RATE, RECENT_LINES
from engine.lobby.commands import (
    Emote,
    End,
    HandOver,
    Kick,
    Mute,
    Options,
    Rename,
    Say,
    Silence,
    UpdateProfile,
    UpdateSite,
)
from engine.names import FORMER_PLAYER
from engine.refusals import Refusal
from engine.scene import Driver, SceneGame, Team
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


class Riddle(SceneGame):
    """Ann knows the answer, and whoever says it scores."""

    name = "riddle"
    teams = Team("Red"), Team("Blue")

    def on_start(self):
        self.chat.hold(self.players[0], self.screen)
        self.chat.on_line = self.read
        self.after(20, self.chat.release)

    def read(self, player, text, to_team):
        player.score += text == "egg"
        return text != "egg"


def party(mode="race", names=("Ann", "Bob", "Cy"), **how):
    catalog = Catalog()
    catalog.modes["riddle"] = scene_mode(LoadedGame(Riddle))
    harness = LobbyHarness(mode, catalog=catalog, **how)
    return harness, *(harness.join(name) for name in names)


def say(client, text, **how):
    client.send(Say(text, **how))
    client.harness.skip(2)


def read(client):
    return [(line["name"], line["text"]) for line in client.chat]


def status(client):
    return client.heard("chatStatus")[-1]


def test_a_line_reaches_players_and_spectators_and_is_there_after_a_reload_and_a_restart():
    harness, ann, bob, _ = party()
    watcher = harness.watch("")
    say(ann, "  <b>hi</b>\n\u202ethere ")
    say(watcher, "hello")
    (_, first), (generated, second) = read(bob)
    assert (first, second, bob.chat[1]["watching"]) == ("<b>hi</b> there", "hello", True)
    assert generated
    bob.drop()
    harness.restore()
    assert read(bob.resume()) == read(watcher) == read(ann) == read(bob)


def test_someone_who_waits_for_a_seat_writes_under_their_own_name_and_look():
    harness, ann, _ = party(names=("Ann", "Bob"), maxPlayers=2)
    cy = harness.join("Cy", wait=True)
    say(cy, "my turn next")
    assert cy.member.sits_out
    assert (read(ann), ann.chat[0]["look"]) == ([("Cy", "my turn next")], cy.member.look)


def test_only_recent_lines_are_kept():
    harness, ann, *_ = party()
    for number in range(RECENT_LINES + 5):
        say(ann, str(number))
    harness.restore()
    assert [text for _, text in read(harness.join("Di"))] == [str(5 + n) for n in range(40)]


@pytest.mark.parametrize("text", ["", "  ", "\u200b\u3164", "x" * 201])
def test_an_empty_or_long_line_is_refused(text):
    _, ann, *_ = party()
    with refused("BAD_MESSAGE"):
        ann.send(Say(text))


def test_a_blocked_word_reaches_nobody():
    def check(text):
        if "turnip" in text:
            raise Refusal("BLOCKED_WORD")

    harness, ann, bob, _ = party()
    harness.lobby.check_texts_with(check)
    with refused("BLOCKED_WORD"):
        ann.send(Say("tur\0nip"))
    say(ann, "swede")
    assert read(bob) == [("Ann", "swede")]


def test_a_persons_allowance_is_not_renewed_by_another_seat():
    harness, _, bob, _ = party()
    for _ in range(PERSON_RATE[0]):
        bob.send(Say("spam"))
    bob.leave()
    bob = harness.join("Bobby", identity="identity of Bob")
    with refused("RATE_LIMITED", "too fast"):
        bob.send(Say("spam"))
    harness.skip(1.5)
    bob.send(Say("sorry"))


def test_a_crowds_flood_is_capped_and_arrives_in_few_messages():
    harness, *crowd = party(names=[f"P{n}" for n in range(50)], maxPlayers=50)
    for _ in range(2 * harness.game.step_rate):
        for each in crowd:
            try:
                each.send(Say("flood"))
            except Refusal as refusal:
                assert refusal.reason == "RATE_LIMITED"  # noqa: PT017
        harness.step()
    assert LOBBY_RATE[0] <= len(crowd[0].chat) <= LOBBY_RATE[0] + 2 * 15
    assert len(crowd[0].heard("chat")) <= 22


@pytest.mark.parametrize("mode", ["arena-teams", "riddle"])
def test_a_teams_line_is_only_for_those_who_were_in_it(mode):
    harness, *people = party(mode, "ABCDEFG")
    watcher = harness.watch()
    say(people[0], "go left", team=True)
    mates = [each for each in people if each.member.team == people[0].member.team]
    assert 1 < len(mates) < len(people)
    harness.restore()
    for each in *people, watcher:
        each.drop()
        assert bool(each.chat) == bool(each.resume().chat) == (each in mates)
        assert status(each)["team"] == (each is not watcher)
    assert not harness.join("Late").chat


def test_there_is_no_team_to_write_to_in_a_game_without_teams():
    _, ann, *_ = party()
    with refused("BAD_MESSAGE", "not in a team"):
        ann.send(Say("psst", team=True))


def test_a_mute_is_ones_own_and_follows_a_person_who_rejoins():
    harness, ann, bob, cy = party()
    say(bob, "one")
    cy.send(Mute(bob.id))
    bob.leave()
    bob = harness.join("Robert", identity="identity of Bob")
    harness.restore()
    say(bob, "two")
    assert (read(cy), len(read(ann)), status(cy)["muted"]) == ([], 2, [bob.id])
    assert status(bob)["muted"] == bob.lobby["silenced"] == []
    cy.send(Mute(bob.id, muted=False))
    harness.show()
    assert read(cy) == read(ann)


def test_the_hosts_mute_hides_lines_and_outlasts_a_rejoin_a_sign_in_and_a_restart():
    harness, ann, bob, cy = party()
    say(bob, "rude")
    with refused("NOT_HOST"):
        cy.send(Silence(bob.id))
    ann.send(Silence(bob.id))
    bob.leave()
    harness.restore()
    bob = harness.join("Robert", identity="an account", browser="browser of identity of Bob")
    with refused("SILENCED"):
        bob.send(Say("again"))
    assert (read(bob), bob.lobby["silenced"]) == ([], [bob.id])
    ann.send(Silence(bob.id, silenced=False))
    say(bob, "sorry")
    assert read(cy)[-1] == ("Robert", "sorry")


@pytest.mark.parametrize(("command", "seen"), [(Mute, [0, 1, 1]), (Silence, [0, 1, 0])])
def test_a_mute_hides_emotes_too(command, seen):
    harness, ann, bob, cy = party()
    ann.send(command(bob.id))
    bob.send(Emote(5))
    harness.show()
    assert [len(each.heard("emote")) for each in (ann, bob, cy)] == seen


def test_someone_who_is_handed_the_lobby_can_write_again():
    _, ann, bob, cy = party()
    ann.send(Silence(bob.id))
    ann.send(HandOver(bob.id))
    say(bob, "thanks")
    assert (read(cy), bob.lobby["silenced"]) == ([("Bob", "thanks")], [])


def test_a_stand_in_cannot_unmute_themselves_mute_the_owner_or_turn_chat_on():
    harness, ann, bob, _ = party()
    ann.send(Silence(bob.id))
    ann.send(Options(chat=False))
    ann.drop()
    harness.run_until(lambda: bob.lobby["host"] == bob.id)
    with refused("SILENCED"):
        bob.send(Silence(bob.id, silenced=False))
    with refused("NOT_HOST"):
        bob.send(Options(chat=True))
    harness.apply(Silence(bob.id, silenced=False))
    with refused("NOT_HOST"):
        bob.send(Silence(ann.id))


@pytest.mark.parametrize(("option", "off"), [("chat", False), ("generated_names", True)])
def test_the_host_turns_chat_off_which_forgets_its_lines(option, off):
    harness, ann, bob, _ = party()
    say(bob, "my secret")
    ann.send(Options(**{option: off}))
    with refused("CHAT_OFF"):
        bob.send(Say("hello"))
    harness.show()
    assert not bob.lobby["chat"]
    assert b"my secret" not in harness.lobby.checkpoint()
    ann.send(Options(**{option: not off}))
    say(bob, "back")
    assert (ann.lobby["chat"], read(ann)) == (True, [("Bob", "back")])


def test_a_public_lobby_has_chat_only_while_an_admin_allows_it():
    harness, ann, bob, _ = party(public=True)
    with refused("CHAT_OFF"):
        ann.send(Say("hello"))
    assert (ann.lobby["chat"], ann.heard("chat"), ann.heard("chatStatus")) == (False, [], [])
    harness.apply(UpdateSite({}, maintenance=False, public_chat=True))
    say(ann, "hello")
    assert (bob.lobby["chat"], read(bob)) == (True, [("Ann", "hello")])
    harness.apply(UpdateSite({}, maintenance=False))
    with refused("CHAT_OFF"):
        ann.send(Say("hello"))


def test_no_earlier_name_lingers_and_a_deleted_players_lines_go():
    harness, ann, bob, cy = party(names=("Ann", "Bobbin", "Cyrus"))
    for each in ann, bob, cy:
        say(each, f"line {each.id}")
    ann.send(Rename(Person("Anna")))
    ann.send(Kick(bob.id))
    cy.leave()
    assert {"identity of Bobbin", "identity of Cyrus"} <= harness.lobby.identities()
    for identity, name in ("identity of Bobbin", "Otter"), ("identity of Cyrus", FORMER_PLAYER):
        harness.apply(UpdateProfile([identity], name, 0, False, revision=1, retracts=True))
    harness.skip(1)
    assert read(ann) == [("Anna", f"line {ann.id}"), ("Otter", f"line {bob.id}")]
    assert not any(each in harness.lobby.checkpoint() for each in (b"\xa6Bobbin", b"\xa5Cyrus"))


@pytest.mark.parametrize("mode", ["race", "riddle"])
def test_chat_is_in_no_replay(mode):
    harness, ann, bob, _ = party(mode)
    say(bob, "before")
    harness.start()
    say(bob, "during")
    harness.restore()
    ann.send(End())
    assert len(read(ann)) == 2
    assert harness.recorded()
    assert not any(each in harness.recorded() for each in (b"before", b"during", b"chat"))


def test_a_game_holds_chat_back_and_reads_it_also_after_a_restart():
    harness, ann, bob, cy = party("riddle")
    watcher = harness.watch()
    harness.start()
    say(bob, "egg")
    harness.restore()
    say(bob, "hen")
    for each in ann, watcher:
        with refused("CHAT_HELD"):
            each.send(Say("egg"))
    assert [status(each)["held"] for each in (ann, bob, watcher)] == [True, False, True]
    assert (read(cy), harness.game.simulation.players[bob.id].score) == ([("Bob", "hen")], 1)
    harness.skip(20)
    say(ann, "it was an egg")
    assert (status(ann)["held"], len(read(cy))) == (False, 2)


def test_the_end_of_a_match_lets_everyone_write():
    harness, ann, *_ = party("riddle")
    harness.start()
    ann.send(End())
    say(ann, "egg")
    assert (status(ann)["held"], read(ann)) == (False, [("Ann", "egg")])


def test_an_author_tests_all_that_in_the_driver():
    with Driver(Riddle) as driver:
        ann, bob = driver.join("Ann"), driver.join("Bob")
        driver.start()
        assert [ann.say("hen"), bob.say("hen"), bob.say("egg")] == [False, True, False]
        driver.restart()
        assert bob.player.score == 1
        driver.game.chat.hold()
        driver.game.chat.release(ann.player)
        assert [ann.say("hen"), bob.say("hen")] == [True, False]
        with pytest.raises(TypeError, match="held for players or"):
            driver.game.chat.hold([ann.player])


def test_a_games_own_attribute_called_chat_is_unaffected():
    class Old(SceneGame):
        name = "old"

        def setup(self):
            self.chat = ["its own"]

    with Driver(Old) as driver:
        assert driver.join("Ann").say("hi")
        assert driver.game.chat == ["its own"]


@pytest.mark.parametrize("seed", range(10))
def test_whoever_stayed_has_what_a_reload_would_show(seed):
    rng = random.Random(seed)
    harness, *people = party("riddle", "ABCDE")
    for number in range(35):
        who, other, on = rng.choice(people), rng.choice(people), rng.random() < 0.6
        choices = [
            *[Say(str(number), team=on)] * 4,
            Mute(other.id, on),
            Silence(other.id, on),
            Rename(Person(f"N{number}")),
        ]
        try:
            who.send(rng.choice(choices))
        except Refusal:
            continue
        harness.step(rng.choice([0, 0, 1, 20]))
    harness.skip(2)
    for each in people:
        each.drop()
        again = each.resume()
        assert (each.chat, status(each)) == (again.chat, status(again))
