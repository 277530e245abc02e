"""Reading, keeping and finding a host's sets. Each belongs to one player, and to one game."""

from django.db import transaction

from accounts.apps import site_catalog
from accounts.identity import profiles
from accounts.identity.visitors import Visitor
from accounts.models import ContentSet
from accounts.moderation.blocklist import Blocklist, blocklist
from accounts.results import totals
from engine.content import BadContent, Content, Reading
from engine.phrases import phrase
from engine.refusals import Refusal
from lobbies.apps import watchdog

MAX_SETS = 200  # for an account, in all games: a quiz for each day of a school year
MAX_GUEST_SETS = 20


def content_of(mode: str) -> Content:
    if content := site_catalog().mode(mode).content:
        return content
    raise Refusal("BAD_MESSAGE", "That game takes no words or table.")


async def read(content: Content, text: str, blocked: Blocklist) -> Reading:
    """Under the watchdog, since it runs the author's check."""
    return await watchdog().on_thread(content.read, text, blocked.check_text, long=True)


def stored_text(identity: str, mode: str, set_id: int) -> tuple[str, Blocklist]:
    """The same refusal for someone else's set as for none."""
    found = ContentSet.objects.filter(owner__identity=identity, mode=mode, pk=set_id).first()
    if found is None:
        raise Refusal("BAD_MESSAGE", "You have no such set. It may have been deleted.")
    return found.text, blocklist()


@transaction.atomic
def add(who: Visitor, new: ContentSet) -> ContentSet:
    """The same content sent twice, as by a double click, is one set."""
    profiles.add_guests({who.identity: who.name}, who.look)
    if (owner := totals.lock([who.identity])[who.identity]) is None:
        raise Refusal("SIGNED_OUT")
    own = ContentSet.objects.filter(owner=owner)
    new.owner_id = owner
    new.pk = own.filter(mode=new.mode, text=new.text).values_list("pk", flat=True).first()
    if new.pk is None and own.count() >= (most := MAX_SETS if who.account else MAX_GUEST_SETS):
        raise BadContent(phrase("You can keep {most} sets. Delete one first.", most=most))
    new.save()
    return new
