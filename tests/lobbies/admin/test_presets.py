"""The preset form, which must follow whatever settings each mode declares."""

import html

import pytest

from accounts.apps import site_catalog
from engine.settings import describe
from lobbies import presets
from lobbies.listing import listed_presets
from lobbies.models import Lobby, Preset
from tests.accounts.factories import superuser
from tests.support.admin import PRESETS

MODES = pytest.mark.parametrize("mode", site_catalog().modes.values(), ids=lambda mode: mode.name)


@pytest.fixture
def admin(db):
    admin = superuser()
    admin.read(PRESETS)
    return admin


def path(slug, page="change"):
    return f"{PRESETS}{Preset.objects.get(slug=slug).id}/{page}/"


def errors(admin, address, **data):
    response = admin.post(address, {"title": "Mine", **data})
    return {} if response.status_code == 302 else response.context["adminform"].form.errors


@MODES
def test_every_setting_is_explained_and_takes_its_extremes_but_nothing_beyond(admin, mode):
    address, fields = path(mode.name), describe(mode.settings)
    page = html.unescape(admin.read(address))
    for field in fields:
        assert field.help in page
        assert presets.variable_name(mode.name, field) in page
    numbers = [field for field in fields if field.low is not None]
    for end, beyond in (("low", -1), ("high", 1)):
        edge = {f"setting_{field.name}": getattr(field, end) for field in numbers}
        assert errors(admin, address, **edge) == {}
        refused = errors(admin, address, **{name: v + beyond for name, v in edge.items()})
        for field in numbers:
            assert f"from {field.low:,} to {field.high:,}" in refused[f"setting_{field.name}"][0]
        stored = Preset.objects.get(slug=mode.name).values
        assert stored == {field.key: getattr(field, end) for field in numbers}


@pytest.mark.parametrize("typed", ["nan", "inf", "fast", "1e999"])
def test_what_is_not_a_number_is_refused_with_the_bounds(admin, typed):
    refused = errors(admin, path("arena"), setting_decay=typed, setting_speed=typed)
    assert refused == {
        "setting_decay": ["This must be from 0 to 5."],
        "setting_speed": ["This must be a whole number from 50 to 1,000."],
    }


def test_zero_and_no_are_kept_and_a_blank_inherits(admin):
    typed = {"setting_bots": 0, "setting_eject": "False", "setting_bot_skill": "easy"}
    assert errors(admin, path("arena-split"), **typed, setting_speed="") == {}
    preset = Preset.objects.get(slug="arena-split")
    assert preset.values == {"bots": 0, "eject": False, "botSkill": "easy"}
    page = admin.read(path("arena-split"))
    for shown in ('value="False" selected', 'value="easy" selected', 'setting_bots" value="0"'):
        assert shown in page
    assert errors(admin, path("arena-split"), **typed) == {}
    assert Preset.objects.get(slug="arena-split").revision == preset.revision
    assert errors(admin, path("arena-split")) == {}
    assert Preset.objects.get(slug="arena-split").values == {}


def test_the_default_that_is_shown_is_the_environments(site):
    site.env["ORBGAME_RACE_SPEED"] = "333"
    show = (
        "from accounts.apps import site_catalog;"
        "from lobbies.admin.preset_form import setting_fields;"
        "print(setting_fields(site_catalog().mode('race'))['setting_speed'].help_text)"
    )
    assert "<b>333</b>, set by <code>ORBGAME_RACE_SPEED</code>" in site.python(show)


def test_a_new_preset_is_offered_and_ranked_as_asked_and_keeps_its_mode(admin):
    assert "?mode=arena-teams" in admin.read(f"{PRESETS}add/?mode=nonsense")
    new = {"slug": "Duel", "ranked": "on", "setting_max_players": 2}
    assert errors(admin, f"{PRESETS}add/?mode=race", **new) == {}
    assert "duel" not in [offer["preset"] for offer in listed_presets()]
    assert errors(admin, path("duel") + "?mode=arena", **new, mode="arena", offered="on") == {}
    config = presets.player_config(None, "duel", {})
    assert (config.mode, config.ranked, config.settings(site_catalog()).max_players) == (
        "race",
        True,
        2,
    )
    admin.post(path("duel", "delete"), {"post": "yes"})
    assert not Preset.objects.filter(slug="duel").exists()


def test_a_default_preset_keeps_its_slug_and_mode_and_cannot_be_deleted(admin):
    assert errors(admin, path("race"), slug="other", mode="arena") == {}
    assert admin.post(path("race", "delete"), {"post": "yes"}).status_code == 403
    chosen = {"action": "delete_selected", "_selected_action": Preset.objects.get(slug="race").id}
    admin.post(PRESETS, {**chosen, "post": "yes"})
    assert Preset.objects.get(slug="race", title="Mine").mode == "race"


def test_a_slug_cannot_be_a_modes_or_anothers_or_change_under_open_lobbies(admin):
    add, columns = f"{PRESETS}add/?mode=race", {"public": True, "revision": 1, "max_players": 1}
    assert "mode's name" in errors(admin, add, slug="MAZE")["slug"][0]
    assert "already exists" in errors(admin, add, slug="Arena-at-60-Hz")["slug"][0]
    Lobby.objects.create(code="ABC234", preset="arena-at-60-hz", first_match={}, **columns)
    assert "First close" in errors(admin, path("arena-at-60-hz"), slug="fast")["slug"][0]
    Preset.objects.filter(slug="arena-at-60-hz").delete()
    assert "First close" in errors(admin, add, slug="arena-at-60-hz")["slug"][0]


def test_the_preset_of_a_game_that_was_removed_keeps_its_values_and_can_be_deleted(admin):
    Preset.objects.create(slug="pong", mode="pong", title="Pong", values={"balls": 2})
    assert "pong (not installed)" in admin.read(PRESETS)
    assert errors(admin, path("pong"), slug="pong") == {}
    assert Preset.objects.get(slug="pong").values == {"balls": 2}
    admin.post(path("pong", "delete"), {"post": "yes"})
    assert not Preset.objects.filter(slug="pong").exists()
