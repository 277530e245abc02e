"""What both servers enforce on a socket before the application sees it."""

from lobbies.gateway.protocol import MAX_MESSAGE_BYTES

# The consumer explains its own limit to a client that is a little over; this one just closes.
MAX_FRAME_BYTES = 16 * MAX_MESSAGE_BYTES
# A silent peer is pinged, and dropped if it does not answer: within 15 s in all, even under
# Daphne, which checks every 2 s.
PING_SECONDS = 4
PONG_SECONDS = 8
BACKLOG = 2048  # connections that may wait to be accepted, when a crowd arrives at once
