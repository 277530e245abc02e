"""A page's language: the one that was picked in this browser, or else the browser's own."""

from django.http import HttpRequest
from django.middleware import locale
from django.urls import reverse
from django.utils import translation
from django.views import i18n
from django.views.decorators.csrf import csrf_exempt

from orbgame.languages import catalogues

# A forged choice could do no harm, and a token would make every page set a cookie.
pick = csrf_exempt(i18n.set_language)


class LocaleMiddleware(locale.LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        is_admin = request.path.startswith(reverse("admin:index"))  # which is in English only
        language = "en" if is_admin else translation.get_language_from_request(request)
        catalogues.install(language)
        translation.activate(language)
        request.LANGUAGE_CODE = language
