"""How a value on a game's own leaderboard reads."""

from decimal import Decimal

from accounts import formats
from accounts.wording import game_text
from engine.game import Mode
from engine.leaderboards import HUNDREDTHS, SECONDS, Leaderboard


def number(hundredths: int) -> float:
    """For JSON, where a whole number has no point."""
    return hundredths / HUNDREDTHS if hundredths % HUNDREDTHS else hundredths // HUNDREDTHS


def shown(mode: Mode | None, board: Leaderboard, hundredths: int) -> str:
    sign = "−" if hundredths < 0 else ""
    if board.unit != SECONDS:
        digits = formats.number(Decimal(abs(hundredths)) / HUNDREDTHS)
        return f"{sign}{digits}\xa0{game_text(board.unit, mode)}" if board.unit else sign + digits
    whole, fraction = divmod(abs(hundredths), HUNDREDTHS)
    minutes, seconds = divmod(whole, 60)
    hours, minutes = divmod(minutes, 60)
    start = f"{formats.number(hours)}:{minutes:02}" if hours else minutes
    return f"{sign}{start}:{seconds:02}{formats.decimal_mark()}{fraction:02}"
