"""Boards, stats, profiles and match pages, as each kind of reader sees them."""

import random
import re

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.apps import site_catalog
from accounts.models import Ban, Player, Result, User
from accounts.results import boards
from accounts.results.storing import store
from accounts.views import short_cache
from tests.accounts.factories import (
    BOT,
    Person,
    board,
    guest,
    life,
    listed,
    member,
    play,
    scorecard,
    staff,
    superuser,
    totals,
)

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("players", [1, 5, 6, 23])
def test_everyones_pinned_rank_agrees_with_the_list_through_ties_and_pages(players, monkeypatch):
    monkeypatch.setattr(boards, "PAGE_SIZE", 5)
    rng, race = random.Random(players), site_catalog().mode("race")
    orbs = {f"p{n}": rng.randrange(4) for n in range(players)}
    store([scorecard(seat) for seat in orbs.items()])
    last = boards.page(race, "orbs", "all", 1, None).last
    pages = [boards.page(race, "orbs", "all", number + 1, None) for number in range(last)]
    rows = [row for page in pages for row in page.rows]

    assert [row.total.orbs for row in rows] == sorted(orbs.values(), reverse=True)
    assert {row.total.player.name for row in rows} == set(orbs)
    for row in rows:
        assert row.rank == 1 + sum(each > row.total.orbs for each in orbs.values())
        for number in {1, last}:
            assert boards.page(race, "orbs", "all", number, row.total.player).own == row


def test_the_board_marks_guests_and_links_accounts_and_gives_away_no_identity():
    ann, bob = member("Ann", email="ann@example.org"), guest("Bob")
    play((ann, 9), (bob, 3), (BOT, 1))
    seen = board(bob)
    assert [(row["name"], row["guest"], row["profile"]) for row in seen["rows"]] == [
        ("Ann", False, f"/players/{ann.player.pk}"),
        ("Bob", True, None),
    ]
    assert seen["you"] == seen["rows"][1]
    page = bob.read("/leaderboard")
    assert "You are <strong>2nd</strong> of 2" in page
    for secret in (ann.identity, "ann@example.org", "Robo"):
        assert secret not in page + str(seen)


def test_json_can_be_asked_for_in_the_usual_ways(client):
    play(("ann", 1))
    assert client.get("/leaderboard?format=json").json() == board()
    assert client.get("/leaderboard", headers={"Accept": "application/json"}).json() == board()


def test_a_crowd_shares_a_board_for_under_a_second_and_never_a_players_own(
    monkeypatch, django_assert_num_queries
):
    ann = member("Ann")
    play((ann, 1))
    monkeypatch.setattr(short_cache.time, "monotonic", lambda: -2)
    for _ in range(short_cache.RENDERS_PER_SECOND):
        board(), board(ann)
    play((ann, 1))
    with django_assert_num_queries(0):
        shared = board()
    assert (shared["you"], shared["rows"][0]["games"]) == (None, 1)
    monkeypatch.setattr(short_cache.time, "monotonic", lambda: -1)
    assert board()["rows"][0]["games"] == 2


def test_reading_starts_no_session(client):
    race = play((User.objects.create_user("Ann").player, 1))
    for url in ("/leaderboard", f"/matches/{race.key}", f"/players/{Player.objects.get().pk}"):
        assert client.get(url).status_code == 200
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    "query", ["mode=chess", "by=kills", "period=year", "page=0", "page=²", "page=" + "9" * 30]
)
def test_a_query_that_is_not_on_offer_is_refused_by_name(client, query):
    refused = client.get(f"/leaderboard.json?{query}")
    assert refused.status_code == client.get(f"/leaderboard?{query}").status_code == 400
    assert query.partition("=")[0] in refused.json()["message"]


def test_case_and_a_page_past_the_end_are_forgiven():
    play(("ann", 4))
    assert listed(mode=" RACE", by="Orbs", page=999) == [(1, "ann", 4)]


def test_a_guests_stats_link_shows_their_stats_and_the_way_to_keep_them():
    person = guest("Annie")
    race = play((person, 9))
    page = person.read("/stats")
    assert f"/matches/{race.key}" in page
    assert 'href="/accounts/login/?next=/stats"' in page
    assert "No games yet" in Person().read("/stats")


def test_over_the_game_a_guest_sees_their_stats_and_every_link_stays_in_the_frame():
    ann, bob = member("Ann"), guest("Bob")
    race = play((ann, 9), (bob, 3))
    stats = bob.get("/stats?embed=1", headers={"Referer": "http://testserver/play/ABCDEF"}).text
    assert 'target="_top" href="/accounts/login/?next=/play/ABCDEF"' in stats
    assert f"/matches/{race.key}?embed=1" in stats
    for url in ("/leaderboard", f"/matches/{race.key}", f"/players/{ann.player.pk}"):
        links = bob.read(f"{url}?embed=1").split("<a ")[1:]
        assert links
        assert all("embed=1" in link.partition(">")[0] for link in links)


