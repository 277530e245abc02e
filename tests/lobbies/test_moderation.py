"""Running lobbies follow the database. No message tells them to, so none can be lost."""

import asyncio

import pytest
from asgiref.sync import sync_to_async
from django.core.cache import cache

from accounts.apps import site_catalog
from accounts.models import Ban, BlockedWord, Player, Switches, User
from engine.lobby import commands
from engine.scene import Text
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from lobbies.gateway import joining
from lobbies.worker import supervisor
from lobbies.worker.runner import Runner
from tests.accounts.factories import PASSWORD, Person, guest, member
from tests.engine.scene.blank import blank
from tests.support.refusals import refused
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)
NEW = "nine green orbs"


def do(work, *args, **kwargs):
    return sync_to_async(work)(*args, **kwargs)


@pytest.fixture
async def hosted(in_process, monkeypatch):
    """It has a private lobby, hosted by an account."""
    cache.clear()
    monkeypatch.setattr(supervisor, "RENEW_SECONDS", 0.02)
    in_process.host = await tab(in_process, await do(member, "Host", "198.51.100.1"))
    await in_process.host.create("")
    return in_process


async def tab(hosted, person):
    return hosted.connect(person.address, await do(lambda: person.session.session_key))


async def seat(hosted, person, name="Ann"):
    client = await tab(hosted, person)
    await client.join(name, code=hosted.host.code)
    return client


async def caught_up(hosted):
    revision = (await do(Switches.current)).revision
    runners = hosted.worker._runners.values
    await eventually(
        lambda: runners() and not any(r.reconciler.is_behind(revision) for r in runners())
    )


async def names(hosted):
    await caught_up(hosted)
    (runner,) = hosted.worker._runners.values()
    rows = runner.lobby.apply(commands.SITE, commands.Inspect()).answer
    return [row.name for row in rows if not row.bot and row.name != "Host"]


def reset_password(ann):
    ann.user.set_password(NEW)
    ann.user.save()


def deactivate(ann):
    ann.user.is_active = False
    ann.user.save()


def ban(ann):
    return Ban.objects.create(player=ann.player, reason="Rude")


def own_row(ann):
    return User.objects.filter(pk=ann.user.pk)


CHANGES = {
    "ban": (ban, "BANNED", "Rude"),
    "bans in bulk": (
        lambda ann: Ban.objects.bulk_create([Ban(network=ann.address, reason="Rude")]),
        "BANNED",
        "Rude",
    ),
    "deactivation": (deactivate, "SIGNED_OUT", "deactivated"),
    "deactivation in bulk": (lambda a: own_row(a).update(is_active=False), "SIGNED_OUT", "deactiv"),
    "password": (reset_password, "SIGNED_OUT", "password"),
    "password in bulk": (lambda ann: own_row(ann).update(password="!"), "SIGNED_OUT", "password"),
    "deletion": (lambda ann: ann.user.delete(), "SIGNED_OUT", "deleted"),
    "sign-out": (lambda ann: ann.post("/accounts/logout/"), "SIGNED_OUT", "You signed out"),
}


@pytest.mark.parametrize(("change", "reason", "words"), CHANGES.values(), ids=CHANGES)
async def test_a_change_ends_the_seated_the_watching_and_the_absent(hosted, change, reason, words):
    ann = await do(member, "Ann")
    playing, absent, watching = (
        await seat(hosted, ann),
        await seat(hosted, ann),
        await tab(hosted, ann),
    )
    await watching.watch(hosted.host.code)
    await absent.close()
    await do(change, ann)

    for client in (playing, watching):
        error = await client.event("error")
        assert (error["reason"], client.seated) == (reason, False)
        assert words in error["message"]
    with refused(reason):
        await hosted.connect()._enter("resume", token=absent.token)
    assert await names(hosted) == []
    assert hosted.host.seated


async def test_what_changes_while_a_lobby_is_between_workers_holds(hosted):
    ann, bob, cy = [await do(member, name) for name in ("Ann", "Bob", "Cy")]
    for person in (ann, bob, cy):
        await seat(hosted, person)
    await hosted.worker.stop()
    await do(ban, ann)
    await do(bob.post, "/accounts/logout/")
    await do(cy.post, "/profile", {"name": "Cyrus", "look": 1})
    await hosted.start_worker()
    assert await names(hosted) == ["Cyrus"]


async def test_a_ban_holds_for_someone_who_was_admitted_just_before_it(hosted, monkeypatch):
    ann, person = await do(guest, "Ann"), joining.Joining._person

    async def slowly(*args, **kwargs):
        admitted = await person(*args, **kwargs)
        await do(ban, ann)
        await caught_up(hosted)
        return admitted

    monkeypatch.setattr(joining.Joining, "_person", slowly)
    assert (await (await seat(hosted, ann)).event("error"))["reason"] == "BANNED"


