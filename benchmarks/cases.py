"""The suite's cases. Each starts servers on a rig, and yields the title and figures of its rows."""

import asyncio
import random
import sys
from functools import partial
from pathlib import Path
from time import monotonic

from benchmarks import action, disk, drawing
from benchmarks.arena import AS_THE_PEERS
from benchmarks.chat import chat
from benchmarks.game_night import game_night
from benchmarks.ink import ink
from benchmarks.quiz import quiz
from benchmarks.references.colyseus import ColyseusRacer, start_colyseus
from benchmarks.references.racers import Racer, enter_rooms
from benchmarks.signing_in import request, sign_ins
from benchmarks.waiting import waiting
from engine.catalog import Catalog
from engine.settings import describe

HERE = Path(__file__).parent
ARENA, ARENA_PLAYERS, ARENA_RATE = "arena-split", 400, AS_THE_PEERS["snapshotRate"]
RACE_PLAYERS, RACE_RATE, RACE_SEATS = 500, 20, 10
TEXTBOOK_PLAYERS = 20  # it cannot serve many more on one core
RAMP_STEP, RAMP_SEATS = 200, 2200  # with more seats, the arena would enlarge the world
FULL_RATE = 0.95
PAGES, PAGES_PER_SECOND = ("/", "/leaderboard"), 50
NEWCOMERS, VISITS = 200, 1000
MOVING = {"mode": "moving", "players": 96, "seats": 8}
MAZE = {"mode": "maze", "players": 200, "seats": 8}


def _arena(rig, server="uvicorn", **changes):
    """A server whose quick play is one world like the peers'."""
    values = AS_THE_PEERS | changes
    fields = [field for field in describe(Catalog().mode(ARENA).settings) if field.key in values]
    env = {f"ORBGAME_ARENA_SPLIT_{field.name.upper()}": values[field.key] for field in fields}
    return rig.serve("--server", server, **env)


async def _reference(rig, server, players, kind=Racer):
    crowd = rig.crowd(server)
    await enter_rooms(crowd, players, RACE_SEATS, kind)
    return await rig.measure(crowd)


async def floor(rig, players, rate):
    server = rig.launch(sys.executable, "-m", "benchmarks.references.floor", "{port}", rate)
    yield f"the floor, {players} at {rate} Hz", await _reference(rig, server, players)


async def arena(rig, server):
    crowd = rig.crowd(_arena(rig, server))
    await crowd.quick_play(1, mode=ARENA)  # what the first player loads is not a cost of each
    empty = rig.memory_bytes()
    await crowd.quick_play(ARENA_PLAYERS - 1, mode=ARENA)
    figures = await rig.measure(crowd)
    each = (rig.memory_bytes() - empty) / ARENA_PLAYERS / 1000
    yield f"arena, {server}", figures | {"note:KB of memory for each player": each}


async def capacity(rig):
    """Add players to one world until they get less than 95% of the rate."""
    crowd, steps = rig.crowd(_arena(rig, maxPlayers=RAMP_SEATS)), []
    rig.seconds /= 2
    while len(crowd.players) < RAMP_SEATS:
        await crowd.quick_play(RAMP_STEP if steps else 3 * RAMP_STEP, mode=ARENA)
        figures = await rig.measure(crowd)
        keeps_up = figures["updatesPerSecond"] >= FULL_RATE * ARENA_RATE
        if not keeps_up or figures["errors"] or figures["disconnects"]:
            break
        steps.append(figures)
    if steps:
        yield "arena, the most at 95% of the rate", steps[-1]
        half = min(steps, key=lambda step: abs(step["joined"] - steps[-1]["joined"] / 2))
        yield "arena, at half of that", half
    yield "arena, the last step tried", figures


async def _race(rig, server, players, seats):
    crowd = rig.crowd(server)
    await crowd.create_lobbies(players, seats, None, mode="race")
    await crowd.settle()
    return await rig.measure(crowd)


async def race(rig, players=RACE_PLAYERS, seats=RACE_SEATS):
    server = rig.serve("--server", "uvicorn")
    yield f"race, {players // seats} lobbies of {seats}", await _race(rig, server, players, seats)


async def race_on_redis(rig):
    rig.scale_out()
    server = rig.serve("--server", "uvicorn", "--no-worker")
    yield "race, on Redis and PostgreSQL", await _race(rig, server, RACE_PLAYERS, RACE_SEATS)


async def colyseus(rig):
    server = start_colyseus(rig)
    yield "Colyseus, movement only", await _reference(rig, server, RACE_PLAYERS, ColyseusRacer)


async def textbook(rig):
    rig.add_redis()
    module = "benchmarks.references.textbook"
    rig.launch(sys.executable, "-m", module)
    server = rig.launch(sys.executable, "-m", "daphne", "-p", "{port}", f"{module}:application")
    yield "textbook Channels, movement only", await _reference(rig, server, TEXTBOOK_PLAYERS)


async def disturbances(rig):
    """The figures are those of the people who were already playing."""
    server = _arena(rig)
    crowd, newcomers = rig.crowd(server), rig.crowd(server)
    await crowd.quick_play(ARENA_PLAYERS, mode=ARENA)
    await asyncio.gather(*(request(server, path) for path in PAGES))
    await asyncio.sleep(rig.seconds / 2)
    for title, disturb in (
        (f"while pages load {PAGES_PER_SECOND} times a second", _browse(server, rig.seconds)),
        (f"while {NEWCOMERS} join within a second", _flock(newcomers)),
        (f"while {VISITS:,} visit at once, with no cookie", _visit_at_once(server)),
    ):
        figures, (errors, notes) = await asyncio.gather(rig.measure(crowd, warm_up=0), disturb)
        yield f"arena, {title}", figures | notes | {"errors": figures["errors"] + errors}


