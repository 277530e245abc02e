"""Where this site differs from allauth's defaults."""

import logging
import re
from smtplib import SMTPException
from typing import Any, NoReturn
from urllib.parse import parse_qsl, urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from requests import PreparedRequest, Response

from accounts.identity import merging, profiles, sessions, visitors
from accounts.identity.forms import as_validation_error
from accounts.models import Switches, User
from accounts.waiting import release_database

OWN_BROWSER = "login_failed_in_own_browser"  # in ACCOUNT_RATE_LIMITS
CANCELLED = _("You cancelled at the provider, so nothing has changed.")
PROVIDER_FAILED = _(
    "The provider did not sign you in. If it happens again, tell this server’s admin: "
    "the cause is in the log."
)
DEACTIVATED = _("That account is deactivated. Only this server’s admin can turn it on again.")
NO_SIGN_UPS = _("You have no account here yet, and the admin has switched sign-ups off for now.")

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "account_inactive": DEACTIVATED,
        "duplicate_email": _("Your account already has that address."),
        "email_taken": _("Another account has that address."),
        "enter_current_password": _("That is not your current password."),
        "incorrect_password": _("That is not your password."),
        "too_many_login_attempts": _("Too many wrong passwords were tried. Wait five minutes."),
        "username_password_mismatch": _("That username or password is wrong."),
        "username_taken": _("That username is taken."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Switches.current().sign_ups

    def is_safe_url(self, url: str) -> bool:
        """Only a path: `redirect` would take a bare word for the name of a view."""
        return url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        """A username is also the account's first display name."""
        with as_validation_error():
            name = profiles.free_name(username)
        if User.stored_username(name):
            raise self.validation_error("username_taken")
        return name

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """Every way to type a username signs in to it, and counts against its one throttle."""
        if stored := User.stored_username(credentials.get("username", "")):
            credentials["username"] = stored
        user = super().authenticate(request, **credentials)
        if user:
            ratelimit.clear(request, action=OWN_BROWSER, key=_own_browser_key(request, user))
        return user

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """A browser that has signed in to the account has its own throttle, which nobody else's
        guesses can use up."""
        user = User.objects.filter(username=credentials.get("username")).first()
        if not (user and sessions.has_signed_in_here(request.session, user)):
            super().pre_authenticate(request, **credentials)
        elif not ratelimit.consume(
            request, action=OWN_BROWSER, key=_own_browser_key(request, user)
        ):
            raise self.validation_error("too_many_login_attempts")

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        """A new account takes over this browser's guest. An existing one is asked whether to."""
        response: HttpResponse = super().post_login(request, user, **options)
        guest = visitors.guest_player(request.session)
        if options["signup"]:
            user.player.look = visitors.keep_guest(request.session)["look"]
            user.player.save(update_fields=["look"])
            if guest:
                merging.merge(guest, user.player)
                visitors.release_guest(request.session)
        elif guest:
            response["Location"] = reverse("keep_games", query={"next": response["Location"]})
        return response

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        release_database()
        try:
            super().send_mail(template_prefix, email, context)
        except (OSError, SMTPException) as error:  # the account is made: the page must not fail
            logger.error("Mail could not be sent. Check ORBGAME_MAIL_URL: %s", error)
            messages.error(
                self.request, _("This server cannot send mail just now. Try again later.")
            )
            self.request.mail_failed = True  # so that nothing goes on to say that it was sent
            ratelimit.clear(self.request, action="confirm_email", key=email.lower())

    def forgive_wrong_passwords(self, user: User) -> None:
        key = self._get_login_attempts_cache_key(self.request, username=user.username)
        ratelimit.clear(self.request, action="login_failed", key=key)


class SocialAccountAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """A provider says who someone is, and gives them neither a name nor an e-mail address."""

    error_messages = DefaultSocialAccountAdapter.error_messages | dict.fromkeys(
        ("no_password", "disconnect_last"),
        _("That is your only way to sign in. Set a password first."),
    )

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.email_addresses = []
        if sociallogin.is_existing and not sociallogin.user.is_active:
            _send_back(request, sociallogin.state, DEACTIVATED)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        if not Switches.current().sign_ups:
            _send_back(request, sociallogin.state, NO_SIGN_UPS)
        return True

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: dict[str, Any] | None = None,
    ) -> None:
        if cause := exception or request.GET.get("error"):
            text = re.sub(r"\?\S+", "", repr(cause))  # a URL's query can hold a token
            logger.warning("Signing in at %s failed: %s", request.path, text)
        why = CANCELLED if error == AuthError.CANCELLED else PROVIDER_FAILED
        _send_back(request, (extra_context or {}).get("state") or {}, why)

    def get_requests_session(self) -> Any:
        release_database()
        session = super().get_requests_session()
        session.auth = _move_token_to_header
        session.hooks["response"].append(_refuse_failed_lookup)
        return session

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> Any:
        return sociallogin.user

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        sociallogin.user.email = ""
        sociallogin.user.username = _initial_username(request)
        return super().save_user(request, sociallogin, form)


def _own_browser_key(request: HttpRequest, user: User) -> str:
    return f"{user.pk} {visitors.keep_guest(request.session)['browser']}"


def _send_back(request: HttpRequest, state: dict[str, Any], why: Any) -> NoReturn:
    """To the page with the providers' buttons, which still knows where the visitor was going."""
    messages.error(request, why)
    page = "socialaccount_connections" if request.user.is_authenticated else "account_login"
    way_back = state.get("next") or get_next_redirect_url(request)
    raise ImmediateHttpResponse(
        redirect(reverse(page, query={"next": way_back} if way_back else {}))
    )


def _move_token_to_header(request: PreparedRequest) -> PreparedRequest:
    """allauth gives Auth0 the token in the query, where Auth0 documents only the header."""
    url = urlsplit(str(request.url))
    if token := dict(parse_qsl(url.query)).get("access_token"):
        request.url = url._replace(query="").geturl()
        request.headers["Authorization"] = f"Bearer {token}"
    return request


def _refuse_failed_lookup(response: Response, **options: Any) -> None:
    """allauth would take an error from Discord or Auth0 for a profile, and crash on it."""
    if response.request.method == "GET":
        response.raise_for_status()


def _initial_username(request: HttpRequest) -> str:
    """The name that the guest chose, if it is free. Otherwise a generated one."""
    guest = visitors.keep_guest(request.session)
    played = visitors.guest_player(request.session)
    wanted = played.name if played else guest["name"]
    if wanted == guest["name"] and not guest["named"]:
        wanted = profiles.numbered_name(wanted)
    while True:
        try:
            return AccountAdapter(request).clean_username(wanted)
        except ValidationError:
            wanted = profiles.numbered_name()
