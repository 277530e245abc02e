"""The CSV that a game offers its host."""

import csv
from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone

from accounts import pruning
from accounts.models import Download, Result
from engine.lobby import outcome
from engine.scene import Driver
from tests.accounts.factories import Person, guest, member, play
from tests.lobbies.content.games import Cards
from tests.lobbies.test_moderation import do, tab
from tests.lobbies.test_names import delete, moderate, tables_with
from tests.support.playing import phase, start
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def rows(person, key):
    response = person.get(f"/matches/{key}/results.csv")
    if response.status_code == 404:
        return None
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(response.content.decode("utf-8-sig").splitlines()))


def offered(host, cells, *seats, loose=()):
    download = outcome.Download(host.identity, msgspec.msgpack.encode([cells]), list(loose))
    return play(*seats, public=False, download=download).key


async def played(site, mode):
    """A big screen hosts Quilla, and ends the match early. Gives the two people and its key."""
    teacher, pupil = await do(Person), await do(Person)
    host, player = await tab(site, teacher), await tab(site, pupil)
    await host.create("", mode=mode, watch=True)
    await player.join("Quilla", code=host.code)
    await start(host, player)
    host.send("end")
    await phase(player, "FINISHED")
    assert player.lobby["downloadFor"] == host.player_id
    await eventually(Result.objects.aexists)
    return teacher, pupil, player.lobby["results"]["key"]


async def test_only_the_host_gets_the_file_and_its_names_follow_the_matchs_page(in_process):
    teacher, pupil, key = await played(in_process, "cards")

    def check():
        assert rows(teacher, key)[1] == ["Quilla", "-2", "Well done, Quilla"]
        assert rows(pupil, key) is rows(Person(), key) is None
        for page in f"/matches/{key}", "/profile":
            assert "results.csv" in teacher.read(page)
            assert "results.csv" not in pupil.read(page)
        assert "accounts_download" not in tables_with("Quilla")
        moderate(pupil)
        assert rows(teacher, key)[1] == ["Calm Guest", "-2", "Well done, Calm Guest"]
        delete(pupil)
        assert rows(teacher, key)[1][0] == "Former player"

    await do(check)


@pytest.mark.parametrize("retract", [delete, moderate])
async def test_a_file_with_a_piece_of_a_name_goes_when_that_name_must(in_process, retract):
    teacher, pupil, key = await played(in_process, "initials")
    assert (await do(rows, teacher, key))[1][2] == "Quil"
    await do(retract, pupil)
    assert not await Download.objects.aexists()


def test_a_file_is_not_stored_if_its_host_or_a_loose_name_was_deleted_during_the_match():
    host, pupil = guest("Host"), guest("Ann")
    seat = pupil.identity, 1
    delete(pupil)
    offered(host, ["An"], seat, loose=[1])
    download = outcome.Download(seat[0], msgspec.msgpack.encode([]), [])
    play((host, 1), download=download)
    assert not Download.objects.exists()


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers():
    guarded = ["=1+1", "+49 1", "-Ann-", "@you", "007", " 1/2", "＝A1", "$5", "(3)", "٣", "true"]
    guarded += ["Mar 5", "june-2020"]
    plain = ["Ann", "Player 1", "Mark", "مريم", "さくら", "😀", 'Say "hi", Bo']
    host = guest("Host")
    key = offered(host, [*guarded, *plain, "a;=1", -5, 1.5], (host, 1))
    assert rows(host, key) == [[*(f"'{it}" for it in guarded), *plain, "a;'=1", "-5", "1.5"]]


def test_a_file_follows_its_host_into_an_account_and_goes_with_it_or_with_age():
    host = guest("Host")
    old, new = (offered(host, ["x"], (member(name), 1)) for name in ("Ann", "Bob"))
    host.sign_up("Teacher")
    Download.objects.filter(match__key=old).update(created=timezone.now() - timedelta(days=31))
    pruning.prune()
    assert (rows(host, old), rows(host, new)) == (None, [["x"]])
    delete(host)
    assert not Download.objects.exists()


def test_a_driver_reads_the_rows_with_their_names():
    driver = Driver(Cards)
    driver.join("Ann")
    assert driver.csv == []
    driver.start()
    assert driver.csv == [["Name", "Score", "Note"], ["Ann", -2, "Well done, Ann"]]