def test_stats_chart_the_rating_up_to_todays_and_page_through_the_whole_history():
    ann = member("Ann")
    keys = [play((ann, 10 + number), ("bob", 1)).key for number in range(25)]
    first = ann.get("/stats").context
    second = ann.get("/stats", {"before": first["older"]}).context
    assert [each.match.key for each in first["history"] + second["history"]] == keys[::-1]
    assert second["older"] is None
    score, rating = first["charts"]
    assert score.values == list(range(10, 35))
    assert (rating.values[0], rating.values[-1]) == (1000, totals(ann).rating)


def test_a_private_match_is_in_its_players_stats_and_on_no_public_page():
    ann = member("Ann")
    public = play((ann, 5), ("bob", 1))
    private = play((ann, 777), ("bob", 1), public=False, ranked=False)
    assert private.key in ann.read("/stats")
    profile = Person().read(f"/players/{ann.player.pk}")
    assert public.key in profile
    assert private.key not in profile
    assert ">777<" not in profile
    assert Person().get(f"/matches/{private.key}")["X-Robots-Tag"] == "noindex"


def test_a_game_that_is_no_longer_installed_keeps_its_records():
    ann = member("Ann")
    old = play((ann, 5), mode="croquet")
    assert old.key in ann.read("/stats")
    assert "croquet" in ann.read(f"/matches/{old.key}")


def test_names_stay_text():
    ann = member("<i>Ann</i>")
    race = play((ann, 2), (BOT, 1, {"name": "<i>Bot</i>"}))
    for url in ("/leaderboard", f"/matches/{race.key}", f"/players/{ann.player.pk}", "/profile"):
        assert "&lt;i&gt;Ann" in ann.read(url)
        assert "<i>" not in ann.read(url)


def test_no_page_takes_more_queries_with_more_rows():
    ann = superuser()
    lists = [f"/admin/accounts/{kind}/" for kind in ("result", "player", "user", "ban")]
    urls = ["/leaderboard", "/stats", f"/players/{ann.player.pk}", "/matches/endless", *lists]

    def queries(players):
        for number in players:
            other = User.objects.create_user(f"User {number}").player
            other.bans.create(reason="Testing")
            store([scorecard((ann, 9), (other, 1)), life(other, 5, number)])
        counts = []
        for url in urls:
            with CaptureQueriesContext(connection) as made:
                ann.read(url)
            counts.append(len(made))
        return counts

    assert queries(range(2)) == queries(range(2, 9))


@pytest.mark.parametrize("make", [guest, member])
def test_a_rename_reaches_every_page(make):
    person = make("Annie")
    race = play((person, 9), ("bob", 1))
    person.post("/profile", {"name": " Ann  Lee", "look": 7})
    assert (person.join(None).name, person.join(None).look) == ("Ann Lee", 7)
    for url in ("/leaderboard", f"/matches/{race.key}"):
        assert "Ann Lee" in Person().read(url)
        assert "Annie" not in Person().read(url)
    assert guest("Annie")


def test_a_profile_refuses_anothers_name_and_a_look_that_does_not_exist():
    ann, _ = member("Ann"), member("Bob")
    assert "already has that name" in ann.post("/profile", {"name": "B0B", "look": 1}).text
    assert "valid choice" in ann.post("/profile", {"name": "Anna", "look": 12}).text
    assert ann.post("/profile", {"name": "ANN", "look": 1}).status_code == 302


def test_the_download_holds_a_players_own_data_and_nobody_elses():
    ann = member("Ann", email="ann@example.org")
    race = play((ann, 9), (guest("Bob"), 1), public=False, ranked=False)
    response = ann.get("/profile/data.json")
    data = response.json()
    assert (data["account"]["email"], data["lastAddress"]) == ("ann@example.org", ann.address)
    assert [(each["key"], each["score"]) for each in data["results"]] == [(race.key, 9)]
    assert "Bob" not in response.text
    assert ann.user.password not in response.text


