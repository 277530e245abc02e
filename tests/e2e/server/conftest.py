import json
from contextlib import AsyncExitStack

import pytest
import websockets


@pytest.fixture(scope="session")
def uvicorn_server(new_site):
    site = new_site(ORBGAME_CLIENTS_PER_ADDRESS=5000)
    yield site.serve("--server", "uvicorn")
    site.close()


@pytest.fixture(params=["server", "uvicorn_server"], ids=["daphne", "uvicorn"])
def either(request):
    return request.getfixturevalue(request.param)


class Raw:
    """A socket with no client behind it, for saying anything at all."""

    def __init__(self, socket):
        self.socket = socket

    async def ask(self, message, *kinds):
        await self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))
        return await self.next(*kinds or ("joined", "error"))

    async def next(self, *kinds):
        while True:
            data = await self.socket.recv()
            if isinstance(data, str) and (event := json.loads(data))["type"] in kinds:
                return event

    async def closed(self):
        """Read to the end. Returns the text frames."""
        events = []
        try:
            while True:
                if isinstance(data := await self.socket.recv(), str):
                    events.append(json.loads(data))
        except websockets.ConnectionClosed:
            return events


@pytest.fixture
async def raw():
    async with AsyncExitStack() as stack:

        async def raw(server, path="/ws/play", **options):
            url = f"ws://localhost:{server.port}{path}"
            options = {"proxy": None, "max_queue": None, "open_timeout": 60} | options
            return Raw(await stack.enter_async_context(websockets.connect(url, **options)))

        yield raw
