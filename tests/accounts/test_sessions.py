"""What a visit stores, when a cookie stops working, and what an upgraded hash leaves signed in."""

from copy import deepcopy
from unittest import mock

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import SignOut, User
from orbgame.settings import signin
from tests.accounts.factories import PASSWORD, Person, guest, member

pytestmark = pytest.mark.django_db


def with_cookies_of(person):
    copy = Person()
    copy.cookies = deepcopy(person.cookies)
    return copy


def test_a_guest_is_known_from_page_to_page_with_no_row():
    for address in "/", "/leaderboard", "/stats", "/accounts/login/", "/accounts/signup/":
        assert Client().get(address).status_code == 200
    ann = guest("Ann")
    assert ann.get("/").context["visitor"].identity == ann.player.identity
    assert not Session.objects.exists()


@pytest.mark.parametrize("has_row", [False, True])
@pytest.mark.parametrize("end", [lambda it: it.post("/not-you"), lambda it: it.sign_up("Ann")])
def test_a_copy_of_a_guests_cookie_ends_with_their_session(end, has_row):
    ann = guest("Ann")
    copy, identity = with_cookies_of(ann), ann.identity
    if has_row:
        ann.post("/profile", {"name": "Annie", "look": 1})  # its message is kept in the session
    assert (copy.identity, Session.objects.exists()) == (identity, has_row)
    end(ann)
    assert copy.identity != identity


def test_a_guests_cookie_that_was_changed_or_is_too_old_is_nobodys(settings):
    ann = guest("Ann")
    identity, forged = ann.identity, with_cookies_of(ann)
    cookie = forged.cookies[settings.SESSION_COOKIE_NAME]
    forged.cookies[cookie.key] = cookie.value[:-4] + cookie.value[-4:].swapcase() + "x"
    assert forged.identity != identity
    settings.SESSION_COOKIE_AGE = -1
    assert ann.identity != identity


def test_an_older_hash_is_upgraded_at_sign_in_and_only_a_new_password_signs_others_out(settings):
    settings.PASSWORD_HASHERS = signin.PASSWORD_HASHERS
    user = member("Ann").user
    with mock.patch("accounts.identity.hashers.PBKDF2.iterations", 1000):
        User.objects.update(password=make_password(PASSWORD, hasher="pbkdf2_sha256"))
    (phone := Person()).force_login(User.objects.get())
    sign_outs = SignOut.objects.count()

    (laptop := Person()).sign_in("Ann")
    user.refresh_from_db()
    assert user.password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert (phone.join(None).account, laptop.join(None).account) == (True, True)
    assert SignOut.objects.count() == sign_outs

    User.objects.update(password=make_password("another password"))
    assert (phone.join(None).account, laptop.join(None).account) == (False, False)