async def test_a_seat_cannot_be_resumed_from_a_banned_address(hosted):
    ann = await seat(hosted, await do(Person))
    await do(Ban.objects.create, network="192.0.2.0/24", reason="Flooding")
    await caught_up(hosted)
    moved = hosted.connect("192.0.2.9")
    await moved._enter("resume", token=ann.token)
    assert (await moved.event("error"))["reason"] == "BANNED"


async def test_switching_guest_play_off_unseats_guests_and_lets_them_watch(hosted):
    person = await do(Person)
    playing, watching = await seat(hosted, person), await tab(hosted, person)
    await watching.watch(hosted.host.code)
    await do(Switches.revise)
    await do(Switches.objects.update, guest_play=False)
    assert "Sign in to play" in (await playing.event("error"))["message"]
    await caught_up(hosted)
    assert (playing.seated, watching.seated, hosted.host.seated) == (False, True, True)


async def test_a_new_password_spares_only_the_browser_that_set_it(hosted):
    ann, thief = await do(member, "Ann"), await do(Person)
    await do(thief.sign_in, "Ann")
    own, stolen = await seat(hosted, ann), await seat(hosted, thief)
    form = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    await do(ann.post, "/accounts/password/change/", form)
    assert "password" in (await stolen.event("error"))["message"]
    await do(thief.sign_in, "Ann", NEW)
    await seat(hosted, thief)
    await hosted.worker.stop()
    await hosted.start_worker()
    assert (await names(hosted), own.seated) == (["Ann", "Ann 2"], True)


async def test_a_rename_reaches_a_seat_but_not_a_name_that_was_typed_since(hosted):
    person = await do(Person)
    await seat(hosted, person, "Rude")
    player = await do(lambda: person.player)
    player.name = "Polite"
    await do(player.save)
    assert await names(hosted) == ["Polite"]
    await seat(hosted, person, "Sister")
    await hosted.worker.stop()
    await hosted.start_worker()
    assert await names(hosted) == ["Polite", "Sister"]


async def test_a_guest_who_signs_up_and_is_back_at_once_has_the_same_seat(hosted, monkeypatch):
    person = await do(Person)
    before = await seat(hosted, person, "Annie")
    await before.close()
    asked, follow, answer = asyncio.Event(), hosted.worker._follow_site, Runner._answer

    async def follow_late():
        await asked.wait()
        await follow()

    def note_join(runner, link, request):
        if isinstance(request.command, commands.Join):
            asked.set()
        return answer(runner, link, request)

    monkeypatch.setattr(hosted.worker, "_follow_site", follow_late)
    monkeypatch.setattr(Runner, "_answer", note_join)
    await do(person.sign_up, "Ann")
    after = await seat(hosted, person)
    assert (after.player_id, after.name) == (before.player_id, "Ann")


async def test_a_kick_holds_through_not_you(hosted):
    person = await do(Person)
    ann = await seat(hosted, person)
    hosted.host.send("kick", playerId=ann.player_id)
    await ann.event("error")
    await do(person.post, "/not-you")
    with refused("KICKED"):
        await seat(hosted, person, "Not Ann")


async def test_the_next_person_at_a_browser_keeps_their_seat(hosted):
    person = await do(Person)
    await seat(hosted, person)
    await do(person.post, "/not-you")
    await seat(hosted, person, "Bob")
    await hosted.worker.stop()
    await hosted.start_worker()
    assert await names(hosted) == ["Bob"]


async def test_while_nothing_changes_nobody_is_checked(hosted, monkeypatch):
    await do(lambda: Player.objects.get().save())
    await caught_up(hosted)
    checks, rounds, read = [], [], supervisor._site
    monkeypatch.setattr(supervisor, "reconcile", lambda *args: checks.append(args))
    monkeypatch.setattr(supervisor, "_site", lambda: rounds.append(1) or read())
    await do(lambda: Person().sign_in("Host"))
    await eventually(lambda: len(rounds) > 3)
    assert checks == []


async def test_a_text_with_a_blocked_word_is_refused_to_its_typist_alone(in_process, monkeypatch):
    monkeypatch.setattr(supervisor, "RENEW_SECONDS", 0.02)
    heard = []

    def setup(game):
        game.root.add(Text("", 9, 9, max_length=10, on_input=lambda _, text: heard.append(text)))

    monkeypatch.setitem(site_catalog().modes, "blank", scene_mode(LoadedGame(blank(setup=setup))))
    await do(BlockedWord.objects.create, word="turnip")
    ann = in_process.connect()
    await ann.create("Ann", mode="blank")
    field = ann.nodes[0].id

    async def answer_to(text):
        ann.send("act", action={"do": "type", "node": field, "text": text}, id=len(text))
        answer = await ann.event("acted", "error")
        assert answer["id"] == len(text)
        return answer.get("reason")

    assert await answer_to("Turnip!") == "BLOCKED_WORD"
    assert await answer_to("big turnips") == "BLOCKED_WORD"  # as the field cuts it
    assert await answer_to("turn ip") is None
    await do(BlockedWord.objects.create, word="yam")
    await caught_up(in_process)
    assert await answer_to("yam") == "BLOCKED_WORD"
    assert heard == ["turn ip"]
