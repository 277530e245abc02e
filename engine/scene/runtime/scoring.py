"""A simulation's scores, as its lobby takes them."""

from contextlib import suppress

from engine.game import Score, Team
from engine.scene.runtime.bots import Bot
from engine.scene.runtime.simulation import Simulation

MAX_SCORE = 2**31 - 1  # so that totals of many matches stay within 64 bits


def player_scores(sim: Simulation) -> list[Score]:
    """Leavers have one too, except for a bot that gave way before it had scored."""
    scores = []
    for number, player in sim.players.items():
        joined, left, *has_left = *sim.spans[number], sim.clock.tick
        seconds = (left - joined) / sim.clock.rate
        score = Score(
            player=number, score=_whole(player.score), team=player._team_id, seconds=seconds
        )
        if not isinstance(player, Bot):
            score.board_values = dict(player._progress.values)
            with suppress(ValueError):  # the game's next check raises it; results must not wait
                score.saved = player._progress.saved_change()
        elif has_left and not score.score:
            continue
        scores.append(score)
    return scores


def team_scores(sim: Simulation) -> list[Team]:
    return [Team(id=it.id, name=it.name, look=it.look, score=_whole(it.score)) for it in sim.teams]


def _whole(score: float) -> int:
    return min(max(int(score), -MAX_SCORE), MAX_SCORE)
