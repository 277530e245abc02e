"""The admin's switches, as refusals."""

from accounts.models import Switches
from engine.refusals import MAINTENANCE, Refusal


def check_new_matches(*, private: bool = False) -> None:
    switches = Switches.current()
    if switches.maintenance:
        raise Refusal("SWITCHED_OFF", MAINTENANCE)
    if private and not switches.lobby_creation:
        raise Refusal("SWITCHED_OFF", "The admin has switched private lobbies off for now.")
