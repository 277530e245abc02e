import pytest

from engine.lobby import Person, commands
from engine.lobby.clock import MINUTE
from tests.support.lobby import HarnessClient, LobbyHarness
from tests.support.refusals import refused


def racing(**settings):
    """A private race in which nobody can finish early."""
    harness = LobbyHarness(orbCount=500, timeLimit=1800, **settings)
    ada, bob = harness.join("Ada"), harness.join("Bob")
    harness.start()
    return harness, ada, bob


def place(client, player=None):
    racer = client.view.players[player or client.id]
    return racer.x, racer.y


def test_ids_are_short_and_never_reused():
    harness = LobbyHarness()
    harness.join("Ada")
    ids = []
    for _ in range(3):
        ids.append((visitor := harness.join("Bob")).id)
        visitor.leave()
    assert ids == [2, 3, 4]


def test_a_name_is_held_in_any_case_or_form_even_while_its_owner_is_away():
    harness = LobbyHarness()
    harness.join("Zoë").drop()
    with refused("USERNAME_TAKEN"):
        harness.join("ZOE\u0308")


def test_an_account_in_a_second_tab_is_numbered():
    harness = LobbyHarness()
    names = [harness.join("x" * 20, account=True).member.name for _ in range(3)]
    assert names == ["x" * 20, "x" * 18 + " 2", "x" * 18 + " 3"]


def test_a_bot_gives_up_its_name_to_a_person():
    harness = LobbyHarness(public=True)
    ada = harness.join("Ada")
    wanted = [each["name"] for each in ada.players.values() if each.get("bot")][0]  # noqa: RUF015
    assert harness.join(wanted).member.name == wanted
    harness.run(0.1)
    assert [each["name"] for each in ada.players.values()].count(wanted) == 1


def test_guests_in_a_small_lobby_all_look_different():
    harness = LobbyHarness()
    assert len({harness.join(f"Player {n}").member.look for n in range(10)}) == 10


def test_the_seat_limit_holds_for_newcomers_and_for_spectators_who_sit():
    harness = LobbyHarness(maxPlayers=2)
    harness.join("Ada")
    harness.join("Bob").drop()
    spectator = harness.watch()
    with refused("LOBBY_FULL"):
        harness.join("Cy")
    with refused("LOBBY_FULL"):
        spectator.send(commands.Sit(Person("Cy")))


def test_a_spectator_takes_a_free_seat_under_the_same_id():
    harness, ada, _ = racing()
    spectator = harness.watch()
    assert spectator.id not in ada.players
    spectator.send(commands.Sit(Person("Cy")))
    harness.run(0.1)
    assert ada.players[spectator.id]["name"] == "Cy"
    assert spectator.id in ada.view.players
    assert ada.lobby["spectators"] == 0


def test_the_same_token_joins_once():
    harness = LobbyHarness()
    ada = harness.join("Ada")
    assert ada.send(commands.Join(Person("Ada"))).player == ada.id
    assert len(harness.core.roster.players) == 1


def test_a_dropped_player_stops_shows_as_away_and_comes_back_the_same():
    harness, ada, bob = racing()
    ada.steer(1, 0.3)
    harness.run(1)
    before = ada.view.players[ada.id]
    ada.drop()
    harness.skip(29.9)
    assert bob.players[ada.id]["away"]
    back = ada.resume()
    harness.run(1)
    assert back.id == ada.id
    assert back.view.players[ada.id] == before
    assert "away" not in bob.players[ada.id]


def test_a_second_socket_gets_the_player_standing_still():
    harness, ada, _ = racing()
    ada.steer(0.2, 0)
    harness.step()
    newer = ada.resume()
    before = place(newer)
    harness.run(1)
    assert place(newer) == before


def test_expiry_in_public_frees_seat_name_and_token_and_tells_the_others():
    harness, ada, bob = racing(maxPlayers=2, public=True)
    ada.drop()
    harness.skip(30)
    assert bob.heard("roster")[-1]["gone"] == [{"id": ada.id, "why": "left"}]
    assert ada.id not in bob.view.players
    with refused("PLAYER_GONE"):
        ada.resume()
    assert harness.join("Ada", identity="another").id != ada.id


