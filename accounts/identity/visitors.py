"""Who is at this browser. The session alone says so.

A guest is a value in the session, which survives the new key that signing in gives it. A page
view creates no `Player`: a guest gets one by playing.
"""

import random
from dataclasses import dataclass
from functools import partial
from typing import Any, NotRequired, TypedDict

from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django.utils.translation import get_language

from accounts.models import Player, User
from accounts.models.people import new_identity
from engine.generated_names import generate_name
from engine.names import LOOKS

AUTHENTICATED_AT = "authenticated_at"  # the session's key for when a password was last given
GUEST = "guest"  # its key for the guest
_rng = random.SystemRandom()


@dataclass(frozen=True)
class Visitor:
    identity: str  # stable; on seats and results
    browser: str  # the browser id: it survives signing in and out, and is no secret
    visit: str  # changes on signing out. What a page stores in the browser belongs to it.
    name: str
    look: int
    account: bool = False
    staff: bool = False
    revision: int = 0  # the site's, when a socket was admitted
    language: str = ""


class Guest(TypedDict):
    identity: str
    browser: str
    visit: NotRequired[str]  # in a session of 0.1.0, the browser id serves
    name: str
    named: bool  # whether they chose the name, or it was generated
    look: int
    renewed: str  # the day on which the session's life was last extended
    language: NotRequired[str]  # of the last page, which a socket has no other way to know


def _generated_name(visit: str) -> str:
    """In the page's language, and the same each time that a visit comes back to that language."""
    return generate_name(random.Random(visit), get_language())


def new_guest() -> Guest:
    visit = new_identity()
    return Guest(
        identity=new_identity(),
        browser=new_identity(),
        visit=visit,
        name=_generated_name(visit),
        named=False,
        look=_rng.randrange(LOOKS),
        renewed="",
    )


def stored_guest(session: SessionBase) -> Guest | None:
    guest: Guest | None = session.get(GUEST)
    return guest


def keep_guest(session: SessionBase, **changes: Any) -> Guest:
    """The session's guest, made if need be. The session is saved on a change, or once a day."""
    before = stored_guest(session)
    today = timezone.localdate().isoformat()
    switched = before and before.get("language", "en") != get_language()
    if before and switched and not (before["named"] or guest_player(session)):
        changes.setdefault("name", _generated_name(before.get("visit", before["browser"])))
    after = {**(before or new_guest()), "renewed": today, "language": get_language(), **changes}
    if after != before:
        session[GUEST] = after
    guest: Guest = session[GUEST]
    return guest


def release_guest(session: SessionBase) -> None:
    """Give the session a new guest identity, once the old one is merged or declined."""
    keep_guest(session, identity=new_identity())


def describe(guest: Guest, user: object) -> Visitor:
    browser, visit = guest["browser"], guest.get("visit", guest["browser"])
    in_this_browser = partial(
        Visitor, browser=browser, visit=visit, language=guest.get("language", "")
    )
    if isinstance(user, User):
        own = user.player
        return in_this_browser(
            own.identity, name=own.name, look=own.look, account=True, staff=user.is_staff
        )
    return in_this_browser(guest["identity"], name=guest["name"], look=guest["look"])


def visitor(request: HttpRequest) -> Visitor:
    user = request.user if request.user.is_authenticated else None  # may flush a stale session
    return describe(keep_guest(request.session), user)


def current_identity(request: HttpRequest) -> str:
    """Empty for a request with no session. Unlike `visitor`, this starts none."""
    guest = stored_guest(request.session)
    return visitor(request).identity if guest else ""


def guest_player(session: SessionBase) -> Player | None:
    """The session's guest, if they have played and are still their own player."""
    if not (guest := stored_guest(session)):
        return None
    return Player.objects.present().filter(identity=guest["identity"]).first()


def own_player(request: HttpRequest) -> Player | None:
    if isinstance(request.user, User):
        return request.user.player
    return guest_player(request.session)


def context(request: HttpRequest) -> dict[str, object]:
    return {"visitor": SimpleLazyObject(lambda: visitor(request))}
