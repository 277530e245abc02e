"""How a value on a game's own leaderboard reads."""

from engine.leaderboards import HUNDREDTHS, SECONDS, Leaderboard


def number(hundredths: int) -> float:
    """For JSON, where a whole number has no point."""
    return hundredths / HUNDREDTHS if hundredths % HUNDREDTHS else hundredths // HUNDREDTHS


def shown(board: Leaderboard, hundredths: int) -> str:
    sign = "−" if hundredths < 0 else ""
    whole, fraction = divmod(abs(hundredths), HUNDREDTHS)
    if board.unit != SECONDS:
        digits = f"{whole:,}.{fraction:02}".rstrip("0").removesuffix(".")
        return f"{sign}{digits}\xa0{board.unit}".rstrip()
    minutes, seconds = divmod(whole, 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{sign}{hours:,}:{minutes:02}:{seconds:02}.{fraction:02}"
    return f"{sign}{minutes}:{seconds:02}.{fraction:02}"
