"""The only way to a lobby's state: commands, steering and steps go in, and `Output` comes out."""

import copy
from collections.abc import Callable

import msgspec

from engine.catalog import Catalog
from engine.content import Brought
from engine.game import Dump, History, LogChunk
from engine.lobby import playlist, salvage, sleeping, voting
from engine.lobby.commands import SITE, Command
from engine.lobby.config import LobbyConfig, MatchConfig
from engine.lobby.core import LobbyCore, LobbyState, Phase
from engine.lobby.match import MatchState
from engine.lobby.outcome import Scorecard
from engine.lobby.output import Output, SavedRequest
from engine.lobby.roster import Person, RosterState
from engine.lobby.timeouts import Timeouts
from engine.lobby.updates import Updates
from engine.refusals import Refusal

LOBBY_LOAD = 2  # an empty lobby's ticks and checkpoints cost about as much as this many players


class Summary(msgspec.Struct, frozen=True):
    """A lobby as the directory lists it."""

    mode: str
    preset: str
    revision: int
    phase: Phase
    max_players: int
    players: int
    connected: int
    load: int
    absent: str  # the identities of those who could come back to a seat, between spaces


class Lobby:
    def __init__(
        self, state: LobbyState, now: int, catalog: Catalog, history: History, brought: bytes = b""
    ) -> None:
        sets = msgspec.msgpack.decode(brought, type=dict[str, Brought]) if brought else {}
        self._core = LobbyCore(state, now, catalog, history, sets, self._on_finished)
        self._updates = Updates(self._core)
        self._timeouts = Timeouts(self._core)

    @classmethod
    def open(cls, config: LobbyConfig, match: MatchConfig, catalog: Catalog) -> "Lobby":
        first = MatchState(1, match, seated=0)
        state = LobbyState(config=config, next_match=match, roster=RosterState(), match=first)
        return cls(state, 0, catalog, History())

    @classmethod
    def restore(
        cls,
        checkpoint: bytes,
        now: int,
        catalog: Catalog,
        history: History | None = None,
        brought: bytes = b"",
    ) -> "Lobby":
        """`brought` is the last that an `Output` had."""
        state = msgspec.msgpack.decode(checkpoint, type=LobbyState)
        return cls(state, now, catalog, history or History(), brought)

    @classmethod
    def salvage(
        cls,
        checkpoint: bytes,
        now: int,
        catalog: Catalog,
        fallback: list[Scorecard],
        brought: bytes = b"",
    ) -> "Lobby":
        """Restore all but the match, which is stored as the `fallback` that was saved with it."""
        state = msgspec.msgpack.decode(checkpoint, type=LobbyState)
        ends = [salvage.replay_end(each, state.match.loose_names) for each in fallback]
        salvage.drop_match(state, now, fallback)
        try:
            lobby = cls(copy.deepcopy(state), now, catalog, History(), brought)
        except Exception:
            if not salvage.drop_game(state, catalog):
                raise
            lobby = cls(state, now, catalog, History(), brought)
        lobby._core.output = Output(scorecards=[*fallback], replay_chunks=ends, save_soon=True)
        return lobby

    def check_texts_with(self, check: Callable[[str], None]) -> None:
        """It raises `Refusal` for typed text that the site forbids. No checkpoint holds it."""
        self._core.check_text = check

    def apply(self, actor: str, command: Command) -> Output:
        """The actor is the hash of a member's token, or `commands.SITE`. May raise `Refusal`."""
        if self.closed:
            raise Refusal("GAME_NOT_ACTIVE")
        if actor != SITE:
            self._core.stirred_at = self._core.now
        answer = command.run(self._core, actor)
        output = self.take_output()
        output.answer = answer
        output.save_soon |= command.saved_soon
        return output

    def steer(self, member: int, data: bytes) -> None:
        core = self._core
        sender = core.roster.members[member]
        sender.active_at = core.stirred_at = core.now
        if (match := core.match).hears(sender):
            match.game.steer(member, data)

    def advance(self, steps: int) -> None:
        """The first half of `step`, for a caller that times it. Follow it with `step(0)`."""
        core = self._core
        if core.asleep:
            sleeping.wake(core)
        for _ in range(steps):
            if core.state.phase != "ABANDONED":
                core.step()
                self._timeouts.enforce()
                if core.state.phase == "WAITING":
                    voting.close_if_due(core)

    def skip(self, steps: int) -> None:
        """In place of `advance`, if it `may_sleep`: time passes, and the game stands still."""
        self._core.skip(steps)

    def doze(self) -> Output:
        """Now and then, while steps are skipped: do what has fallen due, and take a snapshot."""
        core = self._core
        before = sleeping.fingerprint(core)
        if not core.asleep:
            sleeping.fall_asleep(core)
        core.advance()
        self._timeouts.enforce(all_of_them=True)
        uneventful = sleeping.fingerprint(core) == before
        is_unseen = uneventful and not core.roster.viewer_count
        output = self.take_output() if is_unseen else self.step(0)
        output.uneventful = uneventful
        return output

    def step(self, steps: int = 1) -> Output:
        """Advance, and then take one snapshot."""
        core = self._core
        if steps:
            self.advance(steps)
        taken = core.output.snapshots  # if the match has just finished
        if core.state.phase != "ABANDONED" and not (taken and taken[-1].step == core.steps):
            taken.append(self._updates.snapshot())
        return self.take_output()

    def abort(self, why: Refusal, fallback: list[Scorecard]) -> Output:
        """Close after an exception. `fallback` is stored if the game cannot give its scores."""
        try:
            self._core.close(why)
        except BaseException:  # the game may exit, or be stopped
            self._core.output.scorecards += [*self._core.match.take_lives(), *fallback]
            self._core.state.phase = "ABANDONED"
        return self.take_output()

    def discard(self) -> None:
        """Free the game's memory. The lobby cannot be used afterwards."""
        self._core.match.discard()

    def checkpoint(self) -> bytes:
        """Everything but `now`, so that a lobby in which nothing happens gives the same bytes."""
        state = msgspec.structs.replace(self._core.state, match=self._core.match.checkpoint())
        return msgspec.msgpack.encode(state)

    def fingerprint(self) -> bytes | None:
        """If there is one, it changes when the checkpoint does, unless only time has passed."""
        if (game := self._core.match.game.fingerprint()) is None:
            return None
        match = msgspec.structs.replace(self._core.state.match, steps=0, game=game)
        return msgspec.msgpack.encode(msgspec.structs.replace(self._core.state, match=match))

    def take_log(self) -> LogChunk | None:
        """Store it with the next checkpoint, which leaves it out."""
        return self._core.match.game.take_log()

    def take_released_files(self) -> list[str]:
        """The keys of the pictures to delete along with the next checkpoint."""
        core = self._core
        released = core.files.difference(core.match.game.kept_files())
        core.files -= released
        return list(released)

    def dump(self) -> Dump:
        """Only straight after `take_log`, and if `may_dump`. Raising does the lobby no harm."""
        return self._core.match.game.dump()

    def fallback(self) -> list[Scorecard]:
        """What to store if the match under way can go no further."""
        return [self._core.match.scorecard("closed")] if self.match_key else []

    def saved_request(self) -> SavedRequest | None:
        """Answer it with `UpdateSaved`, once every scorecard so far has been stored."""
        core = self._core
        if core.state.starts_at is None or not self.authored:
            return None
        identities = [each.person.identity for each in core.roster.players.values()]
        return SavedRequest(core.state.match.number, core.match.mode.name, identities)

    def people(self) -> dict[int, tuple[Person, bool]]:
        """By member id: who, and whether they only watch."""
        return {
            each.id: (each.person, not each.is_participant) for each in self._core.roster.people()
        }

    def identities(self) -> set[str]:
        """Of everyone whom it names, including those who have gone."""
        core = self._core
        people = (each.person for each in core.roster.people())
        results = core.state.results[1] if core.state.results else []
        named = {each.identity for group in (people, core.records(), results) for each in group}
        return named | core.chat.identities()

    def summary(self) -> Summary:
        core, config = self._core, self._core.match.state.config
        return Summary(
            mode=config.mode,
            preset=config.preset,
            revision=config.revision,
            phase=core.phase,
            max_players=core.match.settings.max_players,
            players=len(core.roster.players),
            connected=core.roster.connected,
            load=self.load,
            absent=" ".join(
                each.person.identity
                for each in core.roster.away.values()
                if each.presence != "leaving" and (each.is_participant or each is core.owner)
            ),
        )

    @property
    def now(self) -> int:
        return self._core.now

    @property
    def closed(self) -> bool:
        return self._core.state.phase == "ABANDONED"

    @property
    def may_sleep(self) -> bool:
        return sleeping.may_sleep(self._core)

    @property
    def authored(self) -> bool:
        return self._core.match.mode.authored

    @property
    def rates(self) -> tuple[int, int]:
        """Steps and snapshots a second."""
        game = self._core.match.game
        return game.step_rate, game.snapshot_rate

    @property
    def match_key(self) -> str | None:
        """Of the match that is under way."""
        return self._core.match.key if self._core.match.under_way else None

    @property
    def history_key(self) -> str:
        """Of the match that a checkpoint would hold, whatever its phase."""
        return self._core.match.key

    @property
    def keeps_log(self) -> bool:
        return self._core.match.mode.slow_restore

    @property
    def may_dump(self) -> bool:
        return self._core.match.game.may_dump

    @property
    def load(self) -> int:
        """Someone who is away counts a quarter, so joining and dropping cannot fill a worker.

        So does a whole lobby while it sleeps.
        """
        roster = self._core.roster
        load = LOBBY_LOAD + len(roster.members) - len(roster.away) * 3 // 4
        return max(load // 4, 1) if self._core.asleep else load

    def _on_finished(self) -> None:
        playlist.count_match(self._core)
        # This completes the replay before anything can follow.
        self._core.output.snapshots.append(self._updates.snapshot())

    def take_output(self) -> Output:
        """Other calls return it. Only `salvage` leaves some to be taken."""
        core = self._core
        output, core.output = core.output, Output()
        if core.match.state.lives:
            output.scorecards += core.match.take_lives()
        return output
