"""The race's movement as the Channels manual would have it, on Daphne and the core Redis layer.

Every consumer is in its lobby's group, every input is a layer message to a worker, and the worker
sends each lobby a JSON snapshot. A socket's path is its lobby's name.
"""

import asyncio
import json
import os
import time

from channels.consumer import AsyncConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ChannelNameRouter
from channels.worker import Worker
from django.conf import settings

from engine.steering import decode_direction

RATE, STEP, WIDTH, HEIGHT = 20, 13, 1600, 1000

settings.configure(
    CHANNEL_LAYERS={
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            "CONFIG": {
                "hosts": [{"address": os.environ["REDIS_URL"], "socket_timeout": None}],
                "capacity": 10_000,  # at the default of 100, a stall disconnects everyone
            },
        }
    }
)


class Player(AsyncWebsocketConsumer):
    async def connect(self):
        self.lobby = self.scope["path"].strip("/")
        await self.channel_layer.group_add(self.lobby, self.channel_name)
        await self.accept()

    async def receive(self, text_data=None, bytes_data=None):
        who = {"lobby": self.lobby, "player": self.channel_name}
        await self.channel_layer.send("game", {"type": "steer", "data": bytes_data, **who})

    async def snapshot(self, event):
        await self.send(event["text"])


class Game(AsyncConsumer):
    def __init__(self):
        self.lobbies, self.tasks = {}, []

    async def steer(self, event):
        if (lobby := event["lobby"]) not in self.lobbies:
            self.lobbies[lobby] = {}
            self.tasks.append(asyncio.create_task(self.run(lobby)))
        racer = self.lobbies[lobby].setdefault(event["player"], {"x": WIDTH / 2, "y": HEIGHT / 2})
        racer["dx"], racer["dy"] = decode_direction(event["data"])

    async def run(self, lobby):
        racers = self.lobbies[lobby].values()
        while True:
            await asyncio.sleep(1 / RATE - time.monotonic() % (1 / RATE))
            for racer in racers:
                racer["x"] = min(max(racer["x"] + racer["dx"] * STEP, 0), WIDTH)
                racer["y"] = min(max(racer["y"] + racer["dy"] * STEP, 0), HEIGHT)
            text = json.dumps([[round(racer["x"]), round(racer["y"])] for racer in racers])
            await self.channel_layer.group_send(lobby, {"type": "snapshot", "text": text})


application = Player.as_asgi()

if __name__ == "__main__":
    print("Listening", flush=True)
    Worker(ChannelNameRouter({"game": Game.as_asgi()}), ["game"], get_channel_layer()).run()
