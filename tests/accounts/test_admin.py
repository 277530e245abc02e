"""Moderation in the admin: each action works, needs its own permission, and is in the history."""

import re
from html import unescape

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.management import CommandError, call_command

from accounts.admin import paging
from accounts.identity import merging
from accounts.models import Ban, BlockedWord, Player, Result, Switches, User
from accounts.results.storing import store
from tests.accounts.factories import (
    PASSWORD,
    Person,
    guest,
    life,
    listed,
    member,
    play,
    staff,
    superuser,
)

pytestmark = pytest.mark.django_db
ADMIN = "/admin/accounts"
NEW_PASSWORD = {"password1": "nine green orbs", "password2": "nine green orbs"}
VIEWING = [
    f"view_{kind}" for kind in ("user", "player", "result", "ban", "blockedword", "switches")
]


def actions(ann):
    """By name: the permission, the form's address and data, and whether it has been done."""
    player, result = ann.player.pk, Result.objects.get().pk
    return {
        "ban": ("add_ban", "ban/add/", {"player": player, "reason": "Rude"}, Ban.objects.exists),
        "block": (
            "add_blockedword",
            "blockedword/add/",
            {"word": "yam"},
            BlockedWord.objects.filter(word="yam").exists,
        ),
        "rename": (
            "change_player",
            f"player/{player}/change/",
            {"name": "Nice", "look": 0},
            lambda: listed()[0][1] == "Nice",
        ),
        "reset a password": (
            "change_user",
            f"user/{ann.user.pk}/password/",
            NEW_PASSWORD,
            lambda: User.objects.get(username="Ann").check_password("nine green orbs"),
        ),
        "delete an account": (
            "delete_user",
            f"user/{ann.user.pk}/delete/",
            {"post": "yes"},
            lambda: not listed(),
        ),
        "void one": (
            "void_result",
            "result/",
            {"action": "void", "_selected_action": result},
            lambda: not listed(),
        ),
        "void all": (
            "void_result",
            "player/",
            {"action": "void", "_selected_action": player},
            lambda: not listed(),
        ),
        "switch": (
            "change_switches",
            "switches/1/change/",
            {"maintenance": "on"},
            lambda: Switches.current().maintenance,
        ),
    }


@pytest.mark.parametrize(
    "action",
    [
        *("ban", "block", "rename", "reset a password", "delete an account"),
        *("void one", "void all", "switch"),
    ],
)
def test_an_action_needs_its_permission_and_is_in_the_history(action):
    ann = member("Ann")
    play((ann, 9))
    Switches().save()
    every = actions(ann)
    permission, path, data, done = every[action]
    others = {each[0] for each in every.values()} - {permission}
    for refused in (Person(), guest("Gus"), ann, staff("Sam", *VIEWING, *others)):
        refused.post(f"{ADMIN}/{path}", data)
        assert not done()
    staff("Mo", permission, *VIEWING).post(f"{ADMIN}/{path}", data)
    assert done()
    assert LogEntry.objects.get().user.username == "Mo"


@pytest.mark.parametrize("kind", [each.removeprefix("view_") for each in VIEWING])
def test_a_list_and_its_pages_open_only_with_permission(kind):
    ann = member("Ann")
    play((ann, 9))
    rows = {"user": ann.user, "player": ann.player, "result": Result.objects.get()}
    rows["ban"] = Ban.objects.create(network="192.0.2.1/32", reason="Flooding")
    rows["blockedword"] = BlockedWord.objects.create(word="yam")
    rows["switches"] = Switches.current()
    readers = [Person(), guest("Gus"), ann, staff("Sam")]
    allowed = [staff("Mo", f"view_{kind}"), superuser()]
    for url in (f"{ADMIN}/{kind}/", f"{ADMIN}/{kind}/{rows[kind].pk}/change/"):
        assert [each.get(url).status_code for each in readers] == [302, 302, 302, 403]
        assert [each.get(url, follow=True).status_code for each in allowed] == [200, 200]


def test_an_address_ban_first_shows_whom_it_hits():
    admin = superuser()
    for person in (admin, member("Ann"), guest("Far", "198.51.100.1")):
        person.join("Far")
    guest("Gus", "203.0.113.200")
    form = {"network": " 203.0.113.9/24 ", "reason": "Flooding"}

    preview = admin.post(f"{ADMIN}/ban/add/", form).text
    assert "hits 2 players seen there in the last 30 days: Gus (guest), Ann." in preview
    assert 'name="previewed" value="203.0.113.0/24"' in preview
    form["previewed"] = "203.0.113.0/24"
    admin.post(f"{ADMIN}/ban/add/", form | {"network": "203.0.0.0/8"})
    assert not Ban.objects.exists()

    admin.post(f"{ADMIN}/ban/add/", form)
    assert Ban.objects.get().network == "203.0.113.0/24"
    assert admin.join().staff


def test_a_double_click_makes_one_ban_and_a_second_form_another():
    admin = superuser()
    form = {
        "player": guest("Gus").player.pk,
        "reason": "Rude",
        "csrfmiddlewaretoken": "of one page",
    }
    first, second = (admin.post(f"{ADMIN}/ban/add/", form) for _ in range(2))
    assert (second.url, Ban.objects.count()) == (first.url, 1)
    admin.post(f"{ADMIN}/ban/add/", form | {"csrfmiddlewaretoken": "of another"})
    assert Ban.objects.count() == 2


def test_the_ban_of_a_deleted_account_can_still_be_edited():
    ann = member("Ann")
    ban = Ban.objects.create(player=ann.player, reason="Rude")
    ann.user.delete()
    superuser().post(f"{ADMIN}/ban/{ban.pk}/change/", {"player": ban.player_id, "reason": "Spam"})
    assert Ban.objects.get().reason == "Spam"


