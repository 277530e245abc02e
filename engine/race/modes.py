from engine.game import Mode
from engine.race.frames import RaceView
from engine.race.game import Race
from engine.race.settings import RaceSettings

RACE = Mode(
    name="race",
    title="Orb race",
    blurb="Grab more orbs than anyone else before they run out.",
    how_to_play="Steer with the arrow keys, the mouse or a finger. Each orb that you reach first "
    "is a point, and the most points win.",
    usual_minutes=1,
    renderer="race",
    settings=RaceSettings,
    create=Race,
    view=lambda _rules: RaceView(),
)
