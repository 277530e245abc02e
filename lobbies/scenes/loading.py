"""Finds scene games, loads their assets and registers them in the catalog."""


def load() -> None:
    """Called once in every process, as Django starts."""


async def reload_on_save() -> None:
    """Runs as a task for as long as a server or worker does, when `ORBGAME_GAMES` names files."""
