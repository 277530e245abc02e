"""What a new author starts from: the `newgame` command."""

import runpy
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_tests_in(path, monkeypatch):
    monkeypatch.syspath_prepend(path.parent)
    (test,) = [each for name, each in runpy.run_path(path).items() if name.startswith("test_")]
    test()


@pytest.mark.parametrize(
    ("typed", "file"),
    [
        (" Star Catcher ", "star_catcher.py"),
        ("games/hit-it.py", "games/hit_it.py"),
        ("shape", "shape.py"),
    ],
)
def test_a_new_game_passes_its_own_test(typed, file, tmp_path, monkeypatch):
    call_command("newgame", typed, stdout=(said := StringIO()))
    assert f" --game {file}" in said.getvalue()
    game = tmp_path / file
    run_tests_in(game.with_name(f"test_{game.name}"), monkeypatch)


@pytest.mark.parametrize("starter", ["top-down", "platform"])
def test_an_action_starter_is_short_and_passes_its_own_test(starter, tmp_path, monkeypatch):
    call_command("newgame", f"my-{starter}", "--starter", starter, stdout=StringIO())
    game, test = sorted(tmp_path.iterdir())
    assert len((game.read_text() + test.read_text()).splitlines()) < 60
    run_tests_in(test, monkeypatch)


@pytest.mark.parametrize(
    "name", ["", "9lives", "what?", "x" * 33, "maze", "random", "class", "engine"]
)
def test_a_name_that_could_not_work_is_refused(name, tmp_path):
    with pytest.raises(CommandError, match="name"):
        call_command("newgame", name)
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "test_mine.py").write_text("precious")
    with pytest.raises(CommandError, match="already exists"):
        call_command("newgame", "mine")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
