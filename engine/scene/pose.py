"""A pose: where a node is, how it is turned and scaled, and how well it shows.

static/games/scene/poses.js is the twin of the channels and of easing.
"""

X, Y, ANGLE, SCALE, OPACITY, VISIBLE = range(6)  # the pose table's columns
REST = (0.0, 0.0, 0.0, 1.0, 1.0, 1.0)
COLUMNS = len(REST)
CHANNELS = VISIBLE  # the columns before it travel, and can glide

# A glide takes one channel from `FROM` at the tick `START` to `TO` at the tick `END`.
START, END, FROM, TO, EASE = range(5)
EASES = ("linear", "in", "out", "in-out", "back")
LINEAR, IN, OUT, IN_OUT, BACK = range(len(EASES))
_OVERSHOOT = 1.70158  # Penner's constant, which goes a tenth too far


def eased(ease: float, share: float) -> float:
    """How far along a glide is after a share of its time."""
    left = 1 - share
    if ease == IN:
        return share * share
    if ease == OUT:
        return 1 - left * left
    if ease == IN_OUT:
        return share * share * (3 - 2 * share)
    if ease == BACK:
        return 1 + left * left * (_OVERSHOOT - (_OVERSHOOT + 1) * left)
    return share


def glided(start: float, end: float, first: float, last: float, ease: float, now: float) -> float:
    if now >= end:
        return last
    return first + (last - first) * eased(ease, max(now - start, 0) / (end - start))
