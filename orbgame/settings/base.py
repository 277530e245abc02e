"""Settings for the site: its address, pages and logging."""

import os
import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from csp.constants import NONCE, NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac
from django.utils.translation import to_language

from orbgame.environment import Environment
from orbgame.settings import data_folder, parsers

ORBGAME_ENVIRONMENT = Environment.for_settings()
read = ORBGAME_ENVIRONMENT.read

_usual_folder = platformdirs.user_data_path("orbgame", appauthor=False)
ORBGAME_DATA_DIR = data_folder.create(read("ORBGAME_DATA_DIR", Path, _usual_folder))
ORBGAME_URL = read("ORBGAME_URL", parsers.origin, "")
ORBGAME_SITE_NAME = read("ORBGAME_SITE_NAME", parsers.site_name, "Orbgame")
ORBGAME_RULES_URL = read("ORBGAME_RULES_URL", parsers.web_address, "")
ORBGAME_PRIVACY_URL = read("ORBGAME_PRIVACY_URL", parsers.web_address, "")
ORBGAME_REDIS_URLS: list[str] = read("REDIS_URL", parsers.redis_urls, [])
ORBGAME_TRUSTED_PROXIES: list[Any] = read("ORBGAME_TRUSTED_PROXIES", parsers.networks, [])
ORBGAME_CLIENT_IP_HEADER = read("ORBGAME_CLIENT_IP_HEADER", parsers.header_name, "X-Forwarded-For")
ORBGAME_CLIENTS_PER_ADDRESS = read("ORBGAME_CLIENTS_PER_ADDRESS", parsers.count, 300)
ORBGAME_MAX_PRIVATE_SEATS = read("ORBGAME_MAX_PRIVATE_SEATS", parsers.count, 100)
ORBGAME_WORKER_CAPACITY = read("ORBGAME_WORKER_CAPACITY", parsers.count, 5000)
ORBGAME_METRICS_TOKEN = read("ORBGAME_METRICS_TOKEN", str, "")
ORBGAME_REPLAY_DAYS = read("ORBGAME_REPLAY_DAYS", parsers.count, 30)
ORBGAME_ASSET_URL = read("ORBGAME_ASSET_URL", str, "")
ORBGAME_GAMES = [Path(each) for each in read("ORBGAME_GAMES", str, "").split(os.pathsep) if each]

DEBUG = False
SECRET_KEY = read("ORBGAME_SECRET_KEY", str, "")
if not SECRET_KEY:
    if ORBGAME_REDIS_URLS:
        raise ImproperlyConfigured("ORBGAME_SECRET_KEY must be set, and shared, with REDIS_URL.")
    SECRET_KEY = data_folder.secret_key(ORBGAME_DATA_DIR)

# A host's cookies are shared by all its ports, so each site's have names of their own.
_site = salted_hmac("cookie names", "", SECRET_KEY, algorithm="sha256").hexdigest()[:8]
SESSION_COOKIE_NAME = f"orbgame_session_{_site}"
CSRF_COOKIE_NAME = f"orbgame_csrf_{_site}"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # needs no cookie

ORBGAME_LOOPBACK_HOSTS = (".localhost", "127.0.0.1", "[::1]")
ALLOWED_HOSTS = [*ORBGAME_LOOPBACK_HOSTS]
if ORBGAME_URL:
    _host = urlsplit(ORBGAME_URL).hostname or ""
    _machine = socket.gethostname().lower()
    ALLOWED_HOSTS += [f"[{_host}]" if ":" in _host else _host, _machine, f"{_machine}.local"]
    CSRF_TRUSTED_ORIGINS = [ORBGAME_URL]
if ORBGAME_URL.startswith("https:"):
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These ask for HSTS on subdomains, Django's own redirect (see `redirect_to_https`) and
    # preloading. The first and last bind other sites, so they are for the domain's owner to choose.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
else:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # browsers log an error for it on plain http

INSTALLED_APPS = [
    "orbgame",
    "lobbies",
    "accounts",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    *(["orbgame.middleware.redirect_to_https"] if ORBGAME_URL.startswith("https:") else []),
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "orbgame.middleware.SessionMiddleware",
    "orbgame.languages.choosing.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "orbgame.urls"
ASGI_APPLICATION = "orbgame.asgi.application"
TIME_ZONE = read("ORBGAME_TIME_ZONE", parsers.time_zone, "UTC")

_package = Path(__file__).resolve().parent.parent
ORBGAME_CATALOGUES = _package / "locale"
LANGUAGE_CODE = "en"
_codes = ["en", *sorted(to_language(each.stem) for each in ORBGAME_CATALOGUES.glob("*.po"))]
LANGUAGES = [(code, code) for code in _codes]
LANGUAGE_COOKIE_NAME = f"orbgame_language_{_site}"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "orbgame.templatetags.site"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
STORAGES = {"staticfiles": {"BACKEND": "orbgame.server.static_files.Storage"}}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF, NONCE],
        "img-src": [SELF, "data:", "blob:"],
        "media-src": [SELF, "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [SELF],  # for the leaderboard over a game; overrides X-Frame-Options
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"outages": {"()": "orbgame.outages.LogFilter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["outages"]},
        "daphne.cli": {"level": "INFO"},  # says where a stock `daphne` is listening
        "lobbies": {"level": "INFO"},
        "orbgame": {"level": "INFO"},
    },
}