def test_a_token_that_left_cannot_join_again_by_a_late_retry():
    _, ada, _ = racing()
    ada.leave()
    with refused("PLAYER_GONE"):
        ada.send(commands.Join(Person("Ada")))


def test_a_waiting_private_lobby_holds_a_seat_for_ten_minutes():
    harness = LobbyHarness()
    ada, bob, cy = (harness.join(name) for name in ("Ada", "Bob", "Cy"))
    bob.drop()
    cy.drop()
    harness.skip(599)
    bob.resume()
    harness.skip(1)
    assert ada.players.keys() == {ada.id, bob.id}


@pytest.mark.parametrize("drops", ["before", "during"])
def test_a_private_lobby_holds_a_seat_for_the_whole_match_and_ten_minutes_after(drops):
    harness = LobbyHarness(orbCount=500, timeLimit=700)
    ada, bob = harness.join("Ada"), harness.join("Bob")
    if drops == "before":
        bob.drop()
    harness.start()
    if drops == "during":
        bob.drop()
    harness.skip(700 + 599)
    assert (harness.scorecards[0].results[1].left, bob.id in ada.players) == (False, True)
    harness.skip(2)
    assert bob.id not in ada.players


def test_later_matches_do_not_hold_a_seat_for_ever():
    harness = LobbyHarness(orbCount=500, timeLimit=400)
    ada, bob = harness.join("Ada"), harness.join("Bob")
    bob.drop()
    held = []
    for _ in range(3):
        harness.apply(commands.Start())
        harness.skip(404)
        held.append(bob.id in ada.players)
    assert held == [True, True, False]


def test_a_match_that_everyone_is_away_from_closes_after_half_an_hour():
    harness = LobbyHarness("arena", bots=0, timeLimit=3600)
    ada = harness.join("Ada")
    harness.start()
    ada.drop()
    harness.core.now += 29 * MINUTE
    harness.skip(59)
    assert harness.core.phase == "ACTIVE"
    harness.skip(2)
    assert harness.core.phase == "ABANDONED"


@pytest.mark.parametrize("public", [False, True])
def test_whoever_comes_back_gets_their_own_seat_even_in_a_full_and_locked_lobby(public):
    harness, ada, bob = racing(maxPlayers=2, public=public)
    harness.apply(commands.Options(locked=True))
    harness.game.racers[bob.id].score = 7
    bob.drop()
    harness.skip(20)
    back = harness.join("Another name", identity="identity of Bob")
    harness.run(0.1)
    assert (back.id, back.view.players[bob.id].score) == (bob.id, 7)
    assert [(it["name"], it.get("away")) for it in ada.players.values()] == [
        ("Ada", None),
        ("Bob", None),
    ]
    with refused("DISPLACED"):
        bob.resume()


def test_a_second_tab_beside_a_live_one_is_its_own_player_and_each_name_finds_its_seat():
    harness = LobbyHarness()
    tabs = [harness.join(name, identity="one person") for name in ("Ada", "Bob")]
    for tab in tabs:
        tab.drop()
    assert [harness.join(name, identity="one person").id for name in ("Ada", "Cy")] == [1, 2]


def test_the_directory_is_told_who_could_come_back():
    harness, _, bob = racing()
    harness.watch().drop()
    assert harness.lobby.summary().absent == ""
    bob.drop()
    assert harness.lobby.summary().absent == "identity of Bob"


def test_a_join_that_is_withdrawn_frees_a_new_seat_and_keeps_an_old_one():
    harness, ada, bob = racing()
    bob.drop()
    for name in "Bob", "Cy":
        harness.join(name).send(commands.Withdraw())
    harness.clients.pop(bob.id)
    harness.run(0.1)
    assert [each["name"] for each in ada.players.values()] == ["Ada", "Bob"]


@pytest.mark.parametrize("by_watching", [False, True])
def test_someone_who_leaves_and_comes_back_has_one_row_and_their_score(by_watching):
    harness, ada, bob = racing()
    harness.game.racers[bob.id].score = 7
    bob.leave()
    if by_watching:
        spectator = harness.watch("Bob")
        del harness.clients[spectator.id]
        harness.enter(spectator.token, commands.Sit(Person("Bob", "identity of Bob")))
    else:
        harness.join("Bob")
    ada.send(commands.End())
    assert ada.lobby["results"]["standings"] == [
        {"id": bob.id, "name": "Bob", "score": 7, "place": 1, "won": True},
        {"id": ada.id, "name": "Ada", "score": 0, "place": 2},
    ]


