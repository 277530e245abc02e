"""Play Orbgame from Python. docs/client.md is the manual."""

from engine.refusals import Refusal
from orbgame.client.client import Client

__all__ = ["Client", "Refusal"]
