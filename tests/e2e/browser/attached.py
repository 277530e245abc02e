"""A page whose socket carries what a client of an in-process lobby gets. The test owns the time."""

import asyncio
import json
import struct

from engine.lobby import serializers


async def attach(open_page, server, client, **device):
    """Of all that the page sends, only pings and reliable actions (`page.sent`) are answered."""
    page, core = await open_page(**device), client.harness.core
    page.sent = []
    opened = asyncio.get_running_loop().create_future()

    def accept(socket):
        def answer(sent):
            message = json.loads(sent) if isinstance(sent, str) else {}
            if message.get("type") == "ping":
                socket.send('{"type":"pong"}')
            elif "id" in message and message not in page.sent:
                page.sent.append(message)
                socket.send(json.dumps({"type": "acted", "id": message["id"]}))

        socket.on_message(answer)
        opened.set_result(socket)

    await page.route_web_socket("**/ws/play", accept)
    await page.goto(f"{server.url}/play/ABCDEF")
    socket, hear, see = await opened, client.hear, client.see

    def forward_text(text):
        hear(text)
        socket.send(text.decode())

    def forward_frame(payload, keyframe):
        see(payload, keyframe)
        number = len(client.payloads) & 0x7F | keyframe << 7
        socket.send(struct.pack("<BHBH", number, core.steps & 0xFFFF, 0, 0) + payload)

    client.hear, client.see = forward_text, forward_frame
    seat = serializers.membership(core, client.member)
    joined = {"type": "joined", "code": "ABCDEF", "link": page.url, "token": client.token}
    joined |= {"playerId": seat.player, "watching": seat.watching, "following": seat.following}
    socket.send(json.dumps(joined | {"sitsOut": seat.sits_out}))
    core.changes.request_keyframes([client.id])
    client.harness.show()
    return page
