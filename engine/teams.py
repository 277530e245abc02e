"""The one rule that evens teams out, in every game. It leaves alone what people have arranged."""

from collections.abc import Iterable

from engine.game import GameContext


def even_out(context: GameContext, people: Iterable[int], teams: int) -> None:
    """Move the latest comers until no team has two people more than another."""
    members: dict[int, list[int]] = {team: [] for team in range(1, teams + 1) or range(1)}
    movable: dict[int, list[int]] = {team: [] for team in members}
    strays: list[int] = []  # in no team, or in one that the game has lost since a checkpoint
    for person in people:
        who = context.player(person)
        members.get(who.team, strays).append(person)
        if who.team in members and not who.keeps_team:
            movable[who.team].append(person)
    sizes = {team: len(each) for team, each in members.items()}
    while True:
        smallest = min(sizes, key=sizes.__getitem__)
        largest = max(sizes, key=lambda team: sizes[team] if movable[team] else 0)
        if strays:
            moved = strays.pop()
        elif movable[largest] and sizes[largest] - sizes[smallest] > 1:
            moved = movable[largest].pop()
            sizes[largest] -= 1
        else:
            return
        sizes[smallest] += 1
        context.set_team(moved, smallest)
