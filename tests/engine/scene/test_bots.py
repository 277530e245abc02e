"""Bots as seats: when they come and go, what they can do, and how they count."""

from collections import Counter
from types import SimpleNamespace

import msgspec
import pytest

from engine.game import History
from engine.lobby import Lobby, commands
from engine.lobby.replay import with_names
from engine.lobby.roster import Roster, RosterState
from engine.scene import Bot, Button, Driver, Shape, Team, Text, ViewableGame
from engine.scene.declarations import BadDeclaration
from engine.scene.modes import scene_mode
from engine.scene.runtime.download import offered_rows
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.squish.encoding import wide
from lobbies.scenes.dumps import SignedPickler
from tests.engine.scene.blank import blank, started
from tests.engine.scene.test_lobby import playing
from tests.engine.scene.tug import Tug


def with_bots(bots=3, **members):
    return blank(**{"bots": bots, "on_bot_tick": lambda game, bot: None, **members})


def bots_in(client):
    return [number for number, each in client.players.items() if each.get("bot")]


def one_bot(**members):
    driver, game, ann = started("Ann", bots=1, on_bot_tick=lambda game, bot: None, **members)
    return driver, game, ann, game.players[1]


def test_a_lone_visitor_plays_a_game_for_four_and_comes_last_if_the_bots_score():
    def score(game, bot):
        bot.score += 1

    harness = playing(with_bots(min_players=4, on_bot_tick=score))
    ann = harness.join("Ann")
    assert (len(bots_in(ann)), ann.lobby["minPlayers"]) == (3, 1)
    harness.start()
    harness.run(1)
    harness.apply(commands.End())
    standings = ann.lobby["results"]["standings"]
    assert [(it.get("bot"), it["place"], it.get("won")) for it in standings] == [
        *[(True, 1, True)] * 3,
        (None, 4, None),
    ]


def test_the_weakest_bot_gives_way_to_a_late_joiner_and_another_replaces_a_leaver():
    sizes = []
    kind = with_bots(max_players=4, on_join=lambda game, player: sizes.append(len(game.players)))
    harness = playing(kind)
    ann = harness.join("Ann")
    harness.start()
    first, weakest, third = harness.game.simulation.bots
    first.score, weakest.score, third.score = 5, 1, 3
    bob = harness.join("Bob")
    assert bots_in(bob) == [first.id, third.id]
    bob.leave()
    harness.run(1)
    assert len(bots_in(ann)) == 3
    harness.join("Cy")
    harness.apply(commands.End())
    listed = [(it.score, it.left) for it in harness.scorecards[0].results if it.bot]
    assert (listed, max(sizes)) == ([(5, False), (3, False), (1, True)], 4)


def test_the_last_person_to_leave_is_still_placed_behind_the_bots():
    harness = playing(with_bots())
    ann = harness.join("Ann")
    harness.start()
    ann_player, *bots = harness.game.simulation.game.players
    ann_player.score = -1
    ann.leave()
    assert [each.place for each in harness.scorecards[0].results if not each.bot] == [len(bots) + 1]


@pytest.mark.parametrize(("chosen", "people", "bots"), [(7, 16, 7), (7, 20, 4), (0, 1, 0)])
def test_a_host_gets_as_many_bots_as_they_ask_for_while_there_is_room(chosen, people, bots):
    harness = playing(with_bots(max_players=24), bots=chosen)
    *_, last = [harness.join(f"Player {number}") for number in range(people)]
    assert (len(bots_in(last)), len(last.players)) == (bots, people + bots)


def test_without_its_bots_a_game_needs_its_people():
    assert playing(with_bots(min_players=3), bots=1).core.match.min_people == 2


def test_bots_take_turns_eight_at_a_time_at_their_own_rate():
    calls = []
    hooks = {"bot_tick_rate": 5, "on_bot_tick": lambda game, bot: calls.append(game.time)}
    driver = Driver(with_bots(20, max_players=21, **hooks))
    driver.join("Ann")
    driver.advance(1)
    assert sorted(Counter(calls).values()) == [4] * 5 + [8] * 10


def test_a_bot_steers_no_faster_than_a_person():
    _, _, ann, bot = one_bot(steered=True)
    for direction in (30, 40), (0.3333, 0), (float("nan"), 1):
        ann.steer(*direction)
        bot.steer(*direction)
        assert bot.direction == pytest.approx(ann.player.direction, abs=0.01)


def test_a_bots_keys_and_pointer_reach_the_same_callbacks_as_a_persons():
    heard = {False: [], True: []}
    hooks = ("on_key_down", "on_key_up", "on_pointer_down", "on_pointer_move", "on_pointer_up")
    _, _, ann, bot = one_bot(
        **{
            hook: lambda game, who, *rest, hook=hook: heard[who.bot].append((hook, *rest))
            for hook in hooks
        }
    )
    for each in ann, bot:
        each.hold("KeyA")
        each.hold("KeyA")
        each.press("Space")
        each.release("KeyA")
        each.release("KeyB")
        each.point(10.004, 200, down=True)
        each.point(30, 40)
    assert heard[True] == heard[False]
    assert len(heard[True]) == 8
    with pytest.raises(ValueError, match="Did you mean 'Space'"):
        bot.press("space")


