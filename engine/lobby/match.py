"""One match: its game, the `GameContext` that the game calls, and the scorecards that come of it.

A match ends once. After that its game is only looked at.
"""

from collections.abc import Callable, Collection, Iterable

import msgspec
from msgspec.structs import asdict, replace

from engine.catalog import Catalog
from engine.content import Brought
from engine.game import Event, HeldFromChat, History, Score, Team
from engine.lobby.changes import PendingChanges
from engine.lobby.config import LobbyConfig, MatchConfig
from engine.lobby.outcome import Download, Ending, Result, Scorecard
from engine.lobby.roster import Member, Person, Roster
from engine.standings import rank

REMEMBERED_LEAVERS = 2500  # every leaver of the largest race; a match cannot grow without end


class Leaver(msgspec.Struct, array_like=True):
    """What a result needs to know about a player, kept once they have left the roster."""

    name: str
    identity: str
    bot: bool
    expelled: bool = False  # kicked or banned, and so placed last
    look: int | None = None


class MatchState(msgspec.Struct):
    number: int
    config: MatchConfig = msgspec.field(name="plan")
    seated: int  # when it was made, which may have widened its settings
    started: bool = False
    ended: bool = False
    steps: int = 0  # since the start
    players: dict[int, None] = {}  # people whom the game has; an ordered set
    leavers: dict[int, Leaver] = {}
    lives: list[Result] = []  # recorded, and not yet handed over
    past_lives: dict[int, Score] = {}  # summed by player, where a life is no result of its own
    replay_bytes: int = msgspec.field(default=0, name="taped")
    replay_dropped: bool = False
    loose_names: set[int] = set()  # `Game.loose_names`, since a restored game may not know them all
    sat_out: list[int] = []  # who was in the line as it started, and is owed points for that
    game: bytes | None = None  # in a checkpoint only


