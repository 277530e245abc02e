"""Who is in a lobby: players, bots and spectators, with their names and tokens.

Ids count up, and never pass to another person. No two participants have the same name. A token here
is the hash of the one that its tab holds.
"""

import random
import re
from collections import Counter
from collections.abc import Container
from itertools import count
from typing import Literal

import msgspec

from engine.generated_names import generate_name
from engine.names import FORMER_PLAYER, LOOKS, MAX_NAME_CHARACTERS, name_key
from engine.phrases import Phrase
from engine.refusals import Refusal

REMEMBERED_TOKENS = 500  # of those who went: enough to outlast any retried command

Presence = Literal["here", "briefly gone", "away", "leaving"]

# From any of these a member may also be removed, which is final: they have left, timed out, or been
# expelled by a kick or a ban.
TRANSITIONS: dict[tuple[Presence, Presence], str] = {
    ("here", "briefly gone"): "their socket is lost; they stand still, and nobody is told",
    ("briefly gone", "away"): "it lasts longer than a reload; the game and the others are told",
    ("briefly gone", "leaving"): "they leave, but the game keeps their piece for a while",
    ("away", "leaving"): "the same",
    ("briefly gone", "here"): "a socket has their token, or the same person joins",
    ("away", "here"): "the same",
    ("leaving", "here"): "the same person joins",
}


class Person(msgspec.Struct, frozen=True, array_like=True):
    """Someone who asks to join, as the gateway has identified them."""

    name: str
    identity: str = ""
    browser: str = ""
    address: str = ""
    look: int = 0
    account: bool = False
    staff: bool = False
    revision: int = 0  # the site's, when all this was true
    saved: dict[str, str] = {}  # by mode, as `engine.saved` describes
    language: str = ""


class Member(msgspec.Struct, array_like=True):
    id: int
    person: Person
    token: str
    name: str  # as shown, which may be numbered or generated
    look: int
    bot: bool = False
    watching: bool = False
    target: int | None = None  # whom a spectator follows
    away_since: int | None = None  # when they were last here
    active_at: int = 0
    warned: bool = False  # of being idle
    emoted_at: int | None = None
    presence: Presence = "here"
    missed_end_at: int = 0  # when the first match to end since they were last here did so
    reclaimed: bool = False  # a later join has taken the seat back
    last_act: int | None = None  # the id of their latest action that had one
    screen: bool = False  # a spectator who is a big screen
    team: int = 0
    last_team: int = 0  # also while they sit out, or play a game without teams
    picked: bool = False  # they or the host chose that team
    keeps_team: bool = False  # they picked it, or have been seated since someone else picked
    sits_out: bool = False  # a participant with no seat, who watches meanwhile
    has_moved: bool = False  # to or from a seat, unasked
    passes: bool = False  # they want no seat for now
    turn: int = 0  # see `line`

    def __post_init__(self) -> None:
        if self.away_since is not None and self.presence == "here":  # in a checkpoint of 0.1.0
            self.presence = "away"

    @property
    def is_away(self) -> bool:
        return self.presence in ("away", "leaving")

    @property
    def is_participant(self) -> bool:
        """Has a seat or sits out, and so has a name of their own."""
        return self.sits_out or not self.watching

    @property
    def yields_name(self) -> bool:
        return self.bot or self.presence == "leaving"


class RosterState(msgspec.Struct):
    next_id: int = 1
    members: dict[int, Member] = {}  # seats are in the order that they were taken
    gone: dict[str, tuple[str, str | Phrase]] = {}  # token → the refusal that it now gets
    generated_names: bool = False
    language: str = ""  # of generated names and word lists: that of the first person to come
    next_turn: int = 1
    team_count: int = 0  # of the last game that had teams


def free_name(wanted: str, taken: Container[str]) -> str:
    """Numbered, if its `name_key` is taken."""
    endings = (f" {number}" for number in count(2))
    name = wanted
    while name_key(name) in taken:
        ending = next(endings)
        name = wanted[: MAX_NAME_CHARACTERS - len(ending)].rstrip() + ending
    return name


