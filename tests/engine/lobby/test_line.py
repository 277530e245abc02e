from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from engine.lobby import Person, commands
from engine.lobby.line import MAX_SITTING_OUT
from engine.refusals import Refusal
from engine.scene import Button, SceneGame
from engine.scene.runtime.frame_format import CLICK
from tests.engine.lobby.group import finish, game, group, in_line, play, points, seated
from tests.engine.scene.test_lobby import playing
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def test_a_full_private_lobby_has_a_line_for_those_who_ask_to_wait():
    harness, people = group(5)
    assert seated(harness) == ["P0", "P1", "P2"]
    assert in_line(people[4]) == ["P3", "P4"]
    assert people[4].lobby["watchers"] == []
    with refused("LOBBY_FULL"):
        harness.join("An old program")
    with refused("USERNAME_TAKEN"):
        harness.join("p4", wait=True)
    harness.apply(commands.Options(locked=True))
    with refused("LOBBY_LOCKED"):
        harness.join("Late", wait=True)


def test_a_public_lobby_has_no_line():
    harness = LobbyHarness(public=True, maxPlayers=1)
    ada = harness.join("Ada")
    with refused("LOBBY_FULL"):
        harness.join("Bob", wait=True)
    with refused("BAD_MESSAGE"):
        ada.send(commands.Pass())


def test_the_line_has_a_limit():
    harness, _ = group(3)
    for number in range(MAX_SITTING_OUT):
        harness.apply(commands.Join(Person(f"W{number}", f"w{number}"), wait=True), f"w{number}")
    with refused("LOBBY_FULL"):
        harness.join("One more", wait=True)


def test_a_spectator_joins_the_line_under_a_name():
    harness, people = group(4)
    eve = harness.watch()
    with refused("LOBBY_FULL"):
        eve.send(commands.Sit(Person("Eve", "eve")))
    assert eve.send(commands.Sit(Person("Eve", "eve"), wait=True)).sits_out
    harness.skip(1)
    assert in_line(people[0]) == ["P3", "Eve"]


@pytest.mark.parametrize("seed", range(3))
def test_nobody_plays_twice_before_everyone_has_played_once_whatever_the_games_sizes(seed):
    harness, people = group(30, "race", maxPlayers=30)
    rng, played = Random(seed), Counter(dict.fromkeys((each.id for each in people), 0))
    for _ in range(12):
        seats = rng.choice([2, 8, 12, 29])
        people[0].send(commands.Configure(game("race", maxPlayers=seats, bots=0)))
        if rng.random() < 0.5:
            harness.restore()
        people[0].send(commands.Start())
        harness.skip(4)
        people[0].send(commands.End())
        played.update(each.player for each in harness.scorecards[-1].results)
        assert len(harness.scorecards[-1].results) == seats
        assert max(played.values()) - min(played.values()) <= 1
    assert not any(each.unseated for each in people)


def test_250_go_on_to_a_small_game_and_a_larger_one_seats_as_many_as_a_host_could_choose():
    harness, (host,) = group(1, "race", maxPlayers=250)
    for number in range(249):
        harness.apply(commands.Join(Person(f"W{number}", f"w{number}")), f"w{number}")
    host.send(commands.Configure(game("sides")))
    harness.show()
    assert (len(host.players), len(in_line(host))) == (8, 242)
    host.send(commands.Configure(game("race", bots=0)))
    harness.show()
    assert (len(host.players), len(in_line(host))) == (100, 150)


def test_playing_again_adds_no_seats():
    harness, _ = group(12, "race")
    harness.start()
    harness.apply(commands.End())
    harness.apply(commands.Continue())
    assert len(seated(harness)) == 10


def test_each_who_moves_is_told_with_every_keyframe():
    harness, people = group(4)
    play(harness)
    harness.apply(commands.Continue())
    told = harness.lobby.step().snapshots[-1].memberships
    assert {it.name: it.watching for it in told.values()} == {"P2": True, "P3": False}
    people[2].send(commands.Resync())
    assert harness.lobby.step().snapshots[-1].memberships[people[2].id].sits_out


def test_someone_who_is_away_is_passed_over_and_keeps_their_place():
    harness, people = group(7)
    harness.start()
    people[3].drop()
    harness.skip(20)
    finish(harness)
    harness.skip(30 * 60)
    harness.start()
    assert seated(harness) == ["P4", "P5", "P6"]
    harness.restore()
    back = harness.join("Another name", identity="identity of P3")
    assert back.id == people[3].id
    assert in_line(back) == ["P3", "P0", "P1", "P2"]
    assert points(back)["P3"] == 1  # for the first match. The second was their turn
    finish(harness)
    assert (points(back)["P3"], points(back)["P0"]) == (1, 2)


def test_in_the_waiting_room_a_seat_is_lent_while_its_player_is_away():
    harness, people = group(4)
    people[1].drop()
    harness.skip(5)
    assert seated(harness) == ["P0", "P1", "P2"]  # it may be a reload
    harness.skip(5)
    assert seated(harness) == ["P0", "P2", "P3"]
    people[1].resume()
    harness.step()
    assert seated(harness) == ["P0", "P1", "P2"]


def test_nobody_who_is_here_loses_their_seat_in_the_countdown():
    harness, people = group(4)
    people[1].drop()
    harness.skip(10)
    harness.apply(commands.Start())
    people[1].resume()
    harness.start()
    assert seated(harness) == ["P0", "P2", "P3"]


