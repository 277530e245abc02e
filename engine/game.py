"""The one interface between a lobby and a game.

A `Game` is one match. Its lobby makes it while players wait, so that they can move about, calls
`start` once, and replaces it for the next match. Nothing here waits, reads a clock or draws
unseeded randomness: the same calls in the same order give the same match.

A *viewer* is anyone who gets frames. A player views under their player id, and a spectator under
an id that no player has. An id never passes to another person, and fits 32 bits.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import msgspec

from engine.content import Content
from engine.leaderboards import Leaderboard
from engine.refusals import Refusal
from engine.saved import SavedChange
from engine.settings import Settings, Value

Event = dict[str, Any]  # a JSON object with a `type`, sent as a text frame
Frame = tuple[bytes, Sequence[int] | None]  # a payload and its viewers; None is all of them

MAX_STEERING_BYTES = 64
RECORDER = 0  # the viewer id of the replay, whose frames and events must hold no name
SPECTATORS = -1


class OwnFrames(msgspec.Struct):
    """Frames, most of them for one viewer each. In this form those are routed with no loop."""

    viewers: Sequence[int]
    payloads: Sequence[bytes]  # one for each of them
    shared: Sequence[Frame]

    def __iter__(self) -> Iterator[Frame]:
        yield from zip(self.payloads, zip(self.viewers), strict=True)
        yield from self.shared

    def __len__(self) -> int:
        return len(self.payloads) + len(self.shared)


def frames_for(viewer: int, frames: Sequence[Frame] | OwnFrames) -> list[bytes]:
    found = []
    if isinstance(frames, OwnFrames):
        if viewer in frames.viewers:
            found.append(frames.payloads[frames.viewers.index(viewer)])
        frames = frames.shared
    for payload, viewers in frames:
        if viewers is None or viewer in viewers:
            found.append(payload)
    return found


class Score(msgspec.Struct, kw_only=True):
    """How one player did in one match, or in one life. `engine.standings` ranks a match."""

    player: int
    score: int
    team: int = 0  # a `Team.id`, in a game that has teams
    peak: int | None = None  # the highest that the score was, in a game where it rises and falls
    place: int = 0  # a game sets it only for a life: the best rank that it reached
    won: bool = False
    life: int = 0  # with the player, unique in the match; 0 is the whole match
    orbs: int = 0
    kills: int = 0
    deaths: int = 0
    seconds: float = 0.0
    board_values: dict[str, int] = {}  # in hundredths, by `Leaderboard.id`
    saved: SavedChange | None = None


class Team(msgspec.Struct, kw_only=True):
    """One side in a match. As with a `Score`, `engine.standings` sets `place` and `won`."""

    id: int  # from 1
    name: str
    look: int
    score: int
    place: int = 0
    won: bool = False


class SentFile(msgspec.Struct, array_like=True):
    node: int  # that it was sent to
    name: str  # untrusted
    data: bytes
    key: str = ""  # a picture's, under which the site has stored it


class Picture(NamedTuple):
    """One that a player made, as a viewer sees it now."""

    kind: Literal["drawing", "photo"]
    maker: int
    data: bytes  # ink, or a JPEG
    key: str  # the same for as long as a drawing is only added to


class HeldFromChat(NamedTuple):
    """Who may not write: everyone or nobody, with some exceptions."""

    everyone: bool = False
    but: frozenset[int] = frozenset()  # players, and `SPECTATORS` for all who are not playing

    def includes(self, player: int | None) -> bool:
        return self.everyone != ((player or SPECTATORS) in self.but)


class LogChunk(NamedTuple):
    """The next part of a log that a game keeps beside its checkpoints."""

    number: int  # from 0, in each match
    data: bytes


class Dump(NamedTuple):
    """All of a game's state, which spares a restore the log before it."""

    chunks: int  # how many of the log came before
    data: bytes


class History(NamedTuple):
    """What was stored beside a checkpoint: a dump and the log since, or else the whole log."""

    dump: bytes | None = None
    log: Sequence[bytes] = ()


