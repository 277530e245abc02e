"""Games with nothing in them, for tests to fill."""

from engine.scene import Driver, SceneGame, ViewableGame


def blank(base=SceneGame, **members):
    assets = {"pic": "pic.png", "beep": "beep.wav"}
    return type("Blank", (base,), {"name": "blank", "assets": assets, **members})


def started(*names, base=SceneGame, **members):
    """A driver with a match under way, its game, and a seat for each name."""
    driver = Driver(blank(base, **members))
    seats = [driver.join(name) for name in names]
    driver.start()
    return driver, driver.game, *seats


def viewable(*names, **members):
    return started(*names, base=ViewableGame, **members)
