"""Settings for signing in, and for mail. docs/accounts.md lists the variables."""

from email.utils import parseaddr
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from orbgame.settings import base, parsers
from orbgame.settings.base import read

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "accounts.identity.passwords.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "accounts.identity.passwords.UserAttributeSimilarityValidator"},
]
PASSWORD_HASHERS = ["accounts.identity.hashers.Argon2", "accounts.identity.hashers.PBKDF2"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SESSION_ENGINE = "accounts.identity.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600  # seconds from the latest visit: outlasts a school holiday

ACCOUNT_ADAPTER = "accounts.identity.adapters.AccountAdapter"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True  # which also gets its owner past a throttled username
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{base.ORBGAME_SITE_NAME}] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False  # or anyone could make this server mail any address
ACCOUNT_CHANGE_EMAIL = True  # one address for each account
_clients = base.ORBGAME_CLIENTS_PER_ADDRESS
ACCOUNT_RATE_LIMITS = {
    "signup": f"{2 * _clients}/m/ip",  # a refused form counts too
    "login": f"{2 * _clients}/m/ip",
    "login_failed": f"{max(5, _clients // 2)}/m/ip,5/5m/key",  # the key is the username
    "login_failed_in_own_browser": "5/5m/key",  # instead, where the account has signed in before
    "reset_password": f"{max(1, _clients // 5)}/m/ip,5/m/key",
    "reset_password_from_key": f"{_clients}/m/ip",
    # Not for signing in, but counted the same way. Each can store a megabyte.
    "save_set": f"{2 * _clients}/h/ip",
    "upload": f"{2 * _clients}/m/ip,20/m/key",  # the key is a seat's token
}


def _mail_server(text: str) -> dict[str, Any]:
    ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
    example = "smtp+tls://user:password@mail.example.org:587"
    url = urlsplit(parsers.service_url(text, tuple(ports), example))
    if not url.hostname:
        raise ValueError(f"it must look like {example}.")
    if not base.ORBGAME_URL:  # a link in a mail must not lead wherever a request's Host says
        raise ValueError("ORBGAME_URL must be set too, for the links in mails.")
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": url.port or ports[url.scheme],
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_TLS": url.scheme == "smtp+tls",
        "EMAIL_USE_SSL": url.scheme == "smtp+ssl",
    }


def _sender(text: str) -> str:
    if "@" not in parseaddr(text)[1]:
        raise ValueError(f"it must be an e-mail address, not {text!r}.")
    return text


_mail = read("ORBGAME_MAIL_URL", _mail_server, None)
ORBGAME_MAIL = _mail is not None
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", *(["email"] if _mail else [])]
ACCOUNT_EMAIL_VERIFICATION = "optional" if _mail else "none"
if _mail:
    globals().update(_mail)
    EMAIL_TIMEOUT = 5  # seconds for which a silent mail server may hold its page
_default_sender = f"orbgame@{urlsplit(base.ORBGAME_URL).hostname or 'localhost'}"
DEFAULT_FROM_EMAIL = read("ORBGAME_MAIL_FROM", _sender, _default_sender)


def _provider(name: str, *, has_url: bool = False) -> dict[str, str] | None:
    """A provider's variables: all of them, or none."""
    wanted = {"client_id": str, "secret": str} | (
        {"url": lambda text: parsers.web_address(text).rstrip("/")} if has_url else {}
    )
    variables = {key: f"ORBGAME_{name}_{key}".upper() for key in wanted}
    found = {key: read(variables[key], parse, "") for key, parse in wanted.items()}
    missing = [variables[key] for key, value in found.items() if not value]
    if missing and any(found.values()):
        raise ImproperlyConfigured(f"{' and '.join(missing)} must be set too.")
    return None if missing else found


SOCIALACCOUNT_ADAPTER = "accounts.identity.adapters.SocialAccountAdapter"
SOCIALACCOUNT_QUERY_EMAIL = False
# The least that each accepts. Google documents `openid` only with `profile` or `email` beside it.
_SCOPES = {"google": ["openid", "profile"], "github": [], "discord": ["identify"]}
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {
    name: {"APPS": [app], "SCOPE": scope}
    for name, scope in _SCOPES.items()
    if (app := _provider(name))
}
if _app := _provider("auth0", has_url=True):
    SOCIALACCOUNT_PROVIDERS["auth0"] = {
        "AUTH0_URL": _app.pop("url"),
        "APPS": [_app],
        "SCOPE": ["openid"],
    }
_name = read("ORBGAME_OIDC_NAME", str, "OpenID Connect")
if _app := _provider("oidc", has_url=True):
    _server = {"server_url": _app.pop("url"), "scope": ["openid"], "oauth_pkce_enabled": True}
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "APPS": [{**_app, "provider_id": "sso", "name": _name, "settings": _server}]
    }

base.INSTALLED_APPS += ["allauth", "allauth.account", "allauth.socialaccount"]
base.INSTALLED_APPS += [
    f"allauth.socialaccount.providers.{each}" for each in SOCIALACCOUNT_PROVIDERS
]
base.MIDDLEWARE += [
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.UnreachableProviderMiddleware",
    "accounts.middleware.NulMiddleware",
]
base.TEMPLATES[0]["OPTIONS"]["context_processors"] += ["accounts.identity.visitors.context"]
