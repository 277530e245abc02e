"""The floor: a bare picows server with no game. It reads inputs and sends each client frames."""

import argparse
import asyncio
import time

import uvloop
from picows import WSListener, WSMsgType, ws_create_server

FRAME = bytes(40)  # about the size of ours
sockets = set()


class Client(WSListener):
    def on_ws_connected(self, transport):
        sockets.add(transport)

    def on_ws_frame(self, transport, frame):
        self.steering = frame.get_payload_as_bytes()

    def on_ws_disconnected(self, transport):
        sockets.discard(transport)


async def serve(port: int, rate: int) -> None:
    await ws_create_server(lambda _request: Client(), "127.0.0.1", port, backlog=2048)
    print("Listening", flush=True)
    due = time.monotonic()
    while True:
        due = max(due + 1 / rate, time.monotonic())
        await asyncio.sleep(due - time.monotonic())
        for socket in sockets:
            socket.send(WSMsgType.BINARY, FRAME)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int)
    parser.add_argument("rate", type=int)
    uvloop.run(serve(**vars(parser.parse_args())))
