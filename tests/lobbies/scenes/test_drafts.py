"""What an author meets as they save a game: trials, mistakes, settings and names."""

import pytest
from asgiref.sync import sync_to_async
from django.core.exceptions import ImproperlyConfigured
from django.test import AsyncClient

import engine.lobby
from accounts.apps import site_catalog
from engine.lobby import MatchConfig, commands
from engine.refusals import Refusal
from lobbies import presets
from lobbies.models import Lobby, Preset
from lobbies.watchdog import Watchdog, guard
from tests.support.lobby import LobbyHarness
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)

GAME = """from typing import Annotated, Literal
from engine.scene import SceneGame, Settings, Text, about

class Mine(SceneGame):
    name = "mine"
    title = "Mine"

    class Settings(Settings):
        laps: Annotated[int, about("Laps.", 1, 9)] = 3
        pace: Annotated[Literal["slow", "fast"], about("Pace.")] = "slow"

    def setup(self):
        self.root.add(Text("Go", 5, 5, color="gold", on_click=self.go))

    def on_join(self, player):
        player.score = 1

    def on_start(self):
        self.starts = 1

    def on_tick(self):
        self.ticks = 1

    def go(self, player, x, y):
        self.secret_source = 1 / 0
"""


@pytest.fixture
def save(loader, tmp_path):
    """Loads the game as a draft. Each call saves it with one change."""
    (path := tmp_path / "mine.py").write_text(GAME)
    loader.load([path])
    loader.set_drafts([path])

    async def save(old="", new=""):
        assert old in GAME
        path.write_text(GAME.replace(old, new))
        await loader.reload_saved(Watchdog())

    return save


async def drafts():
    return await AsyncClient(SERVER_NAME="localhost").get("/games/drafts")


async def shown():
    return [each["details"] for each in (await drafts()).json()["mistakes"]]


MISTAKES = [
    ('"gold"', '"goold"', "line 13, in setup", "Did you mean 'gold'"),
    ("player.score", "player.scroe", "line 16, in on_join", "Did you mean 'score'"),
    ("starts = 1", "starts += 1", "line 19, in on_start", "AttributeError"),
    ("ticks = 1", "ticks = 1 / (self.time < 0.2)", "line 22, in on_tick", "ZeroDivisionError"),
    ("def on_tick(self):", "def on_tick(self)", "line 21", "SyntaxError"),
    ("def on_tick", "def ontick", "line 21", "Did you mean 'on_tick'"),
    ('title = "Mine"', 'hint = "Go!",', "line 6", "stray comma"),
    ("Annotated[int,", "Annotated[list[str],", "line 9", "Settings.laps must be a bool"),
    ("from typing", "from typnig", "line 1", "No module named 'typnig'"),
    ("self.starts = 1", "raise SystemExit", "line 19, in on_start", "SystemExit"),
]


@pytest.mark.parametrize(("old", "new", "place", "cause"), MISTAKES)
async def test_a_bad_save_is_shown_with_its_line_and_the_last_version_plays_on(
    save, caplog, tmp_path, old, new, place, cause
):
    first = site_catalog().mode("mine")
    await save(old, new)
    (details,) = await shown()
    where, line, error = details.splitlines()
    assert (where, new in line, cause in error) == (f"mine.py, {place}", True, True)
    assert f"{tmp_path / 'mine.py'}, {place}" in caplog.text
    await save()
    assert (await shown(), site_catalog().mode("mine") is first) == ([], True)


@pytest.mark.parametrize(("old", "new", "place", "cause"), MISTAKES)
def test_the_same_mistakes_stop_start_up(loader, tmp_path, old, new, place, cause):
    (path := tmp_path / "mine.py").write_text(GAME.replace(old, new))
    with pytest.raises(ImproperlyConfigured, match=f"(?s)mine.py, {place}\n.*{cause}"):
        loader.load([path])


def test_a_trial_that_never_ends_stops_start_up_at_its_line(loader, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "THREAD_LIMIT_SECONDS", 0.1)
    (path := tmp_path / "mine.py").write_text(GAME.replace("self.starts = 1", "while self: pass"))
    with pytest.raises(ImproperlyConfigured, match=r"(?s)line 19, in on_start.*was stopped"):
        loader.load([path])


