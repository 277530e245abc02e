"""What is enforced on a connection before a view or the consumer sees it."""

from lobbies.gateway.protocol import MAX_MESSAGE_BYTES

# A host's set or a player's file has at most a million bytes. This is nginx's default too.
MAX_BODY_BYTES = 1 << 20
BODY_TOO_LARGE = b"A request's body can have at most 1 MiB.\n"
# Of a frame, or of a message's fragments together. The consumer explains its own limit to a client
# that is a little over; this one just closes.
MAX_FRAME_BYTES = 16 * MAX_MESSAGE_BYTES
# (burst, a second) of pings, pongs and unfinished fragments, which the consumer never counts.
# The burst lets the largest message arrive a byte at a time.
OVERHEAD_FRAME_RATE = (MAX_MESSAGE_BYTES, 100)
# A silent peer is pinged, and dropped if it stays silent: within 15 s in all.
PING_SECONDS = 4
PONG_SECONDS = 8
CLOSE_SECONDS = 2  # that a peer has to answer a close
# A client that stops echoing stamps gets no more frames long before this, which is several
# keyframes of the largest scene.
MAX_UNSENT_BYTES = 16 << 20
BACKLOG = 2048  # connections that may wait to be accepted, when many players arrive at once
