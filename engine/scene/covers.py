"""The cover of a game that declares none: its initial among orbs, in colours from its name."""

from base64 import b64encode
from random import Random

_ORBS = 9


def generated_cover(name: str, title: str) -> str:
    """A data address, which is smaller than the request for a file would be."""
    rng = Random(name)
    hue = rng.randrange(360)
    orbs = "".join(
        f'<circle cx="{160 * index // (_ORBS - 1)}" cy="{rng.randrange(100)}" '
        f'r="{rng.randrange(8, 30)}" fill="hsl({hue + rng.randrange(-50, 50)},75%,58%)"/>'
        for index in range(_ORBS)
    )
    initial = next((each for each in title if each.isalnum()), name[0]).upper()
    picture = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 100">'
        f'<path d="M0 0h160v100H0z" fill="hsl({hue},55%,20%)"/><g opacity=".55">{orbs}</g>'
        f'<circle cx="80" cy="50" r="30" fill="hsl({hue},55%,12%)"/>'
        '<text x="80" y="63" text-anchor="middle" font-family="system-ui,sans-serif" '
        f'font-size="36" font-weight="800" fill="#fff">{initial}</text></svg>'
    )
    return f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
