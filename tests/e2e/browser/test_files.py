"""A player sends a game a file."""

from io import BytesIO

from PIL import ExifTags, Image
from playwright.async_api import expect

from tests.e2e.browser.racing import button
from tests.lobbies.content import games
from tests.lobbies.content.test_uploads import photos, picture
from tests.support.chromium import PHONE
from tests.support.playing import start
from tests.support.refusals import refused
from tests.support.screens import axe_violations


async def test_a_phones_photo_is_shrunk_shown_and_removed(site, connect, open_page):
    server = site.serve("--game", games.__file__)
    program = await connect(server)
    await program.create("Program", mode="album")
    page = await open_page(program.link, **PHONE)
    (guest,) = await program.until(lambda: program.players.keys() - {program.player_id})
    await start(program)
    with refused("BAD_MESSAGE", "not a picture"):
        await program.upload(b"words", into="Small picture")
    await program.upload(picture())
    await program.until(lambda: photos(program))
    program.send("handover", playerId=guest)

    async def choose(words, name, data, kind):
        async with page.expect_file_chooser() as chooser:
            await button(page, words).click()
        await (await chooser.value).set_files({"name": name, "mimeType": kind, "buffer": data})

    await choose("Small picture", "notes.txt", bytes(5001), "text/plain")
    await expect(page.get_by_text("The limit is 5,000 bytes.")).to_be_visible()
    exif, file = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.effect_noise((2000, 1000), 60).save(file, "JPEG", exif=exif, quality=95)
    assert file.tell() > 1 << 20
    await choose("Any file", "IMG_1.jpg", file.getvalue(), "image/jpeg")
    image = page.locator(".l-photo img")
    await expect(image).to_have_js_property("naturalHeight", 1280)
    assert await axe_violations(page) == []
    await button(page, "Remove").click()
    await expect(page.get_by_text("This picture is gone.")).to_be_visible()
