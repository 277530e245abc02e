"""A host's sets: their pages, who can reach them, and their way into a match."""

from datetime import timedelta

import pytest
import zstandard
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts import pruning
from accounts.models import BlockedWord, ContentSet
from engine.scene.squish.encoding import wide
from lobbies.content import sets
from lobbies.models import BroughtSets, Checkpoint, Dump, Lobby, Replay
from lobbies.worker import store
from lobbies.worker.checkpointer import Checkpointer
from tests.accounts.factories import Person, guest, member
from tests.lobbies.test_moderation import do, tab
from tests.support.playing import phase, start
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)

TEXT = "Front,Back\nZürich,secretanswer\n猫,unaskedsecret\n"
SAVED = '"Front","Back"\r\n"Zürich","secretanswer"\r\n"猫","unaskedsecret"\r\n'


def save(person, to="/sets/cards", file=None, **fields):
    if file is not None:
        fields["file"] = SimpleUploadedFile("Week 3.csv", file)
    return person.post(to, fields, follow=True)


def own_sets(person):
    return [(it["title"], it["size"]) for it in person.get("/sets/cards.json").json()["sets"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_shown_as_it_was_read_and_named_after_itself(encoding):
    person = Person()
    page = save(person, file=TEXT.encode(encoding)).text
    assert '<td dir="auto">Zürich</td>' in page
    assert "2 rows" in page
    assert own_sets(person) == [("Week 3", 2)]
    assert ContentSet.objects.get().text == SAVED


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ({"file": b"PK\x03\x04\x14\x00"}, "That is a workbook or a document, such as an .xlsx"),
        ({"file": "Front,Back\nZürich,b".encode("cp1252")}, "not text in UTF-8 or UTF-16"),
        ({"file": b""}, "The submitted file is empty."),
        ({"text": " \n"}, "Paste something, or choose a file."),
        ({"text": "Front,Back\na,b\n\n<i>,<i>"}, "Row 4: Both sides are the same."),
        ({"text": "Front,Back\na,darn it"}, "Row 2: “darn it” has a word that is not allowed"),
    ],
)
def test_what_cannot_be_used_is_explained_and_not_saved(sent, told):
    BlockedWord.objects.create(word="darn")
    page = save(Person(), **sent)
    assert (page.status_code, ContentSet.objects.count()) == (400, 0)
    assert told in page.text
    assert "<i>" not in page.text


def test_the_example_file_can_be_brought_as_it_is_and_gives_no_set_away():
    for mode, shipped in ("cards", "uno"), ("charades", "dog"):
        example = Person().get(f"/sets/{mode}/example.csv").content
        assert shipped.encode() not in example
        assert save(Person(), f"/sets/{mode}", example).status_code == 200
    assert Person().get("/sets/race").status_code == 404


def test_a_set_is_renamed_replaced_downloaded_and_deleted():
    person = member("Ada")
    for _ in "double", "click":
        save(person, text=TEXT, title="First")
    address = ContentSet.objects.get().get_absolute_url()
    save(person, address, title="Second")
    assert own_sets(person) == [("Second", 2)]
    assert person.get(f"{address}.csv").content == SAVED.encode("utf-8-sig")
    assert save(person, address, text="Front,Back\na,a").status_code == 400
    save(person, address, text="Front,Back\na,b")
    assert own_sets(person) == [("Second", 1)]
    save(person, address, delete="")
    assert own_sets(person) == []


def test_nobody_else_can_read_or_change_a_set():
    save(member("Ada"), text=TEXT)
    address = ContentSet.objects.get().get_absolute_url()
    for other in Person(), member("Bob"):
        assert own_sets(other) == []
        assert other.get(address).status_code == other.get(f"{address}.csv").status_code == 404
        assert save(other, address, delete="").status_code == 404
    assert ContentSet.objects.get().text == SAVED


def test_sets_are_limited_for_a_person_and_for_an_address(monkeypatch, settings):
    monkeypatch.setattr(sets, "MAX_GUEST_SETS", 1)
    settings.ACCOUNT_RATE_LIMITS = {"save_set": "2/h/ip"}
    person = Person()
    save(person, text=TEXT)
    assert "You can keep 1 sets. Delete one first." in save(person, text="Front,Back\na,b").text
    assert "too much at once" in save(Person(), text=TEXT).text
    assert ContentSet.objects.count() == 1


