"""A hall plays Quiz: 250 phones behind one address, on a server with no setting changed."""

import asyncio
from time import monotonic

from benchmarks.rig import ROOMY
from benchmarks.table import NOTE
from orbgame.client import Client

PHONES, QUESTIONS = 250, 5
ANSWERING_SECONDS = 1
VERDICTS = ("Right!", "Wrong", "No answer")


def _buttons(phone: Client) -> list:
    return [each for each in phone.nodes if getattr(each, "kind", "") == "button"]


async def _revealed_at(phone: Client) -> float:
    await phone.until(lambda: any(text.startswith(VERDICTS) for text in phone.texts))
    return monotonic()


async def play_question(screen: Client, phones: list[Client]) -> tuple[float, int]:
    """Seconds from the last answer until the last phone has the reveal, and how many counted."""
    await asyncio.gather(*(each.until(lambda it=each: _buttons(it)) for each in phones))
    began = monotonic()
    for number, phone in enumerate(phones):
        await asyncio.sleep(began + ANSWERING_SECONDS * number / len(phones) - monotonic())
        phone.click(_buttons(phone)[number % 2])
    answered = monotonic()
    last = max(await asyncio.gather(*map(_revealed_at, phones)))
    await screen.until(lambda: screen.sees("Next"))
    return last - answered, int(sum(count for _, count in screen.world.rows))


async def gather_hall(url: str, add_client) -> tuple[Client, list[Client]]:
    screen, *phones = [await add_client(Client(url)) for _ in range(PHONES + 1)]
    await screen.create("", mode="quiz", watch=True)
    await asyncio.gather(*(it.join(f"Phone {n}", code=screen.code) for n, it in enumerate(phones)))
    screen.send("start")
    return screen, phones


async def quiz(rig):
    for name in ROOMY:
        del rig.site.env[name]
    screen, phones = await gather_hall(rig.serve().url, rig.enter_async_context)
    delays, lost = [], 0
    for _ in range(QUESTIONS):
        delay, counted = await play_question(screen, phones)
        delays.append(delay * 1000)
        lost += PHONES - counted
        screen.click("Next")
        await screen.until(lambda: screen.sees("Scores"))
        screen.click("Next")
    figures = {
        "joined": len(phones),
        f"{NOTE}answers lost": lost,
        f"{NOTE}ms from the last answer until every phone has the reveal": max(delays),
    }
    yield "quiz, every answer within a second", figures
