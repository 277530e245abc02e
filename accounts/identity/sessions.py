"""The session engine: Django's own, with two differences.

A session that holds only a guest has no row: its key is the guest, signed. So a visit writes
nothing. Since such a key cannot be deleted, ending it stores a row that revokes its visit.

A browser is still recognised after its session ends. The next session gets the browser id, which
kicks and bans hold to, and a proof of each password that has signed in here, which keeps an
account's owner clear of other people's wrong guesses.
"""

from contextlib import suppress
from typing import Any

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import SessionBase
from django.core import signing

from accounts.identity import visitors
from accounts.models import User

REMEMBERED_SIGN_INS = 40  # a class that shares one computer
_PROOFS = "earlier_sign_ins"
_ENDED = "ended"
_SIGNED = "."  # begins a signed key, and so the key of a revocation, which no cookie may then name


class SessionStore(db.SessionStore):  # stored sessions are signed with this class's name
    _session_key: str | None

    def load(self) -> dict[str, Any]:
        if not (key := self.session_key or "").startswith(_SIGNED):
            return super().load()
        with suppress(signing.BadSignature):
            guest = signing.loads(key[1:], salt=__name__, max_age=self.get_session_cookie_age())
            if not self.exists(_SIGNED + guest["visit"]):
                return {visitors.GUEST: guest}
        self._session_key = None
        return {}

    def save(self, must_create: bool = False) -> None:
        if must_create or not (self.session_key or _SIGNED).startswith(_SIGNED):
            super().save(must_create)
        elif self.keys() == {visitors.GUEST}:
            self._session_key = _SIGNED + signing.dumps(self[visitors.GUEST], salt=__name__)
        else:
            self.create()

    def cycle_key(self) -> None:
        self._revoke_visit()
        super().cycle_key()

    def _revoke_visit(self) -> None:
        """Also of a session that has a row, since it may have had a signed key before."""
        if (guest := visitors.stored_guest(self)) and (visit := guest.get("visit")):
            row = self.model(_SIGNED + visit, "", self.get_expiry_date(expiry=None))
            self.model.objects.bulk_create([row], ignore_conflicts=True)

    def flush(self) -> None:
        guest, proofs = visitors.stored_guest(self), _proofs(self)
        self._revoke_visit()
        super().flush()
        if guest:
            visitors.keep_guest(self, browser=guest["browser"])
            self.update({_PROOFS: proofs[:REMEMBERED_SIGN_INS], _ENDED: True})


def has_signed_in_here(session: SessionBase, user: User) -> bool:
    """With the password that the account has now."""
    return user.get_session_auth_hash() in _proofs(session)


def take_ending(session: SessionBase) -> bool:
    """True once after a sign-out, for the page that tells the browser's other tabs."""
    return bool(session.pop(_ENDED, False))


def _proofs(session: SessionBase) -> list[str]:
    newest_first = [session.get(HASH_SESSION_KEY), *session.get(_PROOFS, ())]
    return list(dict.fromkeys(filter(None, newest_first)))
