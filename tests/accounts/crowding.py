"""Workers and admins at the same players' results all at once. Run in `orbgame shell`."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

from django.core.management import call_command
from django.db import connection, transaction

from accounts.identity import merging, personal_data
from accounts.models import Player, Result, SavedData, User
from accounts.pruning import prune
from accounts.results import voiding
from accounts.results.storing import store
from engine.saved import SavedChange
from tests.accounts.factories import assert_totals_are_the_sum_of_results, life, scorecard

WORKERS, ROUNDS = 4, 20


def progress(rng):
    values = {board: rng.randrange(100) for board in ("highest a", "lowest b", "sum c")}
    return {"board_values": values, "saved": SavedChange("", f'{{"{rng.randrange(50)}":1}}')}


def run():
    """Any deadlock raises. Prints how many results there are, and how many there should be."""
    call_command("migrate", verbosity=0)
    rng = random.Random(0)
    accounts = [User.objects.create_user(f"User {letter}").player for letter in "abcde"]
    batches = []
    for turn in range(ROUNDS):
        # Some guests are new in each round, so that workers also race to create them.
        people = [each.identity for each in accounts] + [f"guest{turn + n}" for n in range(6)]
        races = [
            scorecard(*((who, 5, progress(rng)) for who in rng.sample(people, 4))) for _ in range(6)
        ]
        lives = [life(who, 7, turn, player=seat) for seat, who in enumerate(people)]
        batches.append(races + lives)
    together = Barrier(WORKERS + 2, timeout=90)

    def work(number, rng, turn):
        # Every scorecard goes to two workers, each of which has them in its own order.
        mine = batches[turn][number % 2 :: 2]
        with transaction.atomic():
            store(rng.sample(mine, len(mine)))

    def merge(rng, turn):
        for guest in Player.objects.filter(identity=f"guest{turn + rng.randrange(5)}"):
            merging.merge(guest, rng.choice(accounts))

    def moderate(rng, turn):
        voiding.set_voided(Result.objects.filter(seat=rng.randrange(5)), turn % 3 > 0)
        if turn == ROUNDS // 2:
            personal_data.erase(accounts[0])
        prune()

    def repeat(seed, job):
        rng = random.Random(seed)
        try:
            for turn in range(ROUNDS):
                together.wait()
                job(rng, turn)
        except Exception as error:
            together.abort()
            return error
        finally:
            connection.close()

    jobs = [*(partial(work, number) for number in range(WORKERS)), merge, moderate]
    with ThreadPoolExecutor(len(jobs)) as pool:
        errors = list(filter(None, pool.map(repeat, range(len(jobs)), jobs)))
    assert not errors, errors
    assert_totals_are_the_sum_of_results()
    assert not Result.objects.filter(player__gone=True).exists()
    assert not SavedData.objects.filter(player__gone=True).exists()
    print(Result.objects.count(), sum(len(each.results) for batch in batches for each in batch))
