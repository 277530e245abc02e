"""Settings for signing in."""

from orbgame.settings import base

base.INSTALLED_APPS += ["allauth", "allauth.account", "allauth.socialaccount"]
base.MIDDLEWARE += ["allauth.account.middleware.AccountMiddleware"]
base.TEMPLATES[0]["OPTIONS"]["context_processors"] += ["accounts.identity.context"]

AUTH_USER_MODEL = "accounts.User"