def test_a_guest_who_signs_in_comes_back_to_their_seat_as_the_account():
    harness, ada, _ = racing()
    ada.drop()
    harness.apply(commands.UpdateProfile(["account", "identity of Ada"], "Ada L", 0, True, 1))
    back = harness.join("Ada L", identity="account", account=True)
    assert back.id == back.lobby["owner"] == ada.id


def test_an_account_that_disowned_its_guest_is_seated_in_their_place():
    harness = LobbyHarness(maxPlayers=1)
    guest = harness.join("Guest", browser="shared")
    guest.send(commands.Options(locked=True))
    guest.drop()
    account = harness.join("Ada", browser="shared", account=True)
    assert [(it["id"], it["name"]) for it in account.players.values()] == [(2, "Ada")]
    assert account.lobby["host"] == 2


def test_a_reload_stops_a_player_but_nobody_hears_of_it():
    harness, ada, bob = racing()
    ada.steer(1, 0)
    harness.step()
    before = place(bob, ada.id)
    bob.events.clear()
    ada.drop()
    harness.run(7.9)
    ada.resume()
    harness.run(1)
    assert (place(bob, ada.id), bob.heard("roster")) == (before, [])


def test_a_spectator_who_reloads_is_told_whom_they_follow():
    harness, _, bob = racing()
    spectator = harness.watch()
    spectator.send(commands.Follow(bob.id))
    spectator.drop()
    assert spectator.send(commands.Resume()).following == bob.id


def test_an_idle_player_in_public_is_warned_once_and_then_unseated():
    harness = LobbyHarness(public=True, bots=0, timeLimit=1800, orbCount=500)
    ada, bob = harness.join("Ada"), harness.join("Bob")
    harness.skip(181)
    bob.steer(0, 0)
    harness.skip(58)
    assert [notice["kind"] for notice in ada.heard("notice")] == ["idle"]
    assert ada.unseated is None
    harness.skip(2)
    assert (ada.unseated, bob.unseated) == ("IDLE", None)


def test_emotes_reach_everyone_at_most_once_a_second():
    harness, ada, bob = racing()
    for _ in range(30):
        ada.send(commands.Emote(6))
        harness.step()
    assert bob.heard("emote") == [{"type": "emote", "playerId": ada.id, "emote": 6}] * 2


def test_a_guest_changes_name_between_matches_only():
    harness = LobbyHarness()
    ada, bob = harness.join("Ada"), harness.join("Bob")
    with refused("USERNAME_TAKEN"):
        ada.send(commands.Rename(Person("BOB")))
    ada.send(commands.Rename(Person("ADA")))
    harness.start()
    assert bob.players[ada.id]["name"] == "ADA"
    with refused("GAME_NOT_ACTIVE"):
        ada.send(commands.Rename(Person("Cy")))


def test_a_large_lobby_gets_its_roster_changes_in_batches():
    harness = LobbyHarness(maxPlayers=250)
    first = harness.join("First")

    def join_unseen(name):
        member = harness.apply(commands.Join(Person(name)), name).player
        harness.clients[member] = HarnessClient(harness, member, name)

    for number in range(199):
        join_unseen(f"Early {number}")
    harness.run(1)
    first.events.clear()
    for number in range(20):
        join_unseen(f"Late {number}")
        harness.step()
    harness.run(0.25)
    assert len(first.players) == 220
    assert len(first.heard("roster")) <= 6


def test_nobody_is_numbered_for_a_name_that_another_only_had_while_names_were_generated():
    harness = LobbyHarness()
    ada, bob = harness.join("Ada"), harness.join("Bob")
    own = harness.core.roster.generated_name(bob.id)
    ada.send(commands.Rename(Person(own)))
    ada.send(commands.Options(generated_names=True))
    ada.send(commands.Options(generated_names=False))
    assert (ada.member.name, bob.member.name) == (own, "Bob")
