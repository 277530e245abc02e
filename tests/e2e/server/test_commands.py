"""Every way to start Orbgame, and what it says when it cannot."""

import re
import shutil
import socket
import stat
import subprocess
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

import pytest
import segno
from numba.core.caching import UserProvidedCacheLocator

from tests.support.playing import frames
from tests.support.tools import KERNEL_CACHE, ROOT, eventually, free_port, need

SCRIPTS = Path(sys.executable).parent


async def check_playable(server, connect):
    status, page = await server.get("/")
    assert (status, b'id="play"' in page) == (200, True)
    version = re.search(r"/static/main\.(\w+)\.js", page.decode())[1]
    for path in (f"/static/main.{version}.js", f"/static/admin/css/base.{version}.css"):
        assert (await server.get(path))[0] == 200
    client = await connect(server)
    await client.join("Ada")
    x = client.world.players[client.player_id].x
    client.steer(1 if x < 800 else -1, 0)
    await client.until(lambda: client.in_sync and client.world.players[client.player_id].x != x)
    return client


async def test_a_first_start_is_private_says_how_to_become_admin_and_holds_its_folder(
    site, connect
):
    port = free_port()
    start = [*site.orbgame, "serve", "--data-dir", site.data]
    server = site.launch(start, "Play at", port, PORT=port, ORBGAME_DATA_DIR="/dev/null/outranked")
    await check_playable(server, connect)
    assert f"Data folder: {site.data}" in server.log
    assert "createsuperuser --data-dir" in server.log
    assert stat.S_IMODE((site.data / "secret-key").stat().st_mode) == 0o600
    assert stat.S_IMODE(site.data.stat().st_mode) == 0o700
    with pytest.raises(ConnectionRefusedError):  # it is bound to 127.0.0.1 alone
        socket.create_connection(("127.0.0.2", server.port))
    status, page = await server.get("/nowhere")
    assert (status, b"DEBUG" in page) == (404, False)
    assert (await server.get("/", Host="elsewhere.test"))[0] == 400

    key = (site.data / "secret-key").read_text()
    assert "--port" in site.run("serve", "--port", server.port).stderr
    assert "Another Orbgame" in site.run("serve", "--port", free_port()).stderr
    assert (site.data / "secret-key").read_text() == key


@pytest.mark.parametrize("kind", ["runserver", "daphne", "uvicorn"])
async def test_stock_servers_give_a_playable_game(site, connect, kind):
    port, app = free_port(), "orbgame.asgi:application"
    start, ready = {
        "runserver": ([*site.orbgame, "runserver", str(port), "--noreload"], "Quit the server"),
        "daphne": ([SCRIPTS / "daphne", "-p", str(port), app], "Starting server at"),
        "uvicorn": ([SCRIPTS / "uvicorn", "--port", str(port), app], "Uvicorn running"),
    }[kind]
    site.copy_template()
    process = site.launch(start, ready, port)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    await eventually(listening)
    client = await check_playable(process, connect)
    client.send("pad", text="x" * 5000)
    assert "4096" in (await client.event("error"))["message"]
    await eventually(lambda: not client.connected)
    await client.resume()
    await frames(client, 3)
    assert "Traceback" not in process.log


async def test_on_a_lan_links_and_qr_codes_carry_the_lan_address(site, connect):
    server = site.serve("--lan", "--host", "127.0.0.1", ORBGAME_URL="HTTP://Party.test:8000/")
    assert "Play at http://party.test:8000\n" in server.log
    assert "▀" in server.log
    host = await connect(server)
    await host.create("Ada")
    assert host.link == f"http://party.test:8000/play/{host.code}"
    assert (await server.get("/", Host="party.test:8000"))[0] == 200
    _, picture = await server.get(f"/play/{host.code.lower()}/qr.svg")
    expected = segno.make_qr(host.link).svg_inline(light="#fff", omitsize=True)
    assert expected.split("<path", 1)[1] in picture.decode()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://localhost/orbgame"),
        ("DATABASE_URL", "postgres://ada:Tr0ub/dor@127.0.0.1:{free}/orbgame"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:Tr0ub/dor@127.0.0.1:{free}"),
        ("REDIS_URL", "redis://:Tr0ub/dor@127.0.0.1:{free}?colour=red"),
        ("ORBGAME_URL", "play.example.org"),
        ("ORBGAME_URL", "https://example.org/games"),
        ("ORBGAME_TRUSTED_PROXIES", "nginx"),
        ("ORBGAME_CLIENTS_PER_ADDRESS", "lots"),
        ("ORBGAME_MAX_PRIVATE_SEATS", "0"),
        ("ORBGAME_DATA_DIR", "/dev/null/data"),
        ("ORBGAME_RACE_SPEED", "9000"),
        ("ORBGAME_RACE_ORB_COUNT", "many"),
    ],
)
def test_bad_configuration_stops_start_up_and_names_the_setting(site, name, value):
    env = {"ORBGAME_SECRET_KEY": "key", name: value.format(free=free_port())}
    done = site.run("serve", "--port", free_port(), **env)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert name in done.stderr
    assert "Tr0ub" not in done.stderr


