"""Clients of the reference servers. A `Crowd` steers and measures them as it does its own."""

import asyncio
import math
import random
from time import monotonic

from picows import WSListener, WSMsgType, ws_connect

from engine.steering import encode_direction


class Racer(WSListener):
    """For the floor and the textbook design, where every message down is an update."""

    steering_prefix = b""

    def __init__(self, crowd):
        self.crowd = crowd
        self.heading = random.uniform(0, math.tau)
        self.frames, self.framed_at = 0, 0.0
        self.seated = self.connected = True

    async def enter(self, path):
        self.socket, _ = await ws_connect(lambda: self, self.crowd.url.replace("http", "ws") + path)
        self.crowd.players.append(self)

    def on_ws_frame(self, transport, frame):
        self.crowd.bytes += frame.payload_size
        self.frames += 1
        before, self.framed_at = self.framed_at, monotonic()
        self.crowd.gaps.append(self.framed_at - (before or self.framed_at))

    def on_ws_disconnected(self, transport):
        self.connected = False

    def wander(self, now):
        self.heading += random.uniform(-0.6, 0.6)
        self.steer(math.cos(self.heading), math.sin(self.heading))

    def steer(self, x, y):
        self.socket.send(WSMsgType.BINARY, self.steering_prefix + encode_direction(x, y))

    async def __aexit__(self):
        self.socket.disconnect(graceful=False)


async def enter_rooms(crowd, players, seats, kind=Racer):
    for room in range(players // seats):
        await asyncio.gather(*(kind(crowd).enter(f"/lobby{room}") for _ in range(seats)))
