"""A lobby's chat: its recent lines, who may write, and who reads each line.

Mutes and allowances belong to the person and not the seat, so leaving and joining resets neither.
`chat_updates` tells viewers of all this.
"""

from collections import deque
from collections.abc import Collection, Iterable

import msgspec

from engine.lobby.clock import SECOND
from engine.lobby.roster import Member, Person, Roster
from engine.names import FORMER_PLAYER
from engine.refusals import Refusal

MAX_LINE_CHARACTERS = 200
RECENT_LINES = 40  # sent after a reload, and kept through a restart
REPORTABLE_LINES = 500  # more than are on any screen, with every team talking
MAX_MUTES = 50  # by one person
REMEMBERED_PEOPLE = 300  # who have muted someone, or are silenced: more than a lobby seats
# A burst, and then the time between lines. The lobby's is as fast as anyone could follow.
PERSON_RATE = (5, 3 * SECOND // 2)
LOBBY_RATE = (60, SECOND // 15)


class Author(msgspec.Struct, array_like=True):
    """A member, as far as chat must know them after they have gone."""

    id: int
    name: str
    identity: str
    browser: str


class ChatLine(msgspec.Struct, array_like=True, eq=False):
    id: int
    author: Author
    text: str
    look: int | None  # None from a spectator
    team: frozenset[int] | None = None  # the members whom it was for, if not everyone


class ChatState(msgspec.Struct):
    allowed: bool = True  # by the host
    next_id: int = 1
    lines: list[ChatLine] = []  # the recent ones, of a private lobby
    silenced: list[tuple[str, str]] = []  # identity and browser
    mutes: dict[str, list[str]] = {}  # identities, by that of whoever muted them


class Allowances:
    """Token buckets, each kept as the time at which it is full again."""

    def __init__(self, burst: int, gap: int) -> None:
        self._burst, self._gap = burst, gap
        self._full_at: dict[str, int] = {}

    def take(self, key: str, now: int) -> bool:
        full_at = max(self._full_at.get(key, now), now) + self._gap
        if full_at > now + self._burst * self._gap:
            return False
        self._full_at.pop(key, None)
        self._full_at[key] = full_at
        while self._full_at[oldest := next(iter(self._full_at))] <= now:
            del self._full_at[oldest]
        return True


class Chat:
    def __init__(self, state: ChatState, public: bool) -> None:
        self.state = state
        self.lines = deque(state.lines, REPORTABLE_LINES)
        self.unsent: list[ChatLine] = []
        self.rewritten = False  # lines that everyone has been sent have changed
        self._public = public
        self._people, self._lobby = Allowances(*PERSON_RATE), Allowances(*LOBBY_RATE)
        self._index_silenced()

    def spend_own_allowance(self, person: Person, now: int) -> None:
        """Also for a line that is then refused, since checking its words takes time."""
        if not self._people.take(person.identity, now):
            raise Refusal("RATE_LIMITED", "You are writing too fast. Wait a moment.")

    def spend_lobby_allowance(self, now: int) -> None:
        if not self._lobby.take("", now):
            raise Refusal("RATE_LIMITED", "The chat is too busy. Try again in a moment.")

    def add(self, author: Author, text: str, look: int | None, team: frozenset[int] | None) -> None:
        line = ChatLine(self.state.next_id, author, text, look, team)
        self.state.next_id += 1
        self.lines.append(line)
        self.unsent.append(line)
        if not self._public:  # whose teams can be thousands strong
            self.state.lines = [*self.state.lines[1 - RECENT_LINES :], line]

    def clear(self) -> None:
        self._drop(set(self.lines))

    def reads(self, member: Member, line: ChatLine) -> bool:
        return (
            (line.team is None or member.id in line.team)
            and line.author.identity not in self.muted_by(member)
            and not (self._silenced and self.is_silenced(line.author))
        )

    def audience(self, sender: Member, roster: Roster) -> list[int] | None:
        """Who sees this member's emotes, or None if everyone does."""
        identity = sender.person.identity
        if self.is_silenced(sender.person):
            return [sender.id]
        if not any(identity in muted for muted in self.state.mutes.values()):
            return None
        return [each.id for each in roster.people() if identity not in self.muted_by(each)]

    def author(self, member_id: int) -> Author | None:
        return next((it.author for it in reversed(self.lines) if it.author.id == member_id), None)

    def muted_by(self, member: Member) -> Collection[str]:
        return self.state.mutes.get(member.person.identity, ())

    def mute(self, member: Member, identity: str, muted: bool) -> None:
        own = [each for each in self.muted_by(member) if each != identity] + [identity] * muted
        mutes = self.state.mutes
        mutes.pop(member.person.identity, None)
        if own:
            mutes[member.person.identity] = own[-MAX_MUTES:]
        if len(mutes) > REMEMBERED_PEOPLE:
            del mutes[next(iter(mutes))]

    def is_silenced(self, who: Author | Person) -> bool:
        return who.identity in self._silenced or who.browser in self._silenced

    def silence(self, who: Author | Person, silenced: bool) -> None:
        own = {who.identity, who.browser} - {""}
        others = [each for each in self.state.silenced if own.isdisjoint(each)]
        added = [(who.identity, who.browser)] * silenced
        self.state.silenced = (others + added)[-REMEMBERED_PEOPLE:]
        self._index_silenced()
        self.rewritten = True

    def identities(self) -> set[str]:
        authors = (line.author.identity for line in self.lines)
        muted = (each for own in self.state.mutes.values() for each in own)
        return {*authors, *muted, *self.state.mutes, *(each for each, _ in self.state.silenced)}

    def rename(self, member_id: int, name: str) -> None:
        for line in self.lines:
            if line.author.id == member_id and line.author.name != name:
                line.author.name, self.rewritten = name, True

    def follow_profile(self, identities: list[str], name: str, here: Collection[int]) -> None:
        """See `UpdateProfile`. The lines of someone who was deleted go with them."""
        own, state = identities[0], self.state
        theirs = {line for line in self.lines if line.author.identity in identities}
        for line in theirs:
            line.author.identity = own
        if name == FORMER_PLAYER:
            self._drop(theirs)
        for gone in {line.author.id for line in theirs}.difference(here):
            self.rename(gone, name)

        def merged(identity: str) -> str:
            return own if identity in identities else identity

        state.mutes = {merged(by): list(map(merged, muted)) for by, muted in state.mutes.items()}
        state.silenced = [(merged(identity), browser) for identity, browser in state.silenced]
        self._index_silenced()

    def _drop(self, unwanted: set[ChatLine]) -> None:
        def kept(lines: Iterable[ChatLine]) -> list[ChatLine]:
            return [line for line in lines if line not in unwanted]

        self.lines = deque(kept(self.lines), REPORTABLE_LINES)
        self.state.lines, self.unsent = kept(self.state.lines), kept(self.unsent)
        self.rewritten |= bool(unwanted)

    def _index_silenced(self) -> None:
        self._silenced = {key for each in self.state.silenced for key in each} - {""}