def test_a_bot_uses_only_nodes_that_it_is_sent_and_its_text_is_cleaned():
    _, game, ann, bot = one_bot()
    heard = []
    handlers = {"on_click": lambda *it: heard.append(it), "on_input": lambda *it: heard.append(it)}
    node = game.root.add(Shape.rect(0, 0, 10, 10, audience=ann.player, max_length=5, **handlers))
    for change in (lambda: None), (lambda: node.show_for(bot)), node.remove:
        change()
        bot.click(node, at=(50, 5))
        bot.type(" a \n b c d", into=node)
    assert heard == [(bot, 10, 5), (bot, "a b c")]


def test_a_bot_cannot_click_what_its_camera_does_not_show():
    _, game, _, bot = one_bot(base=ViewableGame)
    clicks = []
    far = game.world.add(Shape.circle(250, 250, 5, on_click=lambda *it: clicks.append(it)))
    bot.click(far)
    bot.camera.look_at(250, 250)
    bot.click(far)
    assert clicks == [(bot, 250, 250)]


def test_a_bot_that_has_given_way_does_nothing():
    pressed = []
    driver, _, _, bot = one_bot(on_key_down=lambda game, player, key: pressed.append(key))
    driver.join("Bob")
    bot.press("Space")
    assert pressed == []


@pytest.mark.parametrize("through", ["the log", "a dump"])
def test_a_match_with_bots_and_teams_is_restored_and_logs_nothing_for_them(through):
    def play(through):
        harness = playing(Tug)
        harness.catalog.add(scene_mode(LoadedGame(Tug, pickler=SignedPickler(Tug))))
        harness.core.next_match()
        ann = harness.join("Ann")
        harness.restore()
        harness.start()
        harness.join("Bob").leave()
        ann.act(do="click", node=harness.game.simulation.game.rope.id)
        log = harness.lobby.take_log()
        harness.run(2)
        assert harness.lobby.take_log() is None
        if through != "nothing":
            dumped = through == "a dump"
            history = History(harness.lobby.dump().data) if dumped else History(None, [log.data])
            lobby = harness.lobby
            harness.lobby = Lobby.restore(lobby.checkpoint(), lobby.now, harness.catalog, history)
        harness.join("Cy")
        harness.run_until(lambda: harness.scorecards)
        assert all(isinstance(each, Bot) for each in harness.game.simulation.bots)
        return harness.scorecards, ann.players

    assert play(through) == play("nothing")


def test_a_bots_name_in_a_text_stays_in_the_replay_and_never_puts_it_at_risk():
    def on_start(game):
        bot = game.players[1]
        game.root.add(Text(f"{bot.name.upper()} wins", 50, 50))
        game.root.add(Text(", ".join([bot.name, "and more"]), 50, 60))

    harness = playing(with_bots(1, on_start=on_start))
    ann = harness.join("Ann")
    harness.start()
    harness.apply(commands.End())
    (bot,) = bots_in(ann)
    served = with_names(harness.recorded(), {ann.id: "Ann"}, harness.catalog)
    assert wide(f"{ann.players[bot]['name'].upper()} wins") in served
    assert harness.replay_chunks[-1].loose_seats == []


def test_a_download_holds_a_bots_name_since_no_result_can_give_it_later():
    driver, game, _, bot = one_bot()
    game.offer_csv(lambda: [[bot]])
    assert msgspec.msgpack.decode(offered_rows(driver.match.simulation, "")) == [[bot.name]]


def test_a_bot_answers_with_a_layouts_button_unless_it_is_disabled():
    _, game, _, bot = one_bot()
    answers = []
    button = game.show(Button("Paris", on_click=lambda *it: answers.append(it)))
    bot.click(button)
    button.disabled = True
    bot.click(button)
    assert answers == [(bot, "Paris")]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"on_bot_tick": lambda game, bot: None}, "Say how many bots"),
        ({"bots": 8, "on_bot_tick": lambda game, bot: None}, "from 0 to 7"),
        ({"bots": 1, "on_bot_tick": lambda game: None}, r"must take \(self, bot\)"),
        ({"bots": 1, "on_bot_tick": lambda game, bot: None, "bot_tick_rate": 0}, "above 0"),
        ({"teams": (Team("Red"),)}, "2 to 12 of Team"),
        ({"teams": (Team("Red"), Team("Red"))}, "its own name"),
        ({"teams": (Team("Red"), Team("Tan"), "Blue")}, "2 to 12 of Team"),
        ({"team": (Team("Red"), Team("Blue"))}, "Did you mean 'teams'"),
    ],
)
def test_a_wrong_declaration_is_named(members, message):
    with pytest.raises(BadDeclaration, match=message):
        Driver(blank(**members))


def test_a_game_that_uses_these_names_for_itself_plays_as_it_did():
    def on_join(game, player):
        assert not hasattr(player, "team")
        player.team, player.bot, player.record, player.saved = "red", "yes", 3, {"at": player}

    own = {"bots": 7, "teams": ["red", "blue"], "leaderboards": {}, "author": SimpleNamespace()}
    driver, game, ann = started("Ann", on_join=on_join, **own)
    game.finish()
    assert (game.players, game.teams) == ((ann.player,), ["red", "blue"])
    assert (ann.player.team, ann.player.saved) == ("red", {"at": ann.player})
    assert [(each.team, each.saved) for each in driver.results] == [(0, None)]


def test_a_bot_whose_name_is_taken_gets_another_and_not_a_number():
    roster = Roster(RosterState(), seed=1)
    first = roster.add_bot()
    roster.state.next_id = first.id  # so that the same name is drawn
    assert not roster.add_bot().name.startswith(first.name)