class PlayerInfo(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def look(self) -> int: ...

    @property
    def bot(self) -> bool: ...

    @property
    def team(self) -> int:
        """A `Team.id`, or 0. The lobby may change it until the start, and the game follows."""

    @property
    def keeps_team(self) -> bool:
        """Whether the lobby's people have arranged it so, in which case no game may move them."""


class GameContext(Protocol):
    """What a game may ask of its lobby."""

    @property
    def seed(self) -> int:
        """A secret 63-bit number, different for each match."""

    @property
    def public(self) -> bool: ...

    @property
    def history(self) -> History:
        """Only while the game is being restored."""

    def steps(self) -> int:
        """The lobby's step count, which the latest frame carried."""

    def player(self, player: int) -> PlayerInfo: ...

    def check_text(self, text: str) -> None:
        """Raise `Refusal` if it has a blocked word. The list changes, so never ask in a restore."""

    def saved(self, player: int) -> str:
        """What a player has saved in this game, as `engine.saved` describes."""

    def set_team(self, player: int, team: int) -> None: ...

    def add_bot(self) -> int:
        """Put a named bot on the roster and return its id. `Game.join` is not called for it."""

    def remove_bot(self, player: int) -> None: ...

    def emit(self, event: Event, to: Collection[int] | None = None) -> None:
        """Send an event just ahead of the next frame, to some viewers or to all."""

    def record(self, score: Score) -> None:
        """Count a life that has ended, for a player who is still on the roster."""

    def refresh(self, viewers: Collection[int] | None = None) -> None:
        """Have the next frame be a keyframe, for some viewers or for all."""


class Game(ABC):
    step_rate: int  # steps a second
    snapshot_rate: int  # calls of `frames` a second, at most `step_rate` and at most 60
    over = False  # a game sets this once it is played out; the lobby then reads `scores`
    hears_screens = False  # whether `act` and `steer` also get big screens' and a seatless host's
    may_dump = False  # when this turns False, the stored dump is deleted
    held_from_chat = HeldFromChat()

    @property
    def at_rest(self) -> bool:
        """Whether steps would change nothing until someone acts. Only asked before the start."""
        return False

    @abstractmethod
    def rules(self) -> dict[str, Any]:
        """The sizes and speeds that a client needs, as JSON. They hold for the whole match."""

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def join(self, player: int) -> None:
        """Add a person, before or during the match.

        Someone who left this match may come back under the same id, and then keeps their score.
        """

    @abstractmethod
    def leave(self, player: int) -> None:
        """Remove a person for good. They are on the roster until this returns."""

    def can_leave(self, player: int) -> bool:
        """False while leaving would be an escape. The lobby then keeps them, away, for a while."""
        return True

    @abstractmethod
    def set_away(self, player: int, away: bool) -> None:
        """Either way the player stops, as when a socket drops. Frames may skip them while away."""

    @abstractmethod
    def steer(self, player: int, data: bytes) -> None:
        """Set a player's steering. It is untrusted, and may repeat or be superseded."""

    def act(self, player: int, action: Mapping[str, Any]) -> None:  # noqa: B027
        """Take one untrusted JSON action, such as a click. May raise `Refusal`."""

    def take_file(self, player: int, file: SentFile) -> None:
        """May raise `Refusal`."""
        raise Refusal("GAME_NOT_ACTIVE", "The game is not taking a file from you now.")

    def kept_files(self) -> Collection[str]:
        """The keys of the pictures that it may still show. The site deletes the others."""
        return ()

    def picture(self, viewer: int, node: int) -> Picture | None:
        """For a report. None unless that viewer sees it, and a player made it."""
        return None

    def read_chat(self, player: int, text: str, to_team: bool) -> bool:
        """Whether a player's line may go on to its readers."""
        return True

    def watch(self, viewer: int, target: int | None) -> None:  # noqa: B027
        """Add a spectator, or change whom they follow. None, or someone gone, is the leader."""

    def unwatch(self, viewer: int) -> None: ...  # noqa: B027

    def set_roles(self, host: int | None, screens: Collection[int]) -> None:  # noqa: B027
        """Who hosts, with a seat or without, and which spectators are big screens that are open.

        It is called before the next step or frame whenever either changes, and after a restore.
        """

    def retract_name(self, player: int, name: str) -> bool:
        """Keep no name but this for a player or leaver. True if another may be in past frames."""
        return False

    def loose_names(self) -> Collection[int]:
        """The players whose names may have reached the recorder as words, and not as references."""
        return ()

    @abstractmethod
    def step(self) -> None:
        """Advance by one step. Called while players wait and play, and not after the match."""

    @abstractmethod
    def frames(self) -> Sequence[Frame] | OwnFrames:
        """What changed since the last call. Each viewer is in one frame, or in none."""

    @abstractmethod
    def keyframe(self, viewer: int) -> bytes:
        """All that the viewer can see, sent in place of their part of the latest `frames`.

        It is asked for straight after `frames`. The viewer's next frame builds on it, and nobody
        else's frames change.
        """

    def recap(self, viewer: int) -> Sequence[Event]:
        """Events that go with a keyframe, to rebuild lasting facts that it does not hold."""
        return ()

    @abstractmethod
    def scores(self) -> list[Score]:
        """The scores if the match ended now, without what was `record`ed.

        The lobby ranks them, and lists equals in the order that they have here.
        """

    def teams(self) -> Sequence[Team]:
        """The sides and their totals now. If there are any, every score names one of them."""
        return ()

    def download(self) -> bytes | None:
        """Once it has ended, a table for the host: rows of cells as msgpack, which hold no name."""
        return None

    @abstractmethod
    def checkpoint(self) -> bytes:
        """Versioned plain data from which `Mode.create` goes on exactly. Never pickle.

        It need not hold spectators or what viewers have seen: after a restore the lobby calls
        `watch` again, and every viewer gets a keyframe. Nor need it hold what `take_log` gave out.
        """

    def fingerprint(self) -> bytes | None:
        """For a game whose checkpoints differ when only time has passed: something that does not.

        While it stays the same, nothing is saved.
        """
        return None

    def take_log(self) -> LogChunk | None:
        """What would make checkpoints grow with the match's age. It comes back as `History`."""
        return None

    def dump(self) -> Dump:
        """Asked for straight after `take_log`, if `may_dump`. Raising does the game no harm."""
        raise NotImplementedError


class View(Protocol):
    """A client's copy of the world: the Python twin of the browser's decoder."""

    def apply(self, payload: bytes, keyframe: bool) -> None: ...

    def hear(self, event: Event) -> None:
        """Take any text frame from the server. A view ignores most of them."""

    def steering(self, x: float, y: float) -> bytes:
        """The input that heads in a direction, whose length is at most 1."""


NameFiller = Callable[[Mapping[str, Any], Callable[[int], str]], Callable[[bytes], bytes]]


@dataclass(frozen=True, kw_only=True)
class Mode:
    """A game as the catalog lists it. Making one imports nothing heavy."""

    name: str
    title: str
    blurb: str
    renderer: str  # the browser loads static/games/<renderer>/index.js
    settings: type[Settings]
    # Makes a match: a new one, or the one in a checkpoint. Raises if that cannot be restored.
    create: Callable[[GameContext, Any, bytes | None], Game]
    view: Callable[[Mapping[str, Any]], View]  # from the match's rules
    ends: bool = True  # if not, a public match starts at once and goes on for as long as its lobby
    # These three are asked of a match's settings, before there is a match.
    min_people: Callable[[Any], int] = lambda settings: 1
    team_count: Callable[[Any], int] = lambda settings: 0
    ending: Callable[[Any], Mapping[str, Value]] = lambda settings: {}  # to add, for it to end
    has_replay: bool = True
    rated: bool = True
    per_life: bool = False  # in a match that has no end, each life is a result of its own
    counts: tuple[str, ...] = ("wins", "orbs")  # the totals that its leaderboards rank by
    leaderboards: tuple[Leaderboard, ...] = ()  # its own, beside those
    min_players: int = 1  # people, as opposed to bots
    usual_minutes: int | None = None  # that a match takes
    how_to_play: str = ""
    locale_folder: str = ""  # of its own catalogues; the site's has the texts of a mode without
    author: str = ""
    cover: str = ""  # a picture's address; if empty, its renderer's cover.svg has it
    # Restoring plays some of the match again, so a worker does it off its event loop.
    slow_restore: bool = False
    # It runs code that is not ours, so a worker measures what it costs.
    authored: bool = False
    # Its author is working on it, so it replaces an older version even in the middle of a match.
    draft: bool = False
    # Loads and compiles what `create` needs, before a worker takes lobbies.
    warm: Callable[[], None] = lambda: None
    # For a game that draws names. Given a match's rules and each player's name, it makes the
    # function that puts names in place of the references in one of the recorder's frames.
    name_filler: NameFiller | None = None
    content: Content | None = None  # what a host may bring
    # Presets to ship beside the default one, by title.
    presets: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
