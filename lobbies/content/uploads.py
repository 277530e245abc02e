"""Takes a player's file to their lobby, and serves the pictures. No other file is ever served."""

import secrets
from urllib.parse import unquote

import msgspec
from allauth.core import ratelimit
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from engine.game import SentFile
from engine.lobby import commands
from engine.phrases import message_fields
from engine.refusals import Refusal
from lobbies.content.pictures import as_jpeg, picture_response
from lobbies.gateway import tokens
from lobbies.models import Upload
from lobbies.transport.control import ask_lobby


@csrf_exempt  # the token says who it is, and no cookie does
@require_POST
def upload(request: HttpRequest, node: str) -> HttpResponse:
    try:
        _pass_on(request, int(node))
    except Refusal as refusal:
        answer = {"reason": refusal.reason, **message_fields(refusal.phrase)}
        return HttpResponse(msgspec.json.encode(answer), "application/json", status=400)
    return HttpResponse(status=204)


@require_safe
@cache_control(private=True, max_age=600)
def picture(request: HttpRequest, key: str) -> HttpResponse:
    return picture_response(bytes(get_object_or_404(Upload, key=key).data))


def _pass_on(request: HttpRequest, node: int) -> None:
    """A picture is stored first, since browsers ask for it as soon as the game shows it."""
    token = request.headers.get("X-Seat-Token", "")
    lobby = tokens.lobby_of(token)
    if not ratelimit.consume(request, action="upload", key=token):
        raise Refusal("RATE_LIMITED")
    jpeg = as_jpeg(request.body)
    name = unquote(request.headers.get("X-File-Name", ""))
    file = SentFile(node, name, jpeg or request.body, secrets.token_hex(16) if jpeg else "")
    try:
        if jpeg:
            Upload.objects.create(key=file.key, lobby_id=lobby, data=jpeg)
    except IntegrityError:
        raise Refusal("GAME_NOT_ACTIVE") from None
    if refusal := ask_lobby(lobby, commands.SendFile(tokens.hashed(token), file)).refusal:
        if refusal[0] != "TRY_AGAIN":  # after silence, the game may have it all the same
            Upload.objects.filter(key=file.key).delete()
        raise Refusal(*refusal)
