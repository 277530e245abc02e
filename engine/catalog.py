"""The modes that can be played, by name. Scene games have assets, so start-up adds them."""

from collections.abc import Mapping
from typing import Any

from engine.arena.modes import MODES as ARENAS
from engine.game import Mode, View
from engine.phrases import phrase
from engine.race.modes import RACE
from engine.refusals import Refusal
from engine.scene.runtime.view import SceneView


class Catalog:
    def __init__(self) -> None:
        self.modes = {each.name: each for each in (RACE, *ARENAS)}

    def add(self, mode: Mode) -> None:
        """If it replaces a mode of the same name, each lobby takes it up at its next match."""
        self.modes = self.modes | {mode.name: mode}  # a copy, because other threads may be reading

    def remove(self, name: str) -> None:
        """Each of its lobbies closes in place of its next match."""
        self.modes = {key: each for key, each in self.modes.items() if key != name}

    def mode(self, name: str) -> Mode:
        """By a name as someone typed it."""
        if mode := self.modes.get(name.strip().lower()):
            return mode
        raise Refusal(
            "BAD_MESSAGE", phrase("The mode must be one of: {modes}.", modes=", ".join(self.modes))
        )

    def with_renderer(self, renderer: str) -> Mode | None:
        return next((each for each in self.modes.values() if each.renderer == renderer), None)

    def view(self, renderer: str, rules: Mapping[str, Any]) -> View:
        """For a client, which has loaded no scene game, and needs none to read their frames."""
        mode = self.with_renderer(renderer)
        return mode.view(rules) if mode else SceneView(rules)
