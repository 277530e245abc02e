"""Starts the Colyseus references in this folder, and speaks their protocol."""

import asyncio
import json
import random
import shutil
import struct
import subprocess
import sys
import urllib.request
from pathlib import Path

from picows import WSMsgType

from benchmarks.references.racers import Racer

FOLDER = Path(__file__).parent
JOIN_ROOM, DATA, DATA_BYTES, INPUT, TIMED = 10, 13, 17, 19, 128  # the first byte of a message
MILLISECONDS_BEHIND = 100  # as a browser draws others
_INPUT = struct.Struct("<BbBbBfB?")  # each field of tanks.js's `Input`, after its number
_SET = 128


def start_colyseus(rig):
    node = shutil.which("node")
    if int(subprocess.check_output([node, "-p", "parseInt(process.versions.node)"])) < 22:
        raise RuntimeError("Colyseus 0.18 needs Node 22 or later, first on PATH.")
    lock, installed = FOLDER / "package-lock.json", FOLDER / "node_modules"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        install = ["npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(install, cwd=FOLDER, check=True, stdout=sys.stderr)
    rig.site.env["NODE_ENV"] = "production"
    return rig.launch(node, FOLDER / "server.js", "{port}")


class ColyseusRacer(Racer):
    room = "race"
    steering_prefix = bytes([DATA_BYTES, 0])  # of the type that race.js calls STEER

    def __init__(self, crowd, options=None):
        super().__init__(crowd)
        self.options = options or {}

    async def enter(self, _path):
        seat = await asyncio.to_thread(self._reserve)
        await super().enter(f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}")

    def _reserve(self):
        url, body = f"{self.crowd.url}/matchmake/joinOrCreate/{self.room}", json.dumps(self.options)
        request = urllib.request.Request(url, body.encode(), {"Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def on_ws_frame(self, transport, frame):
        if frame.msg_type != WSMsgType.BINARY:
            return
        if self.frames == 0:  # the room's welcome, which wants an answer
            transport.send(WSMsgType.BINARY, bytes([JOIN_ROOM]))
        if frame.get_payload_as_memoryview()[0] == DATA:  # no update
            self.crowd.bytes += frame.payload_size
        else:
            super().on_ws_frame(transport, frame)


class ColyseusGunner(ColyseusRacer):
    room = "tanks"
    angle = 0.0
    server_time = stamp = 0

    def on_ws_frame(self, transport, frame):
        head = frame.get_payload_as_bytes()[:5]
        if frame.msg_type == WSMsgType.BINARY and head[0] & TIMED:
            self.server_time = int.from_bytes(head[1:], "little")
        super().on_ws_frame(transport, frame)

    def steer(self, x, y):
        self.angle += random.uniform(-0.52, 0.52)
        before, self.stamp = self.stamp, max(self.server_time - MILLISECONDS_BEHIND, self.stamp)
        later = self.stamp - before  # a small number is itself, and a larger one has a type
        stamp = bytes([later]) if later < 128 else struct.pack("<BI", 0xCE, later)
        fields = _SET, round(x * 127), _SET + 1, round(y * 127), _SET + 2, self.angle, _SET + 3
        self.socket.send(WSMsgType.BINARY, bytes([INPUT | TIMED]) + stamp + _INPUT.pack(*fields, 1))
