from unittest.mock import Mock

import pytest

from lobbies.gateway.connection import (
    BEHIND_BYTES,
    BEHIND_SECONDS,
    CLOSE_POLICY,
    KEYFRAME,
    STILL_BYTES,
    UNREAD_BYTES,
    Connection,
    send_frames,
)
from tests.support.transport import RecordingTransport


@pytest.fixture
def caught_up():
    return Mock()


@pytest.fixture
def connection(caught_up):
    """At second 0, with a stamp that its client has been sent and has not echoed."""
    connection = Connection(RecordingTransport(), caught_up)
    send_frames([connection], [bytes(STILL_BYTES)], 1)
    connection.sweep(0, 1)
    send_frames([connection], [b"second"], 2)
    return connection


def test_frames_are_numbered_in_seven_bits_beside_the_keyframe_bit(connection):
    for _ in range(126):
        send_frames([connection], [b"delta"], 3)
    connection.send_keyframe(4, b'{"type":"state"}', b"whole", [b'{"type":"recap"}'])
    firsts = [frame[0] for frame in connection.transport.frames]
    assert firsts == [*range(1, 128), 0, KEYFRAME | 1]
    assert connection.transport.said == ["state", "recap"]


def test_a_client_that_echoes_is_never_behind(connection):
    for second in range(60):
        connection.echo(connection.transport.stamp)
        connection.sweep(second, 1)
        send_frames([connection], [bytes(BEHIND_BYTES // 3)], 1)
        connection.sweep(second + 0.5, 1)
        assert not connection.behind


def test_a_client_is_behind_after_five_seconds_until_it_echoes_the_newest_stamp(
    connection, caught_up
):
    older = connection.transport.stamp
    connection.sweep(BEHIND_SECONDS, 1)
    assert not connection.behind
    connection.sweep(BEHIND_SECONDS + 0.25, 1)
    connection.echo(older)
    assert (connection.behind, caught_up.call_count) == (True, 0)
    for _ in range(2):
        connection.echo(connection.transport.stamp)
    assert (connection.behind, caught_up.call_count) == (False, 1)


def test_deltas_put_a_client_behind_by_their_size_and_a_keyframe_does_not(connection):
    connection.send_keyframe(3, b"{}", bytes(2 * BEHIND_BYTES), [])
    connection.sweep(0.25, 3)
    assert not connection.behind
    send_frames([connection], [bytes(BEHIND_BYTES)], 4)
    connection.sweep(0.5, 4)
    assert connection.behind


def test_a_stamp_that_no_frame_carries_is_sent_alone_once(connection):
    connection.echo(connection.transport.stamp)
    for second in range(3, 7):
        connection.sweep(second, 2)
    assert connection.transport.frames[2:] == [(2, 2, 0, connection.stamp, b"")]


def test_a_client_that_keeps_asking_while_behind_is_closed(connection):
    connection.sweep(BEHIND_SECONDS + 1, 1)
    connection.send_event({"type": "x" * (UNREAD_BYTES // 2)})
    assert connection.transport.closed is None
    connection.send_event({"type": "x" * (UNREAD_BYTES // 2)})
    assert connection.transport.closed == CLOSE_POLICY


def test_answering_pings_is_no_reason_for_a_new_stamp_but_time_is(connection):
    connection.echo(stamp := connection.stamp)
    for second in 1, 2:
        connection.send_event({"type": "pong"})
        connection.sweep(second, 2)
    assert connection.stamp == stamp
    connection.sweep(3, 2)
    assert connection.stamp != stamp