def test_a_seat_that_comes_free_in_a_match_costs_its_taker_neither_turn_nor_points():
    harness, people = group(7)
    harness.start()
    people[2].leave()
    assert seated(harness) == ["P0", "P1", "P3"]
    finish(harness, people[0], people[1])
    assert points(people[0]) == {
        "P0": 4, "P1": 3, "P2": 1, "P3": 2, "P4": 2, "P5": 2, "P6": 2
    }  # fmt: skip
    harness.start()
    assert seated(harness) == ["P3", "P4", "P5"]


def test_those_in_line_get_the_average_but_not_a_latecomer_or_someone_who_only_watches():
    harness, people = group(5)
    people[4].send(commands.Pass())
    harness.start()
    harness.join("Late", wait=True)
    finish(harness, *people[:3])
    assert points(people[0]) == {"P0": 3, "P1": 2, "P2": 1, "P3": 2}
    harness.start()
    assert seated(harness) == ["Late", "P0", "P3"]


def test_someone_who_only_watches_plays_their_match_out_and_can_take_turns_again():
    harness, people = group(4)
    harness.start()
    people[0].send(commands.Pass())
    harness.skip(1)
    assert people[1].players[people[0].id]["passes"]
    finish(harness)
    play(harness)
    assert [each["name"] for each in people[1].lobby["passing"]] == ["P0"]
    assert seated(harness) == ["P1", "P2", "P3"]
    people[0].send(commands.Pass(passing=False))
    harness.show()
    assert in_line(people[0]) == ["P0"]


def test_a_lone_host_who_only_watches_keeps_the_lobby_open():
    harness, (host,) = group(1, "race")
    host.send(commands.Pass())
    harness.skip(60)
    assert not harness.lobby.closed
    with refused("NOT_ENOUGH_PLAYERS"):
        host.send(commands.Start())


class Hosted(SceneGame):
    name = "hosted"
    max_players = 1

    def setup(self):
        self.host.show(Button("Next", on_click=lambda *_: self.finish()))


def test_a_host_keeps_the_games_controls_on_the_way_to_and_from_a_seat():
    harness = playing(Hosted)
    host, bob = harness.join("Host"), harness.join("Bob", wait=True)
    host.send(commands.Pass())
    harness.step()
    assert (host.view.sees("Next"), bob.view.sees("Next")) == (True, False)
    harness.start()
    host.send(commands.Pass(passing=False))
    bob.leave()
    harness.step()
    assert (seated(harness), host.view.sees("Next")) == (["Host"], True)


def test_a_host_who_sits_out_is_no_big_screen_and_never_idle_and_has_the_games_controls():
    harness = playing(Hosted)
    host, bob = harness.join("Host"), harness.join("Bob", wait=True)
    play(harness)
    harness.start()
    harness.skip(300)
    assert seated(harness) == ["Bob"]
    assert (bob.lobby["host"], bob.lobby["screens"]) == (host.id, [])
    assert not bob.view.sees("Next")
    (button,) = (number for number, it in host.view.entries.items() if it.flags & CLICK)
    host.act(do="click", node=button)
    harness.skip(2)
    assert (bob.lobby["phase"], bob.lobby["host"]) == ("FINISHED", host.id)


def test_those_who_sit_out_can_be_renamed_and_kicked_and_have_a_way_back_on_the_home_page():
    harness, people = group(5)
    people[3].send(commands.Rename(Person("Dee")))
    with refused("USERNAME_TAKEN"):
        people[0].send(commands.Rename(Person("dee")))
    people[0].send(commands.Kick(people[4].id))
    people[3].drop()
    harness.skip(1)
    assert in_line(people[0]) == ["Dee"]
    assert harness.lobby.summary().absent == "identity of P3"
    assert not harness.lobby.people()[people[3].id][1]  # so switching guest play off removes them


@pytest.mark.parametrize("seed", range(6))
def test_any_evening_keeps_seats_teams_and_every_view_right(seed):
    harness, _ = group(6)
    rng, core, dropped = Random(seed), harness.core, []

    def any_game():
        mode = rng.choice(["trio", "sides", "tug", "race", "arena-teams"])
        return game(mode, maxPlayers=rng.randint(2, 5))

    def happen(client):
        other = rng.choice(list(core.roster.participants))
        sent = [
            commands.Pass(rng.random() < 0.4), commands.Pick(rng.randint(1, 3)),
            commands.Vote(rng.randint(0, 1)), commands.Follow(other),
        ]  # fmt: skip
        ordered = [
            commands.Start(), commands.Start(), commands.End(), commands.Continue(),
            commands.Shuffle(), commands.Crown(), commands.HandOver(other),
            commands.Configure(any_game()),
            commands.Queue([any_game() for _ in range(rng.randint(1, 2))]),
        ]  # fmt: skip
        match rng.randrange(8):
            case 0 if len(harness.clients) > 2:
                client.drop()
                dropped.append(client)
            case 1 if dropped:
                dropped.pop(0).resume()
            case 2:
                harness.join(f"N{core.roster.state.next_id}", wait=True)
                client.leave()
            case 3 | 4:
                client.send(rng.choice(sent))
            case _:
                harness.apply(rng.choice(ordered))

    for _ in range(120):
        with suppress(Refusal):
            happen(rng.choice(list(harness.clients.values())))
        harness.show()
        harness.skip(rng.choice([0.2, 0.2, 3.5]))
        players, teams = core.roster.players, core.match.team_count
        assert len(players) <= core.match.settings.max_players
        if core.phase == "ACTIVE":
            played = {each.player: each.team for each in harness.game.scores()}
            assert all(played[number] == each.team <= teams for number, each in players.items())
            assert all(each.team for each in players.values()) or not teams
        assert not any(each.team for each in core.roster.spectators.values())
        harness.skip(0.1)
        for client in harness.clients.values():
            assert {n for n, it in client.players.items() if not it.get("bot")} == set(players)
