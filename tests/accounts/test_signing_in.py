"""Signing up, in and out, and what becomes of the guest who was at that browser."""

import re
import time
from copy import deepcopy
from unittest import mock

import pytest
from django.conf import settings as configured

from accounts.identity import merging
from accounts.models import Ban, BlockedWord, Player, Switches, User
from accounts.results.storing import store
from engine.refusals import Refusal
from tests.accounts.factories import (
    PASSWORD,
    Person,
    assert_totals_are_the_sum_of_results,
    board,
    guest,
    listed,
    member,
    play,
    scorecard,
    superuser,
    totals,
)

pytestmark = pytest.mark.django_db
KEEP = "/accounts/keep-games/"


def test_signing_up_keeps_a_guests_games_look_and_match_in_progress():
    person = guest("Annie")
    before = person.join("Annie")
    play((before, 9), ("bob", 1))
    in_progress = scorecard((before, 5), ("bob", 2))

    person.sign_up("Ann Lee")
    store([in_progress])

    after = person.join()
    assert (after.account, after.browser, after.look) == (True, before.browser, before.look)
    assert listed(by="orbs") == [(1, "Ann Lee", 14), (2, "bob", 3)]
    assert_totals_are_the_sum_of_results()


@pytest.mark.parametrize(("answer", "orbs"), [("yes", 12), ("no", 3)])
def test_signing_in_asks_once_about_the_guest_and_returns_to_the_lobby(answer, orbs):
    ann, person = member("Ann"), guest("Annie")
    play((ann, 3))
    play((person, 9))
    question = person.sign_in("  aNN ", next="/play/ABCDEF").url
    assert "Annie" in person.read(question)
    assert "Was that you?" in person.read("/stats")
    for _ in range(2):
        assert person.post(question, {"answer": answer}).url == "/play/ABCDEF"
    assert person.post(KEEP, {"answer": "yes"}).url == "/"
    assert totals(ann).orbs == orbs
    assert "Was that you?" not in person.read("/stats")


def test_someone_who_has_not_played_goes_straight_back_and_stays_signed_in():
    member("Ann")
    response = Person().sign_in("Ann", next="/play/ABCDEF")
    assert response.url == "/play/ABCDEF"
    assert (
        response.cookies[configured.SESSION_COOKIE_NAME]["max-age"] == configured.SESSION_COOKIE_AGE
    )


def test_a_username_in_any_script_ignores_case_and_stays_taken_after_a_rename():
    dima = Person()
    dima.sign_up("Дима К")
    dima.post("/profile", {"name": "Dima", "look": 0})
    assert Person().sign_in("дима  к").status_code == 302
    assert "username is taken" in Person().sign_up("ДИМА К").text


@pytest.mark.parametrize(
    "way", ["https://example.org/", "//example.org/", "/\\example.org", "http://[", "//[", "word"]
)
def test_the_way_back_is_always_a_path_on_this_site(way):
    assert member("Ann").post(KEEP, {"next": way}).url == "/"
    assert Person().post("/not-you", {"next": way}).url == "/"
    assert Person().sign_in("Ann", next=way).url == "/"


def test_a_username_that_goes_during_sign_up_is_refused_and_is_no_error_page(monkeypatch):
    set_password = User.set_password

    def meanwhile(user, password):
        if user.username == "Sam":
            User.objects.get_or_create(username="SAM")
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", meanwhile)
    page = Person().sign_up("Sam", next="/play/ABCD").text
    assert "username is taken" in page
    assert 'value="/play/ABCD"' in page
    assert User.objects.get().username == "SAM"


