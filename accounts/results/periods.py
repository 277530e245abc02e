"""The spans of time that totals sum over. Days and weeks are the site's; weeks start on Monday."""

from datetime import date, timedelta

EVERYTHING = "everything"  # with unranked games: for a player's own stats, and on no board
ALL_TIME = "all"
DAY, WEEK = "day ", "week "


def day_of(day: date) -> str:
    return f"{DAY}{day}"


def week_of(day: date) -> str:
    return f"{WEEK}{day - timedelta(days=day.weekday())}"


def containing(day: date, *, ranked: bool, today: date) -> list[str]:
    """The periods that a result counts in. Days and weeks that are over have no board."""
    if not ranked:
        return [EVERYTHING]
    current = [span(day) for span in (day_of, week_of) if span(day) >= span(today)]
    return [EVERYTHING, ALL_TIME, *current]
