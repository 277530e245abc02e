"""Files that players send to a game."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.test import Client
from django.utils import timezone
from PIL import ExifTags, Image

from engine.scene import Driver, Photo
from engine.scene.runtime import uploads
from lobbies import pruning
from lobbies.content.pictures import as_jpeg
from lobbies.models import Dump, Upload
from tests.lobbies.content.games import Album
from tests.lobbies.test_moderation import do
from tests.support.playing import phase, start
from tests.support.refusals import refused
from tests.support.tools import eventually

PNG = b"\x89PNG and so on"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def picture(size=(40, 20), kind="JPEG", mode="RGB", **options):
    Image.new(mode, size).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def photos(viewer):
    return [each for each in viewer.nodes if each.kind == "photo"]


def album():
    driver = Driver(Album)
    people = driver.big_screen(), driver.join("Ann"), driver.join("Bob"), driver.watch()
    driver.start()
    return driver, *people


def test_a_picture_comes_out_upright_and_small_with_nothing_but_its_pixels():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: "my street"}
    sent = picture((2560, 1280), exif=exif, comment="my street") + b"<script>"
    assert sent.count(b"my street") == 2
    kept = as_jpeg(sent)
    assert Image.open(BytesIO(kept)).size == (640, 1280)
    assert not any(each in kept for each in (b"my street", b"Exif", b"<script>"))
    see_through = Image.open(BytesIO(as_jpeg(picture(kind="PNG", mode="RGBA"))))
    assert see_through.getpixel((0, 0)) == (255, 255, 255)


def test_a_drawing_with_script_or_a_damaged_file_is_no_picture_and_a_huge_one_is_refused():
    assert as_jpeg(SVG) is as_jpeg(b"") is as_jpeg(picture((400, 400))[:700]) is None
    with refused("BAD_MESSAGE", "too many pixels"):
        as_jpeg(picture((5000, 5000), "PNG", "1"))


def test_a_game_gets_the_bytes_and_only_a_photos_audience_its_key_also_after_a_crash():
    driver, tv, ann, bob, spectator = album()
    ann.upload(b"notes", "a\nb.txt", into="Any file")
    ann.upload(PNG)
    driver.restart()
    assert [(it.name, it.data, it.is_picture) for it in driver.game.files] == [
        ("a b.txt", b"notes", False),
        ("file", PNG, True),
    ]
    assert [len(photos(each)) for each in (tv, ann, bob, spectator)] == [1, 1, 0, 0]
    with pytest.raises(TypeError, match="A Photo shows a file whose is_picture is true"):
        Photo(driver.game.files[0])


def test_a_file_is_refused_past_the_buttons_limits_and_the_matchs(monkeypatch):
    driver, _, ann, bob, _ = album()
    with refused("BAD_MESSAGE", "not a picture"):
        ann.upload(SVG)
    with refused("BAD_MESSAGE", "The limit is 5000 bytes"):
        ann.upload(PNG.ljust(5001))
    monkeypatch.setattr(uploads, "MAX_PLAYER_BYTES", 5000)
    monkeypatch.setattr(uploads, "MAX_MATCH_BYTES", 6000)
    ann.upload(PNG.ljust(5000))
    for player, size in (ann, 20), (bob, 1001):
        with refused("RATE_LIMITED", "no room"):
            player.upload(PNG.ljust(size))
    button = next(each for each in bob.nodes if each.kind == "file")
    driver.game.find_node(button.id).audience = ann.player
    with refused("GAME_NOT_ACTIVE", "not taking a file from you"):
        bob.upload(b"x", into=button)
    assert len(driver.game.files) == 1


def test_only_the_host_clears_a_photo_and_it_cannot_be_shown_again():
    driver, tv, ann, _, _ = album()
    with driver:
        ann.upload(PNG)
        ann.clear_photo(photos(ann)[0])
        assert photos(ann)[0].fields["key"]
        tv.clear_photo(photos(tv)[0])
        assert photos(ann)[0].fields == {}
    (file,) = driver.game.files
    assert (file.cleared, file.data, driver.game.show(Photo(file)).key) == (True, b"", "")


async def send(client, data, token=None):
    path = f"/uploads/{client._file_button('Any file')}"
    headers = {"X-Seat-Token": token or client.token, "X-File-Name": "%E7%8C%AB"}
    browser = Client(enforce_csrf_checks=True)
    return await do(lambda: browser.post(path, data, "application/octet-stream", headers=headers))


async def shown(client, data):
    """The address of the picture, once the game shows it."""
    before = [each.id for each in photos(client)]
    assert (await send(client, data)).status_code == 204
    (photo,) = await client.until(lambda: [it for it in photos(client) if it.id not in before])
    return f"/uploads/{photo.fields['key']}.jpg"


def is_gone(address):
    return eventually(lambda: do(lambda: Client().get(address).status_code == 404))


@pytest.mark.django_db(transaction=True)
async def test_a_picture_outlasts_its_worker_and_goes_when_cleared_or_with_its_match(in_process):
    host, spectator = in_process.connect(), in_process.connect()
    await host.create("Host", mode="album")
    await spectator.watch(host.code)
    await start(host, spectator)
    assert (await send(host, SVG)).status_code == 204
    await host.until(lambda: host.sees(f"猫: {len(SVG)} bytes"))
    assert (await send(spectator, picture())).json()["reason"] == "GAME_NOT_ACTIVE"
    assert (await send(host, picture(), token="1.abc")).json()["reason"] == "UNKNOWN_TOKEN"
    assert not await Upload.objects.aexists()

    first, second = await shown(host, picture()), await shown(host, picture(kind="PNG"))
    await in_process.worker.stop()
    await Dump.objects.all().adelete()
    await in_process.start_worker()
    await host.event("notice")
    served = await do(Client().get, second)
    assert (served["Content-Type"], served["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert served["Content-Security-Policy"].startswith("sandbox")
    await host.until(lambda: host.in_sync)
    host.clear_photo(photos(host)[0])
    await is_gone(second)
    host.send("end")
    await phase(host, "FINISHED")
    assert (await do(Client().get, first)).status_code == 200
    host.send("start")
    await is_gone(first)


@pytest.mark.django_db(transaction=True)
async def test_a_picture_that_no_match_knows_of_is_pruned_after_a_day(in_process):
    await in_process.connect().create("Host")
    (lobby,) = in_process.worker._runners
    for key, hours in ("old", 25), ("new", 23):
        created = timezone.now() - timedelta(hours=hours)
        await Upload.objects.acreate(key=key, lobby_id=lobby, data=b"", created=created)
    await do(pruning.prune)
    assert (await Upload.objects.aget()).key == "new"
