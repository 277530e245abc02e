from engine import seating
from engine.roster import Person
from tests.support.refusals import refused
from tests.support.table import Table


def racing(**settings):
    """A private race in which nobody can finish early."""
    table = Table(orbCount=500, timeLimit=1800, **settings)
    ada, bob = table.join("Ada"), table.join("Bob")
    table.start()
    return table, ada, bob


def place(screen, player=None):
    racer = screen.view.players[player or screen.id]
    return racer.x, racer.y


def test_ids_are_short_and_never_reused():
    table = Table()
    table.join("Ada")
    ids = []
    for _ in range(3):
        ids.append((visitor := table.join("Bob")).id)
        visitor.leave()
    assert ids == [2, 3, 4]


def test_a_name_is_held_in_any_case_or_form_even_while_its_owner_is_away():
    table = Table()
    table.join("Zoë").drop()
    with refused("USERNAME_TAKEN"):
        table.join("ZOE\u0308")


def test_an_account_in_a_second_tab_is_numbered():
    table = Table()
    names = [table.join("x" * 20, account=True).member.name for _ in range(3)]
    assert names == ["x" * 20, "x" * 18 + " 2", "x" * 18 + " 3"]


def test_a_bot_gives_up_its_name_to_a_person():
    table = Table(public=True)
    ada = table.join("Ada")
    wanted = [each["name"] for each in ada.players.values() if each.get("bot")][0]  # noqa: RUF015
    assert table.join(wanted).member.name == wanted
    table.run(0.1)
    assert [each["name"] for each in ada.players.values()].count(wanted) == 1


def test_guests_in_a_small_lobby_all_look_different():
    table = Table()
    assert len({table.join(f"Player {n}").member.look for n in range(10)}) == 10


def test_the_seat_limit_holds_at_the_door_and_for_spectators_who_sit():
    table = Table(maxPlayers=2)
    table.join("Ada")
    table.join("Bob").drop()
    watcher = table.watch()
    with refused("LOBBY_FULL"):
        table.join("Cy")
    with refused("LOBBY_FULL"):
        seating.sit(table.lobby, watcher.member, Person("Cy"))


def test_a_spectator_takes_a_free_seat_under_the_same_id():
    table, ada, _ = racing()
    watcher = table.watch()
    assert watcher.id not in ada.players
    seating.sit(table.lobby, watcher.member, Person("Cy"))
    table.run(0.1)
    assert ada.players[watcher.id]["name"] == "Cy"
    assert watcher.id in ada.view.players
    assert ada.lobby["spectators"] == 0


def test_the_same_token_joins_once():
    table = Table()
    ada = table.join("Ada")
    assert seating.join(table.lobby, Person("Ada"), ada.token) is ada.member
    assert len(table.lobby.roster.players) == 1


def test_a_dropped_player_stops_shows_as_away_and_comes_back_the_same():
    table, ada, bob = racing()
    ada.steer(1, 0.3)
    table.run(1)
    before = ada.view.players[ada.id]
    ada.drop()
    table.skip(29.9)
    assert bob.players[ada.id]["away"]
    back = ada.resume()
    table.run(1)
    assert back.id == ada.id
    assert back.view.players[ada.id] == before
    assert "away" not in bob.players[ada.id]


def test_a_second_socket_gets_the_player_standing_still():
    table, ada, _ = racing()
    ada.steer(0.2, 0)
    table.step()
    newer = ada.resume()
    before = place(newer)
    table.run(1)
    assert place(newer) == before


def test_expiry_frees_seat_name_and_token_and_tells_the_others():
    table, ada, bob = racing(maxPlayers=2)
    ada.drop()
    table.skip(30)
    assert bob.heard("roster")[-1]["gone"] == [{"id": ada.id, "why": "left"}]
    assert ada.id not in bob.view.players
    with refused("PLAYER_GONE"):
        ada.resume()
    assert table.join("Ada").id != ada.id


def test_a_token_that_left_cannot_join_again_by_a_late_retry():
    table, ada, _ = racing()
    ada.leave()
    with refused("PLAYER_GONE"):
        seating.join(table.lobby, Person("Ada"), ada.token)


def test_a_waiting_private_lobby_holds_a_seat_for_ten_minutes():
    table = Table()
    ada, bob, cy = (table.join(name) for name in ("Ada", "Bob", "Cy"))
    bob.drop()
    cy.drop()
    table.skip(599)
    bob.resume()
    table.skip(1)
    assert ada.players.keys() == {ada.id, bob.id}


def test_a_locked_phone_gets_the_usual_grace_from_the_start_of_the_match():
    table = Table()
    ada, bob = table.join("Ada"), table.join("Bob")
    bob.drop()
    table.skip(120)
    table.start()
    table.skip(29)
    assert bob.id in ada.players
    table.skip(1)
    assert bob.id not in ada.players


def test_an_idle_player_in_public_is_warned_once_and_then_unseated():
    table = Table(public=True, bots=0, timeLimit=1800, orbCount=500)
    ada, bob = table.join("Ada"), table.join("Bob")
    table.skip(181)
    bob.steer(0, 0)
    table.skip(58)
    assert [notice["kind"] for notice in ada.heard("notice")] == ["idle"]
    assert ada.unseated is None
    table.skip(2)
    assert (ada.unseated, bob.unseated) == ("IDLE", None)


def test_emotes_reach_everyone_at_most_once_a_second():
    table, ada, bob = racing()
    for _ in range(30):
        seating.emote(table.lobby, ada.member, 6)
        table.step()
    assert bob.heard("emote") == [{"type": "emote", "playerId": ada.id, "emote": 6}] * 2


def test_a_guest_changes_name_between_matches_only():
    table = Table()
    ada, bob = table.join("Ada"), table.join("Bob")
    with refused("USERNAME_TAKEN"):
        seating.change_name(table.lobby, ada.member, "BOB")
    seating.change_name(table.lobby, ada.member, "ADA")
    table.start()
    assert bob.players[ada.id]["name"] == "ADA"
    with refused("GAME_NOT_ACTIVE"):
        seating.change_name(table.lobby, ada.member, "Cy")


def test_a_large_lobby_gets_its_roster_news_in_rounds():
    table = Table(maxPlayers=250)
    first = table.join("First")
    for number in range(199):
        seating.join(table.lobby, Person(f"Early {number}"), f"early {number}")
        table.screens[number + 2] = type(first)(table, table.lobby.roster.members[number + 2])
    table.run(1)
    first.events.clear()
    for number in range(20):
        seating.join(table.lobby, Person(f"Late {number}"), f"late {number}")
        table.step()
    table.run(0.25)
    assert len(first.players) == 220
    assert len(first.heard("roster")) <= 6
