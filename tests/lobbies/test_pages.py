import re

import pytest
from django.utils.html import strip_tags

from accounts.apps import site_catalog
from accounts.models import Switches
from lobbies import directory, presets
from lobbies.listing import listed_presets
from lobbies.models import Lobby, Preset
from lobbies.transport import messages
from lobbies.worker import leases
from tests.support.refusals import refused

pytestmark = pytest.mark.django_db


def race_limits():
    (race,) = (offer for offer in listed_presets() if offer["preset"] == "race")
    return {each["key"]: (each["value"], each["high"]) for each in race["settings"]}


def test_a_players_limits_scale_with_the_setting_and_allow_what_the_preset_has(settings):
    assert race_limits().items() >= {"maxPlayers": (10, 100), "orbCount": (None, 1000)}.items()
    settings.ORBGAME_MAX_PRIVATE_SEATS = 20
    Preset.objects.filter(slug="race").update(values={"orbCount": 300})
    assert race_limits().items() >= {"maxPlayers": (10, 20), "orbCount": (300, 300)}.items()
    assert (
        presets.player_config("race", None, {"orbCount": 300}).settings(site_catalog()).orb_count
        == 300
    )
    with refused("BAD_MESSAGE", "at most 300.*ORBGAME_MAX_PRIVATE_SEATS"):
        presets.player_config("race", None, {"orbCount": 301})


def test_every_mode_has_a_ranked_default_and_a_hidden_preset_cannot_be_asked_for():
    defaults = [each for each in presets.presets() if each.is_default]
    assert {"race", "arena", "arena-split", "arena-teams", "maze"} <= {
        each.mode for each in defaults
    }
    assert all(each.ranked for each in defaults)
    Preset.objects.create(slug="secret", title="Secret", mode="race", offered=False)
    with refused("BAD_MESSAGE", "No such preset"):
        presets.player_config(None, "secret", {})


def test_the_list_of_lobbies_shows_only_public_ones_that_are_running(client):
    leases.renew("worker", 100, {})
    config = presets.player_config("race", None, {})
    shown, orphan, _ = (directory.create_lobby(config, public=each) for each in (True, True, False))
    Lobby.objects.filter(id=orphan.id).update(owner="dead")
    assert [row["code"] for row in client.get("/lobbies.json").json()["lobbies"]] == [shown.code]


def test_whatever_is_in_a_link_stays_text_under_a_strict_policy(client):
    page = client.get('/play/"><script>alert(1)')
    assert b"<script>alert" not in page.content
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert client.get("/play/nonsense/qr.svg").status_code == 404
    assert client.get("/matches/unknown/replay").status_code == 404


def test_a_plain_script_holds_safaris_modules_back_until_every_stylesheet_has_loaded(client):
    after_the_last = client.get("/").text.rpartition('rel="stylesheet"')[2]
    assert re.search(r'<script nonce="[^"]+">.+</script>', after_the_last)


def test_a_worker_of_another_version_is_named_by_health_and_for_the_log(client):
    leases.renew("current", 100, {"version": messages.VERSION})
    assert directory.version_mismatch() == ""
    leases.renew("released", 100, {"ticks": 0})
    assert "cannot hear: released. Stop" in directory.version_mismatch()
    response = client.get("/health", SERVER_NAME="localhost")
    assert (response.status_code, "another version" in response.json()["error"]) == (503, True)


def test_the_list_of_lobbies_has_those_that_hold_a_seat_for_the_visitor(client):
    leases.renew("well", 100, {})
    lobby = directory.create_lobby(presets.player_config("race", None, {}), public=False)

    def yours():
        return [
            it["code"]
            for it in client.get("/lobbies.json", SERVER_NAME="localhost").json()["yours"]
        ]

    assert (yours(), client.cookies) == ([], {})
    identity = client.get("/", SERVER_NAME="localhost").context["visitor"].identity
    Lobby.objects.update(absent="someone else")
    assert yours() == []
    Lobby.objects.update(absent=f"someone {identity}")
    assert yours() == [lobby.code]


@pytest.mark.parametrize(
    ("switch", "words"),
    [
        ({"maintenance": True}, "being maintained"),
        ({"sign_ups": False}, "sign-ups off"),
        ({"guest_play": False}, "for signed-in players"),
        ({"lobby_creation": False}, "private lobbies off"),
    ],
)
def test_the_home_page_explains_each_switch(client, switch, words):
    def hidden():
        return re.search(f" hidden>[^<]*{words}", client.get("/").text)

    assert hidden()
    Switches(**switch).save()
    assert not hidden()
    assert words in client.get("/").text


def test_the_home_page_has_one_tile_for_each_game_with_its_players_and_length(client):
    page = client.get("/").text
    tiles = {
        mode: " ".join(strip_tags(text).split())
        for mode, text in re.findall(r'name="game" value="(.+?)".*?>(.*?)</label>', page, re.DOTALL)
    }
    assert len(tiles) == page.count('class="tile"') == len(site_catalog().modes)
    assert tiles["race"] == "Orb race 1–100 players 1 min"
    assert tiles["arena"] == "Arena 1–100 players Drop in"


def test_every_shipped_game_says_how_to_play_and_how_long_it_takes():
    for mode in site_catalog().modes.values():
        assert mode.how_to_play, mode.name
        assert mode.usual_minutes or not mode.ends, mode.name
