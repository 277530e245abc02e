import pytest

from engine.game import OwnFrames
from lobbies.transport.messages import LobbyUpdate
from lobbies.worker.router import RelayLink


@pytest.mark.parametrize("form", [lambda frames: frames, list], ids=["flat", "pairs"])
def test_a_relay_gets_the_frames_of_its_own_viewers_alone(form):
    link, update = (
        RelayLink("relay", connection_of={1: 11, 3: 13, 4: 14, 6: 16}),
        LobbyUpdate(7, 1, 1),
    )
    shared = [(b"four and five", [4, 5]), (b"six", [6]), (b"seven", [7])]
    link.address_frames(form(OwnFrames([1, 2, 3], [b"one", b"two", b"three"], shared)), update)
    assert update.own_frames == ([11, 13, 16], [b"one", b"three", b"six"])
    assert update.frames == [(b"four and five", [14])]
