from pathlib import Path

from tests.engine.scene import scribble
from tests.support.playing import start
from tests.support.tools import eventually


async def test_scenes_outlive_a_kill_and_a_lobby_outlives_a_change_of_its_game(
    site, connect, tmp_path
):
    path = tmp_path / "scribble.py"
    path.write_text(Path(scribble.__file__).read_text())
    server = site.serve(ORBGAME_GAMES=path)
    ann, bob = await connect(server), await connect(server)
    await ann.create("Ann", mode="scribble")
    await bob.create("Bob", mode="maze")
    for each in ann, bob:
        await start(each)
    await eventually(lambda: len(site.sql("SELECT 1 FROM lobbies_dump")) == 2)
    ann.point(10, 20)
    await eventually(lambda: len(site.sql("SELECT 1 FROM lobbies_logchunk WHERE number > 0")) > 0)

    async def after_a_restart():
        server.kill()
        server.start()
        for each in ann, bob:
            await each.until(lambda each=each: not each.connected)
            await each.resume()

    await after_a_restart()
    assert (ann.lobby["phase"], bob.lobby["phase"]) == ("ACTIVE", "ACTIVE")
    assert "cannot" not in server.log  # so both came from their dumps

    server.kill()
    path.write_text(path.read_text() + "# changed")
    await after_a_restart()
    notice = await ann.event("notice")
    assert "saved as it stood" in notice["message"]
    assert (ann.lobby["phase"], bob.lobby["phase"]) == ("WAITING", "ACTIVE")
    await eventually(lambda: site.sql("SELECT key FROM lobbies_replay"))
    ((key,),) = site.sql("SELECT key FROM lobbies_replay")
    assert notice["match"] == key
    assert site.sql("SELECT score FROM accounts_result") == [(1,)]
    assert (await server.get(f"/matches/{key}/replay"))[1].startswith(b"ORBR\1")
