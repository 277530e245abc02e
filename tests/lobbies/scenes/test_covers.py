"""A game's cover and author, from its file to the pages."""

import re

import pytest
from asgiref.sync import async_to_sync
from django.core.exceptions import ImproperlyConfigured

from accounts.apps import site_catalog
from lobbies.watchdog import Watchdog
from tests.accounts.factories import play

pytestmark = pytest.mark.django_db
SCRIPTED = b'<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>'


@pytest.fixture
def load(loader, tmp_path):
    def load(*lines, name="mine"):
        body = "".join(f"    {line}\n" for line in (f"name = {name!r}", *lines))
        path = tmp_path / f"{name}.py"
        path.write_text(f"from engine.scene import SceneGame\nclass Mine(SceneGame):\n{body}")
        loader.load([path])
        return site_catalog().mode(name)

    return load


def test_a_cover_and_an_author_are_shown_wherever_the_game_is(load, tmp_path, client):
    (tmp_path / "mine.svg").write_bytes(SCRIPTED)
    mode = load('cover = "mine.svg"', 'author = "<b>Ann</b>"')
    for address in "/", "/leaderboard?mode=mine", f"/matches/{play(('ann', 1), mode='mine').key}":
        page = client.get(address).text
        assert f'<img src="{mode.cover}"' in page
        assert re.search(r"(&lt;|\\u003C)b(&gt;|\\u003E)Ann", page)
        assert "<b>Ann" not in page


def test_a_cover_is_served_as_a_picture_that_can_run_nothing(load, tmp_path, client):
    (tmp_path / "mine.svg").write_bytes(SCRIPTED)
    response = client.get(load('cover = "mine.svg"').cover)
    assert (response.content, response["Content-Type"]) == (SCRIPTED, "image/svg+xml")
    policy = response["Content-Security-Policy"].split("; ")
    assert {"sandbox", "default-src 'none'"} <= set(policy)
    assert response["X-Content-Type-Options"] == "nosniff"
    assert client.get("/games/race/any.cover").status_code == 404


def test_saving_a_cover_gives_it_a_new_address(load, loader, tmp_path, client):
    (tmp_path / "mine.png").write_bytes(b"first")
    before = load('cover = "mine.png"').cover
    (tmp_path / "mine.png").write_bytes(b"the second")
    async_to_sync(loader.reload_saved)(Watchdog())
    after = client.get(site_catalog().mode("mine").cover)
    assert (after.content, "immutable" in after["Cache-Control"]) == (b"the second", True)
    assert client.get(before)["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("file", "message"),
    [("gone.png", "No such file"), ("mine.py", "not an image"), ("large.png", "200 KiB")],
)
def test_a_cover_that_cannot_be_used_stops_the_start(load, tmp_path, file, message):
    (tmp_path / "large.png").write_bytes(bytes(300_000))
    with pytest.raises(ImproperlyConfigured, match=message):
        load(f"cover = {file!r}")


@pytest.mark.parametrize(
    "lines", [["cover = 0.5"], ['cover = "bush.txt"', "def setup(self): print(self.cover)"]]
)
def test_a_game_whose_cover_is_something_else_gets_a_generated_one(load, lines):
    assert load(*lines).cover.startswith("data:image/svg+xml")


def test_each_game_without_a_cover_gets_its_own(load):
    first = load(name="mine").cover
    assert first != load(name="mint").cover
