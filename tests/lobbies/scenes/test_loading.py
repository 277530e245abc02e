import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import AsyncClient

from accounts.apps import site_catalog
from engine.lobby import commands
from engine.scene import bundle
from lobbies.apps import scene_loader, watchdog
from lobbies.scenes import assets
from lobbies.scenes.sources import installed_files
from tests.support.lobby import LobbyHarness

GAME = """
from engine.scene import AssetId, SceneGame, Text

class Mine(SceneGame):
    name = {name!r}
    assets = {assets}

    def setup(self):
        self.root.add(Text({words!r}, 5, 5, on_click=self.crash))

    def crash(self, *_):
        raise KeyError("the author's mistake")
"""


def write(folder, name="mine", assets="{}", words="first", file="mine.py"):
    (folder / file).write_text(GAME.format(name=name, assets=assets, words=words))
    return folder / file


@pytest.fixture
def load(tmp_path, loader):
    """Write a game and load it."""

    def load(**game):
        loader.load([write(tmp_path, **game)])

    return load


@contextmanager
def asset_server(files):
    """Yields its address and the paths that it was asked for. It claims four bytes for any file."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path in files else 404)
            self.send_header("Content-Length", "4")
            self.end_headers()
            self.wfile.write(files.get(self.path, b"gone"))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/assets/", asked
        finally:
            server.shutdown()


async def test_a_file_beside_the_game_is_served_in_its_bundle(load, tmp_path):
    (tmp_path / "Logo.PNG").write_bytes(b"picture")
    load(assets={"logo": "Logo.PNG"})
    url = LobbyHarness("mine", catalog=site_catalog()).game.rules()["bundle"]
    client = AsyncClient(SERVER_NAME="localhost")
    response = await client.get(url)
    assert response.content == bundle({"logo": ("image", b"picture")})
    assert "immutable" in response["Cache-Control"]
    assert (await client.get("/games/mine/older.bundle"))["Cache-Control"] == "no-store"


def test_an_id_is_fetched_once(load, settings):
    with asset_server({"/assets/a%2Fb": b"tune"}) as (settings.ORBGAME_ASSET_URL, asked):
        for _ in range(2):
            load(assets="{'song': AssetId('a/b', 'audio')}")
    assert asked == ["/assets/a%2Fb"]
    assert scene_loader().bundles["mine"][1] == bundle({"song": ("audio", b"tune")})


@pytest.mark.parametrize(("asset", "cause"), [("absent", "404"), ("short", "cut short")])
def test_a_failed_download_stops_start_up_and_is_not_kept(load, settings, tmp_path, asset, cause):
    with (
        asset_server({"/assets/short": b"tu"}) as (settings.ORBGAME_ASSET_URL, _),
        pytest.raises(ImproperlyConfigured, match=f"'song' of the game 'mine'.*{cause}"),
    ):
        load(assets=f"{{'song': AssetId({asset!r}, 'audio')}}")
    assert not list(tmp_path.glob("data/assets/*"))


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ({"assets": {"logo": "absent.png"}}, "'logo' of the game 'mine'.*absent.png"),
        ({"assets": {"logo": "notes.txt"}}, "notes.txt.* not an image"),
        ({"assets": "{'a': AssetId('x', 'image')}"}, "ORBGAME_ASSET_URL"),
        ({"name": "race"}, "already named 'race'"),
        ({"name": ""}, "no SceneGame with a `name`"),
        ({"name": "My Game"}, r"mine.py, line 5\n.*\nMine.name must"),
    ],
)
def test_a_game_that_cannot_work_stops_start_up_with_the_cause(load, game, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        load(**game)


def test_a_sites_own_game_takes_the_place_of_a_shipped_one_but_not_of_another(load, tmp_path):
    load(name="quiz")
    assert scene_loader().sources["quiz"].game_class.__name__ == "Mine"
    assert site_catalog().modes["quiz"].content is None
    write(tmp_path, name="quiz", file="second.py")
    with pytest.raises(ImproperlyConfigured, match="already named 'quiz'"):
        scene_loader().load_path(tmp_path / "second.py")


def test_assets_past_their_limit_are_refused(load, tmp_path):
    with (tmp_path / "big.wav").open("wb") as file:
        file.truncate(assets.MAX_BUNDLE_BYTES + 1)
    with pytest.raises(ImproperlyConfigured, match="32 MiB"):
        load(assets={"big": "big.wav"})


def test_an_installed_package_adds_games_through_an_entry_point(load, tmp_path, monkeypatch):
    (info := tmp_path / "pack-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pack\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[orbgame.games]\na = pack_a\nb = pack_b:Mine\n")
    for name in "a", "b":
        write(tmp_path, name=name, file=f"pack_{name}.py")
    monkeypatch.syspath_prepend(tmp_path)
    load()
    assert {"a", "b", "maze", "impostor"} <= site_catalog().modes.keys()


def test_an_installed_packages_other_files_count_in_its_hash(loader, tmp_path, monkeypatch):
    (package := tmp_path / "boxed").mkdir()
    (package / "__init__.py").touch()
    write(package)
    monkeypatch.syspath_prepend(tmp_path)
    game = import_module("boxed.mine").Mine
    first = installed_files(game).hash()
    (package / "words.txt").write_text("new")
    assert installed_files(game).hash() != first


async def test_a_broken_save_is_logged_once_and_a_saved_asset_is_picked_up(load, tmp_path, caplog):
    load()
    first = site_catalog().mode("mine")
    write(tmp_path, assets={"logo": "logo.png"})
    await scene_loader().reload_saved(watchdog())
    await scene_loader().reload_saved(watchdog())
    assert (site_catalog().mode("mine"), caplog.text.count("did not load")) == (first, 1)
    (tmp_path / "logo.png").write_bytes(b"picture")
    await scene_loader().reload_saved(watchdog())
    assert scene_loader().bundles["mine"][1].endswith(b"picture")


def under_way():
    harness = LobbyHarness("mine", catalog=site_catalog())
    ann = harness.join("Ann")
    harness.start()
    return harness, ann


async def reload_in(*lobbies):
    await scene_loader().reload_saved(watchdog())
    for harness in lobbies:
        harness.apply(commands.UpdateSite({}, maintenance=False))
        harness.show()


async def test_a_draft_starts_over_when_it_changes_and_not_when_it_is_only_written_again(
    load, tmp_path
):
    load()
    scene_loader().set_drafts([tmp_path / "mine.py"])
    harness, ann = under_way()
    os.utime(write(tmp_path), (1, 1))
    await reload_in(harness)
    assert ann.lobby["phase"] == "ACTIVE"
    write(tmp_path, words="second")
    await reload_in(harness)
    assert (ann.lobby["phase"], ann.view.texts) == ("WAITING", ["second"])


async def test_a_deployed_game_finishes_its_match_on_its_old_code_and_assets(load, tmp_path):
    (tmp_path / "logo.png").write_bytes(b"old picture")
    load(assets={"logo": "logo.png"})
    harness, ann = under_way()
    waiting = LobbyHarness("mine", catalog=site_catalog())
    bob = waiting.join("Bob")
    write(tmp_path, words="second")
    await reload_in(harness, waiting)
    assert (ann.lobby["phase"], ann.view.texts, bob.view.texts) == ("ACTIVE", ["first"], ["second"])
    response = await AsyncClient(SERVER_NAME="localhost").get(ann.rules["bundle"])
    assert response.content.endswith(b"old picture")
    ann.send(commands.End())
    ann.send(commands.Continue())
    harness.step()
    assert ([each.outcome for each in harness.scorecards], ann.view.texts) == (
        ["finished"],
        ["second"],
    )
