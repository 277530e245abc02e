"""Clear answers to what allauth and the admin would answer with a 500."""

from allauth.socialaccount.helpers import render_authentication_error
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from requests import RequestException


class UnreachableProviderMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, RequestException) or not request.path.startswith("/accounts/"):
            return None
        response: HttpResponse = render_authentication_error(request, None, exception=error)
        return response


class NulMiddleware(MiddlewareMixin):
    """PostgreSQL cannot compare text with a NUL, and only forms check for one."""

    def process_request(self, request: HttpRequest) -> None:
        if "%00" in request.get_full_path():
            raise BadRequest("The address holds a NUL character.")
