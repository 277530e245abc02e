"""The bans and blocked words in force, copied into each process until their revision changes."""

import re
from collections import defaultdict
from functools import lru_cache

from accounts.models import Ban, BlockedWord, Switches
from accounts.moderation import addresses
from accounts.moderation.lookalikes import WordFilter
from engine.names import clean_name
from engine.refusals import Refusal

_MAIL_ADDRESS = re.compile(r"\w@[\w-]+\.\w")


class Blocklist:
    def __init__(self) -> None:
        self._words = WordFilter(BlockedWord.objects.values_list("word", "anywhere"))
        self._by_identity, self._by_browser = defaultdict(list), defaultdict(list)
        self._by_address = []
        for ban in Ban.objects.in_force().select_related("player"):
            if ban.player:
                self._by_identity[ban.player.identity].append(ban)
            if ban.player and ban.player.browser:
                self._by_browser[ban.player.browser].append(ban)
            if ban.network:
                self._by_address.append((*addresses.bounds(ban.network), ban))

    def check_bans(self, identity: str, browser: str, address: str, *, staff: bool) -> None:
        """Staff are exempt from a ban that only hits their browser or their address."""
        hits = list(self._by_identity.get(identity, ()))
        if not staff:
            hits += self._by_browser.get(browser, ())
            packed = addresses.pack(address) if self._by_address else ""
            hits += [ban for first, last, ban in self._by_address if first <= packed <= last]
        for ban in hits:
            if ban.in_force:
                raise Refusal("BANNED", ban.message)

    def clean_name(self, typed: str) -> str:
        name = clean_name(typed)
        if self._words.blocks(name):
            raise Refusal("INVALID_NAME", "That name is not allowed here. Pick another.")
        if _MAIL_ADDRESS.search(name):
            raise Refusal(
                "INVALID_NAME", "Everyone sees this name, so it cannot be an e-mail address."
            )
        return name

    def check_text(self, text: str) -> None:
        """For anything longer than a name that others may read. It asks nothing of the database."""
        if self._words.blocks_text(text):
            raise Refusal("BLOCKED_WORD")


@lru_cache(maxsize=1)
def _blocklist_at(revision: str) -> Blocklist:
    return Blocklist()


def blocklist(switches: Switches | None = None) -> Blocklist:
    return _blocklist_at((switches or Switches.current()).blocklist_revision)