@pytest.mark.parametrize("overlapping", [False, True])
def test_a_double_click_on_create_account_signs_the_player_in(monkeypatch, overlapping):
    first, second = guest("Annie"), Person()
    play((first, 9))
    second.cookies = deepcopy(first.cookies)  # the browser never reads the first answer
    form = {"next": "/play/ABCD", "csrfmiddlewaretoken": "of one page"}

    def first_click(user, password):
        monkeypatch.undo()
        first.sign_up("Ann", **form)
        user.set_password(password)

    if overlapping:
        monkeypatch.setattr(User, "set_password", first_click)
    else:
        first.sign_up("Ann", **form)
    assert second.sign_up("Ann", **form).url == "/play/ABCD"
    assert (second.join().name, totals(second).orbs) == ("Ann", 9)
    assert "already has that name" in Person().sign_up("Ann", csrfmiddlewaretoken="another").text


def test_deleting_an_account_asks_for_a_password_only_once_it_is_five_minutes_old():
    ann = Person()
    ann.sign_up("Ann")
    assert "Delete for good" in ann.read("/profile/delete")
    with mock.patch("time.time", return_value=time.time() + 301):
        asked = ann.post("/profile/delete", {"sure": "on"}).url
        assert "not your password" in ann.post(asked, {"password": "guess"}).text
        assert ann.post(asked, {"password": PASSWORD}).url == "/profile/delete"
        assert User.objects.exists()
        ann.post("/profile/delete", {"sure": "on"})
    assert not User.objects.exists()


def test_a_guest_goes_into_one_account_only():
    ann, bob, annie = member("Ann"), member("Bob"), guest("Annie").player
    play((annie, 9))
    merging.merge(annie, ann.player)
    merging.merge(annie, bob.player)
    play((annie, 1))
    assert (totals(ann).orbs, totals(bob)) == (10, None)


def test_beating_ones_own_guest_earns_nothing_once_they_are_merged():
    ann, puppet = member("Ann"), guest("Puppet").player
    play((ann, 30), (puppet, 10))
    merging.merge(puppet, ann.player)
    on_board = totals(ann, period="all")
    assert (on_board.games, on_board.wins, on_board.rating) == (1, 0, None)


def test_a_lucky_guest_moves_a_settled_rating_no_more_than_the_same_win_would():
    ann, lucky = member("Ann"), guest("Lucky").player
    for number in range(40):
        play(*[(ann, 9), ("bob", 1)] if number % 2 else [("bob", 9), (ann, 1)])
    play((lucky, 9), ("cy", 1))
    before, windfall = totals(ann).skill, totals(lucky).skill
    merging.merge(lucky, ann.player)
    assert 0 < totals(ann).skill - before < windfall / 2
    assert_totals_are_the_sum_of_results()


def test_a_banned_guest_is_still_banned_after_signing_up():
    person = guest("Annie")
    Ban.objects.create(player=person.player, reason="Rude")
    person.sign_up("Ann")
    with pytest.raises(Refusal, match="BANNED"):
        person.join()


@pytest.mark.parametrize(("make", "url"), [(member, "/accounts/logout/"), (guest, "/not-you")])
def test_leaving_a_shared_computer_leaves_nothing_behind(make, url):
    person = make("Annie")
    before = person.join("Annie")
    play((before, 9))
    person.post(url)
    assert "Annie" not in person.read("/profile")
    after = person.join(None)
    assert after.identity != before.identity
    assert after.visit != before.visit
    assert after.browser == before.browser
    assert board(person)["you"] is None


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("aNN", "already has that name"),
        ("Аnn", "already has that name"),
        ("ann@example.org", "cannot be an e-mail address"),
        ("Mr Turnip", "not allowed"),
        ("x" * 21, "at most 20"),
    ],
)
def test_a_username_is_held_to_the_rules_for_names(name, complaint):
    member("Ann")
    BlockedWord.objects.create(word="turnip")
    assert complaint in Person().sign_up(name).text
    assert User.objects.count() == 1


def test_an_admin_whose_username_is_an_address_gets_a_generated_name():
    player = User.objects.create_superuser("ann@example.org").player
    assert re.fullmatch(r"\w+ \w+ \d+", player.name)


