"""What the database holds against the people in running lobbies, as commands for those lobbies.

Whatever can end a seat or change a profile raises `Switches.revision` in the same transaction. A
person carries the revision at which they were admitted, so only what came later applies to them.
The answer depends on nothing but the database and the people, so asking again does no harm.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q

from accounts.models import Player, SignOut, Switches
from accounts.moderation.blocklist import blocklist
from engine.lobby import Person, commands
from engine.phrases import translatable
from engine.refusals import NO_GUEST_PLAY, Refusal

DELETED = translatable("Your data was deleted, so your seat was freed.")
DEACTIVATED = translatable("An admin has deactivated your account.")
NEW_PASSWORD = translatable("Your password was changed, so you were signed out here.")


@dataclass(frozen=True)
class Attendance:
    """Who is in one lobby."""

    revision: int  # up to which it has caught up
    members: Mapping[int, tuple[Person, bool]]  # by id: who, and whether they only watch
    identities: Collection[str]  # theirs, and those of everyone else whom it still names


def reconcile(
    lobbies: Sequence[Attendance], switches: Switches
) -> list[list[commands.SiteCommand]]:
    """For each lobby, the commands that bring it up to the revision of `switches`."""
    changes = _Changes(lobbies, switches)
    return [[*changes.evictions(each), *changes.profiles(each)] for each in lobbies]


class _Changes:
    def __init__(self, lobbies: Sequence[Attendance], switches: Switches) -> None:
        since = min(each.revision for each in lobbies)
        people = [person for each in lobbies for person, _ in each.members.values()]
        self._guest_play = switches.guest_play
        self._blocklist = blocklist(switches)

        changed = Player.objects.filter(
            Q(revision__gt=since) | Q(user__is_active=False) | Q(merged_into__isnull=False),
            identity__in={identity for each in lobbies for identity in each.identities},
        ).select_related("user", "merged_into__user")
        self._players = {each.identity: each.merged_into or each for each in changed}

        self._signed_out: dict[str, int] = {}  # browser id → revision
        self._new_passwords: defaultdict[str, list[SignOut]] = defaultdict(list)  # by identity
        sign_outs = SignOut.objects.filter(
            Q(player=None, browser__in={person.browser for person in people})
            | Q(player__isnull=False),
            revision__gt=since,
        )
        for each in sign_outs.select_related("player").order_by("revision"):
            if each.player:
                self._new_passwords[each.player.identity].append(each)
            else:
                self._signed_out[each.browser] = each.revision

    def evictions(self, lobby: Attendance) -> Iterator[commands.Evict]:
        for member, (person, watching) in lobby.members.items():
            try:
                self._check(person, watching)
            except Refusal as refusal:
                yield commands.Evict(member, refusal.reason, refusal.phrase)

    def profiles(self, lobby: Attendance) -> Iterator[commands.UpdateProfile]:
        for identity in self._players.keys() & lobby.identities:
            player = self._players[identity]
            if player.revision > lobby.revision:
                yield commands.UpdateProfile(
                    [player.identity, identity],
                    name=str(player),
                    look=player.look,
                    account=player.account,
                    revision=player.revision,
                    retracts=player.gone or player.renamed_on is not None,
                )

    def _check(self, person: Person, watching: bool) -> None:
        player = self._players.get(person.identity)
        who = player or person  # a guest who has been merged answers as the account
        self._blocklist.check_bans(who.identity, person.browser, person.address, staff=person.staff)
        if player and player.gone:
            raise Refusal("SIGNED_OUT", DELETED)
        if player and player.user and not player.user.is_active:
            raise Refusal("SIGNED_OUT", DEACTIVATED)
        if self._signed_out.get(person.browser, 0) > person.revision:
            raise Refusal("SIGNED_OUT")
        for change in self._new_passwords.get(person.identity, ()):
            is_spared = change.browser and change.browser == person.browser
            if change.revision > person.revision and not is_spared:
                raise Refusal("SIGNED_OUT", NEW_PASSWORD)
        if not (self._guest_play or who.account or watching):
            raise Refusal("SWITCHED_OFF", NO_GUEST_PLAY)
