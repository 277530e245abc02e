"""Ranks, the top ten, the kill feed and the score of a life."""

import numpy as np
from msgspec.structs import replace

from engine.arena.kernels.world import Row, Rows, World
from engine.arena.settings import STEP_RATE
from engine.game import Score, Team
from engine.phrases import translatable

RANKED_EVERY = STEP_RATE // 2  # steps
TOP = 10
TEAMS = (  # each one's name and look
    (translatable("Sky"), 0),
    (translatable("Orange"), 1),
    (translatable("Pink"), 3),
    (translatable("White"), 7),
)
KILLS_SHOWN = 3  # at a time, the largest: a feed any faster could not be read


def by_mass(seats: Rows) -> Rows:
    """The living, heaviest first."""
    order = np.argsort(-seats["mass"], kind="stable")
    return order[: np.count_nonzero(seats["mass"])]


def rank(seats: Rows) -> Rows:
    """Give each of the living their rank, which equals share, and return them in that order."""
    order = by_mass(seats)
    lightness, best = -seats["mass"][order], seats["best_rank"][order]
    seats["rank"][order] = np.searchsorted(lightness, lightness) + 1
    # For a best rank, equals all count as the last of them, or everyone would start first.
    ranks = np.searchsorted(lightness, lightness, side="right")
    seats["best_rank"][order] = np.where((best == 0) | (ranks < best), ranks, best)
    return order


def team_masses(seats: Rows, teams: int) -> list[int]:
    if not teams:
        return []
    return [int(mass) for mass in np.bincount(seats["team"], seats["mass"], teams + 1)[1:]]


def teams_of(seats: Rows, teams: int) -> list[Team]:
    sides = enumerate(zip(TEAMS, team_masses(seats, teams), strict=False), 1)
    return [Team(id=n, name=name, look=look, score=mass) for n, ((name, look), mass) in sides]


def board(seats: Rows, order: Rows, teams: int, seconds_left: int) -> list[int]:
    """The numbers of a snapshot's board."""
    top = order[:TOP]
    rows = zip(*(seats[field][top].tolist() for field in ("player", "mass", "team")), strict=True)
    listed = [number for row in rows for number in row]
    return [len(order), seconds_left, len(top), *listed, teams, *team_masses(seats, teams)]


def feed(kills: list[tuple[int, int, int]]) -> list[int]:
    """The numbers of a snapshot's kills, from each one's (victim's peak, killer, victim)."""
    shown = sorted(kills, reverse=True)[:KILLS_SHOWN]
    return [len(shown), *(player for _, *players in shown for player in players)] if shown else []


def final_score(world: World, seat: Row) -> Score:
    """A seat's mass now. Someone between lives has none, and their last life is recorded."""
    if not seat["cells"]:
        return Score(player=int(seat["player"]), score=0, team=int(seat["team"]))
    return replace(score_of(world, seat), score=int(seat["mass"]))


def score_of(world: World, seat: Row) -> Score:
    """The score of a seat's current life, or of the one that has just ended."""
    dead = not seat["cells"]
    return Score(
        player=int(seat["player"]),
        score=int(seat["peak"]),
        team=int(seat["team"]),
        peak=int(seat["peak"]),
        # A life too short to have been ranked came last.
        place=int(seat["best_rank"] or np.count_nonzero(world.seats["mass"]) + dead),
        life=int(seat["life"]),
        orbs=int(seat["orbs"]),
        kills=int(seat["kills"]),
        deaths=int(dead),
        seconds=int((seat["died"] if dead else world.state["step"]) - seat["born"]) / STEP_RATE,
    )
