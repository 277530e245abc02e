"""The arena's three modes. Importing this loads neither NumPy nor Numba."""

from functools import partial
from importlib import import_module

from engine.arena.settings import ArenaSettings, SplitSettings, TeamSettings, WorldSpec
from engine.arena.view import ArenaView
from engine.game import Game, GameContext, Mode

PLAYLIST_SECONDS = 180  # long enough to grow, and short enough for those who wait


def _create(context: GameContext, settings: ArenaSettings, saved: bytes | None) -> Game:
    from engine.arena.game import Arena

    return Arena(context, settings, saved)


def _warm() -> None:
    import_module("engine.arena.game")


_arena = partial(
    Mode,
    renderer="arena",
    create=_create,
    view=lambda _rules: ArenaView(),
    ends=False,
    team_count=lambda settings: WorldSpec.of(settings).teams,
    ending=lambda settings: {} if settings.time_limit else {"timeLimit": PLAYLIST_SECONDS},
    has_replay=False,
    rated=False,
    per_life=True,
    counts=("best", "kills"),
    warm=_warm,
)

MODES: tuple[Mode, ...] = (
    _arena(
        name="arena",
        title="Arena",
        blurb="Eat orbs to grow, then eat everyone smaller than you.",
        how_to_play="Steer with the mouse, the keys or a finger. Swallow orbs and smaller players, "
        "and keep away from larger ones.",
        settings=ArenaSettings,
        presets={"Arena at 60 Hz": {"snapshotRate": 60}},
    ),
    _arena(
        name="arena-split",
        title="Split arena",
        blurb="Split to pounce, eject to feed, and keep clear of the viruses.",
        how_to_play="Grow as in the arena. Split to leap at your prey, and eject mass to feed a "
        "friend or a virus. A virus bursts a cell that is larger than it.",
        settings=SplitSettings,
    ),
    _arena(
        name="arena-teams",
        title="Team arena",
        blurb="Three teams. Feed your friends and outweigh the rest.",
        how_to_play="Split and eject as in the split arena, but teammates cannot eat each other. "
        "The team with the most mass leads.",
        settings=TeamSettings,
    ),
)