def test_a_guests_sets_move_to_their_account_and_are_handed_over_and_deleted_with_it():
    member("Ada")
    person = Person()
    save(person, text=TEXT, title="Mine")
    person.sign_in("Ada")
    person.post("/accounts/keep-games/", {"answer": "yes"})
    assert own_sets(person) == [("Mine", 2)]
    assert [it["csv"] for it in person.get("/profile/data.json").json()["sets"]] == [SAVED]
    person.post("/profile/delete", {"sure": "on"})
    assert not ContentSet.objects.exists()


def test_only_a_guests_old_sets_are_pruned():
    for person, title in (member("Ada"), "account's"), (guest("Bob"), "old"):
        save(person, text=TEXT, title=title)
    ContentSet.objects.update(saved=timezone.now() - timedelta(days=8))
    save(guest("Cy"), text=TEXT, title="new")
    pruning.prune()
    assert {each.title for each in ContentSet.objects.all()} == {"account's", "new"}


async def lobby_with_set(site):
    """The host and a player, once the host has brought `TEXT`."""
    person = await do(Person)
    await do(lambda: save(person, text=TEXT))
    host, player = await tab(site, person), await tab(site, await do(Person))
    await host.create("Host", mode="cards")
    await player.join("Ann", code=host.code)
    host.send("bring", mode="cards", set=(await ContentSet.objects.aget()).pk)
    await player.until(lambda: player.lobby["brought"])
    return host, player


async def test_a_brought_set_is_played_stored_once_kept_secret_and_gone_with_its_lobby(
    in_process, monkeypatch
):
    writes, write = [], store.write
    monkeypatch.setattr(store, "write", lambda some: writes.extend(some) or write(some))
    monkeypatch.setattr(Checkpointer, "_is_dump_due", lambda _, final: final)  # however cheap
    host, player = await lobby_with_set(in_process)
    await ContentSet.objects.all().adelete()
    await start(host, player)
    await eventually(lambda: sum(bool(each.state) for each in writes) > 3)
    await in_process.worker.stop()
    checkpoint, dump = await Checkpoint.objects.aget(), await Dump.objects.aget()
    await in_process.start_worker()
    assert (await player.event("notice"))["kind"] == "moved"
    await player.until(lambda: player.in_sync and player.sees("Zürich"))
    assert (player.lobby["phase"], player.lobby["match"]) == ("ACTIVE", 1)
    host.send("end")
    await phase(player, "FINISHED")
    await eventually(Replay.objects.aexists)

    key = player.lobby["results"]["key"]
    pages = "/", "/lobbies.json", f"/matches/{key}", f"/matches/{key}/replay"
    elsewhere = [
        *await do(lambda: [Person().get(each).content for each in pages]),
        repr((player.events, player.lobby, player.rules)).encode(),
        bytes(checkpoint.state),
        zstandard.decompress(dump.data[32:], 1 << 24),
    ]
    assert not any(b"secreta" in each or wide("secreta") in each for each in elsewhere)
    assert sum(bool(each.brought) for each in writes) == 1
    await player.leave()
    await host.leave()
    await eventually(lambda: do(lambda: not Lobby.objects.exists()))
    assert not await BroughtSets.objects.aexists()


async def test_a_player_cannot_play_the_hosts_set_in_a_lobby_of_their_own(in_process):
    _, player = await lobby_with_set(in_process)
    seen = player.lobby["brought"]
    player.send("bring", mode="cards", set=None)
    assert (await player.event("error"))["reason"] == "NOT_HOST"
    await player.leave()
    await player.create("Ann", mode="cards")
    player.send("bring", mode="cards", set=seen)
    assert "You have no such set" in (await player.event("error"))["message"]


async def test_a_set_outlasts_other_games_and_settings_until_it_is_put_away(in_process):
    host, _ = await lobby_with_set(in_process)
    host.send("configure", mode="charades")
    await host.until(lambda: host.lobby["mode"] == "charades")
    assert host.lobby["brought"] is None
    host.send("configure", mode="cards", settings={"cards": "Colours"})
    await host.until(lambda: host.lobby["brought"])
    host.send("bring", mode="cards", set=None)
    await host.until(lambda: host.lobby["brought"] is None)
    await start(host)
    await host.until(lambda: host.sees("red"))
    host.send("bring", mode="cards", set=None)
    assert (await host.event("error"))["reason"] == "GAME_NOT_ACTIVE"


async def test_a_set_that_the_game_no_longer_takes_is_refused_with_its_row(in_process):
    host, _ = await lobby_with_set(in_process)
    await ContentSet.objects.aupdate(text="Front,Back\na,a")
    host.send("bring", mode="cards", set=host.lobby["brought"])
    assert "no longer fits the game. Row 2:" in (await host.event("error"))["message"]