async def _at_intervals(times, per_second, start):
    began, tasks = monotonic(), []
    for number in range(times):
        await asyncio.sleep(began + number / per_second - monotonic())
        tasks.append(asyncio.create_task(start(number)))
    return await asyncio.gather(*tasks)


async def _flock(crowd):
    began = monotonic()
    await _at_intervals(NEWCOMERS, NEWCOMERS, lambda _: crowd.quick_play(1, mode=ARENA))
    return crowd.problems.total(), {"note:s until the last was playing": monotonic() - began}


async def _browse(server, seconds):
    loads = await _at_intervals(
        round(seconds * PAGES_PER_SECOND),
        PAGES_PER_SECOND,
        lambda number: request(server, PAGES[number % len(PAGES)]),
    )
    notes = {"note:ms for the slowest page": 1000 * max(seconds for _, seconds in loads)}
    return sum(status != 200 for status, _ in loads), notes


async def _visit_at_once(server):
    loads = await asyncio.gather(*(request(server, "/") for _ in range(VISITS)))
    ((rows,),) = server.site.sql("select count(*) from django_session")
    return sum(status != 200 for status, _ in loads), {"note:session rows": rows}


async def second_start(rig):
    server = rig.serve()
    server.stop()
    began = monotonic()
    await rig.crowd(server := rig.serve()).quick_play(1, mode="arena")
    yield "a second start", {"note:s until someone is playing": monotonic() - began}
    server.stop()


async def idle(rig):
    rig.serve()
    await asyncio.sleep(1)
    cpu = rig.cpu_seconds()
    await asyncio.sleep(rig.seconds)
    share = (rig.cpu_seconds() - cpu) / rig.seconds
    yield "idle", {"serverCpuPercent": 100 * share, "note:MB": rig.memory_bytes() / 1e6}


async def spectators(rig):
    crowd = rig.crowd(rig.serve("--server", "uvicorn"))
    await crowd.quick_play(10, mode="arena")
    code = crowd.players[0].code
    await asyncio.gather(*(crowd.add(lambda who, _name: who.watch(code)) for _ in range(1000)))
    yield "arena, 10 players and 1,000 spectators", await rig.measure(crowd)


async def split_cells(rig):
    """Everyone starts large. `benchmarks.arena` has worlds that took ten minutes to get so."""
    crowd = rig.crowd(_arena(rig, startMass=200, orbCount=10_000))
    await crowd.quick_play(ARENA_PLAYERS, mode=ARENA)

    async def keep_splitting():
        while True:
            await asyncio.sleep(2 / ARENA_PLAYERS)  # each player, about every other second
            random.choice(crowd.players).act(do="split")

    rig.callback(asyncio.create_task(keep_splitting()).cancel)
    yield "arena, full of split cells", await rig.measure(crowd)


async def scene(rig):
    crowd = rig.crowd(rig.serve("--server", "uvicorn", "--game", HERE / "big_scene.py"))
    await crowd.create_lobbies(50, 50, None, mode="big-scene")
    await crowd.settle()
    yield "a scene of 10,000 nodes", await rig.measure(crowd)


# By group, in the order of the table. A group's first case is the floor for those after it.
GROUPS = {
    "arena": {
        "arena-floor": partial(floor, players=ARENA_PLAYERS, rate=ARENA_RATE),
        "arena-uvicorn": partial(arena, server="uvicorn"),
        "arena-daphne": partial(arena, server="daphne"),
    },
    "race": {
        "race-floor": partial(floor, players=RACE_PLAYERS, rate=RACE_RATE),
        "race-embedded": race,
        "race-colyseus": colyseus,
        "race-redis": race_on_redis,
        "race-textbook": textbook,
    },
    "action": {
        "tanks-floor": partial(floor, players=action.TANK_PLAYERS, rate=30),
        "tanks": action.tanks,
        "tanks-colyseus": action.tanks_on_colyseus,
    },
    "older": {
        "moving": partial(action.older_game, **MOVING),
        "moving-0.1": partial(action.older_game, **MOVING, on_release=True),
        "maze": partial(action.older_game, **MAZE),
        "maze-0.1": partial(action.older_game, **MAZE, on_release=True),
    },
    "limits": {
        "capacity": capacity,
        "disturbances": disturbances,
        "sign-ins": sign_ins,
        "start": second_start,
        "idle": idle,
    },
    "waiting": {
        "waiting-500": partial(waiting, lobbies=500),
        "waiting-5000": partial(waiting, lobbies=5000),
    },
    "disk": {
        "disk-empty": partial(disk.writes, fill=disk.nobody),
        "disk-race": partial(disk.writes, fill=disk.race),
        "disk-arena": partial(disk.writes, fill=disk.arena),
        "disk-tanks": partial(disk.writes, fill=disk.tanks),
        "disk-race-postgres": partial(disk.writes, fill=disk.race, on_postgres=True),
        "disk-arena-postgres": partial(disk.writes, fill=disk.arena, on_postgres=True),
    },
    "wide": {
        "pairs": partial(race, players=200, seats=2),
        "small-lobbies": partial(race, players=900, seats=3),
        "large-races": partial(race, players=500, seats=100),
        "spectators": spectators,
        "split-cells": split_cells,
        "scene": scene,
    },
    "drawing": {
        "drawing-crowd": drawing.crowded_arena,
        "drawing-arena": partial(drawing.on_a_phone, mode="arena"),
        # Slowly, so that the orbs outlast the measurement.
        "drawing-race": partial(drawing.on_a_phone, mode="race", bots=9, orbCount=80, speed=50),
        "drawing-tanks": partial(drawing.on_a_phone, mode="tanks", thumbs=2),
    },
    "party": {"quiz": quiz, "ink": ink, "game-night": game_night, "chat": chat},
}