@pytest.mark.parametrize("make", [guest, member])
def test_deleting_oneself_removes_the_name_everywhere_even_from_a_match_in_progress(make):
    person = make("Annie")
    player = person.player
    superuser().post(f"/admin/accounts/player/{player.pk}/change/", {"name": "Annie", "look": 1})
    played, in_progress = play((player, 9), ("bob", 1)), scorecard((player, 5), ("bob", 2))
    assert person.post("/profile/delete").status_code == 200

    person.post("/profile/delete", {"sure": "on"})
    store([played, in_progress])

    assert listed(by="orbs") == [(1, "bob", 3)]
    assert "Former player" in person.read(f"/matches/{in_progress.key}")
    assert person.get(f"/players/{player.pk}").status_code == 404
    assert Result.objects.count() == 4
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            assert "annie" not in str(cursor.execute(f"SELECT * FROM {table}").fetchall()).lower()
    assert member("Annie").player.name == "Annie"


@pytest.mark.parametrize("make", [guest, member])
def test_a_banned_player_can_neither_rename_nor_delete_themselves(make):
    person = make("Annie")
    player = person.player
    Ban.objects.create(player=player, reason="Rude")
    assert "Rude" in person.post("/profile", {"name": "Ruder", "look": 1}).text
    assert "Rude" in person.post("/profile/delete", {"sure": "on"}).text
    player.refresh_from_db()
    assert player.name == "Annie"
    assert person.get("/profile/data.json").status_code == 200


def test_the_only_admin_cannot_delete_themselves():
    admin = superuser()
    assert "only admin" in admin.post("/profile/delete", {"sure": "on"}).text
    assert User.objects.exists()


def test_each_page_answers_each_kind_of_reader_as_it_should():
    race = play(("bob", 1))
    readers = [Person(), guest("Gus"), member("Ann"), staff("Sam")]
    expected = {
        "/leaderboard": [200, 200, 200, 200],
        "/stats": [200, 200, 200, 200],
        "/stats?embed=1": [200, 200, 200, 200],
        f"/players/{readers[2].player.pk}": [200, 200, 200, 200],
        f"/players/{readers[1].player.pk}": [404, 404, 404, 404],
        f"/players/{10**30}": [404, 404, 404, 404],
        f"/matches/{race.key}": [200, 200, 200, 200],
        "/matches/guess": [404, 404, 404, 404],
        "/profile": [200, 200, 200, 200],
        "/profile/data.json": [404, 200, 200, 200],
        "/profile/delete": [302, 200, 200, 200],
        "/not-you": [405, 405, 405, 405],
        "/accounts/keep-games/": [302, 302, 302, 302],
        "/accounts/login/": [200, 200, 302, 302],
        "/accounts/signup/": [200, 200, 302, 302],
        "/accounts/logout/": [302, 302, 200, 200],
        "/accounts/password/change/": [302, 302, 200, 200],
        "/accounts/3rdparty/": [302, 302, 200, 200],
        "/accounts/email/": [404, 404, 404, 404],
        "/accounts/google/login/": [404, 404, 404, 404],
    }
    assert {url: [each.get(url).status_code for each in readers] for url in expected} == expected


def test_a_guest_can_choose_a_name_and_look_before_their_first_game():
    person = Person()
    assert person.post("/profile", {"name": "Zed", "look": 1}).status_code == 302
    who = person.join(None)
    assert (who.name, who.look) == ("Zed", 1)


@pytest.mark.parametrize("header", [{"Referer": "http://["}, {"Accept": "text/html;a*=x'y'%41"}])
def test_a_malformed_header_is_ignored(client, header):
    for url in ("/stats?embed=1", "/leaderboard"):
        assert client.get(url, headers=header).status_code == 200


def test_a_site_with_its_own_name_and_links_never_says_orbgame(settings):
    settings.ORBGAME_SITE_NAME = "Spiele & <Spaß>"
    settings.ORBGAME_RULES_URL = "https://school.example/rules"
    settings.ORBGAME_PRIVACY_URL = "https://school.example/privacy"
    match = play((ann := guest("Ann"), 3))
    for url in "/leaderboard", "/stats", f"/matches/{match.key}", "/nowhere", "/accounts/signup/":
        page = ann.get(url).text
        assert ("· Spiele &amp; &lt;Spaß&gt;</title>" in page, "Orbgame" in page) == (True, False)
    form = page.partition("<footer")[0]
    assert (settings.ORBGAME_RULES_URL in form, settings.ORBGAME_PRIVACY_URL in form) == (
        True,
        True,
    )


def test_a_match_page_shows_the_looks_played_under_or_else_todays():
    ann, bob = guest("Ann"), guest("Bob")
    race = play((ann, 9, {"look": 0}), (bob, 3))
    Player.objects.update(look=7)
    page = Person().read(f"/matches/{race.key}")
    assert re.findall(r'<orb-look look="(\d+)"', page) == ["0", "7"]