def test_with_sign_ups_off_old_accounts_still_sign_in():
    member("Ann")
    Switches(sign_ups=False).save()
    assert "sign-ups off" in Person().sign_up("Bob").text
    assert "sign-ups off" in Person().read("/accounts/login/")
    assert Person().sign_in("Ann").status_code == 302
    assert Player.objects.count() == 1


def test_guessing_is_throttled_from_any_address_until_the_admin_resets_the_password():
    ann = member("Ann")
    for number in range(5):
        assert "is wrong" in Person(f"198.51.100.{number}").sign_in("ann", "guess").text
    assert "Too many wrong" in Person().sign_in("Ann").text
    passwords = {"password1": "nine green orbs", "password2": "nine green orbs"}
    superuser().post(f"/admin/accounts/user/{ann.user.pk}/password/", passwords)
    assert Person().sign_in("Ann", "nine green orbs").status_code == 302


def test_other_peoples_guesses_do_not_keep_the_admin_out_of_their_own_browser(settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {
        "login_failed": "5/m/ip,5/5m/key"
    }
    admin, pupil = superuser(), member("Pupil")
    for person in (admin, pupil):
        person.post("/accounts/logout/")
    for _ in range(5):
        pupil.sign_in("Boss", "guess")
    assert "Too many wrong" in pupil.sign_in("Boss").text
    for _ in range(6):
        assert admin.sign_in("boss", next="/admin/").url == "/admin/"
        admin.post("/admin/logout/")

    for _ in range(5):
        assert "is wrong" in admin.sign_in("Boss", "guess").text
    assert "Too many wrong" in admin.sign_in("Boss").text


def test_a_browser_that_knew_only_an_earlier_password_gets_no_guesses_of_its_own():
    thief = member("Ann")
    thief.user.set_password("nine green orbs")
    thief.user.save()
    for _ in range(5):
        Person().sign_in("Ann", "guess")
    assert "Too many wrong" in thief.sign_in("Ann", "guess").text


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("inactive/", "This account is deactivated"),
        ("logout/", "Sign out?"),
        ("reauthenticate/", "Is it you?"),
        ("confirm-email/", "Check your mail"),
        ("confirm-email/stale/", "That link no longer works"),
        ("password/change/", "Change your password"),
        ("password/reset/", "Forgotten your password?"),
        ("password/reset/done/", "Check your mail"),
        ("password/reset/key/1-stale/", "That link no longer works"),
        ("3rdparty/", "Other ways to sign in"),
    ],
)
@pytest.mark.usefixtures("_mail")
def test_allauths_pages_are_in_the_sites_own_words(path, heading):
    page = member("Ann").read(f"/accounts/{path}")
    assert f"<h1>{heading}</h1>" in page
    assert "placeholder" not in page


def test_the_admins_sign_in_is_the_throttled_one():
    superuser()
    person = Person()
    response = person.post("/admin/login/", {"username": "Boss", "password": PASSWORD})
    assert response.url.startswith("/accounts/login/")
    assert not person.join().account


def test_without_mail_or_providers_neither_is_offered():
    member("Ann", email="ann@example.org")
    person = Person()
    pages = person.read("/accounts/login/") + person.read("/accounts/signup/")
    for absent in ("password/reset", 'name="email"', "Continue with"):
        assert absent not in pages
    assert person.post("/accounts/password/reset/", {"email": "ann@example.org"}).status_code == 404


@pytest.fixture
def _mail(settings):
    settings.ORBGAME_MAIL = True


@pytest.mark.usefixtures("_mail")
def test_with_mail_an_address_can_be_added_and_taken_back(mailoutbox):
    assert "password/reset" in Person().read("/accounts/login/")
    ann, address = member("Ann"), {"email": "ann@example.org"}
    page = ann.post("/accounts/email/", address | {"action_add": ""}, follow=True).text
    assert "ann@example.org</strong> is waiting" in page
    assert [mail.to for mail in mailoutbox] == [["ann@example.org"]]
    ann.post("/accounts/email/", address | {"action_remove": ""}, follow=True)
    assert "ann@example.org" not in ann.read("/accounts/email/")