class Match:
    def __init__(
        self,
        state: MatchState,
        lobby: LobbyConfig,
        catalog: Catalog,
        roster: Roster,
        changes: PendingChanges,
        history: History,
        brought: Brought | None,
        check_text: Callable[[str], None],
        steps: Callable[[], int],
    ) -> None:
        self.state = state
        self.mode = catalog.mode(state.config.mode)
        self.settings = state.config.settings(catalog, state.seated)
        self.min_people = self.mode.min_people(self.settings)
        self.team_count = self.mode.team_count(self.settings)
        content = self.mode.content
        fits = content and brought and content.supply(self.settings, brought.items)
        self.brought = brought if fits else None
        self.key = lobby.derive(f"key {state.number}").hex()
        self.seed = lobby.seed(str(state.number))
        self.public = lobby.public
        self.endless = lobby.public and not self.mode.ends
        self.per_life = self.endless and self.mode.per_life
        self.check_text = check_text
        self.steps = steps
        self._lobby = lobby.id
        self._roster = roster
        self._changes = changes
        self._roles: tuple[int | None, list[int], bool] | None = None  # as the game last heard
        self._tell_language()
        saved, state.game = state.game, None
        self.history = history
        self.game = self.mode.create(self, self.settings, saved)
        self.history = History()  # a whole log is large
        for member in roster.people():
            if member.id not in state.players:
                self.enter(member)
        changes.request_keyframes()

    def _tell_language(self) -> None:
        if self.mode.content:
            self.mode.content.set_language(self.settings, self._roster.state.language)

    def rules(self) -> Event:
        return self.game.rules() | {
            "stepRate": self.game.step_rate,
            "snapshotRate": self.game.snapshot_rate,
            "maxPlayers": self.settings.max_players,
        }

    def has(self, member: int) -> bool:
        return member in self.state.players and not self.state.ended

    def hears(self, member: Member) -> bool:
        """Whether this member's input counts."""
        if member.id in self.state.players:
            return not self.state.ended
        has_role = member.screen or (self._roles is not None and member.id == self._roles[0])
        return has_role and self.game.hears_screens and not self.state.ended

    def held_from_chat(self) -> HeldFromChat | None:
        return None if self.state.ended else self.game.held_from_chat

    def holds_chat_of(self, member: Member) -> bool:
        held = self.held_from_chat()
        return held is not None and held.includes(member.id if self.has(member.id) else None)

    def leaver_id(self, person: Person) -> int | None:
        """The id under which someone left this match. Coming back under it keeps them one row."""
        leavers = self.state.leavers.items() if self.under_way else ()
        return next((n for n, it in leavers if it.identity == person.identity and not it.bot), None)

    def enter(self, member: Member) -> None:
        """Someone who takes a seat on the results screen watches until the next match."""
        if member.watching or self.state.ended:
            self.game.watch(member.id, member.target)
            return
        self.state.players[member.id] = None
        self.state.leavers.pop(member.id, None)
        self.game.join(member.id)
        if member.is_away:
            self.game.set_away(member.id, True)

    def exit(self, member: Member, *, expelled: bool = False) -> None:
        if member.id not in self.state.players:
            self.game.unwatch(member.id)
            return
        self.game.leave(member.id)
        del self.state.players[member.id]
        self._remember_leaver(member, expelled=expelled)

    def set_away(self, member: Member, away: bool) -> None:
        if member.id in self.state.players:
            self.game.set_away(member.id, away)

    def set_host(self, host: int | None) -> None:
        """Also when a big screen may have come or gone, or the host to or from a seat."""
        screens = self._roster.screens()
        if (roles := (host, screens, host in self.state.players)) != self._roles:
            self._roles = roles
            self.game.set_roles(host, screens)

    def start(self) -> None:
        self.state.started = True
        self._tell_language()  # a lobby's first match is made before anyone has come
        self.game.start()
        self._changes.request_keyframes()

    def step(self) -> None:
        if not self.state.ended:
            self.state.steps += self.state.started
            self.game.step()

    @property
    def under_way(self) -> bool:
        return self.state.started and not self.state.ended

    def take_lives(self) -> list[Scorecard]:
        lives, self.state.lives = self.state.lives, []
        return [self._scorecard("playing", lives)] if lives else []

    def scorecard(self, ending: Ending) -> Scorecard:
        """The outcome, if the match ended now."""
        if self.per_life:
            return self._scorecard(ending, self._results(self.game.scores()))
        scores, teams = self._standings()
        if ending != "finished":
            scores = [replace(each, won=False) for each in scores]
            teams = [replace(each, won=False) for each in teams]
        return self._scorecard(ending, self._results(scores), teams)

    def download(self, host: str) -> Download | None:
        """It follows the replay's rules for names, and so goes if that had to."""
        rows = None if self.state.replay_dropped else self.game.download()
        return Download(host, rows, sorted(self.loose_names())) if rows else None

    def expelled(self) -> set[int]:
        return {player for player, it in self.state.leavers.items() if it.expelled}

    def loose_names(self) -> set[int]:
        self.state.loose_names.update(self.game.loose_names())
        return self.state.loose_names

    def checkpoint(self) -> MatchState:
        return replace(self.state, loose_names=self.loose_names(), game=self.game.checkpoint())

    def discard(self) -> None:
        """Free the game now: it is large but few objects, so the cycle collector would wait."""
        del self.game

    # `GameContext`, which the game calls.

    def player(self, player: int) -> Member:
        return self._roster.members[player]

    def saved(self, player: int) -> str:
        return self.player(player).person.saved.get(self.mode.name, "")

    def set_team(self, player: int, team: int) -> None:
        if (member := self.player(player)).team != team:
            member.team = member.last_team = team
            self._changes.members_changed(member)

    def add_bot(self) -> int:
        bot = self._roster.add_bot()
        self._changes.members_changed(bot)
        return bot.id

    def remove_bot(self, player: int) -> None:
        bot = self._roster.members[player]
        self.state.past_lives.pop(player, None)
        self._remember_leaver(bot)
        self._roster.remove(bot)
        self._changes.member_gone(bot, "left")

    def emit(self, event: Event, to: Collection[int] | None = None) -> None:
        self._changes.emit(event, to)

    def record(self, score: Score) -> None:
        if not self.under_way:
            return
        if not self.per_life:
            past = self.state.past_lives
            past[score.player] = _with_past(replace(score, score=0), past.get(score.player))
        elif not self.player(score.player).bot:
            self.state.lives += self._results([score])

    def refresh(self, viewers: Collection[int] | None = None) -> None:
        self._changes.request_keyframes(viewers)

    def _remember_leaver(self, member: Member, *, expelled: bool = False) -> None:
        state = self.state
        if not self.under_way or self.per_life:  # their last life is already recorded
            return
        state.leavers[member.id] = _as_leaver(member, expelled=expelled)
        if len(state.leavers) > 2 * REMEMBERED_LEAVERS:
            best = [it.player for it in self._standings()[0] if it.player in state.leavers]
            for forgotten in state.leavers.keys() - best[:REMEMBERED_LEAVERS]:
                del state.leavers[forgotten]
                state.past_lives.pop(forgotten, None)

    def _standings(self) -> tuple[list[Score], list[Team]]:
        """One score for each player, however many lives they had."""
        past = dict(self.state.past_lives)
        scores = [_with_past(each, past.pop(each.player, None)) for each in self.game.scores()]
        return rank([*scores, *past.values()], self.game.teams(), self.expelled())

    def _results(self, scores: Iterable[Score]) -> list[Result]:
        results = []
        for score in scores:
            member = self._roster.members.get(score.player)
            if who := _as_leaver(member) if member else self.state.leavers.get(score.player):
                result = Result(**asdict(score), name=who.name, identity=who.identity, bot=who.bot)
                if not (member or who.bot):
                    result.name = self._roster.unless_typed(score.player, who.name)
                # Otherwise joining a team and leaving at once would win half of all matches.
                deserted = self.public and score.team and member is None
                result.left, result.look = member is None, who.look
                result.won = score.won and not deserted
                results.append(result)
        return results

    def _scorecard(
        self, ending: Ending, results: list[Result], teams: Iterable[Team] = ()
    ) -> Scorecard:
        return Scorecard(
            key=self.key,
            lobby=self._lobby,
            match=self.state.number,
            mode=self.mode.name,
            public=self.public,
            ranked=self.public and self.state.config.ranked,
            per_life=self.per_life,
            endless=self.endless,
            rated=self.mode.rated,
            outcome=ending,
            seconds=self.state.steps / self.game.step_rate,
            results=results,
            teams=list(teams),
        )


def _with_past(score: Score, past: Score | None) -> Score:
    """The latest life's score and team, with what adds up over all of them."""
    if past is None:
        return replace(score, life=0)
    return replace(
        score,
        life=0,
        peak=max(score.peak or 0, past.peak or 0),
        orbs=score.orbs + past.orbs,
        kills=score.kills + past.kills,
        deaths=score.deaths + past.deaths,
        seconds=score.seconds + past.seconds,
    )


def _as_leaver(member: Member, *, expelled: bool = False) -> Leaver:
    return Leaver(member.name, member.person.identity, member.bot, expelled, member.look)
