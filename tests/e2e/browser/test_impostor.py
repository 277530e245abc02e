"""Impostor with every seat taken, on every screen."""

from engine.lobby import commands
from engine.scene.games.impostor import Impostor
from tests.e2e.browser.test_elements import SMALL, drawn, lobby_of, page_of, started
from tests.support import screens
from tests.support.chromium import PHONE
from tests.support.screens import LONG_NAMES, PHONES, axe_violations, faults_on_screens

HANDHELD = (*PHONES, "tablet")
CLUES = ["a clue of middling size", "تلميح طويل إلى حد ما", "かなり長いヒントですね", *["warm"] * 9]


async def test_impostor_fits_twelve_phones_and_a_big_screen(server, open_page):
    names = [*LONG_NAMES, *(f"Player {number}" for number in range(8))]
    harness, *clients = lobby_of(Impostor, *names)
    phone = await page_of(open_page, server, clients[0], **PHONE)
    game = started(harness)
    await drawn(harness, phone, "Give a clue")
    assert await faults_on_screens(phone, HANDHELD) == []  # with no big screen
    await phone.set_viewport_size(SMALL)
    await phone.get_by_label("Your clue").tap()
    async with screens.keyboard(phone):
        assert await screens.faults(phone, may_scroll=True) == []
        send = await phone.get_by_role("button", name="Send").bounding_box()
        assert send["y"] + send["height"] <= await phone.evaluate("visualViewport.height")

    (screen := harness.watch()).send(commands.Screen())
    television = await page_of(open_page, server, screen)

    async def check(words):
        for page, sizes in (phone, HANDHELD), (television, ["television"]):
            await drawn(harness, page, words)
            assert await faults_on_screens(page, sizes) == [], words
            assert await axe_violations(page) == [], words

    await check("Give a clue")
    for client, clue in zip(clients, CLUES, strict=True):
        (field,) = (it.id for it in client.view.nodes if it.kind == "field")
        client.act(do="type", node=field, text=clue)
    await check("Who is the impostor?")
    for player in game.players:
        game.take_vote(player, game.impostor if player.id % 4 else game.players[0])
    await check("gets one guess")
    game.take_guess(game.impostor, game.words.index(game.word))
    await check("guessed the word")