async def test_nothing_that_the_trial_changes_reaches_a_match(save):
    await save('Text("Go",', 'Text(globals().setdefault("made", []).append(1) or len(made),')
    assert LobbyHarness("mine", catalog=site_catalog()).join("Ann").view.texts == ["1"]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ((), "mine.py, line 25, in go\n"),
        (
            ("def go(self, player, x, y)", "@__import__('functools').cache\n    def go(self)"),
            "mine.py, line 25\n",
        ),
    ],
)
async def test_an_error_in_play_is_shown_until_the_next_good_save(save, in_process, change, place):
    await save(*change)
    await (ann := in_process.connect()).create("Ann", mode="mine")
    ann.click("Go")
    await ann.until(lambda: not ann.seated)
    (details,) = await shown()
    assert details.startswith(place)
    await save("1 / 0", "1")
    assert await shown() == []


async def test_a_public_site_shows_no_source_or_path(save, loader, in_process, tmp_path):
    loader.set_drafts([])
    await (ann := in_process.connect()).create("Ann", mode="mine")
    ann.click("Go")
    await ann.until(lambda: not ann.seated)
    await save("1 / 0", "1 /")
    home = await AsyncClient(SERVER_NAME="localhost").get("/")
    assert ((await drafts()).status_code, b"drafts" in home.content) == (404, False)
    assert not [it for it in ("secret_source", "mine.py") if it in str(ann.events)]


@pytest.mark.parametrize(
    "line", ['self.root.add(Text("Go", 5, 5, color="gold", on_click=self.go))', "player.score = 1"]
)
async def test_a_game_that_cannot_open_is_blamed_after_two_lobbies_at_most(save, in_process, line):
    await save(line, "assert self.settings.laps == 3")
    await sync_to_async(presets.presets)()
    await Preset.objects.filter(slug="mine").aupdate(values={"laps": 4})
    await (ann := in_process.connect()).create("Ann")
    first = (await Lobby.objects.aget()).id
    await ann.leave()
    for enter in ann.join, ann.create:
        with pytest.raises(Refusal, match="That game has an error"):
            await enter("Ann", mode="mine")
    await ann.create("Ann")
    assert (await Lobby.objects.aget(code=ann.code)).id == first + 4
    assert "AssertionError" in (await shown())[0]


def follow(harness):
    harness.apply(commands.UpdateSite({}, maintenance=False))
    harness.show()


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("laps:", "rounds:", {"pace": "fast"}),
        ('"fast"', '"quick"', {"laps": 5}),
        ('int, about("Laps.", 1, 9)] = 3', 'bool, about("Laps.")] = True', {"pace": "fast"}),
    ],
)
async def test_a_lobby_and_a_preset_keep_the_settings_that_still_fit(save, old, new, kept):
    values = {"laps": 5, "pace": "fast"}
    harness = LobbyHarness("mine", catalog=site_catalog())
    ann = harness.join("Ann")
    ann.send(commands.Configure(MatchConfig(mode="mine", values=values, chosen=values)))
    await save(old, new)
    assert not engine.lobby.Lobby.restore(harness.lobby.checkpoint(), 0, site_catalog()).closed
    follow(harness)
    assert (ann.lobby["phase"], ann.lobby["settings"]) == ("WAITING", kept)
    assert presets.match_config(Preset(mode="mine", values=values)).values == kept


async def test_the_home_page_follows_a_drafts_name_title_and_settings(save, in_process):
    async def tiles():
        listed = (await drafts()).json()["presets"]
        mine = [each for each in listed if each["mode"] in ("mine", "ours")]
        return [(it["mode"], it["title"], it["settings"][0]["key"]) for it in mine]

    await (ann := in_process.connect()).create("Ann", mode="mine")
    await save("laps:", "rounds:")
    assert await tiles() == [("mine", "Mine", "rounds")]
    await save('"Mine"', '"Better"')
    assert await tiles() == [("mine", "Better", "laps")]
    await save('"mine"', '"ours"')
    assert await tiles() == [("ours", "Mine", "laps")]
    await eventually(lambda: not ann.seated)
    assert "renamed or removed" in (await ann.event("error"))["message"]


async def test_a_deployed_game_that_is_renamed_finishes_its_match_first(loader, tmp_path):
    (path := tmp_path / "mine.py").write_text(GAME)
    loader.load([path])
    harness = LobbyHarness("mine", catalog=site_catalog())
    ann = harness.join("Ann")
    harness.start()
    path.write_text(GAME.replace('"mine"', '"renamed"'))
    await loader.reload_saved(Watchdog())
    follow(harness)
    assert ann.lobby["phase"] == "ACTIVE"
    ann.send(commands.End())
    ann.send(commands.Continue())
    assert harness.lobby.closed
    assert [each.outcome for each in harness.scorecards] == ["finished"]
