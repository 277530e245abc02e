"""Quiz on every screen, and a host who brings questions from a phone."""

import re

from playwright.async_api import expect

from engine.content import Brought
from engine.lobby import commands
from engine.scene.games.quiz import Quiz
from tests.e2e.browser.attached import attach
from tests.e2e.browser.racing import button
from tests.engine.scene.test_lobby import playing
from tests.support.chromium import PHONE
from tests.support.screens import LONG_NAMES, PHONES, axe_violations, faults_on_screens
from tests.support.tools import eventually

STILL = {"reduced_motion": "reduce"}
LONG_QUESTION = (
    "Which of these rivers rises in the Black Forest, flows through ten countries and four "
    "capital cities, and then empties into the Black Sea?",
    "The Danube, known in Germany as the Donau",
    "نهر الراين الذي يصب في بحر الشمال",
    "ヨーロッパで最も長い川であるヴォルガ川",
    "Donaudampfschifffahrtsgesellschaft",
)


def hard_quiz(rows=(LONG_QUESTION, LONG_QUESTION)):
    """A lobby whose host has brought these. The last to join is off the scoreboard's top."""
    harness = playing(Quiz)
    players = [harness.join(name) for name in (*LONG_NAMES, "Ann", "Bob", "M" * 20)]
    harness.apply(commands.Bring("quiz", Brought(1, Quiz.questions.checked(rows))))
    harness.apply(commands.HandOver(players[-1].id))
    return harness, players


def click(client, words):
    found = (it for it in client.view.nodes if it.kind == "button" and it.words["text"] == words)
    client.act(do="click", node=next(found).id)
    client.harness.step()


def each_screen(harness, players):
    """Plays to the podium, and stops with the words of each screen that has a new layout."""
    host = players[-1]
    harness.start()
    for number in 1, 2:
        harness.run_until(lambda: harness.game.simulation.game.phase == "asking")
        answers = harness.game.simulation.game.question.answers
        right = harness.game.simulation.game.question.right
        if number == 1:
            yield "Question 1 of 2"
        for player in reversed(players):
            click(player, answers[right - (player is host)])
            if number == 1 and player is host:
                yield "1 answered"
        if number == 1:
            yield "7 answered"
        click(host, "Next")
        yield "Scores" if number == 1 else "Final scores"
        if number == 1:
            click(host, "Next")


async def test_long_names_and_questions_fit_a_phone_with_no_big_screen(server, open_page):
    harness, players = hard_quiz()
    page = await attach(open_page, server, players[-1], **PHONE, **STILL)
    for words in each_screen(harness, players):
        await expect(page.locator(".layout").get_by_text(words, exact=True)).to_be_visible()
        assert await faults_on_screens(page, (*PHONES, "tablet")) == [], words
        assert await axe_violations(page) == [], words


async def test_long_names_and_questions_fit_a_television(server, open_page):
    harness, players = hard_quiz()
    screen = harness.watch()
    screen.send(commands.Screen())
    page = await attach(open_page, server, screen, **STILL)
    for words in each_screen(harness, players):
        await expect(page.locator(".layout").get_by_text(words, exact=True)).to_be_visible()
        assert await faults_on_screens(page, ["television"]) == [], words
    assert await axe_violations(page) == []


async def test_a_big_screen_never_shows_a_spectators_bar_or_the_answers_that_were_brought(
    server, open_page
):
    page = await open_page(server.url, **STILL)
    held = []
    await page.route("**/big-screen.*css", lambda route: held.append(route))
    await page.locator(".tile:has([data-mode=quiz])").click()
    await page.locator("#big-screen").click()
    await expect(page.locator("#game.spectating")).to_be_visible()
    await expect(page.locator("#spectator-bar")).to_be_hidden()
    await eventually(lambda: held)
    await held[0].continue_()
    await button(page, "Game and settings").click()
    await page.get_by_role("link", name="Bring your own").click()
    form = page.frame_locator("#modal iframe")
    await form.get_by_label("Paste").fill(
        "Question;Correct answer;Incorrect answer 1\nSky?;Blue;No"
    )
    await form.get_by_role("button", name="Save").click()
    await expect(page.locator("#content-set :checked")).to_have_text("My set (1)")
    await expect(form.get_by_text("Blue")).to_be_hidden()
    await form.get_by_text("1 row").click()
    await expect(form.get_by_text("Blue")).to_be_visible()


async def test_a_host_brings_questions_on_a_phone_plays_by_keyboard_and_downloads(
    server, open_page
):
    page = await open_page(server.url, **PHONE, **STILL)
    await page.locator(".tile:has([data-mode=quiz])").click()
    await button(page, "Create a private lobby").click()
    await page.get_by_role("link", name="Bring your own").click()
    form = page.frame_locator("#modal iframe")
    too_large = {"name": "big.csv", "mimeType": "text/csv", "buffer": bytes(1_000_001)}
    await form.get_by_label("Or choose").set_input_files(too_large)
    await expect(form.locator("#set-file:invalid")).to_be_visible()
    await form.get_by_label("Or choose").set_input_files([])
    text = "question\tcorrect answer\tincorrect answer 1\nSky?\tBlue\t"
    await form.get_by_label("Paste").fill(text)
    await form.get_by_role("button", name="Save").click()
    await expect(form.get_by_role("alert")).to_contain_text("Row 2: “Incorrect answer 1” is empty")
    assert await axe_violations(page.frames[1]) == []
    await form.get_by_label("Paste").fill(f"{text}Green")
    await form.get_by_role("button", name="Save").click()
    await expect(form.get_by_role("cell", name="Green")).to_be_visible()
    assert await axe_violations(page.frames[1]) == []
    await expect(page.locator("#content-set :checked")).to_have_text("My set (1)")
    await button(page, "Back to the game").click()
    await button(page, "Start").click()

    async def press(name):
        target = page.get_by_role("button", name=name)
        await expect(target).to_be_visible()

        async def tab_to_it():
            await page.keyboard.press("Tab")
            return await target.evaluate("it => it === document.activeElement")

        await eventually(tab_to_it, f"the focus to reach {name}")
        await page.keyboard.press("Enter")

    said = page.locator("#announcer")
    await expect(said).to_contain_text("Sky?")
    await press("Blue")
    await expect(said).to_contain_text(re.compile(r"Right! \+\d+"))
    await button(page, "Menu").click()
    await button(page, "End match").click()
    link = page.get_by_role("link", name="Download results")
    await expect(link).to_be_visible()
    address = server.url + await link.get_attribute("href")

    async def downloaded():
        answer = await page.request.get(address)
        return answer.ok and await answer.text()

    assert ',1,"Blue",' in await eventually(downloaded)