class Roster:
    def __init__(self, state: RosterState, seed: int) -> None:
        self.state = state
        self.members = state.members
        self.players: dict[int, Member] = {}  # people with seats, so no bots
        self.spectators: dict[int, Member] = {}  # with those who sit out
        self.participants: dict[int, Member] = {}  # players, and those who sit out
        self.away: dict[int, Member] = {}  # all who are not here
        self.revision = 0  # goes up whenever someone comes, goes or changes their presence
        self.connected = 0  # players who are here
        self._seed = seed
        self._tokens: dict[str, Member] = {}
        self._names: dict[str, Member] = {}
        self._looks: Counter[int] = Counter()
        for member in self.members.values():
            self._index(member)

    @property
    def viewer_count(self) -> int:
        return len(self.players) + len(self.spectators) - len(self.away)

    def seated(self) -> list[Member]:
        """The players, in an order that a restore keeps."""
        return [each for each in self.people() if not each.watching]

    def people(self) -> list[Member]:
        return [member for member in self.members.values() if not member.bot]

    def screens(self) -> list[int]:
        return [each.id for each in self.spectators.values() if each.screen and not each.is_away]

    def member(self, token: str) -> Member:
        if (member := self.holder(token)) is None:
            raise Refusal("PLAYER_GONE")
        return member

    def holder(self, token: str) -> Member | None:
        """Who holds a token. One that was given up is refused, with the reason it went."""
        if token in self.state.gone:
            raise Refusal(*self.state.gone[token])
        return self._tokens.get(token)

    def check_name(self, person: Person) -> None:
        """Account holders cannot pick another name, so theirs is numbered instead of refused."""
        holder = self._names.get(name_key(person.name))
        if holder and not (holder.yields_name or person.account or self.state.generated_names):
            raise Refusal("USERNAME_TAKEN")

    def add(
        self, person: Person, token: str, earlier_id: int | None, *, watching: bool, sits_out: bool
    ) -> list[Member]:
        """Return the newcomer, then anyone who had to give up their name."""
        if not (self.state.language or self._tokens):
            self.state.language = person.language
            for bot in list(self.members.values()):
                self.rename(bot, bot.person)
        member = Member(earlier_id or self._take_id(), person, token, "", person.look)
        member.watching, member.sits_out = watching or sits_out, sits_out
        self.send_to_back(member)
        return self._place(member)

    def add_bot(self) -> Member:
        number = self._take_id()
        bot = Member(number, Person(""), "", "", number % LOOKS, bot=True)
        return self._place(bot)[0]

    def seat(
        self, spectator: Member, person: Person, earlier_id: int | None, *, sits_out: bool
    ) -> list[Member]:
        """Make them a participant."""
        self._unindex(spectator)
        del self.members[spectator.id]
        spectator.id = earlier_id or spectator.id
        spectator.person, spectator.target = person, None
        spectator.watching = spectator.sits_out = sits_out
        spectator.screen = False
        self.send_to_back(spectator)
        return self._place(spectator)

    def move(self, member: Member, *, sits_out: bool) -> None:
        """A participant, to or from a seat."""
        self._unindex(member)
        member.watching = member.sits_out = sits_out
        member.target, member.has_moved = None, True
        member.team, member.keeps_team = 0, member.picked
        self._index(member)

    def set_passing(self, member: Member, passes: bool) -> None:
        member.passes = passes
        self.revision += 1

    def send_to_back(self, member: Member) -> None:
        member.turn = self.state.next_turn
        self.state.next_turn += 1

    def rename(self, member: Member, person: Person) -> list[Member]:
        self._unindex(member)
        member.person = person
        return self._place(member)

    def rekey(self, member: Member, token: str, why: Refusal) -> None:
        """The old token is refused with `why` from now on."""
        del self._tokens[member.token]
        self._revoke(member.token, why)
        member.token = token
        self._tokens[token] = member

    def set_presence(self, member: Member, presence: Presence, now: int) -> None:
        assert (member.presence, presence) in TRANSITIONS
        member.presence = presence
        self.revision += 1
        if presence == "here":
            member.away_since, member.missed_end_at = None, 0
            del self.away[member.id]
            self.connected += not member.watching
        elif member.id not in self.away:
            member.away_since, self.away[member.id] = now, member
            self.connected -= not member.watching

    def remove(self, member: Member, why: Refusal | None = None) -> None:
        self._unindex(member)
        del self.members[member.id]
        if why is not None:
            self._revoke(member.token, why)

    def _revoke(self, token: str, why: Refusal) -> None:
        self.state.gone[token] = why.reason, why.phrase
        if len(self.state.gone) > REMEMBERED_TOKENS:
            del self.state.gone[next(iter(self.state.gone))]

    def unless_typed(self, player: int, name: str) -> str:
        """For someone who has gone. Once the host asks for generated names, no typed one shows."""
        if not self.state.generated_names:
            return name
        generated = self.generated_name(player)
        return (
            name
            if name == FORMER_PLAYER or re.fullmatch(rf"{generated}( \d+)?", name)
            else generated
        )

    def generated_name(self, player: int) -> str:
        return generate_name(random.Random(f"{self._seed} {player}"), self.state.language)

    def _take_id(self) -> int:
        self.state.next_id += 1
        return self.state.next_id - 1

    def _place(self, member: Member, *, displaced: bool = False) -> list[Member]:
        wanted = member.person.name
        if member.bot or self.state.generated_names:
            wanted = self.generated_name(member.id)
        if member.bot and name_key(wanted) in self._names:
            wanted = self.generated_name(-member.id)  # easier to tell apart than a numbered twin
        holder = self._names.get(name_key(wanted))
        outranks = member.is_participant and not (member.bot or displaced)
        if rival := holder if holder and holder.yields_name and outranks else None:
            self._unindex(rival)
        member.name = free_name(wanted, self._names) if member.is_participant else wanted
        member.look = self._free_look(member)
        self.members[member.id] = member
        self._index(member)
        return [member, *self._place(rival, displaced=True)] if rival else [member]

    def _free_look(self, member: Member) -> int:
        """An account holder chose theirs. Others get the least used, so a small lobby's differ."""
        if member.person.account:
            return member.person.look
        looks = ((member.look + offset) % LOOKS for offset in range(LOOKS))
        return min(looks, key=lambda look: self._looks[look])

    def _index(self, member: Member) -> None:
        self.revision += 1
        if member.is_participant:
            self._names[name_key(member.name)] = member
            self._looks[member.look] += 1
        if not member.bot:
            self._tokens[member.token] = member
            (self.spectators if member.watching else self.players)[member.id] = member
            if member.is_participant:
                self.participants[member.id] = member
        if member.away_since is not None:
            self.away[member.id] = member
        self.connected += self._is_connected(member)

    def _is_connected(self, member: Member) -> bool:
        return member.id in self.players and member.id not in self.away

    def _unindex(self, member: Member) -> None:
        self.revision += 1
        self.connected -= self._is_connected(member)
        if member.is_participant:
            del self._names[name_key(member.name)]
            self._looks[member.look] -= 1
        self._tokens.pop(member.token, None)
        for index in (self.players, self.spectators, self.participants, self.away):
            index.pop(member.id, None)
