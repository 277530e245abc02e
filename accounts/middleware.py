"""Turns a provider that cannot be reached into a failed sign-in, which allauth would not."""

from allauth.socialaccount.helpers import render_authentication_error
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from requests import RequestException


class UnreachableProviderMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, RequestException) or not request.path.startswith("/accounts/"):
            return None
        response: HttpResponse = render_authentication_error(request, None, exception=error)
        return response