def test_redis_needs_a_shared_secret_key_and_a_worker_needs_redis(site):
    assert "ORBGAME_SECRET_KEY" in site.run("runlobbies", REDIS_URL="redis://127.0.0.1:1").stderr
    assert "REDIS_URL" in site.run("runlobbies").stderr


def test_a_windows_env_file_reads_like_a_clean_one(site):
    text = 'ORBGAME_RACE_SPEED = "300" \r\nORBGAME_URL=https://Play.Example.org:443/\r\n'
    (site.folder / ".env").write_bytes(text.encode("utf-8-sig"))
    code = (
        "from django.conf import settings; from accounts.apps import site_catalog;"
        "from lobbies import presets;"
        "print(settings.ORBGAME_URL, presets.inherited(site_catalog().mode('race')))"
    )
    assert site.python(code) == "https://play.example.org {'speed': 300}\n"
    (site.folder / ".env").write_bytes(text.encode("utf-16"))
    assert ".env must be saved as UTF-8" in site.run("check").stderr


def test_an_unknown_variable_stops_a_server_but_any_offered_games_setting_is_known(site):
    (site.folder / "tag.py").write_text(
        "from engine.scene import SceneGame\nclass Tag(SceneGame): name = 'tag'"
    )
    (site.folder / ".env").write_text("ORBGAME_TAG_MAX_PLAYERS=3\nORBGAME_RACE_SPED=300\n")
    problem = "ORBGAME_RACE_SPED (.env, line 2) is not a setting. Did you mean ORBGAME_RACE_SPEED?"
    done = site.run("serve", "--port", free_port(), "--game", "tag.py")
    assert (done.returncode, done.stderr) == (1, f"orbgame: {problem}\n")
    done = site.run("check")
    assert (done.returncode, problem in done.stderr) == (0, True)


def test_a_game_saved_as_utf_16_stops_start_up_by_name(site):
    (game := site.folder / "tag.py").write_text("name = 'tag'\r\n", "utf-16")
    done = site.run("serve", "--port", free_port(), "--game", "tag.py")
    assert done.stderr == f"orbgame: The game {game} must be saved as UTF-8: line 1 is UTF-16.\n"


def test_the_migrations_match_the_models(site):
    done = site.run("makemigrations", "--check", "--dry-run")
    assert (done.returncode, done.stdout) == (0, "No changes detected\n")


async def test_an_install_from_a_wheel_or_from_git_plays(site, connect, tmp_path):
    """The dependencies are borrowed from this environment, so that no network is needed.

    So are the compiled kernels. `test_environments.py` compiles them as a user does.
    """
    need("git", "git")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    target = tmp_path / "installed"
    cache, cached_in = tmp_path / "kernels", UserProvidedCacheLocator.get_suitable_cache_subpath
    env = {"PYTHONPATH": f"{target}:{sysconfig.get_path('purelib')}", "NUMBA_CACHE_DIR": cache}
    for source in (wheel, f"git+{ROOT.as_uri()}"):
        install = [*pip, "install", *offline, "--no-compile", "--target", target, source]
        subprocess.run(install, check=True)
        for kernels in list(target.glob("engine/**/kernels")):
            module = ".".join((*kernels.relative_to(target).parts, "compiled"))
            ours = cached_in(import_module(module).__file__)
            theirs = cached_in(kernels / "compiled.py")
            shutil.copytree(KERNEL_CACHE / ours, cache / theirs, dirs_exist_ok=True)
            (kernels / "__pycache__").touch()  # as if read-only: even root cannot cache here
        port = free_port()
        # -S keeps this environment's editable install, which is the checkout, off the path.
        start = [sys.executable, "-S", target / "bin" / "orbgame", "serve", "--port", str(port)]
        server = site.launch(start, "Play at", port, **env)
        await check_playable(server, connect)
        maze, arena = await connect(server), await connect(server)
        await maze.join("Ada", mode="maze")
        assert maze.world.nodes
        await arena.join("Ada", mode="arena")
        await arena.until(lambda arena=arena: arena.world.own)
        server.kill()
        shutil.rmtree(target)
        shutil.rmtree(site.data)