@pytest.mark.parametrize(
    ("form", "complaint"),
    [({}, "Choose a player or give an address"), ({"network": "school"}, "neither an address")],
)
def test_a_ban_needs_a_target(form, complaint):
    assert complaint in superuser().post(f"{ADMIN}/ban/add/", {"reason": "Rude", **form}).text


def test_the_ban_form_finds_a_player_by_name():
    ann, admin = guest("Annie").player, superuser()
    lookup = re.search(r'href="([^"]*)" class="related-lookup"', admin.read(f"{ADMIN}/ban/add/"))[1]
    assert f'data-popup-opener="{ann.pk}"' in admin.read(f"{unescape(lookup)}&_popup=1&q=ann")


def test_blocking_a_word_names_those_who_already_use_it():
    guest("Big Yam"), guest("Maryam")
    page = superuser().post(f"{ADMIN}/blockedword/add/", {"word": "yam"}, follow=True).text
    assert "change them: Big Yam<" in page


def test_all_of_a_players_voided_results_can_be_restored():
    ann, admin = member("Ann"), superuser()
    play((ann, 9), ("bob", 1))
    store([life(ann, 50)])
    before = listed(by="rating"), listed(mode="arena")
    for action, said in (("void", "Voided 2 results."), ("restore", "Restored 2 results.")):
        chosen = {"action": action, "_selected_action": ann.player.pk}
        assert said in admin.post(f"{ADMIN}/player/", chosen, follow=True).text
    assert (listed(by="rating"), listed(mode="arena")) == before


def test_a_moderator_cannot_gain_powers():
    mo, top, ann = staff("Mo", "change_user", "delete_user"), superuser(), member("Ann")
    assert mo.post(f"{ADMIN}/user/{top.user.pk}/password/", NEW_PASSWORD).status_code == 403
    assert mo.post(f"{ADMIN}/user/{top.user.pk}/delete/", {"post": "yes"}).status_code == 403
    grab = {"username": "Ann", "is_active": "on", "is_staff": "on", "is_superuser": "on"}
    assert mo.post(f"{ADMIN}/user/{ann.user.pk}/change/", grab).status_code == 302
    assert list(User.objects.filter(is_superuser=True)) == [top.user]


def test_only_a_superuser_edits_a_group():
    mo, group = staff("Mo", "change_group"), Group.objects.create(name="Moderators")
    mo.user.groups.add(group)
    url = f"/admin/auth/group/{group.pk}/change/"
    grab = {"name": "Moderators", "permissions": Permission.objects.get(codename="add_ban").pk}
    assert mo.post(url, grab).status_code == 403
    superuser().post(url, grab)
    assert group.permissions.get().codename == "add_ban"


def test_no_username_can_shadow_another_in_a_different_case():
    mo, ann, _ = staff("Mo", "change_user"), member("Ann"), superuser()
    page = mo.post(f"{ADMIN}/user/{ann.user.pk}/change/", {"username": "BOSS", "is_active": "on"})
    assert "That username is taken" in page.text
    with pytest.raises(CommandError, match="That username is taken"):
        call_command("createsuperuser", username="ann", interactive=False)
    assert [Person().sign_in(name).status_code for name in ("Boss", "Ann")] == [302, 302]


def test_a_moderator_cannot_wipe_their_history_but_a_superuser_can_delete_them():
    mo = staff("Mo", "add_blockedword")
    mo.post(f"{ADMIN}/blockedword/add/", {"word": "yam"})
    mo.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert "Ask a superuser" in mo.post("/profile/delete", {"sure": "on"}).text
    assert LogEntry.objects.get().user == mo.user
    superuser().post(f"{ADMIN}/user/{mo.user.pk}/delete/", {"post": "yes"})
    assert User.objects.get().username == "Boss"


def test_deleting_an_account_takes_the_names_of_its_guests_out_of_the_history():
    ann, annie = member("Ann"), guest("Annie").player
    superuser().post(f"{ADMIN}/player/{annie.pk}/change/", {"name": "Anna", "look": 0})
    merging.merge(annie, ann.player)
    ann.user.delete()
    assert LogEntry.objects.get().object_repr == "Former player"


def test_an_admin_can_make_an_account():
    superuser().post(f"{ADMIN}/user/add/", {"username": "Ann Lee", **NEW_PASSWORD})
    assert Player.objects.get(user__username="Ann Lee").name == "Ann Lee"


@pytest.mark.parametrize("counted", [30, 10_000])
def test_a_long_list_can_be_walked_to_its_end_or_jumped_there(counted, monkeypatch):
    monkeypatch.setattr(paging, "MAX_COUNTED", counted)
    store([life("ann", 1, number) for number in range(70)])
    admin, ids = superuser(), list(Result.objects.order_by("-id").values_list("id", flat=True))

    def page(query):
        shown = admin.get(f"{ADMIN}/result/{query}").context["cl"]
        return [each.pk for each in shown.result_list], shown.links

    seen, links = page("?mode=arena")
    assert page(links["Oldest"]) == (ids[-25:], {"Newest": "?mode=arena"})
    while "Older" in links:
        more, links = page(links["Older"])
        seen += more
    assert seen == ids


@pytest.mark.parametrize("path", ["result/?mode=%00", "player/?name=a%00", "player/a%00/change/"])
def test_a_nul_in_an_address_never_reaches_the_database(path):
    assert superuser().get(f"{ADMIN}/{path}").status_code == 400
