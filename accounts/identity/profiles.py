"""Making players, and their names and looks: who may have which, and telling lobbies of it."""

import random
from collections.abc import Iterable, Mapping

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import get_language

from accounts import bulk, signals
from accounts.models import Download, EveningResult, Player, Result, Switches, User
from accounts.moderation.blocklist import blocklist
from accounts.moderation.lookalikes import confusable_form
from engine.generated_names import generate_name
from engine.names import LOOKS
from engine.phrases import translatable
from engine.refusals import Refusal

NAME_IMPOSED = translatable("A moderator chose your name, so you cannot change it for now.")
_TAKEN = translatable("Someone already has that name, or one very like it.")
_rng = random.SystemRandom()


def free_name(typed: str, player: Player | None = None) -> str:
    """The cleaned name, or a `Refusal` if it is not allowed or looks like another account's."""
    name = blocklist().clean_name(typed)
    holder = Player.objects.filter(reserved_name=confusable_form(name)).first()
    if holder and holder != player:
        raise Refusal("USERNAME_TAKEN", _TAKEN)
    return name


def numbered_name(stem: str = "") -> str:
    """A generated name with a number, so that no account takes one that guests are offered."""
    return f"{stem or generate_name(_rng, get_language())} {_rng.randrange(100, 10_000)}"


def create_player(user: User, wanted: str) -> Player:
    while True:
        try:
            with transaction.atomic():
                return Player.objects.create(
                    user=user, account=True, name=free_name(wanted), look=_rng.randrange(LOOKS)
                )
        except (Refusal, IntegrityError):
            if Player.objects.filter(user=user).exists():
                raise
            wanted = numbered_name()


def add_guests(names: Mapping[str, str], look: int = 0, address: str = "") -> None:
    """Give a row to each identity that has none. In order, so that two callers cannot deadlock."""
    today = timezone.localdate()
    facts = {"account": False, "gone": False, "look": look, "address": address, "seen": today}
    rows = [{"identity": each, "name": names[each], **facts} for each in sorted(names)]
    bulk.insert(Player, rows, "DO NOTHING")


@transaction.atomic
def announce(player: Player) -> None:
    """Have running lobbies follow a change of name or look, a merge or a deletion."""
    Player.objects.filter(pk=player.pk).update(revision=Switches.revise())


def save(player: Player, *, by_moderator: bool = False) -> None:
    """Store a new name or look, and nothing else: the player may have been deleted meanwhile."""
    row = Player.objects.present().filter(pk=player.pk)
    try:
        with transaction.atomic():
            stored = row.select_for_update(no_key=True).first()
            if stored and stored.name != player.name:
                if stored.must_keep_name and not by_moderator:
                    raise Refusal("INVALID_NAME", NAME_IMPOSED)
                row.update(renamed_on=timezone.localdate() if by_moderator else None)
                if by_moderator:
                    retract_names([player], player.name)
                    player.reports.filter(kind="name").delete()
            row.update(name=player.name, look=player.look, reserved_name=player.reserved_form())
            announce(player)
    except IntegrityError:
        raise Refusal("USERNAME_TAKEN", _TAKEN) from None


def retract_names(players: Iterable[Player], replacement: str = "") -> None:
    """Keep nothing of the names that they have played under."""
    EveningResult.objects.filter(player__in=players).update(played_as=replacement)
    results = Result.objects.filter(player__in=players)
    signals.names_retracted.send(sender=None, results=results)
    tables = Download.objects.filter(match__in=results.values("match"))
    for match, seats in list(tables.values_list("match", "loose_seats")):
        if results.filter(match=match, seat__in=seats).exists():
            Download.objects.filter(match=match).delete()
    results.exclude(played_as="").update(played_as=replacement)
