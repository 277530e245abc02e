"""The admin's pages for players, results and moderation."""

import allauth.account.admin
import allauth.socialaccount.admin  # noqa: F401
from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin

from accounts.admin import moderation, people, results  # noqa: F401

# The admin's own sign-in form has no throttle.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
# Providers come from the environment, and a player's links to them are the player's to change.
admin.site.unregister([EmailAddress, SocialAccount, SocialApp, SocialToken])
