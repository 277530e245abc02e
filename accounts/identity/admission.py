"""Decides whether a socket may play or watch, and as whom.

`admit` writes nothing, because a lobby may still refuse. A returning guest costs four reads in all.
Nothing is cached that could be out of date.
"""

from dataclasses import replace

from django.contrib.auth import get_user
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.identity import profiles
from accounts.identity.sessions import SessionStore
from accounts.identity.visitors import Guest, Visitor, describe, new_guest, stored_guest
from accounts.models import Player, Switches
from accounts.moderation import addresses
from accounts.moderation.blocklist import blocklist
from accounts.moderation.lookalikes import confusable_form
from engine.lobby import Membership, Person
from engine.refusals import NO_GUEST_PLAY, Refusal


def admit(
    session_key: str | None,
    address: str,
    typed_name: str | None,
    guest: Guest | None = None,
    *,
    renaming: bool = False,
) -> Visitor:
    """The visitor under the name to play with, or a `Refusal`.

    A spectator types no name. `guest` is who the socket is if it has no session.
    """
    switches = Switches.current()  # first, so that the rest is no older than its revision
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
    who = describe(stored_guest(request.session) or guest or new_guest(), user)
    who = replace(who, revision=switches.revision)

    blocked = blocklist(switches)
    blocked.check_bans(who.identity, who.browser, address, staff=who.staff)
    if not who.account and typed_name is not None:
        if not switches.guest_play:
            raise Refusal("SWITCHED_OFF", NO_GUEST_PLAY)
        who = replace(who, name=_guest_name(who, blocked.clean_name(typed_name), renaming))
    return who


def _players(identity: str, reserved_name: str | None = None) -> dict[str, Player]:
    """Those with either, by identity. The ORM would take four times as long."""
    query = "SELECT * FROM accounts_player WHERE identity = %s OR claim = %s"
    return {each.identity: each for each in Player.objects.raw(query, [identity, reserved_name])}


def _guest_name(who: Visitor, wanted: str, renaming: bool) -> str:
    players = _players(who.identity, confusable_form(wanted))
    own = players.pop(who.identity, None)
    if own and own.must_keep_name:
        if renaming:
            raise Refusal("INVALID_NAME", profiles.NAME_IMPOSED)
        return own.name
    if players:
        raise Refusal(
            "USERNAME_TAKEN", "That name belongs to an account. Sign in, or pick another."
        )
    return wanted


def _row(player: Player) -> QuerySet[Player]:
    return Player.objects.present().filter(pk=player.pk)


@transaction.atomic(savepoint=False)
def _rename_guest(row: QuerySet[Player], name: str) -> None:
    """Under a lock, since a moderator may be renaming them too."""
    own = row.select_for_update(no_key=True).first()
    if own and not own.must_keep_name:
        row.update(name=name, renamed_on=None)


def note_accepted(person: Person, membership: Membership) -> None:
    """Note where and when a player was last seen, and the name that a guest now goes by."""
    address, today = addresses.pack(person.address), timezone.localdate()
    own = _players(person.identity).get(person.identity)
    if own is None or own.gone:
        profiles.add_guests({person.identity: membership.name}, person.look, address)
        return
    if (own.address, own.seen) != (address, today):
        _row(own).update(address=address, seen=today)
    # A lobby may instead have generated a name, or given a seat back under its old one.
    is_typed = membership.name == person.name and not (membership.watching or own.account)
    if is_typed and own.name != membership.name:
        _rename_guest(_row(own), membership.name)
