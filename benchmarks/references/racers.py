"""Clients of the reference servers. A `Crowd` steers and measures them as it does its own."""

import asyncio
import json
import math
import random
import urllib.request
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
        steering = encode_direction(math.cos(self.heading), math.sin(self.heading))
        self.socket.send(WSMsgType.BINARY, self.steering_prefix + steering)

    async def __aexit__(self):
        self.socket.disconnect(graceful=False)


class ColyseusRacer(Racer):
    JOIN_ROOM = 10
    steering_prefix = bytes([17, 0])  # ROOM_DATA_BYTES, of the type that race.js calls STEER

    async def enter(self, _path):
        seat = await asyncio.to_thread(self._reserve)
        room = seat["room"]
        await super().enter(f"/{room['processId']}/{room['roomId']}?sessionId={seat['sessionId']}")

    def _reserve(self):
        url, kind = f"{self.crowd.url}/matchmake/joinOrCreate/race", "application/json"
        request = urllib.request.Request(url, b"{}", {"Content-Type": kind})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def on_ws_frame(self, transport, frame):
        if self.frames == 0:  # the room's welcome, which wants an answer
            transport.send(WSMsgType.BINARY, bytes([self.JOIN_ROOM]))
        super().on_ws_frame(transport, frame)
