"""A whole evening in browsers: more people than seats, teams, chat, a playlist, a restart."""

import asyncio

from playwright.async_api import expect

from engine.lobby import commands
from tests.e2e.browser.attached import attach
from tests.e2e.browser.racing import button, in_phase
from tests.e2e.browser.test_big_screen import NAMES, TELEVISION, check_names
from tests.e2e.browser.test_chat import write
from tests.engine.lobby.group import game
from tests.support.chromium import PHONE
from tests.support.lobby import LobbyHarness
from tests.support.playing import chase, phase, score
from tests.support.screens import axe_violations
from tests.support.tools import eventually

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}, "reduced_motion": "reduce"}
CHEER = "هيا يا Ada!"
IS_WHOLE = "it => it.clientWidth > 0 && it.scrollWidth <= it.clientWidth"
LINES_OF_TEXT = """element => {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getClientRects().length;
}"""


async def check_with_axe(page):
    assert await axe_violations(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def queue(screen, title, seats):
    await screen.locator("#preset").select_option(label=title)
    await expect(screen.locator("#panel-title")).to_have_text(title)
    await screen.locator("[name=maxPlayers]").fill(str(seats))
    await button(screen, f"Add {title}").click()
    await expect(screen.locator("#playlist li").last).to_contain_text(f"Max players: {seats}")


async def end_match(screen):
    await in_phase(screen, "ACTIVE")
    await screen.locator("#menu").click()
    await screen.locator("#end").click()
    await in_phase(screen, "FINISHED")


def seated(client):
    return sorted(each["name"] for each in client.players.values() if not each.get("bot"))


async def test_five_people_play_three_games_for_fewer_through_a_restart(site, open_page, connect):
    """The big screen is in English, Dee's phone in German and Eli's in Arabic."""
    server = site.serve()
    screen = await open_page(server.url, **TELEVISION)
    await button(screen, "Host on a big screen, without playing").click()
    await button(screen, "Game and settings").click()
    await screen.locator("#playlist summary").click()
    await queue(screen, "Tanks", 4)
    await queue(screen, "Orb race", 3)
    await button(screen, "Add a vote").click()
    await button(screen, "Play Orb race earlier").click()
    await expect(screen.locator("#playlist li b")).to_have_text(
        ["Orb race", "Tanks", "The room votes"]
    )
    await check_with_axe(screen)
    await screen.locator("#close-panel").click()

    code = await screen.locator("#lobby-code").text_content()
    programs = ada, bob, cy = [await connect(server) for _ in range(3)]
    for client, name in zip(programs, ["Ada", "Bob", "Cy"], strict=True):
        await client.join(name, code=code, wait=True)
    phones = []
    for place, (name, locale) in enumerate([("Dee", "de-DE"), ("Eli", "ar-EG")], 1):
        phones.append(
            phone := await open_page(f"{server.url}/play/{code}", locale=locale, **SMALL_PHONE)
        )
        await expect(phone.locator("#place-in-line")).to_contain_text(str(place))
        await phone.locator("#new-name").fill(name)
        await phone.locator("#rename button").click()
    dee, eli = phones
    await expect(dee.locator("#place-in-line")).to_contain_text("Schlange")
    await expect(eli.locator("#place-in-line")).to_contain_text("الطابور")
    await expect(eli.locator("html")).to_have_attribute("dir", "rtl")
    await expect(screen.locator("#room-line bdi")).to_have_text(["Dee", "Eli"])
    await check_names(screen, "#room-line", 2)

    await button(screen, "Next: Orb race").click()
    await phase(ada, "ACTIVE")
    await eli.reload()
    await expect(eli.locator("#place-in-line")).to_contain_text("2")
    await eli.locator("#roster + * input").wait_for(state="attached")  # shown by the same code
    assert await eli.locator(".toast.news").count() == 0  # they were told once that they wait
    assert eli.url.endswith(code)
    await eli.locator("#chat-button").tap()
    await write(eli, CHEER)
    await ada.until(lambda: [(it["name"], it["text"]) for it in ada.chat] == [("Eli", CHEER)])
    await chase(ada, lambda: ada.player_id in ada.world.players and score(ada))
    await end_match(screen)

    await screen.locator("#again").click()
    await cy.until(lambda: cy.watching and cy.place_in_line == 1)
    assert seated(cy) == ["Ada", "Bob", "Dee", "Eli"]
    for phone in phones:
        await expect(phone.locator("#team-picker .own")).to_be_visible()
        await expect(phone.locator("#spectator-bar")).to_be_hidden()
    await expect(dee.locator("#team-picker header")).to_contain_text(["Rot", "Blau"])
    await expect(eli.locator("#team-picker header")).to_contain_text(["الأحمر", "الأزرق"])
    mine = eli.locator("#team-picker .own")
    await eli.locator("#team-picker .team:not(.own) header button").click()
    await expect(dee.locator("#team-picker .own")).to_contain_text("Eli")
    await expect(mine).to_contain_text("Dee")
    await check_with_axe(eli)
    await screen.locator("#menu").click()
    await button(screen, "Move Ada to Blue").click()
    await ada.until(lambda: ada.players[ada.player_id]["team"] == 2)
    await screen.locator("#close-panel").click()
    await check_names(screen, "#room-teams", 6)
    await screen.locator("#waiting-room .primary").click()
    await phase(cy, "ACTIVE")
    teams = {it["name"]: it["team"] for it in cy.players.values() if not it.get("bot")}
    assert teams["Dee"] == teams["Eli"] != teams["Ada"] == teams["Bob"]
    bob.say("Left flank", team=True)
    await ada.until(lambda: ada.chat[-1]["text"] == "Left flank")

    def lasting():
        sides = {it["name"]: it["team"] for it in cy.players.values() if not it.get("bot")}
        return sides, *(cy.lobby[key] for key in ("phase", "evening", "line", "playlist"))

    before = lasting()
    await asyncio.to_thread(lambda: (server.stop(), server.start()))
    await asyncio.gather(*(each.resume() for each in programs))
    await dee.reload()
    await dee.locator("#chat-button").tap()
    await expect(dee.locator("#chat-lines .chat-text")).to_have_text([CHEER])
    await dee.locator("#close-chat").tap()
    for page in screen, eli:
        await expect(page.locator("#banner.warning")).to_have_count(0)
    assert lasting() == before
    await end_match(screen)

    await screen.locator("#again").click()
    vote = await cy.until(lambda: cy.lobby["playlist"]["vote"])
    choice = [each["mode"] for each in vote["games"]].index("arena-teams")
    for client, wanted in (ada, 0), (bob, 0), (cy, choice):
        client.send("vote", choice=wanted)
    await asyncio.gather(*(each.locator(".ballot button").nth(choice).tap() for each in phones))
    await cy.until(lambda: not cy.watching and cy.lobby["mode"] == "arena-teams")
    assert cy.rules["timeLimit"] == 180
    await screen.locator("#waiting-room .primary").click()
    await end_match(screen)

    await screen.locator("#again").click()
    await phase(cy, "WAITING")
    champions = [each["name"] for each in cy.lobby["evening"] if each["place"] == 1]
    for page in screen, *phones:
        await expect(page.locator("#champions bdi")).to_have_text(champions[:4])
    await check_names(screen, "#champion ol", 5)
    await check_with_axe(dee)
    await eventually(lambda: site.sql("SELECT 1 FROM accounts_evening") == [(1,)])
    link = await eli.locator("#champion a").get_attribute("href")
    await eli.goto(server.url + link)
    await expect(eli.locator(".champions li")).to_have_text(champions)
    await expect(eli.locator("tbody th")).to_have_text([it["name"] for it in cy.lobby["evening"]])
    await expect(eli.locator(".evening-matches a")).to_have_count(3)
    await check_with_axe(eli)


async def test_a_room_can_read_a_class_in_teams_its_line_and_its_vote(server, open_page):
    harness = LobbyHarness("arena-teams", maxPlayers=18)
    people = [harness.join(name, wait=True) for name in NAMES]
    (television := harness.watch()).send(commands.Screen())
    screen = await attach(open_page, server, television, **TELEVISION)
    await check_names(screen, "#room-teams", 3 + 18)
    await check_names(screen, "#room-line", 8)

    harness.apply(commands.Queue([game("race"), game("arena")]))
    harness.apply(commands.Start())
    for each in people[-3:]:
        each.send(commands.Vote(1))
    phone = await attach(open_page, server, people[-1], **SMALL_PHONE)
    await expect(button(phone, "Arena 3")).to_have_attribute("aria-pressed", "true")
    await expect(screen.locator(".ballot b")).to_have_text(["0", "3"])
    for page in phone, screen:
        await check_with_axe(page)


async def test_long_words_fit_a_small_phones_panel_and_race_clock(server, open_page):
    harness = LobbyHarness("race", maxPlayers=1)
    host, _ = harness.join("Ada"), harness.join("Maximilian", wait=True)
    harness.apply(commands.Queue([game("race")]))
    phone = await attach(open_page, server, host, locale="de-DE", **SMALL_PHONE)
    await expect(phone.locator("#start")).to_have_text("Weiter: Kugeljagd")
    assert await phone.locator("#start").evaluate(LINES_OF_TEXT) == 2
    assert await phone.locator("#roster bdi", has_text="Maximilian").evaluate(IS_WHOLE)
    harness.apply(commands.Start())
    harness.run_until(lambda: host.lobby["phase"] == "ACTIVE")
    await expect(phone.locator(".race-totals")).to_be_visible()
    await phone.locator(".race-totals small").evaluate("word => word.textContent = 'verbleibend'")
    assert await phone.locator(".race-totals").evaluate(IS_WHOLE)
