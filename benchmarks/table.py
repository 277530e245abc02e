"""Turns the rounds of each row into one Markdown table of medians, with their range."""

from statistics import median

Figures = dict[str, float]

COLUMNS = {
    "joined": "clients",
    "updatesPerSecond": "updates/s each",
    "cpuMicros": "CPU µs per update",
    "floors": "× floor",
    "bytesPerSecond": "B/s each",
    "gapP99Ms": "p99 gap ms",
    "gapMaxMs": "longest gap ms",
    "inputLatencyP99Ms": "p99 input ms",
    "serverCpuPercent": "server CPU %",
}
BUSY_DRIVER_PERCENT = 90
NOTE = "note:"  # a figure whose name starts so goes in the last column, before the rest of its name


def table(rows: dict[str, list[Figures]]) -> str:
    lines = [["case", *COLUMNS.values(), "notes"], ["---"] * (len(COLUMNS) + 2)]
    lines += [
        [title, *(_cell(rounds, name) for name in COLUMNS), "; ".join(_notes(rounds))]
        for title, rounds in rows.items()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(rounds: list[Figures], name: str) -> str:
    values = [figures[name] for figures in rounds if name in figures]
    if not any(values):
        return ""
    middle = median(values)
    decimals = 0 if middle >= 100 or name == "joined" else 1 if middle >= 10 else 2
    usual, least, most = (f"{each:,.{decimals}f}" for each in (middle, min(values), max(values)))
    return usual if least == most else f"{usual} ({least}–{most})"


def _notes(rounds: list[Figures]) -> list[str]:
    names = dict.fromkeys(name for figures in rounds for name in figures if name.startswith(NOTE))
    notes = [f"{_cell(rounds, name) or 0} {name.removeprefix(NOTE)}" for name in names]
    for name in ("errors", "disconnects", "failed runs"):
        if total := sum(figures.get(name, 0) for figures in rounds):
            notes.append(f"**{total} {name}**")
    busy = [each for each in rounds if each.get("driverCpuPercent", 0) >= BUSY_DRIVER_PERCENT]
    return notes + [f"the driver was the limit in {len(busy)} of {len(rounds)}"] * bool(busy)
